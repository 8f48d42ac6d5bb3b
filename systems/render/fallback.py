"""Decides when a frame has to do without the traced tier, and says why."""

from __future__ import annotations

import logging
import re
from dataclasses import replace
from functools import lru_cache

from tain.components.material import Material
from tain.components.mesh import Mesh
from tain.core.world import World
from tain.systems.tracing.errors import TracingUnsupportedError, UntraceableError
from tain.systems.views.quality import Quality

_LONGEST_WAIT = 512  # frames


@lru_cache
def untraced(quality: Quality) -> Quality:
    """The same tier without rays."""
    return replace(quality, traces=False, name="full" if quality.name == "traced" else quality.name)


class Fallback:
    """A driver that has failed is not tried again. A scene is, once it has changed, but ever more rarely.

    Attributes:
        reason: Why frames are not being traced, or None.
    """

    def __init__(self) -> None:
        self.reason: str | None = None
        self._unsupported = False
        self._refused: tuple[object, ...] = ()
        self._wait = self._waited = 0
        self._said: set[str] = set()

    def allows(self, world: World, picture: object) -> bool:
        """Whether to try tracing a frame. `picture` stands for its size and samples."""
        if self.reason and not self._unsupported:
            self._waited += 1
            setting, meshes = _situation(world, picture)
            if setting != self._refused[0]:
                self.reason, self._wait = None, 0
            elif meshes != self._refused[1] and self._waited >= self._wait:
                self.reason = None
        return self.reason is None

    def refuse(self, world: World, picture: object, error: UntraceableError) -> None:
        """Note that a frame could not be traced."""
        self._unsupported = isinstance(error, TracingUnsupportedError)
        self._refused = _situation(world, picture)
        self._wait, self._waited = min(2 * self._wait + 1, _LONGEST_WAIT), 0
        subject = "This driver cannot run the traced tier" if self._unsupported else "This scene cannot be traced"
        self.reason = f"{subject}, so it is drawn at full: {error}"
        if (kind := re.sub(r"[\d,]+", "", self.reason)) not in self._said:
            self._said.add(kind)
            logging.getLogger("tain").warning("%s", self.reason)


def _situation(world: World, picture: object) -> tuple[object, object]:
    return (id(world), picture), world.stamp(Mesh, Material)
