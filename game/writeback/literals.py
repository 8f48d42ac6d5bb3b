"""Spelling a value as source text, in the style of what was there and with the names that its file has."""

from __future__ import annotations

import ast
import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, Flag
from numbers import Integral
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

import numpy as np

from tain.assets.cache import Asset
from tain.core.entity import Entity
from tain.core.vector import Color, Vec3
from tain.writeback.script import ScriptVersion, Splice
from tain.writeback.values import DEEPEST, agree, arguments_of, asset_in, is_number, parameters_of, same_class, short


class UnwritableError(Exception):
    """A value that no literal gives. The message says why."""


class Speller:
    """Writes literals for one file.

    Args:
        script: The file.
        names: Its globals.
        folder: Where the paths of assets start from.
        name_of: Gives an entity's name.
    """

    def __init__(
        self, script: ScriptVersion, names: Mapping[str, Any], folder: Path, name_of: Callable[[Entity], str | None]
    ) -> None:
        self._script, self._names, self._folder, self._name_of = script, names, folder, name_of
        self._imports: set[str] = set()

    def spell(self, value: Any, converted: bool, was: ast.expr | None = None, depth: int = 0) -> str:
        """A field that is `converted` takes a tuple for a vector, a path for a texture and 1 for 1.0."""
        if depth > DEEPEST:
            raise UnwritableError("the value holds itself")
        value = asset_in(value) if converted else value
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, bool | bytes):
            return repr(value)
        if isinstance(value, Enum):
            return self._member(value, was)
        if isinstance(value, Entity):
            return self.spell(self._entity_name(value, converted), converted, was)
        if is_number(value):
            return number(value, converted, was)
        if isinstance(value, str):
            return self._text(value, was)
        if isinstance(value, Asset) and value.path is not None:
            return self._text(self._relative(value.path), was)
        if isinstance(value, type):
            return self.class_name(value)
        if isinstance(value, Color) and (_is_text(was) or (converted and _is_8_bit(value))):
            return self._text(_color_text(value, str(getattr(was, "value", ""))), was)
        return self._composite(value, converted, depth + 1)

    def _composite(self, value: Any, converted: bool, depth: int) -> str:
        def listed(items: Iterable[Any]) -> str:
            return ", ".join(self.spell(item, converted, None, depth) for item in items)

        if isinstance(value, Vec3 | Color):
            axes = ", ".join(number(axis, True, None, is_axis=True) for axis in value)
            return f"({axes})" if converted else f"{self.class_name(type(value))}({axes})"
        if type(value) is tuple:
            return f"({listed(value)}{',' * (len(value) == 1)})"
        if type(value) is list:
            return f"[{listed(value)}]"
        if type(value) is dict:
            return "{" + ", ".join(f"{listed([key])}: {listed([each])}" for key, each in value.items()) + "}"
        if type(value) in (set, frozenset):
            items = "{" + listed(sorted(value, key=repr)) + "}" if value else ""
            return items if items and type(value) is set else f"{type(value).__name__}({items})"
        if (arguments := arguments_of(value)) is not None:
            parameters, converts = parameters_of(type(value)), is_converting(type(value))
            given = {name: each for name, each in arguments.items() if not agree(each, parameters[name].default)}
            spelt = (f"{name}={self.spell(each, converts, None, depth)}" for name, each in given.items())
            return f"{self.class_name(type(value))}({', '.join(spelt)})"
        raise UnwritableError(f"this {type(value).__name__} cannot be written as a literal")

    def _text(self, text: str, was: ast.expr | None) -> str:
        quote = self._script.source(was)[-1] if was is not None and _is_text(was) else self._script.quote
        body = "".join(f"\\{each}" if each == quote else repr(each)[1:-1] for each in text)
        encoding = self._script.encoding
        return quote + body.encode(encoding, "backslashreplace").decode(encoding) + quote

    def _relative(self, path: Path) -> str:
        is_near = PurePath(path).anchor == self._folder.anchor
        return PurePath(os.path.relpath(path, self._folder) if is_near else path).as_posix()

    def _entity_name(self, entity: Entity, converted: bool) -> str:
        if not converted:
            raise UnwritableError("the value is an entity, whose id no script can rely on")
        if (name := self._name_of(entity)) is None:
            raise UnwritableError(f"the value is entity {entity}, which has no name to write. Give it one")
        return name

    def _member(self, member: Enum, was: ast.expr | None) -> str:
        kind = type(member)
        is_member = isinstance(was, ast.Attribute) and was.attr in kind.__members__
        owner = self._script.source(was.value) if isinstance(was, ast.Attribute) and is_member else None
        owner = owner or self.class_name(kind)
        names = [str(each.name) for each in member] if isinstance(member, Flag) else [member.name]
        spelt = (f"{owner}.{name}" if name.isidentifier() else f"{owner}[{self._text(name, None)}]" for name in names)
        return " | ".join(spelt) or f"{owner}(0)"

    def class_name(self, kind: type) -> str:
        """What the file calls a class. One of tain's that it has no name for joins its `imports`."""
        if "<locals>." in kind.__qualname__:
            return kind.__qualname__.rpartition("<locals>.")[2]
        outer, dot, inner = kind.__qualname__.partition(".")

        def is_it(value: object) -> bool:
            return isinstance(value, type) and (value.__module__, value.__qualname__) == (kind.__module__, outer)

        found = [name for name, value in self._names.items() if is_it(value)]
        for name, module in self._names.items():
            if isinstance(module, ModuleType) and is_it(vars(module).get(outer)):
                found.append(f"{name}.{outer}")
        if found:
            return (outer if outer in found else found[0]) + dot + inner
        if outer in self._names or not is_it(vars(sys.modules["tain"]).get(outer)) or not self._import_of_tain():
            raise UnwritableError(f"the value needs the class {outer}, which this file does not import")
        self._imports.add(outer)
        return kind.__qualname__

    def _import_of_tain(self) -> ast.ImportFrom | None:
        imports = (node for node in self._script.tree.body if isinstance(node, ast.ImportFrom))
        return next((node for node in imports if node.module == "tain" and node.names[0].name != "*"), None)

    def imports(self) -> list[Splice]:
        """What adds the missing names to the file's `from tain import`."""
        script, statement, splices, last = self._script, self._import_of_tain(), [], []
        if statement is None:
            return []
        if not script.source(statement).endswith(")"):  # with no brackets, a line cannot be added
            after, end = statement.names, script.end(statement)
            for name in sorted(self._imports):
                at = next((script.start(each) for each in after if _sorts_after(each.name, name)), None)
                splices.append(Splice(end, end, f", {name}") if at is None else Splice(at, at, f"{name}, "))
            return splices
        for name in sorted(self._imports):
            if following := next((each for each in statement.names if _sorts_after(each.name, name)), None):
                splices.append(script.prepending(following, name))
            else:
                last.append(name)
        return splices + (script.appending(statement.names[-1], script.end(statement) - 1, last) if last else [])

    def resolve(self, node: ast.expr) -> Any:
        """The global, or the member of a module or a class, that a dotted name stands for; else None."""
        if isinstance(node, ast.Name):
            return self._names.get(node.id)
        owner = self.resolve(node.value) if isinstance(node, ast.Attribute) else None
        return getattr(owner, getattr(node, "attr", ""), None) if isinstance(owner, ModuleType | type) else None

    def is_member(self, node: ast.expr, value: Any) -> bool:
        """Whether a node names an enum's member through its class. `value` is what it gave."""
        if not isinstance(node, ast.Attribute):
            return False
        owner = self.resolve(node.value)
        if owner is None and isinstance(value, Enum) and ast.unparse(node.value) == type(value).__name__:
            owner = type(value)  # a class inside a function
        return isinstance(owner, type) and issubclass(owner, Enum) and node.attr in owner.__members__


