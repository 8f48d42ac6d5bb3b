"""Splits a paragraph into runs of one direction, script and font, and orders them by Unicode's rules (UAX 9)."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from tain.assets.text.fallback import font_for
from tain.assets.text.fonts import Font
from tain.assets.text.recent import Recent

_REVERSING = {"R", "AL", "AN", "RLE", "RLO", "RLI"}  # the classes without which all of a paragraph runs rightward
_DIGIT = re.compile("[1-9]")


class TextRun(NamedTuple):
    """Part of a paragraph that is shaped in one go. An odd `level` runs right to left."""

    start: int
    end: int
    level: int
    script: str
    font: Font


def split_runs(paragraph: str, font: Font) -> tuple[list[TextRun], bool]:
    """Its runs in the order of typing, and whether the paragraph as a whole runs right to left."""
    if not paragraph or (paragraph.isascii() and font.has_ascii):
        return [TextRun(0, len(paragraph), 0, "Latn", font)], False
    return _splits(_DIGIT.sub("0", paragraph), font)  # a label's numbers change, and that moves none of its runs


def _split(paragraph: str, font: Font) -> tuple[list[TextRun], bool]:
    from unicode_segmentation_rs import graphemes

    levels, base = _levels(paragraph)
    script = next(filter(None, map(_script, paragraph)), "Latn")
    kinds: list[tuple[int, str, Font]] = []
    for grapheme in graphemes(paragraph, True):
        script = _script(grapheme[0]) or script
        level = base if grapheme == "\t" else levels[len(kinds)]
        kinds += [(level, script, font_for(grapheme, font))] * len(grapheme)
    runs, start = [], 0
    for kind, members in groupby(kinds):
        runs.append(TextRun(start, start + len(list(members)), *kind))
        start = runs[-1].end
    return runs, base == 1


_splits = Recent(_split, lambda split: split[0][-1].end + 30, budget=60_000)  # in characters


def visual_order(runs: list[TextRun]) -> list[TextRun]:
    """One line's runs from left to right: each stretch at a level or above is reversed, the deepest first."""
    for level in range(max(run.level for run in runs), 0, -1):
        stretches = groupby(runs, lambda run: run.level >= level)  # noqa: B023 (used within the turn)
        runs = [run for deep, stretch in stretches for run in list(stretch)[:: -1 if deep else 1]]
    return runs


def _levels(paragraph: str) -> tuple[list[int], int]:
    """The embedding level of each character, and of the paragraph."""
    if _REVERSING.isdisjoint(map(unicodedata.bidirectional, paragraph)):
        return [0] * len(paragraph), 0
    from bidi import get_display

    # The library tells levels only in this report: one for each byte of UTF-8, and then the paragraph's.
    report = str(get_display(paragraph, debug=True)).partition("\n    levels:")[2]
    *by_byte, base = map(int, re.findall(r"Level\(\s*(\d+)", report))
    return [level for level, byte in zip(by_byte, paragraph.encode(), strict=True) if byte & 0xC0 != 0x80], base


@lru_cache(maxsize=8192)
def _script(letter: str) -> str | None:
    """None for digits, spaces and the like, which take their neighbours'."""
    import uharfbuzz

    buffer = uharfbuzz.Buffer()
    buffer.add_str(letter)
    buffer.guess_segment_properties()
    return buffer.script or None
