"""What every case is held to."""

import traceback
from contextlib import contextmanager
from functools import cache

import numpy as np

from tain import Renderer, Transform


class RefusedError(Exception):
    """The input was turned down as it should be."""


@contextmanager
def may_refuse(*errors, naming=""):
    """Only these errors may be raised, and their message must name the input."""
    try:
        yield
    except errors as error:
        if str(naming) not in str(error) or "MemoryError" in repr(error.__context__) + str(error):
            raise  # without the cap, that would have taken the memory
        raise RefusedError from error


def stack_of(error):
    return traceback.extract_tb(error.__traceback__)


@cache
def renderer(quality):
    return Renderer((32, 18), quality=quality)


def play(world, steps=3, qualities=("full",)):
    """What was taken can be stepped and drawn, and leaves everything somewhere."""
    world.step(steps)
    for quality in qualities:
        renderer(quality).draw(world)
    assert all(np.isfinite(each.position).all() for _, (each,) in world.query(Transform)), "a position is not finite"
