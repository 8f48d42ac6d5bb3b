"""The keyboard and the mouse, on their way to the inspector."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from imgui_bundle import imgui

from tain.core.input import KEYS, Input
from tain.systems.devices.keyboard import key_label

_BUTTONS = {"mouse_left": 0, "mouse_right": 1, "mouse_middle": 2}
_MODIFIERS = {"ctrl", "shift", "alt"}
_KEYS = {
    **{way: imgui.Key[f"{way}_arrow"] for way in ("left", "right", "up", "down")},
    **{name: imgui.Key[f"mod_{name}"] for name in _MODIFIERS},
    **{name: imgui.Key[f"_{name}"] for name in "123"},
    **{
        name: imgui.Key[name]
        for name in ("tab", "page_up", "page_down", "home", "end", "delete", "backspace", "space", "enter", "escape")
    },
}


class InputFeed(Input):
    """Stands in for the game's input. ImGui queues each event, so a click lands where it was made in a slow frame."""

    def __init__(self, io: imgui.IO, prepare_text: Callable[[str], None]) -> None:
        self._io, self._prepare_text = io, prepare_text
        super().__init__()

    def press(self, key: str, pressure: float = 1.0, *, chord: Iterable[str] | None = None) -> None:
        has_ctrl = self.held("ctrl")
        if len(key) == 1 and (has_ctrl or "ctrl" in (chord or ())):  # a Mac's Command is only in the chord
            # A shortcut is one tap, or Ctrl+S would fly backward once Ctrl has come up.
            for name, down in (("ctrl", True), (key, True), (key, False), ("ctrl", has_ctrl)):
                self._pass_on(name, down)
        else:
            super().press(key)
            self._pass_on(key, True)

    def release(self, key: str) -> None:
        if self.held(key):
            super().release(key)
            if key in _MODIFIERS:  # or in a slow frame ImGui would see Shift+Tab's Tab go down without it
                for other in filter(self.held, KEYS - _MODIFIERS - _BUTTONS.keys()):
                    self._pass_on(other, False)
            self._pass_on(key, False)

    def place_mouse(self, x: float, y: float) -> None:
        super().place_mouse(x, y)
        self._io.add_mouse_pos_event(x, y)

    def scroll(self, notches: float) -> None:
        self._io.add_mouse_wheel_event(0, notches)

    def type(self, text: str) -> None:
        self._prepare_text(text)
        self._io.add_input_characters_utf8(text)

    def _pass_on(self, key: str, down: bool) -> None:
        if key in _BUTTONS:
            self._io.add_mouse_button_event(_BUTTONS[key], down)
        elif (code := _KEYS.get(key) or _letter(key)) is not None:
            self._io.add_key_event(code, down)


def _letter(key: str) -> imgui.Key | None:
    """Shortcuts go by the letter on the key, or by its place where that is not a Latin one."""
    names = (key_label(key).lower(), key)
    return next((imgui.Key[name] for name in names if len(name) == 1 and "a" <= name <= "z"), None)
