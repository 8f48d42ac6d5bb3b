"""Turns what pyglet's controllers do into the pad_ keys. All pads that are plugged in act as one."""

from __future__ import annotations

import sys
import warnings
from contextlib import suppress
from typing import Any

from tain.core.input import Input
from tain.systems.devices.failures import FailureLog
from tain.systems.render.gl.context import HAS_DISPLAY

# isort: split
import pyglet

DEAD_ZONE = 0.2  # the share of a stick's or trigger's travel that counts for nothing, since none rests quite at zero

_BUTTONS = {
    **{button: f"pad_{button}" for button in ("a", "b", "x", "y", "start", "back")},
    **{side + part: f"pad_{side}_{part}" for side in ("left", "right") for part in ("shoulder", "trigger", "stick")},
}


def system_manager() -> Any:
    """pyglet's watcher of controllers, or None on a machine that has no input devices to watch."""
    if not HAS_DISPLAY:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # about pads whose layout it has to guess
            from pyglet.input import ControllerManager

            return ControllerManager()
    except (OSError, ImportError):
        return None
    except AttributeError:  # XInput lacks a function, as Wine's does. DirectInput sees the same pads
        if sys.platform != "win32" or pyglet.options.win32_disable_xinput:
            raise
        pyglet.options.win32_disable_xinput = True
        return system_manager()


class Gamepads:
    """Follows gamepads as they come and go, and raises nothing when their driver fails.

    `manager` stands in for pyglet's `ControllerManager`.
    """

    def __init__(self, manager: Any = None) -> None:
        self._manager: Any = None
        self._failures = FailureLog("gamepad")
        self._pads: dict[Any, dict[str, float]] = {}  # how far down each key of each pad is
        self._changes: list[tuple[str, float]] = []  # in order, so that a tap between two frames is not lost
        try:
            self._manager = manager or system_manager()
            if self._manager is not None:
                self._manager.push_handlers(self)
                for controller in self._manager.get_controllers():
                    self.on_connect(controller)
        except Exception as error:
            self._failures.note(error)

    def feed(self, into: Input) -> None:
        """Once a frame: press and release what has changed."""
        changes, self._changes = self._changes, []
        for key, pressure in changes:
            if pressure:
                into.press(key, pressure)
            else:
                into.release(key)

    def give_up(self, error: Exception) -> None:
        """Let go of every pad, as their driver has raised an error in pyglet's event loop."""
        self._failures.note(error)
        for controller in list(self._pads):
            self.on_disconnect(controller)
        if sys.platform == "linux":  # a device that stayed there would fail again at once, and starve the window
            loop: Any = pyglet.app.platform_event_loop
            loop.select_devices -= {each for each in loop.select_devices if hasattr(each, "get_controls")}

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
            try:
                with suppress(DeviceException, OSError):  # a pad that is not ours to open is not there
                    controller.open()
                    controller.push_handlers(self)
                    self._pads[controller] = {}
            except Exception as error:
                self._failures.note(error)

    def on_disconnect(self, controller: Any) -> None:
        if controller in self._pads:
            for key in list(self._pads[controller]):
                self._set(controller, key, 0.0)
            del self._pads[controller]
            controller.remove_handlers(self)
            with suppress(Exception):  # it may be gone or broken already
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
