"""The places in a tile where a walker can stand, and which of them it can walk between."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from tain.core.maths import Array
from tain.systems.paths.gait import APRON, SIDE, TILE, Gait
from tain.systems.paths.spans import Spans

_SLACK = 1e-4  # metres by which a ledge may be higher than a step
_CRACK = 0.94  # the least y of the normal at which a ball rolls over a gap: one that is two thirds of its radius wide


class Lattice(NamedTuple):
    """Nodes in the order of z, x and height. A point has one for each storey.

    Attributes:
        x: From 0 to `TILE`, as is `z`.
        ground: The height of what is underfoot.
        east: The node that is one step along +X, or -1.
        south: The same along +Z.
    """

    x: Array
    z: Array
    ground: Array
    east: Array
    south: Array


class _Rests:
    """Where a walker comes to rest on each pile of spans that leave no room for it between them."""

    def __init__(self, spans: Spans, gait: Gait) -> None:
        bottom = spans.bottom - max(gait.height - 2 * gait.reach, 0)  # for its upper ball too
        # With each point's heights set above the last one's, a single sort and a single scan serve all points.
        self._pitch = 2.0 ** math.ceil(math.log2(spans.top.max() - bottom.min() + 1))
        offset = spans.point * self._pitch - bottom.min()
        order = np.argsort(offset + bottom, kind="stable")
        starts, ends = (offset + bottom)[order], (offset + spans.top)[order]
        reached = np.maximum.accumulate(ends)
        firsts = np.flatnonzero(starts > np.append(-1, reached[:-1]))
        highest = order[np.maximum.reduceat(np.arange(len(order)) * (ends == reached), firsts)]
        self._starts, self._ends = starts[firsts], (offset + spans.top)[highest]
        self.point, self.top, up = spans.point[highest], spans.top[highest], spans.up[highest]
        beneath, feet = np.maximum.reduceat(spans.beneath[order], firsts), self.top - gait.reach
        self.foothold = np.maximum(spans.contact[highest], beneath)
        gentle = up >= gait.least_up
        self.on_face = gentle & (beneath == self.foothold)
        on_step = (spans.ledge[highest] > 0) & (self.foothold - feet <= gait.step_height + _SLACK)
        sunk = gait.reach * (1 / gait.least_up - 1)  # the most that a slope lies below the feet
        self.supported = beneath >= feet - max(min(gait.step_height + gait.radius / 2, 2 * gait.step_height), sunk)
        self.firm = np.where(self.supported, gentle | on_step, gentle & (up >= _CRACK))
        self.ground = np.where(self.supported, beneath, self.foothold)

    def beside(self, offset: int) -> Array:
        """For each, the pile at or below its height over the point whose number is this much greater; or -1."""
        found = self._starts.searchsorted(self._ends + offset * self._pitch, "right") - 1
        return np.where(self.point[found] == self.point + offset, found, -1)


def lattice_of(spans: Spans, gait: Gait) -> Lattice:
    if not len(spans.point):
        return Lattice(*np.zeros((5, 0), int))
    rests = _Rests(spans, gait)
    z, x = np.divmod(rests.point, SIDE)
    beside = [rests.beside(offset) for offset in (1, -1, SIDE, -SIDE)]
    links = [_links(rests, beside[way], beside[way ^ 1], gait) for way in range(4)]

    brink = np.zeros(len(x), bool)
    for other, link in zip(beside, links, strict=True):
        rise = np.where(other < 0, -np.inf, rests.top[other] - rests.top)
        brink |= (link < 0) & ((rise <= 0) | ((rise <= 2 * gait.cell) & ~rests.supported[other]))
    kept = rests.firm & ~brink & (np.minimum(x, z) >= APRON) & (np.maximum(x, z) <= APRON + TILE)
    for link in links:  # a ball holds on a little way past an edge, so one more node is given up
        kept &= ~(brink[link] & (link >= 0))

    numbers = np.append(np.where(kept, kept.cumsum() - 1, -1), -1)
    east, south = numbers[links[0][kept]], numbers[links[2][kept]]
    return Lattice(x[kept] - APRON, z[kept] - APRON, rests.ground[kept], east, south)


def _links(rests: _Rests, other: Array, back: Array, gait: Gait) -> Array:
    """The neighbours that can be walked to and back from, or -1."""
    headroom = (other >= 0) & (back[other] == np.arange(len(other)))
    step = np.abs(rests.foothold[other] - rests.foothold) <= gait.step_height + _SLACK
    climb = gait.cell * math.tan(math.radians(gait.max_slope)) + _SLACK
    slope = rests.on_face & rests.on_face[other] & (np.abs(rests.ground[other] - rests.ground) <= climb)
    return np.where(headroom & rests.firm & rests.firm[other] & (step | slope), other, -1)
