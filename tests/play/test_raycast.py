"""Rays through meshes and mirrors."""

import math

import numpy as np
import pytest
from pytest import approx

from tain import Hidden, Material, Mesh, Mirror, NotFoundError, Parent, Transform, World, ray_path, raycast
from tain.assets.geometry import Geometry
from tain.components.mesh import Skin


def test_meets_the_nearest_front_face_whatever_the_directions_length():
    world = World()
    assert raycast(world, (0, 0, 0), (0, 0, -1)) is None
    world.spawn(Mesh.cube(2), Transform((0, 0, -9)))
    near = world.spawn(Mesh.cube(2), Transform((0, 0, -5)))
    for length in (1e-200, 1, 1e200):
        hit = raycast(world, (0.2, 0.1, 0), (0, 0, -length))
        assert (hit.entity, hit.normal, hit.distance, hit.mirrors) == (near, (0, 0, 1), approx(4), ())
        assert hit.path == ((0.2, 0.1, 0), hit.point) and hit.point == approx((0.2, 0.1, -4))
    assert raycast(world, (0, 0, 0), (0, 0, 1)) is None
    assert raycast(world, (0, 0, -5), (0, 0, -1)).point.z == approx(-8)


def test_meets_backs_only_where_double_sided():
    world = World()
    quad = world.spawn(Mesh.quad(), Material())
    assert raycast(world, (0, 0, -1), (0, 0, 1)) is None
    world.get(quad, Material).double_sided = True
    assert raycast(world, (0, 0, -1), (0, 0, 1)).normal == (0, 0, -1)


def test_follows_every_change_at_once():
    world = World()
    parent = world.spawn(Transform())
    cube = world.spawn(Mesh.cube(), Parent(parent))

    def height():
        hit = raycast(world, (0, 9, 0), (0, -1, 0))
        return hit and hit.point.y

    assert height() == approx(0.5) and raycast(world, (0, 9, 0), (0, -1, 0)).root == parent
    world.get(parent, Transform).y = 2
    assert height() == approx(2.5)
    world.add(cube, Mesh.cube(4))
    assert height() == approx(4)
    world.add(parent, Hidden())
    assert height() is None
    world.remove(parent, Hidden)
    assert height() == approx(4)
    world.despawn(cube)
    assert height() is None


@pytest.mark.parametrize("mesh", [Mesh.cube(2), Mesh.sphere(1)])
@pytest.mark.parametrize("scale", [(-1, 1, 1), (-2, -2, -3), (-1, -1, 0.5), (1, 1, 0)])
def test_no_scale_turns_a_mesh_inside_out(mesh, scale):
    world = World()
    world.spawn(mesh, Transform(scale=scale))
    hit = raycast(world, (0.001, 0.001, 9), (0, 0, -1))
    assert hit.point.z == approx(abs(scale[2]), abs=0.01) and hit.normal.z > 0.98


def test_no_ray_slips_through_an_edge_or_a_corner():
    world, ball, rng = World(), Mesh.sphere(1, 48), np.random.default_rng(0)
    entity = world.spawn(ball, Transform((300, -20, 7), (10, 20, 30), (1, 2, 3)))
    matrix = world.get(entity, Transform).world_matrix
    corners = ball.vertices[ball.triangles[rng.choice(len(ball.triangles), 300)]].astype(float)
    for local in (*corners[:, 0], *(corners[:, 0] + corners[:, 1]) / 2):
        target, origin = (matrix @ (*local, 1))[:3], (matrix @ (*(3 * local + rng.uniform(-0.5, 0.5, 3)), 1))[:3]
        assert raycast(world, origin, target - origin).point == approx(tuple(target), abs=1e-6)


def test_no_ray_slips_between_two_tiles():
    world = World()
    for x in range(20):
        world.spawn(Mesh.plane(0.7, 1), Transform((0.7 * x, 0, 0)))
    assert all(raycast(world, (0.7 * x + 0.35, 1, 0), (0, -1, 0)) for x in range(19))


