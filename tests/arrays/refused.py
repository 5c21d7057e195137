"""Checks the compile errors of refused.in, and reports in TAP. Usage: refused.py COMPILER [FLAGS]"""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().with_name("refused.in")
PLACE = re.compile(rf"^{re.escape(str(SOURCE))}:(\d+):")


def expectations(flags: list[str]) -> Iterator[tuple[int, str]]:
    """The number and the words of each marked line that these flags compile."""
    is_compiled = True
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1):
        if line.startswith("#ifdef "):
            is_compiled = f"-D{line.split()[1]}" in flags
        elif is_compiled and "// error: " in line:
            yield number, line.split("// error: ")[1]


def main(command: list[str]) -> int:
    if shutil.which(command[0]) is None:
        print(f"1..1\nok 1 - compile errors # SKIP {command[0]} is not installed")
        return 0
    is_clang = "clang" in command[0]
    flags = ["-std=c++20", "-fsyntax-only", "-w", *(["-ferror-limit=0"] if is_clang else [])]
    project = SOURCE.parents[2]
    flags += [f"-I{project}", f"-I{project / 'api'}", "-xc++", str(SOURCE)]
    output = subprocess.run(command + flags, capture_output=True, text=True, check=False).stderr

    # An assertion's place is in a header: clang names the caller after it, and g++ before it.
    errors: dict[int, list[str]] = {}
    lines = output.splitlines()
    for i, line in enumerate(lines):
        if "error: " in line and not line.startswith(" "):
            places = (PLACE.match(near) for near in (lines[i:] if is_clang else lines[i::-1]))
            errors.setdefault(next((int(p[1]) for p in places if p), 0), []).append(line)

    results = []
    for number, words in expectations(command):
        found = errors.pop(number, [])
        passed = len(found) == 1 and "crossfft: " in found[0] and words in found[0]
        results.append((passed, f"line {number} says: {words}", found))
    others = [line for found in errors.values() for line in found]
    results.append((not others, "nothing else is an error", others))

    print(f"1..{len(results)}")
    for count, (passed, name, found) in enumerate(results, 1):
        print(f"{'ok' if passed else 'not ok'} {count} - {name}")
        for line in [] if passed else found:
            print(f"# {line}")
    return 0 if all(passed for passed, _, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
