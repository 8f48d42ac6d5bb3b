"""Which boxes overlap which, and so which colliders are worth a close look. Corners are shaped (3, boxes)."""

from collections.abc import Iterator

import numpy as np

from tain.assets.bvh import BoxTree, overlaps
from tain.core.arrays import joined_ranges, widened
from tain.core.maths import Array

_FEW_PAIRS = 20_000  # up to which comparing them all is quicker than sorting
_PAIRS_AT_ONCE = 1 << 18  # bounds the memory that a crowd takes
_SETTLING_STEPS = 30  # for which a box must hold still to be worth a place in the tree
_FEW_SETTLED = 256


class BoxIndex:
    """The boxes of a world's rows: a tree of those that hold still, and a list of the rest.

    Which of the two a box is in changes only how quickly it is found.
    """

    def __init__(self) -> None:
        self._tree: BoxTree | None = None
        self._tree_rows: Array = np.zeros(0, int)
        self._in_tree: Array = np.zeros(0, bool)
        self._loose: Array = np.zeros(0, int)
        self._still_from: Array = np.zeros(0)
        self._steps = 0

    def note(self, rows: Array, active: Array, restless: Array) -> None:
        """Take it that some rows have changed. Both masks cover all rows; what is `restless` stays out of the tree."""
        self._in_tree, self._still_from = widened(self._in_tree, len(active)), widened(self._still_from, len(active))
        self._in_tree[rows] = False
        self._still_from[rows] = np.where(restless[rows], np.inf, self._steps + _SETTLING_STEPS if self._steps else 0)
        loose = np.zeros(len(active), bool)
        loose[self._loose] = loose[rows] = True
        self._loose = np.flatnonzero(loose & active)

    def tidy(self, low: Array, high: Array) -> None:
        """Count a step, and build the tree anew if many boxes have come to rest outside it."""
        self._steps += 1
        settled = self._still_from[self._loose] <= self._steps
        if self._tree is not None and np.count_nonzero(self._in_tree) <= _FEW_SETTLED / 2:  # as when a pile wakes
            self._loose = np.union1d(self._loose, np.flatnonzero(self._in_tree))
            self._tree, self._tree_rows, self._in_tree[:] = None, np.zeros(0, int), False
        elif np.count_nonzero(settled) > _FEW_SETTLED + len(self._tree_rows) / 16:
            self._in_tree[self._loose[settled]] = True
            self._loose, self._tree_rows = self._loose[~settled], np.flatnonzero(self._in_tree)
            self._tree = BoxTree(np.array([low.take(self._tree_rows, 1), high.take(self._tree_rows, 1)]))

    def search(self, low: Array, high: Array, row_low: Array, row_high: Array, among: Array) -> tuple[Array, Array]:
        """Each overlap of a given box with that of a row in a mask: the box's number and the row, in no order."""
        loose = self._loose[among[self._loose]]
        asked, places = overlapping_pairs(low, high, row_low.take(loose, 1), row_high.take(loose, 1))
        if self._tree is None:
            return asked, loose[places]
        also_asked, leaves = self._tree.overlapping(low, high)
        rows = self._tree_rows[leaves]
        current = self._in_tree[rows] & among[rows]
        return np.concatenate([asked, also_asked[current]]), np.concatenate([loose[places], rows[current]])


def overlapping_pairs(low: Array, high: Array, other_low: Array, other_high: Array) -> tuple[Array, Array]:
    """Each overlap of one of some boxes with one of some others, as their numbers.

    Many boxes are sorted along the axis where they are most spread out, and only those that overlap along it are
    compared.
    """
    count, other_count = low.shape[1], other_low.shape[1]
    if count * other_count <= _FEW_PAIRS or min(count, other_count) <= 8:
        return overlaps(low, high, other_low[:, None], other_high[:, None])
    axis = int(np.minimum(low.std(1), other_low.std(1)).argmax())
    found = []
    forward = _starting_within(low[axis], high[axis], other_low[axis], ties=True)
    backward = (pair[::-1] for pair in _starting_within(other_low[axis], other_high[axis], low[axis], ties=False))
    for batches in (forward, backward):
        for a, b in batches:
            for across in (2 - axis, 1) if axis != 1 else (0, 2):
                meet = (low[across][a] <= other_high[across][b]) & (other_low[across][b] <= high[across][a])
                a, b = a[meet], b[meet]
            found.append(np.array([a, b]))
    a, b = np.concatenate(found, 1)
    return a, b


def _starting_within(low: Array, high: Array, starts: Array, ties: bool) -> Iterator[tuple[Array, Array]]:
    """Batches of pairs of an interval and a start that lies inside it; with `ties`, at its low end too."""
    order = np.argsort(starts)
    firsts = np.searchsorted(starts[order], low, "left" if ties else "right")
    counts = np.searchsorted(starts[order], high, "right") - firsts
    batches = counts.cumsum() // _PAIRS_AT_ONCE
    cuts = [0, *(np.flatnonzero(batches[1:] != batches[:-1]) + 1).tolist(), len(low)]
    for batch in map(slice, cuts, cuts[1:]):
        count = counts[batch]
        yield np.arange(batch.start, batch.stop).repeat(count), order[joined_ranges(firsts[batch], count)]
