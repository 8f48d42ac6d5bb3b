"""Bodies go through portals."""

import pytest
from bodies.yard import ball, crate, events_over, place, yard

from tain import Body, Collided, Collider, Gravity, Mesh, Parent, Portal, Teleported, Transform, new_world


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
