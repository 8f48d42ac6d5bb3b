"""Things that fall, tumble and stack."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.transform import Transform
from tain.core.arguments import checked
from tain.core.entity import Entity
from tain.core.fields import Field, Flag, Number, Vector, internal
from tain.core.record import Record
from tain.core.schema import ColumnComponent, Component
from tain.core.vector import Vec3, VecLike, to_vector


class Body(ColumnComponent):
    """Falls, tumbles and stacks among a level's colliders. It adds a `Collider` that fits its meshes.

    Its position, rotation and scale, and all of these fields, can be set at any time.

    Attributes:
        mass: Kilograms, spread evenly through its shape.
        friction: On a slope, it slides once the tangent of the angle is more than this. Two bodies use their mean.
        bounciness: The share of its speed that it keeps in a bounce. Two bodies use the greater.
        velocity: Of its centre of mass, in metres a second, in world space.
        spin: Degrees a second, counter-clockwise about this vector, in world space.
        drag: How quickly it loses speed: at 1, to about a third in a second.
        spin_drag: The same for its spin. Without some, a ball rolls on for ever.
    """

    _needs = (Transform,)
    mass: Number = Number(1, low=1e-6, high=1e12)
    friction: Number = Number(0.5, low=0, high=1000)
    bounciness: Number = Number(0, low=0, high=1)
    velocity: Vector = Vector((0, 0, 0))
    spin: Vector = Vector((0, 0, 0))
    drag: Number = Number(0, low=0, high=1e6)
    spin_drag: Number = Number(0, low=0, high=1e6)

    asleep = internal(Flag(False))
    """Whether it has come to rest, and costs nothing until it is disturbed."""
    contacts = internal(Field[frozenset[Entity], frozenset[Entity]](frozenset()))  # the bodies and scenery it touches
    fresh = internal(Flag(False))  # until its first step, since it may have replaced another
    balance = internal(Vector((0, 0, 0)))  # its centre of mass, in its own space
    # Pushes at a point wait for the step, which knows the centre of mass: their sum, and their moment about (0, 0, 0).
    pushed = internal(Vector((0, 0, 0)))
    moment = internal(Vector((0, 0, 0)))

    def push(self, impulse: VecLike, at: VecLike | None = None) -> None:
        """Add `impulse / mass` to its velocity. Pushed `at` a point in world space, it also turns from the next step.

        For a steady force, push by `force * dt` in each step.
        """
        impulse = checked("Body.push", to_vector, impulse)
        point = None if at is None else checked("Body.push", to_vector, at)
        self.velocity += impulse / self.mass
        if point is not None:
            self.pushed, self.moment = self.pushed + impulse, self.moment + point.cross(impulse)

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        if Character in siblings:
            raise ValueError("an entity is a Body or a Character, but not both; a Character pushes bodies as it is")
        try:
            import_module("rapier3d")
        except ImportError as error:
            raise ImportError(
                f"a Body needs the package rapier3d, which cannot be imported here ({error}). "
                "It comes with tain on Linux, on Windows for x64 and on Macs with Apple silicon"
            ) from None

    def _joined(self, record: Record) -> None:
        self.fresh, self.asleep, self.contacts = True, False, frozenset()
        if Collider not in record:
            record.world.add(record.entity, Collider("auto"))
        elif record[Collider].shape == "box" and not record[Collider].box_chosen:
            record[Collider].shape = "auto"


class Gravity(Component):
    """What pulls on bodies, in place of the Earth's gravity. Spawn one; a `Character` has its own.

    Attributes:
        acceleration: Metres a second squared.
    """

    acceleration: Vector = Vector(Vec3(0, -9.81, 0))
