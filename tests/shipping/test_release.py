"""A game as its player gets it: what the window lacks, and the report that a fault leaves."""

import gc
import json
import os
import subprocess
import sys
import tracemalloc
from contextlib import closing, suppress

import pytest
from PIL import ImageColor
from xvfb import ON_WINDOWS, Game, virtual_display

from tain import LiveLevel, Loop, SaveError, Transform, load, replay, save_folder, save_game
from tain.playing import tape
from tain.playing.fault_report import KEPT_REPORTS, write_report
from tain.playing.player_loop import PlayerLoop
from tain.scripts.faults import Fault
from tain.window.sheet import ALARM

LEVEL = """
import json, pathlib, random, sys
from dataclasses import dataclass, field
from tain import *

@dataclass
class Log:
    keys: list = field(default_factory=list)
    luck: float = 0
    frames: int = 0

def setup(world):
    world.spawn(Environment("#ff0000"), Camera(), Transform((0, 0, 5)), OrbitControls(), name="camera")
    world.spawn(Log(), Transform(), name="hero")
    world.add_system(frame, "frame")
    if (save_folder("Lucky") / "auto.save").exists():
        load_game(world, save_folder("Lucky") / "auto.save")

def state(world):
    return [world.get("hero", Transform).x, world.get("camera", Transform).x, *vars(world.single(Log)).values()]

def frame(world, dt):
    world.single(Log).frames += 1
    if world.input.pressed("f"):
        raise ValueError(f"in a frame {state(world)}")

def update(world, dt):
    log = world.single(Log)
    log.luck += random.random() + world.input.mouse_delta[0]
    world.get("hero", Transform).x += world.input.axis("a", "d")
    if world.input.reading.pressed:
        log.keys += sorted(world.input.reading.pressed)
        pathlib.Path(__file__).with_name("keys.json").write_text(json.dumps(log.keys))
    if world.input.pressed("n"):
        world.change_level("main.py", keep=["hero"])
    if world.input.pressed("q"):
        sys.exit()
    if world.input.pressed("x"):
        raise ValueError(f"in a step {state(world)}")
"""


@pytest.fixture
def level(tmp_path, tain_saves):
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "lucky"\nversion = "1.2"')
    (tmp_path / "main.py").write_text(LEVEL)
    return tmp_path / "main.py"


def play_into_a_fault(level, key="x", frames=50):
    with closing(PlayerLoop(level)) as loop:
        for frame in range(frames):
            loop.world.input.tap({20: "n", 30: "right"}.get(frame, "d"))
            loop.world.input.turn_mouse(frame, 1)
            loop.advance((0.004, 0.03, 0.017)[frame % 3])
        loop.world.input.tap(key)
        with pytest.raises(ValueError, match="in a") as raised:
            loop.advance(0.02)
    return loop.tape, raised.value


def assert_replays(level, recording, error):
    with pytest.raises(ValueError, match="in a") as raised:
        replay(load(level), recording)
    assert str(raised.value) == str(error)


@pytest.mark.parametrize("key", ["x", "f"])
def test_a_fault_comes_again_from_its_recording_without_the_players_save(level, tmp_path, key):
    earlier, save = load(level), save_folder("Lucky") / "auto.save"
    earlier.get("hero", Transform).x = 100
    earlier.step(3)
    save_game(earlier, save)
    recorded, error = play_into_a_fault(level, key)
    save.unlink()
    recorded.write(tmp_path / "fault.rec")
    assert_replays(level, tmp_path / "fault.rec", error)


VETERAN = """
from tain import *

def setup(world):
    world.spawn(Transform((read_progress("Lucky", "room", 0), 0, 0)), Actions(use="e"), name="hero")
    settings_menu(world, "Lucky")

def update(world, dt):
    if world.input.pressed("use"):
        write_progress(world, "Lucky", room=read_progress("Lucky", "room", 0) + 1)
    if world.input.pressed("n"):
        world.change_level("main.py")
    if world.input.pressed("x"):
        raise ValueError(f"in a room {world.get('hero', Transform).x, read_progress('Lucky', 'room', 0)}")
"""


@pytest.mark.parametrize("most_steps", [1000, 15])
def test_a_fault_comes_again_with_the_players_progress_and_keys(level, tmp_path, monkeypatch, most_steps):
    monkeypatch.setattr(tape, "MOST_STEPS", most_steps)
    level.write_text(VETERAN)
    progress, settings = save_folder("Lucky") / "progress.json", save_folder("Lucky") / "settings.json"
    recording = tmp_path / "fault.rec"
    progress.write_text('{"room": 100}')
    settings.write_text('{"keys": {"use": ["d"]}}')
    recorded, error = play_into_a_fault(level, frames=25)
    assert json.loads(progress.read_text())["room"] > 110
    recorded.write(recording)
    settings.unlink()
    progress.write_text('{"room": 5}')
    assert_replays(level, recording, error)
    with LiveLevel(level) as live:  # as `tain play --replay` does
        loop = Loop(live, replay=recording)
        for _ in range(recorded.steps + 1):
            loop.advance(1 / 60)
        assert str(error) in str(loop.error)
    assert progress.read_text() == '{"room": 5}'


