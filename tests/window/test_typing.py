"""A text field and the settings menu in a real window. xdotool takes X11 key codes, which are places."""

import json
import os
import subprocess
import sys

import pytest
from xvfb import Game, virtual_display

Q, W, E, A, C, V, O, TWO, EQUAL, BRACKET, SHIFT, ALT_GR = 24, 25, 26, 38, 54, 55, 32, 11, 21, 34, 50, 108  # noqa: E741

LEVEL = """
from tain import *

def setup(world):
    world.spawn(Camera(), Environment(background="white"), Lesson(), WindowSettings())
    world.spawn(TextField(focused=True), name="field")

def update(world, dt):
    field = world.single(TextField)
    if field.changed:
        print("text", field.text, flush=True)
    if world.input.reading.pressed - {"f11"} or not world.single(Lesson).stencil:
        print("leaked", flush=True)
    if world.steps % 10 == 0 and not field.focused:
        print("left", flush=True)
"""

MENU = """
from tain import *

def setup(world):
    world.spawn(Camera(), Environment(background="white"), Actions(use="e"))
    settings_menu(world, "Windowed")
    world.add_system(report, "paused")

def report(world, dt):
    if world.steps % 5 == 0:
        print("open", world.single(Volume).effects, world.input.keys("use"), *world.input.window_size, flush=True)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets X11's layouts; tests/windows has its own")


@pytest.fixture(scope="module")
def display():
    with virtual_display("400x300") as name:
        yield name


def run(display, *command, **options):
    return subprocess.run(command, env={**os.environ, "DISPLAY": display}, check=True, timeout=20, **options)


def test_layouts_dead_keys_and_the_clipboard(display, tmp_path):
    def enter(layout, *keys, expect):
        game.xdotool("key", SHIFT)  # X11 makes xdotool's keyboard at its first key, with the default layout
        run(display, "setxkbmap", "-option", "", layout)
        game.key(*keys)
        game.until(lambda: game.terminal.endswith(f"text {expect}\n"), expect)

    (tmp_path / "level.py").write_text(LEVEL)
    with Game.play(display, tmp_path, "level.py", "--size", "200x100") as game:
        game.window.focus()
        enter("us", "s", "space", f"{SHIFT}+{A}", expect="s A")
        enter("de", EQUAL, E, BRACKET, f"{ALT_GR}+{Q}", expect="s Aéü@")
        enter("fr", Q, TWO, BRACKET, O, f"{SHIFT}+{BRACKET}", E, expect="s Aéü@aéôë")
        enter("ru", f"ctrl+{A}", W, A, expect="цф")
        enter("il", A, f"ctrl+{A}", f"ctrl+{C}", "End", f"ctrl+{V}", expect="цфשцфש")
        other = subprocess.Popen([sys.executable, "-c", _OTHER_PROGRAM], env=game._environment, **_PIPES)
        with other:
            assert other.stdout.readline() == "цфש\n"
            enter("us", "ctrl+a", "ctrl+v", expect="naïve 👋")
            other.kill()
        game.key("alt+Return")
        game.until(lambda: (game.box() or ())[2:] == (400, 300), "fullscreen")
        game.window.focus()
        enter("de", EQUAL, A, expect="naïve 👋á")
        with game.holding("BackSpace"):
            game.until(lambda: game.terminal.endswith("text \n"), "the repeats")
        enter("us", "x", expect="x")
        game.key("Escape")
        game.until(lambda: game.terminal.count("left") > 1, "the game to go on")
        assert "leaked" not in game.terminal


_PIPES = {"stdout": subprocess.PIPE, "encoding": "utf-8"}
_OTHER_PROGRAM = """
import pyglet
from tain.systems.devices.keyboard import system_clipboard
window = pyglet.window.Window(1, 1, visible=False)
pasted, clipboard = window.get_clipboard_text(), system_clipboard(window)
clipboard.write("naïve 👋\\n")
clipboard.read()
print(pasted, flush=True)
pyglet.app.run(None)
"""


def test_the_window_follows_the_settings_and_the_next_run_starts_with_them(display, tmp_path, monkeypatch):
    monkeypatch.delenv("TAIN_SAVE_FOLDER")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "level.py").write_text(MENU + "\nfrom tain.window.tuner import Tuner\n" + _SPY)
    (file := tmp_path / "tain" / "Windowed" / "settings.json").parent.mkdir(parents=True)
    file.write_text(json.dumps({"keys": {"use": ["f"]}, "effects": 0.5}))
    with Game.play(display, tmp_path, "level.py", "--size", "200x150") as game:
        game.window.focus()
        game.key("Escape")
        game.until(lambda: "open 0.5 ('f',) 200 150" in game.terminal, "the menu")
        game.key("Right", "Down", "Down", "Right", "Right", "Return")
        game.until(lambda: "tier medium" in game.terminal, "the quality")
        game.key("Down", "Return")
        game.until(lambda: "open 0.55 ('f',) 400 300" in game.terminal, "fullscreen")
    assert json.loads(file.read_text()).items() > {"effects": 0.55, "quality": "medium", "fullscreen": True}.items()
    with Game.play(display, tmp_path, "level.py") as game:
        game.until(lambda: game.box()[2:] == (400, 300) and "tier medium" in game.terminal, "the kept settings")


_SPY = """
choose = Tuner.choose
Tuner.choose = lambda self, name: choose(self, name) or print("tier", self._renderer.quality.name, flush=True)
"""
