"""Finds a font for a letter that the chosen one lacks: the default font, or else one of the system's."""

from __future__ import annotations

import os
import sys
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from tain.assets.text.fonts import Font, has_letters, has_outlines, load_font

# How the files of each system's plain, upright fonts begin. They are tried before the rest.
_PREFERRED = (
    *("segoeui", "msyh", "yugothr", "malgun", "nirmala", "leelawui", "seguisym", "seguiemj"),
    *("sfhebrew", "sfarabic", "geezapro", "pingfang", "hiragino sans", "applesdgothic", "arial unicode"),
    *("dejavusans", "notosanscjk", "notosans"),
)
_UNSEEN = {"Cc", "Cf", "Zs", "Zl", "Zp"}  # categories that need no glyph
_MEANINGLESS = {"Co"}  # private use: another font's glyph would be some other picture


@lru_cache(maxsize=8192)
def font_for(grapheme: str, chosen: Font) -> Font:
    """The font that shows a letter with its marks, or failing that the letter. If none does, the chosen one."""
    letters = "".join(letter for letter in grapheme if _needs_glyph(letter))
    for wanted in (letters, letters[:1]):
        if has_letters(chosen.harfbuzz, wanted) or unicodedata.category(wanted[0]) in _MEANINGLESS:
            return chosen
        default = load_font(None, chosen.bold)
        if has_letters(default.harfbuzz, wanted):
            return default
        if path := _installed_with(wanted):
            return _system_font(path, chosen.bold)
    return chosen


def font_file_for(letter: str) -> Path | None:
    """The system's font for a letter that the default one lacks, if it has one."""
    is_lacking = _needs_glyph(letter) and not has_letters(load_font().harfbuzz, letter)
    return _installed_with(letter) if is_lacking and unicodedata.category(letter) not in _MEANINGLESS else None


def _installed_with(letters: str) -> Path | None:
    return next((path for path in _installed() if (opened := _open(path)) and has_letters(opened, letters)), None)


def _needs_glyph(letter: str) -> bool:
    return unicodedata.category(letter) not in _UNSEEN and "VARIATION SELECTOR" not in unicodedata.name(letter, "")


def _folders() -> list[str]:
    if sys.platform == "win32":
        return [os.path.expandvars(r"%WINDIR%\Fonts"), os.path.expandvars(r"%LOCALAPPDATA%\Microsoft\Windows\Fonts")]
    if sys.platform == "darwin":
        return ["/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"]
    return ["/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"]


@cache
def _installed() -> list[Path]:
    """The system's font files, the likeliest first."""
    found = (
        Path(folder, name)
        for top in _folders()
        for folder, _, names in os.walk(os.path.expanduser(top))
        for name in names
        if name.lower().endswith((".ttf", ".otf", ".ttc")) and not name.startswith("LastResort")  # macOS's boxes
    )
    return sorted(found, key=_rank)


def _rank(path: Path) -> tuple[int, int, Path]:
    """Within a family, the regular style has the shortest name."""
    name = path.stem.lower().removesuffix("-regular")
    family = next((place for place, start in enumerate(_PREFERRED) if name.startswith(start)), len(_PREFERRED))
    return family, len(name), path


@cache  # one for each installed file at most, which is mapped and not read
def _open(path: Path) -> Any:
    import uharfbuzz

    try:
        face = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path))
    except uharfbuzz.HarfBuzzError:  # a dangling link, or a file that we may not read
        return None
    return uharfbuzz.Font(face) if has_outlines(face) else None


@cache
def _system_font(path: Path, bold: bool) -> Font:
    return Font(_open(path).face, bold)
