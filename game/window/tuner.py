"""Keeps the renderer on the tier that the player has chosen, or else on the best one that is fast enough."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

from tain.systems.render.gl.stopwatch import Stopwatch
from tain.systems.render.renderer import Renderer
from tain.systems.views.quality import QUALITIES, Quality
from tain.window.tiers import TierChooser

AUTO = "auto"


def tier_in_use(renderer: Renderer) -> str:
    """The name of the tier that frames are really drawn with."""
    return "full" if renderer.quality.traces and renderer.tracing_error else renderer.quality.name


class Tuner:
    """`choice` is one of `options`: the tiers' names, and on a GPU `AUTO`, which is then the default."""

    def __init__(self, renderer: Renderer, chosen: Quality | None, refresh_rate: float | None) -> None:
        self._renderer, self._refresh_rate = renderer, refresh_rate
        self._stopwatch = Stopwatch()
        self._chooser: TierChooser | None = None
        self._told = False
        self.options = list(QUALITIES) if renderer.device.software else [AUTO, *QUALITIES]
        if chosen:
            self.choice, renderer.quality = chosen.name, chosen
        else:
            self.choose(AUTO)

    def choose(self, name: str) -> None:
        """Do as the player says from now on."""
        self.choice = name = "software" if name == AUTO and self._renderer.device.software else name
        self._chooser = TierChooser(list(QUALITIES), self._refresh_rate) if name == AUTO else None
        self._renderer.quality = self._chooser.tier if self._chooser else name

    @contextmanager
    def timing(self, frame_seconds: float) -> Iterator[None]:
        """Around the drawing of a frame, which has come so long after the last. A new tier starts with the next."""
        if self._chooser is None:
            yield
            return
        start = perf_counter()
        with self._stopwatch.timing():
            yield
        self._chooser.note(frame_seconds, max(perf_counter() - start, self._stopwatch.seconds))
        self._renderer.quality = self._chooser.tier

    def tell_once(self, notify: Callable[[str], None]) -> None:
        """Say so the first time that rays have had to be done without. The terminal has the reason."""
        if self._renderer.tracing_error and not self._told:
            self._told = True
            notify("This cannot be traced, so it is drawn at full quality")
