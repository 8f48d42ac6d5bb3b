"""A tree of boxes over a mesh's triangles, wide enough that numpy goes down it in a few calls."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from tain.assets.geometry import Geometry
from tain.core.maths import Array

BoxTest = Callable[[Array, Array], Array]
"""Takes the least and greatest corners of boxes, each shaped (3, boxes), and says which to look into."""

_BRANCHES = 16
_MOST_ROOTS = 512
_BITS = 20  # of each coordinate, in the curve that orders the triangles

_trees: WeakKeyDictionary[Geometry, "BoxTree"] = WeakKeyDictionary()


class BoxTree:
    """Triangles in Morton order, boxed one by one, then in sixteens, and so on up."""

    def __init__(self, geometry: Geometry) -> None:
        corners = geometry.vertices[geometry.triangles]
        slack = 1e-5 * np.abs(geometry.bounds).max()
        boxes = np.stack([corners.min(1).T - slack, corners.max(1).T + slack])
        self._order = np.argsort(_morton_codes(boxes.sum(0)), kind="stable")
        self._roots = boxes.take(self._order, 2)
        self._levels: list[Array] = []  # from the top down, each shaped (2, 3, parents, _BRANCHES)
        while self._roots.shape[2] > _MOST_ROOTS:
            spare = np.full((2, 3, -self._roots.shape[2] % _BRANCHES), np.nan)  # fails every test
            level = np.concatenate([self._roots, spare], 2).reshape(2, 3, -1, _BRANCHES)
            self._levels.insert(0, level)
            self._roots = np.stack([np.nanmin(level[0], 2), np.nanmax(level[1], 2)])

    def search(self, test: BoxTest) -> Array:
        """The numbers of the triangles whose boxes pass a test."""
        nodes = np.flatnonzero(test(*self._roots))
        for level in self._levels:
            parents, branches = np.divmod(np.flatnonzero(test(*level.take(nodes, 2).reshape(2, 3, -1))), _BRANCHES)
            nodes = nodes[parents] * _BRANCHES + branches
        return np.asarray(self._order[nodes])


def triangles_near(geometry: Geometry, matrix: Array, test_for: Callable[[Array], BoxTest]) -> Array:
    """World-space corners, shaped (triangles, 3, 3), of the triangles of a placed mesh that may pass a test.

    `test_for` makes the test in the mesh's own space, from the 3x3 matrix that takes directions there. The corners
    run counter-clockwise from the front, whatever the scale.
    """
    (a, b, c, _), (d, e, f, _), (g, h, i, _) = matrix.tolist()
    volume = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    triangles = geometry.triangles
    if len(triangles) > _BRANCHES and abs(volume) > 1e-30:  # a mesh scaled flat has no way back to its own space
        if geometry not in _trees:
            _trees[geometry] = BoxTree(geometry)
        triangles = triangles[_trees[geometry].search(test_for(np.linalg.inv(matrix[:, :3])))]
    corners = geometry.vertices[triangles[:, ::-1] if volume < 0 else triangles].reshape(-1, 3)
    return np.asarray(corners @ matrix[:, :3].T + matrix[:, 3]).reshape(-1, 3, 3)


def _morton_codes(points: Array) -> Array:
    offsets = points - points.min(1, keepdims=True)
    cells = (offsets * ((2**_BITS - 1) / (offsets.max() or 1))).astype(np.int64)
    codes = np.zeros(points.shape[1], np.int64)
    for bit in range(_BITS):
        x, y, z = cells >> bit & 1
        codes |= (x << 2 | y << 1 | z) << 3 * bit
    return codes
