"""Text, from a string to pixels. The libraries behind it are imported when they are first needed.

`runs` splits a paragraph by direction, script and font; `lines` shapes and wraps it; `glyphs` draws each letter once.
"""

from tain.assets.text.fonts import FontLike, font_asset, load_font
from tain.assets.text.lines import ALIGNMENTS, TextLayout, lay_out_text
from tain.assets.text.pictures import render_text, rounded_panel

__all__ = [
    "ALIGNMENTS",
    "FontLike",
    "TextLayout",
    "font_asset",
    "lay_out_text",
    "load_font",
    "render_text",
    "rounded_panel",
]
