"""When a shape that moves in a straight line first touches another. Nothing is sampled, so nothing is jumped over."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from tain.core.maths import Array
from tain.systems.collision.shapes import (
    STILL,
    UP,
    Capsule,
    Convex,
    OrientedBox,
    Point,
    Triangle,
    along,
    cross,
    dot,
    minus,
)

TOUCHING = 1e-6  # metres within which two shapes count as touching
_MOST_ADVANCES = 40
_GRAZING = 0.3  # the sine of the angle below which a motion may only be brushing past


class Touch(NamedTuple):
    """A share of the motion, and there the unit normal toward the mover and the obstacle's point."""

    time: float
    normal: Point
    point: Point


class Triangles:
    """Some of a mesh's triangles in world space, from corners shaped (triangles, 3, 3)."""

    def __init__(self, corners: Array) -> None:
        first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        normals = first[:, (1, 2, 0)] * second[:, (2, 0, 1)] - first[:, (2, 0, 1)] * second[:, (1, 2, 0)]
        lengths = np.sqrt((normals * normals).sum(1))
        real = lengths > 1e-14
        self.corners, self._normals = corners[real], normals[real] / lengths[real, None]
        self._middles = self.corners.sum(1) / 3

    def in_reach(self, capsule: Capsule, motion: Point, margin: float) -> Iterator[tuple[float, Triangle]]:
        """The triangles that a moving capsule may come within `margin` of, each with the soonest that it could."""
        start, run = np.array(capsule.a), np.array(minus(capsule.b, capsule.a))
        offsets = self._middles - start
        away = (offsets @ run / (run @ run or 1)).clip(0, 1)[:, None] * run - offsets
        away /= np.sqrt((away * away).sum(1, keepdims=True)) + 1e-30
        # While there is a gap along any of these axes, the two cannot touch.
        axes = np.array([away, self._normals, -self._normals])
        gaps = (axes[:, :, None] * (start - self.corners)).sum(3).min(2) + np.minimum(axes @ run, 0)
        gaps -= capsule.radius + margin
        soonest = (np.maximum(gaps, 0) / np.maximum(-(axes @ motion), 1e-30)).max(0)
        near = np.flatnonzero(soonest <= 1)
        for number in near[np.argsort(soonest[near], kind="stable")].tolist():
            a, b, c = self.corners[number].tolist()
            yield soonest.item(number), Triangle(a, b, c, self._normals[number].tolist())


Obstacle: TypeAlias = Capsule | OrientedBox | Triangles


def pieces(
    obstacle: Obstacle | Triangle, capsule: Capsule, motion: Point, margin: float
) -> Iterator[tuple[float, Convex]]:
    """The convex parts of an obstacle that a capsule may reach, each with the soonest that it could, in that order."""
    return obstacle.in_reach(capsule, motion, margin) if isinstance(obstacle, Triangles) else iter([(0.0, obstacle)])


def sweep(
    mover: Capsule | OrientedBox, motion: Point, obstacle: Obstacle | Triangle, skin: float = 0.0
) -> Touch | None:
    """The first touch along a motion; at time 0 if they overlap already.

    With a `skin`, a capsule stops that far short, and only for what it is moving into.
    """
    if isinstance(mover, Capsule) and not isinstance(obstacle, Triangles):
        return _advance(mover, motion, obstacle, skin)
    around = mover if isinstance(mover, Capsule) else Capsule(mover.center, mover.center, math.hypot(*mover.half))
    first = None
    for soonest, piece in pieces(obstacle, around, motion, skin / 2 or TOUCHING):
        if first is not None and (soonest > first.time or first.time == 0):
            break
        if isinstance(mover, Capsule):
            touch = _advance(mover, motion, piece, skin)
        elif isinstance(piece, Capsule):
            touch = _advance(piece, minus(STILL, motion), mover, 0.0)
            if touch is not None:
                touch = Touch(touch.time, minus(STILL, touch.normal), along(touch.point, motion, touch.time))
        else:
            touch = _separate(mover, motion, piece)
        if touch is not None and (first is None or touch.time < first.time):
            first = touch
    return first


def _advance(capsule: Capsule, motion: Point, shape: Convex, skin: float) -> Touch | None:
    """Move up to the plane that lies between the two, again and again. A convex shape is all behind that plane."""
    time, (a, b, radius), touch = 0.0, capsule, None
    for _ in range(_MOST_ADVANCES):
        gap, normal, point = shape.gap(along(a, motion, time), along(b, motion, time)) if time else shape.gap(a, b)
        gap -= radius
        closing = -dot(normal, motion)
        least = gap - closing * (1 - time) if closing > 0 else gap
        if least > (min(gap, skin / 2) - 1e-10 if skin else TOUCHING):
            return None
        if gap <= skin + TOUCHING:
            touch = touch or Touch(time, normal, point)
            # Grazing may use up half of the skin, or every seam in a floor would catch.
            if gap <= skin / 2 + TOUCHING or closing > _GRAZING * math.hypot(*motion):
                break
        time = min(time + (gap - (skin / 2 if touch else skin)) / closing, 1.0)
    return touch or Touch(time, normal, point)


def _separate(box: OrientedBox, motion: Point, shape: OrientedBox | Triangle) -> Touch | None:
    """Two solids with flat faces touch exactly while their shadows overlap on every one of a few axes."""
    faces, edges = shape.directions()
    enter, leave, depth = 0.0, 1.0, math.inf
    normal: Point = UP
    for axis in (*faces, *box.axes, *(cross(own, edge) for own in box.axes for edge in edges)):
        length = math.hypot(*axis)
        if length < 1e-9:
            continue
        (low, high), (other_low, other_high), speed = box.span(axis), shape.span(axis), dot(motion, axis)
        above, below = (low - other_high) / length - TOUCHING, (other_low - high) / length - TOUCHING
        for gap, side in ((above, 1 / length), (below, -1 / length)):
            closing = -speed * side
            if gap > max(closing, 0.0):
                return None
            if gap > 0 and gap / closing > enter:
                enter, depth, normal = gap / closing, -math.inf, along(STILL, axis, side)
            elif gap <= 0 and -gap < depth:
                depth, normal = -gap, along(STILL, axis, side)
            if closing < 0:
                leave = min(leave, gap / closing)
    if enter > leave:
        return None
    arrived = box.moved(motion, enter)
    point = arrived.center
    for solid in (shape, arrived, shape):  # stepping from one to the other closes in on a point of both
        point = solid.gap(point, point)[2]
    return Touch(enter, normal, point)
