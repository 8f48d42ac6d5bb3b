"""A player's window, one frame after another: input, the game's steps and the picture. `developer` adds the tools."""

from __future__ import annotations

import re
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
from tain.core.lookup import newest
from tain.playing.loop import Loop
from tain.playing.player_loop import PlayerLoop
from tain.scripts.world import World
from tain.systems.control.cameras import wants_mouse
from tain.systems.control.controls import flies_by_mouse
from tain.systems.devices.failures import raised_in
from tain.systems.devices.gamepads import Gamepads
from tain.systems.devices.keyboard import read_layout
from tain.systems.devices.speakers import Speakers
from tain.systems.interface.sprites import Sprite
from tain.systems.render.renderer import Renderer
from tain.systems.settings.menu import show_fullscreen
from tain.systems.settings.store import with_a_player
from tain.systems.views.quality import to_quality
from tain.window.ending import Ending
from tain.window.keys import WindowEvents
from tain.window.lesson import press_lesson_key
from tain.window.notices import Notices
from tain.window.splash import show_start, showing_progress
from tain.window.surface import WindowSurface
from tain.window.tuner import AUTO, Tuner

# Where the driver does not wait for the screen, frames come at most this much faster than the screen shows them.
PACE_MARGIN = 1.2
UNKNOWN_RATE = 300  # taken for a screen that does not give its own
LAYOUT_SECONDS = 1.0  # between looks at the keyboard's layout
HIDDEN_FRAME = 1 / 20
LOADING = "Loading"  # stands for a name that is not known until the game's `setup` has run
EVENT_GAP = 0.001  # left between frames, since on macOS pyglet takes one event each time that it finds nothing to do


