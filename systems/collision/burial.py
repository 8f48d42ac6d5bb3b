"""Keeps a character on top of ground that has changed without sweeping its way there, as it does in an edit.

Ground that has risen past a character looks just like a roof. So each character remembers its column: the upward
surfaces on the vertical line through it. It is lifted only onto one that used to be beneath it.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from tain.components.character import Character, Column, Surface
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.drop import onto_faces, onto_segments
from tain.systems.collision.fitting import CAPSULE, MESH, SPHERE
from tain.systems.collision.shapes import STILL, Point
from tain.systems.collision.surfaces import normals_of, top_triangles
from tain.systems.collision.walker import Walker

_SAME_HEIGHT = 0.01  # metres
_TALL = np.array([[0], [1e6], [0]])  # how far a column reaches, up and down


def note_columns(colliders: Colliders, rows: Array) -> None:
    """Have characters remember their columns."""
    table, (points, _) = colliders.world.table(Character), colliders.spines(rows)
    table["column_at"][:, rows] = points
    table.objects[Character.column.object_column, rows] = np.fromiter(_columns(colliders, points), object, len(rows))
    colliders.world.touch(Character)
    colliders.scenery_changed = False


def changed_columns(colliders: Colliders, rows: Array) -> set[int]:
    """Those of some characters that have a surface above them where they remember none."""
    if not colliders.scenery_changed:
        return set()
    table = colliders.world.table(Character)
    points, remembered = table["column_at"].take(rows, 1), table.objects[Character.column.object_column, rows]
    each = zip(rows.tolist(), points[1].tolist(), remembered, _columns(colliders, points), strict=True)
    return {
        row
        for row, level, before, now in each
        if before is None or (now != before and any(surface[1] > level and surface not in before for surface in now))
    }


def unearth(colliders: Colliders, row: int, character: Character, walker: Walker) -> None:
    """Lift a character onto ground that is now over it."""
    point = walker.capsule.a
    (now,) = _columns(colliders, np.array(point)[:, None])
    before, level_before = character.column, character.column_at.y
    if before is None:  # all that it knows is what it stood on
        if character.ground is None:
            return
        before, level_before = ((character.ground, walker.feet),), point[1]
    risen = _risen(colliders, before, level_before, now, point[1])
    for entity, height in sorted({*risen, *_engulfing(colliders, before, now, walker)}, key=_height, reverse=True):
        if not colliders.related(row, colliders.world.record(entity).row):
            walker.stand_at(height)
            return


def _columns(colliders: Colliders, points: Array) -> list[Column]:
    """The upward surfaces of solid scenery under and over each point, lowest first."""
    asked, rows = colliders.search(points - _TALL, points + _TALL, colliders.scenery)
    points, count = points.take(asked, 1), points.shape[1]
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

    columns: list[Column] = [()] * count
    found = zip(heights.round(3).tolist(), colliders.ids[rows[places]].tolist(), asked[places].tolist(), strict=True)
    for height, entity, number in sorted(set(found)):  # triangles that share an edge give the same height
        columns[number] += ((Entity(entity), height),)
    return columns


def _risen(colliders: Colliders, before: Column, level_before: float, now: Column, level: float) -> Iterator[Surface]:
    """The surfaces that were below a character's level and are now above it, and did not push it there."""
    beneath = [surface for surface in before if _height(surface) <= level_before]
    above = [surface for surface in now if _height(surface) > level]
    if not (beneath and above):
        return
    floor = beneath[-1]
    floor_remains = any(abs(height - _height(floor)) <= _SAME_HEIGHT for _, height in now if height <= level)
    if floor_remains and len(above) <= len(before) - len(beneath):
        return
    for old, new in _successors(colliders, before, now):
        if old in beneath and new in above and not _swept_up(colliders, old, new):
            # With its floor still there, a hill may have grown through that. Anything else has been put overhead.
            is_hill = old[0] == new[0] and colliders.kind[colliders.world.record(new[0]).row] == MESH
            if is_hill or not floor_remains:
                yield new


def _successors(colliders: Colliders, before: Column, now: Column) -> Iterator[tuple[Surface, Surface]]:
    """What each surface has become: one of the same entity, or else one that has come in its place."""
    pairs = []
    for entity in sorted({entity for entity, _ in before}):
        pairs += _paired(*([surface for surface in column if surface[0] == entity] for column in (before, now)))
    yield from pairs
    gone = [surface for surface in before if all(surface != old for old, _ in pairs)]
    come = [surface for surface in now if all(surface != new for _, new in pairs)]
    yield from _paired(*([each for each in some if not any(_motion(colliders, each))] for some in (gone, come)))


def _paired(before: list[Surface], now: list[Surface]) -> list[tuple[Surface, Surface]]:
    """In order if there are as many as before, as a building's storeys would be; otherwise the nearest first."""
    if len(before) == len(now):
        return list(zip(before, now, strict=True))
    pairs: list[tuple[Surface, Surface]] = []
    for old, new in sorted(product(before, now), key=lambda pair: abs(_height(pair[0]) - _height(pair[1]))):
        if all(old != taken and new != given for taken, given in pairs):
            pairs.append((old, new))
    return pairs


def _engulfing(colliders: Colliders, before: Column, now: Column, walker: Walker) -> Iterator[Surface]:
    """The tops of solids that have appeared around a character's feet, and whose nearest way out is down."""
    a, b, _ = walker.capsule
    for surface in now:
        row = colliders.world.record(surface[0]).row
        is_new = _height(surface) > a[1] and surface not in before and not any(_motion(colliders, surface))
        if is_new and colliders.kind[row] != MESH:
            shape = colliders.convex(row)
            if shape.gap(a, a)[0] <= 0 and shape.gap(a, b)[1][1] < -0.5:
                yield surface


def _swept_up(colliders: Colliders, old: Surface, new: Surface) -> bool:
    """Whether a surface has only moved, as a lift does. One that squeezes a character must not push it through."""
    motion = _motion(colliders, new)
    return motion[1] > 0 and abs(_height(new) - _height(old) - motion[1]) <= _SAME_HEIGHT


def _motion(colliders: Colliders, surface: Surface) -> Point:
    row = colliders.find(surface[0])
    return STILL if row is None else colliders.motions(np.array([row]))[:, 0].tolist()


def _height(surface: Surface) -> float:
    return surface[1]
