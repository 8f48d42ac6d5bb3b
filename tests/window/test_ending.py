"""A recording is written however the window ends, and no device's driver ends it."""

import os
import signal
import subprocess
import sys

import pytest
from xvfb import Game, needs_signals, virtual_display

from tain.playing.recording import Recording

LEVEL = """
import time
import pyglet
from tain import *

def setup(world):
    world.spawn(Camera(), Environment(background="white"), SoundLoop(tone()))

def update(world, dt):
    if world.steps == 10:
        print("playing", flush=True)
        {at_step_ten}
    if world.steps == 40:
        print("still playing", flush=True)

def raise_in(module):
    names = dict(__name__=module)
    exec("def fail(*details): raise OSError('unplugged')", names)
    pyglet.clock.schedule_once(names["fail"], 0)

def swallow_everything():
    try:
        time.sleep(4)
    except BaseException:
        pass
"""


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


def recorded_game(display, folder, at_step_ten="pass"):
    (folder / "level.py").write_text(LEVEL.format(at_step_ten=at_step_ten))
    (folder / "own.py").write_text("import tain; tain.play('level.py', size=(64, 48), record='run.rec')")
    return Game(display, folder, "own.py", waits_for_game=False)


@needs_signals
@pytest.mark.parametrize(
    ("name", "busy"), [("SIGTERM", "pass"), ("SIGHUP", "pass"), ("SIGINT", "pass"), ("SIGTERM", "swallow_everything()")]
)
def test_signals_even_twice_over_or_swallowed_by_the_level(display, tmp_path, name, busy):
    if signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
        pytest.skip(f"the tests were started with {name} ignored, which the game inherits")
    with recorded_game(display, tmp_path, busy) as game:
        game.until(lambda: "playing" in game.terminal)
        for _ in range(2 if busy == "pass" else 1):
            game.process.send_signal(getattr(signal, name))
        assert game.status() != 0
    assert len(Recording(tmp_path / "run.rec")) >= 10


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has a connection to lose")
def test_a_lost_display(tmp_path):
    with virtual_display() as display:
        game = recorded_game(display, tmp_path).__enter__()
        game.until(lambda: "playing" in game.terminal)
    try:
        assert game.status() == 1 and "display was lost" in game.terminal
    finally:
        game.__exit__()
    assert len(Recording(tmp_path / "run.rec")) >= 10


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has a connection to lose")
def test_logging_out_sends_a_signal_and_takes_the_display_at_once(tmp_path):
    xlib = "from pyglet.libs.x11 import xlib; display = xlib.XOpenDisplay(None); print('waiting', flush=True)"
    with virtual_display() as display:
        game = recorded_game(display, tmp_path, f"{xlib}; xlib.XNextEvent(display, xlib.XEvent())").__enter__()
        game.until(lambda: "waiting" in game.terminal)
        game.process.terminate()  # which Python cannot handle until Xlib calls it back
    try:
        assert game.status() != 0 and "Exception ignored" not in game.terminal
    finally:
        game.__exit__()
    assert len(Recording(tmp_path / "run.rec")) >= 9  # the tenth step never ended


def test_an_error_in_the_engine(display, tmp_path):
    with recorded_game(display, tmp_path, "raise_in('pyglet.window')") as game:
        assert game.status() == 1 and "unplugged" in game.terminal
    assert len(Recording(tmp_path / "run.rec")) >= 10


@pytest.mark.parametrize(("module", "device"), [("pyglet.input.linux", "gamepad"), ("pyglet.media.drivers", "audio")])
def test_a_driver_that_fails_in_the_event_loop_does_not_end_the_game(display, tmp_path, module, device):
    with recorded_game(display, tmp_path, f"raise_in({module!r}); raise_in({module!r})") as game:
        game.until(lambda: "still playing" in game.terminal)
        assert game.terminal.count(f"The {device} driver failed") == 1
        game.window.focus()
        game.key("Escape")
        assert game.status() == 0


def test_a_window_that_cannot_open_leaves_an_earlier_recording(display, tmp_path):
    with recorded_game(display, tmp_path, "world.emit(Quit())") as game:
        assert game.status() == 0
    before = (tmp_path / "run.rec").read_bytes()
    command = [sys.executable, "-m", "tain", "play", "level.py", "--record", "run.rec", "--screen", "9"]
    done = subprocess.run(command, cwd=tmp_path, env={**os.environ, "DISPLAY": display}, capture_output=True, text=True)
    assert "no screen 9" in done.stderr and (tmp_path / "run.rec").read_bytes() == before
