"""Flat pictures drawn over the scene."""

from dataclasses import dataclass

from tain.core.maths import Array


@dataclass(frozen=True, eq=False)
class Sprite:
    """RGBA bytes (sRGB, straight alpha, top row first) placed in pixels from the picture's top left.

    The renderer uploads an array once for as long as the same array object is drawn, so never change one in place.
    """

    pixels: Array
    left: float
    top: float
