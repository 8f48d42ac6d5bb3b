"""Characters, on levels made by hand."""

import math
from itertools import combinations

import pytest
from pytest import approx

from tain import Character, Collided, Collider, Mesh, Parent, Spin, Transform, Vec3, new_world, touching

SHAPES = pytest.mark.parametrize("shape", ["box", "mesh"])


def block(world, center, size, shape="box", rotation=None, name=None):
    return world.spawn(Mesh.box(*size), Transform(center, rotation), Collider(shape), name=name)


def level(shape="box", at=(0, 0, 0), **settings):
    world = new_world()
    block(world, (0, -0.5, 0), (200, 1, 200), shape, name="floor")
    world.spawn(Character(**settings), Transform(at), name="hero")
    return world, world.get("hero", Character), world.get("hero", Transform)


def heights(world, transform, steps):
    return [world.step() or transform.y for _ in range(steps)]


@SHAPES
def test_falls_to_the_floor_and_stays_exactly_there(shape):
    world, hero, transform = level(shape, at=(1, 3, 2))
    world.run(1)
    assert transform.position == approx((1, 0, 2), abs=1e-5)
    assert hero.grounded and hero.ground == world.entity("floor")
    rest = transform.position
    world.run(1)
    assert transform.position == approx(rest, abs=1e-9)


@pytest.mark.parametrize(("mesh", "height"), [(Mesh.cube(1), 0.5), (Mesh.capsule(0.3, 2), 1), (Mesh.teapot(1), 0)])
def test_stands_on_the_bottom_of_its_mesh(mesh, height):
    world, _, transform = level(at=(0, 2, 0))
    world.add("hero", mesh)
    world.run(1)
    assert transform.y == approx(height, abs=1e-4)


def test_walks_at_its_speed_in_any_direction_and_faces_that_way():
    world, hero, transform = level(speed=3)
    hero.move = (30, 5, 40)
    world.run(2)
    assert transform.position == approx((3.6, 0, 4.8), abs=1e-4)
    assert transform.forward == approx((0.6, 0, 0.8), abs=1e-6)


def test_walk_toward_arrives_without_overshooting():
    world, hero, transform = level()
    world.add_system(lambda world, dt: hero.walk_toward((3, 7, 0)))
    assert max(world.step() or transform.x for _ in range(90)) == approx(3, abs=1e-6)


@SHAPES
def test_slides_along_a_wall_of_many_blocks_without_catching(shape):
    world, hero, transform = level(shape)
    for z in range(-12, 2):
        block(world, (1.5, 1, z), (1, 2, 1), shape)
    hero.move = (1, 0, -1)
    world.run(3)
    assert transform.position == approx((0.65, 0, -12 / math.sqrt(2)), abs=3e-3)


@SHAPES
def test_crosses_the_seams_of_a_tiled_floor_at_full_speed(shape):
    world = new_world()
    for x in range(12):
        for z in range(3):
            block(world, (x, -0.5, z), (1, 1, 1), shape)
    hero = world.spawn(Character(move=(1, 0, 0)), Transform((0, 0, 0.5)))
    for _ in range(120):
        world.step()
        assert world.get(hero, Character).grounded
    assert world.get(hero, Transform).position == approx((8, 0, 0.5), abs=1e-3)


@SHAPES
@pytest.mark.parametrize("angle", [10, 45, 80])
def test_comes_to_rest_in_a_corner(shape, angle):
    world, hero, transform = level(shape)
    for side in (1, -1):
        turn = math.radians(angle)
        block(world, (side * 4 * math.sin(turn), 1, -6 + 4 * math.cos(turn)), (0.01, 4, 8), shape, (0, side * angle, 0))
    hero.move = (0.05, 0, -1)
    world.run(6)
    rest = transform.position
    world.step(7)
    assert transform.position == approx(rest, abs=1e-4)
    assert rest == approx((0, 0, -6 + 0.355 / math.sin(turn)), abs=0.02)


