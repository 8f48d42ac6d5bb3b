"""The flat faces of meshes, in world space: the openings that subviews are seen in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tain.assets.faces import Face
from tain.components.material import Material
from tain.components.mesh import Mesh
from tain.core.entity import Entity
from tain.core.maths import Array, reflection_matrix
from tain.core.world import World


@dataclass(frozen=True, eq=False)
class Aperture:
    """One side of one flat face, in world space."""

    entity: Entity
    face: int  # its number among the mesh's faces
    plane: Array  # a, b, c, d: ax + by + cz + d is the height in front of it
    outline: Array  # the corners of a convex polygon around it, as x, y, z, 1
    fills_outline: bool
    back: bool = False  # whether this is the side that its triangles face away from

    @cached_property
    def reflection(self) -> Array:
        """The 4x4 matrix that takes a point to its mirror image in the plane."""
        return reflection_matrix(self.plane.tolist())


class Apertures:
    """Keeps the apertures of the visible meshes with one kind of component, working out again only those that moved.

    The back of a face counts if its material is double-sided, or with `both_sides`.
    """

    def __init__(self, kind: type, both_sides: bool = False) -> None:
        self.current: list[Aperture] = []
        self._kind, self._both_sides = kind, both_sides
        self._known: dict[Entity, tuple[object, list[Aperture]]] = {}

    def update(self, world: World, matrices: Array, hidden: Array) -> list[Aperture]:
        """The apertures for these world matrices: the same list as last time if none has changed."""
        known = {}
        for entity, (mesh, _) in world.query(Mesh, self._kind):
            record = world.record(entity)
            if hidden[record.row]:
                continue
            matrix, geometry = matrices[..., record.row], mesh.geometry
            two_sided = self._both_sides or (Material in record and record[Material].double_sided)
            key = (matrix.tobytes(), geometry, two_sided)
            entry = self._known.get(entity)
            if entry is None or entry[0] != key:
                entry = key, _placed(entity, geometry.faces or (), matrix, two_sided)
            known[entity] = entry
        if known != self._known:
            self._known = known
            self.current = [aperture for _, apertures in known.values() for aperture in apertures]
        return self.current


class MarkedApertures(Apertures):
    """Those of a scene, which gives a row a new mark whenever it moves or changes its look."""

    version = 0  # of the scene that they were last brought up to
    _members: object = None
    _marks: object = None

    def follow(self, world: World, row_marks: Array, matrices: Array, hidden: Array) -> None:
        """`update`, unless the same entities have the same marks as before."""
        if (members := world.member_stamp(self._kind, Mesh)) != self._members:  # Mesh's changes when rows are moved
            self._members = members
            self._rows = np.array([world.record(entity).row for entity in world.having(self._kind)], int)
        if (marks := row_marks.take(self._rows).tobytes()) != self._marks:
            self.update(world, matrices, hidden)
            self._marks = marks


def _placed(entity: Entity, faces: tuple[Face, ...], matrix: Array, two_sided: bool) -> list[Aperture]:
    linear = matrix[:, :3]
    handedness = -1 if np.linalg.det(linear) < 0 else 1  # a negative scale does not turn a face round
    apertures = []
    for number, face in enumerate(faces):
        corners = face.outline @ linear.T + matrix[:, 3]
        spokes = corners[1:] - corners[0]
        area = spokes[:-1].T @ spokes[1:]
        normal = handedness * (area - area.T)[(1, 2, 0), (2, 0, 1)]
        length = float(np.linalg.norm(normal))
        if 1e-20 < length < np.inf:
            plane = np.append(normal, -normal @ corners[0]) / length
            outline = np.column_stack([corners, np.ones(len(corners))])
            apertures.append(Aperture(entity, number, plane, outline, face.fills_outline))
            if two_sided:
                apertures.append(Aperture(entity, number, -plane, outline, face.fills_outline, back=True))
    return apertures
