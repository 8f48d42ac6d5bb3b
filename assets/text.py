"""Text and panels as RGBA arrays with straight alpha. Equal arguments give the same array, which is read-only."""

from __future__ import annotations

import io
import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np

from tain.assets.cache import Asset
from tain.core.errors import AssetError
from tain.core.folders import PathLike
from tain.core.limits import PICTURE_SIDE
from tain.core.maths import Array
from tain.core.vector import Color, ColorLike, to_color

FontLike: TypeAlias = PathLike | Asset[bytes]

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
_LINE_HEIGHT = 1.3  # times the size, unless the font asks for more
_BOLD_WEIGHT = 650
_SHADOW_ALPHAS = (185 * np.linspace(0, 1, 256) ** 0.65).astype(np.uint8)  # by how much blurred ink there is

_in_use: WeakValueDictionary[Any, Array] = WeakValueDictionary()


def font_asset(source: FontLike) -> Asset[bytes]:
    """The shared contents of a TrueType, OpenType or WOFF file. Raises `AssetError`."""
    return source if isinstance(source, Asset) else Asset.open(source, _read_font)


def render_text(
    text: str,
    size: float,
    color: ColorLike = (1, 1, 1),
    *,
    font: FontLike | None = None,
    bold: bool = False,
    width: float | None = None,
    align: str = "left",
    shadow: int = 0,
) -> Array:
    """Text as it was typed, `size` pixels to the em and wrapped at `width` pixels, in the least box that holds it.

    `shadow` adds that many pixels on every side, for a dark blur behind the letters. What would lie beyond the
    largest picture is left out.
    """
    return _shared(_draw_text, text, _typeface(font, size, bold), width, to_color(color), ALIGNMENTS[align], shadow)


def wrap_text(
    text: str, size: float, *, font: FontLike | None = None, bold: bool = False, width: float | None = None
) -> tuple[str, float, float]:
    """The text with the line breaks that `render_text` would make, then its width and height. Nothing is drawn."""
    typeface = _typeface(font, size, bold)
    lines, lengths = _lines(text, typeface, width)
    return "\n".join(lines), max(lengths), len(lines) * typeface.pitch


def rounded_panel(width: float, height: float, radius: float, color: ColorLike, opacity: float) -> Array:
    """A rectangle with smooth round corners, measured in pixels."""
    return _shared(_draw_panel, max(round(width), 1), max(round(height), 1), radius, to_color(color), opacity)


def panel_end(width: int, height: int, radius: float, color: Color, lower: bool) -> Array:
    """The upper or lower half of an opaque `rounded_panel` that is twice as high."""
    return _shared(_draw_end, width, height, radius, color, lower)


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


def _draw_end(width: int, height: int, radius: float, color: Color, lower: bool) -> Array:
    return np.split(_draw_panel(width, 2 * height, radius, color, 1), 2)[lower]


def _read_font(path: Path) -> bytes:
    from PIL import ImageFont

    contents = path.read_bytes()
    try:
        ImageFont.truetype(io.BytesIO(contents), 16).getmask("Ag")
    except OSError as error:
        raise AssetError(f"{path}: not a font that can be read ({error}); use a .ttf or .otf file") from None
    return contents


class _Typeface:
    """A font at one size and weight."""

    def __init__(self, file: bytes | None, size: float, bold: bool) -> None:
        from fontpkg_inter import ROOT
        from PIL import ImageFont

        source = ROOT / "files" / "Inter[opsz,wght].ttf" if file is None else io.BytesIO(file)
        self.font = font = ImageFont.truetype(source, size)
        # From a large size, where rounding is slight, so that lines lie alike at every pixel ratio.
        ascent, descent = (extent * size / 1000 for extent in font.font_variant(size=1000).getmetrics())
        self.pitch = max(size * _LINE_HEIGHT, ascent + descent)
        self.baseline = (self.pitch + ascent - descent) / 2
        self.options: dict[str, Any] = {"features": None}
        if file is None and font.layout_engine == ImageFont.Layout.RAQM:
            self.options["features"] = ["-calt"]  # or Inter turns -> into an arrow, and the x of 3x4 into a times sign
        if bold:
            try:
                axes: list[Any] = font.get_variation_axes()
            except OSError:  # not a variable font
                axes = []
            if any(axis["name"] == b"Weight" for axis in axes):
                font.set_variation_by_axes([_BOLD_WEIGHT if a["name"] == b"Weight" else a["default"] for a in axes])
            else:
                self.options["stroke_width"] = size / 40

    def measure(self, line: str) -> float:
        return self.font.getlength(line, features=self.options["features"])


