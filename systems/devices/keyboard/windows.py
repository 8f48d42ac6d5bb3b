"""The keyboard under Windows. pyglet goes by virtual keys, which move with the layout and with Num Lock."""

from __future__ import annotations

import codecs
import ctypes
import sys
from collections.abc import Callable
from typing import Any

from tain.systems.devices.keyboard.places import PLACES, US_CHARACTERS
from tain.systems.devices.keyboard.symbols import SYMBOL_NAMES

assert sys.platform == "win32"

# isort: split
from pyglet.libs.win32 import constants  # noqa: E402
from pyglet.libs.win32.winkey import keymap  # noqa: E402
from pyglet.window import key  # noqa: E402

LOSES_RELEASES = False

_EXTENDED = 0xE000  # sets the arrows apart from the number pad, whose scan codes they share
_SHIFTS = {key.LSHIFT: 0x2A, key.RSHIFT: 0x36}
_TO_SCAN_CODE, _TO_VIRTUAL_KEY = 4, 3  # MapVirtualKey's ways that know extended keys
_LEAVE_DEAD_KEYS = 4  # without it, ToUnicode would put an accent on the next letter that is typed
_user32 = ctypes.WinDLL("user32")


def listen(window: Any, listener: Callable[[int, str | None, bool], None]) -> None:
    """Take the window's key messages in pyglet's place. They go on to Windows, so Alt+F4 works."""

    def on_key(message: int, virtual_key: int, details: int) -> None:
        if virtual_key != constants.VK_SHIFT:
            scan_code, extended = details >> 16 & 0xFF, details >> 24 & 1
            # A program that types for the player, such as an on-screen keyboard, may give no scan code.
            code = (scan_code or _user32.MapVirtualKeyW(virtual_key, _TO_SCAN_CODE)) | _EXTENDED * extended
            name = PLACES.get(code) or SYMBOL_NAMES.get(keymap.get(virtual_key, 0))
            listener(code, name, message in (constants.WM_KEYDOWN, constants.WM_SYSKEYDOWN))

    def on_shift(symbol: int, down: bool) -> None:
        """pyglet reads these from raw input, as messages drop one of two Shifts and fake others for the number pad."""
        if symbol in _SHIFTS:
            listener(_SHIFTS[symbol], "shift", down)

    def on_character(message: int, unit: int, details: int) -> int:
        """An emoji comes in two halves, which pyglet would pass on one by one."""
        window.dispatch_event("on_text", utf_16.decode((unit & 0xFFFF).to_bytes(2, "little")))
        return 0

    utf_16 = codecs.getincrementaldecoder("utf-16-le")("ignore")
    window._event_handlers[constants.WM_CHAR] = on_character
    for message in (constants.WM_KEYDOWN, constants.WM_KEYUP, constants.WM_SYSKEYDOWN, constants.WM_SYSKEYUP):
        window._event_handlers[message] = on_key
    window.push_handlers(
        on_key_press=lambda symbol, modifiers: on_shift(symbol, True),
        on_key_release=lambda symbol, modifiers: on_shift(symbol, False),
    )


def is_down(code: int) -> bool:
    """Whether a key is down just now. Shift never is: pyglet forgets it with the focus, and would miss its release."""
    virtual_key = _user32.MapVirtualKeyW(code, _TO_VIRTUAL_KEY)
    return code not in _SHIFTS.values() and bool(_user32.GetAsyncKeyState(virtual_key) & 0x8000)


def characters() -> dict[str, str]:
    """What the keys type in the layout that is in use."""
    return {name: _character(code) for code, name in PLACES.items() if name in US_CHARACTERS}


def _character(code: int) -> str:
    virtual_key, no_modifiers = _user32.MapVirtualKeyW(code, _TO_VIRTUAL_KEY), bytes(256)
    text = ctypes.create_unicode_buffer(8)
    length = _user32.ToUnicode(virtual_key, code, no_modifiers, text, len(text) - 1, _LEAVE_DEAD_KEYS)
    return text.value[: abs(length)]  # a dead key counts as -1
