"""A game's time, which pausing and slow motion part from the count of its steps."""

from __future__ import annotations

from typing import NamedTuple

STEPS_PER_SECOND = 60
STEP = 1 / STEPS_PER_SECOND


class Clock(NamedTuple):
    """How far a game's time has got, and how it is going on.

    Attributes:
        played: In steps at full speed, which add up with no rounding.
        withheld: In a pause, the events of the last step before it, which systems see once it ends.
    """

    played: float = 0.0
    paused: bool = False
    scale: float = 1.0
    withheld: tuple[object, ...] | None = None
