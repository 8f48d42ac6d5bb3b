"""How a follow camera copes with what comes between it and its target."""

import numpy as np
import pytest
from pytest import approx

from tain import Character, Collider, FollowCamera, Mesh, Parent, Transform, new_world, raycast

SHAPES = pytest.mark.parametrize("shape", ["box", "mesh"])


def street(speed=4):
    world = new_world()
    world.spawn(Mesh.plane(60, 60), Collider())
    world.spawn(Character(speed, move=(1, 0, 0)), Transform((-7, 0, 0)), name="player")
    world.spawn(FollowCamera("player", height=1.5), name="camera")
    return world


def distances(world, steps, in_view=False):
    found = []
    for _ in range(steps):
        world.step()
        eyes = world.get("player", Transform).position + (0, 1.5, 0)  # noqa: RUF005
        way = world.get("camera", Transform).position - eyes
        assert not (in_view and raycast(world, eyes, way, max_distance=way.length))
        found.append(way.length)
    return np.array(found)


@pytest.mark.parametrize("shape", ["box", "capsule", "mesh"])
@pytest.mark.parametrize(
    "mesh", [Mesh.cylinder(0.05, 6), Mesh.cylinder(0.15, 6), Mesh.box(3, 0.2, 0.2), Mesh.cube(0.3)]
)
def test_takes_no_notice_of_thin_things(shape, mesh):
    world = street()
    for x in (-4, -2.5, -1):
        world.spawn(mesh, Transform((x, 2.2, 2)), Collider(shape))
    assert distances(world, 120).min() > 5.99


def test_takes_no_notice_of_poles_that_are_parts_of_one_mesh_collider():
    world = street()
    fence = world.spawn(Collider("mesh"))
    for x in range(-5, 0):
        world.spawn(Mesh.box(0.1, 6, 0.1), Transform((x, 3, 2)), Parent(fence))
    assert distances(world, 120).min() > 5.99


@SHAPES
@pytest.mark.parametrize("plank", [4, 0.2])
@pytest.mark.parametrize("speed", [3, 8])
def test_eases_in_ahead_of_a_wall_and_out_after_it(shape, plank, speed):
    world = street(speed)
    for x in np.arange(-2, 2, plank):
        world.spawn(Mesh.box(plank, 6, 0.1), Transform((x + plank / 2, 3, 2)), Collider(shape))
    found = distances(world, 840 // speed, in_view=True)
    assert found.min() < 2 and found[-1] > 5.5
    assert np.abs(np.diff(found)).max() < 0.35


@SHAPES
def test_eases_in_ahead_of_a_wall_that_drives_by(shape):
    world = street(0)
    wall = world.get(world.spawn(Mesh.box(4, 6, 0.3), Transform((-14, 3, 2)), Collider(shape)), Transform)
    world.add_system(lambda world, dt: setattr(wall, "x", wall.x + 5 * dt))
    found = distances(world, 120, in_view=True)
    assert found.min() < 2 and np.abs(np.diff(found)).max() < 0.35


def test_eases_in_as_it_is_turned_toward_a_wall():
    world = street(0)
    world.spawn(Mesh.box(0.3, 6, 2), Transform((-5, 3, 0)), Collider())
    world.add_system(lambda world, dt: setattr(rig := world.get("camera", FollowCamera), "yaw", rig.yaw + 90 * dt))
    found = distances(world, 60, in_view=True)
    assert found.min() < 2 and np.abs(np.diff(found)).max() < 0.35


def test_stays_above_ground_of_small_triangles():
    world = new_world()
    world.spawn(Mesh.sphere(6, 128), Transform((0, -6, 0)), Collider("mesh"))
    world.spawn(Character(), name="player")
    world.spawn(FollowCamera("player", height=1.5, pitch=60), name="camera")
    world.step(5)
    assert world.get("camera", Transform).position.distance((0, -6, 0)) == approx(6.2, abs=0.02)
