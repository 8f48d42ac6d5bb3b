"""The real window, under real key presses."""

import json
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageColor
from xvfb import Game, needs_signals, virtual_display

from tain.window.sheet import ACCENT, ALARM

LAB = Path(__file__).with_name("lab.py").read_text()
SIZE = ("--size", "640x400")
SMALLEST = [200, 1] if sys.platform == "win32" else [1, 1]  # Windows keeps room for the title bar's buttons


class Lab(Game):
    """The level in lab.py, which reports what it sees."""

    def __init__(self, display, folder, *options, edits=()):
        self.file, self.source = folder / "lab.py", LAB
        self.file.write_text(self.source, encoding="utf-8")
        for old, new in edits:
            self.edit(old, new)
        super().__init__(display, folder, "-m", "tain", "play", "lab.py", *options)

    def edit(self, old, new):
        """Save a change, and return the number of the line that it starts on."""
        assert old in self.source
        line = self.source[: self.source.index(old)].count("\n") + 1
        self.source = self.source.replace(old, new)
        self.file.write_text(self.source, encoding="utf-8")
        return line

    def __getitem__(self, name):
        return self.until(self._report, "a report")[name]

    def _report(self):
        with suppress(FileNotFoundError, PermissionError):  # Windows refuses a file that is being replaced
            return json.loads((self.folder / "state.json").read_text())

    def settle(self):
        """Wait until all input so far has been taken and drawn: until two later presses have come through."""
        for _ in range(2):
            wanted = self["pressed"].count("z") + 1
            self.key("z")
            self.until(lambda wanted=wanted: self["pressed"].count("z") >= wanted, "a key to come through")

    def shows(self, color):
        return count(self.picture(), color) > 10

    def stands_still(self):
        self.settle()
        steps = self["steps"]
        self.settle()
        return self["steps"] == steps


def count(picture, color):
    return int((abs(picture - ImageColor.getrgb(color)).max(2) <= 2).sum())


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


@pytest.fixture
def lab(display, tmp_path):
    with Lab(display, tmp_path, *SIZE, "--quality", "software", "--samples", "1") as game:  # as with no GPU
        yield game


def test_the_camera_moves_even_while_paused_and_escape_ends_the_game(lab):
    lab.key("F6")
    assert lab.stands_still()
    pillar = count(lab.picture(), "#ff0000")
    with lab.holding("Up"):
        lab.until(lambda: lab["rotation"][0] < -88)
    lab.settle()
    assert 0 < count(lab.picture(), "#ff0000") < 0.8 * pillar  # its top is smaller than its side

    distance = np.linalg.norm(lab["position"])
    lab.point(300, 100)
    lab.xdotool("click", 4)
    lab.until(lambda: np.linalg.norm(lab["position"]) < distance - 0.5)
    pitch = lab["rotation"][0]
    lab.xdotool("mousedown", 1, "mousemove_relative", "--", 0, -50, "mouseup", 1)
    lab.settle()
    assert lab["rotation"][0] == pytest.approx(pitch + 50 * 0.3)

    lab.key("Escape")
    assert lab.status() == 0
    assert lab.terminal == ""


def test_each_lesson_key_changes_the_picture_as_described(lab):
    def after(key):
        lab.key(key)
        lab.settle()
        return lab.picture()

    reflection, past_the_edge, over_the_sunken = (228, 320), (275, 320), np.s_[:340, :, 2]
    start = after("z")
    assert start[reflection][0] > 100
    assert tuple(start[past_the_edge]) == (64, 64, 64)

    leaking = after("s")
    assert leaking[past_the_edge][0] > leaking[past_the_edge][1] + 50
    assert (leaking[350:, :200] != start[350:, :200]).any(), "the window says what changed"
    assert (after("s")[:340] == start[:340]).all()

    for key in "ag":
        assert after(key)[reflection][0] > start[reflection][0] + 10
        assert (after(key)[:340] == start[:340]).all()

    def blue(picture):
        return (picture[over_the_sunken] > picture[:340, :, 1] + 60).sum()

    by_plane, unclipped, oblique = after("c"), after("c"), after("c")
    assert blue(by_plane) == blue(oblique) == 0
    assert blue(unclipped) > 50


