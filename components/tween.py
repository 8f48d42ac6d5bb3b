"""A field that goes from one value to another over time."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from tain.components.timing import Event, retire
from tain.core.easing import EASINGS
from tain.core.entity import Entity, EntityLike
from tain.core.errors import NotFoundError, suggestion
from tain.core.fields import Choice, Field, Flag, Number, Reference, internal, to_number
from tain.core.record import Record
from tain.core.schema import ColumnComponent, Component
from tain.core.table import REQUIRED, Table
from tain.core.vector import to_color

Amount: TypeAlias = float | tuple[float, ...]
AmountLike: TypeAlias = float | str | Iterable[float]

MOST_PARTS = 4  # the numbers in a viewport, the longest thing that can be tweened


def to_amount(value: Any) -> Amount:
    """A number, a colour, or two to four numbers."""
    if isinstance(value, str):
        return tuple(to_color(value))
    if not isinstance(value, Iterable):
        return to_number(value)
    parts = tuple(map(to_number, value))
    if not 2 <= len(parts) <= MOST_PARTS:
        raise ValueError(f"expected a number, a vector or a colour, not {value!r}")
    return parts


class _Amount(Field[Any, AmountLike | None]):
    """In a table: how many numbers it has, then those. A single number fills every place, to suit any vector."""

    width = 1 + MOST_PARTS
    keeps_object = False

    def __init__(self, default: Any = REQUIRED) -> None:
        super().__init__(default, to_amount)

    def load(self, table: Table, row: int) -> Amount | None:
        count, *parts = table.numbers[self.column : self.column + self.width, row].tolist()
        return parts[0] if count == 1 else tuple(parts[: int(count)]) or None

    def store(self, table: Table, row: int, value: Amount | None) -> None:
        parts = () if value is None else value if isinstance(value, tuple) else (value,)
        padded = (*parts, *(parts or (0,)) * MOST_PARTS)[:MOST_PARTS]
        table.numbers[self.column : self.column + self.width, row] = (len(parts), *padded)


def _type_name(value: Any) -> str:
    if not isinstance(value, type | str):
        raise TypeError(f"expected a component's class, such as Transform, not {value!r}")
    return value if isinstance(value, str) else value.__name__


def _field_name(value: Any) -> str:
    if not isinstance(value, str) or value.startswith("_"):
        raise TypeError(f'expected the name of a public field, such as "position", not {value!r}')
    return value


class Tween(ColumnComponent):
    """Takes a number, vector or colour to a new value over time: `Tween(Transform, "y", 3, seconds=2)`.

    At the end it removes itself, and its entity if that is left empty and has no name.

    Attributes:
        component: The class of the component to change, built in or your own. It reads as the class's name.
        field: The name of the field to change.
        to: Where it ends. One number will do for a vector.
        seconds: How long it takes.
        start: Where it begins. By default, wherever the field is when the delay is over.
        ease: "smooth", "linear", "in" (speeds up), "out" (slows down), "back", "elastic" or "bounce".
        delay: Seconds to wait first.
        repeat: "once", "loop" (jumps back to the start) or "swing" (goes there and back).
        target: The entity to change, if not its own. This is how one entity gets several tweens at once.
        event: Emitted each time that it reaches an end.
        paused: Holds it where it is.
    """

    _positional = 4
    component: Field[str, type | str] = Field(convert=_type_name)
    field: Field[str, str] = Field(convert=_field_name)
    to: _Amount = _Amount()
    seconds: Number = Number(1, low=0)
    start: _Amount = _Amount(None)
    ease: Choice = Choice(*EASINGS)
    delay: Number = Number(0, low=0)
    repeat: Choice = Choice("once", "loop", "swing")
    target: Reference[Entity | None, EntityLike | None] = Reference(None)
    event: Event = Event()
    paused: Flag = Flag(False)
    elapsed = internal(Number(0))
    origin = internal(_Amount(None))  # the field's value when the tween began

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        if self._record is None and self.target is None:
            self.try_on(siblings)
        elif self._record is None and record is not None and self.target and record.world.alive(self.target):
            self.try_on(record.world.record(self.target))  # now, or the tween that this replaces would be lost

    def _joined(self, record: Record) -> None:
        if self.target is not None and record.world.alive(self.target):
            try:
                self.try_on(record.world.record(self.target))
            except (NotFoundError, TypeError, ValueError, AttributeError):
                retire(record, Tween)
                raise

    def _changing(self, name: str, value: Any) -> None:
        record = self._record
        if record is not None and name in ("to", "start") and value is not None:
            changed = copy.copy(self)
            setattr(changed, name, value)
            holder = record if self.target is None else record.world.find(self.target)
            if holder is not None:
                changed.try_on(holder)

    def _changed(self, name: str) -> None:
        if name in ("component", "field", "target"):
            self.origin = None

    def try_on(self, components: Mapping[type, Any]) -> None:
        """Raise unless these components have the field, and it can take both ends."""
        subject = named_component(components, self.component)
        if subject is None:
            has = ", ".join(kind.__name__ for kind in components if kind is not Tween) or "nothing else"
            raise NotFoundError(f"a Tween needs a {self.component} on its entity or its target=, which has {has}")
        if not hasattr(subject, self.field):
            hint = suggestion(self.field, (name for name in dir(subject) if not name.startswith("_")))
            raise NotFoundError(f"{self.component} has no field {self.field!r} to tween.{hint}")
        now = getattr(subject, self.field)
        try:
            count = _count(to_amount(now))
        except (TypeError, ValueError):
            count = 0
        if not count or isinstance(now, bool):
            raise TypeError(f"{self.component}.{self.field} is {now!r}; a Tween needs a number, a vector or a colour")
        for end in (self.to, self.start):
            if end is not None:
                if _count(end) not in (1, count):
                    raise ValueError(f"{self.component}.{self.field} is {now!r}, so it cannot be tweened to {end!r}")
                set_amount(copy.copy(subject), self.field, end if isinstance(end, tuple) else (end,) * count)


def _count(amount: Amount) -> int:
    return len(amount) if isinstance(amount, tuple) else 1


def named_component(components: Mapping[type, Any], name: str) -> Any:
    """The component whose class has this name, or None."""
    for kind, component in components.items():
        if kind.__name__ == name:
            return component
    return None


def set_amount(subject: Any, name: str, parts: tuple[float, ...]) -> None:
    """Assign numbers to a field, as the type of thing that it holds."""
    now: Any = getattr(subject, name)
    if isinstance(now, str):
        now = to_color(now)
    if len(parts) == 1:
        # A dataclass may well hold a whole number in a float's field, so there the annotation decides.
        declared = getattr(subject, "__dataclass_fields__", {}).get(name)
        whole = declared.type in (int, "int") if declared else isinstance(subject, Component) and isinstance(now, int)
        setattr(subject, name, round(parts[0]) if whole else parts[0])
    elif isinstance(now, tuple):
        setattr(subject, name, tuple.__new__(type(now), parts))
    else:
        now = copy.copy(now)
        now[:] = parts
        setattr(subject, name, now)
