"""Characters go through portals."""

import numpy as np
import pytest
from pytest import approx

from tain import (
    Character,
    Collided,
    Collider,
    Mesh,
    Parent,
    Portal,
    Teleported,
    Transform,
    TriggerEntered,
    Vec3,
    new_world,
)
from tain.systems.portals.links import portal_links
from tain.systems.portals.straddling import straddlers
from tain.systems.spatial.transforms import hidden_rows, world_matrices

SHAPES = pytest.mark.parametrize("shape", ["box", "mesh"])
UP, DOWN = (-90, 0, 0), (90, 0, 0)


def rooms(shape="box", scale=1, gap=0.0, sill=0.0, two_way=True, door=None, **character):
    """A door in a wall at z = -4, which leads out along +X of a wall at x = 50."""
    world, door = new_world(), door or Mesh.quad(2, 3)
    world.spawn(Mesh.plane(4000, 4000), Collider(shape), name="floor")
    world.spawn(Mesh.box(20, 8, 1), Transform((0, 4, -4.5)), Collider(shape), name="wall")
    world.spawn(Mesh.box(1, 8, 20), Transform((49.5, 4, 0)), Collider(shape), name="far wall")
    world.spawn(door, Portal("exit"), Transform((0, 1.5 + sill, gap - 4)), name="door")
    way_back = (door, Portal("door")) if two_way else ()
    pose = Transform((50 + gap, (1.5 + sill) * scale, 0), rotation=(0, 90, 0), scale=scale)
    world.spawn(*way_back, pose, name="exit")
    world.spawn(Character(**{"move": (0, 0, -1), **character}), name="player")
    return world


def where(world):
    return world.get("player", Transform).world_position


def events(world, steps, kind=Teleported):
    found = []
    for _ in range(steps):
        world.step()
        found += world.events(kind)
    return found


@SHAPES
@pytest.mark.parametrize("two_way", [True, False])
@pytest.mark.parametrize(("gap", "sill"), [(0, 0), (0.02, 0), (0, -0.4)])
def test_walks_through_the_wall_without_losing_a_stride(shape, two_way, gap, sill):
    world = rooms(shape, gap=gap, sill=sill, two_way=two_way)
    player, met = world.get("player", Character), []
    for step in range(1, 121):
        world.step()
        way = 4 * step / 60
        expected = (0, 0, -way) if where(world).x < 25 else (46 + way + 2 * gap, 0, 0)
        assert where(world) == approx(expected, abs=2e-3)
        assert player.grounded
        met += world.events(Teleported) + [each for each in world.events(Collided) if step > 1]
    assert met == [Teleported(world.entity("player"), world.entity("door"))]
    assert player.move == approx((1, 0, 0))
    assert world.get("player", Transform).forward == approx((1, 0, 0))


@SHAPES
@pytest.mark.parametrize(("x", "sill", "door"), [(1.2, 0, None), (0, 0.8, None), (0, -1.8, None), (0, 0, (0.6, 3))])
def test_the_frame_stops_it(shape, x, sill, door):
    world = rooms(shape, sill=sill, door=door and Mesh.quad(*door))
    world.get("player", Transform).x = x
    assert not events(world, 90)
    assert -4 < where(world).z < -3.6


@pytest.mark.parametrize("door", [Mesh.quad(2, 3), Mesh.disc(1.5)])
def test_steps_over_a_sill(door):
    world = rooms(sill=0.15, door=door)
    assert len(events(world, 120)) == 1
    assert where(world) == approx((54, 0, 0), abs=0.3)


def test_a_notch_in_a_portal_is_wall():
    corners = [(x, y, 0) for x in (-3, -1, 1, 3) for y in (-1.5, 1.5)]
    posts = Mesh(corners, [(0, 2, 3), (0, 3, 1), (4, 6, 7), (4, 7, 5)])
    world = rooms(door=posts)
    assert not events(world, 90)
    assert where(world).z == approx(-3.65, abs=0.01)
    world.get("player", Transform).x = 2
    assert len(events(world, 30)) == 1


