"""Pointing what a `setup` captured of its scratch world at the running one."""

from __future__ import annotations

import gc
from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from operator import is_not
from types import BuiltinMethodType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

import esper

from tain.core.entity import Entity
from tain.core.frozen import PLAIN, attributes, is_record, rebuilt, refill, set_attributes
from tain.core.schema import Component

_SETTLED = PLAIN - {Entity}


class Redirect:
    """Rewrites references, in place wherever it can, visiting each object once.

    Args:
        ids: The running world's entity for each of the scratch world's.
        twins: The running world's object for each of the scratch world's, by `id`.
        is_own: Whether a class is one of the level's.
        modules: The level's modules.
    """

    def __init__(
        self,
        ids: Mapping[Entity, Entity],
        twins: dict[int, Any],
        is_own: Callable[[type], bool],
        modules: Collection[ModuleType],
    ) -> None:
        self._ids, self._done, self._is_own, self._modules = ids, twins, is_own, modules
        self._visited: list[object] = []  # keeps them alive, so that no id is used twice

    def __call__(self, value: Any) -> Any:
        """The value, or what takes its place."""
        kind = type(value)
        if kind in _SETTLED:
            return value
        if kind is Entity:
            return self._ids.get(value, value)
        if id(value) not in self._done:
            self._visited.append(value)
            self._done[id(value)] = value
            self._done[id(value)] = self._rewritten(value)
        return self._done[id(value)]

    def _rewritten(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return value
        if isinstance(value, tuple | frozenset):
            return value if (items := self._changed(value)) is None else rebuilt(type(value), items)
        if isinstance(value, dict):
            keys, items = self._changed(value), self._changed(value.values())
            if keys or items:
                refill(value, list(zip(keys or value, items or value.values(), strict=True)))
        elif isinstance(value, list | set | deque):
            if items := self._changed(value):
                refill(value, items)
        elif isinstance(value, GeneratorType):
            self(gc.get_referents(value))  # its closure and its containers; its own variables cannot be set
        elif isinstance(value, MethodType):
            return MethodType(self(value.__func__), self(value.__self__))
        elif isinstance(value, BuiltinMethodType) and self(value.__self__) is not value.__self__:
            return getattr(self(value.__self__), value.__name__)
        elif isinstance(value, partial):
            return partial(self(value.func), *self(value.args), **self(value.keywords))
        elif isinstance(value, FunctionType):
            self._function(value)
        elif isinstance(value, staticmethod | classmethod):
            self(value.__func__)
        elif isinstance(value, property):
            self((value.fget, value.fset))
        elif isinstance(value, ModuleType | type):
            if self._is_own(value) if isinstance(value, type) else value in self._modules:
                self._namespace(value)
        elif isinstance(value, Component):
            if value._record is None:
                self(value._values)
        elif is_record(value) or isinstance(value, esper.Processor) or self._is_own(type(value)):
            self(type(value))
            set_attributes(value, self(attributes(value)))
        return value

    def _changed(self, values: Iterable[Any]) -> list[Any] | None:
        """The values redirected, or None if that changes none of them."""
        old = list(values)
        new = list(map(self, old))
        return new if any(map(is_not, old, new)) else None

    def _function(self, function: FunctionType) -> None:
        for cell in function.__closure__ or ():
            if id(cell) not in self._done:  # functions share cells
                self._done[id(cell)] = cell
                with suppress(ValueError):  # a variable that has no value yet
                    cell.cell_contents = self(cell.cell_contents)
        function.__defaults__ = self(function.__defaults__)
        self(function.__kwdefaults__)
        self(vars(function))

    def _namespace(self, owner: Any) -> None:
        for name, value in list(vars(owner).items()):
            internal = name.startswith("__") and not isinstance(value, FunctionType)
            if not internal and (redirected := self(value)) is not value:
                setattr(owner, name, redirected)
