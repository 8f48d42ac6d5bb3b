"""World matrices for all entities at once, worked out when something reads them and only where they changed."""

from __future__ import annotations

import numpy as np

from tain.components.transform import Hidden, Parent, Transform
from tain.core.columns import Rows, chunks, rows_of
from tain.core.maths import POSE, Array
from tain.core.world import World

_POSE_PARTS = (slice(0, 3), slice(3, 7), slice(7, 10))  # the first lines of the Transform table
_CHUNK = 4096  # rows


class Hierarchy:
    """The rows of children and of their parents, generation by generation."""

    def __init__(self, world: World) -> None:
        self.generations: list[tuple[Array, Array]] = []
        self.parent_rows: Array = np.zeros(0, int)  # -1 where there is none; it may end before the last rows
        self._stamp: object = None

    def update(self, world: World) -> Hierarchy:
        stamp = world.stamp(Parent)
        if stamp == self._stamp:
            return self
        self._stamp, self.generations, self.parent_rows = stamp, [], np.zeros(0, int)
        if not world.having(Parent):
            return self
        table, ids = world.table(Parent), world.row_entities
        children, by_id = np.flatnonzero(table.present), np.argsort(ids, kind="stable")
        parents = by_id[np.searchsorted(ids[by_id], table["entity"][children].astype(np.int64))]
        waiting, self.parent_rows = table.present.copy(), np.full(len(ids), -1)
        self.parent_rows[children] = parents
        while len(children):
            ready = ~waiting[parents]
            self.generations.append((children[ready], parents[ready]))
            waiting[children[ready]] = False
            children, parents = children[~ready], parents[~ready]
        return self

    def pass_down(self, marks: Array) -> Array:
        """Mark the descendants of marked rows too, in place."""
        for children, parents in self.generations:
            marks[children] |= marks[parents]
        return marks

    def summed(self, column: Array, rows: Array) -> Array:
        """For some rows, the sum of a column's entries for them and their ancestors."""
        sums, places = column[rows], np.arange(len(rows))
        for _ in self.generations:
            self.parent_rows = widened(self.parent_rows, len(column), -1)
            rows = self.parent_rows[rows]
            places, rows = places[rows >= 0], rows[rows >= 0]
            sums[places] += column[rows]
        return np.asarray(sums)


def widened(array: Array, count: int, fill: float = 0) -> Array:
    """An array with at least so many entries along its last axis: itself, if it has them."""
    missing = count - array.shape[-1]
    if missing <= 0:
        return array
    return np.concatenate([array, np.full((*array.shape[:-1], missing), fill, array.dtype)], -1)


def hierarchy(world: World) -> Hierarchy:
    """A world's parents and children, as of now."""
    return world.derived(Hierarchy).update(world)


def hidden_rows(world: World) -> Array:
    """For each row, whether it or one of its ancestors is `Hidden`."""
    return hierarchy(world).pass_down(world.table(Hidden).present[: world.row_count].copy())


def local_poses(world: World) -> Array:
    """Position, quaternion and scale: ten lines, with an entry for each row."""
    return world.table(Transform).numbers[:POSE, : world.row_count]


class Placements:
    """Each row's world matrix, shaped (3, 4, rows)."""

    def __init__(self, world: World | None = None) -> None:
        self.matrices: Array = np.zeros((3, 4, 0))
        self.flipped: Array = np.zeros(0, bool)  # whether negative scales have mirrored each row
        self.flips = b""  # differs whenever that does
        self._poses: Array = np.zeros((POSE, 0))
        self._parent_rows: Array = np.zeros(0, int)
        self._stamp: object = None

    def update(self, world: World, poses: Array | None = None) -> Array | None:
        """Follow the world, or `poses` in place of its own. Returns a mask of the rows that moved, or None."""
        stamp = (world.stamp(Transform, Parent), world.row_count) if poses is None else None
        if stamp is not None and stamp == self._stamp:
            return None
        self._stamp, poses = stamp, local_poses(world) if poses is None else poses
        tree, count, known = hierarchy(world), poses.shape[1], self._poses.shape[1]
        if count != known:
            self._poses = widened(self._poses[:, :count], count, np.nan)
            self.matrices = widened(self.matrices[..., :count], count)
        moved: Array = (poses != self._poses).any(0)
        if tree.parent_rows is not self._parent_rows:
            moved |= widened(tree.parent_rows, count, -1)[:count] != widened(self._parent_rows, count, -1)[:count]
            self._parent_rows = tree.parent_rows
        if not moved.any():
            return None
        rows = rows_of(tree.pass_down(moved))
        for chunk in chunks(rows, _CHUNK):
            self._poses[:, chunk] = part = poses[:, chunk]
            self.matrices[..., chunk] = _compose(part)
        for children, parents in tree.generations:
            stale = moved[children]
            if stale.any():
                above, below = self.matrices[..., parents[stale]], self.matrices[..., children[stale]]
                joined = np.einsum("ijn,jkn->ikn", above[:, :3], below)
                joined[:, 3] += above[:, 3]
                self.matrices[..., children[stale]] = joined
        self._follow_flips(poses, rows, tree)
        return moved

    def _follow_flips(self, poses: Array, rows: Rows, tree: Hierarchy) -> None:
        if self.flips or len(self.flipped) != poses.shape[1] or (poses[7:10, rows] < 0).any():
            self.flipped = poses[7] * poses[8] * poses[9] < 0
            self.flips = b""
            if self.flipped.any():
                for children, parents in tree.generations:
                    self.flipped[children] ^= self.flipped[parents]
                self.flips = self.flipped.tobytes()


