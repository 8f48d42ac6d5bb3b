"""When one mesh collider, moving in a straight line, first touches another: for all pairs of triangles at once."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tain.core.maths import Array
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.shapes import STILL, Point, Triangle, along, dot, minus
from tain.systems.collision.surfaces import cross, mesh_triangles, normals_of
from tain.systems.collision.sweep import TOUCHING, Touch

_TRIANGLES_AT_ONCE = 512
_PAIRS_AT_ONCE = 8192


def sweep_meshes(colliders: Colliders, mover: int, motion: Point, obstacle: int) -> Touch | None:
    """The first touch along the motion that has brought a mesh to where it is; at time 0 if they overlapped then."""
    size = (colliders.high[:, [mover, obstacle]] - colliders.low[:, [mover, obstacle]]).sum(0)
    if size[0] > size[1]:  # it is less work to look for the small one's triangles in the large one
        touch = _first_touch(colliders, obstacle, minus(STILL, motion), mover)
        return touch and Touch(touch.time, minus(STILL, touch.normal), along(touch.point, motion, touch.time - 1))
    return _first_touch(colliders, mover, motion, obstacle)


def _first_touch(colliders: Colliders, mover: int, motion: Point, obstacle: int) -> Touch | None:
    way, first, nearest = np.array(motion)[:, None], 1.0, None
    for triangles in _leading_first(colliders, mover, way, obstacle):
        for pairs in _pairs(colliders, triangles, way * first, obstacle):
            own, other, times, normals = _separate(pairs[0], way, pairs[1])
            if len(times) and (nearest is None or times.min() < first):
                place = times.argmin()
                first, nearest = times.item(place), (own[..., [place]], other[..., [place]], normals[:, place].tolist())
        if first == 0:
            break
    if nearest is None:
        return None
    arrived, met, normal = _triangle(nearest[0] + way * first), _triangle(nearest[1]), nearest[2]
    gaps = [one.gap(a, b) for one, two in ((met, arrived), (arrived, met)) for a, b in (two[:2], two[1:3], two[::2])]
    if first == 0:  # they cross, so the way out is the way that the obstacle faces the mover
        facing = dot(met.normal, minus(colliders.center[:, mover].tolist(), along(met.a, motion)))
        normal = met.normal if facing >= 0 else minus(STILL, met.normal)
    return Touch(first, normal, min(gaps, key=lambda gap: gap[0])[2])


def _triangle(one: Array) -> Triangle:
    a, b, c = one[..., 0].tolist()
    return Triangle(a, b, c, normals_of(one)[:, 0].tolist())


def _leading_first(colliders: Colliders, mover: int, way: Array, obstacle: int) -> Iterator[Array]:
    """Batches of the mover's triangles that may reach the obstacle, as they were before the motion."""
    low, high = (
        colliders.low[:, obstacle] + np.minimum(way[:, 0], 0),
        colliders.high[:, obstacle] + np.maximum(way[:, 0], 0),
    )
    triangles = colliders.corners(mover, low - TOUCHING, high + TOUCHING).transpose(1, 2, 0) - way
    triangles = triangles[..., normals_of(triangles).any(0)]
    order = np.argsort(-(triangles * way).sum((0, 1)), kind="stable")  # an early touch shortens the search for the rest
    for first in range(0, len(order), _TRIANGLES_AT_ONCE):
        yield triangles.take(order[first : first + _TRIANGLES_AT_ONCE], 2)


def _pairs(colliders: Colliders, triangles: Array, way: Array, obstacle: int) -> Iterator[tuple[Array, Array]]:
    """Batches of moving triangles, each with one of the obstacle's that its path comes near."""
    low, high = triangles.min(0) + np.minimum(way, 0), triangles.max(0) + np.maximum(way, 0)
    places, others = mesh_triangles(colliders, np.full(low.shape[1], obstacle), low - TOUCHING, high + TOUCHING)
    real = np.flatnonzero(normals_of(others).any(0))
    for start in range(0, len(real), _PAIRS_AT_ONCE):
        batch = real[start : start + _PAIRS_AT_ONCE]
        yield triangles.take(places[batch], 2), others.take(batch, 2)


def _separate(own: Array, way: Array, other: Array) -> tuple[Array, Array, Array, Array]:
    """The pairs of triangles that touch, when each first does, and the normal toward the mover then.

    They touch exactly while their shadows overlap on every one of a few axes. The two faces' rule out most.
    """
    enter, leave, _ = _overlap(own, way, other, np.stack([normals_of(other), normals_of(own)], 1))
    own, other = own[..., enter <= leave], other[..., enter <= leave]
    if not own.size:
        return own, other, np.zeros(0), np.zeros((3, 0))
    faces = np.stack([normals_of(other), normals_of(own)], 1)
    edges, other_edges = ((each[[1, 2, 0]] - each).transpose(1, 0, 2) for each in (own, other))
    crossed = cross(edges[:, :, None], other_edges[:, None]).reshape(3, 9, -1)
    # The last six part triangles that lie in one plane.
    axes = np.concatenate([faces, crossed, cross(faces[:, :1], other_edges), cross(faces[:, 1:], edges)], 1)
    lengths = np.sqrt((axes * axes).sum(0))
    enter, leave, normals = _overlap(own, way, other, axes / np.where(lengths > 1e-12, lengths, np.inf))
    touch = enter <= leave
    return own[..., touch], other[..., touch], enter[touch], normals[:, touch]


def _overlap(own: Array, way: Array, other: Array, axes: Array) -> tuple[Array, Array, Array]:
    """From when to when shadows overlap on all of some axes, shaped (3, axes, pairs); and the axis that closes last."""
    shadow, other_shadow = ((each[:, :, None] * axes).sum(1) for each in (own, other))
    speed = (way[:, None] * axes).sum(0)
    speed = np.where(np.abs(speed) > 1e-15, speed, 1e-30)
    ends = np.array([other_shadow.min(0) - shadow.max(0) - TOUCHING, other_shadow.max(0) - shadow.min(0) + TOUCHING])
    enters, leaves = (ends / speed).min(0), (ends / speed).max(0)
    # A face wins over an edge that closes with it.
    last, pairs = (enters >= enters.max(0) - 1e-9).argmax(0), np.arange(axes.shape[2])
    normals = axes[:, last, pairs] * -np.sign(speed[last, pairs])
    return np.maximum(enters.max(0), 0), np.minimum(leaves.min(0), 1), normals
