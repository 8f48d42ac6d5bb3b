"""World matrices for all entities at once, worked out when something reads them and only where they changed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tain.components.transform import Hidden, Parent, Transform
from tain.core.arrays import bits_differ, widened
from tain.core.columns import Rows, chunks, picked, rows_of
from tain.core.maths import POSE, Array
from tain.core.table import Writes
from tain.core.world import World
from tain.systems.spatial.hierarchy import hierarchy

_CHUNK = 12_288  # rows
_MANY = 2048  # rows, from which it pays to look for lines that are unchanged
_SHORT = 512  # rows, up to which numpy's calls cost more than their arithmetic
_HANDFUL = 3  # rows, up to which plain Python is quicker still
# Each entry of a rotation matrix is the sum of two products of a quaternion's parts, less one on the diagonal.
_TERMS = "+xx +xy +xz +xy +yy +yz +xz +yz +zz  +ww -zw +yw +zw +ww -xw -yw +xw +ww".split()  # noqa: SIM905
_LEFT = np.array(["xyzw".index(left) + 4 * (sign == "-") for sign, left, _ in map(tuple, _TERMS)])
_RIGHT = np.array(["xyzw".index(right) for _, _, right in map(tuple, _TERMS)])
_TWOS, _DIAGONAL = np.array([2.0, -2.0])[:, None, None], np.eye(3).reshape(9, 1)


class Poses(NamedTuple):
    """Local poses that stand in for some rows' own: ten lines of position, quaternion and scale."""

    rows: Array  # in order
    numbers: Array
    behind: float = 0.0  # the seconds by which they are earlier than the world's time


class Placements:
    """Each row's world matrix, shaped (3, 4, rows), with as many rows as the world's tables have room for."""

    def __init__(self, world: World | None = None) -> None:
        self.matrices: Array = np.zeros((3, 4, 0))
        self.flipped: Array = np.zeros(0, bool)  # whether negative scales have mirrored each row
        self.has_flipped = False  # whether any ever was
        self.moved_rows: Rows = slice(0, 0)  # those in the mask that `update` last returned
        self._poses: Array = np.zeros((POSE, 0))
        self._parent_rows: Array = np.zeros(0, int)
        self._stood_in: Poses | None = None
        self._writes = Writes()
        self._stamp: object = None
        self._count = 0

    def update(self, world: World, poses: Poses | None = None) -> Array | None:
        """Follow the world, with `poses` in place of its own. Returns a mask of the rows that moved, or None."""
        count = world.row_count
        stamp = (world.stamp(Transform, Parent), count, len(world.table(Transform).present))
        if stamp == self._stamp and poses is self._stood_in:
            return None
        self._stamp, tree = stamp, hierarchy(world)
        moved = self._read_poses(world, poses)
        if tree.parent_rows is not self._parent_rows:
            moved |= widened(tree.parent_rows, count, -1)[:count] != widened(self._parent_rows, count, -1)[:count]
            self._parent_rows = tree.parent_rows
        self.moved_rows = rows_of(tree.pass_down(moved))
        parts = chunks(self.moved_rows, _CHUNK)
        if not parts:
            return None
        for chunk in parts:
            self._place(chunk)
        for children, parents in tree.generations:
            stale = moved[children]
            if stale.any():
                self._hang(children[stale], parents[stale])
        return moved

    def _read_poses(self, world: World, poses: Poses | None) -> Array:
        """Look at the rows that were written to. Returns a mask of those whose poses differ."""
        table, count = world.table(Transform), world.row_count
        if (capacity := len(table.present)) != len(self.flipped):
            self._poses = widened(self._poses[:, :capacity].copy(), capacity, np.nan)
            self.matrices = widened(self.matrices[..., :capacity].copy(), capacity)
            self.flipped = widened(self.flipped[:capacity], capacity)
        mask = self._writes.take_mask(table)[:count]
        if count != self._count:
            self._poses[:, min(count, self._count) : max(count, self._count)] = np.nan
            mask[self._count :] = True
        for each in (self._stood_in, poses):
            if each is not None:
                mask[each.rows[each.rows < count]] = True
        self._count, self._stood_in, rows = count, poses, rows_of(mask)
        fresh = picked(table.numbers[:POSE], rows)
        if poses is not None:
            fresh = fresh.copy()
            places = poses.rows - rows.start if isinstance(rows, slice) else rows.searchsorted(poses.rows)
            fresh[:, places] = poses.numbers
        known = picked(self._poses, rows)
        if fresh.shape[1] == 1:  # as when only the camera has moved
            mask[rows], self._poses[:, rows] = fresh.tobytes() != known.tobytes(), fresh
            return mask
        differs = bits_differ(fresh, known)
        mask[rows] = np.logical_or.reduce(differs)
        if fresh.shape[1] < _MANY:
            self._poses[:, rows] = fresh
        else:  # many things that move at once tend to move in the same way
            for line in np.flatnonzero(differs.any(1)).tolist():
                self._poses[line, rows] = fresh[line]
        return mask

    def _place(self, rows: Rows) -> None:
        poses = picked(self._poses, rows)
        if isinstance(rows, slice):
            _compose(poses, self.matrices[..., rows])
        else:
            self.matrices[..., rows] = _compose(poses, np.empty((3, 4, len(rows))))
        if self.has_flipped or _least(poses[7:]) < 0:
            self.has_flipped, self.flipped[rows] = True, poses[7] * poses[8] * poses[9] < 0

    def _hang(self, children: Array, parents: Array) -> None:
        above, below = self.matrices[..., parents], self.matrices[..., children]
        joined = np.einsum("ijn,jkn->ikn", above[:, :3], below)
        joined[:, 3] += above[:, 3]
        self.matrices[..., children] = joined
        if self.has_flipped:
            self.flipped[children] ^= self.flipped[parents]


