"""Checking a function's arguments as a component checks its fields."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from tain.core.fields import to_number

T = TypeVar("T")


def checked(name: str, convert: Callable[..., T], value: Any, *bounds: Any) -> T:
    """`convert(value, *bounds)`, with the argument named in any error."""
    try:
        return convert(value, *bounds)
    except (TypeError, ValueError) as error:
        error.args = (f"{name}: {error}",)
        raise


def to_numbers(value: Any, *meanings: str) -> tuple[Any, ...]:
    """One finite number for each meaning, such as "right" and "down"."""
    numbers = tuple(value) if hasattr(value, "__iter__") and not isinstance(value, str) else ()
    if len(numbers) != len(meanings):
        raise ValueError(f"expected {len(meanings)} numbers, ({', '.join(meanings)}), not {value!r}")
    return tuple(map(to_number, numbers))


def to_items(value: Any) -> list[Any]:
    """Anything that can be looped over, as a list."""
    if not isinstance(value, Iterable):
        raise TypeError(f"expected a list, not {value!r}")
    return list(value)
