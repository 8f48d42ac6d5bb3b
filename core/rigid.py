"""Rigid frames: a place and a rotation, with no scale."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tain.core import maths
from tain.core.maths import Array, Quaternion
from tain.core.vector import Vec3, VecLike


class RigidFrame(NamedTuple):
    """A rotation, and then a move to `position`."""

    position: Vec3
    rotation: Quaternion

    @classmethod
    def of(cls, numbers: Sequence[float]) -> RigidFrame:
        """The frame with these `numbers`."""
        return cls(Vec3(*numbers[:3]), tuple(numbers[3:]))

    @property
    def numbers(self) -> tuple[float, ...]:
        """Its position and its quaternion, as seven numbers."""
        return (*self.position, *self.rotation)

    def carrying(self, inner: RigidFrame) -> RigidFrame:
        """Where a frame is that is given within this one."""
        position = self.position + turned(self.rotation, inner.position)
        return RigidFrame(position, maths.multiply(self.rotation, inner.rotation))

    def within(self, outer: RigidFrame) -> RigidFrame:
        """This frame as another sees it."""
        x, y, z, w = outer.rotation
        back = -x, -y, -z, w
        return RigidFrame(turned(back, self.position - outer.position), maths.multiply(back, self.rotation))


ORIGIN = RigidFrame(Vec3(), maths.IDENTITY)


def turned(rotation: Quaternion, vector: VecLike) -> Vec3:
    """What a rotation makes of a vector."""
    (right, up, back), (x, y, z) = maths.axes(rotation), vector
    return right * x + up * y + back * z


def pointing(direction: Vec3) -> Quaternion:
    """A rotation that takes +X along a direction."""
    return maths.multiply(maths.from_euler(maths.aim(direction)), maths.from_axis((0, 1, 0), 90))


def frame_of(matrix: Array) -> RigidFrame:
    """What is left of a matrix without its scale and shear."""
    rotations, _ = split(matrix[:3, :3, None])
    return RigidFrame(Vec3(*matrix[:3, 3].tolist()), tuple(quaternions(rotations)[:, 0].tolist()))


def split(linear: Array) -> tuple[Array, Array]:
    """Matrices shaped (3, 3, count) as rotations, and the triangular stretches that come before those.

    A mirroring goes into the stretch's last entry. A matrix that flattens things still gets a whole rotation.
    """
    x, y = linear[:, 0], linear[:, 1]
    first = _unit(x, lambda: _unit(_cross(y, linear[:, 2]), lambda: np.eye(3)[:, :1]))
    second = _unit(y - first * (first * y).sum(0), lambda: _unit(_cross(linear[:, 2], first), lambda: _across(first)))
    rotations = np.stack([first, second, _cross(first, second)], 1)
    return rotations, np.einsum("jin,jkn->ikn", rotations, linear)


def quaternions(rotations: Array) -> Array:
    """Rotation matrices shaped (3, 3, count) as quaternions shaped (4, count)."""
    (a, b, c), (d, e, f), (g, h, i) = rotations
    # Each line is the quaternion times one of its own parts. The one for the greatest part is the most precise.
    multiples = np.array(
        [
            (1 + a - e - i, b + d, c + g, h - f),
            (b + d, 1 - a + e - i, f + h, c - g),
            (c + g, f + h, 1 - a - e + i, d - b),
            (h - f, c - g, d - b, 1 + a + e + i),
        ]
    )
    best = multiples[multiples.diagonal().argmax(1), :, np.arange(len(a))].T
    return np.asarray(best / np.sqrt((best * best).sum(0)))


def _cross(a: Array, b: Array) -> Array:
    return np.cross(a, b, axis=0)


def _across(vectors: Array) -> Array:
    other = _cross(np.eye(3)[:, np.abs(vectors).argmin(0)], vectors)
    return np.asarray(other / np.sqrt((other * other).sum(0)))


def _unit(vectors: Array, otherwise: Callable[[], Array]) -> Array:
    lengths = np.sqrt((vectors * vectors).sum(0))
    some = lengths > 1e-12
    return np.asarray(vectors / lengths if some.all() else np.where(some, vectors / (lengths + ~some), otherwise()))
