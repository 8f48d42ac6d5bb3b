"""Many characters and colliders, which take quicker ways than a few do, to the same end."""

import math
import random

import numpy as np
import pytest

from tain import Character, Collider, FollowCamera, Lifetime, Mesh, Orbit, Parent, Transform, collisions, new_world


def hills():
    x, z = np.meshgrid(*[np.linspace(-30, 30, 41)] * 2)
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    points = np.stack([x, np.sin(x / 2) * np.cos(z / 3) - 1, z], -1)
    return Mesh(points, np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))


def park(ground):
    world, rng = new_world(), random.Random(1)
    if ground == "hills":
        world.spawn(hills(), Collider("mesh"), Transform(rotation=(0, 20, 0), scale=(-1, 1, 1)))
    for x, z in np.ndindex(20, 20) if ground == "tiles" else ():
        world.spawn(Mesh.box(2, 1, 2), Transform((2 * x - 19, -0.5, 2 * z - 19)), Collider(["box", "mesh"][x % 2]))
    if ground == "props":
        world.spawn(Mesh.plane(60, 60), Collider())
        for _ in range(150):
            size, tilt = [rng.choice([0.05, 0.4, 2]) for _ in range(3)], rng.choice([0, 0, 25, 65])
            place = Transform(
                (rng.uniform(-14, 14), rng.choice([0, 0, 2]), rng.uniform(-14, 14)), (tilt, rng.uniform(0, 90), 0)
            )
            world.spawn(Mesh.box(*size), place, Collider(rng.choice(["box", "box", "mesh", "sphere", "capsule"])))
    return world


def add_walker(world, number):
    """They fan out from a ring, so that no two meet."""
    way = np.array([math.cos(number * math.tau / 12), 0, math.sin(number * math.tau / 12)])
    character = Character(2 + number / 3, move=way, gravity=20 * (number != 3))
    return world.spawn(character, Transform(way * 8 + (0, 0.1 + number % 3, 0)))


@pytest.mark.parametrize("ground", ["hills", "tiles", "props"])
def test_each_of_a_crowd_walks_as_it_would_alone(ground):
    def walks(numbers):
        world = park(ground)
        walkers = [world.get(add_walker(world, number), Transform) for number in numbers]
        return np.array([world.step() or [(*each.position, *each.forward) for each in walkers] for _ in range(70)])

    few = np.concatenate([walks(range(first, first + 6)) for first in (0, 6)], 1)
    errors = np.abs(walks(range(12)) - few)
    assert np.delete(errors, 1, axis=2).max() < 0.003
    assert (errors[..., 1] < 0.003).mean() > 0.98  # at a steep rim, rounding decides between stepping off and dropping


def busy_park():
    world = park("tiles")
    world.spawn(Mesh.box(3, 0.2, 3), Collider("mesh"), Orbit((0, 0.1, 0), radius=6, speed=50))
    walkers = [add_walker(world, number) for number in range(12)]
    world.spawn(FollowCamera(walkers[0]))
    return world


def disturb(world):
    """Changes that depend on the step alone."""
    rng = random.Random(world.steps)
    colliders = world.query(Transform, Collider, without=Character)
    entity, (transform, collider) = rng.choice(colliders)
    place = Transform((rng.uniform(-9, 9), rng.uniform(0, 1), rng.uniform(-9, 9)))
    shape = Collider(rng.choice(["box", "sphere", "mesh"]), trigger=rng.random() < 0.5)
    world.spawn(Mesh.cube(), place, shape, Lifetime(0.2))
    rng.choice(
        [
            lambda: world.despawn(entity),
            lambda: transform.teleport(transform.position),
            lambda: setattr(transform, "y", transform.y + 0.6),
            lambda: setattr(collider, "enabled", not collider.enabled),
            lambda: world.add(entity, Collider(collider.shape)),
            lambda: world.add(entity, Mesh.box(2, 3, 2)),
            lambda: world.remove(entity, Mesh),
            lambda: world.spawn(Mesh.cube(), Parent(entity)),
        ]
    )()
    for _, (character,) in world.query(Character):
        if rng.random() < 0.1:
            character.walk_toward((0, 0, 0))
        if rng.random() < 0.01:
            character.jump()


def test_a_world_that_is_restored_before_every_step_plays_on_exactly_as_one_that_is_left_alone():
    calm, restored, events = busy_park(), busy_park(), 0
    for _ in range(90):
        restored.restore(restored.snapshot())
        for world in (calm, restored):
            disturb(world)
            world.step()
        assert restored.events(object) == calm.events(object)
        assert restored.query(Transform) == calm.query(Transform)
        events += len(calm.events(object))
    assert events > 100


def test_a_shot_finds_its_mark_among_thousands_that_stand_still_move_or_go():
    world = new_world()
    posts = [world.spawn(Collider(), Transform((2 * (n % 50), 0, 2 * (n // 50)))) for n in range(2000)]
    world.step(2)
    world.despawn(posts[0])
    world.get(posts[1], Transform).y = 5
    world.get(posts[1999], Transform).position = (2, 0, 0)
    world.step()
    shot = world.spawn(Collider("sphere", 0.1), Transform((-2, 0, 0)))
    world.add_system(lambda world, dt: setattr(world.get(shot, Transform), "x", 6))
    world.step()
    assert [event.b for event in world.events(object)] == [posts[1999], posts[2], posts[3]]


def dropped(world, count, place=(0, 0, 0), **collider):
    return [world.spawn(Character(), Transform(place), Collider(**collider)) for _ in range(count)]


def places_of(world, entities):
    return np.array([world.get(entity, Transform).position for entity in entities])


def closest_two(places):
    return (np.linalg.norm(places[:, None] - places, axis=2) + 99 * np.eye(len(places))).min()


@pytest.mark.parametrize("place", [(0, 0, 0), (3, 1, -2)])
def test_a_pile_of_characters_stands_apart_at_once(place):
    world = new_world()
    world.spawn(Mesh.plane(60, 60), Collider())
    pile = dropped(world, 300, place)
    world.step()
    places = places_of(world, pile)
    assert closest_two(places) > 0.7
    assert np.linalg.norm(places - place, axis=1).max() < 9
    assert not any(collisions(world, Character, Character))


def test_a_pile_spreads_along_a_bridge_and_not_off_it():
    world = new_world()
    world.spawn(Mesh.box(40, 1, 3), Transform((0, -0.5, 0)), Collider())
    pile = dropped(world, 20, (0, 1, 0))
    world.step(40)
    assert closest_two(places_of(world, pile)) > 0.69
    assert all(world.get(entity, Character).grounded for entity in pile)


def test_a_pile_that_has_no_room_stays_inside_its_walls():
    world = new_world()
    world.spawn(Mesh.plane(60, 60), Collider())
    for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        world.spawn(Mesh.box(3 * abs(z) + 0.1, 9, 3 * abs(x) + 0.1), Transform((1.5 * x, 4, 1.5 * z)), Collider())
    pile = dropped(world, 40)
    world.step(8)
    assert np.abs(places_of(world, pile)[:, ::2]).max() < 1.11


def test_characters_that_find_themselves_in_a_pile_edge_out_of_it():
    world = new_world()
    world.spawn(Mesh.plane(60, 60), Collider())
    pile = dropped(world, 16, layer="ghost", passes="ghost")
    world.step(2)
    assert not places_of(world, pile)[:, ::2].any()
    for entity in pile:
        world.get(entity, Collider).passes = ()
    world.step(45)
    places = places_of(world, pile)
    assert (np.linalg.norm(places[:, None] - places, axis=2) < 0.69).sum(1).max() <= 1 + 8
