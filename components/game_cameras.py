"""Cameras that go where an entity goes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, TypeAlias

import numpy as np

from tain.components.camera import Camera
from tain.components.character import BARE_SIZE, Character
from tain.components.collider import Collider, child_meshes
from tain.components.mesh import Mesh
from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Field, Flag, Number, Reference, Vector, internal, to_number
from tain.core.maths import Quaternion
from tain.core.record import Record
from tain.core.schema import Component
from tain.core.vector import Vec3

MOST_PITCH = 89.0  # degrees; at 90 there is no telling left from right
_EYE_LEVEL = 0.9  # as a share of a body's height

Gates: TypeAlias = tuple[tuple[Entity, bool], ...]  # the portals from a target to its camera, and if each is backward


class GameCamera(Component):
    """What `FirstPersonCamera` and `FollowCamera` have in common. Once its target is gone, it stays where it is.

    Attributes:
        target: The entity that it goes with.
        height: Of the eyes above the target's origin. By default, near the top of the target.
        enabled: Whether the player can look around. Switch it off to free the mouse for a menu.
        mouse_look: Whether the mouse turns it, for which the window captures the mouse.
        sensitivity: Degrees for each point that the mouse moves.
        stick_speed: Degrees a second with the gamepad's right stick fully over.
    """

    _needs = (Transform, Camera)
    _positional = 1
    target: Reference[Entity, EntityLike] = Reference()
    height: Field[float | None, float | None] = Field(None, to_number)
    enabled: Flag = Flag(True)
    mouse_look: Flag = Flag(True)
    sensitivity: Number = Number(0.12, low=0)
    stick_speed: Number = Number(180, low=0)
    teleports = internal(Number(0))  # the target's, as last seen
    scale = internal(Number(1))  # what portals have made of the target's size, by which its lengths are multiplied
    gates = internal(Field[Gates, Gates](()))
    swing = internal(Field[Annotated[Quaternion, 4], Quaternion](maths.IDENTITY))  # from upright, by a portal

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        name = type(self).__name__
        if Parent in siblings:
            raise ValueError(f"a {name} keeps up with its target by itself; leave out the Parent")
        if Character in siblings:
            raise ValueError(f'a {name} goes on an entity of its own: world.spawn({name}("player"))')
        if FirstPersonCamera in siblings and FollowCamera in siblings:
            raise ValueError("a camera is a FirstPersonCamera or a FollowCamera; remove one before adding the other")

    def eyes(self, target: Record) -> Vec3:
        """The point that it looks from, or at, in world space."""
        matrix = target[Transform].world_matrix
        tallness = np.linalg.norm(matrix[:3, 1])
        height = _eye_height(target) * tallness if self.height is None else self.height * self.scale
        return Vec3(*matrix[:3, 3].tolist()) + Vec3(0, float(height), 0)


class FirstPersonCamera(GameCamera):
    """Looks out of the target's eyes. The target turns with the view, and shows only in mirrors and shadows.

    Attributes:
        pitch: Degrees above the horizon. To look left or right, turn the target.
    """

    pitch: Number = Number(0, low=-MOST_PITCH, high=MOST_PITCH)
    lean = internal(Vector((0, 0, 0)))  # from the target's eyes to it, after a portal has turned the target

    def _joined(self, record: Record) -> None:
        record[Camera].hides = self.target
        target = record.world.record(self.target)
        if Transform in target:
            self.place(record[Transform], target)

    def _changed(self, name: str) -> None:
        if name == "target" and self._record is not None and Camera in self._record:
            self._joined(self._record)

    def _leaving(self, record: Record) -> None:
        if Camera in record and record[Camera].hides == self.target:
            record[Camera].hides = None

    def place(self, transform: Transform, target: Record) -> None:
        transform.position = self.eyes(target)
        transform.rotation = (self.pitch, maths.aim(target[Transform].forward).y, 0)


class FollowCamera(GameCamera):
    """Watches the target from behind, and eases in rather than let a wall get between them. Thin things may pass.

    Attributes:
        distance: From the target's eyes, when nothing is in the way.
        pitch: Degrees above the horizon that it looks: below 0, down on the target.
        yaw: Degrees counter-clockwise from -Z that it looks.
        lag: About how many seconds it takes to catch up with the target.
    """

    distance: Number = Number(6, low=0)
    pitch: Number = Number(-20, low=-MOST_PITCH, high=MOST_PITCH)
    yaw: Number = Number(0)
    lag: Number = Number(0.08, low=0)
    trail = internal(Vector((0, 0, 0)))  # from the target's eyes to the point that it looks at
    last_eyes = internal(Field[Vec3 | None, Vec3 | None](None))
    last_yaw = internal(Field[float | None, float | None](None))
    clear = internal(Number(1))  # the share of its distance that walls allow

    def _joined(self, record: Record) -> None:
        target = record.world.record(self.target)
        if Transform in target:
            record[Transform].position = self.eyes(target) + self.boom()
            record[Transform].rotation = (self.pitch, self.yaw, 0)

    def boom(self, turn: float = 0) -> Vec3:
        """From the point that it looks at to where it would like to be, once it has turned so many degrees more."""
        rotation = maths.from_euler((self.pitch, self.yaw + turn, 0))
        if self.swing != maths.IDENTITY:
            rotation = maths.multiply(self.swing, rotation)
        return maths.turned_axis(rotation, 2) * (self.distance * self.scale)


def _eye_height(target: Record) -> float:
    """In the target's own space."""
    collider = target.get(Collider)
    bottom, height = 0.0, BARE_SIZE.y * (Character in target)
    if Mesh in target:
        bottom, top = target[Mesh].geometry.bounds[:, 1].tolist()
        height = top - bottom
    elif collider is not None:
        if not collider.children_checksum:
            collider.measure_children(target, child_meshes(target))
        if collider.children_checksum:
            bottom, height = collider.children_center.y - collider.children_size.y / 2, collider.children_size.y
    if collider is not None and collider.size is not None:
        height = collider.size.y
    if collider is not None and collider.center is not None:
        bottom = collider.center.y - height / 2
    return bottom + height * _EYE_LEVEL
