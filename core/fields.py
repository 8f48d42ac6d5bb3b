"""The kinds of field that a component can declare. Each converts and checks what it is given."""

from __future__ import annotations

import math
from collections.abc import Callable
from math import isfinite
from numbers import Integral
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar, overload

from tain.core.entity import Entity, EntityLike
from tain.core.errors import suggestion
from tain.core.limits import Limit
from tain.core.table import REQUIRED, Table, next_stamp
from tain.core.vector import Color, ColorLike, Vec3, VecLike, spread, to_color, to_vector

Read = TypeVar("Read")
Written = TypeVar("Written")
F = TypeVar("F", bound="Field[Any, Any]")

_new = tuple.__new__


class Holder(Protocol):
    """What a field needs of its component."""

    _values: dict[str, Any]
    _table: Table | None
    _row: int

    def _write(self, field: Field[Any, Any], value: Any) -> None: ...


class Field(Generic[Read, Written]):
    """A field that reads as `Read` and accepts `Written`. What it reads as must be immutable.

    In a table it keeps the value itself, and beside it the value's `handle`, so that rows can be grouped by it.
    """

    width = 1  # how many of a table's number columns it takes
    keeps_object = True
    internal = personal = False
    name: str
    kw_only: bool
    column: int
    object_column: int

    def __init__(self, default: Any = REQUIRED, convert: Callable[[Any], Read] | None = None) -> None:
        self._convert = convert
        self.default = default if default is REQUIRED or default is None else self.convert(default)

    def convert(self, value: Any) -> Any:
        """The checked value that the field will read as."""
        return self._convert(value) if self._convert else value

    def accept(self, owner: type, value: Any) -> Any:
        """`convert`, with None allowed where it is the default, and the field named in any error."""
        if value is None and self.default is None:
            return None
        try:
            return self.convert(value)
        except (TypeError, ValueError) as error:
            error.args = (f"{owner.__name__}.{self.name.lstrip('_')}: {error}",)
            raise

    def load(self, table: Table, row: int) -> Any:
        """The value in one row."""
        return table.objects[self.object_column, row]

    def store(self, table: Table, row: int, value: Any) -> None:
        """Put a converted value in one row."""
        table.objects[self.object_column, row] = value
        table.lines[self.column][row] = value if isinstance(value, int) else getattr(value, "handle", 0)

    @overload
    def __get__(self, component: None, owner: type) -> Self: ...
    @overload
    def __get__(self, component: Holder, owner: type) -> Read: ...
    def __get__(self, component: Holder | None, owner: type) -> Any:
        if component is None:
            return self
        if component._table is None:
            return component._values.get(self.name, self.default)
        return self.load(component._table, component._row)

    def __set__(self, component: Holder, value: Written) -> None:
        component._write(self, self.accept(type(component), value))

    def set_plainly(self, component: Holder, value: Written) -> None:
        """`__set__`, for a column component that does not react to being written to."""
        table, kind = component._table, type(component)
        if table is None:
            component._write(self, self.accept(kind, value))
        else:
            row = component._row
            self.store(table, row, self.accept(kind, value))
            table.written[row], table.stamps[kind] = True, next_stamp()


def internal(field: F) -> F:
    """Make a field state that systems keep, as a leading underscore does, for systems in other modules."""
    field.internal = True
    return field


def personal(field: F) -> F:
    """Make a field one of the player's settings, such as a volume: loading a game leaves it as it is."""
    field.personal = True
    return field


class _Scalar(Field[Read, Written]):
    keeps_object = False

    def load(self, table: Table, row: int) -> Any:
        return table.lines[self.column][row]

    def store(self, table: Table, row: int, value: Any) -> None:
        table.lines[self.column][row] = value


class Number(_Scalar[float, float]):
    """A finite number, at least `low` or more than `above`, and at most `high`."""

    def __init__(
        self, default: float = REQUIRED, *, low: float = -math.inf, above: float = -math.inf, high: float = math.inf
    ) -> None:
        self.low, self.above, self.high = low, above, high
        super().__init__(default)

    def convert(self, value: Any) -> float:
        number = value if type(value) is float and isfinite(value) else to_number(value)
        if number < self.low:
            raise ValueError(f"expected at least {self.low:g}, not {value!r}")
        if number <= self.above:
            raise ValueError(f"expected more than {self.above:g}, not {value!r}")
        if number > self.high:
            raise ValueError(f"expected at most {self.high:g}, not {value!r}")
        return number


class Integer(_Scalar[int, int]):
    """A whole number, at least `low` and within `limit`."""

    def __init__(self, default: int = REQUIRED, *, low: float = -math.inf, limit: Limit | None = None) -> None:
        self.low, self.limit = low, limit
        super().__init__(default)

    def convert(self, value: Any) -> int:
        return to_integer(value, self.low, self.limit)

    def load(self, table: Table, row: int) -> int:
        return int(table.lines[self.column][row])


