"""Values that are set from outside a run, as the inspector sets them, in rewinds and recordings."""

import random

import pytest
from live.editing import every, kind, picture_of, play_frames

from tain import Loop, Orbit, Parent, Transform, load, replay
from tain.playing.adjustments import Adjustment

LEVEL = """
    class Way(Enum):
        UP = 1
        DOWN = -1

    @dataclass
    class Mover:
        speeds: list = field(default_factory=lambda: [1.0, 2.0])
        way: Way = Way.UP
        glances: int = 0

    def setup(world):
        for number in range(40):
            world.spawn(Transform((number, 0, 0)), name=f"post {number}")
        world.spawn(Transform(), Mover(), name="mover")
        world.spawn(Orbit(), name="moon")
        world.spawn(Parent("post 0"), name="flag")
        #FRAMES

    def update(world, dt):
        mover = world.single(Mover)
        mover.speeds[0] += dt
        world.get("mover", Transform).y += sum(mover.speeds) * mover.way.value * dt
        world.get("mover", Transform).x += world.get("flag", Transform).world_position.x + world.input.held("d")

    def glance(world, dt):
        world.single(Mover).glances += world.single(Mover).way.value
"""


def some_adjustment(world, chance):
    mover, number = kind(world, "Mover"), round(chance.uniform(0, 9), 2)
    name, *rest = chance.choice(
        [
            (f"post {chance.randrange(3)}", Transform, ("position",), (number, 1, 0)),
            ("mover", Transform, ("rotation",), (0, number, 0)),
            ("mover", mover, ("speeds", 1), number),
            ("mover", mover, ("speeds",), [number, 1.0]),
            ("mover", mover, ("way",), chance.choice(list(type(mover.way)))),
            ("moon", Orbit, ("radius",), number),
            ("flag", Parent, ("entity",), f"post {chance.randrange(3)}"),
        ]
    )
    return Adjustment(world.entity(name), *rest)


@pytest.mark.parametrize("seed", range(16))
def test_a_recording_replays_to_the_same_state_whatever_is_set_and_whenever(editor, tmp_path, seed):
    world = editor.start(LEVEL.replace("#FRAMES", "world.add_system(glance, 'frame')" * (seed % 2)))
    loop, chance = Loop(editor.live, record=tmp_path / "run.rec"), random.Random(seed)
    for _ in range(40):
        action = chance.choice(["play", "adjust", "adjust", "seek", "end", "step", "pause"])
        if action == "adjust":
            loop.adjust(some_adjustment(world, chance))
        elif action in ("seek", "end"):
            loop.seek(chance.randint(*loop.span) if action == "seek" else loop.span[1])
        elif action == "step":
            loop.single_step()
        else:
            loop.paused = action == "pause"
            chance.choice([world.input.press, world.input.release])("d")
            play_frames(loop, chance.randint(1, 12))
    loop.seek(loop.span[1])
    loop.single_step()
    played = picture_of(world)
    loop.seek(0)
    loop.seek(played[0])
    assert picture_of(world) == played and loop.error is None
    loop.close()
    again = load(editor.path)
    replay(again, tmp_path / "run.rec")
    assert picture_of(again) == played


def test_a_rewind_shows_a_value_as_it_was_at_each_step(editor):
    world, loop = editor.start(LEVEL), Loop(editor.live)
    play_frames(loop, 10)
    loop.adjust(Adjustment(world.entity("mover"), kind(world, "Mover"), ("speeds", 1), 7.0))
    play_frames(loop, 10)
    seen = [(loop.seek(step), every(world, "Mover")[0].speeds[1])[1] for step in (5, 11, 9, 20)]
    assert seen == [2, 7, 2, 7]


def test_a_change_in_the_past_leads_on_and_keeps_later_ones(editor):
    world, loop = editor.start(LEVEL), Loop(editor.live)
    play_frames(loop, 20)
    loop.adjust(Adjustment(world.entity("post 9"), Transform, ("scale",), 3))
    loop.seek(5)
    loop.adjust(Adjustment(world.entity("post 0"), Transform, ("position",), (1, 0, 0)))
    loop.seek(20)
    assert world.get("mover", Transform).x == 15 and world.get("post 9", Transform).scale == (3, 3, 3)
    loop.seek(4)
    assert world.get("post 0", Transform).x == 0


def test_only_fields_can_be_set_and_a_refusal_is_not_recorded(editor, tmp_path):
    world, loop = editor.start(LEVEL), Loop(editor.live, record=tmp_path / "run.rec")
    mover = world.entity("mover")
    for path in (("__class__", "way"), ("speeds", 2), ("way", "_value_"), ("speeds", "append")):
        with pytest.raises(KeyError):
            loop.adjust(Adjustment(mover, kind(world, "Mover"), path, 0))
    with pytest.raises(ValueError, match="three numbers"):
        loop.adjust(Adjustment(mover, Transform, ("position",), "up"))
    loop.adjust(Adjustment(mover, kind(world, "Mover"), ("glances",), 5))
    play_frames(loop, 2)
    loop.close()
    editor.change("glances: int = 0", "")
    replay(again := load(editor.path), tmp_path / "run.rec")
    assert again.steps == 2 and not hasattr(every(again, "Mover")[0], "glances")