def test_agrees_with_solving_for_every_triangle():
    world, rng = World(), np.random.default_rng(1)
    soup = Mesh(rng.uniform(-5, 5, (9000, 1, 3)) + rng.normal(0, 0.15, (9000, 3, 3)), np.arange(27000))
    world.spawn(soup)
    a, b, c = soup.vertices[soup.triangles].astype(float).transpose(1, 0, 2)
    hits = 0
    for origin, way in rng.uniform(-5, 5, (40, 2, 3)):
        way /= np.linalg.norm(way)
        u, v, t = np.linalg.solve(np.stack([b - a, c - a, 0 * a - way], 2), (origin - a)[..., None])[..., 0].T
        met = t[(u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0) & (np.cross(b - a, c - a) @ way < 0)]
        hit = raycast(world, origin, way)
        assert (hit and hit.distance) == (approx(met.min()) if len(met) else None)
        hits += hit is not None
    assert 5 < hits < 40


def test_meets_a_skinned_mesh_where_its_joints_have_put_it():
    world, quad = World(), Mesh.quad(2, 2)
    joints = [world.spawn(Transform()) for _ in range(2)]
    upper = [[int(y > 0), 0, 0, 0] for _, y, _ in quad.vertices]
    geometry = Geometry.of(quad.vertices, quad.triangles, joints=upper, weights=[(1, 0, 0, 0)] * 4)
    world.spawn(Mesh.of(geometry), Skin(joints, [np.eye(4)] * 2), Transform((50, 0, 0)))
    assert raycast(world, (0, 2, 5), (0, 0, -1)) is None
    world.get(joints[1], Transform).position = (0, 2, -4)
    assert raycast(world, (0, 2, 5), (0, 0, -1)).point == approx((0, 2, -3))


@pytest.fixture
def periscope():
    world = World()
    world.spawn(Mesh.quad(), Mirror(), Transform((0, 0, -2), (0, 45, 0)), name="first")
    world.spawn(Mesh.quad(), Mirror(), Transform((3, 0, -2), (0, -135, 0)), name="second")
    world.spawn(Mesh.cube(), Transform((3, 0, -6.5)), name="target")
    return world


def test_follows_as_many_mirrors_as_it_is_allowed(periscope):
    hits = [raycast(periscope, (0, 0, 0), (0, 0, -1), bounces) for bounces in range(4)]
    assert [periscope.name(hit.entity) for hit in hits] == ["first", "second", "target", "target"]
    assert np.array(hits[2].path) == approx(np.array([(0, 0, 0), (0, 0, -2), (3, 0, -2), (3, 0, -6)]), abs=1e-8)
    assert hits[2].mirrors == (hits[0].entity, hits[1].entity) and hits[2].distance == approx(9)


def test_max_distance_and_ignore_hold_along_the_whole_path(periscope):
    ray = (periscope, (0, 0, 0), (0, 0, -1), 5)
    assert raycast(*ray, max_distance=9.01) and not raycast(*ray, max_distance=8.99)
    assert ray_path(*ray, max_distance=7)[-1] == approx((3, 0, -4))
    assert ray_path(*ray) == raycast(*ray).path
    periscope.spawn(Mesh.cube(), Parent("target"), Transform((0, 0, 2)))
    assert raycast(*ray, ignore="target") is None
    assert ray_path(*ray, ignore=["first"]) == ((0, 0, 0), (0, 0, -100))
    with pytest.raises(NotFoundError, match="Did you mean 'target'"):
        raycast(*ray, ignore="targte")


@pytest.mark.parametrize("direction", [(1, 1, 1), (1, 1, 0), (0.3, 0.7, -0.2)])
def test_never_leaks_from_a_box_of_mirrors_even_at_its_corners(direction):
    world = World()
    world.spawn(Mesh.cube(2), Mirror(), Material(double_sided=True))
    hit = raycast(world, (0, 0, 0), direction, 200)
    assert len(hit.mirrors) == 200 and np.abs(hit.path).max() < 1 + 1e-6 and hit.distance > 100


def test_a_mirror_wins_over_the_wall_that_it_lies_flat_on():
    world = World()
    world.spawn(Mesh.box(5, 5, 0.2), Transform((0, 0, -0.1)))
    mirror = world.spawn(Mesh.quad(), Mirror())
    assert raycast(world, (0, 0, 3), (0.1, 0, -1)).entity == mirror


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"direction": (0, 0, 0)}, "points nowhere"),
        ({"origin": (0, math.nan, 0)}, "origin.*finite"),
        ({"bounces": -1}, "bounces.*at least 0"),
        ({"bounces": 10**9}, "limit"),
        ({"max_distance": math.nan}, "max_distance"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        raycast(World(), **{"origin": (0, 0, 0), "direction": (1, 0, 0), **arguments})
