"""Lending a table's columns out as arrays."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tain.core.errors import suggestion
from tain.core.fields import Field, Flag, Integer, Number, Paint
from tain.core.maths import Array
from tain.core.schema import Component
from tain.core.table import Table

Rows = slice | Array


def rows_of(mask: Array) -> Rows:
    """The rows where `mask` holds: a slice if they lie together, since a slice needs no copying."""
    flags = mask.astype(bool, copy=False).tobytes()  # which Python searches faster than numpy lists them
    first, end = max(flags.find(1), 0), flags.rfind(1) + 1
    return slice(first, end) if flags.find(0, first, end) < 0 else mask.nonzero()[0]


def rows_of_sorted(rows: Array) -> Rows:
    """Ascending rows as a slice, if there is no gap in them: that is several times quicker to write to."""
    return slice(rows.item(0), rows.item(-1) + 1) if len(rows) and rows[-1] - rows[0] == len(rows) - 1 else rows


def picked(lines: Array, rows: Rows) -> Array:
    """These entries along the last axis of a contiguous array, by the quickest way: a view, for a slice."""
    return lines[..., rows] if isinstance(rows, slice) else lines.take(rows, -1)


def chunks(rows: Rows, size: int) -> list[Rows]:
    """The rows, so many at a time, so that a calculation's temporaries stay in the processor's cache."""
    if isinstance(rows, slice):
        if 0 < rows.stop - rows.start <= size:
            return [rows]
        return [slice(start, min(start + size, rows.stop)) for start in range(rows.start, rows.stop, size)]
    return [rows[start : start + size] for start in range(0, len(rows), size)]


class Columns:
    """One component type's fields for many entities, as arrays shaped (entities,) or (entities, 3).

    `entities` holds their ids in the same order. See `World.columns`.
    """

    __slots__ = ("_before", "_ids", "_kind", "_lent", "_rows", "_table")
    _kind: type[Component]
    _table: Table
    _rows: Rows
    _ids: Array
    _before: dict[Field[Any, Any], Array]
    _lent: dict[Field[Any, Any], Array]

    def __init__(self, kind: type[Component], table: Table, rows: Rows, ids: Array) -> None:
        slots: dict[str, Any] = {"_kind": kind, "_table": table, "_rows": rows, "_ids": ids, "_lent": {}, "_before": {}}
        for slot, value in slots.items():
            object.__setattr__(self, slot, value)

    @property
    def entities(self) -> Array:
        """The id of the entity in each row."""
        return self._ids[self._rows].copy()

    def __len__(self) -> int:
        return len(self._ids[self._rows])

    def __getattr__(self, name: str) -> Array:
        kind = self._kind
        field = kind._fields.get(name)
        if field is None or field.keeps_object:
            known = [known for known, field in kind._arguments.items() if not field.keeps_object]
            raise AttributeError(f"{kind.__name__} has no column {name!r}; it has {known}.{suggestion(name, known)}")
        if field not in self._lent:
            column, rows = self._table[name], self._rows
            self._lent[field] = picked(column, rows).T
            if isinstance(rows, slice):
                self._before[field] = column[..., rows].copy()
        return self._lent[field]

    def __setattr__(self, name: str, values: Any) -> None:
        array = getattr(self, name)
        if values is not array:
            array[...] = values

    def check(self) -> None:
        """Raise if a field would refuse one of the numbers that it now has."""
        for field, array in self._lent.items():
            self._check(field, array)

    def store(self) -> None:
        """Put what was lent as a copy into the table."""
        for field, array in self._lent.items():
            if not np.may_share_memory(array, self._table.numbers):  # it was gathered, or the table has grown since
                self._write(field, array.T)

    def undo(self) -> None:
        """Put what was lent as a view back as it was."""
        for field, before in self._before.items():
            self._write(field, before)

    def _write(self, field: Field[Any, Any], numbers: Array) -> None:
        for line, values in enumerate(np.atleast_2d(numbers), field.column):
            self._table.numbers[line, self._rows] = values

    def _check(self, field: Field[Any, Any], array: Array) -> None:
        kind = self._kind
        total = np.einsum("ij->" if array.ndim == 2 else "i->", array)  # the quickest way to see them all
        if not math.isfinite(total):
            for index, *_ in np.argwhere(~np.isfinite(array))[:1]:
                where = f"{kind.__name__}.{field.name} of entity {self.entities[index]}"
                raise ValueError(f"{where} is not finite; look for a division by zero")
        if array.size and isinstance(field, Number | Integer | Flag | Paint):
            for extreme in (float(array.min()), float(array.max())):
                field.accept(kind, (extreme,) * 3 if isinstance(field, Paint) else extreme)
