"""Bodies in a game: set from outside, on platforms, among characters, and in events."""

from dataclasses import dataclass

import pytest
from bodies.yard import ball, crate, events_over, place, state, yard

from tain import (
    Body,
    Character,
    Collided,
    Collider,
    Hinge,
    Mesh,
    Spin,
    Transform,
    TriggerEntered,
    TriggerLeft,
    collisions,
    new_world,
    touching,
)


@dataclass
class Shot:
    pass


def tower(world, height=3):
    boxes = [crate(world, (0, 0.5 + level, 0)) for level in range(height)]
    world.run(2)
    assert all(world.get(box, Body).asleep for box in boxes)
    return boxes


def test_position_and_velocity_can_be_set_at_any_time():
    world = yard()
    (box,) = tower(world, 1)
    world.get(box, Body).velocity = (0, 5, 0)
    world.run(0.5)
    assert place(world, box).y == pytest.approx(0.5 + 2.5 - 9.81 / 8, abs=0.03)
    world.run(3)
    world.get(box, Transform).position = (4, 3, 0)
    world.run(2)
    assert place(world, box) == pytest.approx((4, 0.5, 0), abs=0.01)
    with world.columns(Body) as (bodies,):
        bodies.velocity[:, 1] = 3
    world.step(5)
    assert place(world, box).y > 0.6


@pytest.mark.parametrize(
    "take_away",
    [
        lambda world, box: world.despawn(box),
        lambda world, box: setattr(world.get(box, Transform), "x", 5),
        lambda world, box: setattr(world.get(box, Collider), "enabled", False),
        lambda world, box: setattr(world.get(box, Collider), "passes", Body),
    ],
)
def test_what_slept_on_a_body_falls_when_that_goes(take_away):
    world = yard()
    bottom, middle, top = tower(world)
    take_away(world, bottom)
    world.run(2)
    assert place(world, top).y == pytest.approx(1.5, abs=0.02)
    assert touching(world, middle) == [world.entity("floor"), top]


@pytest.mark.parametrize(
    "take_away",
    [
        lambda world: world.despawn("floor"),
        lambda world: world.remove("floor", Collider),
        lambda world: world.get("floor", Transform).teleport((0, -50, 0)),
        lambda world: setattr(world.get("floor", Collider), "trigger", True),
        lambda world: setattr(world.get("floor", Transform), "scale", 0.001),
    ],
)
def test_what_slept_on_scenery_falls_when_that_goes(take_away):
    world = yard()
    box = crate(world, (5, 0.5, 0))
    world.run(2)
    take_away(world)
    world.run(1)
    assert place(world, box).y < -3 and touching(world, box) == []


def test_scenery_that_appears_in_a_sleeping_body_moves_it():
    world = yard()
    (box,) = tower(world, 1)
    world.spawn(Mesh.box(5, 0.4, 5), Collider())
    world.run(1)
    assert place(world, box).y == pytest.approx(0.7, abs=0.01)


def test_a_body_can_be_taken_off_and_put_on_again():
    world = yard()
    box = crate(world, (0, 5, 0))
    world.run(0.5)
    world.remove(box, Body)
    height = place(world, box).y
    world.run(0.5)
    other = crate(world, (0, 9, 0))
    world.run(2)
    assert [place(world, box).y, place(world, other).y] == pytest.approx([height, height + 1], abs=0.01)
    world.add(box, Body())
    world.run(2)
    assert place(world, other).y == pytest.approx(1.5, abs=0.02)


def test_a_new_body_in_place_of_a_sleeping_one_knows_what_it_touches():
    world = yard()
    bottom, top = tower(world, 2)
    world.add(top, Body(mass=3))
    assert events_over(world, Collided, 90) == []
    assert touching(world, top) == [bottom] and world.get(top, Body).asleep


def test_bodies_stand_still_in_a_pause():
    world, control = yard(), yard()
    for each in (world, control):
        crate(each, (0, 3, 0), spin=(90, 0, 30))
        each.step(10)
    world.paused = True
    world.step(10)
    world.paused, world.time_scale = False, 0
    world.step(10)
    world.time_scale = 1
    for each in (world, control):
        each.step(60)
    assert state(world) == state(control)


