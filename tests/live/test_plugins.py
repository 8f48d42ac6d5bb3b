"""Features that a game installs, and the state that they keep outside components."""

import pytest

from tain import World, load, load_game, new_world, save_game

WEATHER = """
class Sky:
    def __init__(self):
        self.clouds, self.count = [], 0
def drift(world, dt):
    world.service(Sky).clouds.append(world.steps)
def plugin(world):
    sky = Sky()
    world.provide(Sky, sky)
    world.add_system(drift)
    world.keep_state("clouds", lambda world: sky.clouds, lambda world, clouds: setattr(sky, "clouds", clouds))
    world.keep_state(
        "count",
        lambda world: sky.count,
        lambda world, count: setattr(sky, "count", count),
        rebuild=lambda world: setattr(sky, "count", len(world.entities())),
    )
"""
LEVEL = """
import weather
def setup(world):
    world.add_plugin(weather)
    world.add_plugin(weather)
    world.spawn(Text("v1"), name="forecast")
def update(world, dt):
    sky = world.service(weather.Sky)
    world.get("forecast", Text).text = f"{sky.clouds} {sky.count}"
    sky.count += 10
"""


def forecast(world):
    world.step()
    return world.components("forecast")[0].text


@pytest.fixture
def world(editor):
    editor.write(WEATHER, "weather.py")
    world = editor.start(LEVEL)
    world.step(2)
    return world


def test_a_snapshot_keeps_a_plugins_state(world):
    start = world.snapshot()
    for _ in range(2):
        world.step(3)
        world.restore(start)
        assert forecast(world) == "[1, 2, 3] 20"


def test_a_save_keeps_it_or_has_it_rebuilt(editor, world, slot):
    save_game(world, slot)
    world.step(3)
    for loaded in (world, load(editor.path)):
        load_game(loaded, slot)
        assert forecast(loaded) == "[1, 2, 3] 1"


def test_an_edit_keeps_it_and_installs_the_plugin_once(editor, world):
    editor.edit("append(world.steps)", "append(-world.steps)", "weather.py")
    assert forecast(world) == "[1, 2, -3] 20"


def test_a_plugin_goes_with_the_line_that_added_it(editor, world, slot):
    save_game(world, slot)
    editor.save("def setup(world):\n    pass")
    assert "drift" not in [system.name for system in world.systems()]
    with pytest.warns(UserWarning, match="clouds"):
        load_game(world, slot)


def test_a_plugin_from_outside_stays_through_edits(editor, world):
    steps = []
    world.add_plugin(lambda world: world.add_system(lambda world, dt: steps.append(world.steps)))
    editor.edit("v1", "v2")
    world.step()
    assert steps == [3]


def test_what_is_no_plugin_or_comes_in_play_is_refused():
    with pytest.raises(TypeError, match="plugin"):
        World().add_plugin(pytest)
    world = new_world()
    world.add_system(lambda world, dt: world.add_plugin(lambda world: None))
    with pytest.raises(RuntimeError, match="in setup"):
        world.step()
