"""Things that happen later: timers, lifetimes, and the events that components hold for then."""

from __future__ import annotations

import copy
import dataclasses
from dataclasses import dataclass
from enum import Enum
from typing import Any

from tain.core.entity import Entity
from tain.core.errors import class_given
from tain.core.fields import Field, Flag, Number, internal
from tain.core.record import Record
from tain.core.schema import ColumnComponent
from tain.core.table import Table
from tain.core.world import World


def to_event(value: Any) -> Any:
    """The same value, if it can be emitted."""
    if isinstance(value, type):
        raise class_given(value, "an event")
    if not (dataclasses.is_dataclass(value) or isinstance(value, str | Enum)):
        raise TypeError(f"an event is a dataclass, not {value!r}; emit one, and act on it in a system")
    return value


class Event(Field[Any, object]):
    """An optional event to emit later. The component keeps a copy of its own, and `emit_copy` sends out copies."""

    def __init__(self) -> None:
        super().__init__(None)

    def convert(self, value: Any) -> Any:
        return copy.deepcopy(to_event(value))

    def store(self, table: Table, row: int, value: Any) -> None:
        table.objects[self.object_column, row] = value


def emit_copy(world: World, event: object) -> None:
    """Emit what an `Event` field holds, if anything, so that whoever changes it does not change the field."""
    if event is not None:
        world.emit(copy.deepcopy(event))


@dataclass(frozen=True)
class TimerDone:
    """The event of a `Timer` that was given none."""

    entity: Entity


class _Countdown(ColumnComponent):
    seconds: Number = Number(low=0)
    elapsed = internal(Number(0))

    @property
    def remaining(self) -> float:
        """The seconds that are left."""
        return max(self.seconds - self.elapsed, 0.0)

    def restart(self) -> None:
        """Count from the beginning again."""
        self.elapsed = 0


class Timer(_Countdown):
    """Emits an event after `seconds`, then removes itself, and its entity if that is left empty and has no name.

    Attributes:
        event: Any dataclass. By default, a `TimerDone`.
        repeat: Goes on emitting it, every `seconds`.
        paused: Holds the count where it is.
    """

    event: Event = Event()
    repeat: Flag = Flag(False)
    paused: Flag = Flag(False)


class Lifetime(_Countdown):
    """Despawns the entity, and its children, after `seconds`."""

    paused: Flag = Flag(False)


def retire(record: Record, kind: type) -> None:
    """Remove a component that has done its work, and an entity that was only there to hold it."""
    world = record.world
    world.remove(record.entity, kind)
    if not record and record.name is None and not world.children(record.entity):
        world.despawn(record.entity)
