"""Convex shapes in world space, and the gap between each and a line segment.

These run many times in a step on three numbers at a time, where plain floats beat both numpy and `Vec3`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Point: TypeAlias = Sequence[float]
Gap: TypeAlias = tuple[float, Point, Point]
"""The distance, negative inside; the unit normal from the shape to the segment; and the shape's nearest point."""

UP = (0.0, 1.0, 0.0)
STILL = (0.0, 0.0, 0.0)
_TINY = 1e-9
_UPWARD = 0.01  # metres by which the way out of a box may be longer if it is up: what is half in a floor ends on it


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def along(start: Point, way: Point, times: float = 1.0) -> Point:
    """start + way * times."""
    return start[0] + way[0] * times, start[1] + way[1] * times, start[2] + way[2] * times


class Capsule(NamedTuple):
    """All points within `radius` of a segment. A sphere's ends are the same."""

    a: Point
    b: Point
    radius: float

    def moved(self, motion: Point, times: float = 1.0) -> Capsule:
        return Capsule(along(self.a, motion, times), along(self.b, motion, times), self.radius)

    def gap(self, a: Point, b: Point) -> Gap:
        own_a, own_b, radius = self
        distance, (x, y, z), point = _between_segments(a, b, own_a, own_b)
        if distance > _TINY:
            scale = 1 / distance
            normal: Point = x * scale, y * scale, z * scale
        else:  # the cores cross, so any way out is as good: take one across both
            normal = _unit(cross(minus(b, a), minus(self.b, self.a))) or _unit(cross(minus(b, a), (0, 0, 1))) or UP
        return distance - radius, normal, along(point, normal, radius)


class OrientedBox(NamedTuple):
    """A box with unit axes, reaching `half` along each."""

    center: Point
    axes: Sequence[Point]
    half: Point

    def moved(self, motion: Point, times: float = 1.0) -> OrientedBox:
        return OrientedBox(along(self.center, motion, times), self.axes, self.half)

    def gap(self, a: Point, b: Point) -> Gap:
        (cx, cy, cz), ((ux, uy, uz), (vx, vy, vz), (wx, wy, wz)), half = self
        x, y, z = a[0] - cx, a[1] - cy, a[2] - cz
        i, j, k = b[0] - a[0], b[1] - a[1], b[2] - a[2]
        start = x * ux + y * uy + z * uz, x * vx + y * vy + z * vz, x * wx + y * wy + z * wz
        way = i * ux + j * uy + k * uz, i * vx + j * vy + k * vz, i * wx + j * wy + k * wz
        nearest: Point = start
        x, y, z = _excess(start, half)
        if (slope := x * way[0] + y * way[1] + z * way[2]) < 0:
            nearest = along(start, way, _nearest_to_box(start, way, half, slope))
            x, y, z = _excess(nearest, half)
        distance = math.hypot(x, y, z)
        if distance > _TINY:
            point = self._to_world(self.center, (nearest[0] - x, nearest[1] - y, nearest[2] - z))
            scale = 1 / distance
            x, y, z = x * scale, y * scale, z * scale
            return distance, (ux * x + vx * y + wx * z, uy * x + vy * y + wy * z, uz * x + vz * y + wz * z), point
        end = along(start, way)
        exits = [
            (half[axis] - min(side * start[axis], side * end[axis]), along(STILL, self.axes[axis], side))
            for axis in range(3)
            for side in (1, -1)
        ]
        depth, normal = min(exits, key=lambda each: each[0] - _UPWARD * each[1][1])
        return -depth, normal, self._to_world(self.center, nearest)

    def span(self, axis: Point) -> tuple[float, float]:
        """The least and greatest of its points' dot products with an axis."""
        (u, v, w), (x, y, z), middle = self.axes, self.half, dot(self.center, axis)
        reach = abs(dot(u, axis)) * x + abs(dot(v, axis)) * y + abs(dot(w, axis)) * z
        return middle - reach, middle + reach

    def directions(self) -> tuple[Sequence[Point], Sequence[Point]]:
        """The normals of its faces, and the ways that its edges run."""
        return self.axes, self.axes

    def _to_world(self, origin: Point, local: Point) -> Point:
        (u, v, w), (x, y, z) = self.axes, local
        return (
            origin[0] + u[0] * x + v[0] * y + w[0] * z,
            origin[1] + u[1] * x + v[1] * y + w[1] * z,
            origin[2] + u[2] * x + v[2] * y + w[2] * z,
        )


