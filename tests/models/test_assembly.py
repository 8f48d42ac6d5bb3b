import numpy as np
import pytest

from tain import Mesh, Transform


def volume(mesh):
    return np.linalg.det(mesh.vertices[mesh.triangles].astype(float)).sum() / 6


def face_normals(mesh):
    a, b, c = mesh.vertices[mesh.triangles].swapaxes(0, 1)
    crosses = np.cross(b - a, c - a)
    return crosses / np.linalg.norm(crosses, axis=1, keepdims=True)


def test_a_lathe_faces_outward_and_keeps_its_edges():
    drum = Mesh.lathe([(0, 0), (1, 0), (1, 0), (1, 2), (0, 2)], 256)
    assert volume(drum) == pytest.approx(2 * np.pi, rel=1e-3)
    assert (drum.normals[drum.triangles] * face_normals(drum)[:, None]).sum(2).min() > 0.999


def test_a_gentle_profile_is_smooth():
    turns = np.linspace(0, np.pi, 17)
    ball = Mesh.lathe(np.column_stack([np.sin(turns), -np.cos(turns)]))
    assert (ball.normals * ball.vertices).sum(1).min() > 0.99


def test_parts_are_moved_by_each_transform_in_turn():
    mesh = Mesh.joined([Mesh.cube(), (Mesh.cube(), Transform((2, 0, 0)), Transform(rotation=(0, 90, 0)))])
    assert np.allclose([mesh.vertices.min(0), mesh.vertices.max(0)], [(-0.5, -0.5, -2.5), (0.5, 0.5, 0.5)])
    assert mesh.normals is None and mesh.uvs is not None


def test_flat_and_smooth_parts_keep_their_shading_when_mirrored_and_stretched():
    corners = [(0, 1, 0), (-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, -1)]
    pyramid = Mesh(corners, [(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 1)])
    odd = Transform(rotation=(20, 30, 40), scale=(-1, 3, 2))
    mesh = Mesh.joined((part, odd) for part in (pyramid, Mesh.cube(), Mesh.sphere(1, 128)))
    assert volume(mesh) == pytest.approx(6 * (4 / 3 + 1 + 4 / 3 * np.pi), rel=2e-3)
    assert (mesh.normals[mesh.triangles] * face_normals(mesh)[:, None]).sum(2).min() > 0.99
    assert Mesh.joined([Mesh.sphere()], flat=True).normals is None


def test_colours_multiply():
    mesh = Mesh.joined([(Mesh.joined([(Mesh.quad(), "yellow"), Mesh.quad()]), "cyan")])
    assert mesh.geometry.colors.tolist() == [[0, 1, 0, 1]] * 4 + [[0, 1, 1, 1]] * 4


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Mesh.joined([]), "at least one"),
        (lambda: Mesh.joined([(Transform(), Mesh.cube())]), "starts with one"),
        (lambda: Mesh.joined([(Mesh.cube(), 3)]), "Transform or colour"),
        (lambda: Mesh.lathe([(1, 0), (1, 0)]), "two or more"),
        (lambda: Mesh.joined([Mesh.sphere(1, 128)] * 10_000), "Mesh.joined: .* past the limit"),
        (lambda: Mesh.lathe(np.linspace((1, 0), (2, 1), 10_000), 1024), "Mesh.lathe: .* past the limit"),
        (lambda: Mesh.joined(Mesh.cube()), "Mesh.joined: expected a list"),
        (lambda: Mesh.lathe([]), "two or more"),
        (lambda: Mesh.lathe([(1, 0), (-1, 1)]), "below 0"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        make()
