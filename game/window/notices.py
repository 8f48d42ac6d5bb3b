"""The short lines that the engine shows at the bottom of the window."""

from __future__ import annotations

from tain.systems.interface.sprites import Sprite
from tain.window.sheet import Cell, Sheet, lay_out
from tain.window.surface import WindowSurface

NOTICE_SECONDS = 2.5


class Notices:
    """All that the engine draws over a player's game."""

    def __init__(self, surface: WindowSurface) -> None:
        self._surface = surface
        self._notice, self._notice_left = "", 0.0

    def notify(self, text: str, seconds: float = NOTICE_SECONDS) -> None:
        """Show a line for a moment."""
        self._notice, self._notice_left = text, seconds

    def sprites(self, seconds: float) -> list[Sprite]:
        """What to draw over this frame, back to front, `seconds` after the last."""
        sheet = self._status(seconds)
        return [lay_out(sheet, self._surface.pixels, self._surface.ratio).sprite] if sheet else []

    def _status(self, seconds: float, *more: str) -> Sheet | None:
        lines = [self._notice] * (self._notice_left > 0) + list(more)
        self._notice_left -= min(seconds, NOTICE_SECONDS / 4)  # a stall while shaders compile must not use it up
        return Sheet(tuple((Cell(line, 15),) for line in lines), (0, 1), widest=760, padding=10) if lines else None
