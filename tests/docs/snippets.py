"""Compiles every `cpp`, `c` and `fortran` block of README.md and docs/*.md, and reports in TAP.

A block with `int main` is a program, and must end with that function. It is compiled with its own
includes and no others. If the next block of its section is `text`, that is its output: the program
is run on this machine and on the simulated GPU, and must print it both times.

Any other block is a fragment: either `void` functions or the statements of one. It may take
crossfft's main headers, and in C++ `namespace cf`, for granted. A Fortran block is a program
if it ends as one, and otherwise the body of one that uses the module.

Most of the cost is in parsing the headers, so all C++ fragments share one translation unit, and so
do C++ programs with the same includes. Each new set of includes costs about two seconds.
"""

import argparse
import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

COMPILERS = {"cpp": ("CXX", "c++", "-std=c++20"), "c": ("CC", "cc", "-std=c99")}
TAKEN_FOR_GRANTED = {
    "cpp": "#include <crossfft/spectral.hpp>\nnamespace cf = crossfft;\n",
    "c": "#include <crossfft/crossfft.h>\n",
}
INCLUDE = re.compile(r"^#include <.*?>", re.MULTILINE)
BLOCK_OR_HEADING = re.compile(r"^ *```(\S*)[^\n]*\n(.*?)^ *```|^#+ ", re.MULTILINE | re.DOTALL)
NEEDS_GPU = 77

# Runs the program whose number it is given.
CPP_MAIN = """
#line 1 "main of the programs"
int main(int, char** arguments) try {
  int (*const programs[])() = {%s};
  return programs[std::stoi(arguments[1])]();
} catch (const crossfft::Error& error) {
  if (error.code() == crossfft::Errc::no_device && crossfft::gpu_count() == 0) return %d;
  throw;
}
"""


@dataclass
class Snippet:
    page: Path
    line: int
    language: str
    code: str
    output: str | None

    def __str__(self) -> str:
        return f"{self.page.name}:{self.line}"

    def is_program(self) -> bool:
        return "int main(" in self.code or "end program" in self.code

    def includes(self) -> tuple[str, ...]:
        return tuple(sorted(INCLUDE.findall(self.code)))

    def located(self, code: str, offset: int = 0) -> str:
        return f'#line {self.line + offset} "{self.page}"\n{code}\n'

    def head(self) -> str:
        lines = enumerate(self.code.splitlines())
        return "".join(self.located(text, i) for i, text in lines if INCLUDE.match(text))

    def body(self, name: str) -> str:
        """The code without its includes, in a scope of its own."""
        code = self.located(INCLUDE.sub("", self.code).rstrip())
        if self.is_program():  # only the real main may leave out its return
            code = code.rstrip().removesuffix("}") + "return 0; }\n"
        elif not re.search(r"^void \w+\(", code, re.MULTILINE):
            return f"void {name}(void) {{\n{code}}}\n"
        return f"namespace {name} {{\n{code}}}\n" if self.language == "cpp" else code


def snippets_of(page: Path) -> Iterator[Snippet]:
    text = page.read_text(encoding="utf-8")
    found = list(BLOCK_OR_HEADING.finditer(text))
    for block, following in zip(found, [*found[1:], None], strict=False):
        if block[1] in (*COMPILERS, "fortran"):
            output = following[2] if following and following[1] == "text" else None
            yield Snippet(page, text.count("\n", 0, block.start(2)) + 1, block[1], block[2], output)


def translation_units(snippets: list[Snippet]) -> list[list[Snippet]]:
    units: dict[object, list[Snippet]] = defaultdict(list)
    for snippet in snippets:
        if not snippet.is_program() and snippet.language != "fortran":
            units[snippet.language].append(snippet)
        elif snippet.language == "cpp":
            units[snippet.includes()].append(snippet)
        else:
            units[snippet.page, snippet.line].append(snippet)
    return list(units.values())


def source_of(unit: list[Snippet]) -> str:
    first = unit[0]
    if first.is_program() and first.language == "c":
        return first.located(first.code)
    source = "".join(snippet.head() for snippet in unit)
    if not first.is_program():
        source += TAKEN_FOR_GRANTED[first.language]
    source += "".join(snippet.body(f"snippet_{i}") for i, snippet in enumerate(unit))
    if first.is_program():
        source += CPP_MAIN % (", ".join(f"snippet_{i}::main" for i in range(len(unit))), NEEDS_GPU)
    return source


