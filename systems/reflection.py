"""The planes and reflection matrices of flat mirrors, which come from their geometry."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tain.assets.faces import Face
from tain.components.material import Material
from tain.components.mesh import Mesh
from tain.components.reflection import Mirror
from tain.core.entity import Entity
from tain.core.maths import Array, reflection_matrix
from tain.core.world import World
from tain.systems.transforms import hidden_rows, world_matrices


@dataclass(frozen=True, eq=False)
class MirrorPlane:
    """One reflecting side of one flat face, in world space."""

    entity: Entity
    face: int  # its number among the mesh's faces
    plane: Array  # a, b, c, d: ax + by + cz + d is the height in front of it
    outline: Array  # the corners of a convex polygon around it, as x, y, z, 1
    fills_outline: bool

    @cached_property
    def reflection(self) -> Array:
        """The 4x4 matrix that takes a point to its mirror image."""
        return reflection_matrix(self.plane.tolist())


class MirrorPlanes:
    """Keeps the planes of a world's visible mirrors current, working out again only those that moved."""

    def __init__(self, world: World | None = None) -> None:
        self.planes: list[MirrorPlane] = []
        self._known: dict[Entity, tuple[object, list[MirrorPlane]]] = {}

    def update(self, world: World, matrices: Array, hidden: Array) -> list[MirrorPlane]:
        """The planes for these world matrices: the same list as last time if none has changed."""
        known = {}
        for entity, (_, mesh) in world.query(Mirror, Mesh):
            record = world.record(entity)
            if not hidden[record.row]:
                matrix, geometry = matrices[..., record.row], mesh.geometry
                two_sided = Material in record and record[Material].double_sided
                key = (matrix.tobytes(), geometry, two_sided)
                before = self._known.get(entity)
                fresh = before is None or before[0] != key
                known[entity] = (key, _planes(entity, geometry.faces or (), matrix, two_sided)) if fresh else before
        if known != self._known:
            self._known = known  # type: ignore[assignment]
            self.planes = [plane for _, planes in self._known.values() for plane in planes]
        return self.planes


def mirror_planes(world: World) -> list[MirrorPlane]:
    """The plane and reflection matrix of every face of every visible `Mirror`, as of now."""
    return world.derived(MirrorPlanes).update(world, world_matrices(world), hidden_rows(world))


def _planes(entity: Entity, faces: tuple[Face, ...], matrix: Array, two_sided: bool) -> list[MirrorPlane]:
    linear = matrix[:, :3]
    handedness = -1 if np.linalg.det(linear) < 0 else 1  # a negative scale does not turn a mirror round
    planes = []
    for number, face in enumerate(faces):
        corners = face.outline @ linear.T + matrix[:, 3]
        spokes = corners[1:] - corners[0]
        area = spokes[:-1].T @ spokes[1:]
        normal = handedness * (area - area.T)[(1, 2, 0), (2, 0, 1)]
        length = float(np.linalg.norm(normal))
        if length > 1e-20:
            plane = np.append(normal, -normal @ corners[0]) / length
            outline = np.column_stack([corners, np.ones(len(corners))])
            sides = (plane, -plane) if two_sided else (plane,)
            planes += [MirrorPlane(entity, number, side, outline, face.fills_outline) for side in sides]
    return planes
