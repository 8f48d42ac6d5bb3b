"""A save, a load or a recording that fails never ends or stalls the game."""

import pytest
from live.editing import play_frames

from tain import Loop, SaveFailed, Text, Transform, load, save_game

LEVEL = """
from pathlib import Path
SLOT = Path(__file__).parent / "saves" / "auto.save"
@dataclass
class Holder:
    value: object = None
def setup(world):
    world.spawn(Transform(), Holder(), Text(""), name="hero")
def update(world, dt):
    world.get("hero", Transform).x += 1
    for failure in world.events(SaveFailed):
        world.get("hero", Text).text += f"{failure.path.name}: {failure.reason}"
    if world.steps == 3:
        ACTION
"""


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("SLOT.parent.write_text('not a folder'); save_game(world, SLOT)", "saves"),
        ("world.single(Holder).value = iter([]); save_game(world, SLOT)", "Holder.value"),
        ("load_game(world, SLOT)", "no such save"),
        ("SLOT.parent.mkdir(); SLOT.write_text('rubbish'); load_game(world, SLOT)", "damaged"),
    ],
)
def test_the_game_hears_of_it_and_goes_on(editor, action, words):
    world = editor.start(LEVEL.replace("ACTION", action))
    play_frames(loop := Loop(editor.live), 9)
    assert loop.error is None and world.get("hero", Transform).x == 9
    heard = world.get("hero", Text).text
    assert heard.startswith("auto.save: ") and words in heard


def test_a_rewind_hears_of_the_failure_again(editor):
    world = editor.start(LEVEL.replace("ACTION", "load_game(world, SLOT)"))
    play_frames(loop := Loop(editor.live), 9)
    heard = world.get("hero", Text).text
    (editor.folder / "saves").mkdir()
    save_game(world, editor.folder / "saves" / "auto.save")
    loop.seek(7)
    assert world.steps == 7 and world.get("hero", Text).text == heard


def test_a_load_whose_level_is_broken_changes_nothing(editor):
    other = editor.write("def setup(world):\n    world.spawn(name='boss')", "lair.py")
    (editor.folder / "saves").mkdir()
    save_game(load(other), editor.folder / "saves" / "auto.save")
    editor.change("name='boss'", "1 / 0", "lair.py")
    world = load(editor.write(LEVEL.replace("ACTION", "load_game(world, SLOT)")))
    world.step(4)
    assert world.get("hero", Transform).x == 4 and "division by zero" in world.events(SaveFailed)[0].reason


def test_a_recording_that_cannot_be_written_is_logged(editor, caplog):
    editor.start(LEVEL.replace("ACTION", "pass"))
    play_frames(loop := Loop(editor.live, record=editor.path / "run.rec"), 2)
    loop.close()
    assert "Could not write the recording" in caplog.text


def test_what_a_killed_save_left_behind_is_cleared(editor, slot):
    (stale := slot.with_name(".tain-1234abcd.part")).write_bytes(b"half")
    save_game(load(editor.write("def setup(world):\n    pass")), slot)
    assert slot.exists() and not stale.exists()
