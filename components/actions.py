"""Names for what the player does, so that a game reads "jump" and not each key that means it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tain.core.fields import Field, personal
from tain.core.input import KEYS, checked_key
from tain.core.schema import Component

Bindings = tuple[tuple[str, tuple[str, ...]], ...]


def to_bindings(value: Any) -> Bindings:
    """Actions, each with one or more keys."""
    bindings = []
    for action, bound in dict(value).items():
        if action in KEYS:
            raise ValueError(f"{action!r} is a key, so an action needs another name, such as 'go_{action}'")
        keys = tuple(bound) if isinstance(bound, Iterable) and not isinstance(bound, str) else (bound,)
        if not keys:
            raise ValueError(f"the action {action!r} needs at least one key")
        bindings.append((action, tuple(map(checked_key, keys))))
    return tuple(bindings)


class Actions(Component):
    """Binds each named action to one key or several: `Actions(jump=("space", "pad_a"), fire="mouse_left")`.

    `world.input` then takes these names wherever it takes a key. Where two entities bind one name, the newer wins.
    """

    bindings: Field[Bindings, Any] = personal(Field((), to_bindings))

    def __init__(self, **actions: str | Iterable[str]) -> None:
        self._hold({})
        self.bindings = actions

    def bind(self, action: str, *keys: str) -> None:
        """Give an action these keys in place of any that it had."""
        self.bindings = {**dict(self.bindings), action: keys}
