"""The level `portals`, walked by its keys."""

import pytest
from pytest import approx

from tain import Character, FirstPersonCamera, LiveLevel, Loop, Teleported, Transform, load, load_game, pick, save_game

VIEWS = pytest.mark.parametrize("first_person", [False, True])


def start(first_person):
    world = load("portals")
    if first_person:
        world.input.tap("v")
    world.step()
    assert world.has("camera", FirstPersonCamera) == first_person
    return world


def where(world):
    return world.get("player", Transform).position


def walk(world, key, until):
    """Hold a key until a condition holds. Returns the names of the portals that the player went in at."""
    world.input.press(key)
    entered, deadline = [], world.steps + 400
    while not until(entered):
        world.step()
        entered += [world.name(event.portal) for event in world.events(Teleported)]
        assert world.steps < deadline
    world.input.release(key)
    return entered


def line_up(world, x):
    """Go between the doorways that stand in a row and the things in front of them."""
    walk(world, "w", lambda _: where(world).z < (0.3 if x < 0 else -1.5))
    key, side = ("d", 1) if x > where(world).x else ("a", -1)
    walk(world, key, lambda _: (where(world).x - x) * side > -0.04)


@VIEWS
def test_the_path_never_ends(first_person):
    world = start(first_person)
    line_up(world, -4.6)
    assert walk(world, "w", lambda entered: len(entered) == 3) == ["loop ahead"] * 3
    assert where(world) == approx((-4.6, 0, 3), abs=0.1)


@VIEWS
def test_the_hut_is_larger_inside_and_its_well_leads_back(first_person):
    world = start(first_person)
    line_up(world, 0)
    assert walk(world, "w", lambda _: 100 < where(world).z < 234.6) == ["hut"]
    world.run(2)
    assert where(world) == approx((0, 0, 9.6), abs=0.2)
    assert world.get("camera", Transform).position.distance(where(world)) < 5


@VIEWS
def test_the_green_door_shrinks_the_player_and_the_way_back_undoes_it(first_person):
    world = start(first_person)
    line_up(world, 4.6)
    assert walk(world, "w", lambda _: where(world).z > 0.3) == ["tall door"]
    assert world.get("player", Transform).scale == approx((0.2,) * 3)
    assert walk(world, "s", bool) == ["tiny door"]
    assert world.get("player", Character).scale == approx(1)


def test_the_teapot_is_picked_through_the_door():
    world = start(True)
    line_up(world, 4.6)
    world.get("camera", FirstPersonCamera).pitch = 0
    world.step()
    hit = pick(world)
    assert (world.name(hit.entity), [world.name(each) for each in hit.portals]) == ("teapot", ["tall door"])


def poses(world):
    return [world.get(name, Transform).world_matrix.tolist() for name in ("player", "camera")]


@VIEWS
def test_a_game_saved_in_the_doorway_plays_on_exactly(first_person, tmp_path):
    world, loaded = start(first_person), load("portals")
    line_up(world, 4.6)
    walk(world, "w", bool)
    save_game(world, tmp_path / "door.sav")
    load_game(loaded, tmp_path / "door.sav")
    world.input.press("w")
    loaded.input.press("w")
    for _ in range(70):
        world.step()
        loaded.step()
        assert poses(loaded) == poses(world)


def test_rewinding_goes_back_through_a_portal():
    live = LiveLevel("portals")
    loop, world, past = Loop(live), live.world, {}
    world.get("player", Transform).position = (4.6, 0, -2)
    world.input.press("w")
    for _ in range(100):
        loop.advance(1 / 60)
        past[world.steps] = poses(world)
    assert world.get("player", Character).scale == approx(0.2)
    for step in (60, 14, 5, 90):
        loop.seek(step)
        assert poses(world) == past[step]
    live.close()
