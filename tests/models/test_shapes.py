from collections import Counter
from math import pi

import numpy as np
import pytest

from tain import LimitError, Mesh, Vec3


def volume(mesh):
    a, b, c = mesh.vertices[mesh.triangles].astype(float).transpose(1, 0, 2)
    return (a * np.cross(b, c)).sum() / 6


def is_closed(mesh):
    welded = np.unique(mesh.vertices.round(5) + 0.0, axis=0, return_inverse=True)[1].ravel()[mesh.triangles]
    edges = Counter(zip(welded.ravel(), np.roll(welded, 1, 1).ravel(), strict=True))
    return all(edges[b, a] == count for (a, b), count in edges.items())


@pytest.mark.parametrize(
    ("mesh", "corner", "expected"),
    [
        (Mesh.cylinder(0.5, 3), (0.5, 1.5, 0.5), pi * 0.25 * 3),
        (Mesh.cone(2, 3), (2, 1.5, 2), pi * 4),
        (Mesh.capsule(0.5, 3), (0.5, 1.5, 0.5), pi * 0.25 * 2 + pi / 6),
        (Mesh.capsule(1, 2), (1, 1, 1), 4 / 3 * pi),
        (Mesh.torus(2, 0.5), (2.25, 0.25, 2.25), 2 * pi * 2 * pi * 0.25**2),
    ],
)
def test_shapes_are_closed_centred_and_face_outward(mesh, corner, expected):
    assert is_closed(mesh)
    assert volume(mesh) == pytest.approx(expected, rel=0.015)
    assert mesh.geometry.bounds == pytest.approx(np.array([np.negative(corner), corner]), abs=1e-6)
    a, b, c = mesh.vertices[mesh.triangles].transpose(1, 0, 2)
    facing = np.cross(b - a, c - a)
    facing /= np.linalg.norm(facing, axis=1, keepdims=True)
    assert ((mesh.normals[mesh.triangles] * facing[:, None]).sum(2) > 0.98).all()


def test_bad_sizes_are_named():
    with pytest.raises(ValueError, match="includes its ends"):
        Mesh.capsule(1, 1.5)
    with pytest.raises(ValueError, match="thickness"):
        Mesh.torus(1, 0)
    with pytest.raises(LimitError, match="segments"):
        Mesh.cone(segments=10**9)
    with pytest.raises(ValueError, match="points is NaN"):
        Mesh.line([(0, 0, 0), (0, np.nan, 0)])


def test_a_line_is_a_closed_tube_from_end_to_end():
    mesh = Mesh.line([Vec3(0, 1, 0), Vec3(0, 3, 0)], width=0.2)
    assert is_closed(mesh)
    assert mesh.geometry.bounds[:, 1].tolist() == [1, 3]
    assert np.hypot(*mesh.vertices[:, ::2].T).max() == pytest.approx(0.1)
    assert volume(mesh) > 0.8 * pi * 0.1**2 * 2


def test_a_line_takes_repeated_points_and_turns_straight_back():
    path = [(0, 0, 0), (1, 2, 3), (0, 0, 0)]
    assert Mesh.line([path[0], *path[:2], *path[1:]]) == Mesh.line(path)
    assert is_closed(Mesh.line(path))
    for points in ([], [(1, 1, 1)], [(1, 1, 1)] * 3):
        assert len(Mesh.line(points).triangles) == 0
