"""Ground that is edited under a character, or patched under a saved game."""

import math

import numpy as np
import pytest
from pytest import approx

from tain import Character, Collider, Mesh, Transform, load, load_game, new_world, save_game


def sheet(height, inside_out=False):
    """A square of ground with a slight dome to it, at `height` in the middle."""
    x, z = np.meshgrid(*[np.linspace(-20, 20, 11)] * 2)
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    points = np.stack([x, height - (x * x + z * z) / 4000, z], -1)
    return Mesh(points, triangles[:, ::-1] if inside_out else triangles)


def storeys(*heights):
    corners = [(x, y, z) for y in heights for x, z in ((-9, -9), (-9, 9), (9, 9), (9, -9))]
    return Mesh(corners, [np.add(each, 4 * n) for n in range(len(heights)) for each in ((0, 1, 2), (0, 2, 3))])


def replace(world, *components):
    world.despawn("ground")
    world.spawn(*components, name="ground")


def refit(world, *components):
    for component in components:
        world.add("ground", component)


RAISES = {
    "reshaped": lambda world, top: refit(world, sheet(top)),
    "inside out": lambda world, top: refit(world, sheet(top, inside_out=True)),
    "moved": lambda world, top: setattr(world.get("ground", Transform), "y", top - 1),
    "scaled": lambda world, top: setattr(world.get("ground", Transform), "scale", (1, top, 1)),
    "another entity": lambda world, top: replace(world, sheet(top), Collider("mesh")),
    "a slab": lambda world, top: replace(world, Mesh.box(40, 0.5, 40), Transform((0, top - 0.25, 0)), Collider()),
    "a box": lambda world, top: refit(world, Collider(size=(40, top, 40), center=(0, top / 2, 0))),
    "a ball": lambda world, top: refit(world, Collider("sphere", 80, center=(0, top - 40, 0))),
    "thickened": lambda world, top: refit(world, Mesh.box(40, 30, 40), Transform((0, top - 15, 0))),
}


def walking(doing, others=0):
    """On ground that is 1 m high."""
    world = new_world()
    world.spawn(sheet(1), Collider("mesh"), name="ground")
    world.spawn(
        Character(speed=0.2, move=(1, 0, 0)), Transform((0.3, 2.6 if doing == "falls" else 1, 0.2)), name="hero"
    )
    for number in range(others):
        world.spawn(Character(), Transform((2 * number - 8, 1, 3)))
    world.step(2)
    if doing == "jumps":
        world.get("hero", Character).jump()
    world.step(6)
    assert world.get("hero", Character).grounded == (doing == "stands")
    return world


def lands_at(world):
    world.run(1.1)
    assert world.get("hero", Character).grounded
    return approx(world.get("hero", Transform).y, abs=0.02)


DOINGS = pytest.mark.parametrize("doing", ["stands", "jumps", "falls"])


@DOINGS
@pytest.mark.parametrize("top", [2.4, 12])
@pytest.mark.parametrize("how", RAISES)
def test_ends_on_top_of_ground_that_has_been_raised(how, top, doing):
    world = walking(doing)
    world.spawn(Mesh.plane(99, 99), Transform((0, -3, 0)), Collider(), name="sea")
    world.step()
    RAISES[how](world, top)
    world.forget_derived()
    assert lands_at(world) == top
    assert world.get("hero", Transform).position[::2] == approx((0.55, 0.2), abs=0.05)


@DOINGS
@pytest.mark.parametrize("top", [-3, 1, 4.5])
@pytest.mark.parametrize("how", ["reshaped", "another entity", "thickened"])
@pytest.mark.parametrize("bridge", ["old", "new", "rebuilt"])
def test_is_not_lifted_onto_a_bridge(bridge, how, top, doing):
    world = walking(doing)
    if bridge != "new":
        world.spawn(Mesh.plane(4, 4), Transform((0, 7, 0)), Collider("mesh"), name="bridge")
        world.step()
    if bridge != "old":
        world.despawn("bridge")
        world.spawn(Mesh.plane(4, 4), Transform((0, 7.5, 0)), Collider("mesh"))
    RAISES[how](world, top)
    assert lands_at(world) == top


