"""The way between two points, for a game's own use."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from tain.components.character import BARE_SIZE, Character
from tain.core.arguments import checked
from tain.core.fields import Number
from tain.core.vector import Vec3, VecLike, to_vector
from tain.core.world import World
from tain.systems.paths.gait import Gait
from tain.systems.paths.scenery import Scenery
from tain.systems.paths.search import Enclosure, Search
from tain.systems.paths.surface import Spot, WalkableSurface
from tain.systems.paths.ways import way_between

_SIZE = Number(above=0, high=1e6)
_USUAL = Character()
_SAG = 0.2  # metres by which the ground may differ from the line between two points of a path


def find_path(
    world: World,
    start: VecLike,
    goal: VecLike,
    radius: float = 0.4,
    *,
    height: float = BARE_SIZE.y,
    step_height: float = _USUAL.step_height,
    max_slope: float = _USUAL.max_slope,
) -> list[Vec3] | None:
    """Points on the ground along which a character of this size can walk; None if there is no way.

    The path goes over the solid colliders as they are now, apart from characters, with no jump and no drop. It leads
    from the ground under `start` to that under `goal`, or to the nearest place beside them where there is room. A
    portal gives two points, where the path goes in and where it comes out.
    """
    ends = checked("start", to_vector, start), checked("goal", to_vector, goal)
    gait = Gait.of(
        checked("radius", _SIZE.convert, radius),
        checked("height", _SIZE.convert, height),
        checked("step_height", Character.step_height.convert, step_height),
        checked("max_slope", Character.max_slope.convert, max_slope),
    )
    scenery = world.derived(Scenery).update()
    surface = WalkableSurface(scenery, gait, extras=scenery.moving.tolist())
    first, last = (surface.locate(end, gait.leeway) for end in ends)
    way = first and last and way_between(Search(surface), first, last)
    if way is None or isinstance(way, Enclosure):
        return None
    return [point for leg in way.joined([_draped(surface, leg) for leg in way.legs]) for point in leg]


def _draped(surface: WalkableSurface, corners: list[Spot]) -> list[Vec3]:
    """The corners, with more points wherever the ground rises or falls between them."""
    points = [surface.position(corners[0].point, corners[0].ground)]
    for start, end in pairwise(corners):
        count = max(math.ceil(math.dist(start.point, end.point)), 1)
        line, grounds = np.linspace(start.point, end.point, count + 1).tolist(), [start.ground]
        for x, z in line[1:-1]:
            spot = surface.near((x, z), grounds[-1])
            grounds.append(spot.ground if spot else grounds[-1])
        grounds.append(end.ground)
        points += [surface.position(line[number], grounds[number]) for number in _bends(grounds, 0, count)]
    return points


def _bends(heights: list[float], first: int, last: int) -> list[int]:
    """The samples after the first that a line needs to keep near all of them."""
    errors = np.abs(np.linspace(heights[first], heights[last], last - first + 1) - heights[first : last + 1])
    worst = first + int(errors.argmax())
    return [last] if errors.max() <= _SAG else _bends(heights, first, worst) + _bends(heights, worst, last)
