"""What `tain play` adds to a player's window: edits, history, faults that wait to be mended, and the F keys."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from pathlib import Path

from tain.core.folders import PathLike
from tain.live.live_level import LiveLevel
from tain.playing.loop import Loop
from tain.scripts.faults import Fault
from tain.scripts.world import World
from tain.systems.interface.sprites import Sprite
from tain.systems.render.renderer import INSPECTIONS
from tain.window.app import App
from tain.window.inspecting import Inspecting
from tain.window.overlay import Overlay


class DeveloperApp(App):
    """An `App` with the developer's tools. Nothing that a built game runs imports this."""

    loop: Loop
    overlay: Overlay

    def __init__(
        self,
        level: PathLike,
        *,
        record: PathLike | None = None,
        replay: PathLike | None = None,
        traceback: bool = False,
    ) -> None:
        super().__init__(level, name="", screenshots=Path())
        self._record, self._replay, self._traceback = record, replay, traceback
        self._reloads = 0
        self._undrawable = False
        self._picture_trouble: tuple[str, Fault] | None = None  # the renderer's error, and the fault made of it
        self._blank = World()

    @property
    def fault(self) -> Fault | None:
        """What the window shows as wrong."""
        return self.overlay.fault

    @cached_property
    def _inspecting(self) -> Inspecting:
        inspecting = Inspecting(self.loop, self.renderer, self.events, self.overlay)
        return self._resources.enter_context(closing(inspecting))

    def take_key(self, name: str) -> bool:
        overlay, events, inspector = self.overlay, self.events, self._inspecting.inspector
        if overlay.settings_open and overlay.settings.take_key(name, events.pointer):
            return True
        winds = overlay.timeline.open and (name == "mouse_left" or not (inspector and inspector.is_typing))
        if winds and overlay.timeline.take_key(name, events.held, events.pointer, self.surface.size):
            return True
        if inspector and (name == "escape" or name not in self._keys()):
            return False
        return super().take_key(name)

    def _keys(self) -> dict[str, Callable[[], object]]:
        overlay = self.overlay
        return super()._keys() | {
            "f1": lambda: overlay.toggle_help(escape_quits=not self._settings().claims_escape),
            "f2": overlay.toggle_settings,
            "f3": overlay.toggle_stats,
            "f4": self._inspect_next,
            "f5": self._restart,
            "f6": lambda: setattr(self.loop, "paused", not self.loop.paused),
            "f7": self.loop.single_step,
            "f8": overlay.timeline.toggle,
            "f9": self._inspecting.toggle,
        }

    def _start_loop(self) -> Loop:
        self.live = self._resources.enter_context(LiveLevel(self._level))
        return Loop(self.live, record=self._record, replay=self._replay)

    def _make_overlay(self, fell_back: bool) -> Overlay:
        overlay = Overlay(self.live, self.loop, self.surface, self.renderer, self.tuner)
        overlay.notify("F1 for help" + " · no GPU, so software quality" * fell_back)
        return overlay

    def _game_name(self) -> str:
        return self.loop.path.stem

    def _title(self) -> str:
        return self._settings().title or f"{self._game_name()} - tain"

    def _play(self, seconds: float) -> None:
        loop, timeline, inspector = self.loop, self.overlay.timeline, self._inspecting.inspector
        if timeline.open:
            held = self.events.held - {"left", "right"} if inspector and inspector.is_typing else self.events.held
            timeline.update(seconds, held, self.events.pointer, self.surface.size)
        holds_still = self._undrawable or (inspector and inspector.holds_game)  # unseen, or in the developer's hand
        loop.advance(0 if holds_still else seconds)
        if loop.reloads != self._reloads:
            self._reloads = loop.reloads
            self.overlay.notify("Reloaded")
        self._show(loop.error or (self._picture_trouble[1] if self._picture_trouble else None))

    def _stands_still(self) -> bool:
        return super()._stands_still() or self.fault is not None or self._inspecting.inspector is not None

    def _needs_pointer(self) -> bool:
        return super()._needs_pointer() or self.overlay.needs_pointer

    def _draw_game(self, seconds: float, overlay: list[Sprite]) -> None:
        try:
            super()._draw_game(seconds, overlay)
        except Exception as error:  # the level's doing, such as a shader that has never compiled
            self._note_picture(error, undrawable=True)
            self.renderer.draw(self._blank, None, overlay)
        else:
            self._note_picture(self.renderer.shader_error, undrawable=False)
        self._inspecting.draw(seconds)

    def _save_screenshot(self) -> None:
        if not self._undrawable:
            super()._save_screenshot()

    def _note_picture(self, error: Exception | None, undrawable: bool) -> None:
        """The same error comes with every frame. Only the first reads its source line, which may since have changed."""
        self._undrawable = undrawable
        if error is None:
            self._picture_trouble = None
        elif self._picture_trouble is None or self._picture_trouble[0] != str(error):
            self._picture_trouble = str(error), Fault.of(error)

    def _show(self, fault: Fault | None) -> None:
        """Tell the terminal of each fault once."""
        if fault and str(fault) != str(self.fault):
            print(f"{fault.traceback}{fault}" if self._traceback else fault, file=sys.stderr, flush=True)
        elif self.fault and not fault:
            print("Mended; the game goes on.", file=sys.stderr, flush=True)
        self.overlay.fault = fault

    def _restart(self) -> None:
        self.loop.restart()
        self.overlay.notify("Restarted")

    def _inspect_next(self) -> None:
        choices = (None, *INSPECTIONS)
        self.renderer.inspect = choices[(choices.index(self.renderer.inspect) + 1) % len(choices)]
