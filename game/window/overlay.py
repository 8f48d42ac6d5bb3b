"""The panels that a developer has over a game, and which of them are open."""

from __future__ import annotations

from time import perf_counter

from tain.live.live_level import LiveLevel
from tain.playing.loop import Loop
from tain.playing.report import frame_report
from tain.scripts.faults import Fault
from tain.scripts.finding import describe
from tain.systems.devices.keyboard import read_layout
from tain.systems.interface.sprites import Sprite
from tain.systems.render.renderer import Renderer
from tain.window import panels
from tain.window.notices import Notices
from tain.window.settings import SettingsPanel
from tain.window.sheet import Sheet, lay_out
from tain.window.surface import WindowSurface
from tain.window.timeline import Timeline
from tain.window.tuner import Tuner, tier_in_use

STATS_SECONDS = 0.5  # between readings, so that the figures can be read


class Overlay(Notices):
    """The panels, the timeline and the status lines."""

    def __init__(self, live: LiveLevel, loop: Loop, surface: WindowSurface, renderer: Renderer, tuner: Tuner) -> None:
        super().__init__(surface)
        self.fault: Fault | None = None
        self.settings = SettingsPanel(surface, renderer, tuner)
        self.timeline = Timeline(loop, live.world)
        self.settings_open = False
        self.free_area: tuple[float, float, float] | None = None
        """The left, top and right, in points, of what the inspector leaves for these panels."""
        self._live, self._loop, self._renderer = live, loop, renderer
        self._help: Sheet | None = None
        self._stats: Sheet | None = None
        self._frames, self._counted_since, self._rate = 0, perf_counter(), 0.0

    @property
    def needs_pointer(self) -> bool:
        """Whether something is open that a captured mouse should be let go for."""
        return self.settings_open or self.timeline.open or self._help is not None

    def toggle_help(self, escape_quits: bool) -> None:
        """Open or close F1's panel."""
        read_layout()
        self.settings_open, self._notice_left, path = False, 0, self._live.path
        self._help = (
            None if self._help else panels.help_sheet(path.stem, describe(path), self._live.world, escape_quits)
        )

    def toggle_settings(self) -> None:
        """Open or close F2's panel."""
        self._help, self.settings_open = None, not self.settings_open

    def toggle_stats(self) -> None:
        """Open or close F3's panel."""
        self._stats = None if self._stats else self._read_stats()

    def sprites(self, seconds: float) -> list[Sprite]:
        self._count_frame()
        pixels, ratio = self._surface.pixels, self._surface.ratio
        sheets = (
            self._status(seconds, *self._states()),
            self._stats,
            self.fault and panels.fault_sheet(self.fault),
            self._help,
        )
        bar = self.timeline.sprites(pixels, ratio) if self.timeline.open else []
        left, top, right = (round(side * ratio) for side in self.free_area or (0, 0, pixels[0] / ratio))
        room = max(right - left, 1), max((round(bar[0].top) if bar else pixels[1]) - top, 1)
        cards = [lay_out(sheet, room, ratio).sprite for sheet in sheets if sheet]
        cards = [Sprite(card.pixels, card.left + left, card.top + top) for card in cards]
        return bar + cards + ([self.settings.layout().sprite] if self.settings_open else [])

    def _states(self) -> list[str]:
        lines = []
        if self._renderer.inspect:
            lines.append(panels.INSPECTION_CAPTIONS[self._renderer.inspect])
        if self._loop.paused and not (self.fault or self.timeline.open):
            lines.append(f"Paused at {self._live.world.time:.2f} s")
        return lines

    def _count_frame(self) -> None:
        self._frames += 1
        now = perf_counter()
        if now - self._counted_since >= STATS_SECONDS:
            self._rate, self._frames, self._counted_since = self._frames / (now - self._counted_since), 0, now
            self._stats = self._stats and self._read_stats()

    def _read_stats(self) -> Sheet:
        renderer = self._renderer
        picture = "{} x {}, ".format(*renderer.size) + f"{tier_in_use(renderer)} quality"
        return panels.stats_sheet(frame_report(self._live.world, renderer), self._rate, picture)