@pytest.mark.parametrize(("stop", "step"), [("F6", "F7"), ("Return", "space")])
def test_pausing_stepping_and_restarting(lab, stop, step):
    lab.key("p")
    lab.until(lambda: lab["points"] == 1)
    lab.key(stop)
    assert lab.stands_still()
    steps = lab["steps"]
    lab.key(step)
    assert lab.stands_still()
    assert lab["steps"] == steps + 1
    lab.key(stop)
    lab.until(lambda: lab["steps"] > steps + 5)
    assert not {"f6", "f7"} & set(lab["pressed"])
    lab.key("F5")
    lab.until(lambda: lab["points"] == 0)


def test_a_save_shows_and_no_fault_costs_the_game(lab):
    lab.key("p", "Left")
    lab.until(lambda: lab["points"] == 1 and lab["position"][0] < 0)
    lab.settle()
    position = lab["position"]
    lab.edit('"#ff0000"', '"#00ff00"')
    lab.until(lambda: lab.shows("#00ff00"), "the new colour")

    faults = [
        ("def update(world, dt):", "def update(world, dt)", "SyntaxError"),
        ('if world.input.pressed("p"):', "if 1 / 0:", "ZeroDivisionError"),
    ]
    for good, bad, kind in faults:
        line = lab.edit(good, bad)
        lab.until(lambda: lab.shows(ALARM), "the fault's panel")
        lab.settle()
        assert lab.shows("#00ff00")
        assert lab.terminal.count(kind) == 1
        assert all(part in lab.terminal for part in ("lab.py", str(line), bad))
        lab.edit(bad, good)
        lab.until(lambda: not lab.shows(ALARM), "the panel to go")
        assert not lab.stands_still()
    assert (lab["points"], lab["position"]) == (1, position)
    assert "Traceback" not in lab.terminal


def test_a_level_that_is_broken_from_the_start_waits_for_the_fix(display, tmp_path):
    with Lab(display, tmp_path, *SIZE, edits=[("Mesh.plane", "Mesh.plain")]) as lab:
        lab.until(lambda: lab.shows(ALARM))
        assert "plain" in lab.terminal
        lab.edit("Mesh.plain", "Mesh.plane")
        lab.until(lambda: lab.shows("#ff0000") and not lab.shows(ALARM))
        lab.until(lambda: lab["steps"] > 0)


def test_a_bad_shader_never_ends_the_game(display, tmp_path):
    shader = tmp_path / "paint.glsl"
    good = "void surface(inout Surface s) {\n}\n"
    bad = good.replace("\n}", "\n    nonsense;\n}")
    shader.write_text(bad)
    edit = ("Material(PILLAR, unlit=True)", 'Material(PILLAR, unlit=True, shader="paint.glsl")')
    with Lab(display, tmp_path, *SIZE, edits=[edit]) as lab:
        for _ in ("never compiled", "has compiled before"):
            lab.until(lambda: lab.shows(ALARM))
            shader.write_text(good)
            lab.until(lambda: lab.shows("#ff0000") and not lab.shows(ALARM))
            shader.write_text(bad)
        assert "paint.glsl" in lab.terminal
        assert "nonsense" in lab.terminal


