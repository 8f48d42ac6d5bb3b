"""Python's own generators of chance, and its collector, both of which all worlds share."""

import gc
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


@contextmanager
def collector_paused() -> Iterator[None]:
    """Hold off the garbage collector, which would double the time of making many objects that all live on."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def generators() -> tuple[Any, Any]:
    """The state of the generators in `random` and `numpy.random`."""
    return random.getstate(), np.random.get_state()


def set_generators(state: tuple[Any, Any] | int) -> None:
    """Put the generators in `random` and `numpy.random` back, or seed them."""
    if isinstance(state, int):
        random.seed(state)
        np.random.seed(state)
    else:
        random.setstate(state[0])
        np.random.set_state(state[1])
