"""Every enabled collider's shape in world space, as arrays."""

from __future__ import annotations

import numpy as np

from tain.assets.bvh import BoxTest, triangles_near
from tain.components.character import BARE_SIZE, Character
from tain.components.collider import Collider, child_meshes
from tain.components.mesh import Mesh
from tain.components.transform import Parent, Transform
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.collision.shapes import Box, Capsule, Point, along
from tain.systems.collision.sweep import Obstacle, Triangles
from tain.systems.mesh_boxes import local_boxes, placed_boxes
from tain.systems.transforms import hierarchy, world_matrices

BOX, SPHERE, CAPSULE, MESH, CHARACTER = range(5)  # Collider.shape's options, then the upright capsule
_LEAST_RADIUS = 0.01  # of a character


class Bodies:
    """Each body is a box with unit `axes` and `half` sizes, grown by a `radius`: a sphere's box is a point.

    A mesh's body is the box around it. The arrays have one entry for each body, along their first axis, but for `low`
    and `high`, which are shaped (3, bodies). `motion` is how far each has come in this step.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.rows: Array = np.zeros(0, int)
        self._inputs: Array = np.zeros((0, 0))
        self._parts: dict[int, list[int]] = {}  # the rows of the meshes that shape a collider with none of its own
        self._parts_key: object = None

    def update(self) -> Bodies:
        """Follow the world, working out again only the shapes that have changed."""
        registry, table = self.world.registry, self.world.registry.table(Collider)
        rows = np.flatnonzero(table.present)
        rows = self.rows = rows[table["enabled"][rows] > 0]
        self.ids, self.trigger = registry.row_ids[rows], table["trigger"][rows] > 0
        self.kind = np.where(registry.table(Character).present[rows], CHARACTER, table["shape"][rows]).astype(int)
        self._matrices = world_matrices(self.world)
        matrices = self._matrices.take(rows, 2)
        self._find_motion(matrices[:, 3])
        boxes = self._fit()
        self._box_groups(matrices, boxes)
        inputs = np.concatenate([matrices.reshape(12, -1), boxes.reshape(6, -1), self.kind[None]])
        if inputs.shape != self._inputs.shape:
            self._inputs = self._resized(inputs.shape)
        stale = np.flatnonzero((inputs != self._inputs).any(0))
        self._inputs = inputs
        if len(stale):
            self._place(stale, matrices.take(stale, 2), boxes.take(stale, 2))
        return self

    def near(self, low: Array, high: Array) -> list[int]:
        """The solid bodies whose boxes overlap a box, in the order of their ids."""
        meet = (self.low <= high[:, None]) & (self.high >= low[:, None])
        found = np.flatnonzero(meet.all(0) & ~self.trigger)
        return found[np.argsort(self.ids[found])].tolist()  # type: ignore[no-any-return]

    def entity(self, body: int) -> Entity:
        return Entity(self.ids.item(body))

    def matrix(self, body: int) -> Array:
        """The top three lines of the world matrix of a body's entity."""
        return self._matrices[..., self.rows[body]]

    def convex(self, body: int) -> Capsule | Box:
        """One body's shape; the box around it, for a mesh."""
        center, axes, half = self.center[body].tolist(), self.axes[body].tolist(), self.half[body].tolist()
        if self.kind.item(body) in (BOX, MESH):
            return Box(center, axes, half)
        axis, length = axes[half.index(max(half))], max(half)
        return Capsule(along(center, axis, -length), along(center, axis, length), self.radius.item(body))

    def obstacle(self, body: int, low: Array, high: Array) -> Obstacle:
        """One body's shape; for a mesh, its triangles that may lie within a box."""
        if self.kind.item(body) != MESH:
            return self.convex(body)
        row, meshes = self.rows.item(body), self.world.registry.table(Mesh)
        parts = [row] if meshes.present[row] else self._parts.get(row, [])
        corners = [self._triangles(part, low, high) for part in parts]
        return Triangles(np.concatenate([np.zeros((0, 3, 3)), *corners]))

    def shift(self, body: int, by: Point) -> None:
        """Note that a character has moved, for those that move after it."""
        self.center[body] += by
        self.low[:, body] += by
        self.high[:, body] += by
        self._inputs[0, body] = np.nan

    def related(self, a: int, b: int) -> bool:
        """Whether two bodies pass through each other unnoticed: one is a part of the other, or ignores it.

        A character is no part of what it hangs from, so it can stand on the room that is its parent.
        """
        registry = self.world.registry
        ignores, characters = registry.table(Collider)["ignores"], registry.members.get(Character, ())
        for one, other in ((a, b), (b, a)):
            whole, ignored = self.ids.item(one), ignores.item(self.rows.item(one))
            ancestor, is_part = self.ids.item(other), True
            while ancestor is not None:
                if ancestor == ignored or (ancestor == whole and is_part):
                    return True
                ancestor, is_part = registry.parents.get(ancestor), is_part and ancestor not in characters
        return False

    def _triangles(self, row: int, low: Array, high: Array) -> Array:
        matrix = self._matrices[..., row]

        def test_for(inverse: Array) -> BoxTest:
            middle = (inverse @ ((low + high) / 2 - matrix[:, 3]))[:, None]
            reach = (np.abs(inverse) @ ((high - low) / 2))[:, None]
            return lambda lows, highs: np.asarray(((lows <= middle + reach) & (highs >= middle - reach)).all(0))

        return triangles_near(self.world.registry.table(Mesh).value("geometry", row), matrix, test_for)

    def _find_motion(self, origins: Array) -> None:
        table = self.world.registry.table(Collider)
        self.motion = (origins - table["_start"].take(self.rows, 1)).T
        self.motion[_teleports(self.world)[self.rows] != table["_start_teleports"][self.rows]] = 0

    def _fit(self) -> Array:
        """Each body's centre and half size in its entity's own space, shaped (2, 3, bodies)."""
        world, table, rows = self.world, self.world.registry.table(Collider), self.rows
        boxes = local_boxes(world).take(rows, 2)
        bare = np.flatnonzero(~world.registry.table(Mesh).present[rows])
        self._find_parts(rows[bare])
        walking = self.kind == CHARACTER
        if len(bare):
            measured = table["_children_checksum"][rows[bare]] > 0
            standard = np.where(walking[bare], np.array(BARE_SIZE)[:, None], 1) / 2
            raised = standard * np.array([[0], [1], [0]]) * walking[bare]
            boxes[0][:, bare] = np.where(measured, table["_children_center"].take(rows[bare], 1), raised)
            boxes[1][:, bare] = np.where(measured, table["_children_size"].take(rows[bare], 1) / 2, standard)
        size, center = table["size"].take(rows, 1), table["center"].take(rows, 1)
        adjustable = self.kind != MESH
        half = np.where((size[3] > 0) & adjustable, size[:3] / 2, boxes[1])
        # A character keeps its feet where its mesh's are, and turns on the spot.
        boxes[0, 1] += (half[1] - boxes[1, 1]) * walking
        boxes[0, ::2] *= ~walking
        return np.array([np.where((center[3] > 0) & adjustable, center[:3], boxes[0]), half])

    def _find_parts(self, bare_rows: Array) -> None:
        registry = self.world.registry
        key = (self.world.stamp(Mesh, Parent), registry.member_stamps.get(Collider), bare_rows.tobytes())
        if key != self._parts_key:
            self._parts_key, self._parts = key, {}
            suspects = registry.table(Collider)["_children_checksum"][bare_rows] > 0
            suspects |= np.isin(registry.row_ids[bare_rows], registry.table(Parent)["entity"])
            for entity in registry.row_ids[bare_rows[suspects]].tolist():
                record = registry.records[entity]
                parts = child_meshes(record)
                record[Collider]._measure_children(record, parts)
                if parts:
                    self._parts[record.row] = [part.row for part in parts]

    def _box_groups(self, matrices: Array, boxes: Array) -> None:
        """Put a world-space box around each mesh collider that is made of its children, wherever they are now."""
        if not self._parts:
            return
        groups = np.flatnonzero((self.kind == MESH) & np.isin(self.rows, list(self._parts)))
        if len(groups):
            parts = [self._parts[row] for row in self.rows[groups].tolist()]
            rows, firsts = np.concatenate(parts), np.cumsum([0, *map(len, parts[:-1])])
            low, high = placed_boxes(local_boxes(self.world).take(rows, 2), self._matrices.take(rows, 2))
            low, high = np.minimum.reduceat(low, firsts, 1), np.maximum.reduceat(high, firsts, 1)
            matrices[..., groups], boxes[..., groups] = np.eye(3, 4)[..., None], [(low + high) / 2, (high - low) / 2]

    def _resized(self, shape: tuple[int, ...]) -> Array:
        """Make room for another number of bodies, keeping the shapes of those that are in the same place."""
        count, inputs = shape[1], np.full(shape, np.nan)
        kept = min(count, self._inputs.shape[1])
        arrays = [np.zeros((count, *each)) for each in ((3,), (3, 3), (3,), (), (3,), (3,))]
        if kept:
            inputs[:, :kept] = self._inputs[:, :kept]
            for new, old in zip(arrays, self._arrays, strict=True):
                new[:kept] = old[:kept]
        self._arrays: list[Array] = arrays
        self.center, self.axes, self.half, self.radius = arrays[:4]
        self.low, self.high = np.ascontiguousarray(arrays[4].T), np.ascontiguousarray(arrays[5].T)
        arrays[4:] = self.low.T, self.high.T
        return inputs

    def _place(self, bodies: Array, matrices: Array, boxes: Array) -> None:
        kind, linear = self.kind[bodies, None], matrices[:, :3].transpose(2, 0, 1)
        center = (matrices[:, :3] * boxes[0]).sum(1).T + matrices[:, 3].T
        # Unit axes even under a zero scale, and a box that holds the shape even where parents have sheared it.
        columns, stretch = np.linalg.qr(linear)
        half = (np.abs(stretch) * boxes[1].T[:, None]).sum(2)
        axes = np.where(kind[..., None] == CHARACTER, np.eye(3), columns.transpose(0, 2, 1))
        ordered = np.sort(half, 1)
        girth = np.maximum(np.minimum((half[:, :1] + half[:, 2:]) / 2, half[:, 1:2]), _LEAST_RADIUS)
        radius = ordered[:, 2:] * (kind == SPHERE) + ordered[:, 1:2] * (kind == CAPSULE) + girth * (kind == CHARACTER)
        half = np.maximum(half - radius, 0)
        half[:, ::2] *= kind != CHARACTER
        reach = (np.abs(axes) * half[..., None]).sum(1) + radius
        self.center[bodies], self.axes[bodies], self.half[bodies] = center, axes, half
        self.radius[bodies], self.low.T[bodies], self.high.T[bodies] = radius[:, 0], center - reach, center + reach


def bodies_of(world: World) -> Bodies:
    """A world's colliders, as of now."""
    return world.derived(Bodies).update()


def mark_starts(world: World, dt: float) -> None:
    """Note where colliders begin the step, so that all of the way that they then go is checked."""
    if Collider in world.registry.members:
        table, count = world.registry.table(Collider), world.registry.row_count
        np.copyto(table["_start"][:, :count], world_matrices(world)[:, 3], where=table.present[:count])
        np.copyto(table["_start_teleports"][:count], _teleports(world), where=table.present[:count])
        world.registry.touch(Collider)


def _teleports(world: World) -> Array:
    """For each row, how often it and its ancestors have been teleported."""
    counts: Array = world.registry.table(Transform)["_teleports"][: world.registry.row_count].copy()
    for children, parents in hierarchy(world).generations:
        counts[children] += counts[parents]
    return counts