@SHAPES
@pytest.mark.parametrize("speed", [0.3, 4, 25])
@pytest.mark.parametrize(("height", "climbs"), [(0.05, True), (0.2, True), (0.34, True), (0.37, False), (0.6, False)])
def test_climbs_steps_up_to_its_step_height(shape, speed, height, climbs):
    world, hero, transform = level(shape, speed=speed, move=(1, 0, 0))
    block(world, (20.5, height / 2, 0), (40, height, 4), shape)
    world.run(max(1 / speed, 0.5))
    assert transform.y == approx(height if climbs else 0, abs=1e-3)
    assert (transform.x > 0.9) == climbs and hero.grounded


@SHAPES
@pytest.mark.parametrize("tread", [0.25, 0.6])
def test_keeps_its_feet_on_stairs_both_ways(shape, tread):
    world, hero, transform = level(shape)
    for step in range(10):
        block(world, (11 + step * tread, 0.1 + 0.2 * step, 0), (20, 0.2, 20), shape)
    for move, end in (((1, 0, 0.3), 2), ((-1, 0, -0.3), 0)):
        hero.move = move
        for _ in range(130):
            world.step()
            assert hero.grounded
        assert transform.y == approx(end, abs=1e-3)


@SHAPES
@pytest.mark.parametrize("slope", [10, 30, 49])
def test_walks_up_and_down_slopes_and_stands_still_on_them(shape, slope):
    world, hero, transform = level(shape, move=(1, 0, 0))
    block(world, (2, 0, 0), (40, 0.001, 4), shape, (0, 0, slope))
    world.run(1.5)
    assert transform.x == approx(6, abs=0.01)
    hero.move, rest = (0, 0, 0), transform.position
    world.run(1)
    assert transform.position == approx(rest, abs=1e-5)
    hero.move = (-1, 0, 0)
    assert all(world.step() or hero.grounded for _ in range(90))
    assert transform.y == approx(0, abs=1e-3)


@SHAPES
@pytest.mark.parametrize("slope", [55, 75])
def test_cannot_walk_or_hop_up_a_steep_slope(shape, slope):
    world, hero, transform = level(shape, move=(1, 0, 0))
    block(world, (2, 0, 0), (40, 0.001, 4), shape, (0, 0, slope))
    assert max(heights(world, transform, 90)) < 0.01
    assert hero.grounded
    world.add_system(lambda world, dt: hero.jump())
    assert max(heights(world, transform, 240)) < 1.01


def test_slides_down_a_steep_slope_and_can_jump_out_of_a_gully():
    world, hero, transform = level(at=(1, 8, 0))
    for side in (1, -1):
        block(world, (0, 2, 0), (20, 0.001, 4), rotation=(0, 0, side * 65))
    world.run(2)
    bottom = transform.y
    assert transform.x == approx(0, abs=0.01) and hero.grounded
    hero.jump()
    assert max(heights(world, transform, 40)) == approx(bottom + 1, abs=0.01)


def test_jumps_to_its_height_and_not_again_in_the_air():
    world, hero, transform = level(jump_height=1.5)
    world.step()
    hero.jump()
    first = heights(world, transform, 3)
    hero.jump()
    flight = first + heights(world, transform, 80)
    assert max(flight) == approx(1.5, abs=0.005)
    assert flight[-20:] == approx([0] * 20, abs=1e-4)


@SHAPES
def test_a_ceiling_ends_a_jump_and_a_low_one_bars_a_step(shape):
    world, hero, transform = level(shape)
    block(world, (0, 2.5, 0), (20, 1, 20), shape)
    block(world, (3, 0.15, 0), (2, 0.3, 20), shape)
    world.step()
    hero.jump()
    assert max(heights(world, transform, 15)) == approx(0.2, abs=0.005)
    assert hero.grounded
    hero.move = (1, 0, 0)
    world.run(2)
    assert transform.x < 2


@SHAPES
def test_stops_under_a_sloping_ceiling(shape):
    world, _, transform = level(shape, move=(1, 0, 0))
    block(world, (0, 3, 0), (40, 0.001, 20), shape, (0, 0, -10))
    world.run(3)
    assert transform.position == approx((6.77, 0, 0), abs=0.03)


