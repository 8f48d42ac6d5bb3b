"""Rapier's shapes for boxes, round things and meshes. None is ever so thin or so large that Rapier fails on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import rapier3d as rapier

from tain.assets.geometry import Geometry
from tain.assets.terrain import grid_of
from tain.core import maths
from tain.core.maths import Array
from tain.systems.bodies.simulation import FAR
from tain.systems.collision.fitting import BOX

THINNEST = 0.001
"""Half the least thickness of a body, in metres."""

_WIDEST = 1e5  # half the greatest size of a convex shape
_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_HULL_POINTS = 256  # past which a hull takes only a mesh's outermost, since each side makes contacts slower to find
_LARGE_TERRAIN = (
    257 * 257
)  # heights. Up to here it is triangles, whose inner edges Rapier can keep from snagging things
_LEAST_SOLE, _SOLE_HEIGHT = 0.01, 0.05  # as shares of a hull's area, and of the way to its middle
_MESH_FLAGS = (
    rapier.TriMeshFlags.MERGE_DUPLICATE_VERTICES
    | rapier.TriMeshFlags.DELETE_DEGENERATE_TRIANGLES
    | rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED
)


def convex(kind: int, half: Sequence[float], radius: float, thinnest: float) -> rapier.SharedShape:
    """A box, or a ball or capsule around the box's longest line."""
    x, y, z = (min(max(each, thinnest), _WIDEST) for each in half)
    if kind == BOX:
        return rapier.SharedShape.cuboid(x, y, z)
    radius = min(max(radius, THINNEST), _WIDEST)
    if max(half) <= THINNEST:
        return rapier.SharedShape.ball(radius)
    end = (x, 0.0, 0.0) if x > max(y, z) else (0.0, y, 0.0) if y >= z else (0.0, 0.0, z)
    return rapier.SharedShape.capsule((-end[0], -end[1], -end[2]), end, radius)


def cylinder(half_height: float, radius: float) -> rapier.SharedShape:
    return rapier.SharedShape.cylinder(*(min(max(each, THINNEST), _WIDEST) for each in (half_height, radius)))


def hull(points: Array) -> list[rapier.SharedShape]:
    """The convex shape around one or more points, thickened if they are flat, and then its soles."""
    points = np.unique(points.clip(-_WIDEST, _WIDEST), axis=0)
    middle = points.mean(0)
    axes = np.linalg.eigh((points - middle).T @ (points - middle))[1].T
    local = (points - middle) @ axes.T
    extents = np.ptp(local, axis=0)
    thinnest = max(THINNEST, 1e-3 * extents.max(), 1e-5 * np.abs(points).max())
    if len(points) > _HULL_POINTS:
        even = local / np.maximum(extents, thinnest)
        ways = [*_directions(_HULL_POINTS), *axes.T * extents, *-axes.T * extents]  # the last keep its bounds
        points = points[np.unique([(even @ way).argmax() for way in ways])]
    if (flat := extents < 2 * thinnest).any():
        points = (points[:, None] + np.unique(_CORNERS * flat, axis=0) @ axes * thinnest).reshape(-1, 3)
    whole = _convex_hull(points)
    if whole is None:
        whole = _convex_hull(middle + _CORNERS * (np.abs(local).max(0) + 10 * thinnest) @ axes)
    assert whole is not None
    return [whole, *_soles(whole, thinnest)]


def _convex_hull(points: Array) -> rapier.SharedShape | None:
    try:
        return rapier.SharedShape.convex_hull(np.ascontiguousarray(points, np.float32))
    except rapier.MeshConversionError:  # too near to a line or a plane for 32 bits
        return None


def _soles(whole: rapier.SharedShape, slack: float) -> Iterator[rapier.SharedShape]:
    """A low pyramid inside each of a hull's widest sides that has many corners.

    Rapier takes only four corners of a side, next to each other, and on those a barrel would rock for ever.
    """
    polyhedron = whole.as_convex_polyhedron()
    assert polyhedron is not None
    vertices, indices = polyhedron.to_trimesh()
    corners = vertices[indices].astype(float)
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals, sizes = maths.unit(areas), np.linalg.norm(areas, axis=1)
    least, middle = _LEAST_SOLE * sizes.sum(), vertices.mean(0)
    alike = normals @ normals.T > 0.999
    while (widths := alike @ sizes).max() > least:
        side = alike[widths.argmax()] & (sizes > 0)
        normal = maths.unit(areas[side].sum(0))
        sizes[side], heights = 0, vertices @ normal
        rim = vertices[heights >= heights.max() - 2 * slack]
        if len(rim) > 4:
            first = rim[np.linalg.norm(rim - rim.mean(0), axis=1).argmax()] - rim.mean(0)
            across = np.cross(normal, first)
            four = rim[[(rim @ way).argmax() for way in (first, across, -first, -across)]]
            four = four + np.outer(heights.max() - four @ normal, normal)
            peak = four.mean(0) - normal * _SOLE_HEIGHT * (heights.max() - middle @ normal)
            yield from filter(None, [_convex_hull(np.vstack([four, peak]))])


def triangles(geometry: Geometry, stretch: Array) -> rapier.SharedShape | None:
    """A mesh's own triangles, for scenery. None if none has any area."""
    if len(geometry.vertices) > _LARGE_TERRAIN and (field := _height_field(geometry, stretch)):
        return field
    vertices = (geometry.vertices @ stretch.T).clip(-FAR, FAR).astype(np.float32)
    real = maths.face_normals(vertices[geometry.triangles].astype(float)).any(1)
    if not real.any():
        return None
    indices = np.ascontiguousarray(geometry.triangles[real], np.uint32)
    return rapier.SharedShape.trimesh(np.ascontiguousarray(vertices), indices, _MESH_FLAGS)


def _height_field(geometry: Geometry, stretch: Array) -> rapier.SharedShape | None:
    """A terrain that is neither sheared nor mirrored, as its heights alone. Every snapshot copies its shape."""
    grid, scale = grid_of(geometry), stretch.diagonal()
    if grid is None or scale.min() <= 0 or np.abs(stretch - np.diag(scale)).max() > 1e-6 * scale.min():
        return None
    width, _, depth = (2 * grid[-1, -1] * scale).clip(THINNEST, FAR).tolist()
    return rapier.SharedShape.heightfield((grid[..., 1] * scale[1]).clip(-FAR, FAR), (width, 1, depth))


def _directions(count: int) -> Array:
    """Spread evenly over a sphere, along a golden spiral."""
    heights, turns = np.linspace(-1, 1, count), np.arange(count) * np.pi * (3 - 5**0.5)
    across = np.sqrt(1 - heights**2)
    return np.stack([across * np.cos(turns), heights, across * np.sin(turns)], 1)
