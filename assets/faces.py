"""Finds the flat faces of a mesh, which are what a mirror reflects in."""

from dataclasses import dataclass

import numpy as np

from tain.core.limits import MIRROR_PLANES
from tain.core.maths import Array, unit

MOST_CORNERS = 8
_FLATNESS = 2e-5  # how far off a plane a corner may lie, as a share of the mesh's size


@dataclass(frozen=True, eq=False)
class Face:
    """All of a mesh's triangles that lie in one plane and face one way."""

    triangles: Array  # their numbers in the mesh
    outline: Array  # a convex polygon around them, counter-clockwise from the front, of at most MOST_CORNERS
    fills_outline: bool


def flat_faces(vertices: Array, triangles: Array) -> tuple[Face, ...] | None:
    """The mesh's faces, largest triangle first, or None if there are more than a mirror may have."""
    if not len(triangles):
        return ()
    corners = vertices[triangles].astype(np.float64)
    crosses = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(crosses, axis=1) / 2
    size = float(np.ptp(vertices, axis=0).max())
    tolerance = _FLATNESS * size + 1e-6 * float(np.abs(vertices).max())
    left = np.flatnonzero(areas > 1e-12 * size * size)
    faces: list[Face] = []
    while len(left):
        if len(faces) == MIRROR_PLANES.most:
            return None
        largest = left[areas[left].argmax()]
        normal, origin = unit(crosses[largest]), corners[largest, 0]
        level = np.abs((corners[left] - origin) @ normal).max(1) <= tolerance
        belongs = level & (crosses[left] @ normal > 0)
        members, left = left[belongs], left[~belongs]
        across = unit(corners[largest, 1] - origin)
        basis = np.array([across, np.cross(normal, across)])
        outline = _simplified(convex_hull((corners[members].reshape(-1, 3) - origin) @ basis.T, tolerance))
        fills = bool(np.isclose(polygon_area(outline), areas[members].sum(), rtol=1e-4, atol=0))
        faces.append(Face(members, origin + outline @ basis, fills))
    return tuple(faces)


def convex_hull(points: Array, tolerance: float) -> Array:
    """Andrew's monotone chain, counter-clockwise, without corners that lie on an edge."""
    ordered = sorted({(x, y) for x, y in points.tolist()})
    hull: list[list[float]] = []
    for sweep in (ordered, ordered[::-1]):
        chain: list[list[float]] = []
        for x, y in sweep:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) - (by - ay) * (x - ax) > 1e-3 * tolerance * tolerance:
                    break
                chain.pop()
            chain.append([x, y])
        hull += chain[:-1]
    return np.array(hull)


def _simplified(hull: Array) -> Array:
    """The hull itself, or where it has too many corners the octagon that touches it from outside."""
    if len(hull) <= MOST_CORNERS:
        return hull
    angles = np.arange(MOST_CORNERS) * 2 * np.pi / MOST_CORNERS
    normals = np.stack([np.cos(angles), np.sin(angles)], 1)
    reach = (hull @ normals.T).max(0)
    sides = np.stack([normals, np.roll(normals, -1, 0)], 1)
    return np.asarray(np.linalg.solve(sides, np.stack([reach, np.roll(reach, -1)], 1)[..., None])[..., 0])


def polygon_area(polygon: Array) -> float:
    """Of corners in two dimensions: above 0 if they run counter-clockwise."""
    x, y = polygon.T
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
