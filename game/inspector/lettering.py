"""Shows users' text as it is. ImGui's labels would cut it at `##`, and its fonts neither join nor reorder letters."""

from __future__ import annotations

import re
from bisect import bisect
from pathlib import Path

from fontpkg_inter import ROOT
from imgui_bundle import imgui

from tain.assets.text import render_text
from tain.assets.text.fallback import font_file_for
from tain.inspector.backend import Backend
from tain.inspector.theme import INK, TEXT_SIZE, packed

_LINE = 1.21  # Inter's height in ems, by which ImGui sizes a font
_MOST_LETTERS = 120  # of one line, which no panel is wide enough for
_UNPRINTABLE = re.compile("[\0-\x1f\x7f\ud800-\udfff]")
_NEEDS_SHAPING = re.compile("[^\0-\u02ff\u0370-\u052f\u2010-\u2027]")


def printable(text: str) -> str:
    """The start of some text as one line, with an escape for each character that has no picture."""
    start = text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "…"
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], start)


class Lettering:
    """Loads the fonts of the current context."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._seen: set[str] = set()
        self._loaded: set[Path] = set()
        self._wanted: list[Path] = []
        backend.io.fonts.add_font_from_file_ttf(str(ROOT / "files" / "Inter[opsz,wght].ttf"), TEXT_SIZE * _LINE)

    def prepare(self, text: str) -> None:
        """Find the system's fonts for the letters of what ImGui itself will show, as in a box for text."""
        if not text.isascii():
            new = set(text) - self._seen
            self._seen |= new
            self._wanted += filter(None, map(font_file_for, sorted(new)))

    def load_fonts(self) -> None:
        """Between frames: add the fonts that `prepare` has found."""
        for path in self._wanted:
            if path not in self._loaded:
                self._loaded.add(path)
                merged = imgui.ImFontConfig()
                merged.merge_mode = True
                self._backend.io.fonts.add_font_from_file_ttf(str(path), TEXT_SIZE * _LINE, merged)
        self._wanted = []

    def paint(self, x: float, y: float, text: str, color: str = INK) -> float:
        """Draw one line at a place in the current window, and return its width."""
        text, canvas = printable(text), imgui.get_window_draw_list()
        if not _NEEDS_SHAPING.search(text):
            canvas.add_text((x, y), packed(color), text)
            return imgui.calc_text_size(text).x
        ratio = self._backend.io.display_framebuffer_scale.x
        pixels = render_text(text, TEXT_SIZE * ratio)
        height, width = (side / ratio for side in pixels.shape[:2])
        x, y = (round(each * ratio) / ratio for each in (x, y + (imgui.get_text_line_height() - height) / 2))
        canvas.add_image(self._backend.picture(pixels), (x, y), (x + width, y + height), col=packed(color))
        return float(width)

    def shortened(self, text: str, width: float) -> str:
        """As much of a line as fits, with an ellipsis if that is not all."""
        text = printable(text)
        if _NEEDS_SHAPING.search(text) or imgui.calc_text_size(text).x <= width:
            return text
        too_long = bisect(range(len(text)), width, key=lambda count: imgui.calc_text_size(text[:count] + "…").x)
        return text[: max(too_long - 1, 0)] + "…"

    def label(self, text: str, color: str = INK) -> None:
        """One line as an item, level with the controls beside it."""
        at = imgui.get_cursor_screen_pos()
        width = self.paint(at.x, at.y + imgui.get_style().frame_padding.y, text, color)
        imgui.dummy((max(min(width, imgui.get_content_region_avail().x), 1), imgui.get_frame_height()))

    def paragraph(self, text: str, color: str = INK, width: float | None = None) -> None:
        """Text that wraps, by default at the window's edge."""
        text = text.encode(errors="backslashreplace").decode().replace("\0", "")
        self.prepare(text)
        imgui.push_style_color(imgui.Col_.text, packed(color))
        imgui.push_text_wrap_pos(width or 0)
        imgui.text_unformatted(text)
        imgui.pop_text_wrap_pos()
        imgui.pop_style_color()

    def tooltip(self, text: str) -> None:
        """Explain the last item while the pointer rests on it."""
        if imgui.begin_item_tooltip():
            self.paragraph(text, width=340)
            imgui.end_tooltip()