@pytest.mark.parametrize("stage", ["update", "late"])
@pytest.mark.parametrize("shape", ["box", "mesh"])
@pytest.mark.parametrize("scale", [1, 3])
def test_a_body_rides_a_platform(stage, shape, scale):
    world = new_world()
    lift = world.get(world.spawn(Mesh.box(4, 1, 4), Transform((0, -0.5, 0)), Collider(shape)), Transform)
    (box,) = tower(world, 1)

    def move(world, dt):
        lift.position += (dt, dt / 2, 0)

    world.add_system(move, stage)
    world.time_scale = scale
    world.run(3 / scale)
    assert world.get(box, Body).velocity == pytest.approx((1, 0.5, 0), abs=0.02)
    assert place(world, box) == pytest.approx((2.9, 2, 0), abs=0.12)
    world.remove_system(move)
    world.run(3)
    assert world.get(box, Body).asleep and place(world, box).y == pytest.approx(2, abs=0.01)


def test_a_slow_platform_carries_a_body_too():
    world = new_world()
    lift = world.get(world.spawn(Mesh.box(4, 1, 4), Transform((0, -0.5, 0)), Collider()), Transform)
    box = crate(world)
    world.add_system(lambda world, dt: setattr(lift, "x", lift.x + 0.01 * dt))
    world.run(5)
    assert place(world, box).x == pytest.approx(0.05, abs=0.003)


def test_a_body_goes_round_on_a_turntable():
    world = new_world()
    world.spawn(Mesh.box(8, 1, 8), Transform((0, -0.5, 0)), Collider(), Spin(30))
    box = crate(world, (2, 0.5, 0))
    world.run(9)
    assert place(world, box) == pytest.approx((0, 0.5, 2), abs=0.25)


def test_a_moving_wall_sweeps_a_sleeping_body_along():
    world = yard()
    (box,) = tower(world, 1)
    wall = world.get(world.spawn(Mesh.box(0.2, 1, 4), Transform((-3, 0.5, 0)), Collider()), Transform)
    world.add_system(lambda world, dt: setattr(wall, "x", wall.x + 2 * dt))
    (hit,) = [each for each in events_over(world, Collided, 180) if box in (each.a, each.b)]
    assert place(world, box).x == pytest.approx(3.6, abs=0.02)
    assert hit.b == box and hit.normal == pytest.approx((-1, 0, 0), abs=1e-3)


def test_scenery_that_is_put_elsewhere_flings_nothing():
    world = yard()
    (box,) = tower(world, 1)
    world.get("floor", Transform).y += 0.3
    heights = [world.step() or place(world, box).y for _ in range(60)]
    assert max(heights) == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize(("mass", "least", "most"), [(1, 5, 7), (50, 3, 7), (1000, 0, 0.01)])
def test_a_character_pushes_what_it_has_the_strength_for(mass, least, most):
    world = yard()
    box = crate(world, (2, 0.5, 0), mass=mass)
    walker = world.spawn(Character(move=(1, 0, 0)))
    world.run(2)
    assert least - 1e-3 <= place(world, box).x - 2 <= most
    assert place(world, box).y == pytest.approx(0.5, abs=0.02) and place(world, walker).x < place(world, box).x - 0.8


def test_a_character_pushes_a_door_open():
    world = yard()
    door = world.spawn(Mesh.box(0.1, 2, 1.4), Transform((2, 1.05, 0)), Body(20), Hinge(at=(2, 0, 0.7)))
    walker = world.spawn(Character(move=(1, 0, 0)), Transform((0, 0, -0.2)))
    world.run(2)
    assert place(world, walker).x > 4 and abs(world.get(door, Hinge).angle) > 30


@pytest.mark.parametrize("mesh", [Mesh.cube, Mesh.cylinder])
def test_a_character_stands_on_a_body(mesh):
    world = yard()
    box = world.spawn(mesh(), Transform((0, 0.5, 0)), Body())
    walker = world.spawn(Character(), Transform((0.1, 3, 0)))
    world.run(3)
    assert place(world, walker) == pytest.approx((0.1, 1, 0), abs=0.02)
    assert place(world, box) == pytest.approx((0, 0.5, 0), abs=0.02)
    assert world.get(walker, Character).ground == box and walker in touching(world, box)


def test_a_character_rides_a_sliding_body():
    world = yard()
    raft = world.spawn(Mesh.box(3, 0.4, 3), Transform((0, 0.2, 0)), Body(50, friction=0))
    walker = world.spawn(Character(), Transform((0, 0.4, 0)))
    world.run(0.5)
    world.get(raft, Body).velocity = (2, 0, 0)
    world.run(2)
    assert [place(world, each).x for each in (raft, walker)] == pytest.approx([4, 4], abs=0.05)