def test_the_timeline_rewinds_by_keys_and_mouse_and_resumes(lab):
    lab.until(lambda: lab["steps"] > 30)
    lab.key("p")
    lab.until(lambda: lab["points"] == 1)
    lab.key("F8")
    assert lab.stands_still()
    last = lab["steps"]
    lab.key("Left", "Left")
    lab.until(lambda: lab["steps"] == last - 2)
    lab.click(320, 365)
    lab.until(lambda: abs(lab["steps"] - last / 2) <= 1)
    lab.key("End")
    lab.until(lambda: (lab["steps"], lab["points"]) == (last, 1))
    lab.key("Home")
    lab.until(lambda: (lab["steps"], lab["points"]) == (0, 0))
    assert lab["position"] == [0, 3, 8], "the arrows went to the timeline alone"
    lab.key("Return")
    lab.until(lambda: lab["steps"] > 0 and not lab.shows(ACCENT))


def test_panels_open_and_close_and_stay_out_of_screenshots(lab):
    lab.settle()
    plain = lab.picture()[:340]
    for keys in (["F1"], ["F2"], ["F3"], ["F4"] * 3):
        for key in keys:
            lab.key(key)
            lab.until(lambda: (lab.picture()[:340] != plain).any(2).mean() > 0.01, key)
        lab.key(key)
        lab.until(lambda: (lab.picture()[:340] == plain).all(), f"{key} to close")
    lab.key("F1", "F12")
    lab.until((lab.folder / "lab-001.png").exists)
    lab.key("F12")
    lab.until((lab.folder / "lab-002.png").exists)
    assert (np.asarray(Image.open(lab.folder / "lab-001.png"))[:340] == plain).all()


@needs_signals
def test_a_screenshot_asked_for_while_quitting_is_saved(lab):
    lab.settle()
    lab.process.send_signal(signal.SIGSTOP)  # so that both keys come within one frame
    lab.key("F12", "Escape")
    lab.process.send_signal(signal.SIGCONT)
    assert lab.status() == 0 and (lab.folder / "lab-001.png").exists()


@needs_signals
def test_clicks_within_one_slow_frame_land_where_they_were_made(display, tmp_path):
    edit = ('pressed("p"):', 'pressed("mouse_left"):\n        print("click", *world.input.mouse, flush=True)')
    with Lab(display, tmp_path, *SIZE, edits=[edit]) as lab:
        lab.settle()
        lab.process.send_signal(signal.SIGSTOP)
        lab.click(100, 50)
        lab.click(300, 200)
        lab.point(500, 300)
        lab.process.send_signal(signal.SIGCONT)
        lab.until(lambda: lab["mouse"] == [500, 300])
        assert lab.terminal.splitlines() == ["click 100.0 50.0", "click 300.0 200.0"]


@needs_signals
def test_an_interrupt_ends_the_game_and_keeps_its_recording(display, tmp_path):
    with Lab(display, tmp_path, *SIZE, "--record", "run.rec") as lab:
        lab.settle()
        lab.process.terminate()
        assert lab.status() == 130 and (tmp_path / "run.rec").exists()


def test_resizing_fullscreen_and_minimising(lab):
    for size in (SMALLEST, [300, 500]):
        lab.window.resize(*size)
        lab.until(lambda size=size: lab["size"] == size)
    lab.key("alt+Return")
    screen = lab.screen_size()
    lab.until(lambda: lab["size"] == screen and lab.shows("#ff0000"))
    lab.window.focus()
    lab.key("alt+Return")
    lab.until(lambda: lab["size"] == [300, 500] and lab.shows("#ff0000"))

    lab.window.minimise()
    steps = lab["steps"]
    lab.until(lambda: lab["steps"] > steps + 10)
    lab.window.restore()
    lab.until(lambda: lab.shows("#ff0000"))

    lab.key("F2", "Down", "Down", "Right")
    lab.until(lambda: lab["size"] == [960, 540])


def test_the_timeline_and_a_panel_fit_in_a_window_of_one_pixel(lab):
    lab.key("F8", "F3")
    for size in (SMALLEST, [300, 200]):
        lab.window.resize(*size)
        lab.until(lambda size=size: lab["size"] == size)
    lab.key("Escape")
    assert lab.status() == 0


