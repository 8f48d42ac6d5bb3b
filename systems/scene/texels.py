"""An array for the device, which remembers what was written so that only that is uploaded."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from tain.core.columns import Rows
from tain.core.maths import Array

_SMALL = 128 * 1024  # bytes, which are quicker to upload than to look through
_GAP = 256  # rows between two spans, below which they are one
_MOST_SPANS = 16


class Texels:
    """Rows of floats.

    Attributes:
        array: Another view of the same memory after each write, so that `is` tells whether anything has changed.
    """

    def __init__(self, array: Array) -> None:
        self.array = array
        self._taken: Array | None = None
        self._written: Array | None = np.zeros(len(array), bool) if array.nbytes > _SMALL else None

    def write(self, rows: Rows | int, values: ArrayLike, columns: slice | int = slice(None)) -> None:
        """Set some rows."""
        self.array[rows, columns] = values
        self.array = self.array[:]
        if self._written is not None:
            self._written[rows] = True

    def take_spans(self, held: Array | None) -> list[slice] | None:
        """The rows in which a copy of the array that was `held` differs, or None for all. It must be brought up."""
        known, self._taken = held is self._taken and held is not None, self.array
        if self._written is None:
            return None
        worth_it = known and 2 * np.count_nonzero(self._written) <= len(self._written)
        rows = self._written.nonzero()[0] if worth_it else None
        self._written[:] = False
        if rows is None:
            return None
        if not len(rows):
            return []
        breaks = (rows[1:] - rows[:-1] > _GAP).nonzero()[0]
        breaks = breaks[:0] if len(breaks) >= _MOST_SPANS else breaks
        starts, lasts = [rows.item(0), *rows[breaks + 1].tolist()], [*rows[breaks].tolist(), rows.item(-1)]
        return [slice(start, last + 1) for start, last in zip(starts, lasts, strict=True)]
