"""Walks through the doors of the level `portals` in a real window."""

import pytest
from xvfb import Game, virtual_display

LEVEL = """
from tain import Character, FirstPersonCamera, Transform
from tain.levels import portals

seen = set()


def setup(world):
    portals.setup(world)
    world.get("player", Transform).position = ({x}, 0, -1)


def update(world, dt):
    portals.update(world, dt)
    eye = world.get("camera", Transform).position
    facts = {{
        "first person": world.has("camera", FirstPersonCamera),
        "in the hall": 200 < eye.z < 249,
        "small": world.get("player", Character).scale < 1 and eye.y < 1 and eye.z > -0.4,
    }}
    for fact in {{fact for fact, holds in facts.items() if holds}} - seen:
        seen.add(fact)
        print(fact, flush=True)
"""


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


@pytest.mark.parametrize("first_person", [False, True])
@pytest.mark.parametrize(("x", "goal"), [(0, "in the hall"), (4.6, "small")])
def test_no_frame_is_blank_on_the_way_through(display, tmp_path, first_person, x, goal):
    (tmp_path / "walk.py").write_text(LEVEL.format(x=x))
    with Game.play(display, tmp_path, "walk.py", "--size", "320x180") as game:
        game.window.focus()
        if first_person:
            game.key("v")
            game.until(lambda: "first person" in game.terminal)
        pictures = []

        def arrived():
            pictures.append(game.picture())
            return goal in game.terminal

        with game.holding("w"):
            game.until(arrived, goal)
    assert len(pictures) > 1
    for picture in pictures:
        assert (picture.max(2) < 16).mean() < 0.02
        assert picture.std((0, 1)).min() > 15