def test_a_character_tips_a_seesaw():
    world = yard()
    plank = world.spawn(Mesh.box(6, 0.1, 1), Transform((0, 0.6, 0)), Body(20), Hinge(axis=(0, 0, 1)))
    walker = world.spawn(Character(), Transform((2.5, 0.7, 0)))
    world.run(2)
    assert world.get(plank, Hinge).angle < -9 and world.get(walker, Character).ground == plank


def test_a_ball_bounces_off_a_character():
    world = yard()
    walker = world.spawn(Character())
    toy = ball(world, (3, 1.2, 0), radius=0.2, velocity=(-20, 0, 0), bounciness=0.5)
    hits = events_over(world, Collided, 20)
    assert world.get(toy, Body).velocity.x == pytest.approx(10, abs=0.5) and abs(place(world, walker).x) < 0.02
    assert [(hit.a, hit.b) for hit in hits if toy in (hit.a, hit.b)] == [(toy, walker)]


def test_a_character_in_the_hollow_of_a_hull_does_not_shove_it():
    world = yard()
    ring = world.spawn(Mesh.torus(2, 0.8), Transform((0, 0.4, 0)), Body(500))
    world.spawn(Character(), Transform((0.5, 0, 0)))
    world.run(2)
    assert place(world, ring) == pytest.approx((0, 0.4, 0), abs=0.02)


def test_a_landing_is_reported_once():
    world = yard()
    box, floor = crate(world, (2, 2, 3)), world.entity("floor")
    (hit,) = events_over(world, Collided, 120)
    assert (hit.a, hit.b) == (box, floor)
    assert hit.point == pytest.approx((2, 0, 3), abs=0.1) and hit.normal == pytest.approx((0, 1, 0), abs=1e-3)
    assert touching(world, box) == [floor] and touching(world, floor, Body) == [box]
    world.get(box, Body).push((0, 5, 0))
    world.step(10)
    assert touching(world, box) == touching(world, floor) == []
    assert len(events_over(world, Collided, 120)) == 1


def test_a_shot_is_despawned_at_its_first_hit():
    world, hit = yard(), []

    def update(world, dt):
        for shot, other in collisions(world, Shot):
            hit.append(other)
            world.despawn(shot)

    world.add_system(update)
    target = crate(world, (5, 0.5, 0), mass=50)
    ball(world, (0, 0.6, 0), Shot(), radius=0.1, velocity=(100, 0, 0))
    world.run(2)
    assert hit == [target] and touching(world, target) == [world.entity("floor")]


@pytest.mark.parametrize("speed", [2, 100])
def test_a_body_sets_off_a_thin_trigger(speed):
    world = new_world()
    gate = world.spawn(Mesh.plane(4, 4), Transform((0, -3.3, 0)), Collider(trigger=True))
    box = crate(world, (0, 0, 0), size=0.2, velocity=(0, -speed, 0))
    events = events_over(world, TriggerEntered | TriggerLeft, 60)
    assert [(type(each), each.trigger, each.other) for each in events] == [
        (TriggerEntered, gate, box),
        (TriggerLeft, gate, box),
    ]


def test_a_trigger_that_comes_late_sees_bodies_where_they_are():
    world = yard()
    box = crate(world, (0, 9, 0))
    world.run(3)
    world.spawn(Transform((0, 5, 0)), Collider(trigger=True))
    low = world.spawn(Transform((0, 1.2, 0)), Collider(trigger=True))
    assert [(each.trigger, each.other) for each in events_over(world, TriggerEntered, 5)] == [(low, box)]
    world.despawn(low)
    assert [(each.trigger, each.other) for each in events_over(world, TriggerLeft, 5)] == [(low, box)]


def test_a_body_that_is_a_trigger_falls_through_and_reports():
    world = yard()
    spark = crate(world, (0, 1, 0), Collider(trigger=True))
    assert [each.trigger for each in events_over(world, TriggerEntered, 60)] == [spark]
    assert place(world, spark).y < -3


@pytest.mark.parametrize("rule", [{"ignores": "shelf"}, {"passes": "shelves"}, {"only": "default"}])
def test_a_body_passes_through_what_its_collider_leaves_out(rule):
    world = yard()
    world.spawn(Mesh.box(3, 0.2, 3), Transform((0, 2, 0)), Collider(layer="shelves"), name="shelf")
    box = crate(world, (0, 4, 0), Collider(**rule))
    assert [each.b for each in events_over(world, Collided, 120)] == [world.entity("floor")]
    assert place(world, box).y == pytest.approx(0.5, abs=0.01)
