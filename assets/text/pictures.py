"""Text and panels as RGBA arrays with straight alpha. Equal arguments give the same array, which is read-only."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from tain.assets.text.fonts import Font, FontLike, load_font
from tain.assets.text.glyphs import glyph_ink, place_glyphs
from tain.assets.text.lines import lay_out_text
from tain.core.limits import PICTURE_SIDE
from tain.core.maths import Array
from tain.core.vector import Color, ColorLike, to_color

_in_use: WeakValueDictionary[Any, Array] = WeakValueDictionary()


def render_text(
    text: str,
    size: float,
    color: ColorLike = (1, 1, 1),
    *,
    font: FontLike | None = None,
    bold: bool = False,
    width: float | None = None,
    align: str = "start",
) -> Array:
    """Text as it was typed, `size` pixels to the em and wrapped at `width` pixels, in the least box that holds it.

    What would lie beyond the largest picture is left out.
    """
    size, most = max(size, 1), PICTURE_SIDE.most if width is None else min(width, PICTURE_SIDE.most)
    return _shared(_draw_text, text, load_font(font, bold), size, most, to_color(color), align)


def rounded_panel(width: float, height: float, radius: float, color: ColorLike, opacity: float) -> Array:
    """A rectangle with smooth round corners, measured in pixels."""
    return _shared(_draw_panel, max(round(width), 1), max(round(height), 1), radius, to_color(color), opacity)


@lru_cache(maxsize=64)
def _shared(draw: Callable[..., Array], *arguments: Any) -> Array:
    """The picture that is still in use for these arguments, however many there are, or else a new one."""
    pixels = _in_use.get((draw, arguments))
    if pixels is None:
        pixels = _in_use[draw, arguments] = draw(*arguments)
    return pixels


def _tinted(alpha: Array, color: Color) -> Array:
    pixels = np.full(alpha.shape, np.array([*(round(255 * channel) for channel in color), 0], np.uint8).view("u4")[0])
    pixels = pixels.view(np.uint8).reshape(*alpha.shape, 4)
    pixels[..., 3] = alpha
    pixels.flags.writeable = False
    return pixels


def _draw_panel(width: int, height: int, radius: float, color: Color, opacity: float) -> Array:
    radius = max(min(radius, width / 2, height / 2), 0.5)
    across, down = (
        np.maximum(abs(np.arange(side) + 0.5 - side / 2) - side / 2 + radius, 0) for side in (width, height)
    )
    cover = np.clip(radius + 0.5 - np.hypot(across, down[:, None], dtype=np.float32), 0, 1)
    return _tinted(np.rint(cover * (255 * opacity)), color)


def _draw_text(text: str, font: Font, size: float, width: float, color: Color, align: str) -> Array:
    layout = lay_out_text(text, width / size, font)
    height = min(math.ceil(layout.height * size), PICTURE_SIDE.most)
    runs = place_glyphs(layout, size, align)
    visible = [
        (glyph_ink(strike, glyph), x, y) for strike, placed in runs for glyph, x, y in placed if y < height + size
    ]
    inks = [(ink.alpha, x + ink.left, y + ink.top) for ink, x, y in visible if ink.alpha.size]
    left = min([0, *(x for _, x, _ in inks)])  # slanted letters reach past their own widths
    right = max([1, math.ceil(layout.width * size), *(x + alpha.shape[1] for alpha, x, _ in inks)])
    cover = np.zeros((height, min(right - left, PICTURE_SIDE.most)), np.uint8)
    for alpha, x, y in inks:
        under = cover[max(y, 0) : max(y + len(alpha), 0), x - left : x - left + alpha.shape[1]]
        over = alpha[max(-y, 0) :][: len(under), : under.shape[1]]
        under += np.minimum(over, 255 - under)
    return _tinted(cover, color)
