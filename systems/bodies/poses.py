"""Between bodies' transforms, which may hang from parents, and their frames in the world."""

from __future__ import annotations

import numpy as np

from tain.components.body import Body
from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.columns import Rows, rows_of_sorted
from tain.core.maths import Array
from tain.core.rigid import quaternions, split
from tain.core.world import World
from tain.systems.spatial.hierarchy import hierarchy
from tain.systems.spatial.transforms import world_matrices

MOTION = slice(Body.velocity.column, Body.spin.column + 3)
"""The lines of the `Body` table with velocity and spin."""


def local_frames(world: World) -> Array:
    """Every row's position and quaternion, as a view of seven lines."""
    return world.table(Transform).numbers[:7]


def parent_matrices(world: World, rows: Rows) -> Array | None:
    """The world matrices of some bodies' parents as twelve lines, with zeros for no parent. None if none has one."""
    hanging = world.table(Parent).present[rows] & world.table(Body).present[rows]
    if not hanging.any():
        return None
    parents = hierarchy(world).parent_rows[np.arange(world.row_count)[rows][hanging]]
    above = np.zeros((12, len(hanging)))
    above[:, hanging] = world_matrices(world).take(parents, 2).reshape(12, -1)
    return above


def scales_of(world: World, rows: Rows, above: Array | None) -> Array:
    """Some bodies' scales in the world. A parent's counts as even, since a body cannot shear as it turns."""
    scales = world.table(Transform)["scale"][:, rows]
    if above is None:
        return scales
    growth = np.cbrt(np.abs(np.linalg.det(above.reshape(3, 4, -1)[:, :3].T))).round(6)
    return np.asarray(scales * np.where(above.any(0), growth, 1))


def world_frames(world: World, rows: Array) -> Array:
    """Some bodies' positions and quaternions in the world."""
    frames, above = local_frames(world).take(rows, 1), parent_matrices(world, rows)
    if above is not None:
        hanging = above.any(0)
        frames[:3, hanging] = world_matrices(world)[:, 3].take(rows[hanging], 1)
        frames[3:, hanging] = maths.multiply(_rotations(above[:, hanging]), frames[3:, hanging])
    return frames


def set_world_frames(world: World, rows: Array, frames: Array) -> None:
    """Set some bodies' transforms so that they have these frames in the world. Parents go before their children."""
    if not world.having(Parent) or not (hanging := world.table(Parent).present[rows]).any():
        _write(world, rows, frames)
        return
    _write(world, rows[~hanging], frames[:, ~hanging])
    places = np.full(world.row_count, -1)
    places[rows] = np.arange(len(rows))
    for children, _ in hierarchy(world).generations:
        if len(children := children[places[children] >= 0]):
            above, local = parent_matrices(world, children), frames[:, places[children]]
            assert above is not None
            matrices, (x, y, z, w) = above.reshape(3, 4, -1), _rotations(above)
            local[:3] = np.einsum("nij,jn->in", _inverses(matrices[:, :3]), local[:3] - matrices[:, 3])
            local[3:] = maths.multiply((-x, -y, -z, w), local[3:])
            _write(world, children, local)


def _write(world: World, rows: Array, frames: Array) -> None:
    stretch = rows_of_sorted(rows)
    local_frames(world)[:, stretch] = frames
    world.touch(Transform, stretch)


def _rotations(above: Array) -> Array:
    return quaternions(split(above.reshape(3, 4, -1)[:, :3])[0])


def _inverses(linear: Array) -> Array:
    matrices = linear.transpose(2, 0, 1)
    return np.linalg.inv(matrices) if np.linalg.det(matrices).all() else np.linalg.pinv(matrices)
