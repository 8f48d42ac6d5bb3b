"""The way between two spots: a line of corners for each leg, with a portal between each leg and the next."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

from tain.core import limits
from tain.core.vector import Vec3
from tain.systems.paths.corners import shortened, taut, with_berths
from tain.systems.paths.gait import TILE
from tain.systems.paths.gates import Gate
from tain.systems.paths.search import Crossings, Enclosure, Search
from tain.systems.paths.surface import Spot, WalkableSurface
from tain.systems.paths.tiles import Edge, Place


class Way(NamedTuple):
    legs: list[list[Spot]]
    gates: list[Gate]

    def places(self) -> set[Place]:
        """The tiles that it crosses. Between samples it may clip one more, whose neighbours see what is there."""
        places = set()
        for a, b in (pair for leg in self.legs for pair in pairwise(leg)):
            (x, z), count = a.point, math.ceil(math.dist(a.point, b.point) / (TILE / 8)) or 1
            dx, dz = (b.point[0] - x) / count, (b.point[1] - z) / count
            places |= {(int((x + dx * n) // TILE), int((z + dz * n) // TILE)) for n in range(count + 1)}
        return places

    def joined(self, legs: list[list[Vec3]]) -> list[list[Vec3]]:
        """Its legs in world space, led into and out of the portals."""
        for gate, (before, after) in zip(self.gates, pairwise(legs), strict=True):
            before.append(gate.way_in)
            after.insert(0, gate.way_out)
        return legs


def way_between(search: Search, start: Spot, goal: Spot) -> Way | Enclosure:
    surface = search.surface
    if not surface.scenery.links:
        limits.PATH_TILES.check(math.dist(start.point, goal.point) / TILE)
        if surface.straight(start, goal):
            return Way([[start, goal]], [])
    crossings = search.crossings(start, goal)
    if isinstance(crossings, Enclosure):
        return crossings
    way = _way_across(surface, start, crossings, goal)
    return way._replace(legs=[with_berths(surface, _retried(search, leg)) for leg in way.legs])


def _way_across(surface: WalkableSurface, start: Spot, crossings: Crossings, goal: Spot) -> Way:
    gates = [each for each in crossings if isinstance(each, Gate)]
    edges: list[list[Edge]] = [[]]
    for crossing in crossings:
        if isinstance(crossing, Edge):
            edges[-1].append(crossing)
        else:
            edges.append([])
    starts, ends = [start, *(gate.after for gate in gates)], [*(gate.before for gate in gates), goal]
    return Way([shortened(surface, taut(*leg)) for leg in zip(starts, edges, ends, strict=True)], gates)


def _retried(search: Search, corners: list[Spot]) -> list[Spot]:
    """A search heads for the goal until something is in its way, so it may go round a tile's corner for nothing."""
    kept, number = corners[:1], 1
    while number < len(corners):
        last = number
        while last < len(corners) - 1 and _is_on_border(corners[last]):
            last += 1
        detour = [kept[-1], *corners[number : last + 1]]
        if last > number and isinstance(crossings := search.crossings(detour[0], detour[-1]), list):
            other = _way_across(search.surface, detour[0], crossings, detour[-1])
            detour = detour if other.gates else min(detour, other.legs[0], key=_length)
        kept, number = kept + detour[1:], last + 1
    return kept


def _is_on_border(spot: Spot) -> bool:
    return not (spot.point[0] % TILE and spot.point[1] % TILE)


def _length(corners: list[Spot]) -> float:
    return sum(math.dist(a.point, b.point) for a, b in pairwise(corners))
