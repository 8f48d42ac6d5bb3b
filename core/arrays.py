"""Small things that numpy lacks."""

import numpy as np

from tain.core.maths import Array


def joined_ranges(starts: Array | int, counts: Array) -> Array:
    """The numbers of each `range(start, start + count)`, one range after another."""
    return np.asarray(np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts))


def smoothstep(start: float, end: float, values: Array) -> Array:
    """0 up to `start` and 1 from `end` on, with a smooth rise between, as in GLSL."""
    share = ((values - start) / (end - start)).clip(0, 1)
    return np.asarray(share * share * (3 - 2 * share))
