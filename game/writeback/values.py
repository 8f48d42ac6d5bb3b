"""Values as a script can hold them: shortened, taken apart into arguments, and compared."""

from __future__ import annotations

import inspect
import math
from collections.abc import Mapping
from enum import Enum
from numbers import Integral, Real
from typing import Any

import numpy as np

from tain.assets.shader import Shader
from tain.assets.texture import Texture
from tain.core.state.forms import form_of
from tain.core.vector import Color, Vec3

DEEPEST = 20
"""Levels of values within values. Only one that holds itself goes deeper."""
_TYPED_DIGITS = 6  # a number with no more was typed, or snapped, and is kept exactly
_DECIMALS = 4  # of any other: a tenth of a millimetre. One below 0.1 gets as many significant digits
_NOISE = 1e-6  # what a gizmo's 32-bit matrices leave on an axis that did not move
_HALF_A_SHADE = 0.501 / 255


def short(number: float, is_axis: bool = False) -> float:
    """A number with the digits that were meant, and none of those that arithmetic or 32 bits have added."""
    if not math.isfinite(number):
        return number
    if number == 0 or (is_axis and abs(number) < _NOISE):
        return 0.0
    with np.errstate(over="ignore"):
        if float(single := np.float32(number)) == number and not number.is_integer():
            number = float(str(single))
    if math.isclose(typed := float(f"{number:.{_TYPED_DIGITS}g}"), number, rel_tol=1e-12):
        return typed
    return round(number, _DECIMALS) if abs(number) >= 0.1 else float(f"{number:.{_DECIMALS}g}")


def settled(live: Vec3, declared: Vec3, jitter: float) -> Vec3:
    """A body's position or rotation, without what resting on others has added. Typed numbers stay."""

    def axis(now: float, was: float) -> float:
        if short(now) == now:
            return now
        if abs(now - was) < jitter:
            return was
        return round(now, 3) if abs(round(now, 3) - now) < 10**-_DECIMALS else round(now, _DECIMALS)

    return Vec3(*map(axis, live, declared))


def is_number(value: object) -> bool:
    """Whether a value is written with digits."""
    return isinstance(value, Real) and not isinstance(value, bool | Enum)


def is_sequence(value: object) -> bool:
    """Whether a value is a row of items, as a tuple or a list can give it."""
    return isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def same_class(first: type, second: type) -> bool:
    """Whether two classes are one, or stand for each other in two runs of a script."""
    return (first.__module__, first.__qualname__) == (second.__module__, second.__qualname__)


def arguments_of(value: Any) -> dict[str, Any] | None:
    """What its class would be called with to make a value, if that can be told."""
    form = form_of(type(value))
    if isinstance(value, Enum) or not (isinstance(value, Vec3 | Color | Texture) or (form and form.named)):
        return None
    return {name: getattr(value, name) for name in parameters_of(type(value)) if hasattr(value, name)}


def parameters_of(callee: Any) -> Mapping[str, inspect.Parameter]:
    """What something can be called with: nothing, if Python cannot look into it."""
    try:
        return inspect.signature(callee).parameters
    except (TypeError, ValueError):
        return {}


def asset_in(value: Any) -> Any:
    """The file behind a texture or a shader that has no settings of its own; any other value as it is."""
    if isinstance(value, Texture) and Texture(value.image) is value:
        return value.image
    return value.source if isinstance(value, Shader) and not value.parameters else value


def agree(first: Any, second: Any, roughly: bool = False, is_axis: bool = False, depth: int = 0) -> bool:
    """Whether a script would hold two values alike. `roughly` allows for colours that have been written in hex."""
    if first is second or depth > DEEPEST:
        return True
    if is_number(first) and is_number(second):
        if isinstance(first, Integral) and isinstance(second, Integral):
            return int(first) == int(second)
        ours, theirs = float(first), float(second)
        return (
            ours == theirs
            or short(ours, is_axis) == short(theirs, is_axis)
            or (is_axis and abs(ours - theirs) < _NOISE)
        )
    if roughly and isinstance(first, Color) and isinstance(second, Color):
        return max(abs(ours - theirs) for ours, theirs in zip(first, second, strict=True)) < _HALF_A_SHADE
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray) and np.array_equal(first, second):
        return True
    if is_sequence(first) and is_sequence(second):
        is_axis = isinstance(first, Vec3) or isinstance(second, Vec3)
        pairs = zip(first, second, strict=False)
        return len(first) == len(second) and all(agree(*pair, roughly, is_axis, depth + 1) for pair in pairs)
    if isinstance(first, Enum) and isinstance(second, Enum):
        return same_class(type(first), type(second)) and first.name == second.name
    if isinstance(first, dict) and isinstance(second, dict):
        return agree(_entries(first), _entries(second), roughly, False, depth)
    if isinstance(first, set | frozenset) and isinstance(second, set | frozenset):
        return agree(sorted(first, key=repr), sorted(second, key=repr), roughly, False, depth)
    if same_class(type(first), type(second)) and (arguments := arguments_of(first)) is not None:
        return agree(arguments, arguments_of(second), roughly, False, depth + 1)
    return (first == second) is True or (isinstance(first, np.bool_) and bool(first) is second)


def _entries(mapping: dict[Any, Any]) -> list[tuple[Any, Any]]:
    return sorted(mapping.items(), key=lambda entry: repr(entry[0]))
