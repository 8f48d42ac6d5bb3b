"""What plugins and levels give a world, beside its entities."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from tain.core.schedule import Changes


class Keeper(NamedTuple):
    """The hooks for some state that is kept outside components. See `World.keep_state`."""

    snapshot: Callable[[Any], Any]
    restore: Callable[[Any, Any], object]
    rebuild: Callable[[Any], object] | None


class Additions(NamedTuple):
    """All that a level's `setup` added to its world, but for entities. Each edit replaces them.

    Attributes:
        systems: Its systems, and the standard ones that it removed.
        handlers: Its esper event handlers, each with its event's name.
        features: Its plugins, services, keepers and passes, each by that word and by its own key.
    """

    systems: Changes = Changes()
    handlers: tuple[tuple[str, Any], ...] = ()
    features: tuple[tuple[tuple[str, Any], Any], ...] = ()
