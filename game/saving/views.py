"""Arrays that share their memory, such as a map and one of its rows, which a load must not part."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from tain.core.maths import Array


def views_among(values: Iterable[Any]) -> dict[int, tuple[Array, int]]:
    """By `id`, each array that lies in another's memory: that other, and how many bytes into it."""
    by_owner: defaultdict[int, list[Array]] = defaultdict(list)
    for value in values:
        if isinstance(value, np.ndarray) and value.size and not value.dtype.hasobject and not value.dtype.names:
            by_owner[id(_owner(value))].append(value)
    views: dict[int, tuple[Array, int]] = {}
    for arrays in (arrays for arrays in by_owner.values() if len(arrays) > 1):
        bounds = np.array(list(map(byte_bounds, arrays)))
        whole = (int(bounds.min()), int(bounds.max()))
        covering = [each for each in arrays if byte_bounds(each) == whole] + [_owner(arrays[0])]
        if (base := next((each for each in covering if each.flags.c_contiguous), None)) is not None:
            views |= {id(each): (base, each.ctypes.data - base.ctypes.data) for each in arrays if each is not base}
    return views


def view_of(base: Any, offset: int, number_type: str, shape: tuple[int, ...], strides: tuple[int, ...]) -> Array:
    """A view again. numpy refuses one that would reach outside `base`."""
    if not isinstance(base, np.ndarray) or base.dtype.hasobject or np.dtype(number_type).hasobject:
        raise ValueError("a view is of an array of numbers")
    return np.ndarray(shape, number_type, base, offset, strides)


def _owner(array: Array) -> Array:
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array
