"""One array of texels for all that rays read, since a shader has few samplers."""

from __future__ import annotations

from collections.abc import Hashable, Mapping

import numpy as np

from tain.core.maths import Array
from tain.systems.tracing.errors import UntraceableError


class Heap:
    """Blocks of texels by key.

    Attributes:
        texels: Rows of four integers, or of floats' bits. A new array whenever the blocks have been moved.
        written: The rows that have been set since this was last emptied.
    """

    def __init__(self, most: int) -> None:
        self.texels: Array = np.zeros((0, 4), np.int32)
        self.written: list[slice] = []
        self._most, self._used = most, 0
        self._blocks: dict[Hashable, slice] = {}

    def reserve(self, sizes: Mapping[Hashable, int]) -> None:
        """Have room for just these blocks. Those that had enough keep what they hold."""
        needed = sum(sizes.values())
        if needed > self._most:
            raise UntraceableError(
                f"its meshes take {needed >> 16:,} MB as rays need them, and the limit is {self._most >> 16:,}"
            )
        old = self._blocks
        kept = {key: old[key] for key, size in sizes.items() if key in old and old[key].stop - old[key].start >= size}
        new = {key: size for key, size in sizes.items() if key not in kept}
        self._blocks = kept
        if self._used + sum(new.values()) > len(self.texels) or len(self.texels) > 4 * needed + 65536:
            before, self.texels = self.texels, np.zeros((min(needed * 5 // 4 + 16384, self._most), 4), np.int32)
            self._blocks, self._used = {}, 0
            for key, block in kept.items():
                self._allot(key, sizes[key])
                self.texels[self._blocks[key]] = before[block][: sizes[key]]
        for key, size in new.items():
            self._allot(key, size)

    def address(self, key: Hashable) -> int:
        """Where a block starts."""
        return int(self._blocks[key].start)

    def write(self, key: Hashable, texels: Array) -> None:
        """Fill a block."""
        rows = slice(self.address(key), self.address(key) + len(texels))
        if not np.array_equal(self.texels[rows], texels):
            self.texels[rows] = texels
            self.written.append(rows)

    def _allot(self, key: Hashable, size: int) -> None:
        self._blocks[key] = slice(self._used, self._used + size)
        self._used += size
