"""One frame after another: input, the game's steps, the picture, and the engine's own keys."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from copy import copy
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Self

import pyglet

from tain.assets.output import save_picture
from tain.components.reflection import Lesson
from tain.components.saving import SaveFailed
from tain.components.window import Quit, WindowSettings, to_window_size
from tain.core.folders import PathLike
from tain.core.store import newest
from tain.live.live_level import LiveLevel
from tain.playing.loop import Loop
from tain.scripts.faults import Fault
from tain.scripts.world import World
from tain.systems.control.cameras import wants_mouse
from tain.systems.control.controls import flies_by_mouse
from tain.systems.devices.failures import raised_in
from tain.systems.devices.gamepads import Gamepads
from tain.systems.devices.keyboard import read_layout
from tain.systems.devices.speakers import Speakers
from tain.systems.render.renderer import INSPECTIONS, Renderer
from tain.systems.views.quality import to_quality
from tain.window.ending import Ending
from tain.window.keys import Events
from tain.window.lesson import press_lesson_key
from tain.window.overlay import Overlay
from tain.window.splash import show_start, showing_progress
from tain.window.surface import Surface
from tain.window.tuner import Tuner

# Where the driver does not wait for the screen, frames come at most this much faster than the screen shows them.
PACE_MARGIN = 1.2
UNKNOWN_RATE = 300  # taken for a screen that does not give its own
LAYOUT_SECONDS = 1.0  # between looks at the keyboard's layout
HIDDEN_FRAME = 1 / 20
LOADING = "Loading"  # the game's name is not known until its `setup` has run
EVENT_GAP = 0.001  # left between frames, since on macOS pyglet takes one event each time that it finds nothing to do


class App:
    """A level in a window. Make it, `open` it and `run` it, inside a `with`."""

    def __init__(
        self,
        level: PathLike,
        *,
        record: PathLike | None = None,
        replay: PathLike | None = None,
        traceback: bool = False,
    ) -> None:
        self._level, self._record, self._replay = level, record, replay
        self._resources = ExitStack()
        self.fault: Fault | None = None
        """What the window shows as wrong."""
        self._traceback = traceback
        self._undrawable = False
        self._picture_trouble: tuple[str, Fault] | None = None  # the renderer's error, and the fault made of it
        self._blank = World()
        self._quitting = self._screenshot_due = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def open(
        self,
        *,
        size: Iterable[int] | None = None,
        fullscreen: bool = False,
        screen: int = 1,
        quality: str | None = None,
        samples: int | None = None,
    ) -> None:
        """Open the window, and set the level up behind a progress bar. The arguments are `play`'s."""
        own = self._resources.enter_context
        tier = to_quality(quality) if quality else None
        self.surface = Surface(LOADING, WindowSettings().size if size is None else to_window_size(size), screen)
        own(closing(self.surface.window))
        self.surface.set_fullscreen(fullscreen)
        show_start(self.surface, LOADING)
        renderer = self.renderer = own(Renderer(self.surface.pixels, window=self.surface.window))
        software = renderer.device.software
        self.tuner = Tuner(renderer, tier, self.surface.refresh_rate())
        renderer.samples = samples or (1 if software else min(4, renderer.device.most_samples))
        self._start_level()
        if size is None and not fullscreen:
            if self._asked.size != WindowSettings().size:
                self.surface.resize(self._asked.size)
                self.surface.move_to_screen(screen)
            self.surface.set_fullscreen(self._asked.fullscreen)
        self.surface.window.set_caption(self._title())
        self.speakers, self.gamepads = own(closing(Speakers())), own(closing(Gamepads()))
        self.loop.after_live_step += [self.speakers.after_step, self._notice_quit, self._tell_of_saves]
        self.overlay = Overlay(self.live, self.loop, self.surface, renderer, self.tuner)
        self.overlay.notify("F1 for help" + (" · no GPU, so software quality" if software and not tier else ""))
        self.events = Events(self.surface, self.world.input, self)
        self.surface.window.push_handlers(on_close=self.quit)
        self._shortest_frame = 1 / (PACE_MARGIN * (self.surface.refresh_rate() or UNKNOWN_RATE))

    def run(self) -> None:
        """Draw frames until the game ends. pyglet's own loop drives them, as some Macs need."""
        with self._ending.watching(self.surface.window):
            self._warm_up()
            self._last_frame = self._layout_read = perf_counter()
            pyglet.clock.schedule_once(self._tick, 0)
            try:
                while not (self._quitting or self._ending.cause):
                    self._run_event_loop()
            finally:
                pyglet.clock.unschedule(self._tick)

    def quit(self) -> bool:
        """End the game after this frame."""
        self._quitting = True
        return True  # or pyglet would close the window before the renderer has let go of it

    def take_key(self, name: str) -> bool:
        """Act on one of the engine's keys, which the game never sees. False for any other."""
        overlay, events, escape_quits = self.overlay, self.events, not self._settings().claims_escape
        actions: dict[str, Callable[[], object]] = {
            "f1": lambda: overlay.toggle_help(escape_quits),
            "f2": overlay.toggle_settings,
            "f3": overlay.toggle_stats,
            "f4": self._inspect_next,
            "f5": self._restart,
            "f6": lambda: setattr(self.loop, "paused", not self.loop.paused),
            "f7": self.loop.single_step,
            "f8": overlay.timeline.toggle,
            "f12": lambda: setattr(self, "_screenshot_due", True),
            "alt+enter": lambda: self.surface.set_fullscreen(not self.surface.fullscreen),
            **({"escape": self.quit} if escape_quits else {}),
        }
        if name in actions:
            actions[name]()
            return True
        if overlay.settings_open and overlay.settings.take_key(name, events.pointer):
            return True
        if overlay.timeline.open and overlay.timeline.take_key(name, events.held, events.pointer, self.surface.size):
            return True
        for _, (lesson,) in self.world.query(Lesson)[:1]:
            if changed := press_lesson_key(name, lesson, self.loop):
                overlay.notify(changed)
        return False

    def steers_by_mouse(self) -> bool:
        """Whether the game wants the mouse captured while it runs."""
        return wants_mouse(self.world) or flies_by_mouse(self.world)

    def _start_level(self) -> None:
        read_layout()  # before `setup`, which may show the keys' labels
        self.live = self._resources.enter_context(LiveLevel(self._level))
        self.loop = Loop(self.live, record=self._record, replay=self._replay)
        self.world, self._reloads = self.live.world, self.loop.reloads
        self._asked, self._ending = self._settings(), Ending(self.loop.close)

    def _warm_up(self) -> None:
        """Draw a frame that is never shown. With cold caches, compiling its shaders takes seconds."""
        renderer, surface = self.renderer, self.surface
        surface.window.switch_to()
        renderer.size, renderer.pixel_ratio = surface.pixels, surface.ratio
        name = self._settings().title or self.live.path.stem
        with showing_progress(renderer, surface, name), suppress(Exception):  # the first real frame reports it
            renderer.draw(self.world, None, self.overlay.sprites(None, 0))

    def _run_event_loop(self) -> None:
        """Until the game ends, or until a device's driver fails in a call that pyglet's loop makes for it."""
        try:
            pyglet.app.run(None)
        except Exception as error:
            if raised_in(error, "pyglet.input"):
                self.gamepads.give_up(error)
            elif raised_in(error, "pyglet.media"):
                self.speakers.failures.note(error)
            else:
                raise

    def _tick(self, _: float) -> None:
        start = perf_counter()
        seconds, self._last_frame = start - self._last_frame, start
        try:
            if not self._quitting:
                self._advance(seconds)
                self._follow_settings()
            if self._screenshot_due or not (self._quitting or self.surface.minimised):
                self._draw(seconds)
        except BaseException as error:  # macOS and Windows may call this from C, which would drop it and hang
            self._ending.cause = error
        if self._quitting or self._ending.cause:
            pyglet.app.exit()
        else:
            shortest = HIDDEN_FRAME if self.surface.minimised else self._shortest_frame
            pyglet.clock.get_default().update_time()  # or it counts from this tick's start, unless that is long ago
            pyglet.clock.schedule_once(self._tick, max(shortest - (perf_counter() - start), EVENT_GAP))

    def _advance(self, seconds: float) -> None:
        world, loop, surface = self.world, self.loop, self.surface
        world.input.window_size = surface.size
        self.gamepads.feed(world.input)
        self.events.find_lost_releases()
        if self._last_frame - self._layout_read > LAYOUT_SECONDS:
            self._layout_read = self._last_frame
            read_layout()
        if self.overlay.timeline.open:
            self.overlay.timeline.update(seconds, self.events.held, self.events.pointer, surface.size)
        steps = world.steps
        loop.advance(0 if self._undrawable else seconds)  # a game that cannot be seen holds still
        if world.steps != steps or loop.paused or self.fault:
            self.events.catch_up()
        self._notice_quit(world)
        self.speakers.update(world, loop.paused)
        if loop.reloads != self._reloads:
            self._reloads = loop.reloads
            self.overlay.notify("Reloaded")
        self._show(loop.error or (self._picture_trouble[1] if self._picture_trouble else None))
        busy = loop.paused or world.paused or self.fault or self.overlay.needs_pointer
        surface.capture_mouse(self.steers_by_mouse() and not busy)

    def _draw(self, seconds: float) -> None:
        renderer, surface = self.renderer, self.surface
        surface.window.switch_to()
        renderer.size, renderer.pixel_ratio = surface.pixels, surface.ratio
        if self._screenshot_due and not self._undrawable:
            self._save_screenshot()
        self._screenshot_due = False
        overlay = self.overlay.sprites(self.fault, seconds)
        try:
            with self.tuner.timing(seconds):
                renderer.draw(self.world, self.loop.poses, overlay)
        except Exception as error:  # the level's doing, such as a shader that has never compiled
            self._note_picture(error, undrawable=True)
            renderer.draw(self._blank, None, overlay)
        else:
            self._note_picture(renderer.shader_error, undrawable=False)
            self.tuner.tell_once(self.overlay.notify)
        surface.window.flip()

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
        self.fault = fault

    def _settings(self) -> WindowSettings:
        """A copy of what the level asks for."""
        return copy(newest(self.world, WindowSettings) or WindowSettings())

    def _title(self) -> str:
        return self._settings().title or f"{self.live.path.stem} - tain"

    def _follow_settings(self) -> None:
        if self.world.query(WindowSettings):  # a level that asks for nothing leaves the window as it is
            before, self._asked = self._asked, self._settings()
            if self._asked.size != before.size and not self.surface.fullscreen:
                self.surface.resize(self._asked.size)
            if self._asked.fullscreen != before.fullscreen:
                self.surface.set_fullscreen(self._asked.fullscreen)
        if self.surface.window.caption != self._title():
            self.surface.window.set_caption(self._title())

    def _notice_quit(self, world: World) -> None:
        if any(isinstance(event, Quit) for event in (*world.delivered, *world.emitted)):
            self.quit()

    def _tell_of_saves(self, world: World) -> None:
        for failure in world.events(SaveFailed):
            self.overlay.notify(f"Saving or loading failed: {failure.reason}")

    def _restart(self) -> None:
        self.loop.restart()
        self.overlay.notify("Restarted")

    def _inspect_next(self) -> None:
        choices = (None, *INSPECTIONS)
        self.renderer.inspect = choices[(choices.index(self.renderer.inspect) + 1) % len(choices)]

    def _save_screenshot(self) -> None:
        """Draw the game without the engine's panels, into a new file in the working directory."""
        names = (Path(f"{self.live.path.stem}-{number:03}.png").absolute() for number in count(1))
        try:
            path = next(name for name in names if not name.exists())
            self.renderer.draw(self.world, self.loop.poses)
            save_picture(self.renderer.read(), path)
        except Exception as error:  # a full disk must not end the game
            self.overlay.notify(f"No screenshot: {error}")
        else:
            self.overlay.notify(f"Saved {path.name}")
            print(f"Saved {path}", flush=True)
