import random

import numpy as np
import pytest
from fontpkg_inter import ROOT
from PIL import ImageFont

from tain import AssetError, LimitError, Text
from tain.assets.text import render_text, rounded_panel, wrap_text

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


def test_wrapping_keeps_every_letter_within_the_width():
    generator = random.Random(0)
    assert wrap_text("one two three", 20, width=90)[0] == "one two\nthree"
    for _ in range(40):
        text = "".join(generator.choices("aWi é\n", weights=(9, 9, 9, 5, 1, 0.3), k=generator.randrange(400)))
        width = generator.uniform(25, 900)
        lines, widest, _ = wrap_text(text, 20, width=width)
        assert "".join(lines.split()) == "".join(text.split()) and widest <= width
    assert wrap_text("abc", 20, width=0)[0] == "a\nb\nc"


@pytest.mark.parametrize(("align", "share"), [("left", 0), ("center", 0.5), ("right", 1)])
def test_alignment(align, share):
    alpha = ink("|\nWWWWWWWW", align=align)
    assert alpha[:40].sum(0).argmax() / alpha.shape[1] == pytest.approx(share, abs=0.04)


def test_bold_and_another_font():
    assert ink("Hello", bold=True).sum() > 1.25 * ink("Hello").sum()
    assert not np.array_equal(ink("Hello", font=ITALIC), ink("Hello"))
    assert ink("jf", font=ITALIC).sum() == ink(" jf ", font=ITALIC).sum()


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
    for name, message in (("broken.ttf", "not a font"), ("missing.ttf", "no such file")):
        with pytest.raises(AssetError, match=f"Text.font: .*{name}: {message}"):
            Text("a", font=tmp_path / name)
    with pytest.raises(LimitError, match="characters in one text"):
        Text("a" * 1_000_000)
    with pytest.raises(TypeError, match="a string or a number"):
        Text(b"bytes")
    with pytest.raises(ValueError, match="Did you mean 'top_left'"):
        Text("a", anchor="topleft")
    assert Text(12).text == "12"
