"""The keyboard under macOS. pyglet names letter keys by their characters, so a Cyrillic layout gives none."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from ctypes import byref, c_bool, c_uint16, c_uint32, c_ulong, c_void_p
from typing import Any

from tain.systems.devices.keyboard import COMMAND
from tain.systems.devices.keyboard.places import US_CHARACTERS
from tain.systems.devices.keyboard.symbols import SYMBOL_NAMES

assert sys.platform == "darwin"

# isort: split
from pyglet.libs.darwin.quartzkey import keymap  # noqa: E402
from pyglet.window import key  # noqa: E402

LOSES_RELEASES = True  # of any key that comes up while Command is down

_RUNS = {  # by the key code of each run's first key
    0x00: (*"asdfhgzxcv",),
    0x0B: (*"bqweryt123465", "equal", "9", "7", "minus", "8", "0", "bracket_right", *"ou", "bracket_left", *"ip"),
    0x25: (*"lj", "apostrophe", "k", "semicolon", "backslash", "comma", "slash", *"nm", "period"),
    0x32: ("grave",),
    0x52: tuple(f"num_{digit}" for digit in range(8)),
    0x5B: ("num_8", "num_9"),
}
_PLACES = {first + offset: name for first, run in _RUNS.items() for offset, name in enumerate(run)}
_FOR_DISPLAY, _NO_DEAD_KEYS, _WHOLE_SESSION = 3, 1, 0

_carbon = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
_quartz = ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")
_foundation = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
_carbon.TISCopyCurrentKeyboardLayoutInputSource.restype = c_void_p
_carbon.TISGetInputSourceProperty.restype = _foundation.CFDataGetBytePtr.restype = c_void_p
_carbon.LMGetKbdType.restype = ctypes.c_uint8
_quartz.CGEventSourceKeyState.restype = c_bool


def listen(window: Any, listener: Callable[[int, str | None, bool], None]) -> None:
    """Report the window's keys. pyglet looks in `keymap` before it looks at characters, so the places go there."""
    keymap.update({code: key.user_key(code) for code in _PLACES})
    codes = {symbol: code for code, symbol in keymap.items()}

    def on_key(symbol: int, down: bool) -> None:
        if symbol in codes:
            name = COMMAND if symbol in (key.LCOMMAND, key.RCOMMAND) else SYMBOL_NAMES.get(symbol)
            listener(codes[symbol], _PLACES.get(codes[symbol]) or name, down)

    window.push_handlers(
        on_key_press=lambda symbol, modifiers: on_key(symbol, True),
        on_key_release=lambda symbol, modifiers: on_key(symbol, False),
    )


def is_down(code: int) -> bool:
    """Whether a key is down just now."""
    return bool(_quartz.CGEventSourceKeyState(_WHOLE_SESSION, c_uint16(code)))


def characters() -> dict[str, str]:
    """What the keys type in the layout that is in use."""
    source = c_void_p(_carbon.TISCopyCurrentKeyboardLayoutInputSource())
    if not source:
        return {}
    try:
        data = _carbon.TISGetInputSourceProperty(source, c_void_p.in_dll(_carbon, "kTISPropertyUnicodeKeyLayoutData"))
        if not data:
            return {}
        layout = c_void_p(_foundation.CFDataGetBytePtr(c_void_p(data)))
        return {name: _character(layout, code) for code, name in _PLACES.items() if name in US_CHARACTERS}
    finally:
        _foundation.CFRelease(source)


def _character(layout: c_void_p, code: int) -> str:
    dead_keys, length, text = c_uint32(), c_ulong(), (c_uint16 * 8)()
    pressed = (c_uint16(code), c_uint16(_FOR_DISPLAY), 0, _carbon.LMGetKbdType(), _NO_DEAD_KEYS)
    _carbon.UCKeyTranslate(layout, *pressed, byref(dead_keys), c_ulong(len(text)), byref(length), text)
    return bytes(text)[: 2 * length.value].decode("utf-16-le", errors="ignore")
