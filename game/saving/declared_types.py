"""Holds values from a file to their annotations. In play, what systems keep in a component is not checked."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from numbers import Integral
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from tain.core.fields import Field
from tain.core.schema import Component
from tain.core.vector import Color, Vec3

_LARGEST = 1e100  # the product of three such numbers is still finite


def check_kept(owner: type, field: Field[Any, Any], value: Any) -> None:
    """Raise unless a value is of the type that its internal field is declared to read as."""
    declared = get_args(getattr(field, "__orig_class__", None))
    if field.internal and declared and not fits(value, declared[0]):
        raise ValueError(f"{owner.__name__}.{field.name} cannot be {value!r}")


def check_event(kind: type, values: Mapping[str, Any]) -> None:
    """The same for an event of the engine's whose `__init__` checks its fields, since reading does not call that."""
    for name, declared in _checked_fields(kind).items() if kind.__module__.startswith("tain.components.") else ():
        if name in values and not fits(values[name], declared):
            raise ValueError(f"{kind.__name__}.{name} cannot be {values[name]!r}")


@cache
def _checked_fields(kind: Any) -> dict[str, Any]:
    has_own_init = hasattr(kind, "__dataclass_params__") and not kind.__dataclass_params__.init
    return get_type_hints(kind) if has_own_init else {}


def fits(value: Any, declared: Any) -> bool:
    """Whether a value is of a type, all the way down. Its numbers must be far from overflowing."""
    origin, arguments = get_origin(declared), get_args(declared)
    if origin in (Union, UnionType):
        return any(fits(value, each) for each in arguments)
    if origin is Annotated:  # with the lengths that it may have
        return fits(value, arguments[0]) and len(value) in arguments[1:]
    if origin is dict:
        return isinstance(value, dict) and all(fits(pair, tuple[arguments]) for pair in value.items())  # type: ignore[valid-type]
    if origin in (frozenset, list) or (origin is tuple and arguments[-1] is ...):
        return isinstance(value, origin) and all(fits(each, arguments[0]) for each in value)
    if origin is tuple:
        return isinstance(value, tuple) and len(value) == len(arguments) and all(map(fits, value, arguments))
    declared = origin or declared
    if declared is Any or not isinstance(declared, type):
        return True
    if declared is Color:
        return isinstance(value, Color) and all(0 <= channel <= 1 for channel in value)
    if issubclass(declared, tuple):
        return isinstance(value, declared) and fits(value, _as_tuple(declared))
    if declared is float and isinstance(value, float | np.floating):
        return abs(float(value)) < _LARGEST
    if declared is float or issubclass(declared, int):
        return isinstance(value, Integral | np.bool_) and abs(int(value)) < 1 << 63
    return isinstance(value, declared) or (value is None and issubclass(declared, Component))  # whose class is gone


@cache
def _as_tuple(named: type) -> Any:
    parts = (float,) * 3 if named is Vec3 else tuple(get_type_hints(named).values())
    return tuple[parts]  # type: ignore[valid-type]
