"""What is noted of a level's file as it is read and run."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType
from typing import Any, Protocol
from weakref import WeakValueDictionary

CLASS_HOOK = "__tain_class__"
"""The built-in name of the decorator that every class of a level is given."""

ClassKey = tuple[str, int]  # a qualified name, and how many classes of that name came before it


@dataclass
class SourceFile:
    """One file as it was run."""

    name: str  # dotted, from the level's folder
    text: bytes
    # Held weakly: a class that is defined inside `setup` may refer to the world.
    classes: WeakValueDictionary[ClassKey, type] = field(default_factory=WeakValueDictionary)
    gone: set[ClassKey] = field(default_factory=set)  # those that an earlier version defined, and this does not
    class_lines: dict[str, int] = field(default_factory=dict)
    functions: dict[str, FunctionType] = field(default_factory=dict)
    statements: dict[int, str] = field(default_factory=dict)  # by line: the calls that cover it, in a standard form
    unseeded: bool = False  # whether it makes a generator of chance that differs from run to run


class Observer(Protocol):
    """Watches a run of a level's code that the game does not take."""

    texts: Mapping[Path, bytes]
    """What is run in place of these files."""

    def watch(self, tree: ast.Module, path: Path) -> dict[str, Any]:
        """Have a file's code report what it does. Returns the built-in names that it then needs."""


def prepare(tree: ast.Module, source: SourceFile) -> None:
    """Send each class through the hook, and note the text of each statement, by which unnamed entities are known."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            source.class_lines[node.name] = node.lineno
            first = node.decorator_list[0] if node.decorator_list else node
            node.decorator_list.insert(0, ast.copy_location(ast.Name(CLASS_HOOK, ast.Load()), first))
        elif isinstance(node, ast.Expr | ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Return) and node.value:
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            source.statements |= dict.fromkeys(lines, ast.unparse(node.value))
        elif isinstance(node, ast.Call):
            source.unseeded |= _is_unseeded(node)


def _is_unseeded(call: ast.Call) -> bool:
    """Whether a call starts a generator from the system's entropy or from the clock."""
    if _called(call) not in ("default_rng", "Random", "RandomState", "SystemRandom", "seed"):
        return False
    inner = (_called(node) for argument in call.args for node in ast.walk(argument) if isinstance(node, ast.Call))
    return not (call.args or call.keywords) or any(name.startswith(("time", "now", "urandom")) for name in inner)


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))
