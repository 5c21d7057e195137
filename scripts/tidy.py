"""Runs clang-tidy on the given sources, as a unity build compiles them.

Parsing the standard library takes most of a file's time, so files that the build compiles together
are checked together. They are joined, not included, since some checks see only the main file.

Usage: tidy.py BUILD_FOLDER SOURCES
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = ["clang-tidy-22", "--quiet", f"--config-file={Path('.clang-tidy').resolve()}"]


def tidy(*arguments: str | Path) -> str:
    """Its complaints, or nothing."""
    run = subprocess.run([*TIDY, *arguments], capture_output=True, text=True, check=False)
    return run.stdout + run.stderr if run.returncode else ""


def parts_of(unit: Path) -> list[Path]:
    if "-unity" not in unit.name:
        return [unit.resolve()]
    return [Path(name).resolve() for name in re.findall("<(.*)>", unit.read_text())]


def tidy_joined(build: Path, entry: dict[str, str], parts: list[Path]) -> str:
    lines = [(part, *line) for part in parts for line in enumerate(part.read_text().split("\n"), 1)]
    joined = build / (entry["output"] + parts[0].suffix)
    joined.parent.mkdir(exist_ok=True)
    joined.write_text("\n".join(text for _, _, text in lines))

    def origin(place: re.Match[str]) -> str:
        part, number, _ = lines[int(place[1]) - 1]
        return f"{part}:{number}"

    command = shlex.split(entry["command"])
    first_flag = next(i for i, word in enumerate(command) if word.startswith("-"))
    flags = command[first_flag : command.index("-MD")]
    complaints = tidy(joined, "--", f"-working-directory={build}", *flags)
    return re.sub(re.escape(str(joined)) + r":(\d+)", origin, complaints)


def unused_declarations(source: Path) -> str:
    """In a joined file, another part's use would hide one."""
    text = source.read_text()
    names = re.findall(r"^using [\w:]+::(\w+);", text, re.MULTILINE)
    unused = [name for name in names if len(re.findall(rf"\b{name}\b", text)) == 1]
    return "".join(f"{source}: error: using declaration '{name}' is unused\n" for name in unused)


def main(build: Path, sources: set[Path]) -> int:
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if parts := [part for part in parts_of(build / entry["file"]) if part in sources]:
            units.append((entry, parts))
    units.sort(key=lambda unit: -len(unit[1]))
    not_built = sources.difference(*(parts for _, parts in units))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(tidy_joined, build, entry, parts) for entry, parts in units]
        jobs += [pool.submit(tidy, source, "-p", build) for source in not_built]
    complaints = "".join([*(job.result() for job in jobs), *map(unused_declarations, sources)])
    print(complaints, end="")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), {Path(name).resolve() for name in sys.argv[2:]}))