def placements_of(world: World) -> Placements:
    """A world's matrices, as of now. Do not write to them."""
    placements = world.derived(Placements)
    placements.update(world)
    return placements


def world_matrices(world: World) -> Array:
    """The top three lines of every row's world matrix, shaped (3, 4, rows). Do not write to it."""
    return placements_of(world).matrices[..., : world.row_count]


def matrices_of_rows(world: World, rows: Array) -> Array:
    """The world matrices of a few rows, at a cost that does not depend on how much else has moved."""
    tree, poses = hierarchy(world), world.table(Transform).numbers[:POSE]
    matrices, places = _compose(poses.take(rows, 1), np.empty((3, 4, len(rows)))), np.arange(len(rows))
    for _ in tree.generations:
        rows = widened(tree.parent_rows, world.row_count, -1)[rows]
        places, rows = places[rows >= 0], rows[rows >= 0]
        if not len(rows):
            break
        above = _compose(poses.take(rows, 1), np.empty((3, 4, len(rows))))
        joined = np.einsum("ijn,jkn->ikn", above[:, :3], matrices[..., places])
        joined[:, 3] += above[:, 3]
        matrices[..., places] = joined
    return matrices


def _least(lines: Array) -> float:
    least: float = min(lines.flat) if lines.shape[1] <= _HANDFUL else np.minimum.reduce(lines, None)
    return least


def _compose(poses: Array, matrices: Array) -> Array:
    """Fill `matrices`. They are the same to the last bit however many there are, or a replay would differ."""
    if poses.shape[1] <= _HANDFUL:
        for row, pose in enumerate(poses.T.tolist()):
            matrices[..., row] = _one_matrix(pose)
        return matrices
    linear, scales = matrices[:, :3], poses[7:]
    if poses.shape[1] <= _SHORT:
        np.multiply(_few_rotations(poses[3:7].copy()), scales, linear)
    else:
        _many_rotations(poses[3:7], linear)
        if (scales != 1).any():
            linear *= scales
    matrices[:, 3] = poses[:3]
    return matrices


def _one_matrix(pose: list[float]) -> tuple[tuple[float, ...], ...]:
    at_x, at_y, at_z, x, y, z, w, wide, high, deep = pose
    twice = 2 / (x * x + y * y + z * z + w * w)
    x2, y2, z2, ww = twice * x, twice * y, twice * z, twice * w * w
    xy, xz, yz, xw, yw, zw = x2 * y, x2 * z, y2 * z, x2 * w, y2 * w, z2 * w
    return (
        ((x2 * x + ww - 1) * wide, (xy - zw) * high, (xz + yw) * deep, at_x),
        ((xy + zw) * wide, (y2 * y + ww - 1) * high, (yz - xw) * deep, at_y),
        ((xz - yw) * wide, (yz + xw) * high, (z2 * z + ww - 1) * deep, at_z),
    )


def _few_rotations(quaternion: Array) -> Array:
    """Rotation matrices, shaped (3, 3, rows), in few calls."""
    doubled = (_TWOS / np.add.reduce(quaternion * quaternion) * quaternion).reshape(8, -1)
    terms = doubled.take(_LEFT, 0) * quaternion.take(_RIGHT, 0)
    entries: Array = terms[:9] + terms[9:] - _DIAGONAL
    return entries.reshape(3, 3, -1)


def _many_rotations(quaternion: Array, out: Array) -> None:
    """The same with little arithmetic or memory: 2·(q[a]·q[b] ± q[c]·q[d]) / |q|², less one on the diagonal."""
    x, y, z, w = quaternion
    twice, one, other = x * x, y * y, z * z
    twice += one
    twice += other
    twice += np.multiply(w, w, one)
    doubled = quaternion * np.divide(2, twice, twice)
    ww = np.multiply(doubled[3], w, twice)
    for axis, (first, second) in enumerate(((1, 2), (2, 0), (0, 1))):
        np.add(np.multiply(doubled[axis], quaternion[axis], one), ww, one)
        np.subtract(one, 1, out[axis, axis])
        np.multiply(doubled[min(first, second)], quaternion[max(first, second)], one)
        np.multiply(doubled[axis], w, other)
        np.subtract(one, other, out[first, second])
        np.add(one, other, out[second, first])


def hidden_rows(world: World) -> Array:
    """For each row, whether it or one of its ancestors is `Hidden`."""
    return hierarchy(world).pass_down(world.table(Hidden).present[: world.row_count].copy())
