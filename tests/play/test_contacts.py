"""Colliders, triggers and their events."""

import random
from dataclasses import dataclass

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import lsq_linear

from tain import (
    Bounce,
    Character,
    Collided,
    Collider,
    Hidden,
    Mesh,
    Model,
    Orbit,
    Parent,
    Spin,
    Transform,
    TriggerEntered,
    TriggerLeft,
    Vec3,
    collisions,
    new_world,
    touching,
)

ROUND_AND_BOX = ["box", "sphere", "capsule"]


@dataclass
class Flying:
    per_step: Vec3


def fly(world, dt):
    for _, (transform, flying) in world.query(Transform, Flying):
        transform.position += flying.per_step


@pytest.fixture
def world():
    world = new_world()
    world.add_system(fly)
    return world


def events(world, steps=1):
    return [event for _ in range(steps) for event in world.step() or world.events(object)]


def covers(world, entity, point):
    """Whether a speck at a point touches an entity's collider."""
    speck = world.spawn(Transform(point), Collider("sphere", 0.002, trigger=True))
    world.step()
    found = entity in touching(world, speck)
    world.despawn(speck)
    return found


def test_a_collider_fits_its_mesh_under_parents_rotation_and_scale(world):
    parent = world.spawn(Transform((10, 0, 0), (0, 90, 0), scale=-2))
    box = world.spawn(Mesh.box(4, 1, 1), Parent(parent), Transform((0, -1, 0)), Collider(), Hidden())
    assert covers(world, box, (10.9, 2.9, 3.9))
    assert not any(covers(world, box, point) for point in [(11.1, 2, 0), (10, 3.1, 0), (10, 2, 4.1)])
    world.add(box, Mesh.box(5, 1, 1))
    assert covers(world, box, (10, 2, 4.9))


def test_round_shapes_and_given_sizes(world):
    ball = world.spawn(Mesh.teapot(9), Collider("sphere", 2, center=(0, -1, 0)))
    assert covers(world, ball, (0.7, -1.7, 0)) and not covers(world, ball, (0.72, -1.72, 0))
    world.get(ball, Collider).size = 3
    assert covers(world, ball, (0.72, -1.72, 0))
    log = world.spawn(Mesh.box(1, 1, 6), Transform((20, 0, 0)), Collider("capsule"))
    assert covers(world, log, (20, 0, 2.99)) and covers(world, log, (20.49, 0, 2.4))
    assert not covers(world, log, (20.4, 0, 2.9))


@pytest.mark.parametrize("shape", ["box", "mesh"])
def test_a_collider_without_a_mesh_fits_its_childrens(world, shape):
    table = world.spawn(Transform((0, 5, 0), scale=2), Collider(shape))
    legs = [world.spawn(Mesh.cube(), Parent(table), Transform((x, 0, 0))) for x in (-2, 2)]
    world.spawn(Mesh.cube(), Parent(table), Transform((0, 9, 0)), Collider())
    assert covers(world, table, (5, 5, 0)) and not covers(world, table, (5.1, 5, 0))
    assert covers(world, table, (0, 5, 0)) == (shape == "box")
    assert not covers(world, table, (0, 22, 0))
    world.get(legs[1], Transform).x = 4
    assert covers(world, table, (9, 5, 0)) == (shape == "mesh")
    world.despawn(legs[0])
    assert not covers(world, table, (-5, 5, 0))


