"""What joins a body to another entity, or to the world."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from tain.components.body import Body
from tain.components.transform import Transform, parent_transform
from tain.core import maths
from tain.core.arguments import to_numbers
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Direction, Field, Number, Reference, internal, to_number
from tain.core.record import Record
from tain.core.rigid import ORIGIN, RigidFrame, frame_of, pointing
from tain.core.schema import Component
from tain.core.vector import Vec3, VecLike, to_vector
from tain.core.world import World

Numbers = tuple[float, ...]
End = Annotated[Numbers, 7]
LONGEST_TETHER = 1e9  # metres


def _limits(value: Any) -> Numbers:
    low, high = to_numbers(value, "least degrees", "most degrees")
    if not -180 <= low <= high <= 180:
        raise ValueError(f"expected the least and then the most degrees, from -180 to 180, not {value!r}")
    return low, high


def frame_in_world(record: Record | None) -> RigidFrame:
    """Where an entity is and how it is turned. With no entity, the world's own frame."""
    if record is None or Transform not in record:
        return ORIGIN
    transform, above = record[Transform], parent_transform(record)
    turn = maths.IDENTITY if above is None else frame_of(above.world_matrix).rotation
    return RigidFrame(transform.world_position, maths.multiply(turn, transform.quaternion))


class Joint(Component):
    """What all joints share. Each fastens its ends where they are when it is added, or when its places are set."""

    _needs = (Transform, Body)
    _placed_by: tuple[str, ...] = ("to",)
    to: Reference[Entity | None, EntityLike | None] = Reference(None)

    holder = internal(Field[Entity | None, Entity | None](None))  # `to`, or the body that `to` is a part of
    own_end = internal(Field[End, End](ORIGIN.numbers))  # as frames in the body's own, and in the holder's
    far_end = internal(Field[End, End](ORIGIN.numbers))
    span = internal(Number(0))  # between the ends, as they were fastened
    fastened_for = internal(Field[tuple[Any, ...], tuple[Any, ...]](()))

    def _ends(self, own: RigidFrame, far: RigidFrame | None) -> tuple[RigidFrame, RigidFrame]:
        """Its two ends in world space, given where the body and `to` are."""
        return own, own

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        if record is None or self.to is None:
            return
        # Play may since have hung `to` from this body. The joint stays fastened as it was, so its save must load.
        is_fastened = self._record is record and self.holder not in (None, record.entity)
        if not (is_fastened and self._places() == self.fastened_for):
            self._refuse_itself(record, record.world.find(self.to))

    def _changing(self, name: str, value: Any) -> None:
        if name == "to" and value is not None and self._record is not None:
            self._refuse_itself(self._record, self._record.world.find(value))

    def _refuse_itself(self, record: Record, to: Record | None) -> None:
        if to is not None and record.entity in (to.entity, _holder(to).entity):
            raise ValueError(f"a {type(self).__name__} cannot join a body to itself; for the world, leave out `to`")

    def _changed(self, name: str) -> None:
        # An edit brings the ends as the script declares them, which is better than as play has left the bodies.
        if name in self._placed_by and self._record is not None and self._places() != self.fastened_for:
            self._joined(self._record)

    def _joined(self, record: Record) -> None:
        to = None if self.to is None else record.world.find(self.to)
        if to is None and self.to is not None:  # it hangs slack
            return
        holder = None if to is None else _holder(to)
        own, far = self._ends(frame_in_world(record), None if to is None else frame_in_world(to))
        self.holder = None if holder is None else holder.entity
        self.own_end = own.within(frame_in_world(record)).numbers
        self.far_end = far.within(frame_in_world(holder)).numbers
        self.span, self.fastened_for = own.position.distance(far.position), self._places()

    def _places(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in self._placed_by)


def _holder(to: Record) -> Record:
    return next((link for link in map(to.world.record, to.world.lineage(to.entity)) if Body in link), to)


class Weld(Joint):
    """Fixes a body as it now lies to another entity, or to the world. Remove it to let go.

    Attributes:
        to: A body, or any entity, which it then follows. None is the world. Once that is despawned, the body is free.
    """


