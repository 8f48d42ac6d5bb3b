"""A chase goes the same way however it is interrupted."""

from contextlib import closing

import pytest
from live.editing import Editor

from tain import Character, Transform, load, load_game, save_game

CHASE = """
@dataclass
class Chaser:
    pass

def setup(world):
    world.spawn(Mesh.plane(30, 30), Collider())
    for x, width in ((-10, 10), (0, 7), (10, 10)):
        world.spawn(Mesh.box(width, 3, 0.3), Transform((x, 1.5, 0)), Collider())
    world.spawn(Mesh.box(1.5, 3, 0.3), Transform((4.25, 1.5, 0)), Collider(), name="door")
    world.spawn(Mesh.box(1, 2, 1), Transform((-4.25, 1, 0)), Collider(), Spin(), name="turnstile")
    world.spawn(Mesh.box(3, 0.3, 3), Transform((3, 0.15, -4), (0, 30, 0)), Collider("mesh"))
    world.spawn(Character(speed=1), Transform((-3, 0, -6)), name="player")
    for number in range(9):
        world.spawn(Character(speed=3 + number / 4), Transform((number - 6, 0, 2 + number % 3)), Chaser())

def update(world, dt):
    door = world.get("door", Transform)
    if 60 < world.steps < 90:
        door.y += 0.1
    world.get("door", Collider).enabled = world.steps % 50 < 45
    world.get("player", Character).move = (1, 0, 0)
    for _, (character, _) in world.query(Character, Chaser):
        character.navigate_to(world.get("player", Transform).position)
"""


def state(world):
    return [
        (each.position, character.move, character.path) for _, (each, character) in world.query(Transform, Character)
    ]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    path = Editor(tmp_path_factory.mktemp("chase")).write(CHASE)
    world = load(path)
    states = [world.step(10) or state(world) for _ in range(24)]
    assert sum(position.z < 0 for position, _, _ in states[-1]) > 2  # some got through the door
    return path, states


def test_restoring_changes_nothing(undisturbed):
    path, states = undisturbed
    world = load(path)
    for expected in states:
        before = world.snapshot()
        world.step(3)
        world.restore(before)
        world.step(10)
        assert state(world) == expected


def test_loading_changes_nothing(undisturbed, tmp_path):
    path, states = undisturbed
    world = load(path)
    for expected in states[3::4]:
        world.step(40)
        assert state(world) == expected
        save_game(world, tmp_path / "chase.save")
        world = load(path)
        load_game(world, tmp_path / "chase.save")


def test_an_edit_that_moves_a_wall_is_walked_round(tmp_path):
    with closing(Editor(tmp_path)) as editor:
        world = editor.start("""
            def setup(world):
                world.spawn(Mesh.plane(30, 30), Collider())
                world.spawn(Mesh.box(6, 3, 0.3), Transform((9, 1.5, 0)), Collider())
                hero = world.spawn(Character(), Transform((0, 0, 6)), name="hero")
                world.get(hero, Character).navigate_to((0, 0, -6))
        """)
        world.run(0.5)
        editor.edit("(9, 1.5, 0)", "(1, 1.5, 0)")
        world.step()
        assert min(point.x for point in world.get("hero", Character).path) < -2
        editor.edit("(0, 0, -6)", "(1, 0, -5)")
        world.run(4)
        assert world.get("hero", Transform).position.distance((1, 0, -5)) < 0.02
