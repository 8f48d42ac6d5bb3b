"""Rotations, planes and projections. Matrices act on column vectors; quaternions are x, y, z, w."""

import math
import warnings
from functools import cache
from math import atan2, cos, hypot, sin
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from tain.core.vector import Vec3, VecLike

Array: TypeAlias = NDArray[Any]
Quaternion: TypeAlias = tuple[float, ...]
Degrees = TypeVar("Degrees", bound=float | Array)

IDENTITY: Quaternion = (0.0, 0.0, 0.0, 1.0)
RADIANS, DEGREES = math.pi / 180, 180 / math.pi  # in a degree, and in a radian
POSE = 10  # numbers in a pose: position, quaternion and scale


def multiply(a: Any, b: Any) -> tuple[Any, Any, Any, Any]:
    """The rotation b followed by a. The four parts may be numbers or arrays."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def from_axis(axis: VecLike, degrees: float) -> Quaternion:
    """A counter-clockwise turn about an axis of any length."""
    half = math.radians(degrees) / 2
    x, y, z = axis
    length, sine = hypot(x, y, z) or 1.0, sin(half)
    return x / length * sine, y / length * sine, z / length * sine, cos(half)


def from_euler(degrees: VecLike) -> Quaternion:
    """Degrees about x, y and z, composed as Ry·Rx·Rz."""
    pitch, yaw, roll = degrees
    x, y, z = pitch * RADIANS / 2, yaw * RADIANS / 2, roll * RADIANS / 2
    sin_x, cos_x, sin_y, cos_y = sin(x), cos(x), sin(y), cos(y)
    if not roll and cos_x > 0 and cos_y > 0:  # what the products below come to, down to the sign of a zero
        return cos_y * sin_x + 0.0, sin_y * cos_x + 0.0, 0.0 - sin_y * sin_x, cos_y * cos_x
    return multiply(multiply((0.0, sin_y, 0.0, cos_y), (sin_x, 0.0, 0.0, cos_x)), (0.0, 0.0, sin(z), cos(z)))


def from_eulers(degrees: Array) -> tuple[Array, Array, Array, Array]:
    """`from_euler` for three lines of angles, to the last bit, which numpy's own sines are not on every processor."""
    halves = (degrees * RADIANS / 2).ravel().tolist()
    (sin_x, sin_y, sin_z), (cos_x, cos_y, cos_z) = (
        np.fromiter(map(each, halves), float, len(halves)).reshape(3, -1) for each in (sin, cos)
    )
    return multiply(multiply((0.0, sin_y, 0.0, cos_y), (sin_x, 0.0, 0.0, cos_x)), (0.0, 0.0, sin_z, cos_z))


def axes(rotation: Quaternion) -> tuple[Vec3, Vec3, Vec3]:
    """Where a rotation takes +X, +Y and +Z."""
    return turned_axis(rotation, 0), turned_axis(rotation, 1), turned_axis(rotation, 2)


def turned_axis(rotation: Quaternion, index: int) -> Vec3:
    """One of the `axes`."""
    x, y, z, w = rotation
    s = 2 / (x * x + y * y + z * z + w * w)
    if index == 0:
        return Vec3(1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w))
    if index == 1:
        return Vec3(s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w))
    return Vec3(s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y))


def to_euler(rotation: Quaternion) -> Vec3:
    """The inverse of `from_euler`, with the angle about x between -90 and 90."""
    right, up, back = axes(rotation)
    level = hypot(back.x, back.z)
    if level > 1e-9:
        yaw, roll = atan2(back.x, back.z), atan2(right.y, up.y)
    else:  # straight up or down, where yaw and roll are the same turn
        yaw, roll = atan2(-right.z, right.x), 0.0
    return Vec3(atan2(-back.y, level) * DEGREES + 0.0, yaw * DEGREES + 0.0, roll * DEGREES + 0.0)


def aim(direction: VecLike) -> Vec3:
    """The Euler angles that turn -Z along `direction`, with no roll."""
    x, y, z = direction
    level = hypot(x, z)
    yaw = atan2(-x, -z) if level > 1e-12 * abs(y) else 0.0
    return Vec3(atan2(y, level) * DEGREES, yaw * DEGREES + 0.0, 0.0)


def shortest_turn(degrees: Degrees) -> Degrees:
    """The same turn, from -180 to 180."""
    return (degrees + 180) % 360 - 180  # type: ignore[return-value]


def compose(position: VecLike, rotation: Quaternion, scale: VecLike) -> Array:
    """The 4x4 matrix that scales, turns, then moves."""
    columns = [(*(axis * factor), 0.0) for axis, factor in zip(axes(rotation), scale, strict=True)]
    return np.array([*columns, (*position, 1.0)]).T


def unplaced(matrix: Array, vector: Vec3) -> Vec3:
    """A vector in the space that a matrix leads from; the nearest one, if the matrix flattens things."""
    return Vec3(*np.linalg.lstsq(matrix[:, :3], vector)[0].tolist())


def reflection_matrix(plane: VecLike) -> Array:
    """The 4x4 matrix that mirrors space in the plane ax + by + cz + d = 0, whose normal has length 1."""
    a, b, c, d = plane
    x, y, z = -2 * a, -2 * b, -2 * c
    rows = (1 + x * a, x * b, x * c, x * d, y * a, 1 + y * b, y * c, y * d, z * a, z * b, 1 + z * c, z * d, 0, 0, 0, 1)
    return np.array(rows).reshape(4, 4)


@cache
def _matrix44() -> Any:
    with warnings.catch_warnings(action="ignore"):  # from 3.12, Python warns of a docstring of pyrr's as it compiles it
        from pyrr import matrix44
    return matrix44


def perspective(fov: float, aspect: float, near: float, far: float) -> Array:
    """A perspective projection with a vertical field of view in degrees."""
    return np.array(_matrix44().create_perspective_projection(fov, aspect, near, far, dtype=np.float64).T)


def orthographic(width: float, height: float, near: float, far: float) -> Array:
    """A centred orthographic projection."""
    sides = (-width / 2, width / 2, -height / 2, height / 2)
    return np.array(_matrix44().create_orthogonal_projection(*sides, near, far, dtype=np.float64).T)


def unit(vectors: Array) -> Array:
    """Vectors along the last axis at length 1; zero vectors stay zero."""
    lengths = np.sqrt((vectors * vectors).sum(-1, keepdims=True))
    return np.asarray(vectors / np.maximum(lengths, 1e-30))


def face_normals(corners: Array) -> Array:
    """The unit normals of counter-clockwise triangles, given as (triangles, 3, 3)."""
    return unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))


def cofactors(linear: Array) -> Array:
    """Of 3x3 matrices along the last two axes. They turn normals as the inverse transpose does, and always exist."""
    return np.cross(linear[..., (1, 2, 0), :], linear[..., (2, 0, 1), :])


def to_linear(srgb: Array) -> Array:
    """sRGB values from 0 to 1 as linear light."""
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_srgb(light: Array) -> Array:
    """Linear light as sRGB values, clipped to run from 0 to 1."""
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
