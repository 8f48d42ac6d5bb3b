"""A real window on Windows. Each level drives itself, through the calls that Windows would make."""

import subprocess
import sys
import textwrap

import pytest

from tain.playing.recording import Recording

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or `make test-windows`")

LEVEL = """
import ctypes, gc, threading, time
import numpy as np
import pyglet
from tain import *

user32 = ctypes.windll.user32

def setup(world):
    world.spawn(Camera(), WindowSettings(), name="camera")
    world.add_system(lambda world, dt: next(running, None), "frame")
    running = script(world)

def window():
    return next(each for each in pyglet.app.windows if each.visible)

def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        yield

def script(world):
    try:
        yield from until(lambda: world.steps > 5)
{}
        print("done")
    except AssertionError:
        import traceback; traceback.print_exc()
    world.emit(Quit())
"""


def play(folder, script):
    (folder / "level.py").write_text(LEVEL.format(textwrap.indent(textwrap.dedent(script), " " * 8)))
    command = [sys.executable, "-m", "tain", "play", "level.py", "--size", "160x100", "--record", "run.rec"]
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)


def check(folder, script):
    done = play(folder, script)
    assert (done.returncode, done.stdout, done.stderr) == (0, "done\n", "")


def test_the_context_is_core_and_waits_for_the_screen(tmp_path):
    script = """
    from pyglet import gl
    profile = gl.GLint()
    gl.glGetIntegerv(gl.GL_CONTEXT_PROFILE_MASK, profile)
    assert profile.value == gl.GL_CONTEXT_CORE_PROFILE_BIT
    for fullscreen in (False, True, False):
        world.single(WindowSettings).fullscreen = fullscreen
        yield from until(lambda: window().fullscreen == fullscreen)
        assert window().context.get_vsync()
    """
    check(tmp_path, script)


def test_keys_go_by_scan_code(tmp_path):
    script = """
    user32.SetForegroundWindow(window()._hwnd)
    EXTENDED, UP = 1, 2
    for down_as, up_as, scan_code, flags, name in [
        (ord("Z"), ord("Z"), 0x11, 0, "w"),  # French
        (ord("Q"), ord("A"), 0x1E, 0, "a"),  # the layout changes while it is down
        (0x61, 0x23, 0x4F, 0, "num_1"),  # Num Lock does
        (0x23, 0x23, 0x4F, EXTENDED, "end"),
        (ord("D"), ord("D"), 0, 0, "d"),  # an on-screen keyboard
        (0xA0, 0xA0, 0x2A, 0, "shift"),
        (0xA3, 0xA3, 0x1D, EXTENDED, "ctrl"),
        (0x12, 0x12, 0x38, 0, "alt"),
    ]:
        user32.keybd_event(down_as, scan_code, flags, 0)
        yield from until(lambda: world.input.reading.held)
        assert world.input.reading.held == {name}, (name, world.input.reading.held)
        user32.keybd_event(up_as, scan_code, flags | UP, 0)
        yield from until(lambda: not world.input.reading.held)
    from tain.systems.devices.keyboard import keyboard_driver
    assert len({keyboard_driver().characters()[key] for key in "wasd"} - {""}) == 4
    """
    check(tmp_path, script)


def test_xaudio2_keeps_every_pitch(tmp_path):
    script = """
    mono = tone(440, 1, fade=False)
    for clip in (mono, np.column_stack([mono, mono])):
        for pitch in (0.1, 1.5, 4):
            world.spawn(SoundLoop(clip, pitch=pitch))
    yield from until(lambda: world.steps > 60)  # pyglet places its voices 15 times a second
    players = [each for each in gc.get_objects() if type(each).__name__ == "Player"]
    assert len(players) == 6
    if not hasattr(players[0]._audio_player, "_xa2_source_voice"):
        print("no device")
    else:
        assert all(abs(each._audio_player._xa2_source_voice.frequency - each.pitch) < 1e-3 for each in players)
    """
    done = play(tmp_path, script)
    if "no device" in done.stdout:
        pytest.skip("needs an audio device")
    assert (done.stdout, done.stderr) == ("done\n", "")


def test_xaudio2_ends_a_buffer_while_its_player_is_being_refilled(tmp_path):
    script = """
    world.spawn(SoundLoop(tone(440, 1)))
    yield from until(lambda: world.steps > 30)
    (player,) = [each._audio_player for each in gc.get_objects() if type(each).__name__ == "Player"]
    if not hasattr(player, "_xa2_source_voice"):
        print("no device")
    else:
        yield from until(lambda: player._audio_data_in_use)
        with player._audio_data_lock:  # as pyglet's worker holds it
            deadline = time.monotonic() + 20
            while player._audio_data_in_use and time.monotonic() < deadline:
                time.sleep(0.01)
            assert not player._audio_data_in_use
    """
    done = play(tmp_path, script)
    if "no device" in done.stdout:
        pytest.skip("needs an audio device")
    assert (done.stdout, done.stderr) == ("done\n", "")


@pytest.mark.parametrize(
    "ending",
    [
        "user32.SendMessageW(window()._hwnd, 0x16, 1, 0); die()",  # WM_ENDSESSION
        "threading.Thread(target=lambda: (ctypes.windll.kernelbase.CtrlRoutine(2), die())).start()",  # CTRL_CLOSE_EVENT
    ],
    ids=["logging off", "closing the console"],
)
def test_a_recording_is_written_before_windows_ends_the_process(tmp_path, ending):
    script = f"""
    die = lambda: ctypes.windll.kernel32.TerminateProcess(ctypes.c_void_p(-1), 9)
    {ending}
    yield from until(lambda: False)
    """
    done = play(tmp_path, script)
    assert "Traceback" not in done.stderr and len(Recording(tmp_path / "run.rec")) > 5


def test_typed_text_and_the_clipboard(tmp_path):
    script = """
    user32.SetForegroundWindow(window()._hwnd)
    world.spawn(field := TextField(focused=True))
    yield from until(lambda: world.input.reading.captured)

    def chord(*keys):
        for key, up in [(key, 0) for key in keys] + [(key, 2) for key in keys[::-1]]:
            user32.keybd_event(key, user32.MapVirtualKeyW(key, 0), up, 0)

    CTRL, WM_CHAR = 0xA2, 0x102
    chord(ord("H")), chord(ord("I"))
    yield from until(lambda: field.text == "hi")
    for unit in (0xE9, 0xD83D, 0xDC4B):  # what a dead key leaves, and the halves of an emoji
        user32.PostMessageW(window()._hwnd, WM_CHAR, unit, 0)
    yield from until(lambda: field.text == "hi\\xe9\\U0001f44b")
    chord(CTRL, ord("A")), chord(CTRL, ord("X"))
    yield from until(lambda: not field.text)
    chord(CTRL, ord("V")), chord(CTRL, ord("V"))
    yield from until(lambda: field.text == 2 * "hi\\xe9\\U0001f44b")
    """
    check(tmp_path, script)
