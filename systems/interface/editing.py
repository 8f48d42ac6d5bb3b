"""What typing, the editing keys and the mouse do to a text field."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache

from tain.assets.text import lay_out_text, load_font
from tain.assets.text.carets import Letters, letter_bounds, word_spans
from tain.assets.text.fonts import Font
from tain.assets.text.lines import Line
from tain.components.form import TextField
from tain.core.input import Stroke
from tain.core.limits import TEXT_LENGTH
from tain.systems.interface.box import FIELD_PADDING, Box

_BREAKS = "\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029"
_UNPRINTABLE = re.compile(f"[{_BREAKS}\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_OUTER_BREAKS, _INNER_BREAKS = re.compile(f"\\A[{_BREAKS}]+|[\r\n]+\\Z"), re.compile(f"[{_BREAKS}]+")


def one_line(text: str) -> str:
    """As a field shows it: just as long, with spaces for line breaks and other control characters."""
    return _UNPRINTABLE.sub(" ", text)


@lru_cache(maxsize=8)
def _shaped(text: str, font: Font) -> tuple[Line, Letters]:
    line = lay_out_text(text, float("inf"), font).lines[0]
    return line, Letters(text, line)


def shaped(field: TextField) -> tuple[Line, Letters]:
    """A field's text as it is shown."""
    return _shaped(one_line(field.text), load_font(field.font, field.bold))


def scroll_of(box: Box, field: TextField) -> float:
    """Ems from the left end of its text to that of its window: as it was, if that keeps the caret in sight."""
    assert box.text is not None
    room, line = max(box.width / field.size - 2 * FIELD_PADDING[0], 0), box.text.lines[0]
    spare = line.width - room
    if spare <= 0 or not (field.focused and field.text):
        return spare if line.right_to_left else 0.0
    caret = shaped(field)[1].caret(field.caret)
    return min(max(field.scroll, caret - room, 0), caret, spare)


def point_at(box: Box, field: TextField, x: float, extend: bool) -> None:
    """Put the caret under the pointer."""
    field.scroll = scroll_of(box, field)
    _move(field, shaped(field)[1].index_at((x - box.left) / field.size - FIELD_PADDING[0] + field.scroll), extend)


def select_word(field: TextField) -> None:
    """Select the word that the caret is in."""
    if spans := word_spans(one_line(field.text)):
        field.mark, field.caret = next((span for span in spans if span[1] > field.caret), spans[-1])


def insert(field: TextField, typed: str) -> None:
    """Put text in place of the selection, as far as there is room."""
    typed = _UNPRINTABLE.sub("", _INNER_BREAKS.sub(" ", _OUTER_BREAKS.sub("", typed[: TEXT_LENGTH.most])))
    if not typed:
        return
    start, end = _selected(field)
    before, after = field.text[:start], field.text[end:]
    bounds = letter_bounds(one_line(before) + typed)
    room = max(field.max_length - (len(letter_bounds(one_line(after))) - 1), 0)
    fitting = min(room, bisect_right(bounds, TEXT_LENGTH.most - len(after)) - 1)
    typed = typed[: max(bounds[fitting] - start, 0)]
    _replace(field, start, end, typed)


def edit(field: TextField, stroke: Stroke) -> None:
    """Act on typed text or on an editing key."""
    key, (start, end) = stroke.key, _selected(field)
    if stroke.text:
        insert(field, stroke.text)
    elif key == "select_all":
        field.mark, field.caret = 0, len(field.text)
    elif key in ("home", "end"):
        _move(field, 0 if key == "home" else len(field.text), stroke.shift)
    elif key in ("left", "right"):
        onward = (key == "right") != shaped(field)[0].right_to_left
        collapses = start != end and not (stroke.shift or stroke.ctrl)
        _move(field, (end if onward else start) if collapses else _next(field, onward, stroke.ctrl), stroke.shift)
    elif key in ("backspace", "delete", "cut"):
        if start == end and key != "cut":
            start, end = sorted((start, _next(field, key == "delete", stroke.ctrl)))
        _replace(field, start, end, "")


def _selected(field: TextField) -> tuple[int, int]:
    """On the bounds of letters, since the game may have changed the text under the caret."""
    bounds = letter_bounds(one_line(field.text))
    start, end = sorted(bounds[bisect_left(bounds, min(index, bounds[-1]))] for index in (field.caret, field.mark))
    return start, end


def _next(field: TextField, onward: bool, by_word: bool) -> int:
    """Where the caret goes: a letter on, or to the end of a word onward and to the start of one back."""
    text = one_line(field.text)
    caret = min(field.caret, len(text))
    if by_word:
        stops = [span[onward] for span in word_spans(text) if any(map(str.isalnum, text[span[0] : span[1]]))]
    else:
        stops = letter_bounds(text)
    if onward:
        return next((stop for stop in stops if stop > caret), len(text))
    return next((stop for stop in reversed(stops) if stop < caret), 0)


def _move(field: TextField, index: int, extend: bool) -> None:
    field.caret = index
    if not extend:
        field.mark = index


def _replace(field: TextField, start: int, end: int, text: str) -> None:
    field.text = field.text[:start] + text + field.text[end:]
    # A caret at the end stays there if the game sets a longer text.
    _move(field, start + len(text) if start + len(text) < len(field.text) else TEXT_LENGTH.most, extend=False)
