"""Draws single glyphs, and says at which pixels a layout's go."""

from __future__ import annotations

from itertools import repeat
from math import floor
from typing import NamedTuple

import numpy as np

from tain.assets.text.fonts import Font
from tain.assets.text.lines import ALIGNMENTS, TextLayout
from tain.assets.text.recent import Recent
from tain.core.maths import Array

_PHASES = 8  # places within a pixel at which a small glyph is drawn, so that rounding does not show in the spacing
_SMALL = 48  # pixels to the em, below which it would
_SIZE_STEPS = 4  # to a pixel, so that text which grows smoothly uses glyphs again
_SHADOW_DENSITY = 1.6
_UNSEEN = 4  # of 255
_NO_NUDGES = repeat((0.0, 0.0))


class Bitmap(NamedTuple):
    """Coverage as bytes, top row first, with its corner `left` and `top` pixels from the pen."""

    alpha: Array
    left: int
    top: int


Strike = tuple[Font, float]  # a font at so many pixels to the em
Placed = tuple[int, int, int]  # a glyph times `_PHASES` plus its phase, and its pen's column and row


def place_glyphs(
    layout: TextLayout, size: float, align: str, left: int = 0, top: int = 0
) -> list[tuple[Strike, list[Placed]]]:
    """Each run's glyphs at `size` pixels to the em, with the layout's corner at (`left`, `top`).

    `align` may also be "start": the side at which each line's paragraph begins.
    """
    drawn_size = round(size * _SIZE_STEPS) / _SIZE_STEPS
    steps, stride = (size * _PHASES, 1) if size < _SMALL else (size, _PHASES)
    runs = []
    for number, line in enumerate(layout.lines):
        side = line.right_to_left if align == "start" else ALIGNMENTS[align]
        start = left + round((layout.width - line.width) * size * side) if side else left
        row = top + round((layout.baseline + number * layout.pitch) * size)
        for font, _, glyphs, _, edges, nudges in line.runs:
            placed = []
            for glyph, edge, (right, up) in zip(glyphs, edges, nudges or _NO_NUDGES):  # noqa: B905
                step = floor((edge + right) * steps + 0.5) * stride
                rise = round(up * size) if up else 0
                placed.append((glyph * _PHASES + step % _PHASES, start + step // _PHASES, row - rise))
            runs.append(((font, drawn_size), placed))
    return runs


def _draw_ink(strike: Strike, phased: int) -> Bitmap:
    import uharfbuzz

    (font, size), (glyph, phase) = strike, divmod(phased, _PHASES)
    across = up = size * font.unit
    x_height = font.x_height * size
    if size < _SMALL and x_height > 4:
        up *= round(x_height + 0.1) / x_height  # small letters are crisp when their tops end on a pixel's edge
    raster = uharfbuzz.RasterDraw()
    raster.transform = (across, 0, 0, -up, phase / _PHASES, 0)
    raster.draw_glyph(font.harfbuzz, glyph)
    image = raster.render()
    if image is None or not image.buffer:
        return Bitmap(np.zeros((0, 0), np.uint8), 0, 0)
    box = image.extents
    alpha = np.frombuffer(image.buffer, np.uint8).reshape(box.height, box.stride)[:, : box.width]
    return Bitmap(alpha, box.x_origin, box.y_origin)


def _draw_shadow(strike: Strike, phased: int, spread: int) -> Bitmap:
    from PIL import Image, ImageFilter

    ink = glyph_ink(strike, phased)
    if not ink.alpha.size:
        return ink
    padded = np.zeros([side + 2 * spread for side in ink.alpha.shape], np.uint8)
    padded[spread:-spread, spread:-spread] = ink.alpha
    blur = np.asarray(Image.fromarray(padded).filter(ImageFilter.GaussianBlur(spread / 2.5)))
    # With this curve, neighbours' shadows laid over one another are just the shadow of both.
    density = 1 - np.exp(blur * np.float32(-_SHADOW_DENSITY / 255))
    uncovered = 255 - padded  # or it would darken a letter that is fading
    alpha = np.rint(density * uncovered).astype(np.uint8)
    # Its faint rim is cut off, since filling shadows is most of what text costs on software GL.
    left, top, right, bottom = Image.fromarray(alpha > _UNSEEN).getbbox() or (0, 0, 0, 0)
    return Bitmap(alpha[top:bottom, left:right].copy(), ink.left - spread + left, ink.top - spread + top)


def _bytes_in(bitmap: Bitmap) -> int:
    return bitmap.alpha.size + 500  # with the objects around it


glyph_ink = Recent(_draw_ink, _bytes_in, budget=8 << 20)
"""The bitmap for a strike and a glyph, as `place_glyphs` gives them."""

glyph_shadow = Recent(_draw_shadow, _bytes_in, budget=8 << 20)
"""The dark blur that reaches so many pixels around that."""
