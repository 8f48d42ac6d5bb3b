"""Ready-made motion."""

from __future__ import annotations

import math

from tain.components.transform import Transform
from tain.core.fields import Direction, Number, Vector
from tain.core.registry import Record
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
    _lift = Number(0)  # how much of the transform's y is this bounce's doing

    def _joined(self, record: Record) -> None:
        self._lift = self.height * abs(math.sin(math.pi * record.world.time / self.period))
        record[Transform].y += self._lift
        if Orbit in record:
            record[Orbit]._changed("center")

    def _need_replaced(self, record: Record) -> None:
        if Orbit not in record:  # which would add the lift itself
            record[Transform].y += self._lift

    def _leaving(self, record: Record) -> None:
        if Transform in record:  # a live edit may be taking both off
            record[Transform].y -= self._lift


class Orbit(ColumnComponent):
    """Keeps the entity at center + radius·(cos a, 0, -sin a), where a = phase + speed·t in degrees.

    Changing `speed` does not make it jump.
    """

    _needs = (Transform,)
    center: Vector = Vector((0, 0, 0))
    radius: Number = Number(1)
    speed: Number = Number(30)
    phase: Number = Number(0)
    _progress = Number(0)  # degrees

    def _joined(self, record: Record) -> None:
        self._progress = self.speed * record.world.time

    def _need_replaced(self, record: Record) -> None:
        self._changed("center")

    def _changed(self, name: str) -> None:
        record = self._record
        if record is not None:
            angle = math.radians(self.phase + self._progress)
            lift = record[Bounce]._lift if Bounce in record else 0.0
            offset = (self.radius * math.cos(angle), lift, -self.radius * math.sin(angle))
            record[Transform].position = self.center + offset
