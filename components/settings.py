"""What a settings menu holds, and the events that open it and tell of its closing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tain.components.actions import Bindings, to_bindings
from tain.components.character import Keys
from tain.components.sound import Volume
from tain.components.window import WindowSettings
from tain.core.entity import Entity
from tain.core.fields import Field, Flag, Integer, Paint, internal, personal
from tain.core.schema import Component, schema_of

OPTIONS: dict[str, type[Component]] = {
    **{"effects": Volume, "music": Volume},
    **{"quality": WindowSettings, "fullscreen": WindowSettings},
}
"""The fields that the menu sets, beside the keys."""

Options = tuple[tuple[str, Any], ...]
Applied = tuple[tuple[tuple[int, str, str], tuple[Any, Any]], ...]


@dataclass(frozen=True)
class OpenSettings:
    """The event that opens the settings menu: `Button("Settings", event=OpenSettings())`."""


@dataclass(frozen=True)
class SettingsClosed:
    """The player has left the settings menu. Hints that name keys may need writing again."""


def to_options(value: Any) -> Options:
    """Pairs of a name in `OPTIONS` and a value that its field takes."""
    return tuple((name, schema_of(OPTIONS[name])[name].convert(given)) for name, given in dict(value).items())


def _labels(value: Any) -> tuple[tuple[str, str], ...]:
    pairs = value.items() if isinstance(value, Mapping) else value
    if not all(isinstance(pair, tuple) and all(isinstance(each, str) for each in pair) for pair in pairs):
        raise TypeError(f"expected a dict of actions and what to call them, not {value!r}")
    return tuple(dict(value).items())


class SettingsMenu(Component):
    """On the entity that `settings_menu` gives. That function says what the fields mean."""

    _positional = 1
    game_name: Field[str, str] = Field(convert=str)
    key: Keys = Keys(())
    actions: Field[tuple[tuple[str, str], ...] | None, Any] = Field(None, _labels)
    accent: Paint = Paint("#2f6fe4")
    options = personal(internal(Field[Options, Any]((), to_options)))  # only what the player has changed
    bindings = personal(internal(Field[Bindings, Any]((), to_bindings)))
    applied = internal(Field[Applied, Applied](()))  # by entity, type and setting: the game's value and the player's
    unkept = internal(Flag(False))  # whether those have changed since the file was written
    is_open = internal(Flag(False))
    came_from = internal(Field[Entity | None, Entity | None](None))  # the control that was chosen before it opened
    page = internal(Integer(0))  # 0 is the general one, and the rest have keys
    built_for = internal(Field[tuple[int, int], tuple[int, int]]((0, 0)))  # a size of window
    built_from = internal(Field[tuple[Any, ...], tuple[Any, ...]](()))  # what the game had asked the page to show
    awaited = internal(Field[tuple[str, bool] | None, tuple[str, bool] | None](None))  # an action, and if for the pad
    note = internal(Field[str, str](""))


class PausedBySettings(Component):
    """Marks a pause as the menu's. A save holds this and not the menu, so the loaded game knows to go on."""
