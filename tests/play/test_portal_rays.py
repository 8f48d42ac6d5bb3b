"""Rays and picking go through portals."""

import numpy as np
import pytest

from tain import (
    Camera,
    Character,
    Material,
    Mesh,
    Mirror,
    Parent,
    Portal,
    Transform,
    World,
    pick,
    ray_legs,
    ray_path,
    raycast,
    to_screen,
)


@pytest.fixture
def world():
    """A door flush with a wall at z = -4, which leads out along +X from (20, 0, 0) at half the size."""
    world = World()
    world.spawn(Mesh.box(9, 9, 1), Transform((0, 0, -4.5)), name="wall")
    world.spawn(Mesh.quad(2, 2), Portal("exit"), Transform((0, 0, -4)), name="door")
    pose = Transform((20, 0, 0), rotation=(0, 90, 0), scale=0.5)
    world.spawn(Mesh.quad(9, 9), Material(double_sided=True), pose, name="exit")
    world.spawn(Mesh.cube(2), Transform((24, 0, 0)), name="crate")
    return world


def test_a_ray_goes_on_from_the_partner(world):
    hit = raycast(world, (0.5, 0.2, 0), (0, 0, -1), 1)
    assert (hit.entity, hit.portals, hit.mirrors) == (world.entity("crate"), (world.entity("door"),), ())
    assert hit.distance == pytest.approx(7, abs=1e-9)
    assert np.allclose(hit.path, [(0.5, 0.2, 0), (0.5, 0.2, -4), (20, 0.1, 0.25), (23, 0.1, 0.25)])
    assert hit.legs == (hit.path[:2], hit.path[2:]) == ray_legs(world, (0.5, 0.2, 0), (0, 0, -1), 1)
    assert raycast(world, (0.5, 0.2, 0), (0, 0, -1), 1, max_distance=6.9) is None


def test_a_portal_takes_a_bounce_and_stops_a_ray_without_a_partner(world):
    assert raycast(world, (0, 0, 0), (0, 0, -1)).entity == world.entity("door")
    world.despawn("exit")
    assert raycast(world, (0, 0, 0), (0, 0, -1), 5).entity == world.entity("door")


def test_the_back_of_a_portal_leads_nowhere(world):
    world.add("door", Material(double_sided=True))
    assert raycast(world, (0, 0, -9), (0, 0, 1), 5, ignore="wall").entity == world.entity("door")


def test_a_path_into_the_open_is_as_long_as_asked(world):
    world.despawn("crate")
    assert np.allclose(ray_path(world, (0, 0, 0), (0, 0, -1), 1, max_distance=10)[-2:], [(20, 0, 0), (26, 0, 0)])


def test_mirrors_and_portals_mix(world):
    world.add("crate", Mirror())
    world.add("exit", Portal("door"))
    target = world.spawn(Mesh.cube(), Transform((0, 0, 2.5)))
    hit = raycast(world, (0, 0, 0), (0, 0, -1), 3)
    assert (hit.entity, len(hit.portals), len(hit.mirrors), hit.distance) == (target, 2, 1, pytest.approx(16))


@pytest.mark.parametrize("z", [0, -3.99])
def test_what_is_seen_in_a_portal_is_picked_however_near_that_is(world, z):
    world.spawn(Camera(), Transform((0, 0, z)))
    width, height = world.input.window_size
    assert pick(world, (width / 2, height / 2)).entity == world.entity("crate")


def test_a_child_camera_that_is_through_first_picks_from_where_it_looks(world):
    player = world.spawn(Character(), Transform((0, -0.5, -3.8)))
    world.spawn(Camera(), Transform((0, 0.5, -0.6)), Parent(player))
    middle = np.divide(world.input.window_size, 2)
    hit = pick(world, middle)
    assert (hit.entity, hit.portals) == (world.entity("crate"), ())
    assert to_screen(world, (24, 0, 0)) == pytest.approx(middle)
    assert to_screen(world, (24, 1, 1))[0] > middle[0] and to_screen(world, (24, 1, 1))[1] < middle[1]
    assert to_screen(world, (0, 0, -9)) is None
