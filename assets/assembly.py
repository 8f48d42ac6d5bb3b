"""Shapes made of other shapes, and shapes turned on a lathe."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tain.assets import shapes
from tain.assets.geometry import Geometry
from tain.core.maths import Array, cofactors, face_normals, unit

_CREASE = np.cos(np.radians(40))  # a profile that bends by more has an edge there

Piece = tuple[Geometry, Array, Sequence[float] | None]
"""A shape, the matrix that places it, and a linear colour that multiplies its own."""


def joined(pieces: Sequence[Piece], flat: bool) -> Geometry:
    """One shape. It has normals or colours if any piece does, and texture coordinates if all do."""
    smooth = not flat and any(shape.normals is not None for shape, _, _ in pieces)
    colored = any(shape.colors is not None or color is not None for shape, _, color in pieces)
    mapped = all(shape.uvs is not None for shape, _, _ in pieces)
    vertices, triangles, normals, uvs, colors, count = [], [], [], [], [], 0
    for shape, matrix, color in pieces:
        linear, faces, own = matrix[:3, :3], shape.triangles, shape.normals
        used = np.arange(len(shape.vertices))
        if smooth and own is None:
            used, faces, own = _with_face_normals(shape)
        volume = np.linalg.det(linear)
        vertices.append(shape.vertices[used] @ linear.T + matrix[:3, 3])
        triangles.append((faces[:, ::-1] if volume < 0 else faces) + count)
        count += len(used)
        if smooth:
            normals.append(unit(own @ cofactors(linear).T * (-1 if volume < 0 else 1)))
        if mapped and shape.uvs is not None:
            uvs.append(shape.uvs[used])
        if colored:
            given = np.ones((len(used), 4)) if shape.colors is None else shape.colors[used]
            colors.append(given * (*(color or (1, 1, 1)), 1))
    normal, uv, color_rows = (np.concatenate(each) if each else None for each in (normals, uvs, colors))
    return Geometry.of(np.concatenate(vertices), np.concatenate(triangles), normal, uv, colors=color_rows)


def _with_face_normals(shape: Geometry) -> tuple[Array, Array, Array]:
    """The vertices that a flat-shaded shape needs once it has normals, its triangles of those, and the normals."""
    facing = unit(face_normals(shape.vertices[shape.triangles].astype(float)))
    normals = np.zeros((len(shape.vertices), 3))
    normals[shape.triangles] = facing[:, None]
    if np.abs(normals[shape.triangles] - facing[:, None]).max(initial=0) < 1e-5:  # no corner is shared across an edge
        return np.arange(len(normals)), shape.triangles, normals
    return shape.triangles.ravel(), np.arange(shape.triangles.size).reshape(-1, 3), facing.repeat(3, 0)


def lathed(profile: Array, segments: int) -> Geometry:
    """A profile of (radius, y), from the bottom up, turned about +Y. It is smooth but for its sharp bends."""
    if len(profile):
        profile = profile[np.append(True, np.diff(profile, axis=0).any(1))]
    if len(profile) < 2 or profile[:, 0].min() < 0:
        raise ValueError("a lathe's profile is two or more different points (radius, y), with no radius below 0")
    outward = unit(np.diff(profile, axis=0)[:, ::-1] * (1, -1))
    rings = [(profile[0], outward[0])]
    for point, below, above in zip(profile[1:], outward, outward[1:], strict=False):
        rings += [(point, below + above)] if below @ above > _CREASE else [(point, below), (point, above)]
    rings.append((profile[-1], outward[-1]))
    points, slopes = np.array(rings[::-1]).swapaxes(0, 1)
    return shapes.lathe(points, slopes, segments)
