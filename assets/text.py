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
from typing import TYPE_CHECKING, Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np

from tain.assets.cache import Asset
from tain.core.errors import AssetError
from tain.core.folders import PathLike
from tain.core.limits import PICTURE_SIDE
from tain.core.maths import Array
from tain.core.vector import Color, ColorLike, to_color

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

FontLike: TypeAlias = PathLike | Asset[bytes]

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
_LINE_HEIGHT = 1.3  # times the size, unless the font asks for more
_BOLD_WEIGHT = 650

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
) -> Array:
    """Text as it was typed, `size` pixels to the em and wrapped at `width` pixels, in the least box that holds it.

    What would lie beyond the largest picture is left out.
    """
    file = None if font is None else font_asset(font).value
    most = PICTURE_SIDE.most if width is None else min(width, PICTURE_SIDE.most)
    return _shared(_draw_text, text, max(size, 1), to_color(color), file, bold, most, ALIGNMENTS[align])


def rounded_panel(width: float, height: float, radius: float, color: ColorLike, opacity: float) -> Array:
    """A rectangle with smooth round corners, measured in pixels."""
    return _shared(_draw_panel, max(round(width), 1), max(round(height), 1), radius, to_color(color), opacity)


def soft_shadow(pixels: Array, reach: int) -> Array:
    """A black blur of a picture's shape, `reach` pixels larger on every side. It is made anew at each call."""
    from PIL import Image, ImageFilter

    shape = Image.fromarray(np.pad(pixels[..., 3], reach)).filter(ImageFilter.GaussianBlur(reach / 2.5))
    return _tinted(np.asarray(shape.point([min(2 * alpha, 255) for alpha in range(256)])), Color(0, 0, 0))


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


def _read_font(path: Path) -> bytes:
    from PIL import ImageFont

    contents = path.read_bytes()
    try:
        ImageFont.truetype(io.BytesIO(contents), 16).getmask("Ag")
    except OSError as error:
        raise AssetError(f"{path}: not a font that can be read ({error}); use a .ttf or .otf file") from None
    return contents


@lru_cache(maxsize=32)
def _face(file: bytes | None, size: float, bold: bool) -> tuple[FreeTypeFont, dict[str, Any]]:
    """A font at one size, and the options to draw it with."""
    from fontpkg_inter import ROOT
    from PIL import ImageFont

    face = ImageFont.truetype(ROOT / "files" / "Inter[opsz,wght].ttf" if file is None else io.BytesIO(file), size)
    options: dict[str, Any] = {}
    if file is None and face.layout_engine == ImageFont.Layout.RAQM:
        options["features"] = ["-calt"]  # or Inter would turn -> into an arrow, and the x of 3x4 into a times sign
    if bold:
        try:
            axes: list[Any] = face.get_variation_axes()
        except OSError:  # not a variable font
            axes = []
        if any(axis["name"] == b"Weight" for axis in axes):
            face.set_variation_by_axes([_BOLD_WEIGHT if a["name"] == b"Weight" else a["default"] for a in axes])
        else:
            options["stroke_width"] = size / 40
    return face, options


def _draw_text(text: str, size: float, color: Color, file: bytes | None, bold: bool, most: float, side: float) -> Array:
    from PIL import Image, ImageDraw

    face, options = _face(file, size, bold)

    def measure(line: str) -> float:
        return face.getlength(line, features=options.get("features"))

    ascent, descent = face.getmetrics()
    pitch = max(round(size * _LINE_HEIGHT), ascent + descent)
    typed = (line.expandtabs(4) for line in re.split(r"\r\n?|\n", text))
    wrapped = (part for line in typed for part in _wrap(line, most, measure))
    lines = [(line, measure(line)) for line in islice(wrapped, max(PICTURE_SIDE.most // pitch, 1))]
    widest = max(length for _, length in lines)
    starts = [round((widest - length) * side) for _, length in lines]
    inks = [face.getbbox(line, **options) for line, _ in lines]  # slanted letters reach past their own widths
    left = math.floor(min(0, *(start + ink[0] for start, ink in zip(starts, inks, strict=True))))
    right = math.ceil(max(1, widest, *(start + ink[2] for start, ink in zip(starts, inks, strict=True))))
    picture = Image.new("L", (min(right - left, PICTURE_SIDE.most), pitch * len(lines)))
    pen, baseline = ImageDraw.Draw(picture), (pitch + ascent - descent) // 2
    for number, ((line, _), start) in enumerate(zip(lines, starts, strict=True)):
        pen.text((start - left, baseline + number * pitch), line, 255, face, anchor="ls", **options)
    return _tinted(np.asarray(picture), color)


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
