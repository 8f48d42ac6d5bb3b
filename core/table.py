"""Numpy storage for column components. An entity has the same row in every table of its world."""

from __future__ import annotations

import weakref
from collections.abc import Mapping
from itertools import count
from typing import Any, Protocol

import numpy as np

from tain.core.maths import Array

REQUIRED: Any = object()
"""The default of a field that has to be given."""

next_stamp = count(1).__next__
"""Shared by all worlds, so that a stamp never means two things. A later stamp is a larger one."""


class Column(Protocol):
    """What a table needs of a field."""

    name: str
    width: int
    keeps_object: bool
    column: int
    object_column: int
    default: Any

    def load(self, table: Table, row: int) -> Any: ...

    def store(self, table: Table, row: int, value: Any) -> None: ...


class Table:
    """The fields of one component type. Rows of entities that lack the component hold its defaults.

    `numbers` has one line for each number of a field and one entry in it for each row, which is the order that whole
    columns are fastest in.

    Attributes:
        lines: The lines of `numbers` as memoryviews, through which one number costs a third of what numpy asks.
        stamps: Its world's stamp for each type, which a write to a row must renew.
        written: For each row, whether it has been written to since readers were last told. `marks` is it as an array.
        rewritten: The stamp of the last write that did not say which rows it changed.
    """

    def __init__(self, fields: Mapping[str, Column], capacity: int, stamps: dict[type, int] | None = None) -> None:
        self.stamps = {} if stamps is None else stamps
        self.lay_out(fields, capacity)

    def lay_out(self, fields: Mapping[str, Column], capacity: int) -> None:
        """Start again, empty, with these fields."""
        self.fields = fields  # a live edit may give the class other fields
        numbers = np.zeros((sum(field.width for field in fields.values()), 1))
        objects = np.full((sum(field.keeps_object for field in fields.values()), 1), None)
        self._adopt(numbers, objects, np.zeros(0, bool))
        for field in fields.values():
            if field.default is not REQUIRED:
                field.store(self, 0, field.default)
        self._default_numbers, self._default_objects = numbers[:, 0], objects[:, 0]
        self.grow(capacity)

    def _adopt(self, numbers: Array, objects: Array, present: Array) -> None:
        self.numbers, self.objects, self.present = numbers, objects, present
        self.lines: list[Any] = [line.data for line in numbers]
        self.written = bytearray(len(present))
        self.marks: Array = np.frombuffer(self.written, bool)
        self._readers: list[weakref.ref[Array]] = []
        self.rewritten = next_stamp()

    def grow(self, capacity: int) -> None:
        """Make room for this many rows."""
        used = len(self.present)
        numbers = np.zeros((len(self._default_numbers), capacity))
        for line, old, default in zip(numbers, self.numbers[:, :used], self._default_numbers, strict=True):
            if default or old.view(np.int64).any():  # a line that is never written to takes no memory
                line[:used], line[used:] = old, default
        objects = self._default_objects[:, None].repeat(capacity, 1)
        objects[:, :used] = self.objects[:, :used]
        self._adopt(numbers, objects, np.concatenate([self.present, np.zeros(capacity - used, bool)]))

    def permute(self, source: Array) -> None:
        """Give each row what the row that `source` names for it had."""
        self._adopt(self.numbers.take(source, 1), self.objects.take(source, 1), self.present[source])

    def clear(self, row: int) -> None:
        """Put a row back to the defaults."""
        self.numbers[:, row] = self._default_numbers
        if len(self._default_objects):
            self.objects[:, row] = self._default_objects
        self.present[row] = False

    def copy_rows(self, other: Table, moves: list[tuple[int, int]]) -> None:
        """Give rows the values of another table's. Each move is a row of that, and then one of this."""
        if other.fields is self.fields:
            source, target = np.transpose(moves)
            self.numbers[:, target], self.objects[:, target] = other.numbers[:, source], other.objects[:, source]
            return
        for theirs, ours in moves:  # another run of the level has defined the class again
            for name, value in other.state(theirs).items():
                self.fields[name].store(self, ours, value)

    def new_reader(self) -> Array:
        """A mask in which `tell_readers` marks the rows that were written to, until the table gets new arrays."""
        mask = np.zeros(len(self.marks), bool)
        self._readers = [weakref.ref(mask), *(each for each in self._readers if each() is not None)]
        return mask

    def tell_readers(self) -> None:
        """Hand on what has been written."""
        if 1 in self.written:
            for reader in self._readers:
                if (mask := reader()) is not None:
                    mask |= self.marks
            self.marks.fill(False)

    def __getitem__(self, name: str) -> Array:
        """A field's numbers for every row, as a view: shaped (rows,), or (width, rows)."""
        field = self.fields[name]
        return self.numbers[field.column if field.width == 1 else slice(field.column, field.column + field.width)]

    def value(self, name: str, row: int) -> Any:
        """What a field reads as in one row."""
        return self.fields[name].load(self, row)

    def state(self, row: int) -> dict[str, Any]:
        """What every field reads as in one row."""
        return {name: field.load(self, row) for name, field in self.fields.items()}


class Writes:
    """Tells one reader which rows of a table have been written to since it last asked."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Have the next answer be that any row may have changed."""
        self._written: bytearray | None = None
        self._seen = 0

    def take(self, table: Table) -> Array | None:
        """The rows, in order, with those that have gained or lost the component. None if it may be any of them."""
        mask = self._take(table)
        return None if mask is None else mask.nonzero()[0]

    def take_mask(self, table: Table) -> Array:
        """For each row, whether it may have changed."""
        mask = self._take(table)
        return np.ones(len(table.present), bool) if mask is None else mask

    def _take(self, table: Table) -> Array | None:
        known = self._written is table.written and table.rewritten < self._seen
        if self._written is not table.written:
            self._written, self._mask = table.written, table.new_reader()
        table.tell_readers()
        mask, self._seen = self._mask.copy(), next_stamp()
        self._mask.fill(False)
        return mask if known else None