def test_walks_off_a_cliff_with_a_moment_left_to_jump():
    world, hero, transform = level(at=(0, 5, 0), move=(1, 0, 0))
    block(world, (0, 2.5, 0), (2, 5, 2))
    world.step()
    while hero.grounded:
        world.step()
    assert 1 < transform.x < 1.4
    hero.jump()
    assert max(heights(world, transform, 90)) > 5.5
    assert transform.y == approx(0, abs=1e-4)


@pytest.mark.parametrize("shape", ["box", "mesh", "sphere", "capsule"])
@pytest.mark.parametrize("speed", [50, 1e3, 1e6])
def test_never_tunnels(shape, speed):
    world, _, transform = level(speed=speed, move=(0, 0, -1))
    world.spawn(Mesh.quad(1.8, 1.8), Transform((0, 0.9, -5)), Collider(shape))
    world.run(0.5)
    assert -4.66 < transform.z < -3.7


@SHAPES
def test_lands_on_a_floor_of_no_thickness_at_any_speed(shape):
    world = new_world()
    world.spawn(Mesh.plane(4, 4), Transform(scale=(1, 0, 1)), Collider(shape))
    hero = world.spawn(Character(velocity=(0, -1e5, 0)), Transform((0, 300, 0)))
    world.step(10)
    assert world.get(hero, Transform).position == approx((0, 0, 0), abs=1e-4)


@SHAPES
@pytest.mark.parametrize("velocity", [(2, 0, 1), (0, 3, 0), (0, -30, 0), (40, 200, 0)])
def test_rides_a_moving_platform(shape, velocity):
    world = new_world()
    platform = world.get(block(world, (0, -0.05, 0), (2, 0.1, 2), shape), Transform)
    hero = world.spawn(Character(), Transform((0.5, 0, 0)))
    world.step()

    def drive(world, dt):
        platform.position += [part * dt for part in velocity]

    world.add_system(drive)
    world.run(1)
    assert world.get(hero, Transform).position - velocity == approx((0.5, 0, 0), abs=1e-3)


@pytest.mark.parametrize("parented", [False, True])
def test_turns_with_a_turntable(parented):
    world, _, transform = level(at=(2, 0, 0))
    if parented:
        world.add("hero", Parent("floor"))
        transform.y = 0.5
    world.step()
    world.add("floor", Spin(90))
    world.run(1)
    assert transform.world_position == approx((0, 0, -2), abs=1e-3)
    assert transform.forward == approx((-1, 0, 0), abs=1e-3)


@SHAPES
@pytest.mark.parametrize("speed", [1, 300])
def test_a_moving_wall_pushes_it_along(shape, speed):
    world, _, transform = level()
    wall = world.get(block(world, (-0.5, 1, 0), (0.02, 2, 4), shape), Transform)
    world.add_system(lambda world, dt: setattr(wall, "x", min(wall.x + speed * dt, 1.5 * min(speed, 30))))
    world.run(2)
    assert transform.x == approx(wall.x + 0.36, abs=0.01)


@SHAPES
def test_gets_out_of_the_floor_that_it_was_spawned_in(shape):
    world, _, transform = level(shape, at=(0, -0.6, 0))
    world.step(2)
    assert transform.position == approx((0, 0, 0), abs=1e-3)


def test_characters_stop_each_other_and_report_it_once():
    world, _, transform = level(move=(1, 0, 0))
    enemy = world.spawn(Character(move=(-1, 0, 0)), Transform((4, 0, 0)))
    met = [event for _ in range(90) for event in world.step() or world.events(Collided)]
    assert world.get(enemy, Transform).x - transform.x == approx(0.7, abs=0.005)
    assert sum({event.a, event.b} == {enemy, world.entity("hero")} for event in met) == 1
    assert touching(world, "hero", Character) == [enemy]


