"""Poses part of the way through a step, for drawing."""

from __future__ import annotations

import numpy as np

from tain.components.transform import Parent, Transform
from tain.core.arrays import widened
from tain.core.columns import picked, rows_of
from tain.core.maths import POSE, Array
from tain.core.table import Writes
from tain.core.world import World
from tain.systems.spatial.transforms import Poses

_POSE_PARTS = (slice(0, 3), slice(3, 7), slice(7, 10))  # the first lines of the Transform table


class Interpolation:
    """Remembers what the last step moved, so that a frame can be drawn part of the way through it.

    Call `before` and `after` around a step. What was spawned or teleported in it, or set since, is drawn where it is.
    """

    def __init__(self) -> None:
        self._writes = Writes()
        self._start: Array = np.zeros((POSE + 1, 0))  # each row's pose and its count of teleports
        self._start_ids: Array = np.zeros(0, int)
        self.forget()

    def forget(self) -> None:
        """Draw everything where it is until the next step, as after a rewind."""
        self._rows: Array = np.zeros(0, int)
        self._start_parents: Array | None = None

    def before(self, world: World) -> None:
        """Note the poses that a step starts from."""
        self._note(world, self._written(world))
        self._start_parents = world.table(Parent)["entity"][: world.row_count].copy()

    def _written(self, world: World) -> Array:
        table = world.table(Transform)
        self._start, self._start_ids = (widened(each, len(table.present)) for each in (self._start, self._start_ids))
        return self._writes.take_mask(table)[: world.row_count]

    def _note(self, world: World, written: Array) -> None:
        rows = rows_of(written)
        self._start[:, rows] = picked(world.table(Transform).numbers[: POSE + 1], rows)
        self._start_ids[rows] = world.row_entities[rows]

    def after(self, world: World) -> None:
        """Note the poses that it ended with."""
        self._rows = np.zeros(0, int)
        if self._start_parents is None:
            return
        written, numbers = self._written(world), world.table(Transform).numbers
        moved = written[: len(self._start_parents)].copy()
        rows = rows_of(moved)
        start, end = picked(self._start, rows), picked(numbers[: POSE + 1], rows)
        same = (self._start_ids[rows] == world.row_entities[rows]) & (start[POSE] == end[POSE])
        same &= self._start_parents[rows] == world.table(Parent)["entity"][rows]
        moved[rows] = same & (start != end).any(0)
        self._rows = np.flatnonzero(moved)
        self._from, self._to = self._start[:POSE].take(self._rows, 1), numbers[:POSE].take(self._rows, 1)
        self._from[3:7] *= np.where((self._from[3:7] * self._to[3:7]).sum(0) < 0, -1, 1)  # the short way round
        self._note(world, written)

    def poses(self, world: World, share: float) -> Poses | None:
        """Local poses `share` of the way through the last step; None if they are just the world's own."""
        if not len(self._rows) or share >= 1 or self._rows[-1] >= world.row_count:
            return None
        now = world.table(Transform).numbers[:POSE].take(self._rows, 1)
        between = self._to + (self._from - self._to) * (1 - share)
        for part in _POSE_PARTS:
            np.copyto(now[part], between[part], where=(now[part] == self._to[part]).all(0))
        return Poses(self._rows, now)
