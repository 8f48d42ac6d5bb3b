"""Where balls come to rest that are dropped straight down from far above, each onto a shape of its own.

Points are shaped (3, balls), and only their x and z count. A height is that of a ball's centre, or -inf for a miss.
"""

from __future__ import annotations

import numpy as np

from tain.core.maths import Array

_EDGE = 1e-9  # metres by which a triangle is wider, so that nothing falls between two


def onto_faces(points: Array, radius: Array | float, triangles: Array, normals: Array) -> Array:
    """Heights on the insides of triangles, whichever way they face."""
    level = np.abs(normals[1])
    x, y, z = normals * np.sign(normals[1])
    to_x, to_z = triangles[:, 0] - (points[0] - x * radius), triangles[:, 2] - (points[2] - z * radius)
    next_x, next_z = to_x[[1, 2, 0]], to_z[[1, 2, 0]]
    sides = (to_z * next_x - to_x * next_z) * np.sign(normals[1])
    inside = (sides >= -_EDGE * (np.abs(next_x - to_x) + np.abs(next_z - to_z))).all(0) & (level > 1e-6)
    heights = triangles[0, 1] + (x * to_x[0] + z * to_z[0]) / np.maximum(level, 1e-6) + y * radius
    return np.where(inside, heights, -np.inf)


def onto_segments(points: Array, radius: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """Heights on line segments, and the heights of the points where they touch."""
    (run_x, rise, run_z), to_x, to_z = b - a, points[0] - a[0], points[2] - a[2]
    run = np.maximum(np.sqrt(run_x * run_x + run_z * run_z), 1e-30)
    along = (to_x * run_x + to_z * run_z) / run
    # Cut along the segment, the ball is a circle.
    squared = radius * radius - (to_x * to_x + to_z * to_z - along * along)
    touch = (along + np.sqrt(np.maximum(squared, 0)) * rise / np.sqrt(run * run + rise * rise)).clip(0, run)
    share = np.where(run > 1e-9, touch / run, rise > 0)
    left, touched = squared - (touch - along) ** 2, a[1] + rise * share
    return np.where(left >= 0, touched + np.sqrt(np.maximum(left, 0)), -np.inf), touched


def onto_triangles(points: Array, radius: Array, triangles: Array, normals: Array) -> tuple[Array, Array]:
    """Heights on triangles with their edges, and the heights of the points where they touch."""
    heights = onto_faces(points, radius, triangles, normals)
    touched = heights - radius * np.abs(normals[1])
    missed = np.flatnonzero(heights == -np.inf)
    corners = triangles.take(missed, 2).transpose(1, 0, 2)
    edges, on_edges = onto_segments(points.take(missed, 1), radius[missed], corners, corners[:, [1, 2, 0]])
    highest = edges.argmax(0), np.arange(len(missed))
    heights[missed], touched[missed] = edges[highest], on_edges[highest]
    return heights, touched