def test_characters_spawned_in_one_place_come_apart():
    world, _, transform = level()
    twin = world.get(world.spawn(Character()), Transform)
    world.run(0.5)
    assert transform.position.distance(twin.position) >= 0.69
    assert (transform.y, twin.y) == approx((0, 0), abs=1e-3)


def test_is_not_stopped_by_triggers_or_by_what_it_carries():
    world, _, transform = level(move=(0, 0, -1))
    world.spawn(Transform((0, 1, -2)), Collider(trigger=True))
    world.spawn(Mesh.cube(1), Parent("hero"), Transform((0, 1, -0.5)), Collider())
    world.run(1)
    assert transform.position == approx((0, 0, -4), abs=1e-3)


def test_a_shove_dies_away_and_without_gravity_it_flies():
    world, hero, transform = level(velocity=(8, 0, 0))
    world.run(2)
    assert 0.9 < transform.x < 1.3 and hero.velocity == (0, 0, 0)
    hero.gravity, hero.move = 0, (0, 1, 0)
    world.run(1)
    assert transform.y == approx(4, abs=1e-3)


def test_walks_in_world_space_under_a_turned_and_scaled_parent():
    world, _, transform = level(move=(1, 0, 0))
    world.add("hero", Parent(world.spawn(Transform(rotation=(0, 70, 0), scale=2))))
    world.run(1)
    assert transform.world_position == approx((4, 0, 0), abs=1e-3)


@SHAPES
@pytest.mark.parametrize("body", [Mesh.cube(2), Mesh.capsule(0.4, 2)])
def test_ends_on_top_of_a_plane_that_cuts_it_in_half(shape, body):
    world = new_world()
    world.spawn(Mesh.plane(9, 9), Collider(shape))
    hero = world.spawn(body, Character())
    world.step(5)
    assert world.get(hero, Transform).position == approx((0, 1, 0), abs=1e-3)


