"""Keeps a character on top of ground that has changed without sweeping its way there, as it does in an edit.

Ground that has risen past a character looks just like a roof. So each character remembers its column: the upward
surfaces on the vertical line through it. It is lifted only onto one that used to be beneath it.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from tain.components.character import Character, Column
from tain.components.collider import Collider
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.drop import onto_faces, onto_segments
from tain.systems.collision.fitting import CAPSULE, MESH, SPHERE
from tain.systems.collision.relations import related
from tain.systems.collision.shapes import STILL, Point
from tain.systems.collision.surfaces import normals_of, outside_level_boxes, top_triangles
from tain.systems.collision.walker import Walker

_SAME_HEIGHT = 0.01  # metres
_TALL = np.array([[0], [1e6], [0]])  # how far a column reaches, up and down


class ColumnEntry(NamedTuple):
    """An entry of a column."""

    entity: Entity
    height: float


Surfaces: TypeAlias = list[ColumnEntry]


def note_columns(colliders: Colliders, rows: Array) -> None:
    """Have characters remember their columns."""
    table, (points, _) = colliders.world.table(Character), colliders.spines(rows)
    if not colliders.scenery_changed:
        known = table.objects[Character.column.object_column, rows]
        stale = (points != table["column_at"].take(rows, 1)).any(0) | np.equal(known, np.array(None))
        rows, points = rows[stale], points[:, stale]
        if not len(rows):
            return
    table["column_at"][:, rows] = points
    known = table.objects[Character.column.object_column]
    for row, column in zip(rows.tolist(), _columns(colliders, points), strict=True):
        if column != known[row]:  # or snapshots could not share it
            known[row] = column
    colliders.world.touch(Character)
    colliders.scenery_changed = False


def changed_columns(colliders: Colliders, rows: Array) -> set[int]:
    """Those of some characters whose columns are not as they remember them."""
    if not colliders.scenery_changed:
        return set()
    table = colliders.world.table(Character)
    remembered = table.objects[Character.column.object_column, rows]
    each = zip(rows.tolist(), remembered, _columns(colliders, table["column_at"].take(rows, 1)), strict=True)
    return {row for row, before, now in each if now != before}


def is_other_thing(colliders: Colliders, ground: int, character: Character) -> bool:
    """Whether a character's ground has turned into something of another size elsewhere, and a new one has come.

    An edit does that when it takes one unnamed entity for another, and the character must not ride along.
    """
    poses = colliders.world.table(Collider)["pose"]
    size_before = np.linalg.norm(poses[4:, ground].reshape(3, 3), axis=1)
    if np.allclose(size_before, colliders.half[:, ground] + colliders.radius[ground]):
        return False
    (now,) = _columns(colliders, np.array(character.column_at)[:, None])
    rows = [_row(colliders, ColumnEntry(*each)) for each in now]
    return ground not in rows and not poses[0, rows].all()


def keep_on_ground(colliders: Colliders, row: int, character: Character, walker: Walker) -> None:
    """Lift a character onto ground that is now over it, or take it down with a floor whose roof has come down too."""
    point = walker.capsule.a
    now = [ColumnEntry(*each) for each in _columns(colliders, np.array(point)[:, None])[0]]
    before, level_before = [ColumnEntry(*each) for each in character.column or ()], character.column_at.y
    if character.column is None:  # all that it knows is what it stood on
        if character.ground is None:
            return
        before, level_before = [ColumnEntry(character.ground, walker.feet)], point[1]
    beneath = [surface for surface in before if surface.height <= level_before]
    became = _successors(colliders, before, now)
    grounds = [*_engulfing(colliders, before, now, walker)]
    if beneath:
        grounds += [*_risen(colliders, before, beneath, now, became, point[1]), *_sunk(beneath, became, walker)]
    for ground in sorted(grounds, key=lambda surface: -surface.height):
        if not related(colliders, row, _row(colliders, ground)):
            walker.stand_at(ground.height)
            return


def _columns(colliders: Colliders, points: Array) -> list[Column]:
    """The upward surfaces of solid scenery under and over each point, lowest first."""
    asked, rows = colliders.search(points - _TALL, points + _TALL, colliders.scenery)
    points, count = points.take(asked, 1), points.shape[1]
    outside = outside_level_boxes(colliders, rows, points)
    places = np.flatnonzero(outside <= 1e-9)
    heights = colliders.high[1, rows[places]]
    if len(others := np.flatnonzero(np.isnan(outside))):
        some, tops = _tops(colliders, rows[others], points.take(others, 1))
        places, heights = np.append(places, others[some]), np.append(heights, tops)

    columns: list[Column] = [()] * count
    found = zip(heights.round(3).tolist(), colliders.ids[rows[places]].tolist(), asked[places].tolist(), strict=True)
    for height, entity, number in sorted(set(found)):  # triangles that share an edge give the same height
        columns[number] += ((Entity(entity), height),)
    return columns


def _tops(colliders: Colliders, rows: Array, points: Array) -> tuple[Array, Array]:
    """Each upward surface of a row's collider on the line through its point: the place in `rows`, and the height."""
    places, triangles = top_triangles(colliders, rows, points - _TALL, points + _TALL)
    normals = normals_of(triangles)
    heights = onto_faces(points.take(places, 1), 0.0, triangles, normals)
    met = heights > -np.inf
    upward = met & (normals[1] > 0)
    has_top = np.zeros(len(rows), bool)
    has_top[places[upward]] = True
    met &= upward | ~has_top[places]  # a mesh is solid from both sides, so one that is inside out is ground too
    places, heights = places[met], heights[met]
    kind = colliders.kind[rows]
    if len(rounded := np.flatnonzero((kind == SPHERE) | (kind == CAPSULE))):
        tops, _ = onto_segments(
            points.take(rounded, 1), colliders.radius[rows[rounded]], *colliders.spines(rows[rounded])
        )
        places, heights = np.append(places, rounded[tops > -np.inf]), np.append(heights, tops[tops > -np.inf])
    return places, heights


