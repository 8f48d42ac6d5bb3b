"""`Spin`, `Orbit` and `Bounce`."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tain import Bounce, Orbit, Spin, Transform, new_world


def spawned(world, *components):
    return world.get(world.spawn(*components), Transform)


@pytest.mark.parametrize("gap", [0, 1, 9])
def test_spin_agrees_with_scipy_and_leaves_others_alone(gap):
    world, generator, cases, still = new_world(), np.random.default_rng(gap), [], []
    for _ in range(20):
        speed, axis = generator.uniform(-400, 400), generator.normal(size=3)
        transform = spawned(world, Transform(rotation=generator.uniform(-180, 180, 3)), Spin(speed, axis))
        turn = Rotation.from_rotvec(axis / np.linalg.norm(axis) * speed * 1.5, degrees=True)
        cases.append((transform, turn.as_matrix() @ transform.world_matrix[:3, :3]))
        still += [spawned(world, Transform(rotation=(100, 0, 0))) for _ in range(gap)]
    world.run(1.5)
    assert all(np.allclose(transform.world_matrix[:3, :3], expected) for transform, expected in cases)
    assert all(transform.rotation == (100, 0, 0) for transform in still)


def test_spin_follows_changes_removal_and_growth():
    world, spin = new_world(), Spin(10)
    first, middle, last = (world.spawn(each) for each in (spin, Spin(10), Spin(10)))
    world.run(1)
    for _ in range(100):
        world.spawn(Transform())
    world.run(1)
    spin.speed = 30
    world.remove(middle, Spin)
    world.run(1)
    assert [world.get(each, Transform).rotation.y for each in (first, middle, last)] == pytest.approx([50, 20, 30])


def test_orbit_is_on_its_circle_from_the_start():
    world = new_world()
    transform = spawned(world, Orbit((1, 2, 3), radius=2, speed=45, phase=90))
    assert transform.position == pytest.approx((1, 2, 1))
    world.run(2)
    assert transform.position == pytest.approx((-1, 2, 3))
    assert spawned(world, Orbit((1, 2, 3), 2, 45, 90)).position == pytest.approx((-1, 2, 3))


def test_a_new_speed_does_not_jump_and_a_new_radius_keeps_the_angle():
    world, orbit = new_world(), Orbit(speed=90)
    transform = spawned(world, orbit)
    world.run(1)
    orbit.speed, orbit.radius = 180, 2
    assert transform.position == pytest.approx((0, 0, -2))
    world.run(0.5)
    assert transform.position == pytest.approx((-2, 0, 0))


def test_bounce_lifts_what_others_move_and_lets_go_when_removed():
    world, transform = new_world(), Transform((0, 5, 0))
    entity = world.spawn(transform, Bounce(2, period=3))
    world.run(1)
    assert transform.y == pytest.approx(5 + 2 * math.sin(math.pi / 3))
    transform.y += 1
    world.run(3.5)
    assert transform.y == pytest.approx(8)
    world.add(entity, Bounce(4, period=3))
    assert transform.y == pytest.approx(10)
    world.remove(entity, Bounce)
    assert transform.y == pytest.approx(6)


@pytest.mark.parametrize("order", [1, -1])
def test_orbit_and_bounce_together(order):
    world = new_world()
    world.run(1)
    transform = spawned(world, *[Orbit((0, 3, 0), speed=90), Bounce()][::order])
    assert transform.position == pytest.approx((0, 4, -1))
    world.run(1)
    assert transform.position == pytest.approx((-1, 3, 0))


def test_replacing_the_transform_keeps_the_motion_right():
    world = new_world()
    bouncer, both = world.spawn(Bounce()), world.spawn(Bounce(), Orbit(speed=90))
    world.run(1)
    for entity in (bouncer, both):
        world.add(entity, Transform((0, 5, 0)))
    assert world.get(both, Transform).position == pytest.approx((0, 1, -1))
    world.run(1)
    assert world.get(bouncer, Transform).y == pytest.approx(5)


def test_things_spin_each_about_its_own_axis_as_more_join():
    world, pairs = new_world(), []
    for axis in ((0, 1, 0), (1, 0, 0), (0, 0, -1), (1, 2, 3)):
        spun = world.spawn(Transform(rotation=(20, 30, 40)), Spin(speed=600, axis=axis))
        pairs.append((axis, world.get(spun, Transform)))
        before = [(its_axis, body.forward, body.up) for its_axis, body in pairs]
        world.step()
        for (its_axis, *directions), (_, body) in zip(before, pairs, strict=True):
            pole = np.array(its_axis) / np.linalg.norm(its_axis)
            for old, new in zip(map(np.array, directions), (body.forward, body.up), strict=True):
                along, angle = pole * (pole @ old), np.radians(10)
                assert np.allclose(new, along + (old - along) * np.cos(angle) + np.cross(pole, old) * np.sin(angle))
