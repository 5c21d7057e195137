"""The Python in the manual runs, and prints the `text` block that follows it."""

import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)


def blocks():
    for page in (PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))):
        for number, (code, shown) in enumerate(BLOCK.findall(page.read_text()), 1):
            marks = [pytest.mark.gpu] if "cuda" in code else []
            yield pytest.param(code, shown, id=f"{page.name}-{number}", marks=marks)


@pytest.mark.parametrize(("code", "shown"), list(blocks()))
def test_block(code, shown, capsys):
    for module in re.findall(r"^import (\w+)", code, re.MULTILINE):
        pytest.importorskip(module)
    exec(code, {})  # noqa: S102
    assert capsys.readouterr().out == shown
