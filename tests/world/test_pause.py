from dataclasses import dataclass

import pytest

from tain import (
    Button,
    Character,
    Clicked,
    Collider,
    Lifetime,
    LiveLevel,
    Loop,
    Sound,
    Spin,
    Transform,
    load,
    load_game,
    new_world,
    replay,
    save_game,
    sounds_played,
    tone,
)

LEVEL = """
from tain import *
def setup(world):
    world.spawn(Transform(), Bounce(), name="runner")
def update(world, dt):
    world.get("runner", Transform).x += dt
    world.paused = world.input.pressed("p")
def paused(world, dt):
    world.get("runner", Transform).z += 1
    world.paused = not world.input.pressed("p")
"""


@dataclass
class Ping:
    pass


@pytest.fixture
def level(tmp_path):
    (tmp_path / "level.py").write_text(LEVEL)
    return tmp_path / "level.py"


def seen(world):
    return world.steps, world.time, world.paused, world.time_scale, world.get("runner", Transform).position


def test_a_pause_stops_the_clock_motion_and_timers_but_not_buttons_or_sounds():
    world = new_world()
    thing = world.spawn(Spin(), Lifetime(0.5), Character())
    world.spawn(Button("go"))
    world.step(6)
    before, world.paused = repr(world.components(thing)), True
    world.run(1)
    world.input.tap("enter")
    world.emit(Sound(tone(), name="click"))
    world.step()
    assert world.events(Clicked) and [sound.name for sound in sounds_played(world)] == ["click"]
    assert (world.time, world.steps, repr(world.components(thing))) == (0.1, 67, before)


def test_paused_systems_run_in_place_of_the_others():
    world, ran = new_world(), []
    for stage in ("update", "late", "paused"):
        world.add_system(lambda world, dt, stage=stage: ran.append((stage, round(dt * 60, 6))), stage)
    world.time_scale = 0.5
    world.step()
    world.paused = True
    world.step()
    assert ran == [("update", 0.5), ("late", 0.5), ("paused", 1)]


def test_an_event_from_just_before_a_pause_is_seen_once_after_it():
    world, heard = new_world(), []
    for stage in ("update", "paused"):
        world.add_system(lambda world, dt, stage=stage: heard.extend(stage for _ in world.events(Ping)), stage)
    world.emit(Ping())
    world.step()
    world.paused = True
    world.step(3)
    world.paused = False
    world.step(3)
    assert heard == ["update"]


@pytest.mark.parametrize("scale", [0, 0.5, 3])
def test_the_time_scale_slows_everything_alike(scale):
    world = new_world()
    world.spawn(Collider(size=(100, 1, 100), center=(0, -0.5, 0)))
    top, walker = world.spawn(Spin(10)), world.spawn(Character(2, move=(1, 0, 0)))
    world.time_scale = scale
    world.run(2)
    assert world.time == 2 * scale and world.get(top, Transform).rotation.y == pytest.approx(20 * scale)
    assert world.get(walker, Transform).x == pytest.approx(4 * scale, abs=0.02)


@pytest.mark.parametrize(("name", "value"), [("time_scale", -1), ("time_scale", float("nan")), ("paused", "yes")])
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"World.{name}"):
        setattr(new_world(), name, value)


def test_both_are_rewound_recorded_and_saved(level, tmp_path):
    with LiveLevel(level) as live:
        world, loop, past = live.world, Loop(live, record=tmp_path / "run.rec"), {}
        for frame in range(1, 91):
            if frame in (20, 50, 80):
                world.input.tap("p")
            if frame == 60:
                world.time_scale = 0.25
            loop.advance(1 / 60)
            past[frame] = seen(world)
        loop.close()
        save_game(world, tmp_path / "slot.save")
        for step in (10, 35, 58, 70, 90):
            loop.seek(step)
            assert seen(world) == past[step]
    replayed, loaded = load(level), load(level)
    replay(replayed, tmp_path / "run.rec")
    load_game(loaded, tmp_path / "slot.save")
    assert seen(replayed) == seen(loaded) == past[90] and past[90][1:4] == (pytest.approx(34.25 / 60), True, 0.25)


def test_a_change_of_level_resets_both(level):
    world = load(level)
    world.paused, world.time_scale = True, 2
    world.change_level("level.py")
    assert (world.paused, world.time_scale, world.time) == (False, 1, 0)