class Triangle(NamedTuple):
    """Solid from both sides. `normal` has length 1 and points to the front."""

    a: Point
    b: Point
    c: Point
    normal: Point

    def gap(self, a: Point, b: Point) -> Gap:
        normal = self.normal
        height_a, height_b = dot(minus(a, self.a), normal), dot(minus(b, self.a), normal)
        if height_a * height_b < 0:
            crossing = along(a, minus(b, a), height_a / (height_a - height_b))
            if self._covers(crossing):
                return min(height_a, height_b), normal, crossing
        else:
            end, height = (a, height_a) if abs(height_a) <= abs(height_b) else (b, height_b)
            if self._covers(end):
                return abs(height), normal if height >= 0 else minus(STILL, normal), along(end, normal, -height)
        distance, away, point = min(
            _between_segments(a, b, self.a, self.b),
            _between_segments(a, b, self.b, self.c),
            _between_segments(a, b, self.c, self.a),
        )
        return distance, along(STILL, away, 1 / distance) if distance > _TINY else normal, point

    def span(self, axis: Point) -> tuple[float, float]:
        """The least and greatest of its points' dot products with an axis."""
        products = dot(self.a, axis), dot(self.b, axis), dot(self.c, axis)
        return min(products), max(products)

    def directions(self) -> tuple[Sequence[Point], Sequence[Point]]:
        """The normal of its face, and the ways that its edges run."""
        return (self.normal,), (minus(self.b, self.a), minus(self.c, self.b), minus(self.a, self.c))

    def _covers(self, point: Point) -> bool:
        a, b, c, normal = self
        return (
            dot(cross(minus(b, a), minus(point, a)), normal) >= 0
            and dot(cross(minus(c, b), minus(point, b)), normal) >= 0
            and dot(cross(minus(a, c), minus(point, c)), normal) >= 0
        )


Convex: TypeAlias = Capsule | OrientedBox | Triangle


def _unit(vector: Point) -> Point | None:
    length = math.hypot(*vector)
    return along(STILL, vector, 1 / length) if length > _TINY else None


def _between_segments(a: Point, b: Point, c: Point, d: Point) -> tuple[float, Point, Point]:
    """The least distance from ab to cd, the vector that spans it toward ab, and the point of cd where it starts."""
    (ax, ay, az), (cx, cy, cz) = a, c
    fx, fy, fz, sx, sy, sz = b[0] - ax, b[1] - ay, b[2] - az, d[0] - cx, d[1] - cy, d[2] - cz  # first, second
    ox, oy, oz = ax - cx, ay - cy, az - cz
    ff, ss, fs = fx * fx + fy * fy + fz * fz, sx * sx + sy * sy + sz * sz, fx * sx + fy * sy + fz * sz
    fo, so, spread = fx * ox + fy * oy + fz * oz, sx * ox + sy * oy + sz * oz, ff * ss - fs * fs
    s = _share(fs * so - fo * ss, spread) if spread > 1e-14 * ff * ss else 0.0
    t = _share(fs * s + so, ss)
    s = _share(fs * t - fo, ff)
    away = ox + fx * s - sx * t, oy + fy * s - sy * t, oz + fz * s - sz * t
    return math.hypot(*away), away, (cx + sx * t, cy + sy * t, cz + sz * t)


def _share(part: float, whole: float) -> float:
    return 0.0 if part <= 0 else 1.0 if part >= whole else part / whole


def _excess(point: Point, half: Point) -> Point:
    """How far a point lies outside a centred box along each axis."""
    (x, y, z), (i, j, k) = point, half
    return (
        x - i if x > i else x + i if x < -i else 0.0,
        y - j if y > j else y + j if y < -j else 0.0,
        z - k if z > k else z + k if z < -k else 0.0,
    )


def _nearest_to_box(start: Point, way: Point, half: Point, first_slope: float) -> float:
    """The share of a segment at which it is nearest to a centred box, which it starts by approaching.

    The squared distance has a slope that rises in straight pieces, which bend where a face's plane is crossed.
    """
    before, slope_before = 0.0, first_slope
    bends = [(side * half[i] - start[i]) / way[i] for i in range(3) if way[i] for side in (1, -1)]
    for share in [*sorted(bend for bend in bends if 0 < bend < 1), 1.0]:
        slope = dot(_excess(along(start, way, share), half), way)
        if slope >= 0:
            return before + (share - before) * slope_before / (slope_before - slope)
        before, slope_before = share, slope
    return 1.0