def world_matrices(world: World) -> Array:
    """The top three lines of every row's world matrix, shaped (3, 4, rows). Do not write to it."""
    placements = world.derived(Placements)
    placements.update(world)
    return placements.matrices


# A rotation matrix's entries, line by line, are each 2·(q[a]·q[b] ± q[c]·q[d]) / |q|², less one on the diagonal.
_A, _B, _C, _D = np.array(
    [
        (0, 0, 3, 3), (0, 1, 2, 3), (0, 2, 1, 3),
        (0, 1, 2, 3), (1, 1, 3, 3), (1, 2, 0, 3),
        (0, 2, 1, 3), (1, 2, 0, 3), (2, 2, 3, 3),
    ]
).T  # fmt: skip
_SIGNS = np.array([1.0, -1, 1, 1, 1, -1, -1, 1, 1])[:, None]


def _compose(poses: Array) -> Array:
    position, quaternion, scale = (poses[part] for part in _POSE_PARTS)
    doubled = quaternion * (2 / (quaternion * quaternion).sum(0))
    entries = doubled[_A] * quaternion[_B] + _SIGNS * doubled[_C] * quaternion[_D]
    entries[::4] -= 1
    matrices = np.empty((3, 4, poses.shape[1]))
    np.multiply(entries.reshape(3, 3, -1), scale, out=matrices[:, :3])
    matrices[:, 3] = position
    return matrices


class Interpolation:
    """Remembers what the last step moved, so that a frame can be drawn part of the way through it.

    Call `before` and `after` around a step. What was spawned or teleported in it, or set since, is drawn where it is.
    """

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Draw everything where it is until the next step, as after a rewind."""
        self._rows: Array = np.zeros(0, int)
        self._stamp: object = None

    def before(self, world: World) -> None:
        """Note the poses that a step starts from."""
        if world.stamp(Transform) != self._stamp:
            self._stamp, count = world.stamp(Transform), world.row_count
            self._start = world.table(Transform).numbers[: POSE + 1, :count].copy()
            self._start_ids = world.row_entities[:count].copy()
        self._start_parents = world.table(Parent)["entity"][: len(self._start_ids)].copy()

    def after(self, world: World) -> None:
        """Note the poses that it ended with."""
        self._rows = np.zeros(0, int)
        if self._stamp is None or world.stamp(Transform) == self._stamp:
            return
        count = min(len(self._start_ids), world.row_count)
        start, end = self._start[:, :count], world.table(Transform).numbers[: POSE + 1, :count]
        same = (self._start_ids[:count] == world.row_entities[:count]) & (start[POSE] == end[POSE])
        same &= self._start_parents[:count] == world.table(Parent)["entity"][:count]
        self._rows = np.flatnonzero(same & (start != end).any(0))
        self._from, self._to = start[:POSE].take(self._rows, 1), end[:POSE].take(self._rows, 1)
        self._from[3:7] *= np.where((self._from[3:7] * self._to[3:7]).sum(0) < 0, -1, 1)  # the short way round

    def poses(self, world: World, share: float) -> Array | None:
        """Local poses `share` of the way through the last step; None if they are just the world's own."""
        if not len(self._rows) or share >= 1 or self._rows[-1] >= world.row_count:
            return None
        poses = local_poses(world).copy()
        now = poses.take(self._rows, 1)
        between = self._to + (self._from - self._to) * (1 - share)
        for part in _POSE_PARTS:
            np.copyto(now[part], between[part], where=(now[part] == self._to[part]).all(0))
        poses[:, self._rows] = now
        return poses
