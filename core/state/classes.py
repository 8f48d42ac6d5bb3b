"""Bringing an instance up to date with a class that has been edited or renamed."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from tain.core.schema import Component
from tain.core.table import REQUIRED

K = TypeVar("K", bound=type)

NOT_A_FIELD = "+"
"""In a save, and in what is dormant, it marks an attribute that never was a field, unlike one that has been dropped."""


class Formerly(NamedTuple):
    """What a class was called, and today's name for each field or member that was called something else."""

    names: tuple[str, ...] = ()
    fields: Mapping[str, str] = {}


def formerly(*names: str, **fields: str | tuple[str, ...]) -> Callable[[K], K]:
    """Say what a class, its fields or an enum's members were called, so that saves and edits carry their values over.

    ```python
    @formerly("Purse", coins="gold")
    @dataclass
    class Wallet:
        coins: int = 0
    ```
    """
    renamed = {old: new for new, olds in fields.items() for old in ((olds,) if isinstance(olds, str) else olds)}
    if not all(isinstance(name, str) for name in (*names, *renamed)):
        raise TypeError('formerly takes old names as text: @formerly("OldClass", new_field="old_field")')

    def mark(kind: K) -> K:
        type.__setattr__(kind, "__formerly__", Formerly(names, renamed))
        return kind

    return mark


def former_names(kind: type) -> Formerly:
    """What `formerly` says of a class. A subclass shares the fields' old names, but not the class's."""
    if not hasattr(kind, "__formerly__"):
        return Formerly()
    fields: dict[str, str] = {}
    for base in kind.__mro__:
        fields |= vars(base).get("__formerly__", Formerly()).fields
    return Formerly(vars(kind).get("__formerly__", Formerly()).names, fields)


def field_names(kind: Any) -> frozenset[str]:
    """The fields that a class declares. A plain class declares none."""
    if dataclasses.is_dataclass(kind):
        return frozenset(field.name for field in dataclasses.fields(kind))
    return frozenset(getattr(kind, "_fields", ()))


def renamed(kind: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """An instance's values under the names that its fields have today."""
    now = former_names(kind).fields
    if issubclass(kind, Enum):
        return {"name": values["name"] and "|".join(now.get(name, name) for name in values["name"].split("|"))}
    if not now:
        return dict(values)
    today = field_names(kind)
    return {name if name in today else now.get(name, name): value for name, value in values.items()}


def add_defaults(kind: Any, values: dict[str, Any]) -> list[str]:
    """Give `values` a default for each field that it lacks, and list the fields that have none."""
    if dataclasses.is_dataclass(kind):
        lacking = [field for field in dataclasses.fields(kind) if field.name not in values]
        for field in lacking:
            if field.default is not dataclasses.MISSING:
                values[field.name] = field.default
            elif field.default_factory is not dataclasses.MISSING:
                values[field.name] = field.default_factory()
        return [field.name for field in lacking if field.name not in values]
    defaults = kind._defaults if issubclass(kind, Component) else getattr(kind, "_field_defaults", {})
    values |= {name: each for name, each in defaults.items() if name not in values and each is not REQUIRED}
    return sorted(field_names(kind) - values.keys())


def accepted(kind: type[Component], values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a checked component's values that its fields take."""
    taken = {}
    for name in filter(kind._fields.__contains__, values):
        with suppress(TypeError, ValueError):
            taken[name] = kind._fields[name].accept(kind, values[name])
    return taken


class UpgradeError(ValueError):
    """An instance that cannot be brought up to date with its edited class, `kind`."""

    def __init__(self, kind: type, problem: str) -> None:
        super().__init__(f"{kind.__name__}.{problem}")
        self.kind = kind


def _check_members(kind: type[Enum], names: str) -> None:
    for name in filter(None, names.split("|")):
        if name not in kind.__members__:
            raise UpgradeError(kind, f"{name} is gone, but the game still uses it. Put it back, or restart")


class Successors:
    """What edits have made of a game's classes and functions.

    Attributes:
        replaced: The class or function that has taken the place of each.
        former_fields: For each edited class, the fields that it has had.
        heirs: By `id`, each instance of a replaced class and the one that stands for it now.
    """

    def __init__(self) -> None:
        self.replaced: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()
        self.former_fields: WeakKeyDictionary[type, frozenset[str]] = WeakKeyDictionary()
        self.heirs: dict[int, tuple[Any, Any]] = {}

    def then(self, replaced: Mapping[Any, Any], former_fields: Mapping[type, frozenset[str]]) -> Successors:
        """These, followed by one more edit."""
        joined = Successors()
        joined.replaced.update({old: replaced.get(new, new) for old, new in self.replaced.items()} | dict(replaced))
        for kind, names in [*self.former_fields.items(), *former_fields.items()]:
            kind = replaced.get(kind, kind)
            joined.former_fields[kind] = joined.former_fields.get(kind, frozenset()) | names
        joined.heirs = self.heirs.copy()
        return joined

    def current(self, code: Any) -> Any:
        """What a class or function is now."""
        return self.replaced.get(code, code)

    def heir(self, instance: Any) -> Any:
        """What stands for an instance now."""
        while id(instance) in self.heirs:
            instance = self.heirs[id(instance)][1]
        return instance

    def upgraded(self, kind: Any, values: dict[str, Any]) -> dict[str, Any]:
        """An instance's values, for its class as that is now. A dataclass may be left without a new field's."""
        if kind not in self.former_fields:
            return values
        values = renamed(kind, {name.removeprefix(NOT_A_FIELD): value for name, value in values.items()})
        if issubclass(kind, Enum):
            _check_members(kind, values["name"] or "")
            return values
        if dataclasses.is_dataclass(kind) or field_names(kind):  # a plain class does not say what it has dropped
            dropped = self.former_fields[kind] - field_names(kind)
            values = {name: value for name, value in values.items() if name not in dropped}
        values = accepted(kind, values) if issubclass(kind, Component) else values
        if (missing := add_defaults(kind, values)) and not dataclasses.is_dataclass(kind):
            raise UpgradeError(kind, f"{missing[0]} needs a default, for the instances that exist already")
        return values
