"""Fades, changes of level and the pause menu."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

from tain.components.character import Keys
from tain.components.timing import Event
from tain.core.arguments import checked
from tain.core.entity import EntityLike
from tain.core.fields import Integer, Number, internal, to_entity_or_name, to_positive
from tain.core.folders import PathLike
from tain.core.schema import Component
from tain.core.vector import Color, ColorLike, to_color


class Curtain(Component):
    """On the panel that a `Fade` draws over the picture."""

    then: Event = Event()
    seconds: Number = Number(0.35, above=0)
    steps = internal(Integer(0))  # since it began


@dataclass(frozen=True, init=False)
class Fade:
    """An event that fades the picture to a colour, emits another event, and fades back in.

    It runs in a pause too, and at its own pace in slow motion. While one is fading out, others are passed over, and
    the pause and settings menus stay shut.

    Attributes:
        then: What to emit when nothing can be seen, such as a `ChangeLevel`.
        seconds: That each half takes.
        color: What the picture fades to.
    """

    then: object
    seconds: float
    color: Color

    def __init__(self, then: object = None, seconds: float = 0.35, color: ColorLike = "black") -> None:
        then = None if then is None else checked("Fade.then", Event().convert, then)
        seconds, color = checked("Fade.seconds", to_positive, seconds), checked("Fade.color", to_color, color)
        vars(self).update(then=then, seconds=seconds, color=color)


@dataclass(frozen=True, init=False)
class ChangeLevel:
    """An event that does what `World.change_level` does, so that a `Button`, a `Timer` or a `Fade` can carry it."""

    level: str
    keep: tuple[EntityLike, ...]

    def __init__(self, level: PathLike, keep: EntityLike | Iterable[EntityLike] = ()) -> None:
        given = keep if isinstance(keep, Iterable) and not isinstance(keep, str) else (keep,)
        kept = tuple(checked("ChangeLevel.keep", to_entity_or_name, each) for each in given)
        vars(self).update(level=checked("ChangeLevel.level", os.fspath, level), keep=kept)


class PauseMenu(Component):
    """On the panel that `pause_menu` makes."""

    key: Keys = Keys(("escape", "pad_start"))
