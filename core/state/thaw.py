"""Putting values together again, with some of what they lead to exchanged for something else."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache
from types import FunctionType
from typing import Any

from tain.core.state.classes import Successors, field_names
from tain.core.state.forms import ATOMS, COMPONENT, Form, Parts, by_key, flat, form_of
from tain.core.state.image import all_alike, is_plain

_FEW = 16  # parts, up to which it is quicker to go through them than to find out that there is no need


class Thaw:
    """Call it for what each value becomes, and then `finish`, which fills those in.

    Objects stay the ones that they were, unless their class has been replaced or this is `copying`.

    Args:
        successors: What edits have made of the classes and functions.
        contents: What objects are to hold, as `StateImage.contents` gives it. Others keep what they hold now.
        copying: Whether objects that can change are made anew.
    """

    def __init__(
        self, successors: Successors, contents: Mapping[int, tuple[Any, Form, Parts]] = {}, copying: bool = False
    ) -> None:
        self.successors, self.copying, self.contents = successors, copying, dict(contents)
        self._replaced, self._edited = set(successors.replaced), set(successors.former_fields)  # quicker than weak
        self._unchecked_fields: Callable[[type], frozenset[str] | None] = cache(_unchecked_fields)
        self.done: dict[int, Any] = {}
        """What each object, by `id`, has become. One that is put here beforehand is not looked into."""
        self.into: dict[int, Any] = {}
        """The object to fill in place of each, by `id`."""
        self.visited: list[Any] = []  # which also keeps them alive, so that no id is used twice
        self._unfilled: list[tuple[Any, Form, Parts]] = []

    def __call__(self, value: Any) -> Any:
        if type(value) in ATOMS:
            return value
        if id(value) not in self.done:
            self.visited.append(value)
            self.done[id(value)] = self.visit(value)
        return self.done[id(value)]

    def each(self, parts: Parts) -> Parts:
        """What each of these becomes."""
        return parts if len(parts) > _FEW and is_plain(parts) else list(map(self, parts))

    def stays(self, kind: type) -> bool:
        """Whether no other class has taken a class's place."""
        return kind not in self._replaced

    def visit(self, value: Any) -> Any:
        """What a value that is met for the first time becomes."""
        _, form, parts = self.contents.get(id(value)) or (value, form_of(type(value)), None)
        if form is None:
            return self.successors.current(value) if isinstance(value, type | FunctionType) else value
        kind, parts = type(value), form.parts(value) if parts is None else parts
        if not self.stays(kind):
            kind = self.successors.current(kind)
            form = form_of(kind) or form
        if form.fill is None:
            thawed = self.fitted(kind, form, self.each(parts))
            return value if kind is type(value) and all_alike(thawed, parts) else form.make(kind, thawed)
        target = self.into.get(id(value), None if self.copying else self.successors.heir(value))
        return self.fill_later(target if type(target) is kind else form.make(kind, parts), form, parts, id(value))

    def fill_later(self, target: Any, form: Form, parts: Parts, key: int) -> Any:
        """Have `finish` fill an object, which `key` stands for meanwhile: that way, cycles and long chains are fine."""
        self.done[key] = target
        hashing: object = type(target).__hash__
        if form.named and hashing not in (None, object.__hash__):  # a frozenset may be about to hash it
            self.fill(target, form, self.each(parts))
        else:
            self._unfilled.append((target, form, parts))
        return target

    def finish(self) -> None:
        """Fill every object that has been met, and those that they lead to."""
        ready = []
        for target, form, parts in self._unfilled:
            ready.append((target, form, self.each(parts)))
        self._unfilled = []
        ready.reverse()  # inner ones first
        for each in sorted(ready, key=lambda each: each[1].turn):
            self.fill(*each)

    def fill(self, target: Any, form: Form, parts: Parts) -> None:
        """Make one object hold parts that have been thawed."""
        assert form.fill is not None
        if form is COMPONENT and not parts and target._table is not None:  # its values are its table's
            return
        parts = self.fitted(type(target), form, parts)
        if not all_alike(parts, form.parts(target)):
            form.fill(target, parts)

    def fitted(self, kind: type, form: Form, parts: Parts) -> Parts:
        """Thawed parts, for a class that may have other fields by now."""
        if not form.named or kind not in self._edited:
            return parts
        if frozenset(parts[: len(parts) // 2]) == self._unchecked_fields(kind):
            return parts
        return flat(self.successors.upgraded(kind, by_key(parts)))


def _unchecked_fields(kind: type) -> frozenset[str] | None:
    """A dataclass's fields. An instance that has just these is up to date, whatever their values."""
    return field_names(kind) if is_dataclass(kind) else None
