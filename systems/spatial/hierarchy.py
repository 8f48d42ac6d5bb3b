"""Which row hangs from which, for all entities at once."""

from __future__ import annotations

import numpy as np

from tain.components.transform import Parent
from tain.core.arrays import widened
from tain.core.maths import Array
from tain.core.table import Writes
from tain.core.world import World

_FEW = 256  # new children, whose parents it is quicker to look up one by one


class Hierarchy:
    """The rows of children and of their parents, generation by generation."""

    def __init__(self, world: World) -> None:
        self.generations: list[tuple[Array, Array]] = []
        self.parent_rows: Array = np.zeros(0, int)  # -1 where there is none; it may end before the last rows
        self._stamp: object = None
        self._writes = Writes()

    def update(self, world: World) -> Hierarchy:
        stamp = world.stamp(Parent)
        if stamp == self._stamp:
            return self
        self._stamp, self.generations = stamp, []
        if not world.having(Parent):
            self.parent_rows = np.zeros(0, int)
            self._writes.forget()
            return self
        table, ids = world.table(Parent), world.row_entities
        children, written = np.flatnonzero(table.present), self._writes.take(table)
        if written is None or len(written) > _FEW:
            by_id, self.parent_rows = np.argsort(ids, kind="stable"), np.full(len(ids), -1)
            self.parent_rows[children] = by_id[np.searchsorted(ids[by_id], table["entity"][children].astype(np.int64))]
        else:
            self.parent_rows = widened(self.parent_rows, len(ids), -1).copy()
            found = map(world.find, table["entity"][written].astype(np.int64).tolist())
            self.parent_rows[written] = [-1 if parent is None else parent.row for parent in found]
        waiting, parents = table.present.copy(), self.parent_rows[children]
        while len(children):
            ready = ~waiting[parents]
            self.generations.append((children[ready], parents[ready]))
            waiting[children[ready]] = False
            children, parents = children[~ready], parents[~ready]
        return self

    def pass_down(self, marks: Array) -> Array:
        """Mark the descendants of marked rows too, in place."""
        for children, parents in self.generations:
            marks[children] |= marks[parents]
        return marks

    def summed(self, column: Array, rows: Array) -> Array:
        """For some rows, the sum of a column's entries for them and their ancestors."""
        sums, places = column[rows], np.arange(len(rows))
        for _ in self.generations:
            self.parent_rows = widened(self.parent_rows, len(column), -1)
            rows = self.parent_rows[rows]
            places, rows = places[rows >= 0], rows[rows >= 0]
            sums[places] += column[rows]
        return np.asarray(sums)


def hierarchy(world: World) -> Hierarchy:
    """A world's parents and children, as of now."""
    return world.derived(Hierarchy).update(world)
