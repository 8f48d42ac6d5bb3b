"""Characters that stand inside many others. Sweeping each against all the rest would cost the square of their number.

Those that have just been put there are given places of their own nearby. Those that are left without room pay no heed
to other characters, and edge away from them until they are few enough for a `Walker` to get clear of.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.transform import Transform, parent_transform
from tain.core.maths import Array, unplaced
from tain.core.vector import Vec3
from tain.systems.collision.broad import overlapping_pairs
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.relations import related
from tain.systems.collision.surroundings import SKIN, Surroundings
from tain.systems.collision.walker import Walker, capsule_of

Cell = tuple[int, int, int]  # two steps across a lattice of triangles, and a storey

MOST_OVERLAPS = 8  # other characters that one may stand inside, and not be in a pile
_SPACING = 2.2  # radii between the places that are given out
_PLACES_EACH = 4  # that are looked at, since some lie behind walls or over a drop
_DEEPEST_GROUND = 50.0  # metres
_EDGING = 4.0  # radii a second
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_ROW = math.sqrt(3) / 2


def spread_newcomers(colliders: Colliders, rows: Array) -> bool:
    """Spread out those of some characters that have just been put in a pile. Returns whether there were any."""
    world = colliders.world
    offsets = world.table(Transform)["position"].take(rows, 1) - world.table(Character)["rest"].take(rows, 1)
    is_new = world.table(Collider)["pose"][0, rows] == 0
    put = rows[is_new | ((offsets * offsets).sum(0) > colliders.radius[rows] ** 2)]
    if not len(put):
        return False
    asked, others = overlapping_pairs(*_boxes(colliders, put), *_boxes(colliders, rows))
    piled = colliders.in_order(np.unique(_in_piles(colliders, put[asked], rows[others])[0]))
    if not len(piled):
        return False
    places = _Places(colliders, piled, np.setdiff1d(rows[colliders.solid[rows]], piled))
    for row in piled.tolist():
        record, moved = world.record(colliders.entity(row)), places.way_for(row)
        parent = parent_transform(record)
        record[Transform].position += moved if parent is None else unplaced(parent.world_matrix[:3], moved)
    return True


def ways_out(colliders: Colliders, own: Array, others: Array, dt: float) -> dict[int, Vec3]:
    """This step's level motion for each character in a pile, given the pairs of rows that may overlap."""
    if len(own) <= MOST_OVERLAPS or np.bincount(own).max() <= MOST_OVERLAPS:
        return {}
    own, others = _in_piles(colliders, own, others)
    rows, numbers = np.unique(own, return_inverse=True)
    angles = colliders.ids[rows] * _GOLDEN_ANGLE  # each has a way of its own, for when all are at one point
    away = np.array([np.cos(angles), np.sin(angles)]) * colliders.radius[rows]
    order = np.argsort(colliders.ids[others], kind="stable")  # so that rounding does not depend on the rows
    np.add.at(away.T, numbers[order], (colliders.center[::2, own] - colliders.center[::2, others]).T[order])
    away *= colliders.radius[rows] * _EDGING * dt / np.maximum(np.hypot(*away), 1e-9)
    return {row: Vec3(x, 0, z) for row, (x, z) in zip(rows.tolist(), away.T.tolist(), strict=True)}


def _boxes(colliders: Colliders, rows: Array) -> tuple[Array, Array]:
    return colliders.low.take(rows, 1), colliders.high.take(rows, 1)


def _in_piles(colliders: Colliders, own: Array, others: Array) -> tuple[Array, Array]:
    """Those pairs of rows that overlap, and whose first is in a pile."""
    offset = colliders.center.take(own, 1) - colliders.center.take(others, 1)
    lengths = colliders.half.max(0)
    above = np.maximum(np.abs(offset[1]) - lengths[own] - lengths[others], 0)
    distance = np.sqrt(offset[0] ** 2 + above**2 + offset[2] ** 2)
    overlap = distance < colliders.radius[own] + colliders.radius[others] - 4 * SKIN
    overlap &= (own != others) & colliders.solid[own] & colliders.solid[others]

    def of_piles() -> Array:
        return np.asarray(overlap & (np.bincount(own, overlap)[own] > MOST_OVERLAPS))

    unsure = colliders.choosy | colliders.attached
    for pair in np.flatnonzero(of_piles() & (unsure[own] | unsure[others])).tolist():
        overlap[pair] = not related(colliders, own.item(pair), others.item(pair))
    return own[kept := of_piles()], others[kept]


class _Places:
    """Gives out the points of a lattice, to each character the nearest that is free and that it can get to."""

    def __init__(self, colliders: Colliders, piled: Array, bystanders: Array) -> None:
        self.colliders, self.origin = colliders, Vec3(*colliders.center[:, piled[0]].tolist())
        self.spacing = _SPACING * float(colliders.radius[piled].max())
        self.storey = float((colliders.high[1, piled] - colliders.low[1, piled]).max())
        self._tried = {self._cell_of(row) for row in bystanders.tolist()}
        self._steps = _nearest_first(_PLACES_EACH * len(piled) + len(bystanders))
        self._ahead: dict[Cell, Iterator[list[int]]] = defaultdict(lambda: iter(self._steps))
        self._given: dict[Cell, list[Cell]] = defaultdict(list)
        self._doubled = 0

    def way_for(self, row: int) -> Vec3:
        """The motion that takes a character to its place. When no free one is left, it shares one."""
        colliders, home = self.colliders, self._cell_of(row)
        character, capsule = colliders.world.get(colliders.entity(row), Character), capsule_of(colliders, row)
        walker = Walker(Surroundings(colliders, row, colliders.scenery), capsule, 0, character.max_slope)
        walker.get_clear()
        start, needs_ground = walker.capsule, bool(character.gravity) and _is_over_ground(walker)
        for across, along in self._ahead[home]:
            if (cell := (home[0] + across, home[1] + along, home[2])) in self._tried:
                continue
            self._tried.add(cell)
            if self._reaches(walker, cell) and (not needs_ground or _is_over_ground(walker)):
                self._given[home].append(cell)
                return Vec3(*walker.capsule.a) - capsule.a
            walker.capsule = start
        if given := self._given[home]:
            self._doubled += 1
            self._reaches(walker, given[self._doubled % len(given)])
        return Vec3(*walker.capsule.a) - capsule.a

    def _cell_of(self, row: int) -> Cell:
        x, y, z = Vec3(*self.colliders.center[:, row].tolist()) - self.origin
        along = round(z / self.spacing / _ROW)
        return round(x / self.spacing - along / 2), along, round(y / self.storey)

    def _reaches(self, walker: Walker, cell: Cell) -> bool:
        goal = self.origin + Vec3(cell[0] + cell[1] / 2, 0, cell[1] * _ROW) * self.spacing
        walker.glide((goal - walker.capsule.a).replace(y=0))
        return math.dist(walker.capsule.a[::2], (goal.x, goal.z)) < SKIN


def _is_over_ground(walker: Walker) -> bool:
    feet = walker.capsule._replace(b=walker.capsule.a, radius=walker.capsule.radius / 4)
    return walker.surroundings.cast(feet, (0.0, -_DEEPEST_GROUND, 0.0)) is not None


def _nearest_first(count: int) -> list[list[int]]:
    """The steps to so many points of a lattice of triangles."""
    reach = math.isqrt(count)
    across, along = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    order = np.argsort(across**2 + across * along + along**2, kind="stable")[:count]
    return np.column_stack([across, along])[order].tolist()  # type: ignore[no-any-return]
