"""What people pass in place of a component, and what to tell them."""

from pathlib import PurePath
from types import MethodType, NoneType

import numpy as np

from tain.core.errors import class_given
from tain.core.immutable import Immutable

OFTEN_MISTAKEN = (type, MethodType, Immutable, np.ndarray, PurePath, str, NoneType, list, tuple)
"""Only an instance of one of these, or a picture of Pillow's, needs `check_is_component`."""


def check_is_component(kind: type, given: object) -> None:
    """Raise `TypeError`, with what to write instead, if this is plainly not meant as a component of that type."""
    if isinstance(given, type):
        raise class_given(given, "a component")
    if kind is MethodType and isinstance(given, MethodType) and isinstance(given.__self__, type):
        raise TypeError(f"{given.__qualname__} makes a component: write {given.__qualname__}()")
    if isinstance(given, np.ndarray):
        advice = "write Material(texture=...) for a picture, Sound(...) for a sound, or put it in a dataclass"
        raise TypeError(f"an array is not a component; {advice}")
    if isinstance(given, Immutable | PurePath) or kind.__module__.startswith("PIL."):
        advice = getattr(given, "advice", Immutable.advice)
        raise TypeError(f"this {type(given).__name__} is not a component; {advice}")
    if kind is str:
        raise TypeError(f"{given!r} is not a component; pass a name as name=..., or a file as Model(...)")
    if given is None or kind in (list, tuple):
        raise TypeError(f"{given!r} is not a component; unpack a list of components with *")
