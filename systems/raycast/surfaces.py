"""The first surface that a straight ray meets."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from tain.assets.bend import bent_vertices, morph_amounts, morph_reach
from tain.assets.bvh import BoxTest, triangles_near
from tain.components.material import Material
from tain.components.mesh import Mesh, Morph, Skin, morph_owner
from tain.components.portal import Portal
from tain.components.reflection import Mirror
from tain.components.transform import Hidden, Parent, Transform
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.spatial.mesh_boxes import local_boxes, placed_boxes
from tain.systems.spatial.transforms import hidden_rows, placements_of

_EDGE_SLACK = 1e-6  # as a share of a triangle: closes the cracks that rounding leaves between two meshes
_TIE = 1e-6  # metres within which a mirror or a portal wins over the wall that it hangs on


class Landing(NamedTuple):
    """Where a ray landed. The normal faces the ray."""

    entity: Entity
    distance: float
    normal: Vec3


class Surfaces:
    """The world-space boxes of all visible meshes."""

    def __init__(self, world: World) -> None:
        self._stamp: object = None
        self._members: object = None

    def update(self, world: World) -> Surfaces:
        stamp = world.stamp(Transform, Parent, Mesh, Hidden, Skin, Morph)
        if stamp == self._stamp:
            return self
        self._stamp, self._matrices = stamp, placements_of(world).matrices
        if stamp[1:] != self._members:
            self._members = stamp[1:]
            self._rows = np.flatnonzero(world.table(Mesh).present[: world.row_count])
            self._rows = self._rows[~hidden_rows(world)[self._rows]]
            self._boxes = local_boxes(world).take(self._rows, 2)
        self._ids = world.row_entities[self._rows]
        self._weights: dict[int, tuple[float, ...]] = {}
        boxes = self._morphed_boxes(world) if world.having(Morph) else self._boxes
        low, high = placed_boxes(boxes, self._matrices.take(self._rows, 2))
        self._bones: dict[int, Array] = {}
        self._bent: dict[int, Array] = {}
        for entity, (skin, mesh) in world.query(Skin, Mesh):
            place = np.flatnonzero(self._ids == entity)
            if len(place) and mesh.geometry.joints is not None and all(map(world.alive, skin.joints)):
                joints = self._matrices.take([world.record(joint).row for joint in skin.joints], 2)
                bones = self._bones[entity] = joints.transpose(2, 0, 1) @ skin.inverse_binds.value
                # A vertex is a blend of where single bones would put it, so it lies in the box around all of those.
                lows, highs = placed_boxes(boxes[..., place.repeat(len(bones))], bones.transpose(1, 2, 0))
                low[:, place[0]], high[:, place[0]] = lows.min(1), highs.max(1)
        slack = 2 * _TIE + 2 * _EDGE_SLACK * (high - low)
        self._low, self._high = low - slack, high + slack
        return self

    def _morphed_boxes(self, world: World) -> Array:
        """The local boxes, grown to hold what morph targets add."""
        boxes, owners = self._boxes.copy(), world.row_entities[np.flatnonzero(world.table(Morph).present)]
        near = np.isin(self._ids, owners) | np.isin(world.table(Parent)["entity"][self._rows], owners)
        for place in np.flatnonzero(near).tolist():
            record = world.record(self._ids[place])
            geometry, weights = record[Mesh].geometry, morph_owner(record)[Morph].weights
            if geometry.morphs and (amounts := morph_amounts(geometry, [weights])).any():
                self._weights[record.entity] = weights
                (least,), (most,) = morph_reach(geometry, amounts)
                boxes[..., place] += (most + least) / 2, (most - least) / 2
        return boxes

    def first(
        self, world: World, origin: Vec3, direction: Vec3, reach: float, passes: Callable[[Record], bool]
    ) -> Landing | None:
        """The nearest surface within `reach` along a direction of length 1, but for those that it `passes`."""
        start, way = np.array(origin), np.array(direction)
        enter, leave = _crossings(start, way, self._low, self._high)
        crossed = np.flatnonzero((enter <= leave) & (enter <= reach))
        best, best_rank = None, reach
        for place in crossed[np.lexsort((self._ids[crossed], enter[crossed]))].tolist():
            if enter[place] > best_rank + _TIE:
                break
            record = world.record(self._ids[place])
            if passes(record):
                continue
            two_sided = Material in record and record[Material].double_sided
            met = _nearest_triangle(self._triangles(record, start, way), start, direction, two_sided)
            if met is not None and met[0] <= reach:
                rank = met[0] - _TIE * (Mirror in record or Portal in record)
                if best is None or rank < best_rank:
                    best, best_rank = Landing(record.entity, *met), rank
        return best

    def box_around(self, entities: Collection[int]) -> tuple[Array, Array] | None:
        """The least and greatest corner of the box around some entities' visible meshes, if they have any."""
        chosen = np.isin(self._ids, list(entities))
        return (self._low[:, chosen].min(1), self._high[:, chosen].max(1)) if chosen.any() else None

    def crossing(self, world: World, height: float, ignored: Collection[int]) -> Iterator[tuple[Entity, object, bool]]:
        """Each mesh that reaches across a height, a value that changes with its pose, and whether it has two sides."""
        for entity in self._ids[(self._low[1] < height) & (height < self._high[1])].tolist():
            if entity not in ignored:
                record = world.record(entity)
                matrices = self._bones.get(entity, self._matrices[..., record.row])
                pose = record[Mesh].geometry, matrices.tobytes(), self._weights.get(entity)
                yield record.entity, pose, Material in record and record[Material].double_sided

    def triangles_at(self, world: World, entity: Entity, height: float) -> Array:
        """The corners, in world space, of a mesh's triangles that may reach across a height."""
        record = world.record(entity)
        *slope, level = self._matrices[1, :, record.row]

        def test(low: Array, high: Array) -> Array:
            return np.asarray(np.abs(slope @ (low + high) / 2 + level - height) <= np.abs(slope) @ (high - low) / 2)

        return self._triangles_passing(record, lambda inverse: test)

    def _triangles(self, record: Record, start: Array, way: Array) -> Array:
        def test_for(inverse: Array) -> BoxTest:
            ray = inverse @ (start - self._matrices[:, 3, record.row]), inverse @ way
            return lambda low, high: np.asarray(np.less_equal(*_crossings(ray[0], ray[1], low, high)))

        return self._triangles_passing(record, test_for)

    def _triangles_passing(self, record: Record, test_for: Callable[[Array], BoxTest]) -> Array:
        geometry, matrix = record[Mesh].geometry, self._matrices[..., record.row]
        if record.entity in self._bones or record.entity in self._weights:
            if record.entity not in self._bent:
                bones = self._bones.get(record.entity)
                points = bent_vertices(geometry, bones, self._weights.get(record.entity, ()))
                if bones is None:
                    points = points @ matrix[:, :3].T + matrix[:, 3]
                mirrored = np.linalg.det((matrix if bones is None else bones[0])[:, :3]) < 0
                self._bent[record.entity] = points[geometry.triangles[:, :: -1 if mirrored else 1]]
            return self._bent[record.entity]
        return triangles_near(geometry, matrix, test_for)


