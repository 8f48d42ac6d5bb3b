"""The switches of a frame, for showing what each part of a subview is for."""

from __future__ import annotations

from typing import NamedTuple

from tain.components.reflection import Lesson
from tain.core.lookup import newest
from tain.core.world import World


class FrameSettings(NamedTuple):
    """Which parts of the technique a frame uses. By default it uses them all."""

    stencil: bool = True  # keeps each subview inside its aperture
    fades: bool = True
    gloss_maps: bool = True
    clipping: str = "oblique"  # of what is behind a subview's clip plane; or "plane", or "off"

    @property
    def clips(self) -> bool:
        """Whether what is behind a subview's clip plane is left out."""
        return self.clipping != "off"


_DEFAULTS = FrameSettings()


def frame_settings(world: World) -> FrameSettings:
    """The settings that a world asks for."""
    lesson = newest(world, Lesson) if world.having(Lesson) else None
    if lesson is None:
        return _DEFAULTS
    return FrameSettings(lesson.stencil, lesson.attenuation, lesson.gloss, lesson.clipping)
