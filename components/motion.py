"""Ready-made motion."""

from __future__ import annotations

import math

from tain.components.transform import Transform
from tain.core.fields import Direction, Number, Vector, internal
from tain.core.record import Record
from tain.core.schema import ColumnComponent


class Spin(ColumnComponent):
    """Turns at `speed` degrees a second, counter-clockwise about an axis of the parent's space."""

    _needs = (Transform,)
    speed: Number = Number(90)
    axis: Direction = Direction((0, 1, 0))


class Bounce(ColumnComponent):
    """Lifts the entity by height·|sin(πt / period)|."""

    _needs = (Transform,)
    height: Number = Number(1)
    period: Number = Number(2, above=0)
    lift = internal(Number(0))  # how much of the transform's y is this bounce's doing

    def _joined(self, record: Record) -> None:
        self.lift = self.height * abs(math.sin(math.pi * record.world.time / self.period))
        record[Transform].y += self.lift
        if Orbit in record:
            record[Orbit].place()

    def _need_replaced(self, record: Record) -> None:
        if Orbit not in record:  # which would add the lift itself
            record[Transform].y += self.lift

    def _leaving(self, record: Record) -> None:
        if Transform in record:  # a live edit may be taking both off
            record[Transform].y -= self.lift


class Orbit(ColumnComponent):
    """Keeps the entity at center + radius·(cos a, 0, -sin a), where a = phase + speed·t in degrees.

    Changing `speed` does not make it jump.
    """

    _needs = (Transform,)
    center: Vector = Vector((0, 0, 0))
    radius: Number = Number(1)
    speed: Number = Number(30)
    phase: Number = Number(0)
    progress = internal(Number(0))  # degrees

    def _joined(self, record: Record) -> None:
        self.progress = self.speed * record.world.time

    def _need_replaced(self, record: Record) -> None:
        self.place()

    def _changed(self, name: str) -> None:
        self.place()

    def place(self) -> None:
        """Put the entity where the orbit now is."""
        record = self._record
        if record is not None:
            angle = math.radians(self.phase + self.progress)
            lift = record[Bounce].lift if Bounce in record else 0.0
            offset = (self.radius * math.cos(angle), lift, -self.radius * math.sin(angle))
            record[Transform].position = self.center + offset