def test_a_developers_recording_holds_the_progress_too(level, tmp_path):
    level.write_text(VETERAN)
    (progress := save_folder("Lucky") / "progress.json").write_text('{"room": 100}')
    with LiveLevel(level) as live, closing(Loop(live, record=tmp_path / "run.rec")) as loop:
        for key in "een":
            live.world.input.tap(key)
            loop.advance(2 / 60)
    progress.unlink()
    replay(world := load(level), tmp_path / "run.rec")
    assert world.get("hero", Transform).x == 102 and not progress.exists()


def test_a_long_game_is_recorded_from_a_save(level, tmp_path, monkeypatch):
    monkeypatch.setattr(tape, "MOST_STEPS", 15)
    recorded, error = play_into_a_fault(level)
    assert recorded.from_a_save and 0 < recorded.steps <= 15
    recorded.write(tmp_path / "fault.rec")
    assert_replays(level, tmp_path / "fault.rec", error)


def test_a_long_game_that_cannot_be_saved_goes_on_and_its_report_says_why(level, tmp_path, monkeypatch):
    monkeypatch.setattr(tape, "MOST_STEPS", 15)
    level.write_text(LEVEL.replace("    log.luck +=", "    log.lock = __import__('threading').Lock()\n    log.luck +="))
    level.write_text(level.read_text().replace('world.change_level("main.py", keep=["hero"])', "pass"))
    recorded, error = play_into_a_fault(level)
    with pytest.raises(SaveError):
        recorded.write(tmp_path / "fault.rec")
    report = write_report(tmp_path / "faults", Fault.of(error), {}, "main.py", recorded)
    assert "cannot be saved" in (report / "report.txt").read_text()


def test_a_step_of_busy_input_is_kept_in_a_few_bytes(level):
    with closing(PlayerLoop(level)) as loop:

        def play(steps):
            for step in range(steps):
                loop.world.input.turn_mouse(step % 17, step % 5)
                loop.advance(1 / 60)
            gc.collect()  # which also empties Python's lists of spare objects
            return tracemalloc.get_traced_memory()[0]

        play(50)
        tracemalloc.start()
        try:
            before = play(50)
            assert play(500) - before < 500 * 60
        finally:
            tracemalloc.stop()


def test_only_the_latest_reports_are_kept(tmp_path):
    made = [write_report(tmp_path, Fault("oops"), {}, "main.py", None) for _ in range(KEPT_REPORTS + 3)]
    assert len(list(tmp_path.iterdir())) == KEPT_REPORTS and made[-1].exists()


def keys_seen(folder):
    with suppress(OSError, ValueError):
        return json.loads((folder / "keys.json").read_text())


@pytest.mark.skipif(ON_WINDOWS, reason="it reads the message from X11's screen")
def test_a_release_has_no_tools_and_ends_a_fault_with_a_message_and_a_report(level, tmp_path, tain_saves):
    tools = [f"F{number}" for number in range(1, 12)]
    with virtual_display() as display, Game.play(display, tmp_path, "main.py", "--release", "--size", "96x64") as game:
        assert game.window.title() == "lucky"
        game.window.focus()
        level.write_text("broken by an edit that it must not take")
        game.key(*tools, "F12", "z")
        game.until(lambda: "z" in (keys_seen(tmp_path) or ()), "the keys")
        assert sorted(keys_seen(tmp_path)) == sorted([*map(str.lower, tools), "z"])
        game.until((tain_saves / "lucky/screenshots/lucky-001.png").exists, "the screenshot")
        level.write_text(LEVEL)
        game.key("x")
        game.until(lambda: game.window.title() == "lucky has stopped", "the message")
        game.until(lambda: (abs(game.picture() - ImageColor.getrgb(ALARM)).max(2) < 9).any(), "its words")
        game.window.focus()
        game.key("Return")
        assert game.status() == 1
    (report,) = (tain_saves / "lucky/faults").iterdir()
    account = (report / "report.txt").read_text()
    assert str(report) in game.terminal and "Game: lucky 1.2" in account and "main.py, line" in account
    with pytest.raises(ValueError, match="in a step") as raised:
        replay(load(level), report / "fault.rec")
    assert str(raised.value) in account


def test_in_a_release_exit_is_a_way_to_quit(level, tmp_path, tain_saves):
    level.write_text(LEVEL.replace('world.input.pressed("q")', "world.steps == 3"))
    arguments = ("-m", "tain", "play", "main.py", "--release", "--size", "96x64")
    with virtual_display() as display, Game(display, tmp_path, *arguments, waits_for_game=False) as game:
        assert game.status() == 0
    assert not (tain_saves / "lucky/faults").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can be without a display")
def test_a_fault_before_the_window_opens_leaves_a_report_too(level, tain_saves):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    command = [sys.executable, "-m", "tain", "play", level, "--release"]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    (report,) = (tain_saves / "lucky/faults").iterdir()
    assert ended.returncode == 1 and "could not open its window" in ended.stderr
    assert "no display" in (report / "report.txt").read_text()
