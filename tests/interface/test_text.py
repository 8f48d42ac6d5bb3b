import numpy as np
import pytest
from fontpkg_inter import ROOT
from PIL import ImageFont

from tain import AssetError, LimitError, Text
from tain.assets.text import lay_out_text, load_font, render_text, rounded_panel
from tain.assets.text.recent import Recent

ITALIC = ROOT / "files" / "Inter-Italic[opsz,wght].ttf"


def ink(text, size=40, **settings):
    return render_text(text, size, **settings)[..., 3].astype(int)


def test_straight_alpha_in_the_colour_asked_for():
    pixels = render_text("Hi", 40, "#ff8000")
    assert pixels.dtype == np.uint8 and (pixels[..., :3] == (255, 128, 0)).all() and not pixels.flags.writeable
    assert {0, 255} < set(pixels[..., 3].ravel().tolist())


def test_equal_arguments_give_the_same_array_for_as_long_as_it_is_used():
    kept = render_text("kept", 20, [1, 0, 0])
    for number in range(300):
        render_text(str(number), 20)
    assert render_text("kept", 20, "red") is kept
    assert rounded_panel(30, 20, 5, "red", 1) is rounded_panel(30, 20, 5, (1, 0, 0), 1)


@pytest.mark.parametrize("typed", ["<b>x</b>", "{color 1}", "[b]%s", "->", "3x4", "a&amp;b", r"\n", "*x*"])
def test_every_character_shows_as_itself(typed):
    assert ink(typed).sum() == pytest.approx(sum(ink(letter).sum() for letter in typed), rel=0.02)


@pytest.mark.parametrize("letter", "éßŁğΩλжЯї€")
def test_the_default_font_has_latin_greek_and_cyrillic(letter):
    assert ink(letter).any() and not np.array_equal(ink(letter), ink("\U000f0000"))


def test_lines_and_spaces():
    assert np.array_equal(ink("a\r\nb"), ink("a\nb")) and len(ink("a\n\nb")) == 3 * len(ink("a"))
    assert ink("  a").shape[1] > ink("a").shape[1] and np.array_equal(ink("\ta"), ink("    a"))


@pytest.mark.parametrize("odd", ["", "\n", "a\0b", "\ud800", "🙂", "e\u0301", "שלום"])
def test_odd_text_draws(odd):
    assert min(ink(odd).shape) >= 1


@pytest.mark.parametrize("size", [9, 10, 11, 12, 12.5, 13, 14, 16])
@pytest.mark.parametrize("bold", [False, True])
def test_small_letters_are_evenly_spaced(size, bold):
    columns = ink("o " * 30, size, bold=bold).sum(0)  # round, as the middle of a thin stem cannot be measured finely
    inked = np.flatnonzero(columns)
    letters = np.split(inked, np.flatnonzero(np.diff(inked) > 1) + 1)
    gaps = np.diff([np.average(letter, weights=columns[letter]) for letter in letters])
    assert len(gaps) == 29 and np.ptp(gaps) < 0.25  # on whole pixels it would be 1
    assert gaps.mean() == pytest.approx(lay_out_text("o ", 99, load_font(bold=bold)).width * size, abs=0.02)


def test_marks_sit_over_and_under_their_letter():
    assert np.array_equal(ink("e\u0301"), ink("é"))
    plain, marked = ink("x"), ink("x\u0323\u0301")
    rows, marked_rows = np.flatnonzero(plain.any(1)), np.flatnonzero(marked.any(1))
    assert marked.shape == plain.shape and marked_rows[0] < rows[0] - 4 and marked_rows[-1] > rows[-1] + 4


def test_a_cache_keeps_what_was_used_last_within_its_budget():
    made = []
    cache = Recent(lambda word: made.append(word) or word, len, budget=6)
    for word in ("aaa", "bb", "aaa", "cc", "aaa", "bb", "far too long", "far too long"):
        assert cache(word) == word
    assert made == ["aaa", "bb", "cc", "bb", "far too long", "far too long"]


@pytest.mark.parametrize(("align", "share"), [("left", 0), ("center", 0.5), ("right", 1)])
def test_alignment(align, share):
    alpha = ink("|\nWWWWWWWW", align=align)
    assert alpha[:40].sum(0).argmax() / alpha.shape[1] == pytest.approx(share, abs=0.04)


def test_bold_and_another_font():
    assert ink("Hello", bold=True).sum() > 1.25 * ink("Hello").sum()
    assert not np.array_equal(ink("Hello", font=ITALIC), ink("Hello"))
    assert ink("jf", 60, font=ITALIC).sum() == ink(" jf ", 60, font=ITALIC).sum()


def test_a_font_with_one_weight_can_be_bold_too(tmp_path):
    font = tmp_path / "plain.otf"
    font.write_bytes(ImageFont.load_default(10).font_bytes)
    assert ink("Hello", font=font, bold=True).sum() > 1.25 * ink("Hello", font=font).sum()


def test_a_huge_text_stays_within_the_largest_picture():
    assert max(render_text("W" * 20_000, 1000).shape) <= 8192


def test_a_panel_has_round_smooth_corners():
    alpha = rounded_panel(40, 30, 10, "red", 0.5)[..., 3]
    assert alpha.shape == (30, 40) and (alpha[0, 0], alpha[0, 20], alpha[15, 0]) == (0, 128, 128)
    assert alpha.sum() / 128 == pytest.approx(40 * 30 - (4 - np.pi) * 100, rel=0.005)
    assert (rounded_panel(4, 3, 0, "red", 1)[..., 3] == 255).all()


def test_mistakes(tmp_path):
    (tmp_path / "broken.ttf").write_bytes(ITALIC.read_bytes()[:300])
    (tmp_path / "half.ttf").write_bytes(ITALIC.read_bytes()[:-2000])
    (tmp_path / "empty.ttf").write_bytes(b"")
    (tmp_path / "web.woff2").write_bytes(b"wOF2" + bytes(99))
    reasons = {"broken.ttf": "not a font", "empty.ttf": "not a font", "half.ttf": ".*cut off", "web.woff2": ".*WOFF"}
    for name, message in (*reasons.items(), ("missing.ttf", "no such file")):
        with pytest.raises(AssetError, match=f"Text.font: .*{name}: {message}"):
            Text("a", font=tmp_path / name)
    with pytest.raises(LimitError, match="characters in one text"):
        Text("a" * 1_000_000)
    with pytest.raises(TypeError, match="a string or a number"):
        Text(b"bytes")
    with pytest.raises(ValueError, match="Did you mean 'top_left'"):
        Text("a", anchor="topleft")
    assert Text(12).text == "12"
