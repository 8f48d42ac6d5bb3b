"""0.0 and -0.0 are equal, yet `atan2` and `copysign` tell them apart. So whatever keeps state must keep the sign."""

import pytest
from live.editing import play_frames
from live.messy.description import describe, differences

from tain import Loop, Spin, Text, Transform, load, load_game, replay, save_game

LEVEL = """
@dataclass
class Held:
    number: float = 0.0
    vector: Vec3 = Vec3()
    pair: tuple = (0.0, 1.0)

def setup(world):
    world.spawn(Mesh.cube(), Collider(), Held(), name="crate")
    world.spawn(Mesh.cube(), Collider(trigger=True), Transform((0, 0, 0.5)), Parent("crate"))
    world.spawn(Mesh.capsule(), Character(), Transform((0, 9, 0)), name="walker")
    world.spawn(Mesh.sphere(), Body(), Transform((0, 5, 0)), name="ball")
    world.spawn(Spin(0), Text(), name="top")

def update(world, dt):
    zero = 0.0 if world.steps % 4 < 2 else -0.0
    held = world.single(Held)
    held.number, held.vector, held.pair = zero, Vec3(zero, zero, zero), (zero, 1.0)
    world.get("crate", Transform).position = (zero, zero, zero)
    world.get("crate", Transform).rotation = (zero, 90, zero)
    world.get("walker", Transform).x = world.get("ball", Transform).x = zero
    world.get("top", Text).offset = (zero, zero)
    if world.steps == 2:
        world.spawn(Spin(zero), Transform((zero, 0, 0)), Text(offset=(zero, zero)))
"""


@pytest.fixture
def path(editor):
    return editor.write(LEVEL)


def test_a_snapshot_that_shares_with_the_last_keeps_the_sign(path):
    world, taken = load(path), [(None, None)]
    for _ in range(6):
        world.step()
        taken.append((world.snapshot(taken[-1][0]), describe(world)))
    for snapshot, description in taken[1:]:
        world.restore(snapshot)
        assert describe(world) == description


def test_a_restored_game_goes_on_with_the_signs_of_an_undisturbed_one(path):
    world, undisturbed = load(path), load(path)
    for _ in range(8):
        world.restore(world.snapshot())
        world.step()
        undisturbed.step()
        assert not (found := differences(world, undisturbed)), found


def test_a_save_keeps_the_sign(path, slot):
    world = load(path)
    world.step(2)
    save_game(world, slot)
    load_game(loaded := load(path), slot)
    assert not (found := differences(loaded, world)), found


def test_an_edit_of_one_axis_keeps_the_sign_that_it_declares(editor):
    world = editor.start("def setup(world):\n    world.spawn(Transform((1, 0, 0)))\n")
    editor.edit("(1, 0, 0)", "(-0.0, -0.0, 0)")
    assert repr(tuple(world.get(1, Transform).position)) == "(-0.0, -0.0, 0.0)"


def test_a_recording_keeps_the_sign_of_what_was_set_between_steps(editor):
    world = editor.start("def setup(world):\n    world.spawn(Spin(0), Text(), name='top')\n")
    loop = Loop(editor.live, record=editor.folder / "run.rec")
    for zero in (0.0, -0.0, 0.0, -0.0):
        world.get("top", Spin).speed, world.get("top", Text).offset = zero, (zero, zero)
        play_frames(loop, 1)
    loop.close()
    replay(replayed := load(editor.path), editor.folder / "run.rec")
    assert not (found := differences(replayed, world)), found
