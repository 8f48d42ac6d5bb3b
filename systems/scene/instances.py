"""Numbers a scene's instances, batch by batch, so that one which comes or goes disturbs few others."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from tain.core.arrays import widened
from tain.core.maths import Array
from tain.systems.scene.batches import Batch
from tain.systems.scene.looks import Looks

_CLUSTERS = 256  # about how many groups of instances are culled one by one
_TAIL = 1024  # instances that are renumbered without a second thought
_NONE = np.zeros(0, int)


@dataclass(slots=True, eq=False)
class _Region:
    """A batch's numbers. `rank` is its largest size and its oldest entity."""

    batch: Batch
    holes: Array = field(default_factory=lambda: _NONE)
    rank: tuple[float, int] = (0.0, 0)


class Instances:
    """Each batch has a region of numbers, with room to grow at its end.

    A batch lists its instances by age, so that a picture does not depend on the past. Only where that would renumber
    very many does one leave a hole when it goes, or join at the end.

    Attributes:
        batches: In the order of drawing. A new list whenever that or any batch's room changes.
        rows: The world's row of each instance, or -1 where there is none.
        numbers: The instance of each of the world's rows, or -1.
        leaders: The first instance of each one's cluster.
        step: The most instances in a cluster.
        holes: How many there are.
        twins: The last of the batches, each of which draws a second time the row that it has here.
    """

    def __init__(self, looks: Looks, twins: int) -> None:
        """Number all that is drawn, and leave room for some twins."""
        self.twins: dict[Batch, int] = {}
        self._looks, self.holes = looks, 0
        rows = looks.codes.nonzero()[0]
        rows = rows[np.lexsort([looks.ids[rows], looks.codes[rows]])]
        codes, starts = np.unique(looks.codes[rows], return_index=True)
        groups = dict(zip(codes.tolist(), np.split(rows, starts[1:]), strict=False))
        for code in looks.batches.keys() - groups.keys():
            looks.drop(code)
        rooms = {code: _room(looks.batches[code], len(group) // 4 + len(group)) for code, group in groups.items()}
        capacity = sum(rooms.values()) * 9 // 8 + 32 + twins
        self.rows, self.numbers = np.full(capacity, -1), np.full(len(looks.codes), -1)
        self.leaders, self._codes, self._ids = np.zeros((3, capacity), int)
        self._sizes = np.zeros(capacity)
        self.step, self._total, self._used = max(len(rows) // _CLUSTERS, 1), len(rows), 0
        self._free: dict[int, list[int]] = defaultdict(list)  # the starts of regions that were given up, by their room
        self._regions = {code: _Region(looks.batches[code]) for code in groups}
        for code, group in groups.items():
            self._allot(looks.batches[code], code, rooms[code])
            self._write(self._regions[code], looks.batches[code].first, group)
        self.batches: list[Batch] = []
        self._sort(moved=True)

    def regroup(self, rows: Array, stale: Array) -> list[Batch] | None:
        """Follow rows that have left or joined batches, marking the `stale` instances.

        Returns the batches that have changed, or None if it is time to number everything anew.
        """
        looks = self._looks
        self.numbers = widened(self.numbers, len(looks.codes), -1)
        leaving, joining = self.numbers[rows], rows[looks.codes[rows] != 0]
        leaving = leaving[leaving >= 0]
        self._total += len(joining) - len(leaving)
        if len(rows) > _TAIL + self._total // 2 or not self.step // 2 <= self._total // _CLUSTERS <= 2 * self.step:
            return None
        self.numbers[rows], self.rows[leaving], stale[leaving] = -1, -1, True
        holes, arrivals = _by_code(leaving, self._codes[leaving]), _by_code(joining, looks.codes[joining])
        changed, moved = [], False
        for code in sorted(holes.keys() | arrivals.keys()):
            region = self._regions.get(code) or self._regions.setdefault(code, _Region(looks.batches[code]))
            batch, room = region.batch, region.batch.room
            if not self._revise(code, holes.get(code, _NONE), arrivals.get(code, _NONE), stale):
                return None
            changed.append(batch)
            moved |= batch.room != room
        self._sort(moved)
        return changed

    def set_twins(self, twins: dict[Batch, int], stale: Array) -> bool:
        """Have these twins in place of the last, marking the `stale` instances. Returns whether there was room."""
        for twin in self.twins.keys() - twins.keys():
            self._free[1].append(twin.first)
            self.rows[twin.first], stale[twin.first], twin.room = -1, True, 0
        for twin, row in twins.items():
            if twin not in self.twins and not self._allot(twin, 0, 1):
                return False
            self.rows[twin.first], twin.count = row, 1
        self.twins = twins
        self._sort(moved=True)
        return True

    def _revise(self, code: int, new_holes: Array, arrivals: Array, stale: Array) -> bool:
        """Write one batch's tail again. Returns whether there was room."""
        region, ids = self._regions[code], self._looks.ids
        batch = region.batch
        start = end = batch.first + batch.count
        holes = np.concatenate([region.holes, new_holes])
        holes.sort()
        if len(holes) and (batch.deforms or end - holes.item(0) <= _TAIL):
            start = holes.item(0)
        elif len(holes):
            # Closing holes costs a few instances' renumbering for each, and the rest wait until that is so.
            worth = end - holes <= _TAIL + 4 * np.arange(len(holes), 0, -1)
            start = int(holes[worth].min(initial=end))
        if len(arrivals):
            tail = max(end - _TAIL, batch.first)
            younger = (self._ids[tail:start] > min(ids[arrivals].tolist())).nonzero()[0]
            start = tail + younger.item(0) if len(younger) else start
        left = int(holes.searchsorted(start))
        if batch.count - (len(holes) - left) + len(arrivals) > batch.room:
            start, left = batch.first, 0
        kept = self.rows[start:end]
        rows = np.concatenate([kept[kept >= 0], arrivals])
        self.holes, region.holes = self.holes + left - len(region.holes), holes[:left]
        self.rows[start:end], stale[start:end] = -1, True
        if start == batch.first and not 0 < len(rows) <= batch.room:
            if batch.room:
                self._free[batch.room].append(batch.first)
            if not len(rows):
                batch.room = 0
                del self._regions[code]
                self._looks.drop(code)
                return True
            if not self._allot(batch, code, _room(batch, 1 << len(rows).bit_length())):
                return False
            start = batch.first
        self._write(region, start, rows[ids[rows].argsort()])
        stale[start : start + len(rows)] = True
        return True

    def _allot(self, batch: Batch, code: int, room: int) -> bool:
        """Give a batch a new region, if there is one."""
        if self._free[room]:
            first = self._free[room].pop()
        elif self._used + room <= len(self.rows):
            first, self._used = self._used, self._used + room
        else:
            return False
        batch.first, batch.room = first, room
        self._codes[first : first + room] = code
        self.leaders[first : first + room] = first + np.arange(room) // self.step * self.step
        return True

    def _write(self, region: _Region, start: int, rows: Array) -> None:
        """Have a batch end with these rows, from an instance on."""
        batch, end = region.batch, start + len(rows)
        self.rows[start:end], self.numbers[rows] = rows, np.arange(start, end)
        self._ids[start:end], self._sizes[start:end] = self._looks.ids[rows], self._looks.shapes[3, rows]
        batch.count = end - batch.first
        region.rank = np.maximum.reduce(self._sizes[batch.first : end]).item(), self._ids.item(batch.first)

    def _sort(self, moved: bool) -> None:
        """Small things go first, since they hide large ones. Then by age, as handles differ from run to run."""
        batches = [region.batch for region in sorted(self._regions.values(), key=lambda region: region.rank)]
        batches += self.twins
        if moved or batches != self.batches:
            self.batches = batches
            for number, batch in enumerate(batches):
                batch.number = number


def _room(batch: Batch, wanted: int) -> int:
    return wanted if batch.entity is None else 1


def _by_code(values: Array, codes: Array) -> dict[int, Array]:
    distinct = set(codes.tolist())
    if len(distinct) < 2:
        return dict.fromkeys(distinct, values)
    order = codes.argsort()
    ordered = sorted(distinct)
    return dict(zip(ordered, np.split(values[order], codes[order].searchsorted(ordered[1:])), strict=True))