class Checker:
    def __init__(self, options: argparse.Namespace, program: Path) -> None:
        self.options = options
        self.program = program
        self.count = 0
        self.has_failed = False

    def report(self, name: str, passed: bool, remarks: str = "") -> None:
        self.count += 1
        self.has_failed |= not passed
        print(f"{'ok' if passed else 'not ok'} {self.count} - {name}")
        for line in remarks.splitlines():
            print(f"# {line}")

    def fortran_command(self, snippet: Snippet) -> list[str]:
        source, module = self.program.with_suffix(".f90"), self.options.fortran_object
        code = snippet.code if snippet.is_program() else f"use crossfft\n{snippet.code}end\n"
        source.write_text(code, encoding="utf-8")
        return ["gfortran", "-std=f2018", "-I", str(module.parent), str(source), str(module)]

    def c_command(self, unit: list[Snippet]) -> list[str]:
        variable, default, standard = COMPILERS[unit[0].language]
        source = self.program.with_suffix("." + unit[0].language)
        source.write_text(source_of(unit), encoding="utf-8")
        command = [*shlex.split(os.environ.get(variable, default)), standard, "-O0", str(source)]
        command += ["-I", str(self.options.project / "api"), "-Wall", "-Wextra"]
        command += ["-Werror"] if self.options.werror else []
        if not unit[0].is_program():
            command += ["-Wno-unused"]
        return command

    def compile(self, unit: list[Snippet], links: bool) -> bool:
        is_fortran = unit[0].language == "fortran"
        if is_fortran and self.options.fortran_object is None:
            self.report(f"compiles: {unit[0]} # SKIP it needs gfortran", True)
            return False
        command = self.fortran_command(unit[0]) if is_fortran else self.c_command(unit)
        if links:
            library = self.options.library.absolute()
            command += [
                "-o",
                str(self.program),
                str(library),
                f"-Wl,-rpath,{library.parent}",
                "-lm",
            ]
        else:
            command += ["-fsyntax-only", "-I", str(Path(__file__).parent / "stand_ins")]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.report(f"compiles: {', '.join(map(str, unit))}", done.returncode == 0, done.stderr)
        return done.returncode == 0

    def run(self, snippet: Snippet, number: int, where: str, settings: dict[str, str]) -> None:
        name = f"{snippet} prints what is shown, {where}"
        command = [str(self.program), str(number)]
        env = os.environ | settings
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        if done.returncode == NEEDS_GPU and not settings:
            self.report(f"{name} # SKIP it needs a GPU", True)
        elif done.returncode != 0:
            self.report(name, False, f"it ended with status {done.returncode}\n{done.stderr}")
        else:
            shown, printed = (snippet.output or "").splitlines(True), done.stdout.splitlines(True)
            changes = difflib.unified_diff(
                shown, printed, f"{snippet.page}:{snippet.line}", "printed"
            )
            self.report(name, shown == printed, "".join(changes))

    def check(self, unit: list[Snippet]) -> None:
        shown = {i: s for i, s in enumerate(unit) if s.is_program() and s.output is not None}
        if not self.compile(unit, links=bool(shown)):
            return
        simulated = {"LD_PRELOAD": str(self.options.simulated.absolute())}
        for number, snippet in shown.items():
            self.run(snippet, number, "on this machine", {})
            self.run(snippet, number, "on the simulated GPU", simulated)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="the folder of README.md")
    parser.add_argument("library", type=Path, help="libcrossfft.so")
    parser.add_argument("simulated", type=Path, help="libcrossfft-simulated.so")
    parser.add_argument("--fortran-object", type=Path, help="the compiled module")
    parser.add_argument("--werror", action="store_true", help="take warnings as errors")
    options = parser.parse_args()

    pages = [options.project / "README.md", *sorted(options.project.glob("docs/*.md"))]
    snippets = [snippet for page in pages for snippet in snippets_of(page)]
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(options, Path(scratch) / "snippets")
        for unit in translation_units(snippets):
            checker.check(unit)
    print(f"1..{checker.count}")
    return 1 if checker.has_failed or not snippets else 0


if __name__ == "__main__":
    sys.exit(main())
