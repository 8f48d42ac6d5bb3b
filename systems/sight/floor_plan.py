"""The scene cut at one height: the lines where that level plane meets the visible meshes."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.raycast.surfaces import Surfaces

_REMEMBERED_CUTS = 4096


class Walls(NamedTuple):
    """Lines in the plane, as x + z·i. The front of each is on the side of `along` · i, and `normals` are in space."""

    starts: Array
    along: Array
    normals: Array
    entities: Array


class FloorPlans:
    """Cuts each mesh again only when it has moved."""

    def __init__(self, world: World) -> None:
        self._cuts: dict[object, Walls] = {}

    def at(self, world: World, height: float, ignored: Collection[int]) -> Walls:
        """The walls at a height, but for those of some entities."""
        if len(self._cuts) > _REMEMBERED_CUTS:
            self._cuts.clear()
        surfaces = world.derived(Surfaces).update(world)
        cuts = [_cut(np.zeros((0, 3, 3)), height, Entity(0), False)]
        for entity, pose, two_sided in surfaces.crossing(world, height, ignored):
            key = entity, pose, two_sided, height
            if key not in self._cuts:
                self._cuts[key] = _cut(surfaces.triangles_at(world, entity, height), height, entity, two_sided)
            cuts.append(self._cuts[key])
        return Walls(*map(np.concatenate, zip(*cuts, strict=True)))


def _cut(corners: Array, height: float, entity: Entity, two_sided: bool) -> Walls:
    above = corners[..., 1] > height
    crossed = above.any(1) & ~above.all(1)
    corners, above = corners[crossed], above[crossed]
    following, rising = np.roll(corners, -1, 1), np.roll(above, -1, 1)

    def crossing(edges: Array) -> Array:
        first, second = corners[edges], following[edges]
        x, _, z = (first + (second - first) * ((height - first[:, 1]) / (second[:, 1] - first[:, 1]))[:, None]).T
        return np.asarray(x + 1j * z)

    starts, ends = crossing(above & ~rising), crossing(~above & rising)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    if two_sided:
        starts, ends, normals = np.append(starts, ends), np.append(ends, starts), np.vstack([normals, -normals])
    return Walls(starts, ends - starts, normals, np.full(len(starts), entity))