def is_converting(kind: type) -> bool:
    """Whether a class makes its arguments into what its fields hold, as tain's do and a dataclass does not."""
    return any(base.__module__.startswith(("tain.core.", "tain.assets.")) for base in kind.__mro__)


def is_made_by(callee: Any, value: Any) -> bool:
    """Whether something that was called is a value's class."""
    return isinstance(callee, type) and same_class(callee, type(value))


def number(value: Any, converted: bool, was: ast.expr | None, is_axis: bool = False) -> str:
    """A whole float keeps its ".0" where that is the style, or where nothing would make a float of it."""
    if isinstance(value, Integral):
        return str(int(value))
    shortened = short(float(value), is_axis)
    if not math.isfinite(shortened):
        return f'float("{shortened}")'
    old = getattr(getattr(was, "operand", was), "value", None)
    wants_point = not converted or (type(old) is float and old.is_integer())
    return repr(shortened) if wants_point else repr(shortened).removesuffix(".0")


def _sorts_after(name: str, other: str) -> bool:
    return not name.isupper() and name > other  # as isort has it: constants, classes, and then functions


def _is_text(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _is_8_bit(color: Color) -> bool:
    return all(abs(channel * 255 - round(channel * 255)) < 0.001 for channel in color)


def _color_text(color: Color, was: str) -> str:
    digits = bytes(round(channel * 255) for channel in color).hex()
    if was.isalpha():
        from PIL import ImageColor

        channels = tuple(bytes.fromhex(digits))
        if name := next((name for name in list(ImageColor.colormap) if ImageColor.getrgb(name) == channels), None):
            return name
    if len(was) == 4 and was[0] == "#" and digits[::2] == digits[1::2]:
        digits = digits[::2]
    return "#" + (digits.upper() if was.isupper() else digits)
