"""The reference lists every public name, and each has words to show."""

import inspect
import re
from pathlib import Path

import tain

ROOT = Path(__file__).resolve().parents[2]


def test_the_reference_lists_each_public_name_once():
    listed = re.findall(r"^::: tain\.(\w+)$", (ROOT / "docs/reference.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted([*tain.__all__, "testing"])


def test_each_public_name_has_a_docstring():
    assert [name for name in tain.__all__ if not has_docstring(name)] == []


def has_docstring(name):
    value = getattr(tain, name)
    if inspect.isclass(value) or inspect.isfunction(value) or inspect.ismodule(value):
        return value.__doc__ and not value.__doc__.startswith(f"{name}(")  # which a dataclass makes up for itself
    # A constant's is the string that follows its assignment, and only its source has that.
    assignment = re.compile(rf'^{name}\b[^=\n]*=.*\n(?:[ )\]}}].*\n)*"""', re.MULTILINE)
    sources = (path for folder in ("assets", "core", "game", "systems") for path in (ROOT / folder).rglob("*.py"))
    return any(assignment.search(path.read_text(encoding="utf-8")) for path in sources)
