"""Where a frame's time went, as F3 shows it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tain.core.schedule import System
from tain.core.world import World

if TYPE_CHECKING:
    from tain.systems.render.renderer import Renderer

_COUNTED = ("views", "draw_calls", "triangles", "uploads", "shadow_maps", "cube_faces")


@dataclass(frozen=True)
class FrameStats:
    """The figures of the last step and the last frame.

    Attributes:
        systems: Seconds by system, in the order that they run. Systems of one name are added up.
        passes: Seconds by render pass: the time to issue its GL calls, which a GPU may finish later.
        counts: "entities", and from a renderer "views", "draw_calls", "triangles", "uploads", "shadow_maps"
            and "cube_faces".
    """

    systems: dict[str, float]
    passes: dict[str, float]
    counts: dict[str, int]


def frame_stats(world: World, renderer: Renderer | None = None) -> FrameStats:
    """What a world's last step and a renderer's last frame took."""
    systems: dict[str, float] = {}
    for system in (*world.registry.processors, *world.frame_systems):
        if isinstance(system, System):  # a processor added through esper itself is not timed
            systems[system.name] = systems.get(system.name, 0) + system.seconds
    counts = {"entities": len(world.registry.records)}
    if renderer is None:
        return FrameStats(systems, {}, counts)
    drawn = renderer.stats
    return FrameStats(systems, dict(drawn.seconds), counts | {name: getattr(drawn, name) for name in _COUNTED})