def test_is_stopped_by_what_stands_beyond():
    world = rooms()
    world.spawn(Mesh.box(1, 2, 4), Transform((50.6, 1, 0)), Collider())
    assert not events(world, 90)
    assert where(world).z == approx(-3.75, abs=0.01)


def test_cannot_go_back_into_an_exit_that_is_no_portal():
    world = rooms(two_way=False)
    assert events(world, 62)
    world.get("player", Character).move = (-1, 0, 0)
    assert not events(world, 30)
    assert 50 < where(world).x < 50.4


def test_the_back_of_a_portal_leads_nowhere():
    world = rooms(move=(0, 0, 1))
    world.despawn("wall")
    world.get("player", Transform).z = -6
    assert not events(world, 60)
    assert where(world).z == approx(-2)


@pytest.mark.parametrize("speed", [0.5, 30, 700])
def test_any_speed_works(speed):
    world = rooms(speed=speed)
    world.get("player", Transform).z = -3.8
    assert len(events(world, 40)) == 1
    assert where(world) == approx((49.8 + speed * 40 / 60, 0, 0), abs=0.01)


def test_goes_round_a_loop_several_times_in_a_step():
    world = rooms(speed=1230)
    world.add("exit", Transform((0, 1.5, 1), rotation=(0, 180, 0)))
    assert len(events(world, 1)) == 4
    assert where(world) == approx((0, 0, -0.5), abs=1e-3)


def test_touches_nothing_along_the_jump_and_all_that_is_after_it():
    world = rooms(speed=600)
    world.spawn(Transform((25, 1, 0)), Collider(size=(1, 9, 40), trigger=True))
    coin = world.spawn(Transform((52, 1, 0)), Collider(size=0.1, trigger=True))
    assert [each.trigger for each in events(world, 3, TriggerEntered) if each.other == world.entity("player")] == [coin]


@pytest.mark.parametrize("others", [0, 9])
@pytest.mark.parametrize("scale", [0.25, 2])
def test_feels_the_same_at_another_size(scale, others):
    def track(world, size):
        for number in range(others):
            world.spawn(Character(), Transform((-20 - 2 * number, 0, 9)))
        world.spawn(Mesh.box(size, 0.3 * size, 9), Transform((50 + 2.5 * size, 0.15 * size, 0)), Collider())
        world.spawn(Mesh.box(size, 0.5 * size, 9), Transform((50 + 12 * size, 0.25 * size, 0)), Collider())
        assert events(world, 65)
        points = []
        for step in range(190):
            if step == 70:
                world.get("player", Character).jump()
            world.step()
            points.append((where(world) - (50, 0, 0)) / size)
        return np.array(points)

    world = rooms(scale=scale)
    resized, plain = track(world, scale), track(rooms(), 1)
    assert resized == approx(plain, abs=0.06)
    assert plain[:, 1].max() == approx(1, abs=0.01)
    assert plain[-1, 0] < 11.5
    assert world.get("player", Transform).scale == approx((scale,) * 3)
    world.get("player", Transform).position = (50 + scale, 0, 0)
    world.get("player", Character).move = (-1, 0, 0)
    assert events(world, 30)
    assert (world.get("player", Character).scale, where(world).y) == approx((1, 0), abs=1e-3)


def pit(shape, exit_at, exit_rotation, height=3, two_way=True):
    world = new_world()
    world.spawn(Mesh.box(400, 1, 400), Transform((0, -0.5, 0)), Collider(shape))
    world.spawn(Mesh.quad(2, 2), Portal("exit"), Transform(rotation=UP), name="pit")
    way_back = (Mesh.quad(2, 2), Portal("pit")) if two_way else ()
    world.spawn(*way_back, Transform(exit_at, rotation=exit_rotation), name="exit")
    world.spawn(Character(), Transform((0, height, 0)), name="player")
    return world


@SHAPES
@pytest.mark.parametrize("two_way", [True, False])
def test_falls_for_ever_between_floor_and_ceiling(shape, two_way):
    world = pit(shape, (0, 5, 0), DOWN, 2, two_way)
    world.spawn(Mesh.plane(9, 9), Transform((0, 5, 0)), Collider(shape))
    crossings = len(events(world, 300))
    assert world.get("player", Character).velocity == approx((0, -100, 0), abs=1e-6)
    assert where(world) == approx((0, 2 - 250 + 5 * crossings, 0), abs=1e-3)