def test_falls_when_the_floor_under_a_roof_is_taken_away():
    world = walking("stands")
    world.spawn(Mesh.plane(4, 4), Transform((0, 3.5, 0)), Collider("mesh"), name="roof")
    world.step()
    world.despawn("ground")
    world.get("roof", Transform).y = 3.2
    world.run(1)
    assert world.get("hero", Transform).y < -5


@pytest.mark.parametrize("rise", [-7, -3, -2, -1, 2, 3, 7])
def test_stays_on_its_storey_of_a_building(rise):
    world = walking("stands")
    refit(world, storeys(-2, 1, 4))
    world.step()
    refit(world, storeys(-2 + rise, 1 + rise, 4 + rise))
    assert lands_at(world) == 1 + rise


def test_is_lifted_by_a_hill_that_grows_through_its_floor_and_by_a_slab_laid_on_it():
    world = walking("stands")
    hill = world.spawn(sheet(0), Collider("mesh"))
    world.step()
    world.add(hill, sheet(5))
    assert lands_at(world) == 5
    world.spawn(Mesh.box(40, 4, 40), Transform((0, 7, 0)), Collider())
    assert lands_at(world) == 9


@pytest.mark.parametrize("top", [1, 4])
def test_does_not_ride_away_on_ground_that_an_edit_has_made_into_something_else(top):
    world = walking("stands")
    refit(world, Mesh.cube(), Transform((30, 9, 30)))
    world.spawn(sheet(top), Collider("mesh"))
    assert lands_at(world) == top
    assert world.get("hero", Transform).x < 1


def test_a_whole_crowd_is_lifted():
    world = walking("stands", others=10)
    refit(world, sheet(6))
    world.step(2)
    assert [transform.y for _, (transform, _) in world.query(Transform, Character)] == approx([6] * 11, abs=0.05)


def test_a_character_that_is_put_under_the_ground_stays_there():
    world = walking("stands")
    world.get("hero", Transform).y = -5
    refit(world, sheet(2))
    world.step(5)
    assert world.get("hero", Transform).y < -5


@pytest.mark.parametrize("speed", [1, 40])
def test_a_lift_does_not_squeeze_it_through_a_ceiling(speed):
    world = walking("stands")
    replace(world, Mesh.box(4, 0.2, 4), Transform((0, 0.9, 0)), Collider())
    world.spawn(Mesh.box(9, 0.1, 9), Transform((0, 4, 0)), Collider())
    lift = world.get("ground", Transform)
    world.add_system(lambda world, dt: setattr(lift, "y", lift.y + speed * dt))
    for _ in range(math.ceil(240 / speed)):
        world.step()
        assert world.get("hero", Transform).y < 3.9


LEVEL = """
from tain import *

def setup(world):
    world.spawn(Mesh.plane(4, 4), Transform((0, 9, 0)), Collider("mesh"))
    world.spawn(Mesh([(-9, {0}, -9), (0, {0}, 9), (9, {0}, -9)], [(0, 1, 2)]), Collider("mesh"), name={1!r})
    world.spawn(Character(speed=0.2, move=(1, 0, 0)), Transform((0, 1, 0)), name="hero")
"""


@pytest.mark.parametrize("jumping", [False, True])
@pytest.mark.parametrize("name", ["ground", "terrain"])
def test_a_saved_game_opens_on_top_of_patched_ground(tmp_path, name, jumping):
    level = tmp_path / "level.py"
    level.write_text(LEVEL.format(0, "ground"))
    world = load(level)
    world.run(0.5)
    if jumping:
        world.get("hero", Character).jump()
    world.step(9)
    save_game(world, tmp_path / "game.save")
    level.write_text(LEVEL.format(4.25, name))
    world = load(level)
    load_game(world, tmp_path / "game.save")
    assert lands_at(world) == world.get(world.get("hero", Character).ground, Mesh).geometry.bounds[1, 1] < 9