def test_a_click_in_the_graphics_panel_switches_antialiasing_on(lab):
    def shades():
        lab.settle()
        return len(np.unique(lab.picture()[:340] @ (1, 1 << 8, 1 << 16)))

    before = shades()
    lab.key("F2")
    lab.until(lambda: lab.shows(ACCENT))
    top, left = np.argwhere((lab.picture() == ImageColor.getrgb(ACCENT)).all(2))[0]  # of "software"
    lab.click(left - 45, top + 35)  # "4 samples"
    lab.key("F2")
    assert shades() > before


def test_a_hidpi_screen_gets_more_pixels_for_the_same_points(tmp_path):
    with virtual_display(dpi=192) as display, Lab(display, tmp_path, "--size", "400x300") as lab:
        assert lab.box()[2:] == (800, 600)
        lab.point(200, 100)
        lab.until(lambda: lab["mouse"] == [100, 50])
        assert lab["size"] == [400, 300]
        lab.key("alt+Return")
        lab.until(lambda: lab["size"] == [512, 384])
        lab.window.focus()
        lab.key("alt+Return")
        lab.until(lambda: lab["size"] == [400, 300])


def test_a_level_can_name_the_window_claim_escape_and_quit(display, tmp_path):
    edits = [
        ("Lesson()", 'tain.WindowSettings("Spiegel für alle", (320, 200), claims_escape=True)'),
        ("world.single(Score).points += 1", "world.emit(tain.Quit())"),
    ]
    with Lab(display, tmp_path, edits=edits) as lab:
        assert lab.window.title() == "Spiegel für alle"
        assert lab["size"] == [320, 200]
        lab.key("Escape", "shift+1", "KP_End", "bracketleft", "Prior")
        lab.until(lambda: set(lab["pressed"]) == {"escape", "shift", "1", "num_1", "bracket_left", "page_up"})
        lab.until(lambda: lab["held"] == [])
        lab.key("p")
        assert lab.status() == 0


def test_flying_captures_the_mouse_until_the_game_is_paused(display, tmp_path):
    with Lab(display, tmp_path, *SIZE, edits=[("OrbitControls", "FlyControls")]) as lab:
        lab.settle()
        yaw = lab["rotation"][1]
        lab.xdotool("mousemove_relative", 40, 0)
        lab.until(lambda: lab["rotation"][1] == pytest.approx(yaw - 40 * 0.15))
        lab.key("F6")
        lab.settle()
        rotation = lab["rotation"]
        lab.point(20, 20)
        lab.until(lambda: lab["mouse"] == [20, 20])
        assert lab["rotation"] == rotation


def test_a_recording_replays_in_a_window_and_in_a_render(display, tmp_path):
    hide = ("world.single(Score).points += 1", 'world.single(Score).points += 1; world.despawn("pillar")')
    with Lab(display, tmp_path, *SIZE, "--record", "run.tain", edits=[hide]) as lab:
        lab.key("p")
        lab.until(lambda: lab["points"] == 1)
        lab.key("Escape")
        assert lab.status() == 0
    (tmp_path / "state.json").unlink()
    with Lab(display, tmp_path, *SIZE, "--replay", "run.tain", edits=[hide]) as lab:
        lab.until(lambda: lab["points"] == 1)
    for options, shown in ((["--time", "0"], True), ([], False)):
        command = ["render", "lab.py", "-o", "a.png", "--size", "64x40", "--replay", "run.tain", *options]
        subprocess.run([sys.executable, "-m", "tain", *command], cwd=tmp_path, check=True)
        assert (count(np.asarray(Image.open(tmp_path / "a.png"), int), "#ff0000") > 0) == shown


def test_a_level_can_be_its_own_program(display, tmp_path):
    (tmp_path / "own.py").write_text(LAB + '\nif __name__ == "__main__":\n    tain.play(__file__, size=(200, 100))\n')
    with Game(display, tmp_path, "own.py") as game:
        game.until(lambda: count(game.picture(), "#ff0000") > 10)
        game.key("Escape")
        assert game.status() == 0