_typefaces = lru_cache(maxsize=32)(_Typeface)


def _typeface(font: FontLike | None, size: float, bold: bool) -> _Typeface:
    return _typefaces(None if font is None else font_asset(font).value, max(size, 1), bold)


@lru_cache(maxsize=1024)
def _lines(text: str, typeface: _Typeface, width: float | None) -> tuple[list[str], list[float]]:
    most = PICTURE_SIDE.most if width is None else min(width, PICTURE_SIDE.most)
    typed = (line.expandtabs(4) for line in re.split(r"\r\n?|\n", text))
    wrapped = (part for line in typed for part in _wrap(line, most, typeface.measure))
    lines = list(islice(wrapped, max(int(PICTURE_SIDE.most / typeface.pitch), 1)))
    return lines, [typeface.measure(line) for line in lines]


def _draw_text(text: str, typeface: _Typeface, width: float | None, color: Color, side: float, shadow: int) -> Array:
    from PIL import Image, ImageDraw, ImageFilter

    lines, lengths = _lines(text, typeface, width)
    font, options, widest = typeface.font, typeface.options, max(lengths)
    starts = [round((widest - length) * side) for length in lengths]
    inks = [font.getbbox(line, **options) for line in lines]  # slanted letters reach past their own widths
    left = math.floor(min(0, *(start + ink[0] for start, ink in zip(starts, inks, strict=True))))
    right = math.ceil(max(1, widest, *(start + ink[2] for start, ink in zip(starts, inks, strict=True))))
    sides = (right - left, math.ceil(typeface.pitch * len(lines)))
    shape = Image.new("L", [min(extent + 2 * shadow, PICTURE_SIDE.most) for extent in sides])
    pen = ImageDraw.Draw(shape)
    for number, (line, start) in enumerate(zip(lines, starts, strict=True)):
        place = (shadow + start - left, shadow + round(typeface.baseline + number * typeface.pitch))
        pen.text(place, line, 255, font, anchor="ls", **options)
    pixels = _tinted(np.asarray(shape), color)
    if shadow:
        blur = np.asarray(shape.filter(ImageFilter.GaussianBlur(shadow / 2.5)))
        under = Image.fromarray(_tinted(_SHADOW_ALPHAS[blur], Color(0, 0, 0)))
        pixels = np.asarray(Image.alpha_composite(under, Image.fromarray(pixels)))
    return pixels


def _wrap(line: str, most: float, measure: Callable[[str], float]) -> Iterator[str]:
    """One typed line as lines that fit: broken at spaces, or between letters where a word is too long."""
    while (fits := _letters_that_fit(line, most, measure)) < len(line):
        space = line.rfind(" ", 0, fits + 1)
        end = space if line[: max(space, 0)].strip() else fits
        yield line[:end].rstrip(" ")
        line = line[end:].lstrip(" ")
        if not line:
            return
    yield line


def _letters_that_fit(line: str, most: float, measure: Callable[[str], float]) -> int:
    """At least one. It looks ahead by doubling, so that a long paragraph is not measured whole for each line."""
    reach = 128
    while measure(line[:reach]) <= most:
        if reach >= len(line):
            return len(line)
        reach *= 2
    return max(bisect_right(range(min(reach, len(line))), most, key=lambda count: measure(line[:count])) - 1, 1)
