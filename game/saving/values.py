"""Python values as JSON and back. `docs/time.md` has the format."""

from __future__ import annotations

import math
from base64 import b64decode, b64encode
from collections import Counter, deque
from collections.abc import Callable, Mapping
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from tain.assets.cache import Shared
from tain.core import limits
from tain.core.entity import Entity
from tain.core.frozen import attributes, fill_defaults, member_named, set_attributes
from tain.core.schema import Component, from_state, state_of
from tain.core.snapshot import fitted
from tain.core.table import REQUIRED
from tain.core.vector import Color, Vec3, to_color, to_vector
from tain.core.world import World
from tain.saving.assets import put_together, take_apart
from tain.saving.classes import ClassNames, can_hold
from tain.saving.document import SaveError, typed

_SEQUENCES: dict[type, str] = {tuple: "tuple", set: "set", frozenset: "frozenset", Vec3: "vec3", Color: "color"}
_FROM_ITEMS: dict[str, Callable[[list[Any]], Any]] = {
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "vec3": lambda items: Vec3(*items) if all(type(item) is int for item in items) else to_vector(items),
    "color": to_color,
    "dict": dict,
    "counter": lambda pairs: Counter(dict(pairs)),
    "deque": lambda items: deque(*items),
    "complex": lambda parts: complex(*parts),
}
_NUMBER_TYPES = {np.dtype(code).newbyteorder("<").str for code in "?bBhHiIqQefdFD"}


class Writer:
    """Turns values into JSON's. `shared` collects meshes, textures and files, each once, for values to refer to."""

    def __init__(self, world: World) -> None:
        self.names = ClassNames(world)
        self.shared: list[Any] = []
        self._folder = world.folder or Path.cwd()
        self._numbers: dict[Shared, int] = {}

    def value(self, value: Any, depth: int = 0) -> Any:
        """Raises `SaveError` for anything that is not data."""
        kind = type(value)
        if value is None or kind in (bool, int, str):
            return value
        if kind is float or kind is np.float64:
            return float(value) if math.isfinite(value) else {"float": repr(float(value))}
        if kind is Entity:
            return {"entity": int(value)}
        if depth >= limits.SAVE_NESTING.most:
            raise SaveError(f"holds itself, or is past the limit of {depth} {limits.SAVE_NESTING.what}")
        if kind is list or kind in _SEQUENCES:
            items = [self.value(item, depth + 1) for item in value]
            return items if kind is list else {_SEQUENCES[kind]: items}
        if kind in (dict, Counter):
            pairs = [[self.value(key, depth + 1), self.value(item, depth + 1)] for key, item in value.items()]
            return {kind.__name__.lower(): pairs}
        if kind in (deque, complex):
            parts = [list(value), value.maxlen] if kind is deque else [value.real, value.imag]
            return {kind.__name__: [self.value(part, depth + 1) for part in parts]}
        if kind is bytes:
            return {"bytes": b64encode(value).decode()}
        if isinstance(value, np.ndarray | np.generic) and value.dtype.newbyteorder("<").str in _NUMBER_TYPES:
            array = np.asarray(value, value.dtype.newbyteorder("<"))
            shape = list(array.shape) if isinstance(value, np.ndarray) else None
            return {"array": [array.dtype.str, shape, b64encode(array.tobytes()).decode()]}
        if isinstance(value, Shared):
            return {"shared": self._number(value)}
        if isinstance(value, Enum):
            return {"enum": [self.names.name(kind), value.name]}
        if can_hold(kind):
            states = [self.fields(kind, state, depth + 1) for state in _states(value)]
            return {"object": [self.names.name(kind), *states]}
        what = f"the class {value.__name__}" if isinstance(value, type) else f"a {kind.__qualname__}"
        raise SaveError(f"holds {what}, which a save cannot hold")

    def fields(self, kind: type, state: Mapping[str, Any], depth: int = 0) -> dict[str, Any]:
        """An object's state. An error says which field is at fault."""
        written = {}
        for name, value in state.items():
            try:
                written[name] = self.value(value, depth)
            except SaveError as error:
                if str(error).startswith("holds"):
                    error.args = (f"{kind.__name__}.{name} {error}",)
                raise
        return written

    def _number(self, shared: Shared) -> int:
        if shared not in self._numbers:
            kind, parts = take_apart(shared, self._folder)
            self.shared.append([kind, self.fields(type(shared), parts)])
            self._numbers[shared] = len(self.shared) - 1
        return self._numbers[shared]


