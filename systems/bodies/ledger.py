"""What Rapier has been told about each row of a world."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import rapier3d as rapier

from tain.core.arrays import widened
from tain.core.maths import Array

_IN_ALL = {"id": 1, "handle": 2}


class Ledger:
    """Named lines of numbers with an entry for each row, and each row's rigid body. An `id` of 0 marks a free row.

    Telling Rapier what it knows already changes how it goes on. So it hears only what differs from these numbers,
    which are rewound along with it: a replay then tells it just what the first run did.
    """

    def __init__(self, widths: Mapping[str, int], physics: rapier.PhysicsWorld) -> None:
        self._physics, self._lines, first = physics, dict[str, int | slice](), 0
        for name, width in {**_IN_ALL, **widths}.items():
            self._lines[name], first = first if width == 1 else slice(first, first + width), first + width
        self.numbers: Array = np.zeros((first, 0))
        self.rigid: Array = np.zeros(0, object)
        self._row_at: Array = np.zeros(1, int)  # by a handle's index, plus one; the last entry is always 0

    def __getitem__(self, name: str) -> Array:
        """A view, shaped (rows,) or (width, rows)."""
        return self.numbers[self._lines[name]]

    def make_room(self, count: int) -> None:
        self.numbers, self.rigid = widened(self.numbers, count), widened(self.rigid, count)

    def add(self, row: int, entity: int, builder: rapier.RigidBodyBuilder) -> None:
        handle = self._physics.add_body(builder)
        self.numbers[:3, row] = entity, handle.index, handle.generation
        self._index(row, handle)

    def remove(self, row: int) -> None:
        handle = self.handle(row)
        self._physics.remove_body(handle)
        self.numbers[:, row], self.rigid[row], self._row_at[handle.index] = 0, None, 0

    def handle(self, row: int) -> rapier.RigidBodyHandle:
        return rapier.RigidBodyHandle(int(self.numbers.item(1, row)), int(self.numbers.item(2, row)))

    def rows_at(self, indices: Array) -> Array:
        """The rows for those of some handles' indices that are this ledger's."""
        rows = self._row_at.take(indices, mode="clip")
        return np.asarray(rows[rows > 0] - 1)

    def in_order(self, rows: Array) -> Array:
        """Rows in the order of their ids."""
        return np.asarray(rows[self["id"][rows].argsort()])

    def copy(self) -> tuple[Array, Array]:
        """The rows that are in use, and their numbers."""
        rows = np.flatnonzero(self["id"])
        return rows, self.numbers.take(rows, 1)

    def fill(self, rows: Array, numbers: Array) -> None:
        """Take up a `copy`."""
        self.make_room(rows.max(initial=0) + 1)
        self.numbers[:, rows] = numbers
        for row in rows.tolist():
            self._index(row, self.handle(row))

    def _index(self, row: int, handle: rapier.RigidBodyHandle) -> None:
        if handle.index + 1 >= len(self._row_at):
            self._row_at = widened(self._row_at, 2 * handle.index + 2)
        self.rigid[row], self._row_at[handle.index] = self._physics.rigid_bodies[handle], row + 1
