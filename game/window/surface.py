"""pyglet's window, made to behave the same on every system.

With `dpi_scaling="scaled"`, pyglet gives sizes and mouse positions in pixels everywhere. The rest of tain counts in
points, which are `ratio` pixels each.
"""

from __future__ import annotations

import sys
from typing import Any

import pyglet
from PIL import Image

from tain.core.errors import NotFoundError
from tain.systems.render.gl.context import open_window

_ICON_SIDES = (16, 32, 64)
_LEAST_RATE = 24  # drivers that do not know a screen's rate give 0 or 1


def screens() -> list[Any]:
    """The display's screens, the main one first."""
    display = pyglet.display.get_display()
    main = display.get_default_screen()
    return sorted(display.get_screens(), key=lambda screen: (screen.x, screen.y) != (main.x, main.y))


class WindowSurface:
    """A resizable window with a GL context. `window` is pyglet's."""

    def __init__(self, title: str, size: tuple[int, int], screen: int) -> None:
        self.screens = screens()
        if not 1 <= screen <= len(self.screens):
            raise NotFoundError(f"there is no screen {screen}; this display has {len(self.screens)}, counted from 1")
        self.screen, self.minimised, self.captured = screen, False, False
        self._windowed_size = size
        self._icons: list[Any] = []
        self.window = open_window(
            width=size[0], height=size[1], caption=title, resizable=True, screen=self.screens[screen - 1]
        )
        self.window.draw = lambda dt: None  # Windows calls it during a drag, and it would show an undrawn buffer
        self.window.push_handlers(on_hide=self._hidden, on_show=self._shown, on_mouse_leave=self._left)
        self._wait_for_screen()
        if screen != 1:
            self.move_to_screen(screen)

    @property
    def pixels(self) -> tuple[int, int]:
        """The size of the framebuffer."""
        width, height = self.window.get_framebuffer_size()
        return max(width, 1), max(height, 1)

    @property
    def ratio(self) -> float:
        """Pixels to the point."""
        return float(self.window.scale)

    @property
    def size(self) -> tuple[int, int]:
        """The size in points."""
        width, height = self.pixels
        return max(round(width / self.ratio), 1), max(round(height / self.ratio), 1)

    @property
    def fullscreen(self) -> bool:
        """Whether it fills its screen."""
        return bool(self.window.fullscreen)

    def refresh_rate(self) -> float | None:
        """How many pictures a second the fastest screen shows; None unless every screen says."""
        rates = [getattr(screen.get_mode(), "rate", None) or 0 for screen in self.screens]
        return max(rates) if min(rates) >= _LEAST_RATE else None

    def point(self, x: float, y: float) -> tuple[float, float]:
        """A mouse position of pyglet's, in points from the top left."""
        top = self.pixels[1] - (sys.platform != "win32")  # there pyglet counts the bottom row as 1
        return x / self.ratio, (top - y) / self.ratio

    def resize(self, size: tuple[int, int]) -> None:
        """Be a window of this many points, leaving fullscreen."""
        self._switch(fullscreen=False)
        factor = self.ratio if sys.platform == "linux" else 1  # only on X11 does set_size take pixels
        self.window.set_size(*(round(side * factor) for side in size))

    def set_fullscreen(self, fullscreen: bool) -> None:
        """Fill the screen, or go back to the size from before."""
        if fullscreen and not self.fullscreen:
            self._windowed_size = self.size
            self._switch(fullscreen=True)
        elif self.fullscreen and not fullscreen:
            self.resize(self._windowed_size)  # left to itself, pyglet would scale the old size a second time

    def move_to_screen(self, number: int) -> None:
        """Go to the middle of a screen, counted from 1."""
        fullscreen, screen = self.fullscreen, self.screens[number - 1]
        self.set_fullscreen(False)
        self.screen = number
        width, height = self.size if sys.platform == "darwin" else self.pixels  # macOS lays screens out in points
        self.window.set_location(
            screen.x + max(screen.width - width, 0) // 2, screen.y + max(screen.height - height, 0) // 2
        )
        self.set_fullscreen(fullscreen)

    def set_icon(self, picture: Image.Image) -> None:
        """Show a square RGBA picture in the title bar and the task bar."""
        from pyglet.image import ImageData

        sized = (picture.resize((side, side), Image.Resampling.LANCZOS) for side in _ICON_SIDES)
        self._icons = [ImageData(*each.size, "RGBA", each.tobytes("raw", "RGBA", 0, -1)) for each in sized]
        self.window.set_icon(*self._icons)

    def capture_mouse(self, captured: bool) -> None:
        """Hide the pointer and keep it in the window, or let it go."""
        if captured != self.captured:
            self.captured = captured
            self.window.set_exclusive_mouse(captured)

    def _switch(self, fullscreen: bool) -> None:
        """pyglet replaces the system's window, and the keys' releases can get lost with the old one."""
        if fullscreen != self.fullscreen:
            self.window.set_fullscreen(fullscreen, self.screens[self.screen - 1])
            self._wait_for_screen()
            if self._icons:
                self.window.set_icon(*self._icons)
            pyglet.clock.schedule_once(self._refocus, 0)

    def _refocus(self, _: float) -> None:
        self.window.dispatch_event("on_deactivate")
        self.window.dispatch_event("on_activate")

    def _wait_for_screen(self) -> None:
        if sys.platform == "win32":  # pyglet turns vsync off in a window, and then does not wait for the compositor
            self.window.context.set_vsync(self.window.vsync)

    def _hidden(self) -> None:
        self.minimised = True

    def _shown(self) -> None:
        self.minimised = False

    def _left(self, x: float, y: float) -> None:
        if self.captured and sys.platform == "linux":  # X11 reports a grab as leaving, and the next move would be lost
            self.window._mouse_in_window = True
