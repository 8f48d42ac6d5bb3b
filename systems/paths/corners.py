"""From the edges on a way to the few corners of a taut line through them."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

from tain.systems.paths.gait import TILE
from tain.systems.paths.surface import Spot, WalkableSurface
from tain.systems.paths.tiles import Area, Edge, Point

_BERTHS = (0.7, 1.4, 2.0)  # cells by which a corner is moved away from what it goes round, as far as there is room


class _Gap(NamedTuple):
    """Two points that the line must pass between, as it sees them, and the patch that they are on."""

    left: Point
    right: Point
    patch: Area


def taut(start: Spot, edges: list[Edge], end: Spot) -> list[Spot]:
    """The shortest line through some edges, by the funnel algorithm."""
    gaps = [*_gaps(start.patch, edges), _Gap(_inside(end), _inside(end), end.patch)]
    corners = [start]
    apex = left = right = _inside(start)
    number = left_at = right_at = 0
    while number < len(gaps):
        gap, turn_at = gaps[number], None
        if _turn(apex, right, gap.right) >= 0:
            if apex in (right, left) or _turn(apex, left, gap.right) < 0:
                right, right_at = gap.right, number
            else:
                apex, turn_at = left, left_at
        if turn_at is None and _turn(apex, left, gap.left) <= 0:
            if apex in (left, right) or _turn(apex, right, gap.left) > 0:
                left, left_at = gap.left, number
            else:
                apex, turn_at = right, right_at
        if turn_at is not None:
            if turn_at < len(gaps) - 1:
                corners.append(_spot(gaps[turn_at].patch, apex))
            left = right = apex
            number = left_at = right_at = turn_at
        number += 1
    return [*corners, end]


def shortened(surface: WalkableSurface, corners: list[Spot]) -> list[Spot]:
    """Without the corners that go round nothing, such as those of tiles."""
    kept = corners[:1]
    for corner, following in pairwise(corners[1:]):
        if math.dist(corner.point, kept[-1].point) > 0.1 and not surface.straight(kept[-1], following):
            kept.append(corner)
    return [*kept, corners[-1]]


def with_berths(surface: WalkableSurface, corners: list[Spot]) -> list[Spot]:
    """With room at each corner, since a character that brushes a wall is slow to move, and one may cut a corner."""
    threes = zip(corners, corners[1:], corners[2:], strict=False)
    choices = [corners[:1], *(_berths(surface, *three) for three in threes), corners[-1:]]
    number = 0
    while number < len(choices) - 1:
        first, second = choices[number : number + 2]
        if len(first) == len(second) == 1 or surface.straight(first[-1], second[-1]):
            number += 1
        elif len(first) > len(second):
            first.pop()
            number -= 1
        else:
            second.pop()
    return _thinned(surface, [each[-1] for each in choices])


def _berths(surface: WalkableSurface, before: Spot, corner: Spot, after: Spot) -> list[Spot]:
    """A corner, and the places ever further out from it."""
    (x, z), (out_x, out_z) = corner.point, _way(_way(corner.point, after.point), _way(before.point, corner.point))
    moved = (surface.near((x + out_x * berth, z + out_z * berth), corner.ground) for berth in _BERTHS)
    return [corner, *map(surface.settled, filter(None, moved))]


def _thinned(surface: WalkableSurface, corners: list[Spot]) -> list[Spot]:
    """Without the corners that hardly turn."""
    kept = corners[:1]
    for corner, following in pairwise(corners[1:]):
        ends = kept[-1].point, following.point
        if abs(_turn(*ends, corner.point)) > math.dist(*ends) or not surface.straight(kept[-1], following):
            kept.append(corner)
    return [*kept, corners[-1]]


def _gaps(patch: Area, edges: list[Edge]) -> list[_Gap]:
    gaps = []
    for beyond, axis, way, line, low, high, depth in edges:
        for at, area in ((line - way * depth, patch), (line + way * depth, beyond)) if depth else ((line, beyond),):
            ends = ((low, at), (high, at)) if axis else ((at, high), (at, low))
            gaps.append(_Gap(*ends, area) if way > 0 else _Gap(ends[1], ends[0], area))
        patch = beyond
    return gaps


def _inside(spot: Spot) -> Point:
    """Its node, moved a hair off any border of its tile: a funnel that starts in a gap has no sides."""
    (x, z), (column, line) = spot.node, spot.patch.place
    return x + ((column + 0.5) * TILE - x) * 1e-5, z + ((line + 0.5) * TILE - z) * 1e-5


def _spot(patch: Area, point: Point) -> Spot:
    layout, x, z = patch.tile.layout, point[0] - patch.place[0] * TILE, point[1] - patch.place[1] * TILE
    for node in ((round(x), round(z)), (math.floor(x), math.floor(z)), (math.ceil(x), math.ceil(z))):
        for ground, number in layout.storeys(*node):
            if patch.tile.patches[number] is patch:
                return Spot(patch, point, (point[0] - x + node[0], point[1] - z + node[1]), ground)
    raise AssertionError("the end of an edge is beside a node of its patch")


def _turn(apex: Point, a: Point, b: Point) -> float:
    """Positive if b lies to the left of a."""
    return (a[0] - apex[0]) * (b[1] - apex[1]) - (a[1] - apex[1]) * (b[0] - apex[0])


def _way(start: Point, end: Point) -> Point:
    length = math.dist(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length
