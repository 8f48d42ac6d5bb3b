"""What the window shows before its first frame, and when it draws the next."""

import numpy as np
import pytest
from PIL import ImageColor
from xvfb import Game, virtual_display

from tain.window.sheet import ACCENT, CARD, INK

# Holds the first frame up after each of its passes, as compiling shaders does, until the test removes a file.
SLOW_START = """
import pathlib, time, tain
from tain.window import splash

def held_up(self, frame, show=splash._Report.process):
    show(self, frame)
    gate = pathlib.Path("gate")
    gate.touch()
    while gate.exists() and not pathlib.Path("open").exists():
        time.sleep(0.01)

splash._Report.process = held_up
tain.play("level.py", size=(320, 200))
"""

SLOW_SETUP = """
import pathlib, time
from tain import *

def setup(world):
    gate = pathlib.Path("gate")
    gate.touch()
    while gate.exists():
        time.sleep(0.01)
    world.spawn(Environment("#ff0000"), WindowSettings(size=(320, 200)))
"""

# On a clock of the game's own, one frame takes 0.8 s. It prints how long the next is put off for.
SLOW_FRAME = """
import time, tain
from tain.window import app
import pyglet

clock, lost = pyglet.clock.get_default(), [0.0]
clock.time = app.perf_counter = lambda: time.perf_counter() + lost[0]
tick = app.App._tick

def slow_tick(self, dt):
    self.loop.after_live_step[:] = [lambda world: lost.__setitem__(0, 0.8)]
    tick(self, dt)
    if lost[0]:
        print(clock.get_sleep_time(True), flush=True)
        self.quit()

app.App._tick = slow_tick
tain.play("level.py", size=(64, 48))
"""


@pytest.fixture
def display(tmp_path):
    (tmp_path / "level.py").write_text("from tain import *\ndef setup(world): world.spawn(Environment('#ff0000'))")
    with virtual_display() as name:
        yield name


def count(picture, color):
    return int(np.all(picture == ImageColor.getrgb(color), axis=2).sum())


def test_a_slow_start_shows_the_games_name_and_a_bar_that_grows(display, tmp_path):
    (tmp_path / "own.py").write_text(SLOW_START)
    with Game(display, tmp_path, "own.py", waits_for_game=False) as game:
        done = 0
        for _ in range(3):
            game.until((tmp_path / "gate").exists)
            game.until(lambda done=done: count(game.picture(), ACCENT) > done, "the bar to grow")
            picture = game.picture()
            done = count(picture, ACCENT)
            assert count(picture, CARD) > 0.9 * 320 * 200 and count(picture, INK) > 20
            (tmp_path / "gate").unlink()
        (tmp_path / "open").touch()
        game.until(lambda: count(game.picture(), "#ff0000") > 0.5 * 320 * 200, "the game")


def test_a_slow_setup_shows_the_bar_and_then_gets_the_window_that_it_asks_for(display, tmp_path):
    (tmp_path / "level.py").write_text(SLOW_SETUP)
    with Game(display, tmp_path, "-m", "tain", "play", "level.py", waits_for_game=False) as game:
        game.until((tmp_path / "gate").exists)
        game.until(lambda: count(game.picture(), INK) > 20 and count(game.picture(), CARD) > 500_000, "the bar")
        (tmp_path / "gate").unlink()
        game.until(lambda: game.picture().shape[:2] == (200, 320), "the level's size")
        game.until(lambda: count(game.picture(), "#ff0000") > 0.5 * 320 * 200, "the game")


def test_a_slow_frame_is_not_followed_by_a_wait(display, tmp_path):
    (tmp_path / "own.py").write_text(SLOW_FRAME)
    with Game(display, tmp_path, "own.py", waits_for_game=False) as game:
        assert game.status() == 0
        assert float(game.terminal.split()[0]) <= 0.001


# The device passes for a GPU, on which each tier takes so long on a clock of the game's own. Each new tier is printed.
ON_A_GPU = """
import sys, time, tain
from tain.window import app, tuner

real, lost, tiers = tain.Renderer.device.fget, [0.0], []
tain.Renderer.device = property(lambda self: real(self)._replace(software=sys.argv[1] == "software"))
app.perf_counter = tuner.perf_counter = lambda: lost[0]
tuner.Stopwatch.seconds = property(lambda self: 0.0, lambda self, seconds: None)
draw, costs = tain.Renderer.draw, {"traced": 0.3, "full": 0.2, "medium": 0.02, "software": 0.1}

def timed_draw(self, world, *more):
    draw(self, world, *more)
    lost[0] += costs[self.quality.name]
    tiers.append(self.quality.name)
    if lost[0] > 8:
        print(*dict.fromkeys(tiers), flush=True)
        world.emit(tain.Quit())

tain.Renderer.draw = timed_draw
tain.play("level.py", size=(64, 48), samples=1, quality=sys.argv[2] or None)
"""


@pytest.mark.parametrize(
    ("device", "chosen", "tiers"),
    [("gpu", "", "traced full medium"), ("gpu", "traced", "traced"), ("software", "", "software")],
)
def test_only_a_gpu_with_no_tier_chosen_steps_down_from_traced(display, tmp_path, device, chosen, tiers):
    (tmp_path / "own.py").write_text(ON_A_GPU)
    with Game(display, tmp_path, "own.py", device, chosen, waits_for_game=False) as game:
        assert game.status() == 0
        assert game.terminal.splitlines()[0] == tiers


# Chrome that rays may draw, beside a face with two subviews, which they may not. The window's notices are printed.
UNTRACEABLE = """
import tain
from tain.window.overlay import Overlay

class Twice:
    pass

def setup(world):
    def twice(world, scene):
        return [tain.Subview(face, face.reflection, face.plane) for face in scene.apertures(world, Twice) * 2]

    tain.add_subview_source(world, Twice, twice)
    world.spawn(tain.Mesh.plane(4, 4), Twice())
    world.spawn(tain.Mesh.sphere(1, 8), tain.Reflective())

def update(world, dt):
    if world.steps == 60:
        world.emit(tain.Quit())

if __name__ == "__main__":
    Overlay.notify = lambda self, text: print(text, flush=True)
    tain.play(__file__, size=(64, 48), quality="traced")
"""


def test_a_game_that_cannot_be_traced_goes_on_and_says_so_once(display, tmp_path):
    (tmp_path / "own.py").write_text(UNTRACEABLE)
    with Game(display, tmp_path, "own.py", waits_for_game=False) as game:
        assert game.status() == 0
        assert game.terminal.count("drawn at full quality") == game.terminal.count("several subviews") == 1
