"""Joins the parts of the Fortran module into the one standard file that is installed.

Fortran has no templates, and gfortran passes sections wrongly to `class(*)` arrays. So the lines
between `#for SET` and `#end` are repeated for each type, or pair of types, of that set:

    $a, $b            its short name, for the names of procedures
    $a_type, $b_type  its declaration
    $a_code, $b_code  its constant

`#for` may also list plain words, each of which becomes $a.

Usage: assemble.py PARTS
"""

import re
import sys
from pathlib import Path
from string import Template

TYPES = {
    "f32": ("real(c_float)", "CROSSFFT_REAL_F32"),
    "f64": ("real(c_double)", "CROSSFFT_REAL_F64"),
    "c32": ("complex(c_float_complex)", "CROSSFFT_COMPLEX_F32"),
    "c64": ("complex(c_double_complex)", "CROSSFFT_COMPLEX_F64"),
    "i16": ("integer(c_int16_t)", "CROSSFFT_REAL_I16"),
}
FLOATS = [name for name in TYPES if name != "i16"]
SETS: dict[str, list[tuple[str, ...]]] = {
    "samples": [(a,) for a in TYPES],
    "floats": [(a,) for a in FLOATS],
    # An input with each output of its precision.
    "sides": [(a, b) for a in TYPES for b in FLOATS if a.endswith("64") == b.endswith("64")],
}
LOOP = re.compile(r"^#for ([\w ]+)\n(.*?)^#end\n", re.MULTILINE | re.DOTALL)


def unrolled(loop: re.Match[str]) -> str:
    copies = []
    for names in SETS.get(loop[1]) or [(word,) for word in loop[1].split()]:
        words = {}
        for letter, name in zip("ab", names, strict=False):
            words[letter] = name
            if name in TYPES:
                words[f"{letter}_type"], words[f"{letter}_code"] = TYPES[name]
        copies.append(Template(loop[2]).substitute(words))
    return ("\n" if loop[2].count("\n") > 1 else "").join(copies)


if __name__ == "__main__":
    print("! crossfft for Fortran 2018. Compile this file before your own, and `use crossfft`.")
    print("! It was generated from interop/fortran in crossfft's sources.")
    for part in sys.argv[1:]:
        print("\n" + LOOP.sub(unrolled, Path(part).read_text(encoding="utf-8")), end="")
