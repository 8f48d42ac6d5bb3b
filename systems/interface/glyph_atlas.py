"""Packs the glyphs in use into one picture."""

from __future__ import annotations

import struct
from collections import defaultdict

import numpy as np

from tain.assets.text.glyphs import Bitmap, Strike, glyph_ink, glyph_shadow
from tain.core.limits import PICTURE_SIDE
from tain.core.maths import Array

_WIDTH = 4096
_CELL = struct.Struct("6f")


class GlyphAtlas:
    """Shelves of bitmaps that only grow. To be rid of glyphs, start another."""

    def __init__(self) -> None:
        self.rows = 1  # in use
        self.count = 0  # of glyphs
        self.overflowed = False
        self.cells: dict[tuple[Strike, int], dict[int, tuple[bytes, bytes]]] = defaultdict(dict)  # by spread, by glyph
        self._pixels = np.zeros((64, _WIDTH), np.uint8)
        self._left = self._top = 0

    @property
    def pixels(self) -> Array:
        """Coverage as bytes, top row first."""
        return self._pixels[: self.rows]

    def add(self, strike: Strike, spread: int, glyph: int) -> tuple[bytes, bytes]:
        """Make the `cells` of a glyph's ink, and of its shadow if that has a `spread`. A blank one is empty.

        A cell is six floats: its corner from the pen, its size, and its corner in the atlas.
        """
        ink = self._pack(glyph_ink(strike, glyph))
        shadow = self._pack(glyph_shadow(strike, glyph, spread)) if spread else b""
        self.cells[strike, spread][glyph] = ink, shadow
        self.count += 1
        return ink, shadow

    def _pack(self, bitmap: Bitmap) -> bytes:
        if not bitmap.alpha.size:
            return b""
        alpha = bitmap.alpha[:, :_WIDTH]
        height, width = alpha.shape
        left, top = (self._left, self._top) if self._left + width <= _WIDTH else (0, self.rows)
        if top + height > PICTURE_SIDE.most:
            self.overflowed = True
            return b""
        self._left, self._top, self.rows = left + width, top, max(self.rows, top + height)
        if self.rows > len(self._pixels):
            self._pixels = np.pad(
                self._pixels, ((0, min(2 * self.rows, PICTURE_SIDE.most) - len(self._pixels)), (0, 0))
            )
        self._pixels[top : top + height, left : left + width] = alpha
        return _CELL.pack(bitmap.left, bitmap.top, width, height, left, top)