def test_a_collider_fits_a_model(world, tmp_path):
    (tmp_path / "wedge.obj").write_text("v 0 0 0\nv 8 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    wedge = world.spawn(Model(tmp_path / "wedge.obj", fit=2), Collider())
    assert covers(world, wedge, (0.9, 0.9, 0.4)) and not covers(world, wedge, (1.1, 0.5, 0))
    world.get(wedge, Model).fit = 4
    assert covers(world, wedge, (1.9, 0.5, 0))


def test_a_bobbing_child_does_not_bob_its_character(world):
    world.spawn(Mesh.plane(9, 9), Collider())
    hero = world.spawn(Character(), Transform((0, 0.5, 0)))
    world.spawn(Mesh.cube(), Parent(hero), Bounce())
    world.run(0.2)
    rest = world.get(hero, Transform).y
    world.run(0.6)
    assert world.get(hero, Transform).y == approx(rest, abs=1e-6)


def test_a_trigger_reports_entering_and_leaving_once_each(world):
    zone = world.spawn(Collider(size=2, trigger=True))
    ball = world.spawn(Collider("sphere"), Transform((-2.05, 0, 0)), Flying(Vec3(0.1, 0, 0)))
    assert events(world, 5) == []
    (entered,) = events(world)
    assert (entered.trigger, entered.other, entered.point) == (zone, ball, approx((-1, 0, 0), abs=1e-5))
    assert events(world, 29) == [] and touching(world, zone) == [ball]
    assert events(world, 9) == [TriggerLeft(zone, ball)] and touching(world, ball) == []


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("how", ["despawn", "remove", "disable", "move"])
def test_leaving_is_reported_however_it_comes_about(world, side, how):
    pair = world.spawn(Collider(trigger=True)), world.spawn(Collider())
    assert [type(event) for event in events(world, 3)] == [TriggerEntered]
    {
        "despawn": lambda: world.despawn(pair[side]),
        "remove": lambda: world.remove(pair[side], Collider),
        "disable": lambda: setattr(world.get(pair[side], Collider), "enabled", False),
        "move": lambda: setattr(world.get(pair[side], Transform), "x", 5),
    }[how]()
    assert events(world, 3) == [TriggerLeft(*pair)]


def test_switching_a_collider_back_on_or_to_solid_is_reported(world):
    zone, crate = world.spawn(Collider(trigger=True, enabled=False)), world.spawn(Collider())
    assert events(world) == []
    world.get(zone, Collider).enabled = True
    assert [type(event) for event in events(world)] == [TriggerEntered]
    world.get(zone, Collider).trigger = False
    assert [type(event) for event in events(world)] == [TriggerLeft, Collided]
    assert touching(world, crate) == [zone]


def test_a_copy_of_a_collider_in_use_touches_nothing(world):
    shared = Collider(trigger=True)
    world.spawn(shared), world.spawn(Collider())
    world.step()
    copy = world.spawn(shared, Transform((9, 0, 0)))
    assert events(world) == [] and touching(world, copy) == []


def test_scenery_does_not_collide_with_itself_but_what_arrives_later_does(world):
    walls = [world.spawn(Collider(), Transform((x / 2, 0, 0))) for x in range(2)]
    assert events(world, 2) == []
    blast = world.spawn(Collider("sphere"))
    assert [{event.a, event.b} for event in events(world)] == [{wall, blast} for wall in walls]


@pytest.mark.parametrize("wall_shape", ["box", "mesh"])
@pytest.mark.parametrize("shape", ROUND_AND_BOX)
@pytest.mark.parametrize("speed", [7, 1e5])
def test_a_shot_hits_a_thin_wall_in_the_very_step_that_fires_it(shape, wall_shape, speed):
    world, shots = new_world(), []
    wall = world.spawn(Mesh.quad(2, 2), Transform((0, 0, -5)), Collider(wall_shape))
    fire = Collider(shape, (0.02, 0.02, 0.05)), Transform((0.3, 0.2, 0)), Flying(Vec3(0, 0, -speed))
    world.add_system(lambda world, dt: shots or shots.append(world.spawn(*fire)))
    world.add_system(fly)
    (hit,) = events(world, 3)
    assert (hit.a, hit.b) == (shots[0], wall)
    assert hit.point == approx((0.3, 0.2, -5), abs=0.02) and hit.normal == approx((0, 0, 1), abs=1e-6)


def test_hits_come_in_order_and_a_spent_shot_has_no_more(world):
    walls = [world.spawn(Mesh.quad(), Transform((0, 0, z)), Collider()) for z in (-3, -1, -2)]
    shot = world.spawn(Collider("sphere", 0.1, trigger=True), Flying(Vec3(0, 0, -9)))
    assert [type(event) for event in events(world)] == [TriggerEntered, TriggerLeft] * 3
    assert list(collisions(world, Mesh, Flying)) == [(walls[i], shot) for i in (1, 2, 0)]
    assert [world.despawn(shot) or wall for shot, wall in collisions(world, Flying)] == [walls[1]]


def test_two_shots_meet_only_if_they_are_there_at_once(world):
    a = world.spawn(Collider("sphere", 0.1, trigger=True), Transform((-5, 0, 0)), Flying(Vec3(10, 0, 0)))
    b = world.spawn(Collider("box", 0.1, trigger=True), Transform((0, 0, -5)), Flying(Vec3(0, 0, 10)))
    world.spawn(Collider("box", 0.1), Transform((0, -2, 0)), Flying(Vec3(0, 10, 0)))
    world.step()
    assert sorted(collisions(world, Flying)) == [(a, b), (b, a)]


def test_teleporting_and_placing_touch_nothing_on_the_way(world):
    world.spawn(Collider(trigger=True), Transform((5, 0, 0)))
    cart = world.get(world.spawn(Transform()), Transform)
    world.spawn(Collider(), Parent(world.entities()[-1]))
    cart.x = 10
    assert events(world) == []
    world.add_system(lambda world, dt: cart.teleport((0, 0, 0)))
    assert events(world, 2) == []


def test_what_is_spawned_into_an_orbit_has_not_come_from_the_origin(world):
    world.spawn(Collider(trigger=True))
    world.add_system(lambda world, dt: world.spawn(Collider(), Orbit(center=(0, 9, 0))))
    assert events(world) == []


def test_a_fast_character_collects_all_that_it_passes(world):
    world.spawn(Mesh.plane(99, 99), Collider())
    coins = [world.spawn(Mesh.disc(0.1), Transform((0, 1, -z)), Collider(trigger=True), Spin()) for z in (2, 4, 6)]
    hero = world.spawn(Character(600, move=(0, 0, -1)))
    world.step()
    assert list(collisions(world, Spin, Character)) == [(coin, hero) for coin in coins]


def test_a_turning_bar_hits_what_stands_still(world):
    bar = world.spawn(Mesh.box(4, 0.1, 0.1), Collider(), Spin(90))
    post = world.spawn(Collider("sphere", 0.2), Transform((0, 0, -1.5)))
    assert events(world, 50) == []
    assert [{event.a, event.b} for event in events(world, 30)] == [{bar, post}]


def test_a_shot_passes_through_whoever_it_ignores(world):
    world.spawn(Character(gravity=0), name="hero")
    world.spawn(Collider(), Parent("hero"), Transform((0, 1, -1)))
    world.spawn(Collider("sphere", 0.2, ignores="hero"), Transform((0, 1, 0)), Flying(Vec3(0, 0, -0.2)))
    assert events(world, 10) == [] and world.get("hero", Transform).position == (0, 0, 0)


def reference_shape(shape, size, transform):
    """A centre, the three half-edges of the core, and the radius around that."""
    half = np.array(size) / 2
    radius = {"box": 0, "mesh": 0, "sphere": half.max(), "capsule": np.median(half)}[shape]
    return np.array(transform.position), transform.world_matrix[:3, :3] * np.maximum(half - radius, 0), radius


@pytest.mark.parametrize("seed", range(3))
def test_swept_pairs_agree_with_least_squares(world, seed):
    """The least distance along a straight path is a bounded least-squares problem, which scipy solves its own way."""
    rng, expected, unsure = random.Random(seed), set(), set()
    for number in range(150):
        motion, pair, shapes = Vec3(*(rng.uniform(-4, 4) for _ in range(3))), [], []
        for shape, moves in ((rng.choice(ROUND_AND_BOX), 1), (rng.choice([*ROUND_AND_BOX, "mesh"]), 0)):
            size = [rng.uniform(0.05, 2) for _ in range(3)]
            place = Vec3(30 * number, 0, 0) + [rng.uniform(-1, 1) for _ in range(3)] - motion * moves
            transform = Transform(place, [rng.choice([0, rng.uniform(0, 360)]) for _ in range(3)])
            shapes.append(reference_shape(shape, size, transform))
            pair.append(world.spawn(Mesh.box(*size), transform, Collider(shape), Flying(motion * 2 * moves)))
        (start, edges, radius), (center, other_edges, other_radius) = shapes
        fit = lsq_linear(np.column_stack([edges, other_edges, motion]), center - start - motion, (-1, 1), "bvls")
        gap = np.linalg.norm(fit.fun) - radius - other_radius
        (expected if gap < 1e-7 else unsure if gap < 1e-4 else set()).add(tuple(pair))
    assert 40 < len(expected) < 130
    assert {(event.a, event.b) for event in events(world)} - unsure == expected


@pytest.mark.parametrize("seed", range(2))
def test_mesh_colliders_meet_when_and_where_boxes_of_their_shape_do(seed):
    def hits(shape):
        world, rng = new_world(), random.Random(seed)
        world.add_system(fly)
        for number in range(60):
            way = Vec3(*(rng.uniform(-1, 1) for _ in range(3))).normalized() * rng.choice([4, 9])
            for moves in (1, 0):
                place = Vec3(40 * number, 0, 0) + [rng.uniform(-0.6, 0.6) for _ in range(3)] - way * moves
                transform = Transform(place, [rng.choice([0, rng.uniform(0, 360)]) for _ in range(3)])
                mesh = Mesh.box(*(rng.uniform(0.05, 2) for _ in range(3)))
                world.spawn(mesh, transform, Collider(shape), Flying(way * 2 * moves))
        return {(event.a, event.b): event.normal for event in events(world)}

    boxes, meshes = hits("box"), hits("mesh")
    assert 20 < len(boxes) < 60 and list(meshes) == list(boxes)
    assert np.array(list(meshes.values())) == approx(np.array(list(boxes.values())), abs=1e-3)


@pytest.mark.parametrize("speed", [0.3, 1e4])
@pytest.mark.parametrize(("wall_size", "shot_size"), [(2, 0.1), (0.1, 2)])
def test_a_mesh_hits_a_mesh_of_no_thickness(world, speed, wall_size, shot_size):
    wall = world.spawn(Mesh.quad(wall_size, wall_size), Transform((0, 0, -2)), Collider("mesh"))
    shot = world.spawn(Mesh.quad(shot_size, shot_size), Collider("mesh"), Flying(Vec3(0, 0, -speed)))
    (hit,) = events(world, 12)
    assert (hit.a, hit.b) == (shot, wall)
    assert hit.point == approx((0, 0, -2), abs=0.051) and hit.normal == approx((0, 0, 1))


def test_a_mesh_goes_through_the_hole_in_another_and_touches_its_rim(world):
    ring = world.spawn(Collider("mesh", trigger=True))
    for x in (-1, 1):
        world.spawn(Mesh.box(0.2, 2, 0.2), Transform((x, 0, 0)), Parent(ring))
    world.spawn(Mesh.sphere(0.3), Transform((0, 0, 1)), Collider("mesh"), Flying(Vec3(0, 0, -0.1)))
    wide = world.spawn(Mesh.sphere(0.3), Transform((0.8, 0.7, 1)), Collider("mesh"), Flying(Vec3(0, 0, -0.1)))
    assert [(type(event), event.other) for event in events(world, 10)] == [(TriggerEntered, wide)]
    assert touching(world, ring) == [wide]
    assert events(world, 10) == [TriggerLeft(ring, wide)]


def test_a_crowd_touches_exactly_where_it_overlaps(world):
    rng = np.random.default_rng(0)
    places, steps = rng.uniform(0, (30, 4, 12), (700, 3)), rng.uniform(-0.2, 0.2, (700, 3))
    balls = [
        world.spawn(Collider("sphere", trigger=i % 3 == 0), Transform(places[i]), Flying(steps[i])) for i in range(700)
    ]
    world.step(4)
    places += 4 * steps
    near = (np.linalg.norm(places[:, None] - places, axis=2) < 1) & ~np.eye(700, dtype=bool)
    assert near.sum() > 500
    assert [touching(world, ball) for ball in balls] == [[balls[i] for i in np.flatnonzero(row)] for row in near]


def test_mistakes_are_named():
    with pytest.raises(ValueError, match=r"Collider.shape.*Did you mean 'sphere'"):
        Collider("spere")
    with pytest.raises(ValueError, match=r"Collider.size.*0 or more"):
        Collider(size=(1, -1, 1))