class Flag(_Scalar[bool, bool]):
    """True or False."""

    def convert(self, value: Any) -> bool:
        if value not in (True, False):
            raise ValueError(f"expected True or False, not {value!r}")
        return bool(value)

    def load(self, table: Table, row: int) -> bool:
        return bool(table.lines[self.column][row])


class Choice(_Scalar[str, str]):
    """One of a few words; the first is the default."""

    def __init__(self, *options: str) -> None:
        self.options = options
        super().__init__(options[0])

    def convert(self, value: Any) -> str:
        if value not in self.options:
            listed = ", ".join(map(repr, self.options))
            raise ValueError(f"expected one of {listed}, not {value!r}.{suggestion(str(value), self.options)}")
        return str(value)

    def load(self, table: Table, row: int) -> str:
        return self.options[int(table.lines[self.column][row])]

    def store(self, table: Table, row: int, value: Any) -> None:
        table.lines[self.column][row] = self.options.index(value)


class Numbers(Field[Read, Written]):
    """A few numbers that read as one tuple."""

    width = 3
    keeps_object = False
    reads_as: Any = Vec3

    def load(self, table: Table, row: int) -> Any:
        return _new(self.reads_as, [line[row] for line in table.lines[self.column : self.column + self.width]])

    def store(self, table: Table, row: int, value: Any) -> None:
        lines = table.lines
        for column, number in enumerate(value, self.column):
            lines[column][row] = number


class Triple(Numbers[Read, Written]):
    """Three numbers. Gameplay reads and writes these more than anything else, so they have no loop."""

    def load(self, table: Table, row: int) -> Any:
        lines, first = table.lines, self.column
        return _new(self.reads_as, (lines[first][row], lines[first + 1][row], lines[first + 2][row]))

    def store(self, table: Table, row: int, value: Any) -> None:
        lines, first = table.lines, self.column
        lines[first][row], lines[first + 1][row], lines[first + 2][row] = value


class Vector(Triple[Vec3, VecLike]):
    """Three finite numbers, read as a `Vec3`."""

    def convert(self, value: Any) -> Vec3:
        return to_vector(value)


class Position(Vector):
    """A vector that is read and written in a single call."""

    if not TYPE_CHECKING:

        def __get__(self, component, owner):
            if component is None or (table := component._table) is None:
                return super().__get__(component, owner)
            lines, first, row = table.lines, self.column, component._row
            return _new(Vec3, (lines[first][row], lines[first + 1][row], lines[first + 2][row]))

    def set_plainly(self, component: Holder, value: Any) -> None:
        table = component._table
        if table is not None and isinstance(value, tuple):
            try:
                x, y, z = value
                finite = isfinite(x) and isfinite(y) and isfinite(z)
            except (TypeError, ValueError):
                finite = False
            if finite:
                lines, first, row = table.lines, self.column, component._row
                lines[first][row], lines[first + 1][row], lines[first + 2][row] = x, y, z
                table.written[row], table.stamps[type(component)] = True, next_stamp()
                return
        super().set_plainly(component, value)  # which also says what is wrong


class Direction(Vector):
    """A vector of any length but zero."""

    def convert(self, value: Any) -> Vec3:
        vector = to_vector(value)
        if not any(vector):
            raise ValueError("(0, 0, 0) points nowhere; give a direction such as (0, -1, 0)")
        return vector


class Size(Triple[Vec3, float | VecLike]):
    """Three numbers, or one for all three."""

    def convert(self, value: Any) -> Vec3:
        return to_vector(spread(value))


class Paint(Triple[Color, ColorLike]):
    """An sRGB colour: `"#rrggbb"`, `"#rgb"`, a CSS name, or three numbers from 0 to 1."""

    reads_as = Color

    def convert(self, value: Any) -> Color:
        return to_color(value)


class Reference(Field[Read, Written]):
    """An entity. A name is looked up when the component joins a world, and reads as the entity from then on."""

    def convert(self, value: Any) -> EntityLike:
        return to_entity_or_name(value)


def to_entity_or_name(value: Any) -> EntityLike:
    """A name as it is, and a number as an entity."""
    if isinstance(value, str):
        return value
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise TypeError(f"expected an entity or its name, not {value!r}")
    return Entity(value)


def to_number(value: Any) -> float:
    """A finite float."""
    try:
        finite = isfinite(value)
    except TypeError:
        raise TypeError(f"expected a number, not {value!r}") from None
    if not finite:
        raise ValueError(f"expected a finite number, not {value!r}; look for a division by zero")
    return float(value)


def to_positive(value: Any) -> float:
    """A finite float above zero."""
    if to_number(value) <= 0:
        raise ValueError(f"expected more than 0, not {value!r}")
    return float(value)


def to_integer(value: Any, low: float = -math.inf, limit: Limit | None = None) -> int:
    """A whole number, at least `low` and within `limit`."""
    if not to_number(value).is_integer():
        raise ValueError(f"expected a whole number, not {value!r}")
    if value < low:
        raise ValueError(f"expected at least {low:g}, not {value!r}")
    if limit:
        limit.check(value)
    return int(value)
