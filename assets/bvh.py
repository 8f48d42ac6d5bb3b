"""A tree over boxes, such as those of a mesh's triangles, wide enough that numpy goes down it in a few calls."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from tain.assets.geometry import Geometry
from tain.core.maths import Array

BoxTest = Callable[[Array, Array], Array]
"""Takes the least and greatest corners of boxes, each shaped (3, boxes), and says which to look into."""

_BRANCHES = 16
_MOST_ROOTS = 512
_SEARCHES_AT_ONCE = 512  # bounds the memory that they take
_BITS = 20  # of each coordinate, in the curve that orders the triangles
_HALF, _HALF_MASK = _BITS // 2, 2 ** (_BITS // 2) - 1
_SPREAD: Array = (np.arange(2**_HALF)[:, None] >> np.arange(_HALF) & 1) @ 8 ** np.arange(_HALF)  # to each third bit

_trees: WeakKeyDictionary[Geometry, "BoxTree"] = WeakKeyDictionary()


class BoxTree:
    """Boxes in Morton order, boxed again in sixteens, and so on up. Their corners are shaped (2, 3, boxes)."""

    def __init__(self, boxes: Array) -> None:
        self._order = np.argsort(morton_codes(boxes.sum(0)), kind="stable")
        self._roots = boxes.take(self._order, 2)
        self._levels: list[Array] = []  # from the top down, each shaped (2, 3, parents, _BRANCHES)
        while self._roots.shape[2] > _MOST_ROOTS:
            spare = np.full((2, 3, -self._roots.shape[2] % _BRANCHES), np.nan)  # fails every test
            level = np.concatenate([self._roots, spare], 2).reshape(2, 3, -1, _BRANCHES)
            self._levels.insert(0, level)
            self._roots = np.stack([np.nanmin(level[0], 2), np.nanmax(level[1], 2)])

    def search(self, test: BoxTest) -> Array:
        """The numbers of the boxes that pass a test."""
        nodes = np.flatnonzero(test(*self._roots))
        for level in self._levels:
            parents, branches = np.divmod(np.flatnonzero(test(*level.take(nodes, 2).reshape(2, 3, -1))), _BRANCHES)
            nodes = nodes[parents] * _BRANCHES + branches
        return np.asarray(self._order[nodes])

    def overlapping(self, low: Array, high: Array) -> tuple[Array, Array]:
        """Search with many boxes at once. For each overlap, the number of the given box and that of the tree's."""
        found = [np.zeros((2, 0), int)]
        for first in range(0, low.shape[1], _SEARCHES_AT_ONCE):
            some = slice(first, first + _SEARCHES_AT_ONCE)
            asked, nodes = overlaps(low[:, some], high[:, some], *self._roots[:, :, None])
            asked += first
            for level in self._levels:
                parents, branches = overlaps(low.take(asked, 1), high.take(asked, 1), *level.take(nodes, 2))
                asked, nodes = asked[parents], nodes[parents] * _BRANCHES + branches
            found.append(np.array([asked, self._order[nodes]]))
        asked, nodes = np.concatenate(found, 1)
        return asked, nodes


def overlaps(low: Array, high: Array, other_low: Array, other_high: Array) -> tuple[Array, Array]:
    """Which of n boxes, shaped (3, n), overlap which of m others, shaped (3, 1, m), or (3, n, m): each its own."""
    meet = (low[:, :, None] <= other_high) & (high[:, :, None] >= other_low)
    return np.divmod(np.flatnonzero(meet[0] & meet[1] & meet[2]), other_low.shape[2] or 1)


def triangle_tree(geometry: Geometry) -> BoxTree:
    """The tree over a mesh's triangles, in the mesh's own space."""
    if geometry not in _trees:
        corners = geometry.vertices.T.take(geometry.triangles.T, 1)
        slack = 1e-5 * np.abs(geometry.bounds).max()
        _trees[geometry] = BoxTree(np.stack([corners.min(1) - slack, corners.max(1) + slack]))
    return _trees[geometry]


def triangles_near(geometry: Geometry, matrix: Array, test_for: Callable[[Array], BoxTest]) -> Array:
    """World-space corners, shaped (triangles, 3, 3), of the triangles of a placed mesh that may pass a test.

    `test_for` makes the test in the mesh's own space, from the 3x3 matrix that takes directions there. The corners
    run counter-clockwise from the front, whatever the scale.
    """
    (a, b, c, _), (d, e, f, _), (g, h, i, _) = matrix.tolist()
    volume = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    triangles = geometry.triangles
    if len(triangles) > _BRANCHES and abs(volume) > 1e-30:  # a mesh scaled flat has no way back to its own space
        triangles = triangles[triangle_tree(geometry).search(test_for(np.linalg.inv(matrix[:, :3])))]
    corners = geometry.vertices[triangles[:, ::-1] if volume < 0 else triangles].reshape(-1, 3)
    return np.asarray(corners @ matrix[:, :3].T + matrix[:, 3]).reshape(-1, 3, 3)


def morton_codes(points: Array) -> Array:
    """The place of each point, shaped (3, points), along a curve that keeps neighbours together: sixty bits."""
    offsets = points - points.min(1, keepdims=True)
    cells = (offsets * ((2**_BITS - 1) / (offsets.max() or 1))).astype(np.int64)
    x, y, z = (_SPREAD[line & _HALF_MASK] | _SPREAD[line >> _HALF & _HALF_MASK] << 3 * _HALF for line in cells)
    return np.asarray(x << 2 | y << 1 | z)
