"""What a click in the picture selects."""

from __future__ import annotations

import math

import numpy as np

from tain.components.model import Model
from tain.components.ui import Panel
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.inspector.outlines import MARKER
from tain.inspector.viewport import Point, Viewport
from tain.systems.interface.box import Box
from tain.systems.raycast.rays import family, follow


def entities_at(world: World, viewport: Viewport, point: Point, markers: list[tuple[Entity, Array]]) -> list[Entity]:
    """All that a click may mean, the likeliest first: markers, what is seen, then the mirrors and portals on the way.

    A model comes before its part.
    """
    found = [entity for entity, place in markers if _is_under(viewport, place, point)]
    camera = viewport.shot.camera
    origin, direction = viewport.ray(point)
    hits, _ = follow(world, origin, direction, camera.bounces, math.inf, (), None, family(world, camera.hides))
    for hit in reversed(hits):
        found += [each for each in reversed(world.lineage(hit.entity)) if world.has(each, Model)]
        found.append(hit.entity)
    return list(dict.fromkeys(found))


def widgets_at(boxes: list[Box], point: Point) -> list[Entity]:
    """Those that lie over a point, the topmost first. A panel may fill the window, so only the tree selects one."""
    return [
        box.entity for box in reversed(boxes) if box.holds(point) and box.shown and not isinstance(box.widget, Panel)
    ]


def _is_under(viewport: Viewport, place: Array, point: Point) -> bool:
    clipped = viewport.shot.lens.matrix @ np.append(place, 1)
    return bool(clipped[3] > 0 and math.dist(viewport.on_screen(clipped), point) <= MARKER)
