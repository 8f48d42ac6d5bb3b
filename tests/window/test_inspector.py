"""The inspector in a real window, under a real mouse."""

import json
from contextlib import suppress

import numpy as np
import pytest
from PIL import ImageColor
from xvfb import Game, virtual_display

from tain import Transform, load, replay
from tain.inspector.theme import AXES, GOOD

LEVEL = """\
import json, sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tain import *

@dataclass
class Seen:
    points: int = 0
    inputs: int = 0

def setup(world):
    world.spawn(Camera(), Transform((0, 0, 10)), name="camera")
    world.spawn(Environment(background="#404040"), Seen())
    world.spawn(Mesh.cube(), Material("#808080", unlit=True),
                Transform(position=(-2, 0, 0), scale=1.0), name="cube")  # dragged
    world.add_system(report, "frame")

def update(world, dt):
    seen, reading = world.single(Seen), world.input.reading
    seen.points += world.input.pressed("p")
    seen.inputs += bool(reading.pressed or reading.wheel or any(reading.mouse_delta))

def report(world, dt):
    state = vars(world.single(Seen)) | {
        "steps": world.steps,
        "held": sorted(world.input.reading.held),
        "cube": world.get("cube", Transform).position,
        "camera": world.get("camera", Transform).rotation,
        "imported": any(name.startswith(("imgui", "tain.inspector")) for name in sys.modules),
    }
    Path(__file__).with_name("state.new").write_text(json.dumps(state))
    with suppress(PermissionError):
        Path(__file__).with_name("state.new").replace(Path(__file__).with_name("state.json"))
"""
CUBE = np.array([320 - 2 * 200 / (10 * np.tan(np.radians(22.5))), 200])  # in points


class Played(Game):
    def __init__(self, display, folder, *options, source=LEVEL, before=""):
        self.file = folder / "level.py"
        self.file.write_text(source)
        start = f"import sys; {before}from tain.cli.main import main; sys.exit(main())"
        super().__init__(display, folder, "-c", start, "play", "level.py", "--size", "640x400", *options)

    def __getitem__(self, name):
        return self.until(self._report, "a report")[name]

    def _report(self):
        with suppress(FileNotFoundError, PermissionError):
            return json.loads((self.folder / "state.json").read_text())

    def shows(self, color):
        return (np.abs(self.picture() - ImageColor.getrgb(color)).max(2) < 24).sum() > 20

    def run_a_little(self):
        steps = self["steps"]
        self.until(lambda: self["steps"] > steps + 15, "more steps")

    def open_inspector(self):
        self.key("F9")
        self.until(lambda: self.picture()[-40, -40].max() < 40, "the inspector")


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


def drag_the_cube(game, ratio=1):
    game.click(*((CUBE - (10, -12)) * ratio).round().astype(int))
    game.until(lambda: game.shows(AXES[1]), "the gizmo")
    x, y = ((CUBE + np.array([60, 0])) * ratio).round().astype(int)
    game.point(x, y)
    game.xdotool("mousedown", 1)
    game.point(x + 20 * ratio, y)
    game.until(lambda: game["cube"][0] > -1.7, "the cube to follow")
    game.point(x + 48 * ratio, y + 9)
    game.xdotool("mouseup", 1)
    game.until(lambda: game["cube"][0] > -1.1, "the cube to arrive")
    game.run_a_little()
    return game["cube"]


