from itertools import product

import pytest
from beams.player import SOLUTIONS, rooms, state

from tain import Camera, Mirror, Parent, Transform, Vec3, raycast, sounds_played
from tain.testing import hold

NUMBERS = range(1, len(rooms.ROOMS) + 1)


def heard(player):
    return [sound.name for sound in sounds_played(player.world)]


@pytest.mark.parametrize("number", NUMBERS)
def test_a_room_is_won_through_input_alone(start_in, launch, number):
    player = start_in(number)
    SOLUTIONS[number - 1](player)
    player.leave()
    assert {"turn", "chime", "door"} <= set(heard(player))
    assert launch().game.solved == number
    if number < len(rooms.ROOMS):
        assert player.game.screen == "playing" and not player.game.won
        assert rooms.ROOMS[number].name in player.reads("room name")
    else:
        assert player.game.screen == "ending" and "fanfare" in heard(player)
        player.click("back to the title")
        assert player.game.screen == "title"


@pytest.mark.parametrize("number", NUMBERS)
def test_standing_still_wins_nothing(start_in, number):
    player = start_in(number)
    player.wait(3)
    assert (player.game.won, player.game.room, player.game.solved) == (False, number - 1, number - 1)
    assert not any(crystal.charge for _, (crystal,) in player.world.query(state.Crystal))
    assert not any(barrier.open for _, (barrier,) in player.world.query(state.Barrier))


@pytest.mark.parametrize(("number", "hidden"), [(6, (7, 3)), (6, (7, 5)), (7, (1, 3))])
def test_no_line_of_sight_reaches_a_hidden_mirror(start_in, number, hidden):
    player = start_in(number)
    stand, walkable = player.stands()[hidden], player.routes()
    others = [each for each in player.stands().values() if each != stand]
    corners = list(product((-0.7, 0.7), (1.62,), (-0.7, 0.7)))
    for cell, corner, side in product(walkable, corners, (-0.6, 0.6)):
        eyes, edge = rooms.middle(cell) + corner, rooms.middle(hidden) + Vec3(0, 2.2, side)
        hit = raycast(player.world, eyes, edge - eyes, ignore=["player", "beams", *others])
        assert hit.root != stand and hit.distance < eyes.distance(edge) - 1


def test_the_one_mirror_in_plain_sight_cannot_win_the_looking_glass_room(start_in):
    player = start_in(6)
    for notch in range(8):
        player.turn((1, 4), notch)
        player.wait(0.25)
        assert not player.world.single(state.Crystal).shone_on


def test_without_the_great_mirror_the_hidden_ones_cannot_be_aimed_at(start_in):
    player = start_in(6)
    player.go((2, 3))
    player.aim((7, 3), reflected=True)
    assert player.hands.aimed == player.stands()[7, 3]
    for entity, _ in player.world.query(Mirror, without=Parent):
        player.world.remove(entity, Mirror)
    player.aim((1, 1))
    player.aim((7, 3), reflected=True)
    assert player.hands.aimed is None


def test_a_shut_door_and_water_stop_the_player(start_in):
    player = start_in(1)
    for start, beyond in (((2, 1), (2, 0)), ((4, 2), (5, 2))):
        player.go(start)
        player.aim(beyond)
        player.world.input.press("w")
        player.wait(1)
        assert (rooms.cell_at(player.position), player.game.screen) == (start, "playing")


def test_a_beam_that_only_sweeps_past_opens_nothing(start_in):
    player = start_in(1)
    player.turn((4, 3), 2)
    player.wait(0.3)
    assert player.world.single(state.Crystal).charge > 0
    player.tap("mouse_left")
    player.wait(1)
    assert not player.game.won and player.world.single(state.Crystal).charge == 0


def test_the_aim_stays_on_a_mirror_that_turns_edge_on(start_in):
    player = start_in(2)
    stand = player.stands()[3, 4]
    player.look_at(rooms.middle((3, 4)) + Vec3(0.4, 1.4, 0))
    for _ in range(8):
        player.tap("mouse_left")
        player.wait(0.2)
    assert player.world.get(stand, state.Stand).turn == 8
    player.aim((5, 1))
    assert player.hands.aimed is None and player.reads("prompt") == ""


def test_looking_closer_narrows_the_view_while_it_is_held(start_in):
    player = start_in(6)
    lens = player.world.get("eyes", Camera)
    usual = lens.fov
    hold(player.world, "z", seconds=0.5)
    assert lens.fov < usual / 2
    player.wait(1)
    assert lens.fov == pytest.approx(usual, abs=0.1)


def test_a_fixed_mirror_cannot_be_picked_up(start_in):
    player = start_in(1)
    player.go_beside((4, 3))
    player.aim((4, 3))
    player.tap("e")
    assert player.hands.held is None and heard(player)[-1] == "refuse"
    assert "pick up" not in player.reads("prompt")


def test_a_mirror_is_put_down_only_on_a_free_slab(start_in):
    player = start_in(3)
    player.pick_up((6, 5))
    for beside, cell in (((3, 5), (2, 5)), ((3, 4), (3, 3)), ((6, 4), (6, 3))):  # a mirror, a wall and water
        player.go(beside)
        player.look_at(rooms.middle(cell))
        player.tap("e")
        assert player.hands.held and "free slab" in player.reads("prompt")


def test_a_mirror_put_down_at_arms_length_can_be_had_back(start_in):
    player = start_in(3)
    player.pick_up((2, 5))
    placed = 0
    for _ in range(24):
        player.swing(125, 0)
        player.tap("e")
        if player.hands.held is None:
            placed += 1
            player.aim(next(cell for cell in player.stands() if cell != (6, 5)))
            player.tap("e")
        assert player.hands.held
    assert placed > 12


def test_nothing_is_reached_through_a_shut_gate(start_in):
    player = start_in(5)
    player.go((1, 4))
    player.aim((1, 1))
    player.tap("e")
    assert player.hands.aimed is player.hands.held is None


def test_a_gamepad_plays_from_the_title(launch):
    player = launch()
    keys = player.world.input
    player.tap("pad_a")
    player.wait(0.4)
    keys.press("pad_right_stick_right", 0.3)
    player.until(lambda: player.hands.aimed)
    keys.release("pad_right_stick_right")
    assert player.reads("prompt") == "LB / RB: turn"
    for _ in range(3):
        player.tap("pad_left_shoulder")
    player.until(lambda: player.game.won)
    player.tap("pad_start")
    player.tap("pad_down")
    player.tap("pad_a")
    player.wait(0.4)
    assert (player.game.screen, player.game.won) == ("playing", False)
    assert player.world.get("player", Transform).rotation == (0, 0, 0)
