"""Where a frame's time went, as F3 shows it."""

from __future__ import annotations

from dataclasses import asdict, dataclass

import numpy as np

from tain.core.schedule import System
from tain.core.world import World
from tain.systems.render.renderer import Renderer


@dataclass(frozen=True)
class FrameReport:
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


def frame_report(world: World, renderer: Renderer | None = None) -> FrameReport:
    """What a world's last step and a renderer's last frame took."""
    systems: dict[str, float] = {}
    for system in world.systems():
        if isinstance(system, System):  # a processor added through esper itself is not timed
            systems[system.name] = systems.get(system.name, 0) + system.seconds
    counts = {"entities": int(np.count_nonzero(world.row_entities))}
    if renderer is None:
        return FrameReport(systems, {}, counts)
    drawn = asdict(renderer.stats)
    return FrameReport(systems, drawn.pop("seconds"), counts | drawn)
