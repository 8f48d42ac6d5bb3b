"""What there is around one capsule to stop it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.relations import related
from tain.systems.collision.shapes import Capsule, Point, along
from tain.systems.collision.sweep import Obstacle, sweep

SKIN = 0.002  # metres kept between a capsule and what stops it; the capsule is that much thinner
LOOK_AROUND = (0.15, 0.6, 0.15)  # metres beyond a motion that are gathered too, for those that follow


class Bump(NamedTuple):
    """What stopped a motion, after a share of it."""

    time: float
    normal: Vec3
    point: Vec3
    row: int


class Surroundings:
    """The colliders in a mask that can stop one other, gathered once for many motions in the same place."""

    def __init__(self, colliders: Colliders, row: int | None, among: Array) -> None:
        self.colliders, self.row, self.among = colliders, row, among
        self.passing: set[int] = set()  # colliders that do not stop it for now
        self._low: Point = (math.inf,) * 3
        self._high: Point = (-math.inf,) * 3
        self._found: list[tuple[int, list[float]]] = []
        self._obstacles: dict[int, Obstacle | None] = {}  # made once they are met

    def gather(self, low: Point, high: Point, rows: list[int]) -> None:
        """Take it that these colliders, in order, are all that there are within a box."""
        self._low, self._high, self._obstacles = low, high, {}
        self._found = [(row, self.colliders.bounds(row)) for row in rows if row != self.row]

    def around(self, capsule: Capsule, motion: Point) -> list[tuple[int, Obstacle]]:
        """The obstacles whose boxes a moving capsule's box meets."""
        low, high = (left, bottom, back), (right, top, front) = _swept_box(capsule, motion)
        if not _contains(self._low, self._high, low, high):
            low, high = along(low, LOOK_AROUND, -1), along(high, LOOK_AROUND)
            self.gather(low, high, self.colliders.near(np.array(low), np.array(high), self.among))
        met, obstacles = [], self._obstacles
        for row, (x0, y0, z0, x1, y1, z1) in self._found:
            if x0 <= right and x1 >= left and z0 <= front and z1 >= back and y0 <= top and y1 >= bottom:
                if row not in obstacles:
                    obstacles[row] = self.colliders.obstacle(row, self._low, self._high) if self.stops(row) else None
                if (obstacle := obstacles[row]) is not None and row not in self.passing:
                    met.append((row, obstacle))
        return met

    def cast(self, capsule: Capsule, motion: Point) -> Bump | None:
        """The first thing that stops a capsule."""
        first, first_row = None, 0
        for row, obstacle in self.around(capsule, motion):
            touch = sweep(capsule, motion, obstacle, SKIN)
            if touch is not None and (first is None or touch.time < first.time):
                first, first_row = touch, row
                if not touch.time:
                    break
        return first and Bump(first.time, Vec3(*first.normal), Vec3(*first.point), first_row)

    def remains(self, obstacle: Obstacle, motion: Point) -> Obstacle | None:
        """What of an obstacle can stop a motion here."""
        return obstacle

    def stops(self, row: int) -> bool:
        """Whether a collider is no part of the one whose surroundings these are, nor ignored by it."""
        return self.row is None or (row != self.row and not related(self.colliders, self.row, row))


def _swept_box(capsule: Capsule, motion: Point) -> tuple[Point, Point]:
    """Around the path of a ball or an upright capsule, whose first end is its lower."""
    (x, bottom, z), (_, top, _), radius = capsule
    (i, j, k), reach = motion, radius + 2 * SKIN
    low = (x + i if i < 0 else x) - reach, (bottom + j if j < 0 else bottom) - reach, (z + k if k < 0 else z) - reach
    high = (x + i if i > 0 else x) + reach, (top + j if j > 0 else top) + reach, (z + k if k > 0 else z) + reach
    return low, high


def _contains(low: Point, high: Point, inner_low: Point, inner_high: Point) -> bool:
    starts_before = low[0] <= inner_low[0] and low[1] <= inner_low[1] and low[2] <= inner_low[2]
    return starts_before and high[0] >= inner_high[0] and high[1] >= inner_high[1] and high[2] >= inner_high[2]
