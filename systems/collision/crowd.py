"""One step, all at once, of the characters that are only walking over open ground, or are in the open air.

With nothing in its way, a `Walker` keeps its level motion and ends on the ground below. That is what a ball does when
it is dropped there, which numpy can work out for a whole crowd. Whoever may meet anything is left to a `Walker`.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator

import numpy as np

from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.maths import Array, shortest_turn
from tain.systems.collision.broad import overlapping_pairs
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.drop import onto_triangles
from tain.systems.collision.fitting import CAPSULE, SPHERE
from tain.systems.collision.relations import related
from tain.systems.collision.riding import NO_PARENT, Pushers, frames
from tain.systems.collision.surfaces import normals_of, outside_level_boxes, top_triangles
from tain.systems.collision.surroundings import LOOK_AROUND, SKIN, Surroundings
from tain.systems.collision.walker import JUMP_GRACE

FEWEST = 8  # characters for which this is quicker than a `Walker` each
_STRAYING = 0.25  # metres in a step, beyond which a character may have got to where the search did not find it
_MOST_STRAYS = 16  # with more, each character searches for itself
_LEVEL = 1e-5  # metres by which the ground may differ and leave a character's height as it is


class Crowd:
    """Characters' strides, and the boxes that they sweep. Arrays have an entry for each of `rows`."""

    def __init__(self, colliders: Colliders, rows: Array, dt: float) -> None:
        self.colliders, self.rows, self.dt = colliders, rows, dt
        table = self.table = colliders.world.table(Character)
        gravity, move = table["gravity"][rows] * table["scale"][rows], table["move"].take(rows, 1)
        self.standing, self.flying = (table["ground"][rows] > 0) & (gravity > 0), gravity == 0
        move[1] *= self.flying
        pace = move * (table["speed"][rows] * table["scale"][rows] / np.maximum(np.sqrt((move * move).sum(0)), 1))
        velocity = table["velocity"].take(rows, 1)
        velocity[1] -= gravity * dt / 2 * ~self.standing
        self.stride = (pace + velocity + table["momentum"].take(rows, 1)) * dt
        self.length = np.hypot(self.stride[0], self.stride[2])
        self.ball, self.radius = colliders.spines(rows)[0], colliders.radius[rows]  # the capsule's lower end
        slope = np.radians(table["max_slope"][rows])
        self.least_up, self.climb = np.cos(slope), self.length * np.tan(slope) + 2 * SKIN
        margin = np.full_like(self.stride, 2 * SKIN)
        margin[1] = self.climb + self.radius * (1 / self.least_up - 1)
        self.low = colliders.low.take(rows, 1) + np.minimum(self.stride, 0) - margin
        self.high = colliders.high.take(rows, 1) + np.maximum(self.stride, 0) + margin
        self.high[1] -= margin[1] - self.climb
        self.meetings = self._meetings()
        """The numbers of each two that may meet, both ways round."""

    def move(self, left_out: set[int], pushers: Pushers) -> Array:
        """Move those that have a clear way. Returns the numbers of the others."""
        free = self._left_alone()
        if left_out:
            free &= ~np.isin(self.rows, list(left_out))
        free[self.meetings[0]] = False
        free[overlapping_pairs(self.low, self.high, pushers.low, pushers.high)[0]] = False
        walking = np.flatnonzero(free & self.standing)
        free[walking] = self._on_still_ground(self.rows[walking])
        asked, rows = self._colliders_near(free)
        moved = [self._walk_on_level(asked, rows)]
        free[moved[0]] = False
        if free.any():
            moved += self._move_over_triangles(free, asked[free[asked]], rows[free[asked]])
        return np.delete(np.arange(len(self.rows)), np.concatenate(moved))

    def surroundings(self, some: Array, piled: Collection[int]) -> Iterator[tuple[int, Surroundings]]:
        """The rows of some characters with their surroundings, from one search. Move each before taking the next.

        Those that are `piled` meet only scenery.
        """
        colliders, rows = self.colliders, self.rows[some]
        around = np.array(LOOK_AROUND)[:, None]
        low, high = self.low.take(some, 1) - around, self.high.take(some, 1) + around
        asked, found = colliders.search(low - _STRAYING, high + _STRAYING, colliders.solid)
        if piled:
            heeded = colliders.scenery[found] | ~np.isin(rows, list(piled))[asked]
            asked, found = asked[heeded], found[heeded]
        order = np.lexsort((colliders.ids[found], asked))
        ends, found_rows = np.bincount(asked, minlength=len(some)).cumsum().tolist(), found[order].tolist()
        centers = colliders.center.take(rows, 1).T.tolist()
        strays: set[int] = set()
        each = zip(rows.tolist(), centers, low.T.tolist(), high.T.tolist(), [0, *ends], ends, strict=False)
        for row, center, least, greatest, first, end in each:
            among = colliders.scenery if row in piled else colliders.solid
            surroundings, near = Surroundings(colliders, row, among), found_rows[first:end]
            if row in piled:
                surroundings.gather(least, greatest, near)
            elif len(strays) <= _MOST_STRAYS:
                near = sorted({*near, *strays}, key=colliders.ids.item) if strays else near
                surroundings.gather(least, greatest, near)
            yield row, surroundings
            if math.dist(center, colliders.center[:, row].tolist()) > _STRAYING:
                strays.add(row)

    def _left_alone(self) -> Array:
        """Which are not flung, carried, put anywhere, told to jump, or too fast for one stride."""
        world, table, rows = self.colliders.world, self.table, self.rows
        falling = (table["ground"][rows] == 0) & ~self.flying
        flung = (table["velocity"].take(rows, 1).any(0) & ~falling) | table["momentum"].take(rows, 1).any(0)
        put = (world.table(Transform)["position"].take(rows, 1) != table["rest"].take(rows, 1)).any(0)
        taking_off = (table["jump_wait"][rows] > 0) | (self.flying & (table["ground"][rows] > 0))
        has_parent, sprinting = world.table(Parent).present[rows], self.length > self.radius
        return np.asarray(~(flung | put | taking_off | has_parent | sprinting))

    def _meetings(self) -> tuple[Array, Array]:
        a, b = overlapping_pairs(self.low, self.high, self.low, self.high)
        (x, _, z), reach = self.ball + self.stride / 2, self.radius + self.length / 2 + SKIN
        close = (a != b) & (np.hypot(x[a] - x[b], z[a] - z[b]) <= reach[a] + reach[b])
        return a[close], b[close]

    def _on_still_ground(self, rows: Array) -> Array:
        colliders, grounds = self.colliders, self.table["ground"][rows].astype(int).tolist()
        found = {entity: colliders.find(entity) for entity in set(grounds)}
        now = {
            entity: row is not None and frames(colliders.matrices[..., row], NO_PARENT) for entity, row in found.items()
        }
        before = self.table.objects[Character.frames.object_column, rows].tolist()
        return np.array([now[entity] == each for entity, each in zip(grounds, before, strict=True)], bool)

    def _colliders_near(self, free: Array) -> tuple[Array, Array]:
        """The scenery near those in a mask, with who is near each. Those near round colliders leave the mask."""
        colliders, some = self.colliders, np.flatnonzero(free)
        asked, rows = colliders.search(self.low.take(some, 1), self.high.take(some, 1), colliders.scenery)
        asked, kind = some[asked], colliders.kind[rows]
        free[asked[(kind == SPHERE) | (kind == CAPSULE)]] = False
        return asked, rows

    def _walk_on_level(self, who: Array, rows: Array) -> Array:
        """Move those that keep to the top of the level box that they stand on, with nothing else in reach."""
        colliders, half, radius = self.colliders, self.length[who] / 2, self.radius[who]
        outside = outside_level_boxes(colliders, rows, (self.ball + self.stride / 2).take(who, 1))
        in_reach, tops = ~(outside > radius + half + SKIN), colliders.high[1, rows]
        alone = np.bincount(who[in_reach], minlength=len(self.rows))[who] == 1
        stays = (colliders.ids[rows] == self.table["ground"][self.rows[who]]) & (outside <= -half) & self.standing[who]
        pairs = np.flatnonzero(alone & stays & (np.abs(tops + radius - self.ball[1, who]) <= SKIN))
        pairs = pairs[~self._passing_through(self.rows[who[pairs]], rows[pairs])]
        if len(pairs):
            self._walk(who[pairs], rows[pairs], (tops + radius)[pairs], tops[pairs])
        return np.asarray(who[pairs])

    def _move_over_triangles(self, free: Array, asked: Array, rows: Array) -> list[Array]:
        """Move those in a mask that the colliders near them leave a clear way. Returns who walked and who flew."""
        places, triangles = top_triangles(self.colliders, rows, self.low.take(asked, 1), self.high.take(asked, 1))
        who, rows, normals = asked[places], rows[places], normals_of(triangles)
        too_high, steep = self._look_ahead(who, triangles, normals)
        free[who[too_high]] = False
        aloft, some = np.flatnonzero(free & ~self.standing), np.flatnonzero(free[who] & self.standing[who])
        walking, *footing = self._footing(who[some], rows[some], triangles.take(some, 2), normals.take(some, 1), steep)
        self._walk(walking, *footing)
        self._fly(aloft)
        return [walking, aloft]

    def _look_ahead(self, who: Array, triangles: Array, normals: Array) -> tuple[Array, Array]:
        """Drop balls that cover whole strides.

        Returns which triangles are too high, and for each character the height below which it may meet something steep.
        """
        ball, stride, least_up = self.ball.take(who, 1), self.stride.take(who, 1), self.least_up[who]
        wide = self.radius[who] + self.length[who] / 2 + SKIN
        heights, touched = onto_triangles(ball + stride / 2, wide, triangles, normals)
        uphill = self.climb[who] / 2 + (wide - self.radius[who]) / least_up
        steep, is_steep = np.full(len(self.rows), -np.inf), heights - touched < wide * least_up
        np.maximum.at(steep, who[is_steep], heights[is_steep])
        return heights >= ball[1] + np.where(self.standing[who], uphill, np.minimum(stride[1], 0)), steep

    def _footing(self, who: Array, rows: Array, triangles: Array, normals: Array, steep: Array) -> tuple[Array, ...]:
        """Those that keep to gentle ground; its rows, their balls' heights on it, and where they touch it."""
        colliders, ends = self.colliders, (self.ball + self.stride).take(who, 1)
        heights, touched = onto_triangles(ends, self.radius[who], triangles, normals)
        order = np.lexsort((colliders.ids[rows], -heights.round(9), who))
        some, firsts = np.unique(who[order], return_index=True)
        rows, heights, touched = rows[order[firsts]], heights[order[firsts]], touched[order[firsts]]
        gentle = heights - touched >= self.radius[some] * self.least_up[some]
        good = gentle & (np.abs(heights - self.ball[1, some]) <= self.climb[some])
        good &= steep[some] < np.minimum(heights, self.ball[1, some]) - SKIN
        good &= ~self._passing_through(self.rows[some], rows)
        return some[good], rows[good], heights[good], touched[good]

    def _passing_through(self, rows: Array, grounds: Array) -> Array:
        colliders, passing = self.colliders, np.zeros(len(rows), bool)
        ignores = colliders.world.table(Collider)["ignores"]
        unsure = (colliders.ids[grounds] != self.table["ground"][rows]) | (ignores[rows] > 0) | (ignores[grounds] > 0)
        unsure |= colliders.choosy[rows] | colliders.choosy[grounds]
        for place in np.flatnonzero(unsure).tolist():
            passing[place] = related(colliders, rows.item(place), grounds.item(place))
        return passing

    def _walk(self, some: Array, grounds: Array, heights: Array, touched: Array) -> None:
        colliders, table, rows = self.colliders, self.table, self.rows[some]
        world, moved, rise = colliders.world, self.stride.take(some, 1), heights - self.ball[1, some]
        moved[1] = np.where(np.abs(rise) > _LEVEL, rise, 0)
        self._shift(rows, moved)
        table["foothold"][rows] = touched - (self.ball[1, some] + moved[1] - self.radius[some])
        table["jump_grace"][rows], table["ride_speed"][rows] = JUMP_GRACE, 0
        onto_other = colliders.ids[grounds] != table["ground"][rows]
        for row, ground in zip(rows[onto_other].tolist(), grounds[onto_other].tolist(), strict=True):
            character = world.record(colliders.entity(row))[Character]
            character.ground, character.ride_speed = colliders.entity(ground), -1
            character.frames = frames(colliders.matrices[..., ground], NO_PARENT)

    def _fly(self, some: Array) -> None:
        if len(some):
            self._shift(self.rows[some], self.stride.take(some, 1))
            table, falling = self.table, self.rows[some[~self.flying[some]]]
            table["velocity"][1, falling] -= table["gravity"][falling] * table["scale"][falling] * self.dt
            grace = np.maximum(table["jump_grace"][falling] - self.dt, 0)
            table["jump_grace"][falling] = grace * (table["velocity"][1, falling] <= 0)

    def _shift(self, rows: Array, by: Array) -> None:
        world = self.colliders.world
        positions = world.table(Transform)["position"]
        if by.any():
            self.colliders.shift(rows, by)
            positions[:, rows] += by
            world.touch(Transform)
        self.table["rest"][:, rows] = positions.take(rows, 1)
        world.touch(Character)

    def turn(self, rows: Array) -> None:
        """Turn some characters that have no parents toward the way that they walk."""
        world, (move_x, _, move_z) = self.colliders.world, self.table["move"].take(rows, 1)
        quaternions = world.table(Transform)["quaternion"]
        x, y, z, w = quaternions.take(rows, 1)
        facing = np.arctan2(2 * (x * z + y * w), w * w + z * z - x * x - y * y)
        most = self.table["turn_speed"][rows] * self.dt * ((move_x != 0) | (move_z != 0))
        degrees = np.clip(shortest_turn(np.degrees(np.arctan2(-move_x, -move_z) - facing)), -most, most)
        turning = np.abs(degrees) > 1e-9
        if turning.any():
            half, rows = np.radians(degrees[turning]) / 2, rows[turning]
            quaternions[:, rows] = maths.multiply((0.0, np.sin(half), 0.0, np.cos(half)), quaternions.take(rows, 1))
            world.touch(Transform)