def test_a_dragged_cube_is_kept_in_one_argument_and_the_game_is_where_it_was(display, tmp_path):
    with Played(display, tmp_path) as game:
        game.point(100, 300)
        game.key("p")
        game.until(lambda: game["points"] == 1, "a point")
        assert not game["imported"]
        game.open_inspector()
        inputs = game["inputs"]
        x, y, z = drag_the_cube(game)
        assert (x, y, z) == (pytest.approx(-1, abs=0.03), 0, 0) and game.file.read_text() == LEVEL
        steps = game["steps"]
        game.key("p")
        game.xdotool("click", 4)
        game.click(405, 374)  # Keep
        game.until(lambda: game.shows(GOOD), "the word that it is kept")
        assert game.file.read_text() == LEVEL.replace("position=(-2, 0, 0)", f"position=({x:g}, 0, 0)")
        game.run_a_little()
        assert (game["points"], game["inputs"], game["cube"]) == (1, inputs, [x, 0, 0]) and game["steps"] > steps
        game.key("ctrl+z")
        game.until(lambda: game.file.read_text() == LEVEL, "the Keep to be undone")
        game.key("Escape", "F9", "p")
        game.until(lambda: game["points"] == 2, "the game to have its keys again")
        assert game.terminal == "" and not (tmp_path / "imgui.ini").exists()


def test_a_recording_across_a_drag_on_a_dense_screen_replays(tmp_path):
    with virtual_display("1600x1200", dpi=192) as display, Played(display, tmp_path, "--record", "run.rec") as game:
        game.point(100, 300)
        game.open_inspector()
        place = drag_the_cube(game, ratio=2)
        game.window.resize(1500, 1000)
        game.until(lambda: game.picture().shape[1] == 1500 and game.picture()[-40, -40].max() < 40, "a new layout")
        game.key("F9", "Escape")
        assert game.status() == 0 and game.terminal == ""
    replay(world := load(tmp_path / "level.py"), tmp_path / "run.rec")
    assert list(world.get("cube", Transform).position) == place and place[0] == pytest.approx(-1, abs=0.03)


def test_it_frees_a_captured_mouse_and_leaves_no_key_stuck(display, tmp_path):
    with Played(display, tmp_path, source=LEVEL.replace("Camera(),", "Camera(), FlyControls(speed=0),")) as game:
        with game.holding("w"):
            game.until(lambda: game["held"] == ["w"], "the key")
            game.open_inspector()
            game.until(lambda: game["held"] == [], "the key to come up")
        facing = game["camera"]
        with game.holding("d"):
            for x in (100, 200, 50):
                game.point(x, 300)
                game.run_a_little()
            game.key("F9")
            game.run_a_little()
            assert game["held"] == [] and game["camera"] == facing
        game.xdotool("mousemove_relative", 30, 0)
        game.until(lambda: game["camera"] != facing, "the mouse to turn the game's camera again")


def test_typing_and_the_timeline_share_the_keys_while_rewound(display, tmp_path):
    with Played(display, tmp_path) as game:
        game.point(100, 200)
        game.run_a_little()
        game.open_inspector()
        game.key("F8", "Home")
        game.until(lambda: game["steps"] == 0, "the start")
        game.key("ctrl+f")
        game.until(lambda: game.picture()[26, 380:420].max() > 200, "the caret")
        game.key(*"cub")
        game.key("End", "Return")
        game.until(lambda: game.shows(AXES[1]), "the gizmo")
        assert game["steps"] == 0
        game.key("Return")
        game.run_a_little()
        assert game["inputs"] == 0 and game.terminal == ""


def test_a_class_that_trips_it_up_does_not_end_the_game(display, tmp_path):
    rude = "class Rude(dict):\n    def __len__(self): return 1 // ('imgui_bundle' not in sys.modules)\n\n"
    source = LEVEL.replace("def setup", rude + "def setup").replace("Mesh.cube(),", "Mesh.cube(), Rude(),")
    with Played(display, tmp_path, source=source) as game:
        game.point(100, 300)
        game.open_inspector()
        game.click(*CUBE.round().astype(int))
        game.until(lambda: "ZeroDivisionError" in game.terminal, "the reason")
        game.key("p")
        game.until(lambda: game["points"] == 1, "the game to have its keys again")
        game.open_inspector()


def test_without_the_extra_f9_says_how_to_get_it(display, tmp_path):
    with Played(display, tmp_path, before="sys.modules['imgui_bundle'] = None; ") as game:
        game.point(100, 300)
        game.key("F9", "p")
        game.until(lambda: game["points"] == 1, "the game to go on")
        assert "pip install imgui-bundle" in game.terminal
