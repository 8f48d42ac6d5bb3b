"""Characters that find their own way."""

import math
import random

import pytest
from paths.walking import arrives, block, floor, walker, wall

from tain import Body, Character, Collider, Mesh, Parent, PlayerControls, Spin, Transform, new_world, touching


def two_doors():
    """A near one at x = 0, and a far one at x = 10."""
    world = floor()
    wall(world, (0, 1.4), (10, 1.4))
    return world, walker(world, (0, 0, 5))


def crosses_at(world, entity, seconds=12):
    """The x at which a character gets through the wall."""
    transform = world.get(entity, Transform)
    for _ in range(seconds * 60):
        world.step()
        if transform.z < 0:
            return round(transform.x)
    return None


def test_it_arrives_and_stands_still_without_touching_a_wall():
    world, hero = two_doors()
    character, goal = world.get(hero, Character), (5, 0, -3)
    character.navigate_to(goal)
    assert character.destination == goal and character.path == ()
    world.step()
    assert character.path[-1] == goal
    for _ in range(240):
        world.step()
        assert touching(world, hero) == [world.entity("floor")]
    assert world.get(hero, Transform).position.distance(goal) < 0.02
    assert character.destination is None and character.path == () and character.move == (0, 0, 0)


@pytest.mark.parametrize("speed", [0.7, 40])
def test_it_arrives_at_any_speed(speed):
    world = floor()
    wall(world, (2, 1.2))
    assert arrives(world, walker(world, (0, 0, 1), speed=speed), (0, 0, -1), 7 / speed + 0.5)


def test_a_door_that_shuts_sends_it_round_before_it_gets_there():
    world, hero = two_doors()
    world.get(hero, Character).navigate_to((0, 0, -5))
    world.run(0.3)
    block(world, (0, 1.5, 0), (1.4, 3, 0.3))
    world.run(0.1)
    assert max(point.x for point in world.get(hero, Character).path) > 9
    assert crosses_at(world, hero) == 10


def test_a_door_that_opens_is_a_short_cut():
    world, hero = two_doors()
    door = block(world, (0, 1.5, 0), (1.4, 3, 0.3))
    world.get(hero, Character).navigate_to((0, 0, -5))
    world.run(0.3)
    world.get(door, Collider).enabled = False
    assert crosses_at(world, hero) == 0


@pytest.mark.parametrize("goal", [(0, 0, -9), (0, 0, -1)])
def test_it_waits_until_a_door_slides_open(goal):
    world = floor()
    wall(world, (0, 1.4))
    door, hero = world.get(block(world, (0, 1.5, 0), (1.4, 3, 0.3)), Transform), walker(world, (4, 0, 5))
    character = world.get(hero, Character)
    character.navigate_to(goal)
    world.run(3)
    assert character.destination == goal and character.move == (0, 0, 0)
    world.add_system(lambda world, dt: setattr(door, "y", min(door.y + dt, 4.5)))
    world.run(7)
    assert character.destination is None and world.get(hero, Transform).position.distance(goal) < 0.02


def test_it_stops_short_of_a_bridge_that_is_gone():
    world = new_world()
    for z in (-8, 8):
        block(world, (0, -0.5, z), (8, 1, 10))
    bridge, hero = block(world, (0, -0.1, 0), (1, 0.2, 6)), walker(world, (2, 0, 6))
    world.get(hero, Character).navigate_to((0, 0, -8))
    world.run(0.6)
    world.despawn(bridge)
    world.run(2)
    assert world.get(hero, Character).grounded and world.get(hero, Transform).z > 3


@pytest.mark.parametrize("blocker", ["guard", "turnstile"])
def test_what_is_not_scenery_blocks_it_only_for_a_moment(blocker):
    world, hero = two_doors()
    if blocker == "guard":
        walker(world, (0, 0, 0), 0.6)
    else:
        world.add(block(world, (0, 1, 0), (1, 2, 1), shape="capsule"), Spin())
    world.get(hero, Character).navigate_to((0, 0, -5))
    assert crosses_at(world, hero) == 10


def test_a_crate_counts_from_when_it_comes_to_rest():
    world, hero = two_doors()
    world.get(hero, Character).speed = 2
    world.get(hero, Character).navigate_to((0, 0, -5))
    world.spawn(Mesh.cube(), Transform((0, 2, 0)), Body(mass=500))
    world.run(0.3)
    assert world.get(hero, Character).path == ((0, 0, -5),)
    assert crosses_at(world, hero) == 10


def test_it_steps_round_one_who_stands_or_comes_the_other_way():
    world = floor()
    walker(world, (0, 0, 3))
    north, south = walker(world, (0, 0, 8)), walker(world, (0, 0, -8))
    world.get(south, Character).navigate_to((0, 0, 8))
    assert arrives(world, north, (0, 0, -8), 5)
    world.run(0.5)
    assert world.get(south, Character).destination is None


