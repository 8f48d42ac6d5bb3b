"""Bodies against the formulas of school physics."""

import math

import pytest
from bodies.yard import ball, crate, place, yard

from tain import Body, Collider, Gravity, Hinge, Mesh, Rope, Spring, Transform, Vec3, new_world

G = 9.81


def period(world, measure, seconds):
    """The mean time between a measure's upward crossings of zero."""
    crossings, last = [], measure()
    for _ in range(round(seconds * 60)):
        world.step()
        now = measure()
        if last < 0 <= now:
            crossings.append(world.time - now / (now - last) / 60)
        last = now
    return (crossings[-1] - crossings[0]) / (len(crossings) - 1)


@pytest.mark.parametrize("mass", [0.01, 1, 1000])
def test_free_fall(mass):
    world = new_world()
    stone = world.spawn(Mesh.cube(), Body(mass))
    world.run(2)
    assert world.get(stone, Body).velocity == pytest.approx((0, -2 * G, 0), rel=1e-4)
    assert place(world, stone) == pytest.approx((0, -2 * G, 0), rel=0.003)


@pytest.mark.parametrize(("scale", "steps"), [(0.25, 240), (4, 15), (60, 1)])
def test_a_fall_follows_the_time_scale(scale, steps):
    world = new_world()
    stone, world.time_scale = crate(world, (0, 0, 0)), scale
    world.step(steps)
    assert place(world, stone).y == pytest.approx(-G / 2, rel=0.005)


def test_gravity_is_any_vector_and_wakes_what_rests():
    world = yard()
    box = crate(world)
    world.run(2)
    assert world.get(box, Body).asleep
    world.spawn(Gravity((1, 2, 0)))
    world.run(1)
    assert world.get(box, Body).velocity == pytest.approx((1, 2, 0), abs=0.02)


@pytest.mark.parametrize("joint", [lambda: Hinge(at=(0, 0, 0), axis=(0, 0, 1)), lambda: Rope(at=(0, 0, 0))])
@pytest.mark.parametrize(("length", "degrees"), [(1, 1), (2, 10)])
def test_a_pendulums_period(joint, length, degrees):
    world, angle = new_world(), math.radians(degrees)
    bob = ball(world, (length * math.sin(angle), -length * math.cos(angle), 0), joint(), radius=0.02)
    expected = 2 * math.pi * math.sqrt(length / G) * (1 + angle**2 / 16)
    assert period(world, lambda: place(world, bob).x, 10) == pytest.approx(expected, rel=0.003)


def test_a_hinged_rod_swings_as_its_inertia_says():
    world = new_world()
    start = Transform((math.sin(0.1), -math.cos(0.1), 0), (0, 0, math.degrees(0.1)))
    rod = world.spawn(Mesh.box(0.02, 2, 0.02), start, Body(), Hinge(at=(0, 0, 0), axis=(0, 0, 1)))
    expected = 2 * math.pi * math.sqrt(2 * 2 / (3 * G))
    assert period(world, lambda: place(world, rod).x, 10) == pytest.approx(expected, rel=0.003)


def test_a_springs_period_and_stretch():
    world = new_world()
    weight = ball(world, (0, -1, 0), Spring(at=(0, 0, 0), stiffness=50, damping=0), mass=2)
    rest = -1 - 2 * G / 50
    assert period(world, lambda: place(world, weight).y - rest, 5) == pytest.approx(2 * math.pi / 5, rel=0.005)
    world.get(weight, Spring).damping = 20
    world.run(4)
    assert place(world, weight).y == pytest.approx(rest, abs=0.003)


@pytest.mark.parametrize("bounciness", [0, 0.5, 1])
@pytest.mark.parametrize("speed", [4, 100])
def test_momentum_in_a_collision(bounciness, speed):
    world = new_world()
    world.spawn(Gravity((0, 0, 0)))
    light = ball(world, (-3, 0, 0), mass=1, velocity=(speed, 0, 0), bounciness=bounciness)
    heavy = ball(world, (0, 0, 0), mass=3)
    world.run(1)
    first, second = (world.get(each, Body).velocity for each in (light, heavy))
    assert first + second * 3 == pytest.approx((speed, 0, 0), abs=1e-3 * speed)
    assert second.x - first.x == pytest.approx(bounciness * speed, abs=0.02 * speed)


@pytest.mark.parametrize("friction", [0.2, 0.5, 0.8])
@pytest.mark.parametrize("shape", ["box", "mesh"])
@pytest.mark.parametrize("extra", [-1, 1, 10])
def test_the_angle_at_which_a_box_slides(friction, shape, extra):
    world, degrees = new_world(), math.degrees(math.atan(friction)) + extra
    slope = Transform(rotation=(0, 0, degrees))
    world.spawn(Mesh.plane(60, 10), slope, Collider(shape))
    box = world.spawn(Mesh.box(1, 0.2, 1), Transform(slope.up * 0.1, slope.rotation), Body(friction=friction))
    world.run(2)
    angle = math.radians(degrees)
    expected = max(2 * G * (math.sin(angle) - friction * math.cos(angle)), 0)
    assert world.get(box, Body).velocity.length == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(("mesh", "share"), [(Mesh.sphere, 5 / 7), (Mesh.cylinder, 2 / 3)])
def test_round_things_roll_down_a_slope(mesh, share):
    world, slope = new_world(), Transform(rotation=(0, 0, 15))
    world.spawn(Mesh.plane(60, 10), slope, Collider())
    wheel = world.spawn(mesh(), Transform(slope.up * 0.5, (90, 0, 0)), Body())
    world.run(2)
    assert world.get(wheel, Body).velocity.length == pytest.approx(2 * share * G * math.sin(math.radians(15)), rel=0.01)


def test_a_bounce_reaches_the_square_of_bounciness():
    world = yard()
    toy, heights = ball(world, (0, 4.5, 0), bounciness=0.7), []
    world.run(1)
    for _ in range(60):
        world.step()
        heights.append(place(world, toy).y - 0.5)
    assert max(heights) == pytest.approx(4 * 0.7**2, rel=0.05)


def test_there_is_no_drag_unless_asked_for():
    world = new_world()
    world.spawn(Gravity((0, 0, 0)))
    drifting = crate(world, (0, 0, 0), velocity=(0.01, 0, 0), spin=(0, 2, 0))
    braked = crate(world, (0, 9, 0), velocity=(1, 0, 0), spin=(0, 90, 0), drag=1, spin_drag=2)
    world.run(2)
    assert place(world, drifting).x == pytest.approx(0.02, rel=1e-3)
    assert world.get(drifting, Transform).rotation.y == pytest.approx(4, rel=1e-3)
    assert world.get(braked, Body).velocity.x == pytest.approx(math.exp(-2), rel=0.03)
    assert world.get(braked, Body).spin.y == pytest.approx(90 * math.exp(-4), rel=0.08)


def test_a_push_off_centre_turns_a_body():
    world = new_world()
    world.spawn(Gravity((0, 0, 0)))
    body = world.get(crate(world, (10, 0, 0), mass=6), Body)  # whose inertia is 1
    body.push((0, 0, -3), at=(10.5, 0, 0))
    assert body.velocity == Vec3(0, 0, -0.5)
    world.step()
    assert body.spin == pytest.approx((0, math.degrees(1.5), 0), abs=0.01)
