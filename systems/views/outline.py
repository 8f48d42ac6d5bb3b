"""Convex polygons on the screen, in plain Python: at these sizes numpy is slower."""

import math
from collections.abc import Sequence

Point = Sequence[float]  # clip-space x, y and w, then the height above the plane that a view starts from
Edge = tuple[float, float, float]  # a·x + b·y + c·w is positive inside

SCREEN: list[Edge] = [(1, 0, 1), (-1, 0, 1), (0, 1, 1), (0, -1, 1)]


def clip(points: Sequence[Point], edges: list[Edge]) -> Sequence[Point]:
    """What is left of a polygon inside some edges and above height 0; empty if nothing is."""
    points = _cut(points, [point[3] for point in points])
    for a, b, c in edges:
        for x, y, w, _ in points:
            if a * x + b * y + c * w < 0:
                points = _cut(points, [a * x + b * y + c * w for x, y, w, _ in points])
                break
    return points


def _cut(points: Sequence[Point], sides: list[float]) -> Sequence[Point]:
    if min(sides) >= 0:
        return points
    kept: list[Point] = []
    before, side_before = points[-1], sides[-1]
    for point, side in zip(points, sides, strict=True):
        if (side > 0) != (side_before > 0):
            t = side_before / (side_before - side)
            (x, y, w, h), (x1, y1, w1, h1) = before, point
            kept.append((x + (x1 - x) * t, y + (y1 - y) * t, w + (w1 - w) * t, h + (h1 - h) * t))
        if side > 0:
            kept.append(point)
        before, side_before = point, side
    return kept


def project(points: Sequence[Point]) -> tuple[list[tuple[float, float]], float]:
    """A clipped polygon's corners on the screen, counter-clockwise, and the share of the screen that it covers."""
    corners = [(x / w, y / w) for x, y, w, _ in points if w > 1e-12]
    if len(corners) < 3:
        return [], 0.0
    area, (x0, y0) = 0.0, corners[-1]
    for x, y in corners:
        area += x0 * y - x * y0
        x0, y0 = x, y
    return (corners, area / 8) if area > 0 else (corners[::-1], -area / 8)


def edges_of(corners: list[tuple[float, float]]) -> list[Edge]:
    """The edges of a counter-clockwise polygon, without those too short to have a direction."""
    edges, (x0, y0) = [], corners[-1]
    for x, y in corners:
        a, b = y0 - y, x - x0
        if abs(a) + abs(b) > 1e-9:
            edges.append((a, b, -a * x - b * y))
        x0, y0 = x, y
    return edges


def covers(edges: list[Edge], corners: list[tuple[float, float]]) -> bool:
    """Whether a polygon lies wholly inside some edges."""
    return all(a * x + b * y + c > -1e-12 for a, b, c in edges for x, y in corners)


def bounding_pixels(corners: list[tuple[float, float]], size: tuple[int, int]) -> tuple[int, int, int, int]:
    """The left, bottom, width and height of the pixels that a polygon can touch in a picture of this size."""
    xs, ys = zip(*corners, strict=True)
    width, height = size
    left = max(math.floor((min(xs) + 1) / 2 * width), 0)
    right = min(math.ceil((max(xs) + 1) / 2 * width), width)
    bottom = max(math.floor((min(ys) + 1) / 2 * height), 0)
    top = min(math.ceil((max(ys) + 1) / 2 * height), height)
    return left, bottom, max(right - left, 0), max(top - bottom, 0)
