"""What one of a game's Python files reaches for, in any of its functions."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tain.building.guesses import ANY, Guesser, called

_IMPORTERS = ("import_module", "__import__", "run_module")
_RUNNERS = ("exec", "run_path", "spec_from_file_location", "iter_modules", "walk_packages")  # may run any file
_PATH_LIKE = (ast.Constant, ast.JoinedStr, ast.BinOp, ast.Call)


class Import(NamedTuple):
    """`from module import names`, with so many dots. It is `needed` unless an `if` or a `try` is around it."""

    module: str
    names: tuple[str, ...] = ()
    dots: int = 0
    line: int = 0
    needed: bool = False


class Script:
    """A parsed file. Raises `SyntaxError`."""

    def __init__(self, path: Path) -> None:
        self.path, self.text = path, path.read_bytes()
        self.tree = ast.parse(self.text, str(path))
        nodes = list(ast.walk(self.tree))
        self.words = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
        self._calls = [node for node in nodes if isinstance(node, ast.Call)]
        self._path_like = [node for node in nodes if isinstance(node, _PATH_LIKE)]

    @cached_property
    def is_level(self) -> bool:
        """Whether it defines or imports a `setup`, which takes a world."""
        functions = (node for node in self.tree.body if isinstance(node, ast.FunctionDef) and node.name == "setup")
        imported = (name for node in self.tree.body if isinstance(node, ast.ImportFrom) for name in node.names)
        borrows = any((name.asname or name.name) == "setup" for name in imported) and b"setuptools" not in self.text
        return borrows or any(function.args.args for function in functions)

    @property
    def runs_any_file(self) -> bool:
        """Whether it runs code that its source cannot tell the name of."""
        return any(called(call) in _RUNNERS for call in self._calls)

    def imports(self, guesser: Guesser) -> Iterator[Import]:
        """Its `import` statements, and then the guesses at what it gives `importlib`."""
        yield from _imports(self.tree, needed=True)
        for name in self._first_arguments(guesser, *_IMPORTERS):
            yield Import(ANY + name if name.startswith(".") else name)

    def levels(self, guesser: Guesser) -> set[str]:
        """The guesses at what it gives `change_level`."""
        return self._first_arguments(guesser, "change_level")

    def paths(self, guesser: Guesser) -> dict[str, int]:
        """The guesses at every expression that may be a path, each with its line."""
        nodes = self._path_like
        return {text: node.lineno for node in nodes for text in guesser.guess(node, self.path) if _may_be_path(text)}

    def written(self, guesser: Guesser) -> set[str]:
        """The guesses at the files that it writes."""
        targets: list[ast.expr] = []
        for call in self._calls:
            owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
            modes = {getattr(each, "value", "") for each in (*call.args, *(word.value for word in call.keywords))}
            if called(call) in ("write_text", "write_bytes"):
                targets += owner
            elif called(call) == "open" and modes & {"w", "wb", "wt", "a", "ab", "w+", "a+"}:
                targets += owner + call.args[:1]
        return {text for node in targets for text in guesser.guess(node, self.path) if _may_be_path(text)}

    def _first_arguments(self, guesser: Guesser, *functions: str) -> set[str]:
        calls = (call for call in self._calls if called(call) in functions)
        return {text for call in calls for text in guesser.guess(next(iter(call.args), None), self.path)}


def _may_be_path(text: str) -> bool:
    return bool(text.strip(f"{ANY}./\\ ")) and len(text) < 1000 and "\n" not in text


def _imports(node: ast.AST, needed: bool) -> Iterator[Import]:
    if isinstance(node, ast.Import):
        yield from (Import(name.name, (), 0, node.lineno, needed) for name in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield Import(node.module or "", tuple(name.name for name in node.names), node.level, node.lineno, needed)
    elif isinstance(node, ast.If) and ast.unparse(node.test).endswith(("TYPE_CHECKING", "__name__ == '__main__'")):
        for child in node.orelse:  # a game never runs the rest
            yield from _imports(child, needed)
    elif not isinstance(node, ast.expr):
        for inner in ast.iter_child_nodes(node):
            yield from _imports(inner, needed and not isinstance(node, ast.If | ast.Try | ast.With | ast.Match))
