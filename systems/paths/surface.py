"""All that one walker can walk on just now. Tiles are worked out as they are reached."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.layers import DEFAULT_LAYER
from tain.core import limits
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.collision.relations import related
from tain.systems.paths.gait import TILE, Gait
from tain.systems.paths.scenery import Scenery, plot_boxes
from tain.systems.paths.solids import solids_of
from tain.systems.paths.tiles import Area, Edge, Place, Point, Tile

_DROP_COST = 0.3  # of a metre down to the ground, beside a metre sideways: a point is often a character's middle
_TINY = 1e-6
_STRANGER = {DEFAULT_LAYER, Character, Collider}  # what a walker that is no entity counts as


class Spot(NamedTuple):
    """A place on the surface, and the nearest node."""

    patch: Area
    point: Point
    node: Point
    ground: float


class WalkableSurface:
    """Good until the world changes.

    Args:
        row: The walker's own collider, which may pass through some others.
        extras: Colliders to count beside the still ones, as they are now.
    """

    def __init__(self, scenery: Scenery, gait: Gait, row: int | None = None, extras: Sequence[int] = ()) -> None:
        self.scenery, self.gait, self._row = scenery, gait, row
        colliders = scenery.colliders
        self._choosy = row is not None and bool(
            colliders.choosy.item(row) or scenery.world.table(Collider)["ignores"].item(row)
        )
        self._extras = [each for each in extras if self._is_stopped_by(each)]
        self._tiles: dict[Place, Tile] = {}

    def tile(self, place: Place) -> Tile:
        tile = self._tiles.get(place)
        if tile is None:
            limits.PATH_TILES.check(len(self._tiles) + 1)
            tile = self._tiles[place] = self._find_tile(place)
        return tile

    def edges(self, area: Area) -> Iterator[Edge]:
        yield from area.edges
        tile = area.tile
        for side in area.sides:
            yield from tile.seam(side, self.tile(tile.beyond(side))).get(area, ())

    def position(self, point: Point, ground: float) -> Vec3:
        """In world space."""
        return Vec3(point[0] * self.gait.cell, ground, point[1] * self.gait.cell)

    def place_under(self, position: Vec3) -> Place:
        side = TILE * self.gait.cell
        return math.floor(position.x / side), math.floor(position.z / side)

    def at(self, point: Point, lowest: float, highest: float) -> Spot | None:
        """The highest spot straight over a point, between two heights."""
        x, z = point
        tile = self.tile((math.floor(x / TILE), math.floor(z / TILE)))
        node = round(x), round(z)
        for ground, patch in reversed(
            tile.layout.storeys(node[0] - tile.place[0] * TILE, node[1] - tile.place[1] * TILE)
        ):
            if lowest <= ground <= highest:
                return Spot(tile.patches[patch], point, node, ground)
        return None

    def near(self, point: Point, ground: float) -> Spot | None:
        """The spot over a point that is on the same storey as some ground close by."""
        return self.at(point, ground - self.gait.height / 2, ground + self.gait.height / 2)

    def settled(self, spot: Spot) -> Spot:
        """A spot, moved to its node unless there are nodes all round it: past the last one there may be a wall."""
        columns, lines = ({math.floor(at), math.ceil(at)} for at in spot.point)
        is_inside = all(node == spot.node or self.near(node, spot.ground) for node in product(columns, lines))
        return spot if is_inside else spot._replace(point=spot.node)

    def locate(self, position: Vec3, reach: float, shunned: Container[Area] = ()) -> Spot | None:
        """The spot that a position stands for: under it, within `reach` to a side, or else over it.

        It is on none of the `shunned` islands.
        """
        gait = self.gait
        point, highest = (position.x / gait.cell, position.z / gait.cell), position.y + gait.step_height + gait.cell
        under = self.at(point, -math.inf, highest)
        if under and under.patch.island in shunned:
            under = None
        if under and position.y - under.ground <= gait.height * 2 / 3:
            return self.settled(under)
        cost = (position.y - under.ground) * _DROP_COST if under else math.inf
        beside = self._nearest(point, position.y, min(reach, cost), cost, highest, shunned)
        spot = beside or under or (None if shunned else self._over(point, highest))
        return spot and self.settled(spot)

    def straight(self, start: Spot, end: Spot) -> bool:
        """Whether the straight line between two spots keeps to the surface."""
        a, b = start.point, end.point
        run, patch, done = (b[0] - a[0], b[1] - a[1]), start.patch, -_TINY
        while patch is not end.patch:
            for area, axis, way, line, low, high, depth in self.edges(patch):
                if run[axis] * way <= 0 or not done <= (share := (line - a[axis]) / run[axis]) <= 1 + _TINY:
                    continue
                along = a[1 - axis] + run[1 - axis] * share
                if low - _TINY <= along <= high + _TINY:
                    if depth:  # both lines of nodes must be clear, as far as this tile knows
                        spread = abs(run[0] / run[1]) * depth
                        if low % TILE and max(along - spread, min(a[0], b[0])) < low - _TINY:
                            return False
                        if high % TILE and min(along + spread, max(a[0], b[0])) > high + _TINY:
                            return False
                    patch, done = area, share - _TINY
                    break
            else:
                return False
        return True

    def _over(self, point: Point, height: float) -> Spot | None:
        lowest = None
        while spot := self.at(point, height, math.inf if lowest is None else lowest.ground - self.gait.cell):
            lowest = spot
        return lowest

    def _nearest(
        self, point: Point, height: float, reach: float, least: float, highest: float, shunned: Container[Area]
    ) -> Spot | None:
        """The node within reach that costs least to get to, if that is less than `least`."""
        gait, best = self.gait, None
        cells = math.ceil(reach / gait.cell)
        columns, rows = (range(int(at - cells) // TILE, int(at + cells) // TILE + 1) for at in point)
        for place in product(columns, rows):
            tile, x, z = self.tile(place), point[0] - place[0] * TILE, point[1] - place[1] * TILE
            layout = tile.layout
            lines = layout.lines(min(max(int(z) - cells, 0), TILE), max(min(int(z) + cells + 1, TILE), 0))
            away, ground = np.hypot(layout.x[lines] - x, layout.z[lines] - z) * gait.cell, layout.ground[lines]
            drop = height - ground.astype(float)
            fit = (away <= reach) & (drop >= height - highest) & (drop <= gait.height + reach / 2)
            if shunned:
                fit &= np.array([patch.island not in shunned for patch in tile.patches], bool)[layout.patch[lines]]
            costs = np.where(fit, away + np.abs(drop) * _DROP_COST, np.inf)
            if len(costs) and costs.min() < least:
                least, number = costs.min(), lines.start + int(costs.argmin())
                node = place[0] * TILE + layout.x.item(number), place[1] * TILE + layout.z.item(number)
                best = Spot(tile.patches[layout.patch.item(number)], node, node, layout.ground.item(number))
        return best

    def _find_tile(self, place: Place) -> Tile:
        gait, colliders = self.gait, self.scenery.colliders
        plot = self.scenery.plot(gait.cell, place)
        rows, choice = plot.rows, None
        if plot.choosy or self._choosy:
            rows = np.array(list(filter(self._is_stopped_by, rows.tolist())), int)
            choice = rows.tobytes() if len(rows) < len(plot.rows) else None
        if self._extras and len(extras := self._extras_on(place)):
            return Tile(solids_of(colliders, np.append(rows, extras), plot.barred, gait, place), gait, place)
        tile = plot.tiles.get((gait, choice))
        if tile is None:
            tile = plot.tiles[gait, choice] = Tile(solids_of(colliders, rows, plot.barred, gait, place), gait, place)
        return tile

    def _extras_on(self, place: Place) -> Array:
        colliders, rows = self.scenery.colliders, np.array(self._extras)
        low, high = plot_boxes(np.array([[self.gait.cell], [place[0]], [place[1]]]))
        return np.asarray(rows[((colliders.low[:, rows] <= high) & (colliders.high[:, rows] >= low)).all(0)])

    def _is_stopped_by(self, row: int) -> bool:
        colliders = self.scenery.colliders
        if self._row is not None:
            return not related(colliders, self._row, row)
        if not colliders.choosy.item(row):
            return True
        collider = colliders.world.get(colliders.entity(row), Collider)
        accepted = collider.only is None or not _STRANGER.isdisjoint(collider.only)
        return accepted and _STRANGER.isdisjoint(collider.passes or ())
