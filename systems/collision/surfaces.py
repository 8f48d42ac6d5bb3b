"""The surfaces of many colliders near many boxes, all at once. Triangles are shaped (corners, 3, triangles)."""

from __future__ import annotations

from itertools import chain

import numpy as np

from tain.assets.bvh import triangle_tree
from tain.components.mesh import Mesh
from tain.core.arrays import joined_ranges
from tain.core.maths import Array
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.fitting import BOX, MESH

# A square's two triangles, as how far each corner lies along either side: shaped (sides, corners, 1, triangles, 1).
_SQUARE = np.array([[(-1, -1), (1, -1), (1, 1)], [(-1, -1), (1, 1), (-1, 1)]]).T[:, :, None, :, None]
_EVERYWHERE = 1e30


def cross(a: Array, b: Array) -> Array:
    """Of vectors along the first axis."""
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def normals_of(triangles: Array) -> Array:
    """At length 1, or 0 for a triangle with no area."""
    normals = cross(triangles[1] - triangles[0], triangles[2] - triangles[0])
    lengths = np.sqrt((normals * normals).sum(0))
    return np.asarray(normals / np.where(lengths > 1e-14, lengths, np.inf))


def outside_level_boxes(colliders: Colliders, rows: Array, points: Array) -> Array:
    """How far each point is to the side of its row's box: negative over it, and NaN if that is no level box.

    Most floors and walls are such boxes, and need no triangles.
    """
    axes = colliders.axes.take(rows, 2)
    offsets = np.abs((axes[::2] * (points - colliders.center.take(rows, 1))).sum(1)) - colliders.half[::2, rows]
    outside = np.hypot(*np.maximum(offsets, 0)) + np.minimum(offsets.max(0), 0)
    is_level = (colliders.kind[rows] == BOX) & (np.abs(axes[::2, 1]).max(0) < 1e-15)
    return np.where(is_level, outside, np.nan)


def top_triangles(colliders: Colliders, rows: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The triangles that something may come down on, of each row's collider near the box that goes with it.

    Returns for each a place in `rows`, and the triangles. Round colliders have none.
    """
    found = [(np.zeros(0, int), np.zeros((3, 3, 0)))]
    if len(boxes := np.flatnonzero(colliders.kind[rows] == BOX)):
        places, triangles = _box_tops(colliders, rows[boxes])
        found.append((boxes[places], triangles))
    if len(meshes := np.flatnonzero(colliders.kind[rows] == MESH)):
        places, triangles = mesh_triangles(colliders, rows[meshes], low.take(meshes, 1), high.take(meshes, 1))
        found.append((meshes[places], triangles))
    return np.concatenate([places for places, _ in found]), np.concatenate([triangles for _, triangles in found], 2)


def mesh_triangles(colliders: Colliders, rows: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The triangles of each row's mesh collider that may lie within the box that goes with it, and each one's place."""
    distinct, which = np.unique(rows, return_inverse=True)
    parts = [colliders.meshes(row) for row in distinct.tolist()]
    sizes = np.array([len(each) for each in parts])
    counts, table = sizes[which], colliders.world.table(Mesh)
    places = np.arange(len(rows)).repeat(counts)
    numbers = joined_ranges((sizes.cumsum() - sizes)[which], counts)
    part_rows = np.array(list(chain(*parts)), int)
    matrices = colliders.matrices.take(part_rows, 2)
    local_low, local_high, mirrored = _into_own_space(matrices, numbers, low.take(places, 1), high.take(places, 1))

    found, corners, handles = [np.zeros(0, int)], [np.zeros((3, 3, 0))], table["geometry"][part_rows[numbers]]
    for handle in np.unique(handles).tolist():
        alike = np.flatnonzero(handles == handle)
        geometry = table.value("geometry", part_rows[numbers[alike[0]]])
        if len(geometry.triangles):
            asked, triangles = triangle_tree(geometry).overlapping(local_low.take(alike, 1), local_high.take(alike, 1))
            found.append(alike[asked])
            corners.append(geometry.vertices[geometry.triangles[triangles]].transpose(1, 2, 0))
    order = np.concatenate(found).argsort(kind="stable")  # the order of handles depends on history
    asked, local = np.concatenate(found)[order], np.concatenate(corners, 2).take(order, 2)
    matrices = matrices.take(numbers[asked], 2)
    placed = matrices[:, 3] + sum(matrices[:, axis] * local[:, axis, None] for axis in range(3))
    return places[asked], np.where(mirrored[numbers[asked]], placed[::-1], placed)


def _into_own_space(matrices: Array, numbers: Array, low: Array, high: Array) -> tuple[Array, Array, Array]:
    """Boxes around boxes, each in the space of the matrix with its number; and which of the matrices mirror."""
    x, y, z, origin = matrices.transpose(1, 0, 2)
    adjugate = np.array([cross(y, z), cross(z, x), cross(x, y)])
    volume = (adjugate[0] * x).sum(0)
    flat = np.abs(volume) <= 1e-30  # a mesh scaled flat has no way back to its own space
    inverse = (adjugate / np.where(flat, np.inf, volume)).take(numbers, 2)
    middle = (inverse * ((low + high) / 2 - origin.take(numbers, 1))).sum(1)
    reach = (np.abs(inverse) * ((high - low) / 2)).sum(1) + _EVERYWHERE * flat[numbers]
    return middle - reach, middle + reach, volume < 0


def _box_tops(colliders: Colliders, rows: Array) -> tuple[Array, Array]:
    """Two triangles for each face that looks up at all, counter-clockwise from above."""
    axes = colliders.axes.take(rows, 2)
    faces, places = np.nonzero(np.abs(axes[:, 1]) > 1e-9)
    edges = axes * colliders.half.take(rows, 1)[:, None]
    out, first, second = (edges[(faces + turn) % 3, :, places].T for turn in range(3))
    middle = colliders.center.take(rows[places], 1) + out * np.sign(out[1])
    first *= np.where(first[2] * second[0] < first[0] * second[2], -1, 1)
    triangles = middle[:, None] + _SQUARE[0] * first[:, None] + _SQUARE[1] * second[:, None]
    return np.tile(places, 2), triangles.reshape(3, 3, -1)
