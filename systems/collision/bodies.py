"""Every enabled collider's shape in world space, as arrays."""

from __future__ import annotations

import numpy as np

from tain.assets.bvh import BoxTest, triangles_near
from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.game_cameras import FirstPersonCamera
from tain.components.mesh import Mesh
from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.collision.roster import BOX, CAPSULE, CHARACTER, MESH, SPHERE, Roster
from tain.systems.collision.shapes import Box, Capsule, Point, along
from tain.systems.collision.sweep import Obstacle, Triangles
from tain.systems.mesh_boxes import local_boxes, placed_boxes
from tain.systems.transforms import Placements, hierarchy

_LEAST_RADIUS = 0.01  # of a character
_LINES = (13, 9, 3, 1, 3, 3, 3, 3, 3)  # that each of the arrays in `_enrol` takes


class Bodies:
    """Each body is a box with unit `axes` and `half` sizes, grown by a `radius`: a sphere's box is a point.

    A mesh's body is the box around it. Bodies are numbered in the order of their ids, along each array's last axis.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.ids: Array = np.zeros(0, np.int64)
        self._placements = Placements()
        self._roster: Roster | None = None
        self._numbers: Array = np.zeros((sum(_LINES), 0))

    def update(self) -> Bodies:
        """Follow the world, working out again only the bodies that have moved or changed."""
        moved = self._placements.update(self.world)
        if self._roster is None or not self._roster.is_current(self.world):
            self._roster = self._enrol(Roster(self.world))
            self._place(self._roster, np.arange(len(self.ids)))
        elif moved is not None:
            stale = moved[self.rows]
            stale[self._groups] |= moved[self._part_rows].any()
            if stale.any():
                self._place(self._roster, np.flatnonzero(stale))
        return self

    def find(self, entity: int) -> int | None:
        """An entity's body, if it has one."""
        body = int(self.ids.searchsorted(entity))
        return body if body < len(self.ids) and self.ids.item(body) == entity else None

    def near(self, low: Array, high: Array) -> list[int]:
        """The solid bodies whose boxes overlap a box."""
        meet = ((self.low <= high[:, None]) & (self.high >= low[:, None])).all(0)
        return (meet > self.trigger).nonzero()[0].tolist()

    def motions(self) -> Array:
        """How far each body has come in this step, shaped (3, bodies). A teleport does not count."""
        table = self.world.table(Collider)
        continuous = _teleports(self.world)[self.rows] == table["start_teleports"][self.rows]
        return np.asarray((self._origins - table["start"].take(self.rows, 1)) * continuous)

    def mark_starts(self) -> None:
        """Count `motions` from here."""
        table, count = self.world.table(Collider), self.world.row_count
        np.copyto(table["start"][:, :count], self._placements.matrices[:, 3], where=table.present[:count])
        np.copyto(table["start_teleports"][:count], _teleports(self.world), where=table.present[:count])
        self.world.touch(Collider)

    def entity(self, body: int) -> Entity:
        return Entity(self.ids.item(body))

    def matrix(self, body: int) -> Array:
        """The top three lines of the world matrix of a body's entity."""
        return self._placements.matrices[..., self.rows.item(body)]

    def convex(self, body: int) -> Capsule | Box:
        """One body's shape; the box around it, for a mesh."""
        center, axes, half = self.center[:, body].tolist(), self.axes[..., body].tolist(), self.half[:, body].tolist()
        if self.kind.item(body) in (BOX, MESH):
            return Box(center, axes, half)
        axis, length = axes[half.index(max(half))], max(half)
        return Capsule(along(center, axis, -length), along(center, axis, length), self.radius.item(body))

    def obstacle(self, body: int, low: Array, high: Array) -> Obstacle:
        """One body's shape; for a mesh, its triangles that may lie within a box."""
        if self.kind.item(body) != MESH:
            return self.convex(body)
        row, meshes = self.rows.item(body), self.world.table(Mesh)
        parts = [row] if meshes.present[row] else self._parts.get(body, [])
        corners = [self._triangles(part, low, high) for part in parts]
        return Triangles(np.concatenate([np.zeros((0, 3, 3)), *corners]))

    def shift(self, body: int, by: Point) -> None:
        """Note that a character has moved, for those that move after it."""
        self.center[:, body] += by
        self.low[:, body] += by
        self.high[:, body] += by

    def related(self, a: int, b: int) -> bool:
        """Whether two bodies pass through each other unnoticed: one is a part of the other, or ignores it.

        A character is no part of what it hangs from, so it can stand on the room that is its parent. What hangs from
        a first-person camera is held by the camera's target.
        """
        world = self.world
        ignores = world.table(Collider)["ignores"]
        for one, other in ((a, b), (b, a)):
            whole, ignored = self.ids.item(one), ignores.item(self.rows.item(one))
            ancestor, is_part = self.ids.item(other), True
            while ancestor is not None:
                record = world.record(ancestor)
                holder = record[FirstPersonCamera].target if FirstPersonCamera in record else ancestor
                if ignored in (ancestor, holder) or (is_part and whole in (ancestor, holder)):
                    return True
                ancestor, is_part = world.parent(ancestor), is_part and Character not in record
        return False

    def _triangles(self, row: int, low: Array, high: Array) -> Array:
        matrix = self._placements.matrices[..., row]

        def test_for(inverse: Array) -> BoxTest:
            middle = (inverse @ ((low + high) / 2 - matrix[:, 3]))[:, None]
            reach = (np.abs(inverse) @ ((high - low) / 2))[:, None]
            return lambda lows, highs: np.asarray(((lows <= middle + reach) & (highs >= middle - reach)).all(0))

        return triangles_near(self.world.table(Mesh).value("geometry", row), matrix, test_for)

    def _enrol(self, roster: Roster) -> Roster:
        """Take on other colliders, keeping the shapes of those that were there before."""
        numbers = np.full((len(self._numbers), len(roster.ids)), np.nan)
        if len(self.ids):  # a newcomer gets a neighbour's, which holds for as long as it is made from the same
            numbers = self._numbers.take(self.ids.searchsorted(roster.ids), 1, mode="clip")
        self._numbers = numbers
        self._made_from, axes, self.half, radius, self._reach, self._origins, self.center, self.low, self.high = (
            np.split(numbers, np.cumsum(_LINES[:-1]))
        )
        self.axes, self.radius = axes.reshape(3, 3, len(roster.ids)), radius[0]
        self.rows, self.ids, self.kind, self.trigger = roster.rows, roster.ids, roster.kind, roster.trigger
        self.disabled_rows, self._parts = roster.disabled_rows, roster.parts
        self._groups = np.array(list(roster.parts), int)
        self._part_rows = np.array([row for rows in roster.parts.values() for row in rows], int)
        self.stirred = np.ones(len(roster.ids), bool)
        """Which bodies may have changed since the reader of this last cleared it."""
        return roster

    def _place(self, roster: Roster, bodies: Array) -> None:
        matrices, boxes = self._placements.matrices.take(self.rows[bodies], 2), roster.boxes.take(bodies, 2)
        self._origins[:, bodies], self.stirred[bodies] = matrices[:, 3], True
        if self._parts:
            self._box_groups(bodies, matrices, boxes)
        linear, kind = matrices[:, :3], self.kind[bodies]
        upright = kind == CHARACTER
        if upright.any():  # whose capsules stay as they are, however they turn or lean
            linear[..., upright] = np.eye(3)[..., None] * np.sqrt((linear[..., upright] ** 2).sum(0)).round(9)
        center = (linear * boxes[0]).sum(1) + matrices[:, 3]
        made_from = np.concatenate([linear.reshape(9, len(bodies)), boxes[1], kind[None]])
        reshaped = (made_from != self._made_from.take(bodies, 1)).any(0)
        if reshaped.any():
            self._made_from[:, bodies] = made_from
            self._shape(bodies[reshaped], linear[..., reshaped], boxes[1][:, reshaped])
        reach = self._reach.take(bodies, 1)
        self.center[:, bodies], self.low[:, bodies], self.high[:, bodies] = center, center - reach, center + reach

    def _box_groups(self, bodies: Array, matrices: Array, boxes: Array) -> None:
        """Put a world-space box around each mesh collider that is made of its children, wherever they are now."""
        places = np.flatnonzero(np.isin(bodies, self._groups))
        if len(places):
            parts = [self._parts[body] for body in bodies[places].tolist()]
            rows, firsts = np.concatenate(parts), np.cumsum([0, *map(len, parts[:-1])])
            low, high = placed_boxes(local_boxes(self.world).take(rows, 2), self._placements.matrices.take(rows, 2))
            low, high = np.minimum.reduceat(low, firsts, 1), np.maximum.reduceat(high, firsts, 1)
            matrices[..., places], boxes[..., places] = np.eye(3, 4)[..., None], [(low + high) / 2, (high - low) / 2]

    def _shape(self, bodies: Array, linear: Array, local_half: Array) -> None:
        # Unit axes even under a zero scale, and a box that holds the shape even where parents have sheared it.
        columns, stretch = np.linalg.qr(linear.transpose(2, 0, 1))
        axes, half = columns.T, (np.abs(stretch.transpose(1, 2, 0)) * local_half).sum(1)
        kind, (_, middling, longest) = self.kind[bodies], np.sort(half, 0)
        girth = np.maximum(np.minimum((half[0] + half[2]) / 2, half[1]), _LEAST_RADIUS)
        radius = longest * (kind == SPHERE) + middling * (kind == CAPSULE) + girth * (kind == CHARACTER)
        half = np.maximum(half - radius, 0)
        half[::2] *= kind != CHARACTER
        self.axes[..., bodies], self.half[:, bodies], self.radius[bodies] = axes, half, radius
        self._reach[:, bodies] = (np.abs(axes) * half[:, None]).sum(0) + radius


def bodies_of(world: World) -> Bodies:
    """A world's colliders, as of now."""
    return world.derived(Bodies).update()


def mark_starts(world: World, dt: float) -> None:
    """Note where colliders begin the step, so that all of the way that they then go is checked."""
    if world.having(Collider):
        bodies_of(world).mark_starts()


def _teleports(world: World) -> Array:
    """For each row, how often it and its ancestors have been teleported."""
    counts: Array = world.table(Transform)["teleports"][: world.row_count].copy()
    for children, parents in hierarchy(world).generations:
        counts[children] += counts[parents]
    return counts
