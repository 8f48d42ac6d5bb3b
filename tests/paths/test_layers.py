"""Colliders that choose what they meet."""

from contextlib import closing
from dataclasses import dataclass

import pytest
from live.editing import Editor

from tain import (
    Character,
    Collider,
    Mesh,
    Parent,
    Transform,
    TriggerEntered,
    TriggerLeft,
    load,
    load_game,
    new_world,
    save_game,
    touching,
)


@dataclass
class Ghost:
    pass


def gets_through(wall, walker, *extras, crowd=0):
    world = new_world()
    world.spawn(Mesh.plane(60, 60), Collider())
    world.spawn(Mesh.box(0.2, 3, 60), Transform((2, 1.5, 0)), wall)
    hero = world.spawn(Character(move=(1, 0, 0)), walker, *extras)
    for number in range(crowd):
        world.spawn(Character(), Transform((-5, 0, 2 * number)))
    world.run(1)
    assert world.get(hero, Character).grounded
    return world.get(hero, Transform).x > 3


@pytest.mark.parametrize("crowd", [0, 10])
@pytest.mark.parametrize(
    ("wall", "walker", "passes"),
    [
        ({"layer": "glass"}, {"layer": "ghosts"}, False),
        ({"layer": "glass"}, {"passes": "glass"}, True),
        ({"layer": "glass"}, {"only": "default"}, True),
        ({"layer": "glass"}, {"only": ["default", "glass"]}, False),
        ({"only": "enemies"}, {}, True),
        ({"only": "enemies"}, {"layer": "enemies"}, False),
        ({"only": Ghost}, {}, False),
        ({"passes": Ghost}, {}, True),
        ({"only": Character, "passes": Ghost}, {}, True),
        ({"only": ()}, {}, True),
    ],
)
def test_a_wall_stops_only_what_both_accept(wall, walker, passes, crowd):
    assert gets_through(Collider(**wall), Collider(**walker), Ghost(), crowd=crowd) == passes


@pytest.mark.parametrize("count", [1, 10])
def test_a_floor_that_is_passed_stops_holding(count):
    world = new_world()
    floor = world.spawn(Mesh.plane(60, 60), Collider())
    walkers = [world.spawn(Character(), Transform((2 * number, 0, 0))) for number in range(count)]
    world.run(0.2)
    world.get(floor, Collider).passes = Ghost
    world.add(walkers[0], Ghost())
    world.run(0.5)
    assert [world.get(each, Transform).y < -1 for each in walkers] == [True] + [False] * (count - 1)


def test_a_trigger_notices_a_change_of_layer_while_nothing_moves():
    world = new_world()
    zone = world.spawn(Collider(trigger=True, only="keys", size=4))
    key = world.spawn(Collider())
    world.step(2)
    assert touching(world, zone) == []
    start = world.snapshot()
    for _ in range(2):
        world.get(key, Collider).layer = "keys"
        world.step()
        assert [event.other for event in world.events(TriggerEntered)] == [key]
        world.get(key, Collider).layer = "junk"
        world.step()
        assert [event.other for event in world.events(TriggerLeft)] == [key]
        world.restore(start)


def test_a_part_counts_as_having_its_ancestors_components():
    world = new_world()
    zone = world.spawn(Collider(trigger=True, only=Ghost, size=4))
    arm = world.spawn(Collider(), Parent(world.spawn(Transform(), Ghost())))
    world.spawn(Collider())
    world.step()
    assert touching(world, zone) == [arm]


LEVEL = """
@dataclass
class Ghost:
    age: int = 1

def setup(world):
    world.spawn(Mesh.plane(60, 60), Collider())
    world.spawn(Character(), Ghost(), name="ghost")

def update(world, dt):
    if not world.alive("wall"):
        world.spawn(Mesh.box(0.2, 3, 60), Transform((2, 1.5, 0)), Collider(passes=Ghost, layer="veil"), name="wall")
"""


def test_classes_and_layers_last_through_an_edit_and_a_save(tmp_path):
    with closing(Editor(tmp_path)) as editor:
        editor.start(LEVEL).step(2)
        editor.edit("age: int = 1", "age: int = 1\n    mood: int = 2")
        save_game(editor.live.world, tmp_path / "game.save")
        loaded = load(editor.path)
        load_game(loaded, tmp_path / "game.save")
        for world in (editor.live.world, loaded):
            world.get("ghost", Character).move = (1, 0, 0)
            world.run(1)
            assert world.get("ghost", Transform).x > 3 and world.get("wall", Collider).layer == "veil"


@pytest.mark.parametrize("fields", [{"layer": 3}, {"layer": ""}, {"only": 3}, {"passes": [Ghost()]}])
def test_what_is_no_layer_or_class_is_refused(fields):
    with pytest.raises(TypeError, match=r"Collider\.\w+: expected .*layer"):
        Collider(**fields)
