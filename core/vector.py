"""`Vec3` and `Color`, the immutable values that vector and colour fields read as."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from math import hypot, isfinite
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from tain.core.errors import suggestion

VecLike: TypeAlias = Iterable[float]
ColorLike: TypeAlias = str | Iterable[float]

_new = tuple.__new__


class Vec3(tuple[float, float, float]):
    """An immutable vector. Arithmetic takes any three numbers on the other side; `*` and `/` also take one."""

    __slots__ = ()

    def __new__(cls, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Vec3:
        return _new(cls, (x, y, z))

    def __getnewargs__(self) -> tuple[float, float, float]:
        return self[0], self[1], self[2]

    @property
    def x(self) -> float:
        """The part along +X, to the right."""
        return self[0]

    @property
    def y(self) -> float:
        """The part along +Y, up."""
        return self[1]

    @property
    def z(self) -> float:
        """The part along +Z, toward a camera that has not been turned."""
        return self[2]

    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            raise AttributeError(
                f"a Vec3 cannot be changed. To move a transform t write t.{name} = {value!r}; "
                f"for any other vector use v.replace({name}={value!r})"
            )

    def __repr__(self) -> str:
        return "Vec3({:g}, {:g}, {:g})".format(*self)

    def __add__(self, other: VecLike) -> Vec3:  # type: ignore[override]
        x, y, z = other
        return _new(Vec3, (self[0] + x, self[1] + y, self[2] + z))

    __radd__ = __add__

    def __sub__(self, other: VecLike) -> Vec3:
        x, y, z = other
        return _new(Vec3, (self[0] - x, self[1] - y, self[2] - z))

    def __rsub__(self, other: VecLike) -> Vec3:
        return -self + other

    def __neg__(self) -> Vec3:
        return _new(Vec3, (-self[0], -self[1], -self[2]))

    def __mul__(self, other: float | VecLike) -> Vec3:  # type: ignore[override]
        a, b, c = self
        if type(other) is float or type(other) is int:
            return _new(Vec3, (a * other, b * other, c * other))
        x, y, z = spread(other)
        return _new(Vec3, (a * x, b * y, c * z))

    __rmul__ = __mul__  # type: ignore[assignment]

    def __truediv__(self, other: float | VecLike) -> Vec3:
        x, y, z = spread(other)
        return _new(Vec3, (self[0] / x, self[1] / y, self[2] / z))

    @property
    def length(self) -> float:
        """The distance from the origin."""
        x, y, z = self
        return hypot(x, y, z)

    def normalized(self) -> Vec3:
        """The same direction at length 1. The zero vector stays zero."""
        x, y, z = self
        length = hypot(x, y, z) or 1.0
        return _new(Vec3, (x / length, y / length, z / length))

    def dot(self, other: VecLike) -> float:
        """The dot product."""
        x, y, z = other
        return self[0] * x + self[1] * y + self[2] * z

    def cross(self, other: VecLike) -> Vec3:
        """The right-handed cross product."""
        (a, b, c), (x, y, z) = self, other
        return _new(Vec3, (b * z - c * y, c * x - a * z, a * y - b * x))

    def distance(self, other: VecLike) -> float:
        """The distance to another point."""
        x, y, z = other
        return hypot(self[0] - x, self[1] - y, self[2] - z)

    def lerp(self, other: VecLike, share: float) -> Vec3:
        """The point that lies `share` of the way to `other`."""
        return self - (self - other) * share

    def replace(self, *, x: float | None = None, y: float | None = None, z: float | None = None) -> Vec3:
        """A copy with some parts changed: `velocity.replace(y=0)`."""
        return Vec3(self[0] if x is None else x, self[1] if y is None else y, self[2] if z is None else z)


def spread(value: Any) -> Any:
    """One number as three; anything iterable as it is."""
    return value if hasattr(value, "__iter__") else (value, value, value)


def to_vector(value: Any) -> Vec3:
    """Any three finite numbers as a `Vec3`."""
    try:
        x, y, z = value
        finite = isfinite(x) and isfinite(y) and isfinite(z)
    except (TypeError, ValueError):
        raise ValueError(f"expected three numbers, such as (0, 1, 0), not {value!r}") from None
    if not finite:
        raise ValueError(f"expected finite numbers, not {value!r}; look for a division by zero")
    return _new(Vec3, (float(x), float(y), float(z)))


class Color(NamedTuple):
    """An sRGB colour, each channel from 0 to 1."""

    r: float
    g: float
    b: float

    @staticmethod
    def of(color: ColorLike) -> Color:
        """From anything that a colour's field takes, such as `"#ffc070"` or `"navy"`."""
        return to_color(color)

    @property
    def linear(self) -> tuple[float, ...]:
        """The same colour as linear light."""
        return tuple([c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in self])


def to_color(value: Any) -> Color:
    """`"#rrggbb"`, `"#rgb"`, a CSS colour name, or three numbers from 0 to 1, as a `Color`."""
    if isinstance(value, str):
        return _parse_color(value)
    red, green, blue = channels = to_vector(value)
    if not (0 <= red <= 1 and 0 <= green <= 1 and 0 <= blue <= 1):
        raise ValueError(f"a colour's numbers run from 0 to 1, not {value!r}; divide 8-bit values by 255")
    return _new(Color, channels)


@lru_cache(maxsize=1024)
def _parse_color(text: str) -> Color:
    if re.fullmatch("#[0-9a-fA-F]{6}", text):  # the usual kind, which should not cost `import tain` Pillow's import
        return Color(*(channel / 255 for channel in bytes.fromhex(text[1:])))
    from PIL import ImageColor

    try:
        channels = ImageColor.getrgb(text)
    except ValueError:
        hint = suggestion(text.lower(), ImageColor.colormap)
        raise ValueError(f'{text!r} is not a colour; use "#rrggbb", "#rgb", a name or three numbers.{hint}') from None
    if len(channels) == 4:
        raise ValueError(f"{text!r} has an alpha channel; give the colour without it, and set the opacity")
    if not all(0 <= channel <= 255 for channel in channels):
        raise ValueError(f"{text!r} is not a colour; its numbers run up to 255, or to 100%")
    return Color(*(channel / 255 for channel in channels))