@SHAPES
def test_bounces_between_floors_to_the_same_height(shape):
    world, tops = pit(shape, (20, 0, 0), UP), [0.0]
    for _ in range(400):
        world.step()
        tops += [0.0] * len(world.events(Teleported))
        tops[-1] = max(tops[-1], where(world).y)
    assert tops[:5] == approx([3] * 5, abs=0.02)


@SHAPES
@pytest.mark.parametrize("z", [-0.6, 0, 0.6])
def test_a_fall_comes_out_of_a_wall_as_a_throw(shape, z):
    world = pit(shape, (20, 1, 0), (0, 90, 0))
    world.spawn(Mesh.box(1, 8, 20), Transform((19.5, 4, 0)), Collider(shape))
    world.get("player", Transform).z = z
    while not events(world, 1):
        assert world.steps < 60
    assert world.get("player", Character).velocity.x == approx((2 * 20 * 3.9) ** 0.5, abs=0.1)
    assert world.get("player", Transform).up == approx((0, 1, 0))
    assert where(world).y > -0.01
    assert not events(world, 90)
    assert where(world).x > 21
    assert where(world).y == approx(0, abs=0.01)


@pytest.mark.parametrize("two_way", [True, False])
def test_is_thrown_clear_of_a_floor_that_it_walks_out_of(two_way):
    world = rooms(two_way=two_way)
    world.add("exit", Transform((20, 0, 0), rotation=UP))
    assert len(events(world, 62)) == 1
    world.get("player", Character).move = (1, 0, 0)
    assert not events(world, 90)
    assert where(world) == approx((26, 0, 0.6), abs=0.3)


def test_a_moving_portal_takes_in_who_stands_in_its_way():
    world = rooms(move=(0, 0, 0))
    world.add("door", Parent("wall"))
    world.get("door", Transform).position = (0, -2.5, 0.5)

    def drive(world, dt):
        world.get("wall", Transform).z += 7 * dt

    world.add_system(drive)
    assert len(events(world, 60)) == 1
    assert where(world) == approx((50, 0, 0), abs=0.15)


def test_a_portal_that_is_put_elsewhere_takes_nobody_along():
    world = rooms(move=(0, 0, 0))
    world.step()
    world.get("door", Transform).z = 9
    assert not events(world, 2)


def test_a_crowd_goes_through():
    world = rooms(door=Mesh.quad(12, 3))
    for x in (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5):
        world.spawn(Character(move=(0, 0, -1)), Transform((x, 0, 0)))
    assert len(events(world, 90)) == 11
    assert [pose.x for _, (_, pose) in world.query(Character, Transform)] == approx([52] * 11, abs=0.01)


def test_a_character_with_a_parent_goes_through():
    world = rooms(scale=0.5)
    world.add("player", Parent(world.spawn(Transform(rotation=(0, 30, 0)))))
    assert len(events(world, 120)) == 1
    assert where(world) == approx((52, 0, 0), abs=0.01)


@pytest.mark.parametrize("two_way", [True, False])
def test_straddles_while_it_is_half_way(two_way):
    world = rooms(two_way=two_way)
    body = world.spawn(Mesh.box(0.6, 1.8, 0.6), Transform((0, 0.9, 0)), Parent("player"))
    world.spawn(Mesh.cube(), Transform((0.9, 3, -4)))  # scenery is not drawn twice
    halves = []
    for _ in range(90):
        world.step()
        for entity, link, meshes in straddlers(world, portal_links(world), world_matrices(world), hidden_rows(world)):
            assert (entity, meshes) == (world.entity("player"), (body,))
            halves.append([where(world), link.point(where(world))])
    assert len(halves) == 9
    near = [min(pair, key=lambda point: point.x) for pair in halves]
    assert np.allclose(near, [Vec3(0, 0, -step / 15) for step in range(56, 65)], atol=2e-3)
