"""The clipboard under X11. That of pyglet waits for ever on a hung program, and cuts short text that is not ASCII."""

from __future__ import annotations

import ctypes
import time
from typing import Any

from tain.core.input import Clipboard

# isort: split
from pyglet.libs.x11 import xlib

_PATIENCE = 0.5  # seconds for the program that holds the text to hand it over
_ATOM_TYPE = 4


class SystemClipboard(Clipboard):
    """X11 keeps no text: whoever copied it last is asked for it. `Clipboard` holds what this window would answer."""

    def __init__(self, window: Any) -> None:
        super().__init__()
        self._window = window
        self._display = window._x_display
        self._selection, self._utf8, self._targets = (
            xlib.XInternAtom(self._display, name, False) for name in (b"CLIPBOARD", b"UTF8_STRING", b"TARGETS")
        )
        window._event_handlers[xlib.SelectionRequest] = self._answer

    def write(self, text: str) -> None:
        super().write(text)
        xlib.XSetSelectionOwner(self._display, self._selection, self._window._window, xlib.CurrentTime)

    def read(self) -> str:
        display, own = self._display, self._window._window
        if xlib.XGetSelectionOwner(display, self._selection) in (own, 0):  # ours went with the window, at fullscreen
            return super().read()
        xlib.XConvertSelection(display, self._selection, self._utf8, self._selection, own, xlib.CurrentTime)
        event, deadline = xlib.XEvent(), time.monotonic() + _PATIENCE
        while not xlib.XCheckTypedWindowEvent(display, own, xlib.SelectionNotify, ctypes.byref(event)):
            if time.monotonic() > deadline:
                return ""
            time.sleep(0.002)
        if not event.xselection.property:
            return ""
        data, size, kind = self._window.get_single_property(own, self._selection, self._utf8)
        text = ctypes.string_at(data, size) if kind == self._utf8 else b""
        xlib.XFree(data)
        return text.decode(errors="replace")

    def _answer(self, event: Any) -> None:
        request, reply = event.xselectionrequest, xlib.XEvent()
        place = request.property or request.target
        if request.target == self._targets:
            self._put(request.requestor, place, _ATOM_TYPE, 32, (xlib.Atom * 2)(self._targets, self._utf8))
        elif request.target == self._utf8:
            text = super().read().encode()
            self._put(request.requestor, place, self._utf8, 8, (ctypes.c_ubyte * len(text))(*text))
        else:
            place = 0
        notice = reply.xselection
        notice.type, notice.requestor, notice.selection = xlib.SelectionNotify, request.requestor, request.selection
        notice.target, notice.property, notice.time = request.target, place, request.time
        xlib.XSendEvent(self._display, request.requestor, False, 0, ctypes.byref(reply))
        xlib.XFlush(self._display)

    def _put(self, window: int, place: int, kind: int, bits: int, items: Any) -> None:
        data = ctypes.cast(items, ctypes.POINTER(ctypes.c_ubyte))
        xlib.XChangeProperty(self._display, window, place, kind, bits, xlib.PropModeReplace, data, len(items))
