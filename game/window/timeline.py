"""The F8 bar, which scrubs through the last stretch of play."""

from __future__ import annotations

from collections.abc import Collection

from tain.assets.text import render_text, rounded_panel
from tain.core.clock import STEPS_PER_SECOND
from tain.core.world import World
from tain.playing.loop import Loop
from tain.systems.interface.sprites import Sprite
from tain.window.sheet import ACCENT, CARD, CARD_OPACITY, CHIP, DIM, INK, MARGIN, PADDING, RADIUS

HEIGHT = 68  # points
HOLD_DELAY = 0.35  # seconds before a held arrow key starts to wind
HURRY = 6
_HINT = "Drag, or ← →, Shift for faster, Home, End  ·  Enter resumes from here  ·  F8 closes"


class Timeline:
    """Pauses the game while it is open. Keys and the mouse move a target, which is sought once a frame."""

    def __init__(self, loop: Loop, world: World) -> None:
        self.open = False
        self._loop, self._world = loop, world
        self._target: float | None = None
        self._was_paused = self._dragging = False
        self._winding = 0.0  # seconds for which an arrow key has been held
        self._part = 0.0  # of a step, left over from winding

    def toggle(self) -> None:
        """Open and pause, or close and go on as before from the step that is shown."""
        self.open = not self.open
        if self.open:
            self._was_paused, self._loop.paused = self._loop.paused, True
        else:
            self._seek()
            self._loop.paused = self._loop.paused and self._was_paused

    def take_key(self, name: str, held: Collection[str], pointer: tuple[float, float], size: tuple[int, int]) -> bool:
        """Act on a key or button. False if it is not one of the timeline's."""
        if name in ("left", "right"):
            self._winding = 0
            self._move((1 if name == "right" else -1) * (STEPS_PER_SECOND if "shift" in held else 1))
        elif name in ("home", "end"):
            self._target = self._loop.span[name == "end"]
        elif name == "enter":
            self._was_paused = False
            self.toggle()
        elif name == "mouse_left" and pointer[1] >= size[1] - MARGIN - HEIGHT:
            self._dragging = True
        else:
            return False
        return True

    def update(
        self, seconds: float, held: Collection[str], pointer: tuple[float, float], size: tuple[int, int]
    ) -> None:
        """Follow the held keys and the mouse, in a window of so many points."""
        way = ("right" in held) - ("left" in held)
        if way and self._winding > HOLD_DELAY:
            steps, self._part = divmod(self._part + seconds * STEPS_PER_SECOND * (HURRY if "shift" in held else 1), 1)
            self._move(way * steps)
        self._winding = self._winding + seconds if way else 0
        if self._dragging:
            (first, last), inset = self._loop.span, MARGIN + PADDING
            self._target = first + (last - first) * (pointer[0] - inset) / max(size[0] - 2 * inset, 1)
            self._dragging = "mouse_left" in held
        self._seek()

    def sprites(self, pixels: tuple[int, int], ratio: float) -> list[Sprite]:
        """The bar, in a window of so many pixels."""
        margin, padding, height = (round(points * ratio) for points in (MARGIN, PADDING, HEIGHT))
        (first, last), step = self._loop.span, self._world.steps
        left, top, length = margin + padding, pixels[1] - margin - height, max(pixels[0] - 2 * (margin + padding), 1)
        reached = round(length * min(max((step - first) / max(last - first, 1), 0), 1)) if last > first else length
        behind = f"  (-{(last - step) / STEPS_PER_SECOND:.2f} s)" if step < last else ""
        clock = render_text(f"{step / STEPS_PER_SECOND:.2f} s{behind}", 15 * ratio, INK, bold=True)
        hint = render_text(_HINT, 12.5 * ratio, DIM)
        track, rail, knob = top + round(47 * ratio), round(6 * ratio), round(16 * ratio)
        sprites = [
            Sprite(rounded_panel(length + 2 * padding, height, RADIUS * ratio, CARD, CARD_OPACITY), margin, top),
            Sprite(clock, left, top + round(11 * ratio)),
            Sprite(rounded_panel(length, rail, rail, CHIP, 1), left, track - rail // 2),
            Sprite(rounded_panel(reached, rail, rail, ACCENT, 1), left, track - rail // 2),
            Sprite(rounded_panel(knob, knob, knob, INK, 1), left + reached - knob // 2, track - knob // 2),
        ]
        if clock.shape[1] + padding + hint.shape[1] <= length:
            sprites.append(Sprite(hint, left + length - hint.shape[1], top + round(13 * ratio)))
        return sprites

    def _move(self, steps: float) -> None:
        self._target = (self._world.steps if self._target is None else self._target) + steps

    def _seek(self) -> None:
        if self._target is not None:
            (first, last), self._loop.paused = self._loop.span, True
            step, self._target = min(max(round(self._target), first), last), None
            if step != self._world.steps:
                self._loop.seek(step)
