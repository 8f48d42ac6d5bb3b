"""The clipboard under Windows and macOS."""

from __future__ import annotations

import sys
from typing import Any

from tain.core.input import Clipboard


class SystemClipboard(Clipboard):
    """A pyglet window's."""

    def __init__(self, window: Any) -> None:
        self._window = window

    def read(self) -> str:
        return str(self._window.get_clipboard_text() or "")

    def write(self, text: str) -> None:
        if sys.platform == "win32":  # pyglet makes room for two bytes a character, and an emoji takes four
            text = "".join(map(chr, memoryview(text.encode("utf-16-le")).cast("H")))
        self._window.set_clipboard_text(text)
