"""Turns a world's on-screen text, panels and buttons into quads, which one call draws."""

from __future__ import annotations

import math
import struct

import numpy as np

from tain.assets.text import ALIGNMENTS, TextLayout
from tain.assets.text.glyphs import place_glyphs
from tain.components.ui import Button, Lettered, Panel, Text
from tain.core.maths import Array
from tain.core.vector import Color
from tain.core.world import World
from tain.systems.interface.glyph_atlas import GlyphAtlas
from tain.systems.interface.layout import Box, layout

_DISABLED = 0.4  # the opacity of a button that cannot be used
_BUTTON_RADIUS = 0.45  # times the size of its words
_BACKED = 0.3  # behind a panel at least this opaque, text needs no shadow
_OVERHANG = 2  # ems from its pen within which a glyph is taken to lie
_SPARE_ROWS = 256  # of the atlas, that glyphs which are no longer in use may take

# A quad is twelve floats: a pen, a cell of the atlas, and a colour with its opacity. See widget.vert.
_PEN, _PAINT, _QUAD = struct.Struct("2f"), struct.Struct("4f"), struct.Struct("12f")
_NOT_A_GLYPH = -1

Place = tuple[int, int, int, int]  # left, top, width and height, in pixels


class WidgetQuads:
    """What is drawn of a world's widgets, for `World.derived`. A box's quads are made once."""

    def __init__(self, world: World) -> None:
        self.atlas = GlyphAtlas()
        self._rows_needed = 0  # by the picture that the atlas was started for
        self._size, self._ratio = (0, 0), 0.0
        self._boxes: list[Box] = []
        self._by_box: dict[Box, bytes] = {}
        self._quads: Array = np.zeros((0, 12), np.float32)

    def follow(self, world: World, size: tuple[int, int], pixel_ratio: float) -> Array:
        """The quads for a picture of `size` pixels, back to front: the same array until something changes."""
        boxes = layout(world, (size[0] / pixel_ratio, size[1] / pixel_ratio))
        if (size, pixel_ratio) != (self._size, self._ratio):
            self._size, self._ratio, self._by_box = size, pixel_ratio, {}
        elif boxes is self._boxes or not (boxes or self._boxes):
            return self._quads
        self._boxes = boxes
        self._make_missing()
        if self.atlas.overflowed or self.atlas.rows > 2 * self._rows_needed + _SPARE_ROWS:
            self.atlas, self._by_box = GlyphAtlas(), {}
            self._make_missing()
            self._rows_needed = self.atlas.rows
        self._quads = np.frombuffer(b"".join(self._by_box.values()), np.float32).reshape(-1, 12)
        return self._quads

    def _make_missing(self) -> None:
        known = self._by_box
        self._by_box = {box: known[box] if box in known else self._widget(box) for box in self._boxes}

    def _widget(self, box: Box) -> bytes:
        widget, ratio = box.widget, self._ratio
        # On whole pixels, which is what keeps edges and letters crisp.
        place = (round(box.left * ratio), round(box.top * ratio), round(box.width * ratio), round(box.height * ratio))
        left, top, width, height = place
        if left >= self._size[0] or top >= self._size[1] or left + width <= 0 or top + height <= 0:
            return b""
        opacity, quads = box.shown, b""
        if isinstance(widget, Panel):
            quads = _plate(place, 0 if widget.fill else widget.radius * ratio, widget.color, opacity * widget.opacity)
        elif isinstance(widget, Button):
            opacity *= 1 if widget.enabled else _DISABLED
            color = widget.highlight if widget.highlighted and widget.enabled else widget.background
            quads = _plate(place, widget.size * _BUTTON_RADIUS * ratio, color, opacity)
        if isinstance(widget, Lettered) and box.text:
            quads += self._letters(box, widget, box.text, place, opacity)
        return quads

    def _letters(self, box: Box, widget: Lettered, text: TextLayout, place: Place, opacity: float) -> bytes:
        """The shadows and then the ink, so that no letter's shadow falls on its neighbour."""
        left, top, width, height = place
        size = widget.size * self._ratio
        left += round((width - text.width * size) * ALIGNMENTS.get(box.align, 0))
        top += (height - math.ceil(text.height * size) + 1) // 2
        spread = round(2 * self._ratio + size / 12) if _needs_shadow(box) else 0
        paint, black = _PAINT.pack(*widget.color, opacity), _PAINT.pack(0, 0, 0, opacity)
        reach, pack_pen = _OVERHANG * size, _PEN.pack
        shadows: list[bytes] = []
        inks: list[bytes] = []
        cropped = left < 0 or top < 0 or left + text.width * size > self._size[0] or top + height > self._size[1]
        for strike, placed in place_glyphs(text, size, box.align, left, top):
            if cropped:  # so that a long or huge text takes no room in the atlas for what is not seen
                right, bottom = self._size[0] + reach, self._size[1] + reach
                placed = [(glyph, x, y) for glyph, x, y in placed if -reach < x < right and -reach < y < bottom]
            cells = self.atlas.cells[strike, spread]
            for glyph, x, y in placed:
                ink, shadow = cells.get(glyph) or self.atlas.add(strike, spread, glyph)
                if ink:
                    pen = pack_pen(x, y)
                    inks += pen, ink, paint
                    if shadow:
                        shadows += pen, shadow, black
        return b"".join(shadows + inks)


def _needs_shadow(box: Box) -> bool:
    text = box.widget
    if not (isinstance(text, Text) and text.shadow and max(text.color) > 0.5):
        return False
    return box.parent is None or not any(
        isinstance(panel.widget, Panel) and panel.widget.opacity >= _BACKED for panel in box.panels()
    )


def _plate(place: Place, radius: float, color: Color, opacity: float) -> bytes:
    """A rounded box, whose corners the shader cuts."""
    left, top, width, height = place
    if not (width > 0 and height > 0 and opacity):
        return b""
    radius = max(min(radius, width / 2, height / 2), 0.5)
    return _QUAD.pack(left, top, 0, 0, width, height, _NOT_A_GLYPH, radius, *color, opacity)
