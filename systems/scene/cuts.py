"""Meshes that a plane cuts in two. What lies behind the plane is drawn elsewhere, by a twin of the mesh's batch."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.scene.batches import Batch


@dataclass(frozen=True, eq=False)
class Cut:
    """What lies behind `plane` is moved by the 4x4 `matrix`, which leaves it in front of `far_plane`."""

    plane: Array
    matrix: Array
    far_plane: Array

    @cached_property
    def flips(self) -> bool:
        """Whether the matrix turns counter-clockwise triangles clockwise."""
        return bool(np.linalg.det(self.matrix) < 0)


class Cutter:
    """A service, through which a plugin says what is half way to somewhere else. This one leaves all as it is."""

    def cuts(self, world: World, matrices: Array) -> Mapping[Entity, Cut]:
        """The meshes that are cut when the world's rows are drawn at these matrices."""
        return {}

    def camera_matrix(self, world: World, camera: Entity, matrices: Array) -> Array:
        """The top three lines of the matrix that a camera looks from."""
        return matrices[..., world.record(camera).row]


_NO_CUTS = Cutter()


def cutter_of(world: World) -> Cutter:
    """The one that a plugin has provided, if any has."""
    return world.service(Cutter) or _NO_CUTS


def twin_name(entity: Entity) -> Entity:
    """What stands in `Batch.entity` for a mesh's far part. No world has such an entity."""
    return Entity(-entity)


class Twins:
    """Keeps a twin for the batch of each mesh that is cut, and gives both their planes."""

    def __init__(self) -> None:
        self._twins: dict[tuple[Batch, bool], Batch] = {}

    def follow(self, cuts: Mapping[Batch, Cut]) -> dict[Batch, Batch]:
        """The twin of each of these batches. It is the same one for as long as the batch stays cut."""
        known, self._twins = self._twins, {}
        for batch, cut in cuts.items():
            twin = self._twins[batch, cut.flips] = known.get((batch, cut.flips)) or _twin(batch, cut.flips)
            batch.cut_by, twin.cut_by, twin.carried_by = cut.plane, cut.far_plane, cut.matrix
        return {batch: twin for (batch, _), twin in self._twins.items()}


def _twin(batch: Batch, flips: bool) -> Batch:
    assert batch.entity is not None
    return replace(batch, entity=twin_name(batch.entity), flipped=batch.flipped != flips, has_apertures=False)


def carried(matrix: Array, placements: Array) -> Array:
    """Placements of three lines by four, each moved by a 4x4 matrix."""
    moved: Array = matrix[:3, :3] @ placements
    moved[..., 3] += matrix[:3, 3]
    return moved