class Hinge(Joint):
    """Lets a body only turn about one line, as a door, a wheel or a swing does.

    Attributes:
        to: A body, or any entity, which it then follows. None is the world. Once that is despawned, the body is free.
        at: A point on the line, in world space as it is spawned. By default, the body's own position.
        axis: The line's direction then.
        limits: The least and the most degrees that it turns, counter-clockwise about `axis`.
        motor: Degrees a second at which it is driven. 0 is a brake, and with None it swings freely.
        torque: The most that the motor gives, in newton metres.
    """

    _placed_by = ("to", "at", "axis")
    at: Field[Vec3 | None, VecLike | None] = Field(None, to_vector)
    axis: Direction = Direction((0, 1, 0))
    limits: Field[Numbers | None, Numbers | None] = Field(None, _limits)
    motor: Field[float | None, float | None] = Field(None, to_number)
    torque: Number = Number(10_000, low=0, high=1e15)

    @property
    def angle(self) -> float:
        """How many degrees it has turned since it was fastened, from -180 to 180."""
        record = self._record
        if record is None:
            return 0.0
        holder = None if self.holder is None else record.world.find(self.holder)
        own = frame_in_world(record).carrying(RigidFrame.of(self.own_end))
        far = frame_in_world(holder).carrying(RigidFrame.of(self.far_end))
        x, _, _, w = own.within(far).rotation
        return maths.shortest_turn(2 * math.atan2(x, w) * maths.DEGREES)

    def _ends(self, own: RigidFrame, far: RigidFrame | None) -> tuple[RigidFrame, RigidFrame]:
        pin = RigidFrame(own.position if self.at is None else self.at, pointing(self.axis))
        return pin, pin


class Tether(Joint):
    """What a rope and a spring share."""

    _placed_by = ("to", "at", "end")
    at: Field[Vec3 | None, VecLike | None] = Field(None, to_vector)
    length: Field[float | None, float | None] = Field(None, Number(0, low=0, high=LONGEST_TETHER).convert)
    end: Field[Vec3 | None, VecLike | None] = Field(None, to_vector)

    def _ends(self, own: RigidFrame, far: RigidFrame | None) -> tuple[RigidFrame, RigidFrame]:
        end = own.position if self.end is None else self.end
        at = self.at if self.at is not None else end if far is None else far.position
        return RigidFrame(end, maths.IDENTITY), RigidFrame(at, maths.IDENTITY)


class Rope(Tether):
    """Keeps a body within a distance of a point. It is not drawn.

    Attributes:
        to: A body, or any entity, which it then follows. None is the world. Once that is despawned, the body is free.
        at: Where it hangs from, in world space as it is spawned. By default, the position of `to`.
        length: In metres. By default, the distance between its ends as it is spawned.
        end: Where it is tied to this body, in world space as it is spawned. By default, the body's own position.
    """


class Spring(Tether):
    """Pulls or pushes a body toward a distance from a point. It is not drawn.

    Attributes:
        to: A body, or any entity, which it then follows. None is the world. Once that is despawned, the body is free.
        at: Where it hangs from, in world space as it is spawned. By default, the position of `to`.
        length: At rest, in metres. By default, the distance between its ends as it is spawned.
        end: Where it is tied to this body, in world space as it is spawned. By default, the body's own position.
        stiffness: Newtons for each metre that it is stretched.
        damping: Newtons for each metre a second at which it stretches.
    """

    stiffness: Number = Number(100, low=0, high=1e12)
    damping: Number = Number(1, low=0, high=1e12)


JOINTS = (Weld, Hinge, Rope, Spring)


def joints_in_force(world: World) -> Iterator[tuple[Joint, Record, Record | None]]:
    """Each joint whose other end is still there, with its body and its holder, which is None for the world."""
    for kind in JOINTS:
        for entity, (joint, _) in world.query(kind, Body):
            holder = None if joint.holder is None else world.find(joint.holder)
            if joint.to is None or (world.alive(joint.to) and holder is not None):
                yield joint, world.record(entity), holder
