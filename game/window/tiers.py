"""Chooses a quality tier by how long frames take. It uses no GL and no clock."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median

SLOWEST_RATE = 45  # frames a second, below which the picture gives way
_MISSED_REFRESH = 1.3  # times the screen's own frame, for a screen that is slower than that
_SPELL, _FEWEST_FRAMES = 0.75, 4  # frames are judged together, by the median over this many seconds and frames
_SLOW_SPELLS = 2  # in a row, before a step down
_HOPELESS = 8  # times the budget; two such frames in a row need no longer look
_SETTLING_FRAMES = 2  # after a change, which compile shaders and draw all maps again
_DRAWING_SHARE = 0.5  # of the budget; with less spent on drawing, it is the game or the system that is slow
_HEADROOM = 0.7  # of the budget, within which a better tier must be expected to draw
_PATIENCE, _BACKOFF = 5.0, 4.0  # seconds of headroom before a step up, and its growth when one has failed
_TRIAL = 60.0  # seconds within which a step down counts as the failure of the last step up
_LIKELY_STEP = 4.0  # the most that a tier is at first believed to cost over the next


class TierChooser:
    """Starts at the best of some tiers, steps down while frames are slow, and up again when there is room to spare.

    A frame that waits for the screen takes as long however little it draws. So slowness is judged by whole frames, and
    room by the time spent drawing, times what the better tier was seen to cost over this one.
    """

    def __init__(self, tiers: Sequence[str], refresh_rate: float | None = None) -> None:
        self._tiers, self._at = tiers, 0
        self._budget = max(1 / SLOWEST_RATE, _MISSED_REFRESH / refresh_rate if refresh_rate else 0)
        self._steps = [_LIKELY_STEP] * len(tiers)  # what each tier costs over the next
        self._patience = [_PATIENCE] * len(tiers)
        self._clock = 0.0
        self._raised_at: dict[int, float] = {}
        self._left_drawing_in: float | None = None  # what the better tier took, until this one has been timed
        self._unsettled, self._slow_spells, self._roomy_for = _SETTLING_FRAMES, 0, 0.0
        self._spell: list[tuple[float, float]] = []

    @property
    def tier(self) -> str:
        """The one to draw with."""
        return self._tiers[self._at]

    def note(self, frame: float, drawing: float) -> None:
        """Take in the seconds from one frame to the next, and how many of those were spent drawing."""
        self._clock += frame
        if self._unsettled:
            self._unsettled -= 1
            return
        self._spell.append((frame, drawing))
        frames, drawings = zip(*self._spell, strict=True)
        if len(drawings) > 1 and min(drawings[-2:]) > _HOPELESS * self._budget:
            self._spell, self._slow_spells = [], _SLOW_SPELLS
            self._judge(min(frames[-2:]), min(drawings[-2:]), 0.0)
        elif len(frames) >= _FEWEST_FRAMES and sum(frames) >= _SPELL:
            self._spell = []
            self._judge(median(frames), median(drawings), median(frames) * len(frames))

    def _judge(self, frame: float, drawing: float, seconds: float) -> None:
        at, better = self._at, self._at - 1
        if self._left_drawing_in is not None:
            step = max(self._left_drawing_in / max(drawing, 1e-6), 1.0)
            # A heavy moment may have ended just at the change, so a huge step is believed only when seen again.
            self._steps[better] = step if self._patience[better] > _PATIENCE else min(step, _LIKELY_STEP)
            self._left_drawing_in = None
        slow = frame > self._budget and drawing > _DRAWING_SHARE * self._budget
        roomy = at > 0 and frame <= self._budget and drawing * self._steps[better] < _HEADROOM * self._budget
        self._slow_spells = self._slow_spells + 1 if slow else 0
        self._roomy_for = self._roomy_for + seconds if roomy else 0.0
        if self._slow_spells >= _SLOW_SPELLS and at + 1 < len(self._tiers):
            if at in self._raised_at and self._clock - self._raised_at[at] < _TRIAL + self._patience[at]:
                self._patience[at] *= _BACKOFF
            self._left_drawing_in = drawing
            self._go_to(at + 1)
        elif roomy and self._roomy_for >= self._patience[better]:
            self._raised_at[better] = self._clock
            self._go_to(better)

    def _go_to(self, at: int) -> None:
        self._at, self._unsettled = at, _SETTLING_FRAMES
        self._slow_spells, self._roomy_for = 0, 0.0
