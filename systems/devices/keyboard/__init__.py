"""The keyboard, by the places of its keys. Nothing here imports pyglet until a window asks."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection
from importlib import import_module
from typing import Any, Protocol, cast

from tain.core.input import Clipboard, checked_key
from tain.systems.devices.keyboard.places import US_CHARACTERS

KeyListener = Callable[[int, str | None, bool], None]
"""Takes a code that no modifier or layout changes, the key's name if it has one, and whether it is down."""

COMMAND = "command"
"""A Mac's key for shortcuts. A game never sees it."""

_SHORT_LABELS = {"escape": "Esc", "mouse_left": "Left click", "mouse_middle": "Middle click"}
_SHORT_LABELS |= {"mouse_right": "Right click", "alt": "Option" if sys.platform == "darwin" else "Alt"}
_characters: dict[str, str] = dict(US_CHARACTERS)


class KeyboardDriver(Protocol):
    """What the module of each system has."""

    LOSES_RELEASES: bool
    """Whether a key can come up, in a window that has the focus, without an event."""

    def listen(self, window: Any, listener: KeyListener) -> None:
        """Report a pyglet window's keys. A held key may be reported as down again and again.

        What they type comes as the window's `on_text` event.
        """

    def is_down(self, code: int) -> bool:
        """Whether a key is down just now, whichever window has the focus."""

    def characters(self) -> dict[str, str]:
        """What each key of `US_CHARACTERS` types in the layout that is in use; empty if it types nothing."""


def keyboard_driver() -> KeyboardDriver:
    """This system's driver. It needs a display."""
    module = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "x11")
    return cast(KeyboardDriver, import_module(f"{__name__}.{module}"))


def system_clipboard(window: Any) -> Clipboard:
    """The clipboard that other programs share, by way of a pyglet window."""
    module = "clipboard" if sys.platform in ("win32", "darwin") else "x11_clipboard"
    return cast(Clipboard, import_module(f"{__name__}.{module}").SystemClipboard(window))


def chord_of(key: str, held: Collection[str]) -> tuple[str, ...]:
    """What a press means to a text field, in the terms of a US keyboard on a PC.

    Shortcuts go by the letter on a key, unless the layout has no Latin ones.
    """
    letter = _characters.get(key, key).lower()
    key = letter if letter.isascii() else key
    modifiers = [name for name in ("ctrl", "shift", "alt") if name in held]
    if sys.platform == "darwin":
        modifiers = ["shift"] * ("shift" in held)
        if COMMAND in held and key in ("left", "right"):
            key = "home" if key == "left" else "end"
        elif COMMAND in held or ("alt" in held and len(key) > 1):  # Option moves by words
            modifiers.append("ctrl")
    return (*modifiers, key)


def read_layout() -> None:
    """Have `key_label` follow the layout that is in use now."""
    typed = {name: text for name, text in keyboard_driver().characters().items() if text.strip() and text.isprintable()}
    _characters.update(US_CHARACTERS | typed)


def key_label(key: str) -> str:
    """What is printed on a key of the player's keyboard, for a hint on screen.

    Keys are named by their place, so `key_label("w")` is "W" on a US keyboard and "Z" on a French one. Without a
    window, the labels are those of a US keyboard.
    """
    if checked_key(key) in _characters:
        text = _characters[key]
        return text.upper() if text.upper().lower() == text else text  # ß would become SS, and ς another key's Σ
    return _SHORT_LABELS.get(key) or key.replace("_", " ").title()
