"""Tells a player something in a small window. It needs neither a terminal nor OpenGL."""

from __future__ import annotations

import ctypes
import subprocess
import sys
from contextlib import suppress

from PIL import Image

from tain.window.sheet import ALARM, CARD, SPACE, Cell, Sheet, lay_out, note, title

_ERROR_IN_FRONT = 0x10 | 0x10000  # MB_ICONERROR and MB_SETFOREGROUND
_APPLESCRIPT = "on run words\ndisplay alert (item 1 of words) message (item 2 of words) as critical\nend run"


def alert(heading: str, text: str) -> None:
    """Show a message, and wait until the player closes it. With no desktop it does nothing."""
    with suppress(Exception):  # there is nothing left to tell of this with
        if sys.platform == "win32":
            ctypes.windll.user32.MessageBoxW(None, text, heading, _ERROR_IN_FRONT)
        elif sys.platform == "darwin":
            subprocess.run(["/usr/bin/osascript", "-e", _APPLESCRIPT, "--", heading, text], check=False)
        else:
            _show_on_x11(heading, _card(heading, text))


def _card(heading: str, text: str) -> Image.Image:
    paragraphs = [row for paragraph in text.split("\n\n") for row in (SPACE, (Cell(paragraph, 15),))]
    rows = (title(heading, ALARM), *paragraphs, SPACE, note("Press Enter or Esc to close this."))
    words = Image.fromarray(lay_out(Sheet(rows, (0, 0), widest=720, padding=24), (800, 600), 1).sprite.pixels)
    return Image.alpha_composite(Image.new("RGBA", words.size, CARD), words)


def _show_on_x11(heading: str, card: Image.Image) -> None:
    """X11 has no message box, and no program that shows one is on every desktop."""
    from pyglet.libs.x11 import xlib
    from pyglet.window import key

    display = xlib.XOpenDisplay(None)
    if not display:
        return
    try:
        screen = xlib.XDefaultScreen(display)
        left = (xlib.XDisplayWidth(display, screen) - card.width) // 2
        top = (xlib.XDisplayHeight(display, screen) - card.height) // 2
        window = xlib.XCreateSimpleWindow(display, xlib.XDefaultRootWindow(display), left, top, *card.size, 0, 0, 0)
        xlib.XStoreName(display, window, heading.encode("ascii", "replace"))
        name, utf8 = (xlib.XInternAtom(display, atom, False) for atom in (b"_NET_WM_NAME", b"UTF8_STRING"))
        letters = (ctypes.c_ubyte * len(heading.encode()))(*heading.encode())
        xlib.XChangeProperty(display, window, name, utf8, 8, xlib.PropModeReplace, letters, len(letters))
        closing = xlib.Atom(xlib.XInternAtom(display, b"WM_DELETE_WINDOW", False))
        xlib.XSetWMProtocols(display, window, ctypes.byref(closing), 1)
        xlib.XSelectInput(display, window, xlib.ExposureMask | xlib.KeyPressMask)
        xlib.XMapRaised(display, window)
        pixels = ctypes.create_string_buffer(card.tobytes("raw", "BGRA"))
        visual, depth = xlib.XDefaultVisual(display, screen), xlib.XDefaultDepth(display, screen)
        image = xlib.XCreateImage(display, visual, depth, xlib.ZPixmap, 0, pixels, *card.size, 32, 0)
        event = xlib.XEvent()
        while event.type != xlib.ClientMessage:
            xlib.XNextEvent(display, event)
            if event.type == xlib.Expose:
                xlib.XPutImage(display, window, xlib.XDefaultGC(display, screen), image, 0, 0, 0, 0, *card.size)
            elif event.type == xlib.KeyPress and xlib.XLookupKeysym(event.xkey, 0) in (key.ENTER, key.ESCAPE):
                return
    finally:
        xlib.XCloseDisplay(display)
