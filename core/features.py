"""What plugins and levels give a world, beside its entities."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from tain.core.schedule import SystemChanges

Feature = tuple[tuple[str, Any], Any]  # its sort and its key, and then itself


class Features(dict[str, dict[Any, Any]]):
    """For each sort, such as "service" or "pass", a world's features by their keys, in the order that they came."""

    def __missing__(self, sort: str) -> dict[Any, Any]:
        return self.setdefault(sort, {})

    def listed(self) -> list[Feature]:
        """All of them."""
        return [((sort, key), each) for sort, features in self.items() for key, each in features.items()]

    def add(self, features: Iterable[Feature]) -> None:
        """Take in some more."""
        for (sort, key), each in features:
            self[sort][key] = each

    def without(self, features: Iterable[Feature]) -> Features:
        """A copy that lacks these."""
        unwanted, rest = dict(features), Features()
        rest.add(feature for feature in self.listed() if feature[0] not in unwanted)
        return rest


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

    systems: SystemChanges = SystemChanges()
    handlers: tuple[tuple[str, Any], ...] = ()
    features: tuple[Feature, ...] = ()
