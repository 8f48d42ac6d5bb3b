"""Where things are, and what they hang from."""

from __future__ import annotations

from collections.abc import Mapping
from math import atan2, cos, hypot, isfinite, sin
from typing import Any, Protocol

import numpy as np

from tain.core import maths
from tain.core.arguments import checked
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Flag, Number, Numbers, Position, Reference, Size, Vector, internal, to_number
from tain.core.maths import DEGREES, RADIANS, Array, Quaternion
from tain.core.record import Record
from tain.core.schema import ColumnComponent, schema_of
from tain.core.table import Table, next_stamp
from tain.core.vector import Vec3, VecLike, to_vector

_FACING = 1e-3  # degrees


class _Rotation(Numbers[Quaternion, Quaternion]):
    width = 4
    reads_as = tuple

    def convert(self, value: Any) -> Quaternion:
        if type(value) is tuple and len(value) == 4:
            x, y, z, w = value
            if type(x) is type(y) is type(z) is type(w) is float and abs(hypot(x, y, z, w) - 1) < 1e-9:
                return value
        parts = tuple(map(to_number, value))
        length = hypot(*parts)
        if len(parts) != 4 or not length:
            raise ValueError(f"expected four numbers x, y, z, w, not all zero, but got {value!r}")
        return parts if abs(length - 1) < 1e-9 else tuple([part / length for part in parts])

    def load(self, table: Table, row: int) -> Quaternion:
        lines, first = table.lines, self.column
        return lines[first][row], lines[first + 1][row], lines[first + 2][row], lines[first + 3][row]

    def store(self, table: Table, row: int, value: Quaternion) -> None:
        lines, first = table.lines, self.column
        lines[first][row], lines[first + 1][row], lines[first + 2][row], lines[first + 3][row] = value


def _axis(index: int) -> Any:
    def read(self: Transform) -> float:
        table = self._table
        return self.position[index] if table is None else table.lines[index][self._row]

    def write(self: Transform, value: float) -> None:
        table = self._table
        if table is not None and type(self) is Transform and type(value) is float and isfinite(value):
            table.lines[index][self._row] = value
            table.written[self._row], table.stamps[Transform] = True, next_stamp()
        else:
            position = list(self.position)
            position[index] = value
            self.position = position

    return property(read, write, doc=f"The {'xyz'[index]} of `position`, which unlike that can be assigned to.")


class AimWatcher(Protocol):
    """The service that hears when a parent is told where to look, so that the model under it can turn head first."""

    def aimed(self, record: Record) -> None:
        """React to that entity's `look_at` having been set."""


