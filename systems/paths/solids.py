"""The shapes of the colliders around one tile, as arrays in the tile's own space."""

from __future__ import annotations

from hashlib import blake2b
from itertools import product
from typing import NamedTuple

import numpy as np

from tain.core.maths import Array
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.fitting import BOX, MESH
from tain.systems.collision.surfaces import mesh_triangles
from tain.systems.paths.gait import APRON, SIDE, TILE, Gait

EVERY_HEIGHT = 1e12

_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_FACES = np.concatenate([_QUADS[:, (0, 1, 2)], _QUADS[:, (0, 2, 3)]])


class Solids(NamedTuple):
    """X and Z count from the first point of the tile's apron. Each array has the shapes along its last axis.

    Attributes:
        blocks: Boxes with a level top: x, z, the x and z of one axis, half sizes along and across it, bottom and top.
        rods: Balls and capsules: two ends and a radius.
        triangles: Of meshes and tilted boxes, shaped (corners, 3, triangles).
        barred: Triangles that may be neither touched nor stood on.
    """

    blocks: Array
    rods: Array
    triangles: Array
    barred: Array

    def digest(self) -> bytes:
        return blake2b(b"".join(b"%d:" % part.size + part.tobytes() for part in self), digest_size=16).digest()


def solids_of(colliders: Colliders, rows: Array, barred: Array, gait: Gait, place: tuple[int, int]) -> Solids:
    """Some colliders and barred triangles, as the tile at a place sees them."""
    origin = (np.array([[place[0]], [0], [place[1]]]) * TILE - [[APRON], [0], [APRON]]) * gait.cell
    kind = colliders.kind[rows]
    boxes, meshes, rounds = rows[kind == BOX], rows[kind == MESH], rows[(kind != BOX) & (kind != MESH)]
    level = np.abs(colliders.axes[:, 1, boxes]).max(0) > 1 - 1e-12
    triangles = [_box_triangles(colliders, boxes[~level])]
    if len(meshes):
        margin = np.array([[gait.reach], [EVERY_HEIGHT], [gait.reach]]).repeat(len(meshes), 1)
        margin[1] = np.maximum(np.abs(colliders.low[1, meshes]), np.abs(colliders.high[1, meshes])) + 1
        far = origin + np.array([[1], [0], [1]]) * SIDE * gait.cell
        triangles.append(mesh_triangles(colliders, meshes, origin - margin, far + margin)[1])
    a, b = colliders.spines(rounds)
    rods = np.concatenate([a - origin, b - origin, colliders.radius[None, rounds]])
    blocks = _blocks(colliders, boxes[level], origin, SIDE * gait.cell)
    return Solids(blocks, rods, np.concatenate(triangles, 2) - origin, barred - origin)


def _box_triangles(colliders: Colliders, rows: Array) -> Array:
    edges = colliders.axes.take(rows, 2) * colliders.half.take(rows, 1)[:, None]
    corners = colliders.center.take(rows, 1) + (_CORNERS[:, :, None, None] * edges).sum(1)
    return np.asarray(corners[_FACES].transpose(1, 2, 0, 3).reshape(3, 3, -1))


def _blocks(colliders: Colliders, rows: Array, origin: Array, side: float) -> Array:
    vertical = np.abs(colliders.axes[:, 1, rows]).argmax(0)
    (x, y, z), (cos, _, sin) = colliders.center.take(rows, 1) - origin, colliders.axes[vertical - 1, :, rows].T
    rise, length, width = (colliders.half[vertical - turn, rows] for turn in range(3))
    blocks = np.array([x, z, cos, sin, length, width, y - rise, y + rise])
    # One that covers the whole tile is written alike for every tile, so that open floor is worked out only once.
    x, z, spread = x - side / 2, z - side / 2, (np.abs(cos) + np.abs(sin)) * side / 2
    covers = (np.abs(x * cos + z * sin) + spread < length) & (np.abs(z * cos - x * sin) + spread < width)
    blocks[:6, covers] = [[0], [0], [1], [0], [side], [side]]
    return blocks
