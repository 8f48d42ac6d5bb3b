"""Many colours at once, as a mesh's vertices have them."""

from typing import Any

import numpy as np

from tain.core.maths import Array, to_linear
from tain.core.vector import to_color


def linear_colors(colors: Any) -> Array:
    """Linear RGBA for names, or for rows of three or four sRGB numbers: from 0 to 1, or in an array of bytes."""
    if isinstance(colors, str) or not hasattr(colors, "__len__"):
        raise TypeError(f"expected a colour for each vertex, not {colors!r}; give one colour to a Material")
    numbers = _numbers(colors)
    if not numbers.size:
        return np.zeros((0, 4))
    if numbers.ndim < 2 or numbers.shape[-1] not in (3, 4):
        raise ValueError(f"expected three or four numbers for each vertex, not an array of shape {numbers.shape}")
    shares = numbers / 255 if numbers.dtype == np.uint8 else numbers.astype(float)
    wrong = ~((shares > -1e-6) & (shares < 1 + 1e-6))
    if wrong.any():
        raise ValueError(f"a colour's numbers run from 0 to 1, not {shares[wrong][0]:g}; divide 8-bit values by 255")
    shares = shares.clip(0, 1)
    alpha = shares[..., 3:] if shares.shape[-1] == 4 else np.ones_like(shares[..., :1])
    return np.concatenate([to_linear(shares[..., :3]), alpha], -1)


def _numbers(colors: Any) -> Array:
    try:
        array = np.asarray(colors)
    except ValueError:  # names among numbers, or rows of unlike lengths
        return np.array([to_color(each) for each in colors])
    if array.dtype.kind in "buif":
        return array
    if array.dtype.kind not in "UO" or not array.ndim:
        raise TypeError(f"expected names or numbers, not {type(colors).__name__} of {array.dtype.name}")
    return np.array([to_color(each) for each in array.ravel().tolist()]).reshape(*array.shape, 3)
