"""Imports pyglet with the options that freeze on import, and opens GL 3.3 contexts. Import this before pyglet."""

import os
import signal
import sys
from typing import TYPE_CHECKING, Any

import pyglet

from tain.systems.platform.advice import graphics_advice
from tain.systems.render.errors import GraphicsError


def _display_answers() -> bool:
    if sys.platform != "linux":
        return True
    if not os.environ.get("DISPLAY"):
        return False
    try:
        from pyglet.libs.x11 import xlib
    except ImportError:
        return False
    connection = xlib.XOpenDisplay(None)
    if connection:
        xlib.XCloseDisplay(connection)
    return bool(connection)


# Windows gives a core context only through a legacy one, which is what pyglet's shadow window has.
pyglet.options.shadow_window = sys.platform == "win32"
pyglet.options.debug_gl = bool(os.environ.get("TAIN_DEBUG_GL"))
pyglet.options.dpi_scaling = "scaled"
pyglet.options.headless = pyglet.options.headless or not _display_answers()

HAS_DISPLAY = not pyglet.options.headless

# Left open, Windows may pick a format of 16 bits. On X11, asking for 8 would pick the deepest that there is.
_COLOR_BITS = {"red_size": 8, "green_size": 8, "blue_size": 8} if sys.platform == "win32" else {}

try:
    import pyglet.gl
except Exception as error:  # a missing library, or on Windows a shadow window that cannot be made
    raise GraphicsError(f"OpenGL cannot be loaded ({error}). {graphics_advice()}") from None

if TYPE_CHECKING:
    from pyglet import gl as gl
else:
    gl = sys.modules["pyglet.gl"]  # `from pyglet import gl` may give a lazy proxy, which doubles the cost of a call


def open_window(**options: Any) -> Any:
    """A pyglet window with a current GL 3.3 core context. The options are pyglet's."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        import pyglet.window

        core = {"major_version": 3, "minor_version": 3, "forward_compatible": True}
        config = gl.Config(double_buffer=True, **core, **_COLOR_BITS)  # type: ignore[abstract]
        window = pyglet.window.Window(config=config, **options)
    except Exception as error:  # each platform has its own exceptions, and a missing driver gives ctypes' too
        raise GraphicsError(f"no OpenGL 3.3 context could be made ({error!r}). {graphics_advice()}") from error
    for number, handler in handlers.items():
        if handler is not None and signal.getsignal(number) != handler:  # on macOS pyglet's own would skip all clean-up
            signal.signal(number, handler)
    if not window.context.get_info().have_version(3, 3):
        version = window.context.get_info().get_version_string()
        window.close()
        raise GraphicsError(f"tain needs OpenGL 3.3, and this driver has {version}. {graphics_advice()}")
    return window
