"""What the inspector works out from a world. It goes when the state is replaced, and when the inspector closes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from tain.core.world import World

T = TypeVar("T")


def cached(world: World, make: Callable[[World], T]) -> T:
    """As `world.derived(make)`, but never shared with the game, whose caches keep track of what its steps have seen."""
    caches = world.derived(_caches)
    if make not in caches:
        caches[make] = make(world)
    return caches[make]  # type: ignore[no-any-return]


def drop_caches(world: World) -> None:
    """Free them all."""
    world.derived(_caches).clear()


def _caches(world: World) -> dict[object, Any]:
    return {}