def _risen(
    colliders: Colliders,
    before: Surfaces,
    beneath: Surfaces,
    now: Surfaces,
    became: dict[ColumnEntry, ColumnEntry],
    level: float,
) -> Iterator[ColumnEntry]:
    """The surfaces that were beneath a character and are now above its level."""
    above = [surface for surface in now if surface.height > level]
    floor_remains = any(abs(height - beneath[-1].height) <= _SAME_HEIGHT for _, height in now if height <= level)
    if floor_remains and len(above) <= len(before) - len(beneath):
        return
    for old, new in became.items():
        if old in beneath and new in above:
            # With its floor still there, a hill may have grown through that. Anything else has been put overhead.
            is_hill = old.entity == new.entity and colliders.kind[_row(colliders, new)] == MESH
            if is_hill or not floor_remains:
                yield new


def _sunk(beneath: Surfaces, became: dict[ColumnEntry, ColumnEntry], walker: Walker) -> Iterator[ColumnEntry]:
    """A character's floor, if that has gone down and what was overhead is now below the character's head."""
    floor, head = became.get(beneath[-1]), walker.capsule.b[1] + walker.capsule.radius
    if floor is not None and floor.height < beneath[-1].height - _SAME_HEIGHT:
        roofs = [new.height for old, new in became.items() if old not in beneath and new.height > floor.height]
        if roofs and floor.height + head - walker.feet <= min(roofs) < head:
            yield floor


def _successors(colliders: Colliders, before: Surfaces, now: Surfaces) -> dict[ColumnEntry, ColumnEntry]:
    """What surfaces have become, other than by moving: one of the same entity, or one that has come in their place."""
    pairs = []
    for entity in sorted({surface.entity for surface in before}):
        pairs += _paired(*([surface for surface in column if surface.entity == entity] for column in (before, now)))
    gone = [surface for surface in before if all(surface != old for old, _ in pairs)]
    come = [surface for surface in now if all(surface != new for _, new in pairs)]
    return {old: new for old, new in pairs + _paired(gone, come) if not _swept(colliders, old, new)}


def _paired(before: Surfaces, now: Surfaces) -> list[tuple[ColumnEntry, ColumnEntry]]:
    """In order if there are as many as before, as a building's storeys would be; otherwise the nearest first."""
    if len(before) == len(now):
        return list(zip(before, now, strict=True))
    pairs: list[tuple[ColumnEntry, ColumnEntry]] = []
    for old, new in sorted(product(before, now), key=lambda pair: abs(pair[0].height - pair[1].height)):
        if all(old != taken and new != given for taken, given in pairs):
            pairs.append((old, new))
    return pairs


def _engulfing(colliders: Colliders, before: Surfaces, now: Surfaces, walker: Walker) -> Iterator[ColumnEntry]:
    """The tops of solids that have appeared around a character's feet, and whose nearest way out is down."""
    a, b, _ = walker.capsule
    for surface in now:
        row = _row(colliders, surface)
        is_new = surface.height > a[1] and surface not in before and not any(_motion(colliders, surface))
        if is_new and colliders.kind[row] != MESH:
            shape = colliders.convex(row)
            if shape.gap(a, a)[0] <= 0 and shape.gap(a, b)[1][1] < -0.5:
                yield surface


def _swept(colliders: Colliders, old: ColumnEntry, new: ColumnEntry) -> bool:
    """Whether motion in this step explains a change. A lift that squeezes a character must not put it through."""
    motion = _motion(colliders, new)
    if old.entity == new.entity:
        return motion[1] != 0 and abs(new.height - old.height - motion[1]) <= _SAME_HEIGHT
    was_there = colliders.world.table(Collider)["pose"][0, _row(colliders, new)] > 0
    return any(_motion(colliders, old)) or (any(motion) and bool(was_there))


def _motion(colliders: Colliders, surface: ColumnEntry) -> Point:
    row = colliders.find(surface.entity)
    return STILL if row is None else colliders.motions(np.array([row]))[:, 0].tolist()


def _row(colliders: Colliders, surface: ColumnEntry) -> int:
    return colliders.world.record(surface.entity).row
