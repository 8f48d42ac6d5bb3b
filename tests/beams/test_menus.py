import numpy as np
import pytest
from beams.player import first_light, rooms, state

from tain import Hidden, Quit, Renderer, SaveFailed, Text, Transform, Vec3, load_game, save_game
from tain.systems.control.cameras import wants_mouse


def words(player):
    return " ".join(text.text for _, (text,) in player.world.query(Text))


def test_the_title_waits_and_leaves_the_mouse_free(launch, progress_file):
    player = launch()
    start = player.position
    player.world.input.press("w")
    player.wait(1)
    assert player.game.screen == "title" and "BEAMS" in words(player)
    assert player.position.distance(start) < 0.01 and not wants_mouse(player.world)
    assert not progress_file.exists()
    player.tap("enter")
    player.wait(0.4)
    assert (player.game.screen, player.game.room) == ("playing", 0)


def test_quit_ends_the_game(launch):
    player = launch()
    for _ in range(3):
        player.tap("down")
    player.world.input.tap("enter")
    player.world.step()
    assert player.world.events(Quit)


def test_the_pause_menu_holds_the_game_still(start_in):
    player = start_in(1)
    first_light(player)
    player.tap("escape")
    eyes = player.world.get("eyes", Transform)
    before = eyes.position, eyes.forward
    player.world.input.press("w")
    player.swing(200, 0)
    player.wait(1)
    player.world.input.release("w")
    assert player.world.paused and not player.game.won
    assert (eyes.position, eyes.forward) == before
    player.click("resume")
    player.until(lambda: player.game.won)  # so the click turned no mirror


def test_the_settings_open_from_the_pause_menu(start_in):
    player = start_in(1)
    player.tap("escape")
    player.click("settings")
    assert not player.world.has("settings_menu", Hidden)


def test_restarting_puts_a_carried_mirror_back(start_in):
    player = start_in(2)
    player.wait(0.4)
    count = len(player.world.entities())
    player.pick_up((3, 4))
    player.tap("escape")
    player.choose("restart this room")
    player.wait(0.4)
    assert player.hands.held is None and list(player.stands()) == [(3, 4)]
    assert len(player.world.entities()) == count


def test_hints_come_one_at_a_time(start_in):
    player = start_in(3)
    assert player.reads("hint") == ""
    for hint in rooms.ROOMS[2].hints:
        player.tap("h")
        assert hint in player.reads("hint")
    player.tap("h")
    assert player.reads("hint") == ""


def test_replaying_an_early_room_loses_no_progress(start_in, launch):
    player = start_in(4)
    player.tap("escape")
    player.click("back to the title")
    player.choose("5")
    assert player.game.screen == "title"
    player.choose("1")
    first_light(player)
    player.until(lambda: player.game.won)
    assert launch().first_button() == "Continue: room 4"


@pytest.mark.parametrize(
    "damage", [b"", b'{"solved": 3', b"\xff\xfe\x00", b"[]", b'{"solved": "3"}', b'{"solved": -2}']
)
def test_a_damaged_progress_file_is_a_new_game(launch, progress_file, damage):
    progress_file.write_bytes(damage)
    assert launch().first_button() == "Begin"


def test_progress_that_cannot_be_saved_is_reported(launch, progress_file):
    progress_file.mkdir()
    player = launch()
    player.start()
    first_light(player)
    player.until(lambda: player.world.events(SaveFailed))
    assert player.game.won


def test_all_of_the_games_state_is_in_the_world(start_in, launch, tmp_path):
    player = start_in(2)
    player.pick_up((3, 4))
    save_game(player.world, tmp_path / "game.save")
    player = launch()
    load_game(player.world, tmp_path / "game.save")
    player.go((5, 4))
    player.look_at(rooms.middle((5, 3)))
    player.tap("e")
    player.turn((5, 3), 2)
    player.until(lambda: player.world.single(state.Crystal).lit)


def test_the_players_body_shows_in_a_mirror_and_not_otherwise(start_in):
    player = start_in(2)
    player.wait(1)

    def red_pixels():
        renderer.draw(player.world)
        red, green, blue = np.moveaxis(renderer.read().astype(int), 2, 0)
        return np.count_nonzero((red > 100) & (red > 2 * green) & (red > 2 * blue))

    with Renderer((640, 360), quality="software") as renderer:
        assert red_pixels() > 40
        player.look_at(player.position + Vec3(0, 0, 0.3))
        assert red_pixels() == 0
