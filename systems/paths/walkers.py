"""The characters that are finding their way in this step, as arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tain.components.character import Character
from tain.components.route import Route
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.paths.gait import Gait
from tain.systems.paths.scenery import Scenery
from tain.systems.paths.surface import WalkableSurface


class Walkers:
    """Arrays have an entry for each of `rows`, and a walker goes by its number among those."""

    def __init__(self, scenery: Scenery, rows: Array, dt: float) -> None:
        self.scenery, self.rows, self.dt = scenery, rows, dt
        self.world, self.colliders = scenery.world, scenery.colliders
        self.routes, self.characters = self.world.table(Route), self.world.table(Character)
        self.radius, self.feet = self.colliders.radius[rows], self.colliders.center.take(rows, 1)
        self.feet[1] = self.colliders.low[1, rows]
        self.stride = strides(scenery, rows, dt)

    def route(self, number: int) -> Route:
        return self.world.get(self.colliders.entity(self.rows.item(number)), Route)

    def position(self, number: int) -> Vec3:
        """Of its feet."""
        return Vec3(*self.feet[:, number].tolist())

    def column(self, name: str) -> Array:
        """One field of their routes."""
        return np.asarray(self.routes[name].take(self.rows, -1))

    def surface(self, number: int, extras: Sequence[int] = ()) -> WalkableSurface:
        row, characters = self.rows.item(number), self.characters
        radius, step_height = (
            self.radius.item(number),
            characters["step_height"].item(row) * characters["scale"].item(row),
        )
        height = 2 * (self.colliders.half.item(1, row) + radius)
        gait = _gait(radius, height, step_height, characters["max_slope"].item(row))
        return WalkableSurface(self.scenery, gait, row, extras)

    def along_line(self, places: Array) -> tuple[Array, Array, Array, Array]:
        """The level way from the corner behind each to that ahead; its length; how far along and off it a place is."""
        behind = self.column("behind")[::2]
        line, offset = self.column("ahead")[::2] - behind, places - behind
        length = np.hypot(*line)
        way = line / np.maximum(length, 1e-9)
        along = (offset * way).sum(0)
        return way, length, along, np.hypot(*(offset - way * along.clip(0, length)))

    def left(self) -> Array:
        """The metres that each has yet to go."""
        return np.asarray(np.hypot(*(self.column("ahead") - self.feet)[::2]) + self.column("beyond"))


def strides(scenery: Scenery, rows: Array, dt: float) -> Array:
    """How far some characters can walk in a step."""
    table = scenery.world.table(Character)
    return np.asarray(table["speed"][rows] * table["scale"][rows] * dt)


@lru_cache(maxsize=1024)
def _gait(radius: float, height: float, step_height: float, max_slope: float) -> Gait:
    """Rounded to the safe side, so that characters of about one size share their tiles."""
    parts = 20 if radius > 0.2 else 100
    radius, height = math.ceil(radius * parts - 1e-6) / parts, math.ceil(height * 20 - 1e-6) / 20
    return Gait.of(radius, height, math.floor(step_height * 100 + 1e-6) / 100, math.floor(max_slope))