@SHAPES
@pytest.mark.parametrize("speed", [1, 40])
@pytest.mark.parametrize("way", [(1, 0, 0), (0, -1, 0)])
def test_is_not_squeezed_through_a_wall_or_the_floor(shape, speed, way):
    world = new_world()
    world.spawn(Mesh.plane(99, 99), Collider(shape))
    block(world, (1, 0, 0), (0.01, 99, 99), shape)
    transform = world.get(world.spawn(Character()), Transform)
    press = world.get(block(world, Vec3(0, 1, 0) - Vec3(*way) * 2.5, (2, 2, 2), shape), Transform)
    world.add_system(lambda world, dt: setattr(press, "position", press.position + Vec3(*way) * speed * dt))
    for _ in range(300 // speed):
        world.step()
        assert transform.x < 0.65 and transform.y > -0.003


def test_is_caught_by_a_lift_that_shoots_up_from_below():
    world = new_world()
    transform = world.get(world.spawn(Character()), Transform)
    lift = world.get(block(world, (0, -10, 0), (2, 0.02, 2)), Transform)
    world.add_system(lambda world, dt: setattr(lift, "y", lift.y + 200 * dt))
    world.step(20)
    assert transform.y == approx(lift.y + 0.01, abs=0.01)


def test_a_crowd_presses_nobody_through_a_wall():
    world, _, transform = level()
    block(world, (-0.5, 1, 0), (0.01, 2, 20))
    crowd = [world.spawn(Character(), Transform((1 + i % 3, 0, i // 3 - 1.2))) for i in range(9)]
    world.add_system(lambda world, dt: [world.get(each, Character).walk_toward((0, 0, 0)) for each in crowd])
    world.run(1.5)
    places = [transform.position] + [world.get(each, Transform).position for each in crowd]
    assert all(place.x > -0.15 and abs(place.y) < 1e-3 for place in places)
    assert min(a.distance(b) for a, b in combinations(places, 2)) > 0.69


def test_leaning_to_face_something_does_not_move_it():
    world, _, transform = level(turn_speed=0)
    world.step()
    transform.face((1, 9, 0))
    world.run(0.5)
    assert transform.position == approx((0, 0, 0), abs=1e-5)


@SHAPES
@pytest.mark.parametrize("speed", [4, 20, 60, 1000])
@pytest.mark.parametrize(("rise", "tread"), [(0.18, 0.28), (0.34, 0.25), (0.25, 0.15)])
def test_takes_stairs_at_full_speed_both_ways(shape, speed, rise, tread):
    world, hero, transform = level(shape, speed=speed)
    for step in range(8):
        block(world, (21 + step * tread, rise * (step + 0.5), 0), (40, rise, 40), shape)
    world.step()
    steps = math.ceil(4.5 / speed * 60)
    for move, end in ((Vec3(0.96, 0, 0.28), 8 * rise), (Vec3(-0.96, 0, -0.28), 0)):
        hero.move, start = move, transform.position
        assert all(world.step() or hero.grounded for _ in range(steps))
        assert transform.position == approx((start + move * (speed * steps / 60)).replace(y=end), abs=0.03)


@pytest.mark.parametrize("speed", [20, 300, 1e6])
def test_speed_takes_it_up_no_ledge_that_is_too_high(speed):
    world, _, transform = level(speed=speed, move=(1, 0, 0))
    block(world, (21, 0.2, 0), (40, 0.4, 40))
    assert max(heights(world, transform, 10)) < 1e-3 and transform.x < 1


def platform(velocity, shape="box", stage="update", size=(4, 0.2, 4)):
    world = new_world()
    deck = world.get(block(world, (0, -0.1, 0), size, shape, name="deck"), Transform)
    world.spawn(Character(), Transform((0.5, 0, 0)), name="hero")
    world.step()
    world.add_system(lambda world, dt: setattr(deck, "position", deck.position + Vec3(*velocity) * dt), stage)
    world.step(5)
    return world, world.get("hero", Character), world.get("hero", Transform), deck


@SHAPES
@pytest.mark.parametrize("stage", ["update", "late"])
@pytest.mark.parametrize("velocity", [(4, 0, 0), (0, 3, 0), (0, -3, 0), (30, 9, -50), (5, -20, 0)])
def test_a_jump_on_a_platform_is_the_same_as_on_still_ground(shape, stage, velocity):
    def flight(velocity):
        world, hero, transform, deck = platform(velocity, shape, stage)
        start, path = transform.position - deck.position, []
        for step in range(100):
            if step < 45:  # so it jumps again as soon as it lands
                hero.jump()
            world.step()
            path += [*(transform.position - deck.position - start), hero.grounded]
        return path

    assert flight(velocity) == approx(flight((0, 0, 0)), abs=0.005)


def test_a_jump_in_a_moving_cabin_is_not_pushed_by_its_walls():
    world, hero, transform, deck = platform((20, 0, 0))
    world.spawn(Mesh.box(0.2, 4, 4), Transform((0.04, 2, 0)), Collider(), Parent("deck"))
    world.step(2)
    hero.jump()
    world.run(1)
    assert transform.x - deck.x == approx(0.5, abs=0.005)


def test_walks_off_a_platform_with_its_speed_and_loses_that_on_landing():
    world, hero, transform, _ = platform((0, 0, 6))
    block(world, (0, -3, 0), (200, 1, 200), name="floor")
    hero.move = (1, 0, 0)
    while hero.ground != world.entity("floor"):
        before = transform.z
        world.step()
        assert transform.z - before == approx(0.1)
    landed = transform.z
    world.run(0.5)
    assert transform.z == approx(landed)


def test_a_platform_that_is_put_elsewhere_flings_nobody():
    world, hero, transform, deck = platform((4, 0, 0))
    deck.x -= 50
    hero.jump()
    world.run(1)
    assert transform.x - deck.x == approx(0.5, abs=0.005) and hero.grounded


def test_a_character_that_is_put_elsewhere_leaves_its_platforms_speed_behind():
    world, hero, transform, _ = platform((4, 0, 0))
    hero.jump()
    world.step(5)
    transform.position = (0, 50, 0)
    world.step(20)
    assert transform.x == 0
