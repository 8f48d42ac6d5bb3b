"""Which pairs of colliders are worth a close look, for all of them at once."""

from collections.abc import Iterator

import numpy as np

from tain.core.maths import Array

_FEW_PAIRS = 100_000  # up to which comparing them all is quicker than sorting
_PAIRS_AT_ONCE = 1 << 18  # bounds the memory that a crowd takes


def overlapping(low: Array, high: Array, some: Array, others: Array) -> Array:
    """Pairs of box numbers, shaped (2, pairs), one from `some` and one from `others`, that overlap.

    The corners are shaped (3, boxes). Many boxes are sorted along the axis where they are most spread out, and only
    those that overlap along it are compared. A pair may come twice, and either way round.
    """
    if len(some) * len(others) <= _FEW_PAIRS:
        meet = low.take(some, 1)[:, :, None] <= high.take(others, 1)[:, None]
        meet &= high.take(some, 1)[:, :, None] >= low.take(others, 1)[:, None]
        a, b = np.divmod(np.flatnonzero(meet[0] & meet[1] & meet[2]), len(others))
        return np.array([some[a], others[b]])
    found, axis = [], int(low.std(1).argmax())
    for outer, inner in ((some, others), (others, some)):
        for a, b in _starting_within(low[axis], high[axis], outer, inner):
            for other_axis in (axis - 1, axis - 2):
                lows, highs = low[other_axis], high[other_axis]
                meet = (lows[a] <= highs[b]) & (lows[b] <= highs[a])
                a, b = a[meet], b[meet]
            found.append(np.array([a, b]))
    return np.concatenate(found, 1)


def _starting_within(low: Array, high: Array, outer: Array, inner: Array) -> Iterator[tuple[Array, Array]]:
    """Batches of pairs in which the inner interval starts inside the outer."""
    inner = inner[np.argsort(low[inner])]
    starts = low[inner]
    firsts = np.searchsorted(starts, low[outer], "left")
    counts = np.searchsorted(starts, high[outer], "right") - firsts
    batches = counts.cumsum() // _PAIRS_AT_ONCE
    cuts = [0, *(np.flatnonzero(batches[1:] != batches[:-1]) + 1).tolist(), len(outer)]
    for batch in map(slice, cuts, cuts[1:]):
        count = counts[batch]
        places = np.arange(count.sum()) + (firsts[batch] - count.cumsum() + count).repeat(count)
        yield outer[batch].repeat(count), inner[places]