def _states(value: Any) -> list[dict[str, Any]]:
    """An object's fields, and then any other attributes that it has, as `__post_init__` may set."""
    if isinstance(value, Component):
        state, fields = state_of(value), value._fields
        if type(value).__module__.startswith("tain.components."):  # their defaults are part of the format
            state = {name: each for name, each in state.items() if each != fields[name].default}
        return [state]
    if isinstance(value, tuple):
        return [dict(zip(type(value)._fields, value, strict=True))]  # type: ignore[attr-defined]
    others = attributes(value)
    state = {name: others.pop(name) for name in value.__dataclass_fields__ if name in others}
    return [state, others] if others else [state]


class Reader:
    """Turns JSON's values back. Objects are filled in field by field, so none of their own code runs.

    Args:
        world: Whose classes and folder to use.
        shared: What `Writer.shared` held.
        ids: Gives the id that an entity of the file has in the world.
    """

    def __init__(self, world: World, shared: list[Any], ids: Callable[[int], Entity] = Entity) -> None:
        self.names, self._ids = ClassNames(world), ids
        self._shared: list[Any] = []
        for kind, parts in typed(shared, list):
            self._shared.append(put_together(kind, self.fields(parts), world.folder or Path.cwd()))

    def value(self, data: Any, depth: int = 0) -> Any:
        """The value that was written."""
        if not isinstance(data, list | dict):
            return data
        limits.SAVE_NESTING.check(depth)
        if isinstance(data, list):
            return [self.value(item, depth + 1) for item in data]
        ((tag, content),) = data.items()
        if tag in ("dict", "counter"):
            return _FROM_ITEMS[tag](
                [(self.value(key, depth + 1), self.value(each, depth + 1)) for key, each in content]
            )
        if tag in _FROM_ITEMS:
            return _FROM_ITEMS[tag](self.value(typed(content, list), depth))
        if tag == "entity":
            return self._ids(typed(content, int))
        if tag == "shared":
            return self._shared[typed(content, int)]
        if tag == "float":
            return float(typed(content, str))
        if tag == "bytes":
            return b64decode(content, validate=True)
        if tag == "array":
            return _array(*content)
        if tag in ("enum", "object"):
            return self._instance(tag, *content, depth=depth)
        raise ValueError(f"no value is a {tag!r}")

    def fields(self, data: Any, depth: int = 0) -> dict[str, Any]:
        """An object's state."""
        return {name: self.value(value, depth) for name, value in typed(data, dict).items()}

    def _instance(self, tag: str, name: str, content: Any, others: Any = None, *, depth: int) -> Any:
        kind = self.names.find(typed(name, str))
        if kind is None or issubclass(kind, Enum) != (tag == "enum"):
            raise SaveError(f"it holds a {name!r}, and this game has no such {'enum' if tag == 'enum' else 'class'}")
        if tag == "enum":
            try:
                return member_named(kind, content)
            except KeyError as error:
                raise SaveError(f"it holds {kind.__name__}.{error.args[0]}, which this game no longer has") from None
        named_tuple = issubclass(kind, tuple)
        known = kind._fields if named_tuple or issubclass(kind, Component) else kind.__dataclass_fields__
        if kind.__module__.startswith("tain.components."):
            content = {
                field if field in known else field.lstrip("_"): data for field, data in typed(content, dict).items()
            }
        state = self.fields({field: data for field, data in typed(content, dict).items() if field in known}, depth + 1)
        if issubclass(kind, Component):
            return from_state(kind, checked_state(kind, state))
        state = kind._field_defaults | state if named_tuple else state
        missing = [field for field in known if field not in state] if named_tuple else fill_defaults(kind, state)
        if missing:
            raise SaveError(f"it is from before {kind.__name__}.{missing[0]}; give that field a default")
        if named_tuple:
            return tuple.__new__(kind, [state[field] for field in known])
        instance = object.__new__(kind)
        set_attributes(instance, self.fields(others or {}, depth + 1) | state)
        return instance


def checked_state(kind: type[Component], state: dict[str, Any]) -> dict[str, Any]:
    """A schema component's state from a file. A level's own field takes its default if its value no longer fits."""
    for name, field in kind._fields.items():
        if field.default is REQUIRED and name not in state:
            raise SaveError(f"it is from before {kind.__name__}.{name}; give that field a default")
    if kind.__module__.startswith("tain.components."):
        return {name: kind._fields[name].accept(kind, value) for name, value in state.items()}
    return fitted(kind, state)


def _array(number_type: str, shape: list[int] | None, text: str) -> Any:
    if number_type not in _NUMBER_TYPES:
        raise ValueError(f"an array cannot be of type {number_type!r}")
    numbers = np.frombuffer(b64decode(text, validate=True), number_type)  # so its size is that of the data, not a claim
    if shape is None:
        return numbers.reshape(())[()]
    limits.SAVE_BYTES.check(max(typed(shape, list), default=0), "an array's length")
    return numbers.reshape(shape).copy()
