"""Keys go by their place, whatever the layout and the modifiers. xdotool takes X11's key codes, which are places."""

import os
import subprocess
import sys

import pytest
from xvfb import Game, virtual_display

from tain import Actions, Camera, FlyControls, NotFoundError, PlayerControls, key_label, new_world
from tain.window.panels import keys_of_level

W, A, S, D, TWO, TAB, QUOTE, NUM_1, RETURN = 25, 38, 39, 40, 11, 23, 48, 87, 36
SHIFT, RIGHT_SHIFT, CTRL, ALT, RIGHT_ALT, CAPS_LOCK, NUM_LOCK = 50, 62, 37, 64, 108, 66, 77

LEVEL = """
import tain
from tain.window.panels import keys_of_level

shown = []

def setup(world):
    world.spawn(tain.Camera(), tain.Environment(background="white"), tain.WindowSettings(claims_escape=True))
    world.spawn(tain.PlayerControls())
    world.add_system(report, "frame")
    print("setup", *map(tain.key_label, ["w", "a", "s", "d", "2", "bracket_left", "minus"]), flush=True)

def report(world, dt):
    reading = world.input.reading
    for sign, keys in (("-", reading.released), ("+", reading.pressed)):
        for key in sorted(keys):
            print(sign + key, flush=True)
    if shown != keys_of_level(world):
        shown[:] = keys_of_level(world)
        print("help", shown[0][0], flush=True)
"""


class Typist(Game):
    def __init__(self, display, folder, *layout):
        super().__init__(display, folder, "-m", "tain", "play", "level.py", "--size", "64x48")
        (folder / "level.py").write_text(LEVEL)
        self.set_layout(*layout)

    def set_layout(self, *layout):
        self.xdotool("key", SHIFT)  # X11 makes xdotool's keyboard at its first key, with the default layout
        subprocess.run(["setxkbmap", "-option", "", *layout], env={**os.environ, "DISPLAY": self.display}, check=True)

    @property
    def changes(self):
        return [line for line in self.terminal.splitlines() if line[0] in "+-"]

    def do(self, command, code, *expected):
        """Press or release a key, and see that the game gets just these changes."""
        wanted = [*self.changes, *expected]
        self.xdotool(command, code)
        self.until(lambda: len(self.changes) >= len(wanted), f"{expected}")
        assert self.changes == wanted

    def tap(self, code, name):
        self.do("keydown", code, f"+{name}")
        self.do("keyup", code, f"-{name}")


@pytest.fixture(scope="module")
def display():
    if sys.platform != "linux":
        pytest.skip("sets X11's layouts; tests/windows has the keyboard on Windows")
    with virtual_display() as name:
        yield name


@pytest.mark.parametrize(
    ("layout", "labels"),
    [("fr", "Z Q S D 2 ^ )"), ("ru", "Ц Ф Ы В 2 Х -"), ("de", "W A S D 2 Ü ß"), ("gr", "ς Α Σ Δ 2 [ -")],  # noqa: RUF001
)
def test_keys_go_by_place_and_show_their_labels(display, tmp_path, layout, labels):
    with Typist(display, tmp_path, layout) as game:
        for code, name in ((W, "w"), (A, "a"), (S, "s"), (D, "d"), (TWO, "2"), (QUOTE, "apostrophe")):
            game.tap(code, name)
        assert game.terminal.splitlines()[:2] == [f"setup {labels}", f"help {labels[:7]}"]


def test_keys_work_in_a_locale_that_is_not_utf8(display, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    with Typist(display, tmp_path, "us") as game:
        game.tap(W, "w")


def test_a_change_of_layout_under_a_held_key(display, tmp_path):
    with Typist(display, tmp_path, "us") as game:
        game.do("keydown", W, "+w")
        subprocess.run(["setxkbmap", "fr"], env={**os.environ, "DISPLAY": display}, check=True)
        game.until(lambda: "help Z Q S D" in game.terminal, "the new labels")
        game.do("keyup", W, "-w")


def test_no_modifier_makes_a_key_stick_or_lose_its_next_press(display, tmp_path):
    keys = ((TWO, "2"), (TAB, "tab"), (NUM_1, "num_1"), (D, "d"), (ALT, "alt"))
    with Typist(display, tmp_path, "de") as game:
        for modifier, seen_as in ((SHIFT, "shift"), (RIGHT_ALT, "alt"), (CTRL, "ctrl")):
            for code, name in [key for key in keys if key[1] != seen_as]:
                game.do("keydown", code, f"+{name}")
                game.do("keydown", modifier, f"+{seen_as}")
                game.do("keyup", code, f"-{name}")
                game.do("keydown", code, f"+{name}")
                game.do("keyup", modifier, f"-{seen_as}")
                game.do("keyup", code, f"-{name}")
        for lock in (CAPS_LOCK, NUM_LOCK) * 2:
            for code, name in ((D, "d"), (NUM_1, "num_1")):
                game.do("keydown", code, f"+{name}")
            game.xdotool("key", lock)
            for code, name in ((D, "d"), (NUM_1, "num_1")):
                game.do("keyup", code, f"-{name}")


def test_shift_is_held_until_both_are_up_and_a_remapped_key_is_what_it_was_made(display, tmp_path):
    with Typist(display, tmp_path, "us", "-option", "caps:escape") as game:
        game.do("keydown", SHIFT, "+shift")
        game.do("keydown", RIGHT_SHIFT)
        game.do("keyup", SHIFT)
        game.tap(CAPS_LOCK, "escape")
        assert "-shift" not in game.changes
        game.do("keyup", RIGHT_SHIFT, "-shift")


def test_a_key_is_still_held_after_a_switch_to_fullscreen(display, tmp_path):
    with Typist(display, tmp_path, "us") as game:
        game.do("keydown", W, "+w")
        game.xdotool("keydown", ALT, "key", RETURN)
        game.until(lambda: game.changes.count("+w") == 2, "fullscreen")
        game.window.focus()
        game.do("keyup", ALT, "-alt")
        game.do("keyup", W, "-w")
        assert "+enter" not in game.changes


def test_labels_without_a_window():
    keys = ("w", "7", "slash", "escape", "page_up", "f5", "num_1", "mouse_left", "pad_a")
    assert [key_label(key) for key in keys] == ["W", "7", "/", "Esc", "Page Up", "F5", "Num 1", "Left click", "Pad A"]
    with pytest.raises(NotFoundError, match="escape"):
        key_label("esc")


def test_help_lists_a_levels_own_bindings():
    world = new_world()
    world.spawn(Camera(), FlyControls())
    world.spawn(
        PlayerControls(forward="i", left="j", back="k", right="l"), Actions(open_door=("e", "pad_x"), pad="pad_y")
    )
    rows = keys_of_level(world)
    assert rows[0] == ("W A S D", "Fly; faster with Shift")
    assert rows[-3:] == [("I J K L", "Walk"), ("Space", "Jump"), ("E", "Open door")]


@pytest.mark.parametrize(
    ("system", "moved", "dragged"), [("linux", 20, 20), ("darwin", 20, 10), ("win32", 10, 20)]
)  # what pyglet reports for 10 points, at 200%
def test_a_captured_mouse_turns_as_far_with_a_button_down_as_without(monkeypatch, system, moved, dragged):
    from tain.window import keys

    monkeypatch.setattr(keys.sys, "platform", system)
    turns = [keys.turn_in_points(size, 0, 2, dragging) for size, dragging in ((moved, False), (dragged, True))]
    monkeypatch.undo()
    assert turns == [(10, 0), (10, 0)]
