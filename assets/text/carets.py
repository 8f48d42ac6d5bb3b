"""Where the letters of one line lie, for a caret and a selection. A letter is a grapheme cluster, measured in ems."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise
from typing import NamedTuple

from tain.assets.text.lines import Line


class Letter(NamedTuple):
    """`text[start:end]`, and the edges at which it begins and ends. In right-to-left text it begins on the right."""

    start: int
    end: int
    leading: float
    trailing: float


def letter_bounds(text: str) -> list[int]:
    """The indices at which a caret can stand, from 0 to the text's length."""
    if text.isascii():
        return list(range(len(text) + 1))
    from unicode_segmentation_rs import graphemes

    return [0, *accumulate(map(len, graphemes(text, True)))]


def word_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each word, gap and mark, by Unicode's rules (UAX 29)."""
    from unicode_segmentation_rs import split_word_bounds

    return list(pairwise([0, *accumulate(map(len, split_word_bounds(text)))]))


class Letters:
    """The letters of a text that has been shaped as one line, in the order of typing."""

    def __init__(self, text: str, line: Line) -> None:
        self._bounds = letter_bounds(text)
        self._letters = self._measure(line)

    def caret(self, index: int) -> float:
        """Where a caret at an index stands: after the letter before it."""
        before = bisect_right(self._bounds, index) - 1
        return self._letters[before - 1].trailing if before else self._letters[0].leading if self._letters else 0.0

    def index_at(self, x: float) -> int:
        """The index that a click puts the caret at."""
        if not self._letters:
            return 0
        start, end, leading, trailing = min(self._letters, key=lambda each: max(min(each[2:]) - x, x - max(each[2:])))
        return start if abs(x - leading) < abs(x - trailing) else end

    def stretches(self, start: int, end: int) -> list[tuple[float, float]]:
        """The left and right of what a selection covers. Where directions mix, it may be in several pieces."""
        chosen = self._letters[bisect_left(self._bounds, start) : bisect_left(self._bounds, end)]
        pieces: list[tuple[float, float]] = []
        for left, right in sorted((min(letter[2:]), max(letter[2:])) for letter in chosen):
            pieces.append((pieces.pop()[0] if pieces and left - pieces[-1][1] < 1e-6 else left, right))
        return pieces

    def _measure(self, line: Line) -> list[Letter]:
        spans: dict[int, tuple[float, float, bool]] = {}  # by the first letter of each cluster of glyphs
        for run in line.runs:
            for cluster, (left, right) in zip(run.clusters, pairwise(run.edges), strict=True):
                first = bisect_right(self._bounds, cluster) - 1
                known = spans.get(first, (left, right))
                spans[first] = min(left, known[0]), max(right, known[1]), run.right_to_left
        letters = []
        for first, following in pairwise([*sorted(spans), len(self._bounds) - 1]):
            left, right, backward = spans[first]
            origin, share = (right, left - right) if backward else (left, right - left)
            share /= following - first  # the letters of a ligature
            for place, (start, end) in enumerate(pairwise(self._bounds[first : following + 1])):
                letters.append(Letter(start, end, origin + place * share, origin + (place + 1) * share))
        return letters
