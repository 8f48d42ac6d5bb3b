"""Spreads the capturing of cubemaps over a few frames, for a window on a quick tier."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence


class Turns:
    """Says which of the things that were wanted in the last frame may stay as they are in this one.

    Each gets its turn after at most `lag` frames, and one that was not wanted in the last frame gets it at once.
    """

    def __init__(self) -> None:
        self._waited: dict[Hashable, int] = {}  # the frames since each one's turn, of those wanted in this frame
        self._resting: dict[Hashable, int] = {}
        self._frame, self._shares = 0, 1

    def start_frame(self, lag: int) -> None:
        """The ones that have waited longest are due."""
        if not (lag and self._waited):
            self._resting, self._waited = {}, {}
            return
        queue = sorted(self._waited.items(), key=lambda each: -each[1])
        due = math.ceil(len(queue) / (lag + 1))
        self._resting = {key: waited + 1 for key, waited in queue[due:] if waited < lag}
        self._waited = {}
        self._frame, self._shares = self._frame + 1, lag + 1 if len(queue) == 1 else 1

    def may_rest(self, key: Hashable) -> bool:
        """Note that it is wanted, and say whether its turn is still to come."""
        self._waited[key] = self._resting.get(key, 0)
        return key in self._resting

    def share(self, faces: Sequence[int]) -> Sequence[int]:
        """Those that are due in this frame. A lone cubemap's turn comes in every frame, so its faces take turns."""
        return faces[self._frame % self._shares :: self._shares]
