"""Turns what pyglet's controllers do into the pad_ keys. All pads that are plugged in act as one."""

from __future__ import annotations

import sys
import warnings
from contextlib import suppress
from typing import Any

from tain.core.input import Input
from tain.systems.render.gl.context import HAS_DISPLAY

DEAD_ZONE = 0.2  # the share of a stick's or trigger's travel that counts for nothing, since none rests quite at zero

_BUTTONS = {
    **{button: f"pad_{button}" for button in ("a", "b", "x", "y", "start", "back")},
    **{side + part: f"pad_{side}_{part}" for side in ("left", "right") for part in ("shoulder", "trigger", "stick")},
}


def _system_manager() -> Any:
    """pyglet's watcher of controllers, or None on a machine that has no input devices to watch."""
    if not HAS_DISPLAY:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # about pads whose layout it has to guess
            from pyglet.input import ControllerManager

            return ControllerManager()
    except (OSError, ImportError):
        return None


class Gamepads:
    """Follows gamepads as they come and go. `manager` stands in for pyglet's `ControllerManager`."""

    def __init__(self, manager: Any = None) -> None:
        self._manager = manager or _system_manager()
        self._pads: dict[Any, dict[str, float]] = {}  # how far down each key of each pad is
        self._changes: list[tuple[str, float]] = []  # in order, so that a tap between two frames is not lost
        if self._manager is not None:
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)

    def feed(self, into: Input) -> None:
        """Once a frame: press and release what has changed."""
        if self._manager is not None and sys.platform == "linux":
            import pyglet.app

            pyglet.app.platform_event_loop.step(0)  # elsewhere pads report along with the window's events
        changes, self._changes = self._changes, []
        for key, pressure in changes:
            if pressure:
                into.press(key, pressure)
            else:
                into.release(key)

    def close(self) -> None:
        """Let go of every pad."""
        for controller in list(self._pads):
            self.on_disconnect(controller)
        if self._manager is not None:
            self._manager.remove_handlers(self)
            self._manager = None

    def on_connect(self, controller: Any) -> None:
        from pyglet.input.base import DeviceException

        if controller not in self._pads:
            with suppress(DeviceException, OSError):  # a pad that is not ours to open is not there
                controller.open()
                controller.push_handlers(self)
                self._pads[controller] = {}

    def on_disconnect(self, controller: Any) -> None:
        if controller in self._pads:
            for key in list(self._pads[controller]):
                self._set(controller, key, 0.0)
            del self._pads[controller]
            controller.remove_handlers(self)
            with suppress(OSError):
                controller.close()

    def on_button_press(self, controller: Any, button: str) -> None:
        self._set(controller, _BUTTONS.get(button), 1.0)

    def on_button_release(self, controller: Any, button: str) -> None:
        self._set(controller, _BUTTONS.get(button), 0.0)

    def on_trigger_motion(self, controller: Any, trigger: str, value: float) -> None:
        self._set(controller, _BUTTONS.get(trigger), _past_dead_zone(value))

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        self._lean(controller, _BUTTONS[stick], vector)

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        self._lean(controller, "pad", vector)

    def _lean(self, controller: Any, prefix: str, vector: Any) -> None:
        right, up = vector
        for way, amount in (("left", -right), ("right", right), ("down", -up), ("up", up)):
            self._set(controller, f"{prefix}_{way}", _past_dead_zone(amount))

    def _set(self, controller: Any, key: str | None, pressure: float) -> None:
        pad = self._pads[controller]
        if key is not None and pad.get(key, 0.0) != pressure:
            pad[key] = pressure
            self._changes.append((key, max(each.get(key, 0.0) for each in self._pads.values())))


def _past_dead_zone(amount: float) -> float:
    return min(max((amount - DEAD_ZONE) / (1 - DEAD_ZONE), 0.0), 1.0)
