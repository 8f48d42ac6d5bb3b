"""Pointing what a level's code has captured at other objects."""

from __future__ import annotations

import gc
from collections.abc import Collection
from contextlib import suppress
from types import BuiltinMethodType, FunctionType, GeneratorType, ModuleType
from typing import Any

from tain.core.state.classes import Successors
from tain.core.state.thaw import Thaw


class Redirect(Thaw):
    """The walk over state, taken on into closures, modules and classes, which snapshots and saves leave alone.

    Args:
        twins: What takes the place of each object, by `id`.
        namespaces: The level's modules and classes.
    """

    def __init__(self, twins: dict[int, Any], namespaces: Collection[ModuleType | type]) -> None:
        super().__init__(Successors())
        self.done |= {key: twin for key, twin in twins.items() if id(twin) != key}
        for owner in namespaces:
            for name, value in list(vars(owner).items()):
                internal = name.startswith("__") and not isinstance(value, FunctionType)
                if not internal and (redirected := self(value)) is not value:
                    setattr(owner, name, redirected)

    def visit(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            self.done[id(value)] = value
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # a variable that has no value yet
                    cell.cell_contents = self(cell.cell_contents)
            value.__defaults__ = self(value.__defaults__)
            self((value.__kwdefaults__, vars(value)))
        elif isinstance(value, GeneratorType | staticmethod | classmethod | property):
            self.done[id(value)] = value
            self(gc.get_referents(value))  # a generator's own variables cannot be set, but what they hold can
        elif isinstance(value, BuiltinMethodType) and self(value.__self__) is not value.__self__:
            return getattr(self(value.__self__), value.__name__)
        return super().visit(value)
