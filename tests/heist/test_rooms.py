import pytest
from heist.player import SOLUTIONS, roles

from tain import Body, Parent, Transform, Vec3, read_progress, sounds_played, touching

ROOMS = list(SOLUTIONS)
BLUNDERS = {  # where a careless thief walks, and what they are then told
    "portraits": ([(-4.6, -10)], "in a mirror"),
    "mirrors": ([(-3, 4)], "in a mirror"),
    "sculptures": ([(0, -10)], "He sees you."),
    "doorways": ([(0, 2), (0, 1)], "through a portal"),
    "monitors": ([(-1.6, -6)], "on a screen"),
    "pool": ([(0, 6), (0, 0)], "He sees you"),
}


def heard(player):
    return {sound.name for sound in sounds_played(player.world)}


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_and_its_jewel_are_won_through_input_alone(start_in, room):
    player, number = start_in(room), ROOMS.index(room)
    SOLUTIONS[room](player)
    assert player.job.state == "away" and read_progress("heist", "rooms", 0) == number + 1
    assert player.job.has_jewel
    if room == "pool":
        assert player.world.has("teapot", Parent)
        player.until(lambda: player.job is None, seconds=1)
        player.wait(0.5)
        player.click("back to the title")
        player.until(lambda: player.world.alive("menu.play again"), seconds=1)
    else:
        player.until(lambda: player.job.number == number + 1, seconds=1)


@pytest.mark.parametrize("room", ROOMS)
def test_a_careless_thief_is_caught(start_in, room):
    player, (way, news) = start_in(room), BLUNDERS[room]
    player.walk(*way)
    player.until(lambda: player.job.state == "caught", seconds=1)
    assert player.reads("news").startswith("Caught!") and news in player.reads("news")
    assert "whistle" in heard(player) and read_progress("heist", "rooms", 0) == 0


def test_being_caught_starts_the_same_room_again(start_in):
    player = start_in("mirrors")
    start = player.position
    player.walk((4.9, 2), (4.9, -2))  # under the sentry's nose, where his stare is narrowest
    assert player.job.state == "caught"
    player.until(lambda: player.job.state == "sneaking", seconds=3)
    assert player.job.number == 1 and player.position.distance(start) < 0.01


def put(player, x, z):
    player.world.get("thief", Transform).teleport((x, 0, z))
    player.wait(0.1)


def test_a_guard_finds_his_way_round_the_pool_to_a_noise(start_in):
    player = start_in("pool")
    put(player, 7, 10.5)
    player.world.emit(roles.Noise(Vec3(0, 0, 1.8), reach=30))
    player.until(lambda: player.place_of(player.guard).distance((0, 0, 1.8)) < 1.5, seconds=7)


def test_the_last_door_is_no_way_out_without_the_teapot(start_in):
    player = start_in("pool")
    put(player, 0, -11.5)
    assert touching(player.world, "thief", roles.Exit) and player.job.state == "sneaking"


def test_a_jewel_that_is_carried_out_is_on_the_table_at_the_end(start_in):
    player = start_in("portraits")
    put(player, *player.place_of("jewel")[::2])
    assert player.job.has_jewel and not player.world.alive("jewel") and "You have" in player.reads("loot")
    put(player, -4.6, -9.5)
    assert "1 of the 6 jewels" in start_in("ending").words


def test_a_crate_can_be_pulled_out_of_a_corner(start_in):
    player = start_in("monitors")
    player.world.get("crate", Transform).teleport((-4.6, 0.725, 9))
    put(player, -3.2, 8.6)
    assert "pull the crate" in player.reads("prompt")
    player.press("e")
    player.walk((-0.5, 6))
    assert player.place_of("crate").distance((-4.6, 0.725, 9)) > 2


def test_a_coin_sinks_in_the_pool_and_the_guard_looks_that_way(start_in):
    player = start_in("pool")
    put(player, 2.5, 5.6)
    player.throw(2, -2, pitch=-25)
    player.until(lambda: "plop" in heard(player), seconds=1)
    assert not player.world.having(Body)
    player.world.emit(roles.Noise(Vec3(2, 0, -1), reach=30))
    guard = player.world.get(player.guard, Transform)
    guard.look_at = (-9, 0, 2.5)
    player.until(lambda: guard.forward.dot((Vec3(2, 0, -1) - guard.position).normalized()) > 0.99, seconds=2)


def test_a_turning_mirror_takes_no_second_touch(start_in):
    player = start_in("mirrors")
    put(player, 1.4, 1.4)
    for _ in range(2):
        player.tap("e")
    assert [pivot.turn for _, (pivot,) in player.world.query(roles.Pivot)] == [135, -45]


def test_the_camera_stays_under_the_vault(start_in):
    player = start_in("portraits")
    put(player, -6, 8)
    player.face(0, 8, pitch=-85)
    player.wait(1)
    assert player.place_of("view").y < 6.4
