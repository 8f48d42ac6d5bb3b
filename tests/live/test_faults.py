import subprocess
import sys

import pytest
from live.editing import picture_of, wait_for

from tain import LevelError, LiveLevel, Loop, NotFoundError, Spin, Transform, load

GOOD = """
    def setup(world):
        world.spawn(Transform(), Spin(), name="top")
        pass  # in setup

    def update(world, dt):
        world.get("top", Transform).x += 1
        pass  # in update
"""


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("if (:", "SyntaxError"),
        ("import not_a_module", "not_a_module"),
        ("1 / 0", "ZeroDivisionError"),
        ("raise SystemExit(3)", "exit(3)"),
        ("world.step()", "cannot step"),
        ("world.add_system(lambda world: None)", "(world, dt)"),
        ("world.spawn(Material('gren'))", "Did you mean 'green'"),
        ("world.get('tpo', Spin)", "Did you mean 'top'"),
        ("while True: pass", "never ends"),
    ],
)
def test_a_fault_in_an_edit_loses_nothing(editor, monkeypatch, line, words):
    monkeypatch.setattr("tain.live.live_level.SETUP_SECONDS", 0.3 if "while" in line else 10)
    world = editor.start(GOOD)
    world.step(3)
    before = picture_of(world)
    error = editor.refuse("pass  # in setup", line)
    assert (error.path, error.line, error.source) == (editor.path, 8, line)
    assert words in str(error) and f"{editor.path}, line 8" in str(error) and line in str(error)
    assert "running_level" not in str(error) and "running_level" in error.traceback
    assert picture_of(world) == before
    world.step()
    assert world.get("top", Transform).x == 4
    editor.edit(line, "pass  # in setup")


def test_a_file_that_is_not_text_is_named(editor):
    editor.start(GOOD)
    editor.path.write_bytes(b"\0" * 64)
    assert editor.settle().path == editor.path


def test_a_fault_in_a_module_names_that_module_and_its_caller(editor):
    editor.write("def build(): pass", "rules.py")
    editor.start("import rules\ndef setup(w): rules.build()")
    error = editor.refuse("pass", "1 / 0", "rules.py")
    assert error.path.name == "rules.py" and f"{editor.path}, line 6" in str(error)


def test_writing_a_missing_module_mends_the_import(editor):
    world = editor.start(GOOD)
    editor.refuse("pass  # in setup", "import later; world.spawn(Spin(later.N), name='new')")
    editor.save("N = 4", "later.py")
    assert world.get("new", Spin).speed == 4


def test_a_deleted_module_is_a_fault_until_it_is_back(editor):
    module = editor.write("N = 1", "rules.py")
    world = editor.start("import rules\ndef setup(w): w.spawn(Spin(rules.N))")
    module.unlink()
    assert editor.settle().source == "import rules"
    editor.save("N = 2", "rules.py")
    assert world.single(Spin).speed == 2


def test_a_level_that_is_broken_from_the_start_waits_for_the_fix(editor):
    editor.live = LiveLevel(editor.write(GOOD.replace("pass  # in setup", "1 / 0")))
    world, loop = editor.live.world, Loop(editor.live)
    loop.advance(1)
    assert loop.error.line == 8 and world.entities() == []
    editor.change("1 / 0", "pass")
    wait_for(lambda: loop.advance(0) or loop.error is None)
    loop.advance(2 / 60)
    assert world is editor.live.world and world.get("top", Transform).x == 2 and loop.span == (0, 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def Setup(w): pass", "'Setup'"),
        ("def setup(): pass", "setup(world)"),
        ("setup = print\ndef update(w): 0", "dt"),
    ],
)
def test_a_file_that_is_no_level_says_what_to_write(editor, text, words):
    with pytest.raises(LevelError) as raised:
        load(editor.write(text))
    assert words in str(raised.value) and raised.value.path == editor.path


def test_a_misspelt_level_names_the_nearest(editor):
    with pytest.raises(NotFoundError, match=r"Did you mean .*level\.py"):
        load(editor.write(GOOD).with_name("levle.py"))


@pytest.mark.parametrize("mistake", ["1 / 0", "raise SystemExit", "while True: pass"])
def test_a_fault_in_a_step_pauses_with_none_of_it_applied(editor, monkeypatch, mistake):
    monkeypatch.setattr("tain.playing.loop.STEP_SECONDS", 0.5 if "while" in mistake else 5)
    line = f"if world.steps == 40:\n            world.spawn(Spin()); world.despawn('top')\n            {mistake}"
    world = editor.start(GOOD.replace("pass  # in update", line))
    expected, loop = load(editor.path), Loop(editor.live)
    expected.step(39)
    for _ in range(50):
        loop.advance(1 / 60)
    assert loop.paused and loop.error.source == mistake
    assert picture_of(world) == picture_of(expected)
    editor.change("== 40", "== -1")
    wait_for(lambda: loop.advance(0) or loop.error is None)
    loop.advance(1 / 60)
    assert not loop.paused and world.get("top", Transform).x == 40


def test_mending_the_level_that_a_step_changes_to_resumes_play(editor):
    editor.write("def setup(w): w.spawn(Spin(1 / 0), name='next')", "second.py")
    world, loop = editor.start(GOOD.replace("pass  # in update", "world.change_level('second.py')")), Loop(editor.live)
    loop.advance(1 / 60)
    assert loop.error.path.name == "second.py" and world.get("top", Transform).x == 0
    editor.change("1 / 0", "1", "second.py")
    wait_for(lambda: loop.advance(1 / 60) or world.alive("next"))


def test_a_fault_in_a_frame_system_pauses_and_the_others_run_on(editor):
    world = editor.start(GOOD.replace("pass  # in setup", "world.add_system(lambda w, dt: 1 / 0, 'frame')"))
    frames, loop = [], Loop(editor.live)
    world.add_system(lambda w, dt: frames.append(dt), "frame")
    loop.advance(0)
    loop.advance(0.5)
    assert loop.paused and loop.error.line == 8 and frames == [0.5]
    editor.change("1 / 0", "1")
    wait_for(lambda: loop.advance(0) or loop.error is None)
    assert not loop.paused


def test_a_breakpoint_is_not_taken_for_an_endless_loop(editor):
    editor.write(GOOD.replace("pass  # in update", "breakpoint()"))
    script = (
        "import tain, tain.playing.loop as l; l.STEP_SECONDS = 0.5; loop = tain.Loop(tain.LiveLevel('level.py'));"
        "loop.advance(1 / 60); print('error', loop.error)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=editor.folder, **pipes) as game:
        game.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            game.wait(1.2)
        assert "error None" in game.communicate("continue\n", timeout=20)[0]
