"""How many fixed steps a stretch of real time is worth."""

from tain.core.clock import STEP

MOST_STEPS = 6
"""The most steps in one frame. Time beyond them is dropped, so a slow game slows down and never snowballs."""


def steps_due(owed: float, seconds: float) -> tuple[int, float]:
    """The steps to run when `seconds` have passed on top of those `owed`, and the seconds that are then still owed."""
    due, owed = divmod(owed + max(seconds, 0) + 1e-9, STEP)
    return min(int(due), MOST_STEPS), owed
