"""What text or path an expression in a game's source may come to, worked out without running it."""

from __future__ import annotations

import ast
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, product
from pathlib import Path

ANY = "\0"
"""Stands in a guess for a part that only play can tell."""
HERE = "\1"
"""Starts a guess that was worked out from `__file__`, which is as good as a relative path."""

_MOST = 500  # guesses for one expression
_DEEPEST = 12  # names that are followed to their values, one within another
_UNCHANGING = {"str", "fspath", "abspath", "realpath", "normpath", "expanduser", "sorted", "list", "tuple", "choice"}
_UNCHANGING_METHODS = {"resolve", "absolute", "expanduser", "as_posix", "keys", "values", "items", "get"}
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+0-9.]*[sdif]")


def called(call: ast.Call) -> str:
    """The last part of the name that a call goes by."""
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


class Guesser:
    """Knows what is assigned to each name anywhere in the files that it has read, whatever the scope."""

    def __init__(self) -> None:
        self._values: dict[str, list[tuple[ast.expr | None, Path]]] = defaultdict(list)
        self._known: dict[str, set[str]] = {}
        self._depth = 0

    def read(self, tree: ast.Module, file: Path) -> None:
        """Note a file's assignments."""
        self._known.clear()
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign):
                self._assign(node.targets, node.value, file)
            elif isinstance(node, ast.AnnAssign | ast.NamedExpr) and node.value:
                self._assign([node.target], node.value, file)
            elif isinstance(node, ast.For | ast.comprehension):
                self._assign([node.target], node.iter, file)
            elif isinstance(node, ast.arg):
                self._values[node.arg].append((None, file))

    def guess(self, node: ast.AST | None, file: Path) -> set[str]:
        """A container comes to any of its items."""
        match node:
            case ast.Constant(value=str(text)):
                return {text}
            case ast.Name(id="__file__"):
                return {HERE + file.as_posix()}
            case ast.Attribute(attr="parent"):
                return _above(self.guess(node.value, file), 1)
            case ast.Subscript(value=ast.Attribute(attr="parents") as parents, slice=ast.Constant(value=int(count))):
                return _above(self.guess(parents.value, file), count + 1)
            case ast.Name(id=name) | ast.Attribute(attr=name):
                return self._named(name)
            case ast.FormattedValue() | ast.Subscript() | ast.Starred():
                return self.guess(node.value, file)
            case ast.JoinedStr():
                return self._joined(node.values, file, "")
            case ast.BinOp(op=ast.Add() | ast.Div()):
                return self._joined([node.left, node.right], file, "/" if isinstance(node.op, ast.Div) else "")
            case ast.BinOp(op=ast.Mod()):
                return {_PLACEHOLDER.sub(ANY, each) for each in self.guess(node.left, file)}
            case ast.IfExp():
                return self._either([node.body, node.orelse], file)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items) if items:
                return self._either(items, file)
            case ast.Dict(keys=keys, values=items) if items:
                return self._either([*filter(None, keys), *items], file)
            case ast.Call():
                return self._call(node, file)
        return {ANY}

    def _assign(self, targets: Iterable[ast.expr], value: ast.expr, file: Path) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List):
                self._assign(target.elts, value, file)
            elif name := getattr(target, "id", None) or getattr(target, "attr", None):
                self._values[name].append((value, file))

    def _named(self, name: str) -> set[str]:
        if name not in self._known and name in self._values and self._depth < _DEEPEST:
            self._known[name] = {ANY}  # for a value that is made of its own earlier one
            self._depth += 1
            self._known[name] = _few(each for value, file in self._values[name] for each in self.guess(value, file))
            self._depth -= 1
        return self._known.get(name, {ANY})

    def _call(self, call: ast.Call, file: Path) -> set[str]:
        name, arguments = called(call), call.args
        owner = call.func.value if isinstance(call.func, ast.Attribute) else None
        if name in ("Path", "PurePath") or (name == "join" and len(arguments) > 1):
            return self._joined(arguments, file, "/")
        if name == "dirname" and arguments:
            return _above(self.guess(arguments[0], file), 1)
        if name in _UNCHANGING and arguments:
            return self.guess(arguments[0], file)
        if owner and name in _UNCHANGING_METHODS:
            return self.guess(owner, file)
        if owner and name in ("joinpath", "glob"):
            return {each.replace("*", ANY) for each in self._joined([owner, *arguments], file, "/")}
        if owner and name == "with_name" and arguments:
            return self._joined([ast.Attribute(owner, "parent"), arguments[0]], file, "/")
        if owner and name == "format":
            return {_PLACEHOLDER.sub(ANY, each) for each in self.guess(owner, file)}
        return {ANY}

    def _either(self, nodes: Iterable[ast.expr], file: Path) -> set[str]:
        return _few(each for node in nodes for each in self.guess(node, file))

    def _joined(self, nodes: Iterable[ast.expr], file: Path, separator: str) -> set[str]:
        choices = product(*(sorted(self.guess(node, file)) for node in nodes))
        return _few(re.sub(f"{ANY}+", ANY, separator.join(parts)) for parts in choices)


def _few(guesses: Iterable[str]) -> set[str]:
    """Past the limit, it could be anything."""
    some = list(islice(guesses, _MOST + 1))
    return set(some) if len(some) <= _MOST else {ANY}


def _above(paths: Iterable[str], count: int) -> set[str]:
    return {path if ANY in path else posixpath.normpath(path + "/.." * count) for path in paths}
