"""Works out tiles before they are needed, so that this is not left for the step in which a door opens.

It only fills caches, and so changes nothing that a step does.
"""

from __future__ import annotations

import math
from itertools import product

import numpy as np

from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.paths.surface import WalkableSurface
from tain.systems.paths.tiles import Place

_FEWEST, _MOST = 300, 2000  # tiles in a survey, where the ground goes on that far
_LONGEST = 128  # tiles between two places, up to which those are prepared


def survey(surface: WalkableSurface, positions: Array) -> None:
    """Once for each gait, spread over the ground around and between some positions."""
    if surface.gait in surface.scenery.surveyed:
        return
    surface.scenery.surveyed.add(surface.gait)
    places = list(dict.fromkeys(surface.place_under(Vec3(*each)) for each in positions.T.tolist()))
    known, (low, high) = set(places), (np.min(places, 0) - 2, np.max(places, 0) + 2)
    for place in places:
        tile = surface.tile(place)
        for beyond in (tile.beyond(side) for side, border in enumerate(tile.layout.borders) if len(border[0])):
            is_between = low[0] <= beyond[0] <= high[0] and low[1] <= beyond[1] <= high[1]
            if beyond not in known and len(known) < (_MOST if is_between else _FEWEST):
                known.add(beyond)
                places.append(beyond)


def prepare_between(surface: WalkableSurface, start: Place, goal: Place) -> None:
    """Along the straight line, where a way that is shut may well run."""
    count = math.ceil(math.dist(start, goal))
    if count <= _LONGEST:
        line = np.linspace(start, goal, count + 1).round().astype(int).tolist()
        for (x, z), dx, dz in product(line, (-1, 0, 1), (-1, 0, 1)):
            surface.tile((x + dx, z + dz))
