"""Where lines break, and which way they run. Letters that Inter lacks need DejaVu Sans and a CJK font installed."""

import random
from itertools import pairwise

import pytest
from fonts import glyphs, needs_fonts_for

from tain import Text, new_world, ui_box
from tain.assets.text import lay_out_text, load_font
from tain.assets.text.glyphs import place_glyphs


def laid_out(text, width):
    return lay_out_text(text, width, load_font())


def width_of(text):
    return laid_out(text, 999).width


def wrapped(text, room):
    """The lines of a text that has the room which another takes."""
    return [text[line.start : line.end] for line in laid_out(text, width_of(room)).lines]


def seen(text, room=None):
    """Each line's characters from left to right."""
    lines = laid_out(text, width_of(room or text)).lines
    return ["".join(text[cluster] for run in line.runs for cluster in run.clusters) for line in lines]


@pytest.mark.parametrize(
    ("text", "room", "lines"),
    [
        ("one two three", "one two", ["one two", "three"]),
        ("one    two", "one  ", ["one", "two"]),
        ("a well-known", "a well-kno", ["a well-", "known"]),
        ("at 10\xa0km", "at 10 k", ["at", "10\xa0km"]),
        ("to $1,000.50", "to $1,000.5", ["to", "$1,000.50"]),
        ("oh quoi !", "oh quoi ", ["oh", "quoi !"]),
        ("mm\u200bmm", "mmm", ["mm\u200b", "mm"]),
        ("a mm-\u2060mm", "mm-mmi", ["a", "mm-\u2060mm"]),
        ("  mmmmmm", "  mmmi", ["  mmm", "mmm"]),
        ("a\u2028b\vc\u2029d\x85e\r\nf", "mmmm", list("abcdef")),
        ("任务 请沿着河边", "任务 请沿", ["任务 请沿", "着河边"]),
        ("一二三。四", "一二三", ["一二", "三。四"]),
        ("一二「三」", "一二三", ["一二", "「三」"]),
        ("x\u0323\u0301x\u0301", "i", ["x\u0323\u0301", "x\u0301"]),
        ("👩\u200d🚀🇫🇷🇩🇪", "i", ["👩\u200d🚀", "🇫🇷", "🇩🇪"]),
    ],
)
def test_lines_break_by_unicodes_rules(text, room, lines):
    assert wrapped(text, room) == lines


def test_a_soft_hyphen_shows_only_where_the_line_breaks():
    assert width_of("mir\xadror") == pytest.approx(width_of("mirror"), abs=0.02)
    first, second = laid_out("mir\xadror", width_of("mirro")).lines
    assert first.runs[0].glyphs == glyphs("mir-") and second.runs[0].glyphs == glyphs("ror")


def test_a_flood_of_soft_hyphens_with_no_room_for_one_does_not_hang():
    assert len(laid_out("\xad" * 19_000 + "m", 0.1).lines) == 2


def test_tabs_line_up():
    assert width_of("i\tx") == pytest.approx(width_of("n\tx"))


def test_wrapping_keeps_every_letter_within_the_width():
    dice = random.Random(0)
    letters = [*"aaWWii   é-(,1\n\t\xad\xa0אבسل任。", "x\u0301", "\u2067", "\u202e", "\u2069", "\u2028"]
    for _ in range(150):
        text, width = "".join(dice.choices(letters, k=dice.randrange(120))), dice.uniform(1.5, 20)
        layout = laid_out(text, width)
        assert "".join("".join(text[line.start : line.end] for line in layout.lines).split()) == "".join(text.split())
        assert layout.width <= width
        for line in layout.lines:
            assert all(line.start <= cluster < line.end for run in line.runs for cluster in run.clusters)
            assert all(left.edges[-1] == right.edges[0] for left, right in pairwise(line.runs))
    assert [len(laid_out("abc", width).lines) for width in (0, -1)] == [3, 3]


@pytest.mark.parametrize(
    ("text", "room", "lines"),
    [
        ("ab אב cd", None, ["ab בא cd"]),
        ("אב 12 גד!", None, ["!דג 12 בא"]),
        ("אבגדהוזח ab אב", "אבגדהוזח", ["חזוהדגבא", "בא ab"]),
        ("mmmmm אב ab", "mmmmm", ["mmmmm", "בא ab"]),
        ("אבגדהוזח ab!", "אבגדהוזח", ["חזוהדגבא", "!ab"]),
        ("אב\u2028ab!", None, ["בא", "!ab"]),
        ("אב\nab!", None, ["בא", "ab!"]),
        ("אב ab (cd)", None, ["ab (cd) בא"]),
        ("\u2067אב!\u2069 ab", None, ["\u2067!בא\u2069 ab"]),
        ("אב Level(7", None, ["Level(7 בא"]),
    ],
)
def test_a_paragraph_keeps_its_direction(text, room, lines):
    assert seen(text, room) == lines


def test_brackets_are_mirrored_in_right_to_left_text():
    (opening,), (closing,) = glyphs("("), glyphs(")")
    assert (glyphs("(אב)")[0], glyphs("(אב)")[-1]) == (opening, closing)


def test_arabic_joins_up_whatever_script_comes_first():
    needs_fonts_for("ب")
    joined = glyphs("ببب")
    assert len({*joined, *glyphs("ب")}) == 4
    assert glyphs("אב ببب")[:3] == glyphs("hp ببب")[-3:] == joined


def test_letters_that_the_font_lacks_come_from_the_systems():
    needs_fonts_for("任")
    (line,) = laid_out("a任", 99).lines
    assert line.runs[0].font is not line.runs[1].font and line.width == pytest.approx(width_of("a") + 1)
    assert glyphs("\U000f0000") == [0]


@pytest.mark.parametrize(("align", "flush_left"), [("auto", False), ("left", True)])
def test_a_right_to_left_paragraph_lines_up_on_the_right(align, flush_left):
    world = new_world()
    box = ui_box(world, world.spawn(Text("אבגדהוזח\nאב", align=align)))
    (_, long), (_, short) = place_glyphs(box.text, 22, box.align)
    assert (long[0][1] == short[0][1]) == flush_left
