"""Skips a test whose letters no font on this system has."""

import pytest

from tain.assets.text import lay_out_text, load_font


def glyphs(text):
    return [glyph for line in lay_out_text(text, 999, load_font()).lines for run in line.runs for glyph in run.glyphs]


def needs_fonts_for(text):
    if 0 in glyphs(text):
        pytest.skip(f"no font on this system has {text}")
