"""These play the game through its keys, with no window. Run them with `python -m pytest`."""

from tain import Transform, sounds_played
from tain.testing import hold, run_script

from main import HIDING_PLACES, Score


def test_standing_still_finds_nothing(load_level):
    world = load_level("main.py")
    world.run(3)
    assert world.single(Score).found == 0


def test_the_teapot_hides_again_when_it_is_found(load_level):
    world = load_level("main.py")
    run_script(world, [("w", 2), ("a", 1)])
    assert world.single(Score).found == 1
    assert world.get("teapot", Transform).position == HIDING_PLACES[1]
    assert [sound.name for sound in sounds_played(world)] == ["chime"]


def test_the_walls_keep_the_player_in(load_level):
    world = load_level("main.py")
    hold(world, "s", "space", seconds=4)
    assert 8 < world.get("player", Transform).z < 9


def test_a_pause_holds_the_player_still(load_level):
    world = load_level("main.py")
    run_script(world, [("p", 0.1), ("w", 1)])
    assert world.paused and world.get("player", Transform).z == 2
