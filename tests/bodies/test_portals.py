"""Bodies go through portals."""

import pytest
from bodies.yard import ball, crate, events_over, place, yard

from tain import (
    Body,
    Character,
    Collided,
    Collider,
    Gravity,
    Hinge,
    Mesh,
    Parent,
    Portal,
    Rope,
    Teleported,
    Transform,
    Weld,
    new_world,
)


def walls(world, shape="box", way_back=True, scale=1):
    """One portal faces +Z from a wall at z = 0. The other faces +X from a wall at x = 50."""
    level = [Parent(world.spawn(Collider("mesh")))] if shape == "mesh" else [Collider()]
    world.spawn(Mesh.box(20, 20, 1), Transform((0, 0, -0.51)), *level)
    world.spawn(Mesh.box(1, 20, 20), Transform((49.49, 0, 0)), *level)
    world.spawn(Mesh.plane(200, 200), Transform((0, -1, 0)), *level)
    world.spawn(Mesh.quad(2, 2), Transform((50, 0, 0), (0, 90, 0), scale), *[Portal("in")] * way_back, name="out")
    return world.spawn(Mesh.quad(2, 2), Portal("out"), name="in")


@pytest.mark.parametrize("shape", ["box", "mesh"])
@pytest.mark.parametrize("way_back", [True, False])
@pytest.mark.parametrize("speed", [1, 8, 100])
@pytest.mark.parametrize("time_scale", [1, 5])
def test_a_body_keeps_its_speed_and_spin(shape, way_back, speed, time_scale):
    world = new_world()
    world.spawn(Gravity((0, 0, 0)))
    portal, world.time_scale = walls(world, shape, way_back), time_scale
    box = crate(world, (0.3, 0.2, 0.9), size=0.4, velocity=(0, 0, -speed), spin=(20, 0, 0))
    assert events_over(world, Teleported | Collided, 120 // time_scale) == [Teleported(box, portal)]
    assert world.get(box, Body).velocity == pytest.approx((speed, 0, 0), abs=1e-3 * speed)
    assert world.get(box, Body).spin == pytest.approx((0, 0, 20), abs=0.01)
    assert place(world, box) == pytest.approx((50 + 2 * speed - 0.9, 0.2, 0.3), abs=0.02)
    assert world.get(box, Transform).right == pytest.approx((0, 0, 1), abs=1e-3)


@pytest.mark.parametrize("shape", ["box", "mesh"])
def test_a_ball_rolls_through_on_the_floor(shape):
    world = new_world()
    walls(world, shape)
    toy = ball(world, (0, -0.7, 2), radius=0.3, velocity=(0, 0, -2.8))
    world.run(2)
    assert world.get(toy, Body).velocity[::2] == pytest.approx((2, 0), abs=0.02)
    assert place(world, toy).x > 51 and place(world, toy).y == pytest.approx(-0.7, abs=0.01)


@pytest.mark.parametrize("shape", ["box", "mesh"])
@pytest.mark.parametrize("speed", [2, 100])
@pytest.mark.parametrize(("start", "way"), [((1.5, 0, 2), -1), ((0, 0, -3), 1)])
def test_the_wall_stops_what_is_beside_or_behind_a_portal(shape, speed, start, way):
    world = new_world()
    world.spawn(Gravity((0, 0, 0)))
    walls(world, shape)
    box = crate(world, start, size=0.4, velocity=(0, 0, way * speed))
    assert events_over(world, Teleported, 90) == []
    assert place(world, box).z < -1.2 if way > 0 else place(world, box).z > 0.18


def test_a_smaller_partner_makes_a_body_smaller():
    world = new_world()
    walls(world, scale=0.5)
    box = crate(world, (0, 0, 1), size=0.8, velocity=(0, 0, -20), friction=0)
    world.run(2)
    assert world.get(box, Transform).scale == pytest.approx((0.5,) * 3)
    assert world.get(box, Body).velocity.x == pytest.approx(10, abs=0.01)
    assert place(world, box).y == pytest.approx(-0.8, abs=0.01)


def test_a_sleeping_body_falls_for_ever_when_a_portal_opens_under_it():
    world = yard()
    box = crate(world)
    world.run(2)
    world.spawn(Mesh.quad(3, 3), Transform((0, 6, 0), (90, 0, 0)), name="ceiling")
    world.spawn(Mesh.quad(3, 3), Transform((0, 0.01, 0), (-90, 180, 0)), Portal("ceiling"))
    assert len(events_over(world, Teleported, 240)) == (9.81 * 8 + 5.5) // 5.99
    assert world.get(box, Body).velocity == pytest.approx((0, -4 * 9.81, 0), abs=0.2)


@pytest.mark.parametrize("scale", [1, 0.5])
def test_a_character_pushes_a_crate_through_and_follows_it(scale):
    world = new_world()
    portal = walls(world, scale=scale)
    world.get("out", Transform).y = scale - 1
    box = crate(world, (0, -0.5, 1), mass=10)
    player = world.spawn(Character(2, move=(0, 0, -1)), Transform((0, -1, 2)))
    assert events_over(world, Teleported, 150) == [Teleported(box, portal), Teleported(player, portal)]
    assert place(world, box).x > place(world, player).x > 50 + 2 * scale


@pytest.mark.parametrize("joint", [Weld, Hinge, Rope])
@pytest.mark.parametrize(("scale", "time_scale"), [(1, 1), (0.5, 3)])
@pytest.mark.parametrize("as_child", [False, True])
def test_joined_bodies_go_through_together(joint, scale, time_scale, as_child):
    world = new_world()
    world.spawn(Gravity((0, 0, 0)))
    portal, world.time_scale = walls(world, scale=scale), time_scale
    front = crate(world, (0, 0, 1), size=0.4, velocity=(0, 0, -4))
    more = [Parent(front)] * as_child
    back = crate(world, (0, 0, 2 if as_child else 3), joint(front), *more, size=0.4, mass=3, velocity=(0, 0, -4))
    events = events_over(world, Teleported | Collided, 90 // time_scale)
    assert events == [Teleported(front, portal), Teleported(back, portal)]
    assert place(world, front) == pytest.approx((50 + 5 * scale, 0, 0), abs=0.01)
    assert place(world, back) == pytest.approx((50 + 3 * scale, 0, 0), abs=0.01)
    world.get(back, Body).velocity = (-9, 0, 0)
    world.step(4)
    assert place(world, front).distance(place(world, back)) == pytest.approx(2 * scale, abs=0.02)


def test_a_body_that_is_tied_to_the_world_meets_the_wall():
    world = new_world()
    world.spawn(Gravity((0, 0, 0)))
    walls(world)
    box = crate(world, (0, 0, 1), Rope(at=(0, 0, 2), length=9), size=0.4, velocity=(0, 0, -4))
    assert events_over(world, Teleported, 40) == [] and place(world, box).z > 0.18
    world.remove(box, Rope)
    world.get(box, Body).velocity = (0, 0, -4)
    assert len(events_over(world, Teleported, 20)) == 1


@pytest.mark.parametrize("scale", [1, 0.5])
def test_a_character_takes_along_what_is_welded_to_it(scale):
    world = new_world()
    walls(world, scale=scale)
    world.get("out", Transform).y = scale - 1
    player = world.spawn(Character(2, move=(0, 0, -1)), Transform((0, -1, 2)))
    box = crate(world, (0, 0, 0.8), Weld(world.spawn(Transform(), Parent(player))), size=0.4)
    for _ in range(120):
        world.step()
        size = world.get(player, Character).scale
        held = place(world, player) + world.get(player, Transform).forward * 1.2 * size + (0, size, 0)
        assert place(world, box).distance(held) < 0.1
    assert place(world, player).x == pytest.approx(50 + 2 * scale, abs=0.05)


@pytest.mark.parametrize("shape", ["box", "mesh"])
@pytest.mark.parametrize("speed", [3, 100])
@pytest.mark.parametrize(("turn", "crossings"), [((0, 0, 0), 0), ((0, 90, 0), 1)])
def test_a_plank_goes_through_only_lengthwise(shape, speed, turn, crossings):
    world = new_world()
    world.spawn(Gravity((0, 0, 0)))
    walls(world, shape)
    plank = world.spawn(Mesh.box(6, 0.4, 0.4), Transform((0, 0, 3.2), turn), Body(velocity=(0, 0, -speed)))
    assert len(events_over(world, Teleported, 90)) == crossings
    assert place(world, plank).x > 51 if crossings else place(world, plank).z > 0.15


def test_a_loose_child_stays_behind():
    world = new_world()
    world.spawn(Gravity((0, 0, 0)))
    walls(world, scale=0.5)
    box = crate(world, (0, 0, 1), size=0.4, velocity=(0, 0, -4))
    child = crate(world, (3, 0, 1), Parent(box))
    assert len(events_over(world, Teleported, 30)) == 1
    assert world.get(child, Transform).world_matrix == pytest.approx(Transform((3, 0, 2)).world_matrix, abs=1e-4)


@pytest.mark.parametrize("speed", [0.4, 40])
def test_a_moving_portal_takes_in_a_body_at_rest(speed):
    world = yard()
    box = crate(world, (0, 0.25, 0), size=0.5)
    world.spawn(Transform((20, 1.5, 0)), name="out")
    portal = world.spawn(Mesh.quad(3, 3), Transform((0, 1.5, -0.9)), Portal("out"))
    world.run(1)
    world.add_system(lambda world, dt: setattr(world.get(portal, Transform), "z", (world.time - 1) * speed - 0.9))
    assert events_over(world, Teleported, 150) == [Teleported(box, portal)]
    assert place(world, box) == pytest.approx((20, 0.25, 0.3), abs=0.35)