def _crossings(start: Array, way: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """How far along a ray it enters and leaves each box. It misses those that it would leave first."""
    pace = 1 / np.where(np.abs(way) < 1e-100, 1e-100, way)[:, None]
    to_low, to_high = (low - start[:, None]) * pace, (high - start[:, None]) * pace
    return np.minimum(to_low, to_high).max(0, initial=0), np.maximum(to_low, to_high).min(0)


def _nearest_triangle(corners: Array, start: Array, direction: Vec3, two_sided: bool) -> tuple[float, Vec3] | None:
    """Looks down the ray, where two triangles judge their shared edge by the same numbers, so none slips between."""
    across = direction.cross((0, 1, 0) if abs(direction.y) < 0.9 else (1, 0, 0)).normalized()
    seen = np.array([across, across.cross(direction), direction]) @ (corners.reshape(-1, 3) - start).T
    x, y, depth = seen.reshape(3, -1, 3)
    weights = x[:, (1, 2, 0)] * y[:, (2, 0, 1)] - y[:, (1, 2, 0)] * x[:, (2, 0, 1)]
    areas = weights.sum(1)
    if two_sided:
        weights, areas = weights * np.sign(areas)[:, None], np.abs(areas)
    covering = np.flatnonzero((areas > 0) & (weights.min(1) >= -_EDGE_SLACK * areas))
    distances = (weights[covering] * depth[covering]).sum(1) / areas[covering]
    for distance, triangle in sorted(zip(distances.tolist(), covering.tolist(), strict=True)):
        a, b, c = (Vec3(*corner) for corner in corners[triangle].tolist())
        normal = (b - a).cross(c - a).normalized()
        if distance > -1e-12 and abs(slant := normal.dot(direction)) > 1e-9:  # not behind, and not seen edge on
            return max(distance, 0.0), normal * (-1 if slant > 0 else 1) + (0.0, 0.0, 0.0)
    return None