class App:
    """A level in a window. Make it, `open` it and `run` it, inside a `with`. What the level raises ends it."""

    def __init__(self, level: PathLike, name: str, screenshots: Path) -> None:
        self._level, self._name, self._screenshots = level, name, screenshots
        self._resources = ExitStack()
        self.graphics = ""
        """The GL device, in words."""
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
        tier, name = to_quality(quality) if quality else None, self._name or LOADING
        self.surface = WindowSurface(name, WindowSettings().size if size is None else to_window_size(size), screen)
        own(closing(self.surface.window))
        self.surface.set_fullscreen(fullscreen)
        show_start(self.surface, name)
        renderer = self.renderer = own(Renderer(self.surface.pixels, window=self.surface.window))
        software = renderer.device.software
        self.graphics = f"{renderer.device.name}, OpenGL {renderer.device.version}"
        self.tuner = Tuner(renderer, tier, self.surface.refresh_rate())
        renderer.samples = samples or (1 if software else min(4, renderer.device.most_samples))
        own(with_a_player())
        self._start_level()
        if not tier and self._asked.quality != AUTO:
            self.tuner.choose(self._asked.quality)
        if size is None and not fullscreen:
            if self._asked.size != WindowSettings().size:
                self.surface.resize(self._asked.size)
                self.surface.move_to_screen(screen)
            self.surface.set_fullscreen(self._asked.fullscreen)
        self.surface.window.set_caption(self._title())
        self.speakers, self.gamepads = own(closing(Speakers())), own(closing(Gamepads()))
        self.loop.after_live_step += [self.speakers.after_step, self._notice_quit, self._tell_of_saves]
        self.overlay = self._make_overlay(fell_back=software and not tier)
        self.events = WindowEvents(self.surface, self.world.input, self)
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
        if name in self.world.input.reading.captured and not (re.fullmatch(r"f\d+", name) or self._stands_still()):
            return False  # the player is typing, or is in the settings menu
        if action := self._keys().get(name):
            action()
            return True
        for _, (lesson,) in self.world.query(Lesson)[:1]:
            if changed := press_lesson_key(name, lesson, self.loop):
                self.overlay.notify(changed)
        return False

    def steers_by_mouse(self) -> bool:
        """Whether the game wants the mouse captured while it runs."""
        return wants_mouse(self.world) or flies_by_mouse(self.world)

    def _keys(self) -> dict[str, Callable[[], object]]:
        return {
            "f12": lambda: setattr(self, "_screenshot_due", True),
            "alt+enter": lambda: self.surface.set_fullscreen(not self.surface.fullscreen),
            **({} if self._settings().claims_escape else {"escape": self.quit}),
        }

    def _start_level(self) -> None:
        read_layout()  # before `setup`, which may show the keys' labels
        self.loop = self._start_loop()
        self.world = self.loop.world
        self._asked, self._ending = self._settings(), Ending(self.loop.close)

    def _start_loop(self) -> PlayerLoop | Loop:
        return self._resources.enter_context(closing(PlayerLoop(self._level)))

    def _make_overlay(self, fell_back: bool) -> Notices:
        """`fell_back` says that the lowest tier was chosen for want of a GPU."""
        return Notices(self.surface)

    def _warm_up(self) -> None:
        """Draw a frame that is never shown. With cold caches, compiling its shaders takes seconds."""
        renderer, surface = self.renderer, self.surface
        surface.window.switch_to()
        renderer.size, renderer.pixel_ratio = surface.pixels, surface.ratio
        name = self._settings().title or self._game_name()
        with showing_progress(renderer, surface, name), suppress(Exception):  # the first real frame reports it
            renderer.draw(self.world, None, self.overlay.sprites(0))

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
        steps = world.steps
        self._play(seconds)
        if world.steps != steps or self._stands_still():
            self.events.catch_up()
        self._notice_quit(world)
        self.speakers.update(world, loop.paused)
        surface.capture_mouse(self.steers_by_mouse() and not self._needs_pointer())

    def _play(self, seconds: float) -> None:
        self.loop.advance(seconds)

    def _stands_still(self) -> bool:
        """Whether no step is on its way."""
        return self.loop.paused

    def _needs_pointer(self) -> bool:
        """Whether a captured mouse should be let go for now."""
        return self._stands_still() or self.world.paused

    def _draw(self, seconds: float) -> None:
        renderer, surface = self.renderer, self.surface
        surface.window.switch_to()
        renderer.size, renderer.pixel_ratio = surface.pixels, surface.ratio
        if self._screenshot_due:
            self._screenshot_due = False
            self._save_screenshot()
        self._draw_game(seconds, self.overlay.sprites(seconds))
        surface.window.flip()

    def _draw_game(self, seconds: float, overlay: list[Sprite]) -> None:
        with self.tuner.timing(seconds):
            self.renderer.draw(self.world, self.loop.poses, overlay)
        self.tuner.tell_once(self.overlay.notify)

    def _settings(self) -> WindowSettings:
        """A copy of what the level asks for."""
        return copy(newest(self.world, WindowSettings) or WindowSettings())

    def _game_name(self) -> str:
        return self._name

    def _title(self) -> str:
        return self._settings().title or self._name

    def _follow_settings(self) -> None:
        if self.world.query(WindowSettings):  # a level that asks for nothing leaves the window as it is
            before, self._asked = self._asked, self._settings()
            if self._asked.size != before.size and not self.surface.fullscreen:
                self.surface.resize(self._asked.size)
            if self._asked.fullscreen != before.fullscreen:
                self.surface.set_fullscreen(self._asked.fullscreen)
            if self._asked.quality != before.quality:
                self.tuner.choose(self._asked.quality)
            show_fullscreen(self.world, self.surface.fullscreen)
        if self.surface.window.caption != self._title():
            self.surface.window.set_caption(self._title())

    def _notice_quit(self, world: World) -> None:
        if any(isinstance(event, Quit) for event in (*world.delivered, *world.emitted)):
            self.quit()

    def _tell_of_saves(self, world: World) -> None:
        for failure in world.events(SaveFailed):
            self.overlay.notify(f"Saving or loading failed: {failure.reason}")

    def _save_screenshot(self) -> None:
        """Draw the game without the engine's panels, into a new file."""
        names = (self._screenshots.absolute() / f"{self._game_name()}-{number:03}.png" for number in count(1))
        try:
            self._screenshots.mkdir(parents=True, exist_ok=True)
            path = next(name for name in names if not name.exists())
            self.renderer.draw(self.world, self.loop.poses)
            save_picture(self.renderer.read(), path)
        except Exception as error:  # a full disk must not end the game
            self.overlay.notify(f"No screenshot: {error}")
        else:
            self.overlay.notify(f"Saved {self._screenshots / path.name}")
            print(f"Saved {path}", flush=True)
