"""Turns pyglet's keyboard and mouse events into tain's names and points, for the engine first and then the game."""

from __future__ import annotations

import string
from collections.abc import Callable
from typing import Any, Protocol

from tain.core.input import KEYS, Input
from tain.window.surface import Surface

# isort: split
from pyglet.event import EVENT_HANDLED
from pyglet.window import key, mouse

# X11 names a key by what it would type, so with Shift down 1 comes up as "!" and, without Num Lock, num_1 as End.
_SHIFTED = {
    **dict(zip(")!@#$%^&*(", string.digits, strict=True)),
    **{"_": "minus", "+": "equal", "<": "comma", ">": "period", "?": "slash", "|": "backslash", ":": "semicolon"},
    **{'"': "apostrophe", "~": "grave", "{": "bracket_left", "}": "bracket_right"},
}
_KEYPAD = ("INSERT", "END", "DOWN", "PAGE_DOWN", "LEFT", "BEGIN", "RIGHT", "HOME", "UP", "PAGE_UP")

KEY_NAMES: dict[int, str] = {
    **{
        getattr(key, spelling): name
        for name in KEYS
        for spelling in (name.upper(), name.upper().replace("_", ""), f"_{name}")
        if hasattr(key, spelling)
    },
    **{ord(typed): name for typed, name in _SHIFTED.items()},
    **{getattr(key, f"NUM_{spelling}"): f"num_{digit}" for digit, spelling in enumerate(_KEYPAD)},
    **dict.fromkeys((key.LSHIFT, key.RSHIFT), "shift"),
    **dict.fromkeys((key.LCTRL, key.RCTRL), "ctrl"),
    **dict.fromkeys((key.LALT, key.RALT, key.LOPTION, key.ROPTION), "alt"),
    key.NUM_ENTER: "enter",
}
BUTTON_NAMES = {mouse.LEFT: "mouse_left", mouse.MIDDLE: "mouse_middle", mouse.RIGHT: "mouse_right"}


class Engine(Protocol):
    """What sees keys and buttons before the game does."""

    def take_key(self, name: str) -> bool:
        """Act on a key or button that went down. True keeps it from the game."""

    def steers_by_mouse(self) -> bool:
        """Whether the game turns with every move of the mouse, and so must not see the moves of a freed pointer."""


class Events:
    """pyglet's event handlers. `held` and `pointer` are the real state, whoever the events went to."""

    def __init__(self, surface: Surface, game: Input, engine: Engine) -> None:
        self.held: set[str] = set()
        self.pointer = (0.0, 0.0)
        self._surface, self._game, self._engine = surface, game, engine
        self._after_click: list[tuple[Callable[..., object], tuple[Any, ...]]] | None = None
        surface.window.push_handlers(self)

    def catch_up(self) -> None:
        """Pass on what followed a click. It waits for a step, so that a click lands where it was made."""
        waiting, self._after_click = self._after_click or [], None
        for act, arguments in waiting:
            self._tell(act, *arguments)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name = KEY_NAMES.get(symbol)
        self._press("alt+enter" if name == "enter" and modifiers & (key.MOD_ALT | key.MOD_OPTION) else name)
        return EVENT_HANDLED  # or pyglet would close the window on Escape

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._release(KEY_NAMES.get(symbol))

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_enter(x, y)
        self._press(BUTTON_NAMES.get(button))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._release(BUTTON_NAMES.get(button))

    def on_mouse_enter(self, x: float, y: float) -> None:
        if not self._surface.captured:
            self.pointer = self._surface.point(x, y)
            self._tell(self._game.place_mouse, *self.pointer)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        if self._surface.captured:
            self._tell(self._game.turn_mouse, dx / self._surface.ratio, -dy / self._surface.ratio)
        elif self._engine.steers_by_mouse() and not any(map(self._game.held, BUTTON_NAMES.values())):
            self.on_mouse_enter(x, y)
        else:  # by position, since Windows scales dx and dy twice
            self.pointer = self._surface.point(x, y)
            self._tell(self._game.move_mouse, *self.pointer)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)

    def on_mouse_scroll(self, x: float, y: float, sideways: float, notches: float) -> None:
        self._tell(self._game.scroll, notches)

    def on_deactivate(self) -> None:
        self.held.clear()
        self._tell(self._game.release_all)

    def _press(self, name: str | None) -> None:
        if name is not None:
            if name in KEYS:
                self.held.add(name)
            if not self._engine.take_key(name):
                self._tell(self._press_in_game, name)

    def _release(self, name: str | None) -> None:
        if name is not None:
            self.held.discard(name)
            self._tell(self._game.release, name)

    def _press_in_game(self, name: str) -> None:
        self._game.press(name)
        if name in BUTTON_NAMES.values() and not self._surface.captured:
            self._after_click = []

    def _tell(self, act: Callable[..., object], *arguments: Any) -> None:
        if self._after_click is None:
            act(*arguments)
        else:
            self._after_click.append((act, arguments))
