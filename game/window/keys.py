"""Turns pyglet's keyboard and mouse events into tain's names and points, for the engine first and then the game."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Callable
from typing import Any, Protocol

from tain.core.input import Input
from tain.systems.devices.keyboard import COMMAND, chord_of, keyboard_driver, system_clipboard
from tain.window.surface import WindowSurface

# isort: split
from pyglet.event import EVENT_HANDLED
from pyglet.window import mouse

BUTTON_NAMES = {mouse.LEFT: "mouse_left", mouse.MIDDLE: "mouse_middle", mouse.RIGHT: "mouse_right"}


def turn_in_points(right: float, up: float, ratio: float, dragging: bool) -> tuple[float, float]:
    """A captured mouse's move, right and down. pyglet gives pixels, but for Windows' moves and macOS's drags."""
    unscaled = sys.platform == ("darwin" if dragging else "win32")
    scale = 1 if unscaled else ratio
    return right / scale, -up / scale


class KeyFilter(Protocol):
    """What sees keys and buttons before the game does."""

    def take_key(self, name: str) -> bool:
        """Act on a key or button that went down. True keeps it from the game."""

    def steers_by_mouse(self) -> bool:
        """Whether the game turns with every move of the mouse, and so must not see the moves of a freed pointer."""


class WindowEvents:
    """pyglet's event handlers. `held` and `pointer` are the real state, whoever the events went to."""

    def __init__(self, surface: WindowSurface, game: Input, engine: KeyFilter) -> None:
        self.held: set[str] = set()
        self.pointer = (0.0, 0.0)
        self._surface, self._game, self._engine = surface, game, engine
        self._after_click: list[tuple[Callable[..., object], tuple[Any, ...]]] | None = None
        self._keyboard = keyboard_driver()
        self._down: dict[int, str] = {}  # by code, each key's name as it went down
        self._down_when_left: dict[int, str] = {}
        self._kept_from_game: set[str] = set()
        surface.window.push_handlers(self)
        self._keyboard.listen(surface.window, self._on_key)
        game.clipboard = system_clipboard(surface.window)

    def catch_up(self) -> None:
        """Pass on what followed a click. It waits for a step, so that a click lands where it was made."""
        waiting, self._after_click = self._after_click or [], None
        for act, arguments in waiting:
            self._tell(act, *arguments)

    def hand_to(self, receiver: Input) -> None:
        """Give all further input to another. What is held comes up for the last one, and is not held for the next."""
        while self._after_click is not None:
            self.catch_up()
        self._game.release_all()
        self._kept_from_game |= self.held
        self._game = receiver
        receiver.place_mouse(*self.pointer)

    def find_lost_releases(self) -> None:
        """Once a frame: let go of the keys that the system has let up without saying so."""
        if self._keyboard.LOSES_RELEASES:
            for code in [code for code in self._down if not self._keyboard.is_down(code)]:
                self._on_key(code, None, False)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        return EVENT_HANDLED  # or pyglet would close the window on Escape

    def on_text(self, text: str) -> None:
        self._tell(self._game.type, "".join(each for each in text if unicodedata.category(each) != "Cc"))

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_enter(x, y)
        self._press(BUTTON_NAMES.get(button))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._release(BUTTON_NAMES.get(button))

    def on_mouse_enter(self, x: float, y: float) -> None:
        if not self._surface.captured:
            self.pointer = self._surface.point(x, y)
            self._tell(self._game.place_mouse, *self.pointer)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float, dragging: bool = False) -> None:
        if self._surface.captured:
            self._tell(self._game.turn_mouse, *turn_in_points(dx, dy, self._surface.ratio, dragging))
        elif self._engine.steers_by_mouse() and not any(map(self._game.held, BUTTON_NAMES.values())):
            self.on_mouse_enter(x, y)
        else:  # by position, since Windows scales dx and dy twice
            self.pointer = self._surface.point(x, y)
            self._tell(self._game.move_mouse, *self.pointer)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy, dragging=True)

    def on_mouse_scroll(self, x: float, y: float, sideways: float, notches: float) -> None:
        self._tell(self._game.scroll, notches)

    def on_deactivate(self) -> None:
        self._down_when_left |= self._down
        self._down.clear()
        self.held.clear()
        self._tell(self._game.release_all)

    def on_activate(self) -> None:
        """Keys that were held all through a switch of layout or to fullscreen are held again."""
        before, self._down_when_left = self._down_when_left, {}
        for code, name in before.items():
            if self._keyboard.is_down(code):
                self._down[code] = name
                self.held.add(name)
                if name not in self._kept_from_game:
                    self._tell(self._game.press, name)

    def _on_key(self, code: int, name: str | None, down: bool) -> None:
        if down and name is not None and code not in self._down:
            self._down[code] = name
            self._press(name)
        elif not down and code in self._down:
            name = self._down.pop(code)
            if name not in self._down.values():  # the other Shift may still be down
                self._release(name)

    def _press(self, name: str | None) -> None:
        if name is not None:
            self.held.add(name)
            meant = "alt+enter" if name == "enter" and "alt" in self.held else name
            if name == COMMAND or self._engine.take_key(meant):
                self._kept_from_game.add(name)
            else:
                self._kept_from_game.discard(name)
                self._tell(self._press_in_game, name, chord_of(name, self.held))

    def _release(self, name: str | None) -> None:
        if name is not None:
            self.held.discard(name)
            if name != COMMAND:
                self._tell(self._game.release, name)

    def _press_in_game(self, name: str, chord: tuple[str, ...]) -> None:
        self._game.press(name, chord=chord)
        if name in BUTTON_NAMES.values() and not self._surface.captured:
            self._after_click = []

    def _tell(self, act: Callable[..., object], *arguments: Any) -> None:
        if self._after_click is None:
            act(*arguments)
        else:
            self._after_click.append((act, arguments))
