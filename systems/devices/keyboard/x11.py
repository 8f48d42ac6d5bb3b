"""The keyboard under X11. pyglet names a key by what it would type, which changes with every modifier."""

from __future__ import annotations

import ctypes
import locale
from collections.abc import Callable
from typing import Any

from tain.systems.devices.keyboard.places import PLACES, US_CHARACTERS
from tain.systems.devices.keyboard.symbols import SYMBOL_NAMES

# isort: split
import pyglet
from pyglet.libs.x11 import xlib

LOSES_RELEASES = False

_FIRST_CODE = 8  # X11's key codes are the PC's scan codes plus this
_CORE_KEYBOARD = 0x100
_GROUP_SHIFT = 13  # where an event's state holds the number of the layout
_DEAD_KEYS = {0xFE50: "`", 0xFE51: "\N{ACUTE ACCENT}", 0xFE52: "^", 0xFE53: "~", 0xFE57: "\N{DIAERESIS}"}


class _Typist:
    """Turns key events into text, through Xlib's input method, which knows the dead keys and the Compose key."""

    def __init__(self, window: Any) -> None:
        self._window, self._served = window, window._window

    def text_of(self, event: Any) -> str:
        window = self._window
        is_shortcut = event.xkey.state & (xlib.ControlMask | xlib.Mod1Mask | xlib.Mod4Mask)
        if not window._x_ic:  # pyglet makes an input context only in a UTF-8 locale
            return "" if is_shortcut or event.type != xlib.KeyPress else _symbol_and_text(event.xkey)[1]
        if self._served != window._window:  # pyglet makes a new one for fullscreen, and leaves the context on the old
            self._served = window._window
            xlib.XUnsetICFocus(window._x_ic)
            xlib._lib["XSetICValues"](window._x_ic, b"focusWindow", ctypes.c_ulong(self._served), None)
            xlib.XSetICFocus(window._x_ic)
        if is_shortcut or xlib.XFilterEvent(event, self._served) or event.type != xlib.KeyPress:
            return ""
        text, status = ctypes.create_string_buffer(256), ctypes.c_int()
        length = xlib.Xutf8LookupString(window._x_ic, event.xkey, text, len(text), None, ctypes.byref(status))
        has_text = status.value in (xlib.XLookupChars, xlib.XLookupBoth)
        return text.raw[:length].decode(errors="ignore") if has_text else ""


def listen(window: Any, listener: Callable[[int, str | None, bool], None]) -> None:
    """Take the window's key events in pyglet's place."""

    typist = _Typist(window)

    def on_key(event: Any) -> None:
        code = event.xkey.keycode
        # Any other key goes by its plain symbol, so a Caps Lock that the player has made Escape or Ctrl is that.
        name = PLACES.get(code - _FIRST_CODE) or SYMBOL_NAMES.get(_look_up(code, 0)[0])
        if code:  # a letter that dead keys have composed comes with none
            listener(code, name, event.type == xlib.KeyPress)
        if text := typist.text_of(event):
            window.dispatch_event("on_text", text)

    for handlers in (window._event_handlers, window._view_event_handlers):
        handlers[xlib.KeyPress] = handlers[xlib.KeyRelease] = on_key


def is_down(code: int) -> bool:
    """Whether a key is down just now."""
    bits = ctypes.create_string_buffer(32)
    xlib.XQueryKeymap(_display(), bits)
    return bool(bits.raw[code // 8] >> code % 8 & 1)


def characters() -> dict[str, str]:
    """What the keys type in the layout that is in use."""
    state = (ctypes.c_ubyte * 32)()  # an XkbStateRec, which begins with the layout's number
    xlib._lib.XkbGetState(_display(), _CORE_KEYBOARD, state)
    codes = {name: code + _FIRST_CODE for code, name in PLACES.items() if name in US_CHARACTERS}
    looked_up = {name: _look_up(code, state[0]) for name, code in codes.items()}
    return {name: _DEAD_KEYS.get(symbol, text) for name, (symbol, text) in looked_up.items()}


def _display() -> Any:
    display: Any = pyglet.display.get_display()
    return display._display


def _look_up(code: int, layout: int) -> tuple[int, str]:
    """A key's symbol and text, with no modifier down."""
    event = xlib.XKeyEvent(type=xlib.KeyPress, display=_display(), keycode=code, state=layout << _GROUP_SHIFT)
    return _symbol_and_text(event)


def _symbol_and_text(event: Any) -> tuple[int, str]:
    symbol, text = xlib.KeySym(), ctypes.create_string_buffer(16)
    xlib.XLookupString(event, text, len(text) - 1, ctypes.byref(symbol), None)
    return symbol.value, text.value.decode(locale.getencoding(), errors="ignore")
