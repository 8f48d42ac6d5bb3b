"""Tiles as graphs: of patches for finding a way, and of islands for finding roughly where it runs.

Points are an x and a z in cells from the world's origin.
"""

from __future__ import annotations

from collections import OrderedDict
from typing import NamedTuple, TypeAlias

import numpy as np

from tain.systems.paths.gait import TILE, Gait
from tain.systems.paths.lattice import lattice_of
from tain.systems.paths.layout import SIDES, TileLayout
from tain.systems.paths.solids import Solids
from tain.systems.paths.spans import spans_of

Place: TypeAlias = tuple[int, int]  # of a tile, counted in tiles
Point: TypeAlias = tuple[float, float]

_MOST_LAYOUTS = 4096  # of about 65 kB each
_SAME_HEIGHT = 1e-3

# A layout depends on nothing but its key, so worlds share these, and a rewind or an edit finds them again.
_layouts: OrderedDict[tuple[Gait, bytes], TileLayout] = OrderedDict()


class Edge(NamedTuple):
    """The way into `area`, across the line on which the `axis` coordinate is `line`, from `low` to `high` along it.

    `way` is the sign of that crossing. Within a tile, an edge lies between two lines of nodes, `depth` from each.
    """

    area: Area
    axis: int
    way: int
    line: float
    low: float
    high: float
    depth: float


class Area:
    """A convex patch, or an island of patches. `sides` are those of its tile that it reaches."""

    __slots__ = ("edges", "island", "place", "sides", "tile")

    def __init__(self, tile: Tile, island: Area | None = None) -> None:
        self.tile, self.place, self.island = tile, tile.place, island or self
        self.edges: list[Edge] = []  # those within the tile
        self.sides: list[int] = []


class Tile:
    """A layout in its place."""

    def __init__(self, solids: Solids, gait: Gait, place: Place) -> None:
        self.place, self.layout = place, _layout_of(solids, gait)
        islands = {number: Area(self) for number in self.layout.islands}
        patches = self.patches = [Area(self, islands[number]) for number in self.layout.islands]
        x, z = place[0] * TILE, place[1] * TILE
        for north, south, line, low, high in self.layout.seams:
            patches[north].edges.append(Edge(patches[south], 1, 1, z + line + 0.5, x + low, x + high, 0.49))
            patches[south].edges.append(Edge(patches[north], 1, -1, z + line + 0.5, x + low, x + high, 0.49))
        for side, (_, _, numbers) in enumerate(self.layout.borders):
            reaching = [patches[number] for number in set(numbers.tolist())]
            for area in {*reaching, *(patch.island for patch in reaching)}:
                area.sides.append(side)
        self._seams: list[tuple[Tile, dict[Area, list[Edge]]] | None] = [None] * len(SIDES)

    def beyond(self, side: int) -> Place:
        axis, way = SIDES[side]
        return self.place[0] + way * (1 - axis), self.place[1] + way * axis

    def seam(self, side: int, neighbour: Tile) -> dict[Area, list[Edge]]:
        """The edges that lead from its patches and islands into the tile on one side."""
        known = self._seams[side]
        if known is None or known[0] is not neighbour:
            known = self._seams[side] = neighbour, self._sew(side, neighbour)
        return known[1]

    def release(self) -> None:
        """Let go of its neighbours, so that tiles which have been replaced do not keep each other alive."""
        self._seams = [None] * len(SIDES)

    def _sew(self, side: int, neighbour: Tile) -> dict[Area, list[Edge]]:
        axis, way = SIDES[side]
        line, start = (self.place[axis] + (way > 0)) * TILE, self.place[1 - axis] * TILE
        edges: dict[Area, list[Edge]] = {}
        widest: dict[tuple[Area, Area], tuple[float, float]] = {}
        for own, other, low, high in _stretches(self.layout, neighbour.layout, side):
            patch, beyond = self.patches[own], neighbour.patches[other]
            edges.setdefault(patch, []).append(Edge(beyond, axis, way, line, start + low, start + high, 0))
            least, most = widest.get((patch.island, beyond.island), (low, high))
            widest[patch.island, beyond.island] = min(low, least), max(high, most)
        for (island, beyond), (low, high) in widest.items():
            edges.setdefault(island, []).append(Edge(beyond, axis, way, line, start + low, start + high, 0))
        return edges


def _stretches(layout: TileLayout, neighbour: TileLayout, side: int) -> list[tuple[int, int, float, float]]:
    """Each pair of patches that share nodes on a border, and from where to where."""
    (places, grounds, patches), (other_places, other_grounds, others) = (
        layout.borders[side],
        neighbour.borders[side ^ 1],
    )
    own, other = np.nonzero(places[:, None] == other_places)
    same = np.abs(grounds[own] - other_grounds[other]) < _SAME_HEIGHT
    own, other = own[same], other[same]
    found: list[list[int]] = []
    growing: dict[tuple[int, int], list[int]] = {}
    for place, patch, beyond in zip(places[own].tolist(), patches[own].tolist(), others[other].tolist(), strict=True):
        stretch = growing.get((patch, beyond))
        if stretch is not None and stretch[3] == place - 1:
            stretch[3] = place
        else:
            found.append([patch, beyond, place, place])
            growing[patch, beyond] = found[-1]
    # Where one stretch of an island takes over from another, they meet half way.
    starts = {(layout.islands[patch], low) for patch, _, low, _ in found}
    ends = {(layout.islands[patch], high) for patch, _, _, high in found}
    return [
        (
            patch,
            beyond,
            low - ((layout.islands[patch], low - 1) in ends) / 2,
            high + ((layout.islands[patch], high + 1) in starts) / 2,
        )
        for patch, beyond, low, high in found
    ]


def _layout_of(solids: Solids, gait: Gait) -> TileLayout:
    key = gait, solids.digest()
    if key not in _layouts:
        _layouts[key] = TileLayout(lattice_of(spans_of(solids, gait), gait))
        if len(_layouts) > _MOST_LAYOUTS:
            _layouts.popitem(last=False)
    _layouts.move_to_end(key)
    return _layouts[key]
