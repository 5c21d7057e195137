"""Checks that the Fortran module's constants and bind(C) types are those of the C headers.

A program in each language prints every constant, and the size and place of every field. The names
come from the headers, so one that Fortran lacks fails to compile.

Usage: layouts.py PROJECT GFORTRAN C_COMPILER
"""

import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# For split arrays, custom policies and other machines, which Fortran does without.
ONLY_IN_C = re.compile(r"CROSSFFT_SPLIT_.*|CROSSFFT_POLICY_CUSTOM|request|candidate|machine")


def programs(headers: str) -> tuple[str, str]:
    headers = re.sub(r"/\*.*?\*/", "", headers, flags=re.DOTALL)
    printed = []  # a label, and its value in C and in Fortran
    variables = ""
    for body in re.findall(r"enum \w* ?\{(.*?)\}", headers, re.DOTALL):
        names = re.findall(r"CROSSFFT_\w+", body)
        printed += [(name, name, name) for name in names if not ONLY_IN_C.fullmatch(name)]
    for name, body in re.findall(r"struct crossfft_(\w+) \{(.*?)\}", headers, re.DOTALL):
        if ONLY_IN_C.fullmatch(name):
            continue
        struct, variable = f"crossfft_{name}", f"a_{name}"
        variables += f"type(c_{name}), target :: {variable}\n"
        printed.append((name, f"sizeof({struct})", f"c_sizeof({variable})"))
        for field in re.findall(r"(\w+)(?:\)\(.*\))?;", body):
            member = f"{variable}%{field}"
            offset = f"at(c_loc({member})) - at(c_loc({variable}))"
            printed.append((f"{name}.{field} at", f"offsetof({struct}, {field})", offset))
            size = f"sizeof((({struct}*)0)->{field})"
            printed.append((f"{name}.{field} takes", size, f"storage_size({member}) / 8"))
    if not variables:
        sys.exit("found no struct in the headers")

    c = "#include <crossfft/crossfft.h>\n#include <stdio.h>\nint main(void) {\n"
    c += "".join(f'printf("{label} %ld\\n", (long){value});\n' for label, value, _ in printed)
    fortran = "use crossfft_constants\nuse crossfft_c_structs\nimplicit none\n" + variables
    fortran += "".join(f"print '(a, i0)', '{label} ', &\n{value}\n" for label, _, value in printed)
    fortran += "contains\ninteger(c_intptr_t) function at(address)\ntype(c_ptr) :: address\n"
    return c + "}\n", fortran + "at = transfer(address, at)\nend function\nend\n"


def output_of(source: str, name: str, compiler: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / name).write_text(source, encoding="utf-8")
        subprocess.run([*compiler, name], cwd=scratch, check=True)
        return subprocess.check_output(["./a.out"], cwd=scratch, text=True).splitlines(True)


def main(project: Path, gfortran: str, c_compiler: list[str]) -> int:
    def text(*patterns: str) -> str:
        paths = [path for pattern in patterns for path in sorted(project.glob(pattern))]
        return "".join(path.read_text(encoding="utf-8") for path in paths)

    c, fortran = programs(text("api/crossfft/c/*.h"))
    modules = text("interop/fortran/constants.*", "interop/fortran/structs.*")
    in_c = output_of(c, "layouts.c", [*c_compiler, f"-I{project / 'api'}"])
    in_fortran = output_of(modules + fortran, "layouts.f90", [gfortran])
    sys.stdout.writelines(difflib.unified_diff(in_c, in_fortran, "C", "Fortran"))
    print(f"compared {len(in_c)} numbers")
    return 0 if in_c == in_fortran else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3:]))
