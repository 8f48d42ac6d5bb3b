"""F9: gives the window to the inspector, and takes it back. The inspector is imported when it is first opened."""

from __future__ import annotations

import sys
import traceback
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tain.playing.loop import Loop
from tain.systems.platform.advice import INSPECTOR_ADVICE
from tain.systems.render.renderer import Renderer
from tain.window.keys import WindowEvents
from tain.window.overlay import Overlay
from tain.window.sheet import MARGIN
from tain.window.timeline import HEIGHT

if TYPE_CHECKING:
    from tain.inspector.inspector import Inspector


class Inspecting:
    """`inspector` is None while it is closed. Once made, it keeps its selection and its changes until the game ends."""

    def __init__(self, loop: Loop, renderer: Renderer, events: WindowEvents, overlay: Overlay) -> None:
        self._loop, self._renderer, self._events, self._overlay = loop, renderer, events, overlay
        self._made: Inspector | None = None
        self.inspector: Inspector | None = None

    def toggle(self) -> None:
        """Open or close it, or say how to get it."""
        if self.inspector is not None:
            self._events.hand_to(self._loop.world.input)
            self.inspector.close()
            self.inspector = self._overlay.free_area = None
        elif find_spec("imgui_bundle") is None:
            self._overlay.notify(INSPECTOR_ADVICE, seconds=10)
            print(INSPECTOR_ADVICE, file=sys.stderr, flush=True)
        elif inspector := self._made or self._make():
            self.inspector = self._made = inspector
            inspector.open()
            self._events.hand_to(inspector.input)

    def draw(self, seconds: float) -> None:
        """After the game's frame."""
        if self.inspector is None:
            return
        try:
            self.inspector.draw(seconds, clear_below=(HEIGHT + MARGIN) * self._overlay.timeline.open)
            self._overlay.free_area = self.inspector.free_area
        except Exception as error:  # a user's class may raise from anywhere, and that must not end the game
            self._give_up(error)
            self.toggle()
            self.close()

    def close(self) -> None:
        """Free what it holds."""
        if self._made is not None:
            self._made.destroy()
            self._made = None

    def _make(self) -> Inspector | None:
        try:
            from tain.inspector.inspector import Inspector

            inspector = Inspector(self._loop, self._renderer)
        except Exception as error:  # such as an imgui-bundle that is too old
            self._give_up(error)
            return None
        inspector.use_clipboard(self._loop.world.input.clipboard)
        return inspector

    def _give_up(self, error: Exception) -> None:
        traceback.print_exception(error)
        self._overlay.notify(f"The inspector has failed, and the game goes on: {error!r:.200}", seconds=10)
