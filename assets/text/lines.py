"""Shapes text and breaks it into lines by Unicode's rules (UAX 14). Measures are in ems, so no size changes them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from tain.assets.text.fonts import Font
from tain.assets.text.recent import Recent
from tain.assets.text.runs import TextRun, split_runs, visual_order

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}

_PARAGRAPH_END = re.compile("(\r\n|[\n\r\x1c-\x1e\x85\u2029])")
_LINE_END = re.compile("[\v\f\u2028]")  # the paragraph goes on, in the same direction
_SURROGATE = re.compile("[\ud800-\udfff]")
_HANGING = (
    " \t\u3000\u1680\u205f" + "".join(map(chr, range(0x2000, 0x2007))) + "\u2008\u2009\u200a"
)  # spaces that break
_SOFT_HYPHEN = "\xad"
_END, _WIDTH = attrgetter("end"), attrgetter("width")
_TAB_SPACES = 4
_TRIES = 8  # places to break a line. The first nearly always fits, and thousands of soft hyphens may not
_SLACK = 1e-6  # ems, so that text fits the width that it was measured at


class GlyphRun(NamedTuple):
    """Glyphs of one font and direction, from left to right."""

    font: Font
    right_to_left: bool
    glyphs: list[int]
    clusters: list[int]  # the index in the text of each one's first character, which a letter's marks share
    edges: list[float]  # each one's pen from the line's left end, and then where the last one ends
    nudges: list[tuple[float, float]] | None  # right and up from each pen, if any glyph is moved, as marks are


class Line(NamedTuple):
    """`text[start:end]`, as runs from left to right. `right_to_left` is the direction of its paragraph."""

    start: int
    end: int
    runs: list[GlyphRun]
    width: float
    right_to_left: bool


class TextLayout(NamedTuple):
    """Lines that lie `pitch` apart, the first with its baseline `baseline` below the top. Shared: never change one."""

    lines: list[Line]
    width: float
    pitch: float
    baseline: float

    @property
    def height(self) -> float:
        """Of all its lines."""
        return len(self.lines) * self.pitch


def lay_out_text(text: str, width: float, font: Font) -> TextLayout:
    """Text wrapped at `width` ems. A line holds at least one letter, however narrow that is."""
    return _layouts(text, width, font)


def _lay_out(text: str, width: float, font: Font) -> TextLayout:
    if text.isprintable():
        lines = _Paragraph(text, 0, font).wrap(0, len(text), width + _SLACK)
    else:
        lines, offset = [], 0
        for number, piece in enumerate(_PARAGRAPH_END.split(_SURROGATE.sub("\ufffd", text))):
            if number % 2 == 0:
                paragraph, start = _Paragraph(piece, offset, font), 0
                for typed_line in _LINE_END.split(piece):
                    lines += paragraph.wrap(start, start + len(typed_line), width + _SLACK)
                    start += len(typed_line) + 1
            offset += len(piece)
    return TextLayout(lines, max(map(_WIDTH, lines)), font.pitch, font.baseline)


_layouts = Recent(_lay_out, lambda layout: layout.lines[-1].end + 30, budget=60_000)  # in characters


class _Paragraph:
    """Text with one direction, which begins at `offset` in the whole."""

    def __init__(self, text: str, offset: int, font: Font) -> None:
        self.text, self.offset = text, offset
        self.runs, self.right_to_left = split_runs(text, font)

    def wrap(self, start: int, end: int, most: float) -> list[Line]:
        """Part of it as lines, each as long as fits."""
        whole = self._shape(start, end)
        return [whole] if whole.width <= most or start == end else list(self._break(whole, most))

    def _break(self, whole: Line, most: float) -> Iterator[Line]:
        from unicode_segmentation_rs import graphemes, line_break_units

        first = whole.start - self.offset
        text = self.text[first : whole.end - self.offset]
        advances = [0.0] * len(text)
        for run in whole.runs:
            for cluster, (left, right) in zip(run.clusters, pairwise(run.edges), strict=True):
                advances[cluster - whole.start] += right - left
        reach = [0.0, *accumulate(advances)]
        letter_ends = list(accumulate(map(len, graphemes(text, True))))
        word_ends = sorted(set(accumulate(map(len, line_break_units(text)))).intersection(letter_ends))
        start = 0
        while start < len(text):
            limit = bisect_right(reach, reach[start] + most, start) - 1
            for end, after_word in _places_to_break(text, start, limit, word_ends, letter_ends):
                # Each line is shaped anew, as kerning, joining, tabs and hyphens depend on where it ends.
                shown = len(text[start:end].rstrip(_HANGING))
                line = self._shape(first + start, first + start + shown, hyphenate=after_word and end < len(text))
                if line.width <= most:
                    break
            yield line
            start = _past_spaces(text, end)

    def _shape(self, start: int, end: int, hyphenate: bool = False) -> Line:
        text, runs = self.text[start:end], self.runs if end > start else []
        if hyphenate and text.endswith(_SOFT_HYPHEN):
            text = text[:-1] + "-"
        if len(runs) > 1:
            runs = visual_order(runs[bisect_right(runs, start, key=_END) : bisect_left(runs, end, key=_END) + 1])
        shaped, pen, origin = [], 0.0, self.offset + start
        for run in runs:
            shaped.append(_shape_run(text, max(run.start - start, 0), min(run.end, end) - start, run, origin, pen))
            pen = shaped[-1].edges[-1]
        return Line(origin, self.offset + end, shaped, pen, self.right_to_left)


def _shape_run(line: str, start: int, end: int, run: TextRun, origin: int, pen: float) -> GlyphRun:
    """Shape part of a line, which lies at `origin` in the text, from this pen on."""
    import uharfbuzz

    font, backward, has_tabs = run.font, run.level % 2 == 1, "\t" in line
    buffer = uharfbuzz.Buffer()
    buffer.add_str(line.replace("\t", " "), start, end - start)
    buffer.direction, buffer.script = "rtl" if backward else "ltr", run.script
    uharfbuzz.shape(font.harfbuzz, buffer, font.features)
    infos, places = buffer.glyph_infos or [], buffer.glyph_positions or []
    glyphs, clusters, edges, unit, nudged = [], [], [pen], font.unit, False
    for info, place in zip(infos, places):  # noqa: B905 (the keyword is slow)
        glyphs.append(info.codepoint)
        clusters.append(origin + info.cluster)
        pen = _tab_stop(font, pen) if has_tabs and line[info.cluster] == "\t" else pen + place.x_advance * unit
        edges.append(pen)
        nudged = nudged or place.x_offset or place.y_offset
    nudges = [(place.x_offset * unit, place.y_offset * unit) for place in places] if nudged else None
    return GlyphRun(font, backward, glyphs, clusters, edges, nudges)


def _places_to_break(
    text: str, start: int, limit: int, word_ends: list[int], letter_ends: list[int]
) -> Iterator[tuple[int, bool]]:
    """Where a line that has room up to `limit` may end, best first: after a word (True), or else after any letter."""
    first_letter = _past_spaces(text, start)
    for ends, last in ((word_ends, _past_spaces(text, limit)), (letter_ends, limit)):
        within = range(bisect_right(ends, first_letter), bisect_right(ends, last))
        for index in within[::-1][:_TRIES]:
            yield ends[index], ends is word_ends
    yield letter_ends[bisect_right(letter_ends, start)], False


def _past_spaces(text: str, index: int) -> int:
    while index < len(text) and text[index] in _HANGING:
        index += 1
    return index


def _tab_stop(font: Font, pen: float) -> float:
    space: int = font.harfbuzz.get_glyph_h_advance(font.harfbuzz.get_nominal_glyph(ord(" ")) or 0)
    stop = _TAB_SPACES * space * font.unit or 1
    return ((pen + _SLACK) // stop + 1) * stop
