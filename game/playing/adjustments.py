"""Values that a person sets in a running game, in a form that a rewind or a replay can set again."""

from __future__ import annotations

import copy
import dataclasses
from collections import deque
from collections.abc import Hashable
from enum import Enum
from typing import Any, NamedTuple, cast

import numpy as np

from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.errors import NotFoundError
from tain.core.libraries import is_own
from tain.core.schema import Component, schema_of
from tain.core.state.forms import by_key, component_form
from tain.core.world import World

Path = tuple[Hashable, ...]
"""The way from a component to a value in it: names of fields, places in lists, and keys."""

_CONTAINERS = (list, tuple, deque, dict, np.ndarray)


class Adjustment(NamedTuple):
    """One value, set as a game's own code would set it: it is checked, and its component reacts."""

    entity: Entity
    kind: type
    path: Path
    value: Any

    def apply(self, world: World) -> None:
        """Raises what the field raises, or `NotFoundError`, and has then changed nothing."""
        kind = world.successors.current(self.kind)
        component = world.get(self.entity, kind)
        with world.active():
            changed = _with_value(component, self.path, _fresh(world, self.value))
            if changed is not component:
                world.add(self.entity, changed, alias=kind)


def fields_in(holder: object) -> list[str]:
    """The names of what can be set on a component or an object, in the order that it declares them."""
    if isinstance(holder, Component):
        declared = [name for name, field in schema_of(type(holder)).items() if not field.internal]
        return ["rotation" if name == "quaternion" and isinstance(holder, Transform) else name for name in declared]
    if isinstance(holder, tuple):
        return list(getattr(holder, "_fields", ()))
    if isinstance(holder, (Enum, type, *_CONTAINERS)) or not (dataclasses.is_dataclass(holder) or is_own(type(holder))):
        return []
    form = component_form(holder)
    return list(by_key(form.parts(holder))) if form and form.named else []


def part_of(holder: Any, step: Any) -> Any:
    """What one step of a path leads to. Raises `NotFoundError`."""
    if isinstance(step, str) and step in fields_in(holder):
        return getattr(holder, step)
    if isinstance(holder, dict):
        is_there = step in holder
    else:
        is_there = isinstance(holder, _CONTAINERS) and type(step) is int and 0 <= step < len(holder)
    if not is_there:
        raise NotFoundError(f"this {type(holder).__name__} has no {step!r}")
    return holder[step]


def _with_value(holder: Any, path: Path, value: Any) -> Any:
    """The holder, changed in place; or a changed copy, if it is of a kind that cannot change."""
    step: Any = path[0]
    old = part_of(holder, step)
    if len(path) > 1:
        value = _with_value(old, path[1:], value)
        if value is old:
            return holder
    if isinstance(holder, tuple):
        place = holder._fields.index(step) if isinstance(step, str) else step  # type: ignore[attr-defined]
        return tuple.__new__(type(holder), (*holder[:place], value, *holder[place + 1 :]))
    if isinstance(holder, _CONTAINERS):
        cast(Any, holder)[step] = value
        return holder
    try:
        setattr(holder, step, value)
    except dataclasses.FrozenInstanceError:
        return dataclasses.replace(holder, **{step: value})
    return holder


def _fresh(world: World, value: Any) -> Any:
    """A value that play may change without changing the record of it, of today's class."""
    if isinstance(value, Enum):
        today = world.successors.current(type(value))
        return value if today is type(value) else today(value.value)
    return copy.deepcopy(value) if isinstance(value, list | dict | set) else value
