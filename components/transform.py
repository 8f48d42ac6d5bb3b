"""Where things are, and what they hang from."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from tain.core import maths
from tain.core.arguments import checked
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Flag, Number, Numbers, Reference, Size, Vector, internal, to_number
from tain.core.maths import Array, Quaternion
from tain.core.record import Record
from tain.core.schema import ColumnComponent
from tain.core.vector import Vec3, VecLike, to_vector


class _Rotation(Numbers[Quaternion, Quaternion]):
    width = 4
    reads_as = tuple

    def convert(self, value: Any) -> Quaternion:
        parts = tuple(map(to_number, value))
        length = math.hypot(*parts)
        if len(parts) != 4 or not length:
            raise ValueError(f"expected four numbers x, y, z, w, not all zero, but got {value!r}")
        return parts if abs(length - 1) < 1e-9 else tuple([part / length for part in parts])


def _axis(index: int) -> Any:
    def read(transform: Transform) -> float:
        return transform.position[index]

    def write(transform: Transform, value: float) -> None:
        position = list(transform.position)
        position[index] = value
        transform.position = position

    return property(read, write, doc=f"The {'xyz'[index]} of `position`, which unlike that can be assigned to.")


class AimWatcher(Protocol):
    """The service that hears when an entity is told where to look, so that its model can turn head first."""

    def aimed(self, record: Record) -> None:
        """React to that entity's `look_at` having been set."""


class Transform(ColumnComponent):
    """Position, rotation and scale, relative to the `Parent` if there is one.

    `rotation` is degrees about x, y and z, composed as Ry·Rx·Rz. `look_at` turns -Z to a point in the same space as
    `position`. `scale` is one number or three.
    """

    _copied_as_given = False  # spawning one that is in use puts a thing where another is now
    position: Vector = Vector((0, 0, 0))
    quaternion: _Rotation = _Rotation(maths.IDENTITY)
    scale: Size = Size(1)
    teleports = internal(Number(0))
    _angles = Vector((0, 0, 0))  # as last written: a quaternion cannot tell a pitch of 100 from one of 80, flipped
    _aimed = Flag(False)
    _aim = Vector((0, 0, 0))

    def __init__(
        self,
        position: VecLike = (0, 0, 0),
        rotation: VecLike | None = None,
        scale: float | VecLike = 1,
        look_at: VecLike | None = None,
    ) -> None:
        self._hold({"position": Transform.position.accept(Transform, position)})
        if type(scale) is not int or scale != 1:
            self.scale = scale
        if rotation is not None:
            self.rotation = rotation
        if look_at is not None:
            self.look_at = look_at

    x: float = _axis(0)
    y: float = _axis(1)
    z: float = _axis(2)

    @property
    def rotation(self) -> Vec3:
        """Degrees about x, y and z."""
        angles, quaternion = self._angles, self.quaternion
        return angles if maths.from_euler(angles) == quaternion else maths.to_euler(quaternion)

    @rotation.setter
    def rotation(self, degrees: VecLike) -> None:
        self._angles = angles = checked("Transform.rotation", to_vector, degrees)
        self.quaternion = maths.from_euler(angles)

    @property
    def look_at(self) -> Vec3 | None:
        """The point that it was last turned to, in its parent's space. Assigning turns it."""
        return self._aim if self._aimed else None

    @look_at.setter
    def look_at(self, point: VecLike) -> None:
        self._aim = point = checked("Transform.look_at", to_vector, point)
        self._aimed = True
        if point != self.position:
            self.rotation = maths.aim(point - self.position)
        if self._record is not None and (watcher := self._record.world.service(AimWatcher)):  # type: ignore[type-abstract]
            watcher.aimed(self._record)

    def face(self, point: VecLike) -> None:
        """Turn -Z to a point in world space, keeping upright."""
        above = self._parent_matrix()
        point = checked("Transform.face", to_vector, point)
        self.look_at = point if above is None else (np.linalg.pinv(above) @ (*point, 1))[:3]

    def rotate(self, degrees: float, axis: VecLike = (0, 1, 0)) -> None:
        """Turn counter-clockwise about an axis of the parent's space."""
        axis = checked("Transform.rotate", to_vector, axis)
        if not any(axis):
            raise ValueError("Transform.rotate: (0, 0, 0) is no axis; give one such as (0, 1, 0)")
        turn = maths.from_axis(axis, to_number(degrees))
        self.quaternion = maths.multiply(turn, self.quaternion)

    def teleport(self, point: VecLike) -> None:
        """Set `position` without the window drawing the way there."""
        self.position = point
        self.teleports += 1

    @property
    def world_matrix(self) -> Array:
        """The 4x4 matrix from its own space to the world's."""
        local, above = maths.compose(self.position, self.quaternion, self.scale), self._parent_matrix()
        return local if above is None else above @ local

    @property
    def world_position(self) -> Vec3:
        """Where it is in the world, as of now."""
        above = self._parent_matrix()
        return self.position if above is None else Vec3(*(above @ (*self.position, 1))[:3].tolist())

    @property
    def right(self) -> Vec3:
        """Its +X in world space, at length 1."""
        return self._world_axis(0)

    @property
    def up(self) -> Vec3:
        """Its +Y in world space, at length 1."""
        return self._world_axis(1)

    @property
    def forward(self) -> Vec3:
        """Its -Z in world space, at length 1: the way a camera looks."""
        return -self._world_axis(2)

    def _world_axis(self, index: int) -> Vec3:
        axis, above = maths.axes(self.quaternion)[index], self._parent_matrix()
        return axis if above is None else Vec3(*(above[:3, :3] @ axis).tolist()).normalized()

    def _parent_matrix(self) -> Array | None:
        matrix, record = None, self._record
        while record is not None and Parent in record:
            record = record.world.record(record[Parent].entity)
            if (above := record.get(Transform)) is not None:
                local = maths.compose(above.position, above.quaternion, above.scale)
                matrix = local if matrix is None else local @ matrix
        return matrix

    def __repr__(self) -> str:
        return f"Transform(position={self.position}, rotation={self.rotation}, scale={self.scale})"


class Parent(ColumnComponent):
    """Makes the transform relative to another entity's. The child is despawned and hidden along with it."""

    _needs = (Transform,)
    entity: Reference[Entity, EntityLike] = Reference()

    def _parent(self) -> Entity:
        return self.entity

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        if record is not None:
            _refuse_cycle(record, record.world.entity(self.entity))

    def _changing(self, name: str, value: Any) -> None:
        if self._record is not None:
            _refuse_cycle(self._record, value)

    def _changed(self, name: str) -> None:
        if self._record is not None:
            self._joined(self._record)

    def _joined(self, record: Record) -> None:
        record.world.link(record.entity, self.entity)

    def _leaving(self, record: Record) -> None:
        record.world.link(record.entity, None)


def _refuse_cycle(child: Record, parent: Entity) -> None:
    world = child.world
    lineage = world.lineage(parent)
    if child.entity in lineage:
        chain = [child.entity, *lineage[: lineage.index(child.entity) + 1]]
        names = " -> ".join(world.name(link) or f"entity {link}" for link in chain)
        raise ValueError(f"this Parent would make a cycle: {names}. Remove one of those parents first")


class Hidden(ColumnComponent):
    """Not drawn, not reflected and casting no shadow; nor are its children. A hidden light is off."""
