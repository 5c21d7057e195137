"""Copies the public headers as a user should see them, for Doxygen: public_view.py FROM TO.

Doxygen cannot hide a base class and still show the members that it gives. So in the copies each
class holds the members of its `detail` bases itself, and the rest of `detail` is gone.
"""

import re
import sys
from pathlib import Path

# clang-format ends a long namespace with a comment, and leaves a short one without.
HIDDEN_NAMESPACE = re.compile(
    r"^namespace (crossfft::detail|detail|std::ranges) \{.*\n"
    r"(?:(?:\w.*\n){1,2}\}\n(?=\n)|(?s:.*?)^\}  // namespace \1\n)",
    re.MULTILINE,
)
DERIVED_CLASS = re.compile(
    r"^class (\w+)\s*: public detail::(\w+)(.*) \{\n((?s:.*?))^\};", re.MULTILINE
)
# Members that are public only so that the library can reach them.
PLUMBING = re.compile(
    r"^  (?:\S.*)?(?:\bdetail::(?:\w+State>|ArrayRecord&).*[{}]|\b(?:state|record)\(\) const.*)\n"
)
# Overloads that exist only to give a compile error.
ADVICE = re.compile(r"^ *CROSSFFT_ADVISE_\w+\([^;]*;\n", re.MULTILINE)
# The names that the headers give to views, and the views that they stand for.
VIEWS = {
    r"\b(?:Read|ReadLater)<": "View<const ",
    r"\bWrite<": "View<",
}


def inherited_members(base: str, arguments: str, headers: str) -> str:
    """The public members of `base` and of its own bases, without those that make or move it."""
    pattern = (
        rf"^class (?:CROSSFFT_API )?{base}(?: : public (\w+))? \{{\n public:\n(.*?)^(?: p|\}})"
    )
    found = re.search(pattern, headers, re.MULTILINE | re.DOTALL)
    if found is None:
        sys.exit(f"{__file__}: cannot find the public members of detail::{base}")
    makers = rf"^  (?:explicit )?{base}[(&](?s:.*?)[;}}]\n"
    members = re.sub(makers, "", found[2], flags=re.MULTILINE)
    if arguments:
        types = dict(zip(("In", "Out"), arguments[1:-1].split(", "), strict=True))
        members = re.sub(r"\b(In|Out)\b", lambda name: types[name[0]], members)
    return members + (inherited_members(found[1], "", headers) if found[1] else "")


def public_view(header: str, headers: str) -> str:
    def flattened(derived: re.Match[str]) -> str:
        name, base, arguments, body = derived.groups()
        body = re.sub(r"^  using \w+::\w+::\w+;\n", "", body, flags=re.MULTILINE)
        return f"class {name} {{\n{body} public:\n{inherited_members(base, arguments, headers)}}};"

    header = DERIVED_CLASS.sub(flattened, HIDDEN_NAMESPACE.sub("", header))
    header = ADVICE.sub("", header)
    header = "".join(line for line in header.splitlines(True) if not PLUMBING.match(line))
    for alias, view in VIEWS.items():
        header = re.sub(alias, view, header)
    header = re.sub(r"\A// ", "/// @file\n/// ", header)
    return re.sub(r"\bdetail::|^#include .*\n", "", header, flags=re.MULTILINE)


def main() -> None:
    source, target = (Path(argument) for argument in sys.argv[1:])
    texts = {path: path.read_text(encoding="utf-8") for path in sorted(source.rglob("*.h*"))}
    for path, text in texts.items():
        if path.parent.name != "detail":
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(public_view(text, "".join(texts.values())), encoding="utf-8")


if __name__ == "__main__":
    main()
