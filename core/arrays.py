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


def widened(array: Array, count: int, fill: float = 0) -> Array:
    """An array with at least so many entries along its last axis: itself, if it has them."""
    missing = count - array.shape[-1]
    if missing <= 0:
        return array
    return np.concatenate([array, np.full((*array.shape[:-1], missing), fill, array.dtype)], -1)


def bits_differ(first: Array, second: Array) -> Array:
    """`!=` for 64-bit floats, but true of 0.0 and -0.0 too. A cache that overlooks that differs from one made anew."""
    return np.asarray(first.view(np.int64) != second.view(np.int64))
