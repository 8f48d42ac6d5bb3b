"""Timers, tweens, actions, sound and widgets through snapshots, saves, live edits and changes of level."""

import time

import pytest

from tain import (
    Button,
    LiveLevel,
    Music,
    Sound,
    Text,
    Timer,
    Transform,
    load,
    load_game,
    new_world,
    save_game,
    sounds_played,
)  # fmt: skip

LEVEL = """
from dataclasses import dataclass
from tain import *

@dataclass
class Wave:
    size: int

def setup(world):
    world.spawn(Actions(jump="space"), Music(tone(220, 0.1)), Volume())
    world.spawn(Timer(1, Wave(3), repeat=True), name="waves")
    world.spawn(Timer(0.75, Sound(tone(), at=(1, 2, 3), name="tick"), repeat=True))
    world.spawn(Mesh.cube(), Material(), Tween(Transform, "y", 4, 2, ease="linear"), name="door")
    world.spawn(Tween(Material, "color", "red", 0.7, repeat="swing", target="door"), Lifetime(2))
    world.spawn(Text("nothing"), name="news")
    menu = world.spawn(Panel())
    for label in ("one", "two"):
        world.spawn(Button(label, event=Wave(len(label))), Parent(menu), name=label)

def update(world, dt):
    for wave in world.events(Wave):
        world.get("news", Text).text += f" {wave.size}"
    if world.input.pressed("jump"):
        world.emit(Sound(tone(), name="exit"))
        world.change_level("next.py")
"""


@pytest.fixture
def level(tmp_path):
    (tmp_path / "level.py").write_text(LEVEL)
    (tmp_path / "next.py").write_text("from tain import *\ndef setup(world): world.spawn(Actions(duck='c'))")
    return tmp_path / "level.py"


def future(world):
    seen = []
    world.input.tap("enter")
    for _ in range(120):
        world.step()
        seen.append(repr([world.delivered, [world.components(entity) for entity in world.entities()]]))
    return seen


def played_a_little(world):
    world.step(44)
    world.input.tap("down")
    world.step()
    assert world.events(Sound) and world.get("two", Button).highlighted
    return world


def test_a_snapshot_replays_exactly(level):
    world = played_a_little(load(level))
    snapshot, expected = world.snapshot(), future(world)
    assert world.get("news", Text).text == "nothing 3 3 3"
    world.restore(snapshot)
    assert future(world) == expected


def test_a_save_replays_exactly(level, tmp_path):
    world, other = played_a_little(load(level)), load(level)
    save_game(world, tmp_path / "slot.save")
    load_game(other, tmp_path / "slot.save")
    assert future(other) == future(world)


def test_actions_work_in_a_world_that_never_spawned_them(level):
    world = new_world()
    world.restore(load(level).snapshot())
    world.step()
    assert world.input.keys("jump") == ("space",)


def test_a_live_edit_keeps_progress(level):
    with LiveLevel(level) as live:
        world = played_a_little(live.world)
        edited = LEVEL.replace('"space"', '"j"').replace("Wave(3)", "Wave(7)").replace('"y", 4', '"y", 8')
        level.write_text(edited.replace("size: int", "size: int\n    boss: bool = False"))
        deadline = time.monotonic() + 30
        while not live.poll():
            assert live.error is None and time.monotonic() < deadline
            time.sleep(0.01)
        assert world.input.keys("jump") == ("j",) and world.get("waves", Timer).remaining == pytest.approx(0.25)
        world.step(15)
        assert world.get("door", Transform).y == pytest.approx(4) and world.get("two", Button).highlighted
        world.input.tap("enter")
        world.step(2)
        assert world.get("news", Text).text == "nothing 7 3"


def test_a_change_of_level_swaps_the_actions_and_lets_the_last_sound_be_heard(level):
    world = load(level)
    world.input.tap("jump")
    world.step()
    assert world.input.keys("duck") == ("c",) and world.query(Music) == []
    assert [sound.name for sound in sounds_played(world)] == ["exit"]
