"""The heights at which each solid is in the way of a walker's lower ball, over each point of a tile's lattice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tain.core.arrays import joined_ranges
from tain.core.maths import Array
from tain.systems.collision.drop import onto_faces, onto_segments, onto_triangles
from tain.systems.collision.surfaces import normals_of
from tain.systems.paths.gait import SIDE, Gait
from tain.systems.paths.solids import Solids

_PAIRS_AT_ONCE = 1 << 16  # bounds the memory that a dense mesh takes
_PREFERENCE = 1e-5  # metres by which the edge of a floor wins over the wall that shares it
_BARRING = 0.02  # metres by which what is barred wins over the floor that it lies in
_DOWN = np.array([[1], [-1], [1]])


class Spans(NamedTuple):
    """Each is one solid over one point of the lattice.

    Attributes:
        point: Its number, which is z * SIDE + x.
        bottom: The height of the ball's centre when it touches the solid from below.
        top: The same, when it rests on the solid.
        contact: The height at which it then touches.
        up: The y of the normal there; -1 if it is barred.
        ledge: 1 where that is on the face or the edge of a floor.
        beneath: The height of the solid's floor straight below the centre, or -inf.
    """

    point: Array
    bottom: Array
    top: Array
    contact: Array
    up: Array
    ledge: Array
    beneath: Array


def spans_of(solids: Solids, gait: Gait) -> Spans:
    normals = normals_of(solids.triangles)
    gentle = np.abs(normals[1]) >= gait.least_up
    floors = solids.triangles[..., gentle]
    rims = _rims(floors)
    batches = [
        np.zeros((len(Spans._fields), 0)),
        *_of_blocks(solids.blocks, gait),
        *_of_floors(floors, normals[:, gentle], gait),
        *_of_rods(np.concatenate([rims, np.zeros((1, rims.shape[1]))]), gait),
        *_of_rods(solids.rods, gait),
        *_of_walls(solids.triangles[..., ~gentle], gait, barred=False),
        *_of_walls(solids.barred, gait, barred=True),
    ]
    point, *heights = np.concatenate(batches, 1)
    return Spans(point.astype(int), *heights)


def _pairs(low: Array, high: Array, cell: float) -> Iterator[tuple[Array, Array, Array]]:
    """Batches of each lattice point within each rectangle: the rectangle's number, the point's, and its place."""
    first = np.ceil(low / cell - 1e-6).clip(0, SIDE).astype(int)
    width, depth = np.maximum(np.floor(high / cell + 1e-6).clip(-1, SIDE - 1).astype(int) - first + 1, 0)
    counts = width * depth
    some = np.flatnonzero(counts)
    cuts = np.flatnonzero(np.diff(counts[some].cumsum() // _PAIRS_AT_ONCE)) + 1
    for batch in np.split(some, cuts) if len(some) else ():
        count = counts[batch]
        which = batch.repeat(count)
        z, x = np.divmod(joined_ranges(0, count), width[which])
        x, z = x + first[0][which], z + first[1][which]
        yield which, z * SIDE + x, np.array([x * cell, np.zeros(len(x)), z * cell])


def _met(spans: list[Array | float], met: Array) -> Array:
    return np.array(np.broadcast_arrays(*spans)).compress(met, 1)


def _of_blocks(blocks: Array, gait: Gait) -> Iterator[Array]:
    reach = gait.reach
    extent = np.abs(blocks[2:4]) * blocks[4] + np.abs(blocks[3:1:-1]) * blocks[5] + reach
    for which, point, places in _pairs(blocks[:2] - extent, blocks[:2] + extent, gait.cell):
        x, z, cos, sin, length, width, bottom, top = blocks.take(which, 1)
        x, z = places[0] - x, places[2] - z
        along, across = np.abs(x * cos + z * sin) - length, np.abs(z * cos - x * sin) - width
        away = np.maximum(along, 0) ** 2 + np.maximum(across, 0) ** 2
        rise, beneath = np.sqrt(np.maximum(reach**2 - away, 0)), np.where(away < 1e-12, top, -np.inf)
        yield _met([point, bottom - rise, top + rise, top, rise / reach, 1, beneath], rise > 0)


def _of_floors(triangles: Array, normals: Array, gait: Gait) -> Iterator[Array]:
    """Floors are only sampled straight down, which spares terrain ten tests for each point. `_rims` does the rest."""
    for which, point, places in _pairs(triangles.min(0)[::2], triangles.max(0)[::2], gait.cell):
        height, up = onto_faces(places, 0, triangles.take(which, 2), normals.take(which, 1)), np.abs(normals[1][which])
        rise = gait.reach / up
        yield _met([point, height - rise, height + rise, height, up, 1, height], height > -np.inf)


def _rims(floors: Array) -> Array:
    """The edges at which a floor does not go on in another, as six numbers each."""
    a, b, c = (np.concatenate(list(np.roll(floors, -turn, 0)), 1) for turn in range(3))
    start, end = np.round(a * 1e5), np.round(b * 1e5)
    backward = np.where(start[0] != end[0], start[0] > end[0], start[2] > end[2])
    keys = np.where(backward, np.concatenate([end, start]), np.concatenate([start, end]))
    on_left = ((b[0] - a[0]) * (c[2] - a[2]) > (b[2] - a[2]) * (c[0] - a[0])) != backward
    order = np.lexsort(keys)
    firsts = np.flatnonzero(np.diff(keys[:, order], prepend=np.inf).any(0))
    shared = np.logical_or.reduceat(on_left[order], firsts) & np.logical_or.reduceat(~on_left[order], firsts)
    return np.concatenate([a, b]).take(order[firsts[~shared]], 1)


def _of_rods(rods: Array, gait: Gait) -> Iterator[Array]:
    """One with no radius is the rim of a floor."""
    reaches = rods[6] + gait.reach
    low, high = np.minimum(rods[:3], rods[3:6])[::2] - reaches, np.maximum(rods[:3], rods[3:6])[::2] + reaches
    for which, point, places in _pairs(low, high, gait.cell):
        a, b, reach, rim = rods[:3].take(which, 1), rods[3:6].take(which, 1), reaches[which], rods[6][which] == 0
        top, core = onto_segments(places, reach, a, b)
        bottom = -onto_segments(places, reach, a * _DOWN, b * _DOWN)[0]
        up = np.maximum(top - core, 0) / reach
        contact = top - up * gait.reach
        beneath = np.where(~rim & (up >= gait.least_up), contact, -np.inf)
        yield _met([point, bottom, top + _PREFERENCE, contact, up, rim, beneath], np.isfinite(top + _PREFERENCE))


def _of_walls(triangles: Array, gait: Gait, barred: bool) -> Iterator[Array]:
    reach, normals = gait.reach, normals_of(triangles)
    for which, point, places in _pairs(triangles.min(0)[::2] - reach, triangles.max(0)[::2] + reach, gait.cell):
        corners, normal, reaches = triangles.take(which, 2), normals.take(which, 1), np.full(len(which), reach)
        top, contact = onto_triangles(places, reaches, corners, normal)
        met = np.flatnonzero(top > -np.inf)
        point, top, contact = point[met], top[met], contact[met]
        overturned = corners.take(met, 2) * _DOWN, normal.take(met, 1) * -_DOWN
        bottom = -onto_triangles(places.take(met, 1), reaches[met], *overturned)[0]
        up = -1 if barred else (top - contact) / reach
        yield _met([point, bottom, top + _BARRING * barred, contact, up, 0, -np.inf], bottom < np.inf)
