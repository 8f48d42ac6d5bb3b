"""A tile's nodes, gathered into a few convex patches with the seams between them."""

from __future__ import annotations

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from tain.core.maths import Array
from tain.systems.paths.gait import TILE
from tain.systems.paths.lattice import Lattice

SIDES = ((0, 1), (0, -1), (1, 1), (1, -1))  # of a tile: the axis that it lies across, X or Z, and the way out

_WOBBLE = 0.85  # cells by which a patch's outline may differ from the straight line between its corners
_MOST_SLANT = 2  # cells by which that outline may shift from one line of nodes to the next
_WALL = 3  # lines after which an outline that has not shifted may not start to: it is rounding a corner


class Seam(NamedTuple):
    """Patch `north` ends on line `z`, `south` begins on the next, and they are joined from x = `low` to `high`."""

    north: int
    south: int
    z: int
    low: int
    high: int


class TileLayout:
    """All that is kept of a tile, in its own space, so that tiles which are alike share one.

    Attributes:
        islands: For each patch, a number that it shares with all that can be reached from it within the tile.
        borders: For each of `SIDES`, the place along it, the ground and the patch of each node on it.
    """

    def __init__(self, lattice: Lattice) -> None:
        runs, heads = _runs(lattice.east)
        seams = _seams(lattice, runs)
        lefts = lattice.x[heads]
        patches, self.seams = _patches(seams, lefts.tolist(), (lefts + np.bincount(runs) - 1).tolist())
        self.islands = _islands(max(patches, default=-1) + 1, self.seams)
        self.x, self.z = lattice.x.astype(np.int8), lattice.z.astype(np.int8)
        self.ground, self.patch = lattice.ground.astype(np.float32), np.array(patches, np.int32)[runs]
        self._firsts = (lattice.z * (TILE + 1) + lattice.x).searchsorted(np.arange((TILE + 1) ** 2 + 1)).astype("i4")
        self.borders = [self._border(axis, TILE * (way > 0)) for axis, way in SIDES]

    def storeys(self, x: int, z: int) -> list[tuple[float, int]]:
        """The ground and the patch of each node over one point, from the lowest up."""
        point = z * (TILE + 1) + x
        nodes = range(self._firsts.item(point), self._firsts.item(point + 1))
        return [(self.ground.item(node), self.patch.item(node)) for node in nodes]

    def lines(self, first: int, last: int) -> slice:
        """The nodes whose z lies between these, inclusive."""
        return slice(self._firsts.item(first * (TILE + 1)), self._firsts.item((last + 1) * (TILE + 1)))

    def _border(self, axis: int, line: int) -> tuple[Array, Array, Array]:
        across, along = (self.z, self.x) if axis else (self.x, self.z)
        on_it = np.flatnonzero(across == line)
        return along[on_it], self.ground[on_it], self.patch[on_it]


def _runs(east: Array) -> tuple[Array, Array]:
    """The number of each node's unbroken run along X, and the first node of each run."""
    nodes = np.arange(len(east))
    head = nodes.copy()
    head[east[east >= 0]] = nodes[east >= 0]
    is_head = head == nodes
    for _ in range(TILE.bit_length()):
        head = head[head]
    return (is_head.cumsum() - 1)[head], nodes[is_head]


def _seams(lattice: Lattice, runs: Array) -> list[Seam]:
    """Each unbroken stretch along which a run is joined to one on the next line, in the order of the runs."""
    onto = np.where(lattice.south >= 0, runs[lattice.south], -1)
    goes_on = (lattice.east >= 0) & (onto[lattice.east] == onto)
    begins = onto >= 0
    begins[lattice.east[goes_on]] = False
    firsts, lasts = np.flatnonzero(begins), np.flatnonzero((onto >= 0) & ~goes_on)
    firsts, lasts = (nodes[runs[nodes].argsort(kind="stable")] for nodes in (firsts, lasts))
    numbers = np.array([runs[firsts], onto[firsts], lattice.z[firsts], lattice.x[firsts], lattice.x[lasts]])
    return list(map(Seam._make, numbers.T.tolist()))


class _Outline:
    """The left or the right side of a patch, which grows by a line at a time for as long as it stays straight."""

    __slots__ = ("first", "last", "least", "lines", "most")

    def __init__(self, x: int) -> None:
        self.first = self.last = x
        self.lines, self.least, self.most = 1, -math.inf, math.inf  # the slopes that pass near all of its lines' ends

    def takes(self, x: int) -> bool:
        if x != self.last:
            on_border = x % TILE == 0 or self.last % TILE == 0
            if on_border or abs(x - self.last) > _MOST_SLANT or (self.first == self.last and self.lines > _WALL):
                return False
        return self.least <= (x - self.first) / self.lines <= self.most

    def add(self, x: int) -> None:
        self.least = max(self.least, (x - self.first - _WOBBLE) / self.lines)
        self.most = min(self.most, (x - self.first + _WOBBLE) / self.lines)
        self.last, self.lines = x, self.lines + 1


def _patches(seams: list[Seam], lefts: list[int], rights: list[int]) -> tuple[list[int], list[Seam]]:
    """Stack runs into trapezia. Returns the patch of each run, and the seams that are left between patches."""
    below, above = Counter(seam.north for seam in seams), Counter(seam.south for seam in seams)
    only_seams = {seam.south: seam for seam in seams if below[seam.north] == above[seam.south] == 1}
    patches: list[int] = []
    outlines: list[tuple[_Outline, _Outline]] = []
    for run, (left, right) in enumerate(zip(lefts, rights, strict=True)):
        if seam := only_seams.get(run):
            west, east = outlines[patches[seam.north]]
            whole = seam.low == max(left, west.last) and seam.high == min(right, east.last)
            if whole and west.takes(left) and east.takes(right):
                west.add(left)
                east.add(right)
                patches.append(patches[seam.north])
                continue
        patches.append(len(outlines))
        outlines.append((_Outline(left), _Outline(right)))
    between = ((patches[north], patches[south], *rest) for north, south, *rest in seams)
    return patches, [Seam._make(each) for each in between if each[0] != each[1]]


def _islands(count: int, seams: list[Seam]) -> list[int]:
    leaders = list(range(count))

    def leader(patch: int) -> int:
        while leaders[patch] != patch:
            leaders[patch] = leaders[leaders[patch]]
            patch = leaders[patch]
        return patch

    for seam in seams:
        leaders[leader(seam.south)] = leader(seam.north)
    return list(map(leader, range(count)))
