"""What a level asks of the window that plays it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tain.core.arguments import to_numbers
from tain.core.fields import Choice, Field, Flag, personal, to_integer
from tain.core.limits import PICTURE_SIDE
from tain.core.schema import Component


def to_window_size(value: Any) -> tuple[int, int]:
    """A width and a height, each a whole number within the limit."""
    width, height = to_numbers(value, "width", "height")
    return to_integer(width, 1, PICTURE_SIDE), to_integer(height, 1, PICTURE_SIDE)


def _title(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, not {value!r}")
    return value


class WindowSettings(Component):
    """On any one entity: how the window looks and behaves. It follows each change, but the player has the last word.

    Attributes:
        title: By default, the level's name.
        size: Width and height in points.
        fullscreen: Whether it fills the screen.
        quality: A tier's name, or "auto" for the best that is fast enough.
        claims_escape: Esc reaches the level as "escape", for a menu, and no longer quits. Emit `Quit` to end the game.
    """

    title: Field[str | None, str | None] = Field(None, _title)
    size: Field[tuple[int, int], Iterable[int]] = personal(Field((1280, 720), to_window_size))
    fullscreen: Flag = personal(Flag(False))
    claims_escape: Flag = Flag(False)
    quality: Choice = personal(Choice("auto", "traced", "full", "medium", "software"))


@dataclass(frozen=True)
class Quit:
    """The event that ends the game: `world.emit(Quit())` closes the window, with status 0."""
