"""The past that a loop keeps, and recordings of it."""

import gc
import weakref

import pytest
from live.editing import every, play_frames, take_edit

from tain import Loop, Material, Transform, load, load_game, replay, save_game
from tain.playing.history import History
from tain.playing.ticks import Tick


def timeline(loop, read):
    first, last = loop.span
    return [loop.seek(step) or read() for step in range(first, last + 1)]


def test_the_past_stays_as_it_was_played_across_edits_of_code_and_classes(editor):
    level = """
    @dataclass
    class Runner:
        far: int = 0
        def stride(self):
            return 1
    def setup(world):
        world.spawn(Runner())
    def update(world, dt):
        runner = world.single(Runner)
        runner.far += runner.stride()
    """
    world = editor.start(level)
    play_frames(loop := Loop(editor.live), 40)
    editor.change("return 1", "return 10")
    take_edit(loop)
    play_frames(loop, 3)
    editor.change("far", "metres")
    editor.change("@dataclass", '@formerly(metres="far")\n@dataclass(slots=True)')
    editor.change("return 10", "return 100")
    take_edit(loop)
    play_frames(loop, 2)
    assert timeline(loop, lambda: every(world, "Runner")[0].metres) == [*range(41), 50, 60, 70, 170, 270]


def test_a_system_that_play_added_comes_and_goes_with_the_timeline(editor):
    level = """
    def flood(world, dt):
        world.get("water", Transform).y += 1
    def setup(world):
        world.spawn(Transform(), name="water")
    def update(world, dt):
        if world.steps == 5:
            world.add_system(flood)
    """
    world = editor.start(level)
    play_frames(loop := Loop(editor.live), 45)
    loop.seek(0)
    loop.seek(45)
    loop.paused = False
    play_frames(loop, 5)
    assert world.get("water", Transform).y == 45


CLICKER = """
from pathlib import Path
@dataclass
class Tally:
    clicks: int = 0
    walked: int = 0
def count(world, dt):
    world.single(Tally).clicks += world.input.pressed("e")
def setup(world):
    world.spawn(Tally())
    world.add_system(count, "frame")
def update(world, dt):
    world.single(Tally).walked += 1
    assert not world.input.pressed("x")
    if world.input.pressed("1"):
        save_game(world, Path(__file__).with_name("quick.save"))
    if world.input.pressed("2"):
        load_game(world, Path(__file__).with_name("quick.save"))
"""


def tap_each(loop, keys):
    for key in keys:
        loop.live.world.input.tap(key)
        loop.advance(1 / 60)


def test_a_fault_keeps_what_frame_systems_did_before_it(editor):
    world = editor.start(CLICKER)
    tap_each(loop := Loop(editor.live), "eeeeex")
    assert loop.error is not None and vars(every(world, "Tally")[0]) == {"clicks": 5, "walked": 5}


@pytest.mark.parametrize("keys", ["ee1eee2eq1qq", "e1e2e2q", "2eq"])
def test_a_recording_holds_its_loads_and_its_frames(editor, keys):
    world, file = editor.start(CLICKER), editor.folder / "run.rec"
    tap_each(loop := Loop(editor.live, record=file), keys)
    loop.close()
    editor.folder.joinpath("quick.save").write_text("some other day's")
    replay(again := load(editor.path), file)
    assert every(again, "Tally") == every(world, "Tally") and again.steps == world.steps
    assert editor.folder.joinpath("quick.save").read_text() == "some other day's"


def test_a_recording_keeps_its_load_when_play_is_rewound_to_just_after_it(editor, slot):
    world, file = editor.start(CLICKER), editor.folder / "run.rec"
    (earlier := load(editor.path)).step(30)
    save_game(earlier, slot)
    loop = Loop(editor.live, record=file)
    load_game(world, slot)
    play_frames(loop, 5)
    loop.seek(30)
    loop.paused = False
    play_frames(loop, 2)
    loop.close()
    replay(again := load(editor.path), file)
    assert every(again, "Tally")[0].walked == 32


def test_a_keyframe_of_what_has_not_changed_takes_no_room(editor):
    level = """
    @dataclass
    class Blocks:
        at: dict
    def setup(world):
        world.spawn(Blocks({(x, z): 1 for x in range(150) for z in range(150)}))
    """
    world = load(editor.write(level))
    history = History(world)
    before = history.size
    for _ in range(10):
        world.step()
        history.add(Tick(world.input.reading))
        history.keyframe()
    assert history.size - before < before / 5


@pytest.mark.parametrize("where", ["world.single(Material).texture = texture", "world.single(Album).last = [texture]"])
def test_the_assets_that_history_keeps_alive_count_toward_its_budget(editor, where):
    level = f"""
    import numpy
    @dataclass
    class Album:
        last: object = None
    def setup(world):
        world.spawn(Mesh.quad(), Material(), Album())
    def update(world, dt):
        texture = Texture(numpy.full((512, 512, 4), world.steps, numpy.uint8))
        {where}
    """
    world = load(editor.write(level))
    history, textures = History(world, budget=5 << 20), []
    for _ in range(20):
        world.step()
        textures.append(weakref.ref(world.single(Material).texture or every(world, "Album")[0].last[0]))
        history.add(Tick(world.input.reading))
        history.keyframe(break_=False)
    gc.collect()
    assert 3 <= sum(texture() is not None for texture in textures) <= 6  # a megabyte each, and one is in use
    assert (history.first, history.last) == (0, 20)
