"""Font files, read by HarfBuzz."""

from __future__ import annotations

import struct
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from tain.assets.cache import Asset
from tain.core.errors import AssetError
from tain.core.folders import PathLike

FontLike: TypeAlias = PathLike | Asset[bytes]

_LINE_HEIGHT = 1.3  # ems, unless the font asks for more
_BOLD_WEIGHT = 650
_THICKENING = (0.045, 0.025)  # ems across and up, for bold in a font that has one weight
_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}


class Font:
    """A font at one weight and no particular size. Its measures are in ems."""

    def __init__(self, face: Any, bold: bool, features: dict[str, bool] | None = None) -> None:
        import uharfbuzz

        self.harfbuzz = font = uharfbuzz.Font(face)
        self.bold, self.features = bold, features
        self.unit: float = 1 / face.upem
        extents = font.get_font_extents("ltr")
        ascent, descent = extents.ascender * self.unit, -extents.descender * self.unit
        self.pitch: float = max(_LINE_HEIGHT, ascent + descent)
        self.baseline: float = (self.pitch + ascent - descent) / 2
        if bold and any(axis.tag == "wght" for axis in face.axis_infos):
            font.set_variations({"wght": _BOLD_WEIGHT})
        elif bold:
            font.synthetic_bold = (*_THICKENING, False)
        letter_x = font.get_nominal_glyph(ord("x"))
        x_extents = font.get_glyph_extents(letter_x) if letter_x else None
        self.x_height: float = x_extents.y_bearing * self.unit if x_extents else 0
        self.has_ascii = has_letters(font, "".join(map(chr, range(33, 127))))


def has_letters(harfbuzz_font: Any, letters: str) -> bool:
    """Whether a font can show these, as they are or with their accents joined or apart."""
    spellings = (letters, unicodedata.normalize("NFC", letters), unicodedata.normalize("NFD", letters))
    return any(all(harfbuzz_font.get_nominal_glyph(ord(letter)) for letter in spelling) for spelling in spellings)


def has_outlines(face: Any) -> bool:
    """False for what is no font, and for one that holds only pictures."""
    return bool(face.glyph_count) and not _OUTLINE_TABLES.isdisjoint(face.table_tags)


def font_asset(source: FontLike) -> Asset[bytes]:
    """The shared contents of a TrueType or OpenType file. Raises `AssetError`."""
    return source if isinstance(source, Asset) else Asset.open(source, _read_font)


def load_font(source: FontLike | None = None, bold: bool = False) -> Font:
    """The font in a file as that now is, or the default one."""
    return _font_in(None if source is None else font_asset(source).value, bold)


@lru_cache(maxsize=32)
def _font_in(contents: bytes | None, bold: bool) -> Font:
    import uharfbuzz
    from fontpkg_inter import ROOT

    if contents is not None:
        return Font(uharfbuzz.Face(contents), bold)
    inter = uharfbuzz.Face((ROOT / "files" / "Inter[opsz,wght].ttf").read_bytes())
    return Font(inter, bold, {"calt": False})  # or it turns -> into an arrow, and the x of 3x4 into a times sign


def _read_font(path: Path) -> bytes:
    import uharfbuzz

    contents = path.read_bytes()
    if contents.startswith(b"wOF"):
        reason = "it is packed for the web, as WOFF"
    elif not has_outlines(uharfbuzz.Face(contents)):
        reason = "it holds no outlines of letters"
    elif _is_cut_off(contents):
        reason = "it is cut off"
    else:
        return contents
    raise AssetError(f"{path}: not a font that can be read ({reason}); use a .ttf or .otf file")


def _is_cut_off(contents: bytes) -> bool:
    """HarfBuzz would draw what is left, and leave the other letters blank."""
    start = int.from_bytes(contents[12:16]) if contents.startswith(b"ttcf") else 0  # a collection's first font
    count = int.from_bytes(contents[start + 4 : start + 6])
    tables = contents[start + 12 : start + 12 + 16 * count]
    if len(tables) < 16 * count:
        return True
    return any(offset + length > len(contents) for offset, length in struct.iter_unpack(">8xII", tables))
