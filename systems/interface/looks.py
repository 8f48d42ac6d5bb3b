"""Draws one widget as quads. A quad is twelve floats: a pen, a cell of the atlas or a shape, and a paint."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence

from tain.assets.text import ALIGNMENTS, TextLayout, lay_out_text, load_font
from tain.assets.text.glyphs import place_glyphs
from tain.components.form import Button, Checkbox, Control, Slider, TextField
from tain.components.ui import Image, Panel, Text
from tain.systems.interface import box as parts
from tain.systems.interface.box import Box
from tain.systems.interface.editing import scroll_of, shaped
from tain.systems.interface.glyph_atlas import GlyphAtlas

PLATE, RING, PICTURE = -1, -2, -3  # in place of a glyph's column in the atlas; see widget.glsl

_DISABLED = 0.4  # the opacity of a control that cannot be used
_PLACEHOLDER, _SELECTION, _HALO = 0.45, 0.75, 0.45  # opacities
_RADIUS, _TRACK, _TICK_RADIUS, _HALO_WIDTH = 0.45, 0.3, 0.28, 0.2  # ems
_SUNKEN = 0.55  # a text field's share of its background's brightness
_BACKED = 0.3  # behind a panel at least this opaque, text needs no shadow
_OVERHANG = 2  # ems from its pen within which a glyph is taken to lie
_PEN, _PAINT, _QUAD = struct.Struct("2f"), struct.Struct("4f"), struct.Struct("12f")

Place = tuple[int, int, int, int]  # left, top, width and height, in pixels
Bounds = tuple[float, float, float, float]  # left, top, right and bottom


class Brush:
    """Makes quads at a pixel ratio, leaving out what lies beyond some bounds."""

    def __init__(self, atlas: GlyphAtlas, ratio: float, bounds: Bounds) -> None:
        self._atlas, self._ratio, self._bounds = atlas, ratio, bounds

    def quads(self, box: Box) -> bytes:
        """A box's own, back to front."""
        widget, ratio, opacity = box.widget, self._ratio, box.shown
        # On whole pixels, which is what keeps edges and letters crisp.
        place = (round(box.left * ratio), round(box.top * ratio), round(box.width * ratio), round(box.height * ratio))
        (left, top, width, height), bounds = place, self._bounds
        if left >= bounds[2] or top >= bounds[3] or left + width <= bounds[0] or top + height <= bounds[1]:
            return b""
        if isinstance(widget, Text) and box.text:
            size, shadow = widget.size * ratio, _needs_shadow(box, widget)
            return self._letters(box.text, size, box.align, place, (*widget.color, opacity), shadow)
        if isinstance(widget, Panel):
            return _shape(place, 0 if widget.fill else widget.radius * ratio, widget.color, opacity * widget.opacity)
        if isinstance(widget, Image):
            return _shape(place, widget.radius * ratio, widget.color, opacity, PICTURE)
        assert isinstance(widget, Control)
        em, opacity = widget.size * ratio, opacity * (1 if widget.enabled else _DISABLED)
        if isinstance(widget, Slider):
            return _slider(widget, place, em, opacity)
        if isinstance(widget, Checkbox):
            return self._checkbox(box, widget, place, opacity)
        if isinstance(widget, TextField):
            return self._text_field(box, widget, place, opacity)
        assert isinstance(widget, Button) and box.text
        plate = _shape(place, em * _RADIUS, widget.highlight if _is_lit(widget) else widget.background, opacity)
        return plate + self._letters(box.text, em, box.align, place, (*widget.color, opacity))

    def _checkbox(self, box: Box, checkbox: Checkbox, place: Place, opacity: float) -> bytes:
        assert box.text
        (left, top, width, height), em, paint = place, checkbox.size * self._ratio, (*checkbox.color, opacity)
        side, indent = round(parts.TICK_BOX * em), round((parts.TICK_BOX + parts.TICK_GAP) * em)
        square, radius = (left, top + (height - side) // 2, side, side), _TICK_RADIUS * em
        quads = _halo(checkbox, square, radius, em, opacity)
        quads += _shape(square, radius, checkbox.highlight if checkbox.checked else checkbox.background, opacity)
        if checkbox.checked:
            tick = lay_out_text("\N{CHECK MARK}", math.inf, load_font(None, True))
            quads += self._letters(tick, 0.8 * em, "center", square, paint)
        words = (left + indent, top, width - indent, height)
        return quads + self._letters(box.text, em, "start", words, paint, _needs_shadow(box, checkbox))

    def _text_field(self, box: Box, field: TextField, place: Place, opacity: float) -> bytes:
        assert box.text
        (left, top, width, height), em = place, field.size * self._ratio
        inset, typing = round(parts.FIELD_PADDING[0] * em), field.focused and field.enabled
        origin, window = (
            left + inset - round(scroll_of(box, field) * em),
            (left + inset // 2, left + width - inset // 2),
        )
        line_height = round(box.text.height * em)
        line_top, inside = top + (height - line_height) // 2, b""
        if typing and field.selection:
            for start, end in shaped(field)[1].stretches(*sorted((field.caret, field.mark))):
                start, end = max(origin + round(start * em), window[0]), min(origin + round(end * em), window[1])
                inside += _shape((start, line_top, end - start, line_height), 0, field.highlight, opacity * _SELECTION)
        paint = (*field.color, opacity * (1 if field.text else _PLACEHOLDER))
        seen = Brush(self._atlas, self._ratio, (window[0], self._bounds[1], window[1], self._bounds[3]))
        inside += _clipped(seen._letters(box.text, em, "left", (origin, top, 0, height), paint), *window)
        if typing and not field.blinking:
            caret = (
                shaped(field)[1].caret(field.caret) if field.text else box.text.width * box.text.lines[0].right_to_left
            )
            thickness = max(round(em / 12), 1)
            bar = (origin + round(caret * em) - thickness // 2, line_top, thickness, line_height)
            inside += _shape(bar, 0, field.color, opacity)
        well = _shape(place, em * _RADIUS, [part * _SUNKEN for part in field.background], opacity)
        rim = field.highlight if typing or _is_lit(field) else field.background
        halo = _halo(field, place, em * _RADIUS, em, opacity) if typing else b""
        return halo + well + _shape(place, em * _RADIUS, rim, opacity, RING) + inside

    def _letters(
        self, text: TextLayout, size: float, align: str, place: Place, color: Sequence[float], shadowed: bool = False
    ) -> bytes:
        """The shadows and then the ink, so that no letter's shadow falls on its neighbour."""
        left, top, width, height = place
        left += round((width - text.width * size) * ALIGNMENTS.get(align, 0))
        top += (height - math.ceil(text.height * size) + 1) // 2
        spread = round(2 * self._ratio + size / 12) if shadowed else 0
        paint, black = _PAINT.pack(*color), _PAINT.pack(0, 0, 0, color[3])
        reach, pack_pen, atlas = _OVERHANG * size, _PEN.pack, self._atlas
        shadows: list[bytes] = []
        inks: list[bytes] = []
        x0, y0, x1, y1 = self._bounds
        cropped = left < x0 or top < y0 or left + text.width * size > x1 or top + height > y1
        x0, y0, x1, y1 = x0 - reach, y0 - reach, x1 + reach, y1 + reach
        for strike, placed in place_glyphs(text, size, align, left, top):
            if cropped:  # so that a long or huge text takes no room in the atlas for what is not seen
                placed = [(glyph, x, y) for glyph, x, y in placed if x0 < x < x1 and y0 < y < y1]
            cells = atlas.cells[strike, spread]
            for glyph, x, y in placed:
                ink, shadow = cells.get(glyph) or atlas.add(strike, spread, glyph)
                if ink:
                    pen = pack_pen(x, y)
                    inks += pen, ink, paint
                    if shadow:
                        shadows += pen, shadow, black
        return b"".join(shadows + inks)


def _slider(slider: Slider, place: Place, em: float, opacity: float) -> bytes:
    left, top, width, height = place
    # Both are as odd or even as the height, so that they share its middle.
    side, thickness = (height - 2 * round((height - share * em) / 2) for share in (parts.KNOB, _TRACK))
    share = (slider.value / 2 - slider.low / 2) / (slider.high / 2 - slider.low / 2 or 1)
    along, track_top = round((width - side) * share), top + (height - thickness) // 2
    knob = (left + along, top + (height - side) // 2, side, side)
    quads = _shape((left, track_top, width, thickness), em, slider.background, opacity)
    quads += _shape((left, track_top, along + side // 2, thickness), em, slider.highlight, opacity)
    return quads + _halo(slider, knob, em, 1.5 * em, opacity) + _shape(knob, em, slider.color, opacity)


def _halo(control: Control, place: Place, radius: float, em: float, opacity: float) -> bytes:
    """The glow around the part of a control that is chosen."""
    (left, top, width, height), spread = place, max(round(_HALO_WIDTH * em), 1)
    around = (left - spread, top - spread, width + 2 * spread, height + 2 * spread)
    pale = [0.3 + 0.7 * part for part in control.highlight]
    return _shape(around, radius + spread, pale, opacity * _HALO) if _is_lit(control) else b""


def _is_lit(control: Control) -> bool:
    return control.lit and control.enabled


def _needs_shadow(box: Box, widget: Text | Checkbox) -> bool:
    if max(widget.color) <= 0.5 or (isinstance(widget, Text) and not widget.shadow):
        return False
    return box.parent is None or not any(
        isinstance(panel.widget, Panel) and panel.widget.opacity >= _BACKED for panel in box.panels()
    )


def _shape(place: Place, radius: float, color: Sequence[float], opacity: float, kind: int = PLATE) -> bytes:
    """A rounded box, whose corners the shader cuts."""
    left, top, width, height = place
    if not (width > 0 and height > 0 and opacity):
        return b""
    radius = max(min(radius, width / 2, height / 2), 0.5)
    return _QUAD.pack(left, top, 0, 0, width, height, kind, radius, *color, opacity)


def _clipped(glyphs: bytes, left: int, right: int) -> bytes:
    """Glyphs without their columns of pixels that lie outside these."""
    kept = []
    for x, y, corner, rise, width, height, column, *rest in _QUAD.iter_unpack(glyphs):
        cut = max(left - x - corner, 0)
        if (width := min(width, right - x - corner) - cut) > 0:
            kept.append(_QUAD.pack(x, y, corner + cut, rise, width, height, column + cut, *rest))
    return b"".join(kept)
