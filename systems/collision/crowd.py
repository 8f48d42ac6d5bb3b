"""One step, all at once, of the characters that are only walking over open ground.

With nothing in its way, a `Walker` keeps its level motion and ends on the ground below. That is what a ball does when
it is dropped there, which numpy can work out for a whole crowd. Whoever may meet anything is left to a `Walker`.
"""

from __future__ import annotations

import numpy as np

from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.maths import Array
from tain.systems.collision.broad import overlapping
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.drop import onto_triangles
from tain.systems.collision.fitting import CAPSULE, SPHERE
from tain.systems.collision.riding import NO_PARENT, Pushers, frames, shortest
from tain.systems.collision.surfaces import normals_of, top_triangles
from tain.systems.collision.walker import JUMP_GRACE, SKIN

FEWEST = 8  # characters for which this is quicker than a `Walker` each
_LEVEL = 1e-5  # metres by which the ground may differ and leave a character's height as it is


class Crowd:
    """Characters' strides, and the boxes that they sweep. Arrays have an entry for each of `rows`."""

    def __init__(self, colliders: Colliders, rows: Array, dt: float) -> None:
        self.colliders, self.rows, self.dt = colliders, rows, dt
        table = self.table = colliders.world.table(Character)
        x, _, z = table["move"].take(rows, 1)
        pace = np.array([x, 0 * x, z]) * (table["speed"][rows] / np.maximum(np.hypot(x, z), 1))
        self.stride = (pace + table["velocity"].take(rows, 1) + table["momentum"].take(rows, 1)) * dt
        self.length = np.sqrt((self.stride * self.stride).sum(0))
        self.ball, self.radius = colliders.spines(rows)[0], colliders.radius[rows]  # the capsule's lower end
        slope = np.radians(table["max_slope"][rows])
        self.least_up, self.climb = np.cos(slope), self.length * np.tan(slope) + 2 * SKIN
        margin = np.full_like(self.stride, 2 * SKIN)
        margin[1] = self.climb + self.radius * (1 / self.least_up - 1)
        self.low = colliders.low.take(rows, 1) + np.minimum(self.stride, 0) - margin
        self.high = colliders.high.take(rows, 1) + np.maximum(self.stride, 0) + margin
        self.high[1] -= margin[1] - self.climb

    def walk(self, left_out: set[int], looking: set[int], pushers: Pushers) -> Array:
        """Move those that have a clear way, turning all but the `looking` entities. Returns the rows of the others."""
        free = self._only_walking() & ~np.isin(self.rows, list(left_out))
        free[self._meeting_others()] = False
        free[overlapping(self.low, self.high, pushers.low, pushers.high)[0]] = False
        some = np.flatnonzero(free)
        some, grounds, heights, touched = self._footing(some[self._on_still_ground(self.rows[some])])
        self._arrive(some, grounds, heights, touched)
        self._turn(self.rows[some][~np.isin(self.colliders.ids[self.rows[some]], list(looking))])
        return np.delete(self.rows, some)

    def _only_walking(self) -> Array:
        world, table, rows = self.colliders.world, self.table, self.rows
        flung = table["velocity"].take(rows, 1).any(0) | table["momentum"].take(rows, 1).any(0)
        put = (world.table(Transform)["position"].take(rows, 1) != table["rest"].take(rows, 1)).any(0)
        standing = (table["ground"][rows] > 0) & (table["gravity"][rows] > 0) & (table["jump_wait"][rows] == 0)
        return np.asarray(standing & ~flung & ~put & ~world.table(Parent).present[rows] & (self.length <= self.radius))

    def _meeting_others(self) -> Array:
        a, b = overlapping(self.low, self.high, self.low, self.high)
        (x, _, z), reach = self.ball + self.stride / 2, self.radius + self.length / 2 + SKIN
        return np.asarray(a[(a != b) & (np.hypot(x[a] - x[b], z[a] - z[b]) <= reach[a] + reach[b])])

    def _on_still_ground(self, rows: Array) -> Array:
        colliders, grounds = self.colliders, self.table["ground"][rows].astype(int).tolist()
        found = {entity: colliders.find(entity) for entity in set(grounds)}
        now = {
            entity: row is not None and frames(colliders.matrices[..., row], NO_PARENT) for entity, row in found.items()
        }
        before = self.table.objects[Character.frames.object_column, rows].tolist()
        return np.array([now[entity] == each for entity, each in zip(grounds, before, strict=True)], bool)

    def _footing(self, some: Array) -> tuple[Array, Array, Array, Array]:
        """Those of some that meet only gentle ground; its rows, their balls' heights on it, and where they touch it."""
        colliders, clear = self.colliders, np.ones(len(self.rows), bool)
        asked, rows = colliders.search(self.low.take(some, 1), self.high.take(some, 1), colliders.scenery)
        asked, kind = some[asked], colliders.kind[rows]
        clear[asked[(kind == SPHERE) | (kind == CAPSULE)]] = False
        places, triangles = top_triangles(colliders, rows, self.low.take(asked, 1), self.high.take(asked, 1))
        who, rows, normals = asked[places], rows[places], normals_of(triangles)
        ball, stride, least_up = self.ball.take(who, 1), self.stride.take(who, 1), self.least_up[who]

        # A ball that covers the whole stride finds whatever is steep, or too high to be the ground.
        wide = self.radius[who] + self.length[who] / 2 + SKIN
        heights, touched = onto_triangles(ball + stride / 2, wide, triangles, normals)
        highest = ball[1] + self.climb[who] / 2 + (wide - self.radius[who]) / least_up
        steep = (heights - touched < wide * least_up) & (heights > ball[1] - self.climb[who])
        clear[who[steep | (heights > highest)]] = False

        heights, touched = onto_triangles(ball + stride, self.radius[who], triangles, normals)
        order = np.lexsort((colliders.ids[rows], -heights.round(9), who))
        some, firsts = np.unique(who[order], return_index=True)
        rows, heights, touched = rows[order[firsts]], heights[order[firsts]], touched[order[firsts]]
        gentle = heights - touched >= self.radius[some] * self.least_up[some]
        good = clear[some] & gentle & (np.abs(heights - self.ball[1, some]) <= self.climb[some])
        good &= ~self._passing_through(self.rows[some], rows)
        return some[good], rows[good], heights[good], touched[good]

    def _passing_through(self, rows: Array, grounds: Array) -> Array:
        colliders, passing = self.colliders, np.zeros(len(rows), bool)
        ignores = colliders.world.table(Collider)["ignores"]
        unsure = (colliders.ids[grounds] != self.table["ground"][rows]) | (ignores[rows] > 0) | (ignores[grounds] > 0)
        for place in np.flatnonzero(unsure).tolist():
            passing[place] = colliders.related(rows.item(place), grounds.item(place))
        return passing

    def _arrive(self, some: Array, grounds: Array, heights: Array, touched: Array) -> None:
        colliders, table, rows = self.colliders, self.table, self.rows[some]
        world, moved, rise = colliders.world, self.stride.take(some, 1), heights - self.ball[1, some]
        moved[1] = np.where(np.abs(rise) > _LEVEL, rise, 0)
        if moved.any():
            colliders.shift(rows, moved)
            world.table(Transform)["position"][:, rows] += moved
            world.touch(Transform)
        table["rest"][:, rows] = world.table(Transform)["position"].take(rows, 1)
        table["foothold"][rows] = touched - (self.ball[1, some] + moved[1] - self.radius[some])
        table["jump_grace"][rows], table["ride_speed"][rows] = JUMP_GRACE, 0
        world.touch(Character)
        onto_other = colliders.ids[grounds] != table["ground"][rows]
        for row, ground in zip(rows[onto_other].tolist(), grounds[onto_other].tolist(), strict=True):
            character = world.record(colliders.entity(row))[Character]
            character.ground, character.ride_speed = colliders.entity(ground), -1
            character.frames = frames(colliders.matrices[..., ground], NO_PARENT)

    def _turn(self, rows: Array) -> None:
        world, (move_x, _, move_z) = self.colliders.world, self.table["move"].take(rows, 1)
        quaternions = world.table(Transform)["quaternion"]
        x, y, z, w = quaternions.take(rows, 1)
        facing = np.arctan2(2 * (x * z + y * w), w * w + z * z - x * x - y * y)
        most = self.table["turn_speed"][rows] * self.dt * ((move_x != 0) | (move_z != 0))
        degrees = np.clip(shortest(np.degrees(np.arctan2(-move_x, -move_z) - facing)), -most, most)
        turning = np.abs(degrees) > 1e-9
        if turning.any():
            half, rows = np.radians(degrees[turning]) / 2, rows[turning]
            quaternions[:, rows] = maths.multiply((0.0, np.sin(half), 0.0, np.cos(half)), quaternions.take(rows, 1))
            world.touch(Transform)
