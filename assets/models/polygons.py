"""Turns the polygons of OBJ and PLY files into triangles."""

import mapbox_earcut
import numpy as np

from tain.core.limits import POLYGON_CORNERS
from tain.core.maths import Array, to_linear

_OTHER_AXES = np.array([(1, 2), (2, 0), (0, 1)])


def triangulate(corners: Array, sizes: Array) -> Array:
    """Triangles, as rows of three corner numbers, for polygons whose corners' positions lie one after another.

    A polygon of n corners gives n - 2 triangles that face as it does and cover just it, concave or not.
    """
    if not np.isfinite(corners).all():
        raise ValueError("a vertex is NaN or infinite")
    POLYGON_CORNERS.check(sizes.max(initial=0))
    starts = sizes.cumsum() - sizes
    batches = [np.zeros((0, 3), int)]
    for size in np.unique(sizes[sizes >= 3]).tolist():
        firsts = starts[sizes == size]
        fan = np.array([(0, corner, corner + 1) for corner in range(1, size - 1)])
        triangles = np.tile(fan, (len(firsts), 1, 1))
        if size > 3:
            outlines = _flattened(corners[firsts[:, None] + np.arange(size)])
            for polygon in np.flatnonzero((_areas(outlines[:, fan]) < 0).any(1)):
                _cut_ears(outlines[polygon], triangles[polygon])
        batches.append((triangles + firsts[:, None, None]).reshape(-1, 3))
    return np.concatenate(batches)


def _flattened(polygons: Array) -> Array:
    """Each polygon in two dimensions, counter-clockwise."""
    polygons = polygons - polygons[:, :1]
    normals = np.cross(polygons, np.roll(polygons, -1, 1)).sum(1)
    facing = np.abs(normals).argmax(1)
    outlines = np.take_along_axis(polygons, _OTHER_AXES[facing][:, None], 2)
    outlines[..., 0] *= np.sign(np.take_along_axis(normals, facing[:, None], 1))
    return outlines


def _areas(triangles: Array) -> Array:
    first, second = (triangles[..., corner, :] - triangles[..., 0, :] for corner in (1, 2))
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def _cut_ears(outline: Array, triangles: Array) -> None:
    """Fill in a concave polygon's triangles. Those that its repeated or in-line corners would give have no area."""
    ears = mapbox_earcut.triangulate_float64(outline, np.array([len(outline)], np.uint32)).reshape(-1, 3)
    ears = np.where(_areas(outline[ears])[:, None] < 0, ears[:, ::-1], ears)[: len(triangles)]
    triangles[:] = 0
    triangles[: len(ears)] = ears


def vertex_colors(srgb: Array) -> Array:
    """Opaque linear RGBA for rows of sRGB that run to 1, or else to 255."""
    shares = srgb / 255 if srgb.max(initial=0) > 1.001 else srgb
    return np.column_stack([to_linear(shares.clip(0, 1)), np.ones(len(shares))])