@pytest.mark.parametrize("seed", [1, 3])
def test_a_crowd_files_through_a_door_and_over_a_plank(seed):
    world, rng = new_world(), random.Random(seed)
    block(world, (0, -0.5, 4), (12, 1, 12))
    block(world, (3, -0.1, -4), (0.8, 0.2, 4))
    block(world, (0, -0.5, -12), (12, 1, 12))
    wall(world, (0, 1.1), length=12)
    crowd = [walker(world, (x + rng.random(), 0, z), 0.35) for x in range(-3, 4, 2) for z in range(2, 8, 2)]
    for each in crowd:
        world.get(each, Character).navigate_to((0, 0, -15))
    world.run(8)
    assert all(world.get(each, Transform).z < -7 and world.get(each, Character).grounded for each in crowd)


def test_it_catches_a_player_who_moves():
    world, hero = two_doors()
    player = walker(world, (-5, 0, -5), speed=2)

    def chase(world, dt):
        world.get(player, Character).move = (math.cos(world.time / 2), 0, -math.sin(world.time / 2))
        world.get(hero, Character).navigate_to(world.get(player, Transform).position)

    world.add_system(chase)
    world.run(6)
    assert world.get(hero, Transform).position.distance(world.get(player, Transform).position) < 0.85


def test_it_comes_up_to_one_who_is_out_of_reach():
    world, hero = two_doors()
    block(world, (5, 0.5, -5), (1.5, 1, 1.5))
    world.get(hero, Character).navigate_to((5, 1.9, -5))
    world.run(5)
    assert world.get(hero, Transform).position.distance((5, 0, -5)) < 1.4
    assert world.get(hero, Character).destination is not None


def test_each_goes_by_its_own_size_and_layers():
    world = floor()
    wall(world, (0, 0.7), (5, 2), (10, 2))
    block(world, (5, 1.5, 0), (2, 3, 0.3), layer="bars")
    for radius, passes, x in [(0.2, None, 0), (0.5, "bars", 5), (0.5, None, 10)]:
        hero = walker(world, (0, 0, 5), radius)
        world.get(hero, Collider).passes = passes
        world.get(hero, Character).navigate_to((0, 0, -5))
        assert crosses_at(world, hero) == pytest.approx(x, abs=1)
        world.despawn(hero)


def test_it_finds_its_way_again_from_wherever_it_is_put():
    world, hero = two_doors()
    world.get(hero, Character).navigate_to((0, 0, -5))
    world.run(0.3)
    world.get(hero, Transform).position = (12, 3, 3)
    assert crosses_at(world, hero) == 10


@pytest.mark.parametrize("how", ["stop", "walk_toward", "move"])
def test_other_steering_calls_it_off(how):
    world, hero = two_doors()
    character = world.get(hero, Character)
    character.navigate_to((0, 0, -5))
    world.run(0.2)
    {
        "stop": character.stop,
        "walk_toward": lambda: character.walk_toward((0, 0, 9)),
        "move": lambda: setattr(character, "move", (0, 0, 0)),
    }[how]()
    world.run(1)
    assert character.destination is None and world.get(hero, Transform).z > 4


def test_a_new_goal_is_taken_up_at_once():
    world = floor(80)
    character = world.get(walker(world, (0, 0, 30)), Character)
    for goal in [(0, 0, -30), (3, 0, -30)]:
        character.navigate_to(goal)
        world.step()
        assert character.path == (goal,)
        world.run(0.2)


def test_a_player_walks_to_a_click_until_a_key_is_pressed():
    world, hero = two_doors()
    world.add(hero, PlayerControls())
    assert arrives(world, hero, (3, 0, -3), 4)
    world.get(hero, Character).navigate_to((0, 0, 5))
    world.input.press("d")
    world.step(2)
    assert world.get(hero, Character).destination is None


def test_one_that_flies_goes_straight():
    world = floor()
    assert arrives(world, walker(world, (0, 2, 0), gravity=0), (3, 6, 0), 1.4)


def test_it_crosses_a_deck_that_is_under_way():
    world = new_world()
    ship = block(world, (0, -0.5, 0), (12, 1, 12))
    world.spawn(Mesh.box(6, 3, 1), Transform((0, 2, 0)), Collider(), Parent(ship))
    deck = world.get(ship, Transform)
    world.add_system(lambda world, dt: setattr(deck, "x", deck.x + 0.2 * dt))
    hero = world.spawn(Mesh.capsule(0.4, 1.8), Transform((0, 0.9, 4)), Character())
    world.get(hero, Character).navigate_to((0, 0, 3))
    world.run(1)
    world.get(hero, Character).navigate_to((0, 0, -4))
    world.run(3.2)
    assert world.get(hero, Transform).z == pytest.approx(-4, abs=0.1)


def test_a_mistake_is_named():
    with pytest.raises(RuntimeError, match="spawn"):
        Character().navigate_to((0, 0, 0))
    world, hero = two_doors()
    with pytest.raises(ValueError, match="navigate_to"):
        world.get(hero, Character).navigate_to((0, math.inf, 0))
