"""Hinges, welds, ropes and springs."""

import pytest
from bodies.yard import ball, crate, place, yard

from tain import Body, Collider, Hinge, Mesh, Parent, Rope, Spring, Transform, Weld, new_world


def plank(world, hinge):
    return world.spawn(Mesh.box(2, 0.1, 0.5), Transform((1, 0, 0)), Body(), hinge)


def test_a_hinge_stops_at_its_limit():
    world = new_world()
    flap = plank(world, Hinge(at=(0, 0, 0), axis=(0, 0, 1), limits=(-30, 10)))
    world.run(2)
    assert world.get(flap, Hinge).angle == pytest.approx(-30, abs=0.5)
    assert world.get(flap, Transform).rotation.z == pytest.approx(-30, abs=0.5)
    world.get(flap, Hinge).limits = (-60, 10)
    world.run(2)
    assert world.get(flap, Hinge).angle == pytest.approx(-60, abs=0.5)


def test_a_motor_turns_as_fast_as_its_torque_allows():
    world = new_world()
    hinge = world.get(plank(world, Hinge(at=(0, 0, 0), axis=(0, 0, 1), motor=45)), Hinge)
    world.run(1)
    assert hinge.angle == pytest.approx(45, abs=1)
    hinge.motor = 0
    world.run(2)
    assert hinge.angle == pytest.approx(45, abs=1)
    hinge.motor = -90
    world.run(0.5)
    assert hinge.angle == pytest.approx(0, abs=1.5)
    hinge.motor, hinge.torque = 45, 5  # and the plank's weight turns it with 9.81
    world.run(0.5)
    assert hinge.angle < -10


def test_a_cart_drives_on_its_wheels():
    world = yard()
    cart = world.spawn(Mesh.box(2, 0.3, 1), Transform((0, 0.5, 0)), Body(10))
    for x in (-0.8, 0.8):
        for z in (-0.55, 0.55):
            at = Transform((x, 0.5, z), (90, 0, 0))
            world.spawn(Mesh.cylinder(0.5, 0.2), at, Body(friction=1), Hinge(cart, axis=(0, 0, -1), motor=180))
    world.run(2)
    assert world.get(cart, Body).velocity == pytest.approx((1.571, 0, 0), abs=0.03)


def test_a_weld_holds_until_it_is_removed():
    world = new_world()
    first = world.spawn(Mesh.cube(), Transform((1, 2, 3), (10, 20, 30)), Weld())
    second = crate(world, (1.5, 2, 3), Weld(first))
    world.run(1)
    assert place(world, second) == pytest.approx((1.5, 2, 3), abs=0.005)
    assert world.get(first, Transform).rotation == pytest.approx((10, 20, 30), abs=0.2)
    world.remove(first, Weld)
    world.run(1)
    assert place(world, second) - place(world, first) == pytest.approx((0.5, 0, 0), abs=0.005)
    assert place(world, first).y < -2


def test_a_rope_is_slack_until_it_is_taut_and_can_be_wound_in():
    world = new_world()
    weight = ball(world, (0, -1, 0), Rope(at=(0, 0, 0), length=3))
    world.run(0.5)
    assert place(world, weight).y == pytest.approx(-1 - 9.81 / 8, abs=0.02)
    world.run(2)
    assert place(world, weight).y == pytest.approx(-3, abs=0.01)
    for _ in range(60):
        world.get(weight, Rope).length -= 1 / 60
        world.step()
    assert place(world, weight).y == pytest.approx(-2, abs=0.06)


def test_a_rope_tied_off_centre_turns_its_body():
    world = new_world()
    box = crate(world, (0, 0, 0), Rope(at=(0.5, 2, 0), end=(0.5, 0, 0)), drag=2, spin_drag=2)
    world.run(10)
    assert place(world, box) == pytest.approx((0.5, -0.5, 0), abs=0.02)


@pytest.mark.parametrize("joint", [Weld, Hinge, Rope, Spring])
def test_a_joint_follows_an_entity_that_is_no_body(joint):
    world = new_world()
    hook = world.spawn(Mesh.cube(0.5), Collider())
    load = crate(world, (0, -1, 0), joint(hook), drag=3)
    world.run(2)
    for _ in range(60):
        world.get(hook, Transform).x += 0.05
        world.step()
    world.run(5)
    assert place(world, load) == pytest.approx((3, -1.05, 0), abs=0.06)


def test_a_door_may_overlap_the_frame_that_it_is_hinged_to():
    world = new_world()
    frame = world.spawn(Mesh.box(0.4, 2, 0.4), Collider())
    door = plank(world, Hinge(frame, at=(0, 0, 0), motor=90))
    world.run(1)
    assert place(world, door) == pytest.approx((0, 0, -1), abs=0.03)


def test_a_joint_to_a_part_of_a_body_pulls_on_that_body():
    world = new_world()
    beam = plank(world, Hinge(axis=(0, 0, 1), limits=(-20, 20)))
    ball(world, (1.9, -1, 0), Rope(world.spawn(Transform((0.9, 0, 0)), Parent(beam))), radius=0.1)
    world.run(1)
    assert world.get(beam, Hinge).angle == pytest.approx(-20, abs=1)


@pytest.mark.parametrize("joint", [Weld, Hinge, Rope, Spring])
@pytest.mark.parametrize("holder", [lambda: [Transform()], lambda: [Weld()]])
@pytest.mark.parametrize("steps", [0, 120])
def test_a_body_is_free_once_its_holder_is_despawned(joint, holder, steps):
    world = new_world()
    hook = world.spawn(*holder())
    load = crate(world, (0, -2, 0), joint(hook))
    world.step(steps)
    world.despawn(hook)
    world.run(1)
    assert place(world, load).y < -6


def test_setting_where_a_rope_hangs_fastens_it_anew():
    world = new_world()
    weight = ball(world, (0, -1, 0), Rope(at=(0, 0, 0)), drag=2)
    world.run(1)
    world.get(weight, Rope).at = (3, 3, 0)
    world.run(12)
    assert place(world, weight) == pytest.approx((3, -2, 0), abs=0.02)
