"""In a window on a quick tier, cubemaps take turns to be captured."""

import json

import pytest
from xvfb import Game, virtual_display

# A cube behind the camera changes colour in each of the first frames, and then holds still.
SCRIPT = """
import json, sys
import pyglet
from tain import *

world = new_world()
world.spawn(Camera(), Transform((0, 0, 5)))
world.spawn(Mesh.cube(6), Material("red", unlit=True), Transform((0, 0, 9)), name="cube")
for x in (-0.6, 0.6, -1.8, 1.8)[: int(sys.argv[2])]:
    world.spawn(Mesh.sphere(0.5), Reflective(), Transform((x, 0, 0)))
size, frames = (160, 90), []
window = pyglet.window.Window(*size)
with Renderer(size, quality=sys.argv[1], window=window) as shown, Renderer(size, quality=sys.argv[1]) as exact:
    for number in range(16):
        if number < 8:
            world.get("cube", Material).color = Color(1 - number / 8, number / 8, 0)
        window.switch_to()
        shown.draw(world)
        picture = shown.read().astype(int)
        exact.draw(world)
        frames.append((shown.stats.cube_faces, exact.stats.cube_faces, int(abs(picture - exact.read()).max())))
print(json.dumps(frames))
"""


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


def frames_on(tier, balls, display, folder):
    (folder / "own.py").write_text(SCRIPT)
    with Game(display, folder, "own.py", tier, str(balls), waits_for_game=False) as game:
        assert game.status() == 0, game.terminal
        return zip(*json.loads(game.terminal), strict=True)


@pytest.mark.parametrize(("tier", "balls"), [("medium", 4), ("software", 1)])
def test_captures_are_spread_over_frames_and_catch_up(display, tmp_path, tier, balls):
    faces, faces_off_screen, errors = frames_on(tier, balls, display, tmp_path)
    assert errors[0] <= 1, "the first frame is whole"
    assert 0 < sum(faces[1:8]) <= sum(faces_off_screen[1:8]) / 3
    assert max(errors[1:8]) > 1
    assert errors[-1] <= 1 and faces[-1] == 0


def test_the_full_tier_never_lags(display, tmp_path):
    faces, faces_off_screen, errors = frames_on("full", 4, display, tmp_path)
    assert faces == faces_off_screen and max(errors) <= 1
