"""The smallest changes to a script's literals that make them give new values."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from tain.core.entity import Entity
from tain.core.vector import Vec3
from tain.writeback.arguments import Argument, find_argument
from tain.writeback.literals import Speller, UnwritableError, is_converting, is_made_by, number
from tain.writeback.rehearsal import Rehearsal
from tain.writeback.script import Node, ScriptVersion, Splice
from tain.writeback.trace import Place
from tain.writeback.values import agree, arguments_of, is_number, is_sequence

_CONTAINERS = (set, frozenset, list, tuple, dict, float)
_Brackets = ast.Call | ast.List | ast.Tuple | ast.Dict


class Change(NamedTuple):
    """A value as the script gives it, and as it should."""

    old: Any
    new: Any
    converted: bool  # see `Speller.spell`
    spreads: bool = False  # whether one number may stand for three


class Revision:
    """Gathers changes to one file."""

    def __init__(self, rehearsal: Rehearsal, script: ScriptVersion, name_of: Callable[[Entity], str | None]) -> None:
        self._rehearsal, self.script = rehearsal, script
        self._speller = Speller(script, rehearsal.names(script), rehearsal.folder, name_of)
        self._splices: list[Splice] = []
        self._added: defaultdict[_Brackets, list[str]] = defaultdict(list)

    def splices(self) -> list[Splice]:
        """All of the changes."""
        added = [splice for node, items in self._added.items() for splice in self._appending(node, items)]
        return [*self._splices, *added, *self._speller.imports()]

    def set(self, argument: Argument, change: Change) -> None:
        """Make an argument give the new value. One that does already must at least be a literal."""
        if argument.script is not self.script:
            raise argument.script.refusal(argument.call, "the value is put together in two files")
        if argument.node is None:
            self._added[argument.call].append(f"{argument.name}={self._spell(change, None, argument.call)}")
        elif agree(change.old, change.new):
            self._check_literal(argument.node, change.old)
        else:
            self._rewrite(argument.node, change)

    def exchange(self, argument: Argument, name: str, change: Change) -> None:
        """Put another argument in the place of one that is given by name."""
        assert argument.node is not None and argument.keyword is not None
        self._check_literal(argument.node, None)
        start = self.script.start(argument.keyword)
        self._splices.append(Splice(start, start + len(argument.name), name))
        self._splices.append(self.script.replacing(argument.node, self._spell(change, None, argument.node)))

    def add_component(self, spawn: ast.Call, kind: type, name: str, change: Change) -> None:
        """Name a component in a spawn that has only implied it."""
        script = self.script
        with self._blaming(spawn):
            component = f"{self._speller.class_name(kind)}({name}={self._spell(change, None, spawn)})"
        if spawn.args:
            after = [script.start(each) for each in spawn.keywords if script.start(each) > script.end(spawn.args[-1])]
            self._splices += script.appending(spawn.args[-1], min([*after, script.end(spawn) - 1]), [component])
        elif spawn.keywords:
            self._splices.append(script.prepending(spawn.keywords[0], component))
        else:
            self._added[spawn].append(component)

    def _rewrite(self, node: ast.expr, change: Change) -> None:
        """Go as far into a literal as the difference does, so that the rest keeps its spelling and its comments."""
        old, new, converted, _ = change
        if isinstance(node, ast.Call) and self._callee(node) in (np.array, np.asarray) and node.args:
            node = node.args[0]
        if isinstance(node, ast.Call) and self._rewrite_call(node, change):
            return
        if isinstance(node, ast.Tuple | ast.List) and _lines_up(node.elts, old, new, node):
            is_axis = isinstance(old, Vec3) or isinstance(new, Vec3)
            for item, was, now in zip(node.elts, old, new, strict=False):
                self._rewrite_item(item, Change(was, now, converted), is_axis)
            if len(new) > len(old):
                self._added[node] += [
                    self._spell(Change(None, each, converted), None, node) for each in new[len(old) :]
                ]
        elif isinstance(node, ast.Dict) and _has_the_keys(node, old, new):
            for item, key in zip(node.values, old, strict=True):
                self._rewrite_item(item, Change(old[key], new[key], converted))
            for key in (key for key in new if key not in old):
                entry = (self._spell(Change(None, each, converted), None, node) for each in (key, new[key]))
                self._added[node].append(": ".join(entry))
        else:
            self._check_literal(node, old)
            plain = change._replace(new=new.tolist()) if isinstance(new, np.ndarray) and new.ndim < 3 else change
            self._splices.append(self.script.replacing(node, self._spell(plain, node, node)))

    def _rewrite_item(self, node: ast.expr, change: Change, is_axis: bool = False) -> None:
        if agree(change.old, change.new, is_axis=is_axis):
            return
        if is_axis and is_number(change.new):
            self._check_literal(node, change.old)
            self._splices.append(self.script.replacing(node, number(change.new, change.converted, node, is_axis)))
        else:
            self._rewrite(node, change)

    def _rewrite_call(self, call: ast.Call, change: Change) -> bool:
        """Change the arguments of a call of the value's own class, if this is one."""
        callee, (old, new) = self._callee(call), change[:2]
        if isinstance(callee, type) and issubclass(callee, tuple) and is_sequence(old) and is_sequence(new):
            old, new = (tuple.__new__(callee, each) if len(each) == len(old) else each for each in (old, new))
        was, now = arguments_of(old), arguments_of(new)
        if was is None or now is None or not (is_made_by(callee, old) and is_made_by(callee, new)):
            return False
        is_axis, converted = isinstance(new, Vec3), is_converting(callee)
        for name in now:
            if not agree(was[name], now[name], is_axis=is_axis):
                argument = find_argument(self._rehearsal, (self._place(call),), name)
                if argument.node is None:
                    self.set(argument, Change(was[name], now[name], converted))
                else:
                    self._rewrite_item(argument.node, Change(was[name], now[name], converted), is_axis)
        return True

    def _spell(self, change: Change, was: ast.expr | None, blamed: Node) -> str:
        value = change.new
        if change.spreads and isinstance(value, Vec3) and agree(value, Vec3(*[value.x] * 3)):
            value = value.x
        with self._blaming(blamed):
            return self._speller.spell(value, change.converted, was)

    @contextmanager
    def _blaming(self, node: Node) -> Iterator[None]:
        try:
            yield
        except UnwritableError as error:
            raise self.script.refusal(node, str(error)) from None

    def _check_literal(self, node: ast.expr, value: Any) -> None:
        if (computed := self._computed_part(node, value)) is not None:
            is_name = isinstance(computed, ast.Name | ast.Attribute)
            what = "a named value. Change it where it is set" if is_name else "an expression. Change it by hand"
            raise self.script.refusal(computed, f"{self.script.shown(computed)} is {what}")

    def _computed_part(self, node: ast.expr, value: Any) -> ast.expr | None:
        """The first part of a node that is not a literal. `value` is what the whole gave."""
        inner: list[ast.expr | None]
        match node:
            case ast.Constant() | ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant()):
                return None
            case ast.Attribute() if self._speller.is_member(node, value):
                return None
            case ast.BinOp(left, ast.BitOr(), right) if isinstance(value, Enum):
                inner = [left, right]
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                inner = [*items]
            case ast.Dict(keys, values) if None not in keys:
                inner = [*keys, *values]
            case ast.Call(_, ordered, named) if self._makes_a_value(node):
                inner = [*ordered, *(each.value for each in named)]
            case _:
                return node
        return next(filter(None, (self._computed_part(each, value) for each in inner if each)), None)

    def _makes_a_value(self, call: ast.Call) -> bool:
        callee = self._callee(call)
        if any(callee is each for each in (*_CONTAINERS, np.array, np.asarray)):
            return True
        is_record = hasattr(callee, "__dataclass_fields__") or hasattr(callee, "_fields")
        return isinstance(callee, type) and (is_record or is_converting(callee) or issubclass(callee, Enum))

    def _place(self, call: ast.Call) -> Place:
        return str(self.script.path), call.end_lineno, call.end_col_offset

    def _callee(self, call: ast.Call) -> Any:
        return self._rehearsal.trace.callees.get(self._place(call))

    def _appending(self, node: _Brackets, items: list[str]) -> list[Splice]:
        script, closing = self.script, self.script.end(node) - 1
        present: list[Node]
        if isinstance(node, ast.Call):
            present = [*node.args, *node.keywords]
        else:
            present = [*(node.values if isinstance(node, ast.Dict) else node.elts)]
        if not present:
            return [Splice(closing, closing, ", ".join(items))]
        last = max(present, key=script.start)
        if isinstance(node, ast.Dict) and (key := node.keys[-1]):  # an entry starts with its key
            last = ast.Tuple([], ast.Load(), lineno=key.lineno, col_offset=key.col_offset)
            last.end_lineno, last.end_col_offset = node.values[-1].end_lineno, node.values[-1].end_col_offset
        return script.appending(last, closing, items)


def _lines_up(items: list[ast.expr], old: Any, new: Any, node: ast.expr) -> bool:
    """Whether each item of a tuple or a list gave one of the old value's, and the new one has those or more."""
    if not (is_sequence(old) and is_sequence(new)) or any(isinstance(each, ast.Starred) for each in items):
        return False
    can_grow = isinstance(node, ast.List) or len(items) > 0
    return len(items) == len(old) and (len(new) == len(old) or (can_grow and len(new) > len(old)))


def _has_the_keys(node: ast.Dict, old: Any, new: Any) -> bool:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return False
    return None not in node.keys and len(node.keys) == len(old) and old.keys() <= new.keys()