class Transform(ColumnComponent):
    """Position, rotation and scale, relative to the `Parent` if there is one.

    `rotation` is degrees about x, y and z, composed as Ry·Rx·Rz. `look_at` turns -Z to a point in the same space as
    `position`. `scale` is one number or three.
    """

    _copied_as_given = False  # spawning one that is in use puts a thing where another is now
    position: Vector = Position((0, 0, 0))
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
        angles = checked("Transform.rotation", to_vector, degrees)
        quaternion, table = maths.from_euler(angles), self._table
        if table is None or type(self) is not Transform:
            self._angles, self.quaternion = angles, quaternion
            return
        lines, row = table.lines, self._row
        lines[_QX][row], lines[_QY][row], lines[_QZ][row], lines[_QW][row] = quaternion
        lines[_PITCH][row], lines[_YAW][row], lines[_ROLL][row] = angles
        table.written[row], table.stamps[Transform] = True, next_stamp()

    @property
    def look_at(self) -> Vec3 | None:
        """The point that it was last turned to, in its parent's space. Assigning turns it."""
        return self._aim if self._aimed else None

    @look_at.setter
    def look_at(self, point: VecLike) -> None:
        self._turn_to(point, "Transform.look_at")

    def face(self, point: VecLike) -> None:
        """Turn -Z to a point in world space, keeping upright."""
        record = self._record
        if record is not None and Parent in record and (above := self._parent_matrix()) is not None:
            point = (np.linalg.pinv(above) @ (*checked("Transform.face", to_vector, point), 1))[:3]
        self._turn_to(point, "Transform.face")

    def _turn_to(self, point: Any, caller: str) -> None:
        record, table = self._record, self._table
        if record is None or table is None or type(self) is not Transform:
            self._aim = point = checked(caller, to_vector, point)
            self._aimed = True
            if point != self.position:
                self.rotation = maths.aim(point - self.position)
        else:  # the same, to the last bit, in a fifth of the time: games do this for every enemy in every step
            x, y, z = point if type(point) is Vec3 else checked(caller, to_vector, point)
            if not (type(x) is type(y) is type(z) is float and isfinite(x + y + z)):
                x, y, z = checked(caller, to_vector, Vec3(x, y, z))
            lines, row = table.lines, self._row
            lines[_AIMED][row], lines[_AIM_X][row], lines[_AIM_Y][row], lines[_AIM_Z][row] = 1.0, x, y, z
            x, y, z = x - lines[_X][row], y - lines[_Y][row], z - lines[_Z][row]
            if x or y or z:
                level = hypot(x, z)
                pitch = atan2(y, level) * DEGREES
                yaw = atan2(-x, -z) * DEGREES + 0.0 if level > 1e-12 * abs(y) else 0.0
                lines[_PITCH][row], lines[_YAW][row], lines[_ROLL][row] = pitch, yaw, 0.0
                pitch, yaw = pitch * RADIANS / 2, yaw * RADIANS / 2
                sin_x, cos_x, sin_y, cos_y = sin(pitch), cos(pitch), sin(yaw), cos(yaw)
                lines[_QX][row], lines[_QY][row] = cos_y * sin_x + 0.0, sin_y * cos_x + 0.0
                lines[_QZ][row], lines[_QW][row] = 0.0 - sin_y * sin_x, cos_y * cos_x
            table.written[row], table.stamps[Transform] = True, next_stamp()
        if record is not None and record.was_parent and (watcher := record.world.service(AimWatcher)):  # type: ignore[type-abstract]
            watcher.aimed(record)

    def rotate(self, degrees: float, axis: VecLike = (0, 1, 0)) -> None:
        """Turn counter-clockwise about an axis of the parent's space."""
        axis = checked("Transform.rotate", to_vector, axis)
        if not any(axis):
            raise ValueError("Transform.rotate: (0, 0, 0) is no axis; give one such as (0, 1, 0)")
        turn = maths.from_axis(axis, to_number(degrees))
        self.quaternion = maths.multiply(turn, self.quaternion)

    def turn_toward(self, point: VecLike, degrees: float) -> bool:
        """Turn about +Y, by at most `degrees`, toward a point in world space. Says whether it now faces that way."""
        way = (checked("Transform.turn_toward", to_vector, point) - self.world_position).replace(y=0)
        most, ahead = checked("Transform.turn_toward", to_number, degrees), self.forward
        if most < 0:
            raise ValueError(f"Transform.turn_toward: it cannot turn by at most {most:g} degrees; give 0 or more")
        left = atan2(ahead.cross(way).y, ahead.dot(way)) * DEGREES if any(way) else 0
        if most and abs(left) > _FACING:
            self.rotate(min(max(left, -most), most))
        return abs(left) <= most + _FACING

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

    def world_point(self, point: VecLike) -> Vec3:
        """Where a point of its own space is in the world, such as the muzzle of a gun."""
        return Vec3(*(self.world_matrix @ (*checked("Transform.world_point", to_vector, point), 1))[:3].tolist())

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
        axis, above = maths.turned_axis(self.quaternion, index), self._parent_matrix()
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


def _lines_of(name: str) -> range:
    field = schema_of(Transform)[name]
    return range(field.column, field.column + field.width)


_X, _Y, _Z = _lines_of("position")
_QX, _QY, _QZ, _QW = _lines_of("quaternion")
_PITCH, _YAW, _ROLL = _lines_of("_angles")
_AIMED, _AIM_X, _AIM_Y, _AIM_Z = *_lines_of("_aimed"), *_lines_of("_aim")


def set_rotations(table: Table, rows: Array, degrees: Array) -> None:
    """Set `rotation` in many rows of the `Transform` table, from three lines of finite angles."""
    table["_angles"][:, rows], table["quaternion"][:, rows] = degrees, maths.from_eulers(degrees)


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


def parent_transform(record: Record) -> Transform | None:
    """The transform that an entity's own is relative to, if there is one."""
    return record.world.try_get(record[Parent].entity, Transform) if Parent in record else None


def _refuse_cycle(child: Record, parent: Entity) -> None:
    world = child.world
    lineage = world.lineage(parent)
    if child.entity in lineage:
        chain = [child.entity, *lineage[: lineage.index(child.entity) + 1]]
        names = " -> ".join(world.name(link) or f"entity {link}" for link in chain)
        raise ValueError(f"this Parent would make a cycle: {names}. Remove one of those parents first")


class Hidden(ColumnComponent):
    """Not drawn, not reflected and casting no shadow; nor are its children. A hidden light is off."""
