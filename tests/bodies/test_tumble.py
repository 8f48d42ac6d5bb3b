"""The shipped level, headless and in a real window."""

import numpy as np
from xvfb import Game, virtual_display

from tain import Body, Transform, load


def test_the_swing_fells_the_dominoes_and_the_cannon_the_tower():
    world = load("tumble")
    bodies = world.query(Transform, Body)
    bricks, dominoes = ([pose for _, (pose, body) in bodies if body.mass == mass] for mass in (1, 0.5))
    world.run(0.5)
    assert max(brick.y for brick in bricks) > 4.6 and all(domino.up.y > 0.99 for domino in dominoes)
    world.run(8)
    assert max(brick.y for brick in bricks) < 3 and all(domino.up.y < 0.7 for domino in dominoes)


def test_rewinding_in_a_window_puts_the_tower_up_again(tmp_path):
    def has_its_top():
        """Whether the violet bricks are high in the picture."""
        red, green, blue = np.moveaxis(game.picture()[:110].astype(int), 2, 0)
        return ((red > green + 20) & (blue > red + 20)).sum() > 30

    with virtual_display() as display, Game.play(display, tmp_path, "tumble", "--size", "480x300") as game:
        game.until(lambda: not has_its_top(), "the tower to fall")
        game.key("F8", "Home")
        game.until(has_its_top, "the tower to stand again")
        game.key("End")
        game.until(lambda: not has_its_top(), "the ruin")
        game.key("Home")
        game.until(has_its_top, "the tower to stand again")
        game.key("Return")
        game.until(lambda: not has_its_top(), "the tower to fall again")
        assert game.terminal == ""
