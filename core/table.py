"""Numpy storage for column components. An entity has the same row in every table of its world."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from tain.core.maths import Array

REQUIRED: Any = object()
"""The default of a field that has to be given."""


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
    """

    def __init__(self, fields: Mapping[str, Column], capacity: int) -> None:
        self.fields = fields  # a live edit may give the class other fields
        self.numbers: Array = np.zeros((sum(field.width for field in fields.values()), 1))
        self.objects: Array = np.full((sum(field.keeps_object for field in fields.values()), 1), None)
        self.present: Array = np.zeros(0, bool)
        for field in fields.values():
            if field.default is not REQUIRED:
                field.store(self, 0, field.default)
        self._default_numbers, self._default_objects = self.numbers, self.objects
        self.grow(capacity)

    def grow(self, capacity: int) -> None:
        """Make room for this many rows."""
        used = len(self.present)
        numbers, objects = self._default_numbers.repeat(capacity, 1), self._default_objects.repeat(capacity, 1)
        numbers[:, :used], objects[:, :used] = self.numbers[:, :used], self.objects[:, :used]
        self.numbers, self.objects = numbers, objects
        self.present = np.concatenate([self.present, np.zeros(capacity - used, bool)])

    def clear(self, row: int) -> None:
        """Put a row back to the defaults."""
        self.numbers[:, row] = self._default_numbers[:, 0]
        self.objects[:, row] = self._default_objects[:, 0]
        self.present[row] = False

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
