import shutil
import time

import numpy as np
from heist.player import FOLDER, SOLUTIONS, Player, roles, score

from tain import (
    Button,
    Hidden,
    LiveLevel,
    Renderer,
    Sound,
    Transform,
    load_game,
    save_game,
    sounds_played,
    write_progress,
)
from tain.testing import hold


def places(player):
    return [place.position for _, (place,) in player.world.query(Transform)]


def test_the_title_leads_to_the_first_room(start_in):
    player = start_in("heist")
    player.tap("pad_a")
    player.until(lambda: player.job, seconds=1)
    player.tap("pad_a")
    assert player.job.number == 0 and "Start: pause" in player.reads("keys")


def test_a_gamepad_alone_walks_looks_and_throws(start_in):
    player = start_in("sculptures")
    start, ahead = player.position, player.world.get("view", Transform).forward
    hold(player.world, "pad_left_stick_right", "pad_right_stick_left", "pad_right_trigger", seconds=0.3)
    player.wait(0.1)
    assert player.position.distance(start) > 0.5 and player.world.get("view", Transform).forward.dot(ahead) < 0.95
    assert player.world.having(roles.Coin)


def test_no_sound_clips_or_ends_in_a_click():
    for sound in (each for each in vars(score).values() if isinstance(each, Sound)):
        samples = np.abs(sound.clip.value.samples / 32768)
        assert 0.3 < samples.max() < 0.95 and max(samples[:5].max(), samples[-5:].max()) < 0.02, sound.name


def test_the_title_offers_the_rooms_that_were_reached(start_in, world):
    write_progress(world, "heist", rooms=2)
    player = start_in("heist")
    assert [player.world.get(f"menu.{name}", Button).enabled for name in "123456"] == [True] * 3 + [False] * 3
    player.click("continue: room 3")
    player.until(lambda: player.job, seconds=1)
    assert player.job.number == 2


def test_the_pause_menu_holds_the_guard_still_and_opens_the_settings(start_in):
    player = start_in("doorways")
    player.tap("escape")
    waited = player.world.get(player.guard, roles.Guard).waited
    player.click("settings")
    player.wait(0.5)
    assert not player.world.has("settings_menu", Hidden)
    assert player.world.get(player.guard, roles.Guard).waited == waited


def test_a_thrown_coin_goes_the_same_way_after_a_rewind_and_much_the_same_after_a_load(start_in, tmp_path):
    player = start_in("sculptures")
    player.throw(-5.5, -3, pitch=-8)
    snapshot = player.world.snapshot()
    save_game(player.world, tmp_path / "game.save")
    player.wait(2.5)
    expected, guard = places(player), player.place_of(player.guard)
    assert guard.x < -1
    player.world.restore(snapshot)
    player.wait(2.5)
    assert places(player) == expected
    player = start_in("sculptures")
    load_game(player.world, tmp_path / "game.save")
    player.wait(2.5)
    assert player.place_of(player.guard).distance(guard) < 0.1


def test_an_edit_repaints_the_room_and_leaves_the_game_where_it_was(tmp_path, tain_saves):
    level = shutil.copytree(FOLDER, tmp_path / "heist") / "mirrors.py"
    with LiveLevel(level) as live, Renderer((160, 90), quality="software", samples=1) as renderer:
        player = Player(live.world)
        player.face(1.4, 1.4)
        hold(live.world, "w", seconds=0.85)
        player.turn_mirror()
        before = places(player)
        renderer.draw(live.world)
        blue = renderer.read().astype(int)
        level.write_text(level.read_text().replace("#3558b0", "#ff2000"))
        deadline = time.monotonic() + 30
        while not live.poll():
            assert live.error is None and time.monotonic() < deadline
            time.sleep(0.01)
        assert places(player) == before
        renderer.draw(live.world)
        assert np.mean(renderer.read()[..., 0] - blue[..., 0] > 30) > 0.02
        player.face(-3, 1.7)
        hold(live.world, "w", seconds=1)  # across where the stare was before the mirror was turned
        assert player.position.x < -1 and "whistle" not in [each.name for each in sounds_played(live.world)]


def test_every_room_draws_within_a_budget_on_the_software_tier(start_in):
    with Renderer((160, 90), quality="software", samples=1) as renderer:
        for name in (*SOLUTIONS, "ending"):
            renderer.draw(start_in(name).world)
            assert len(np.unique(renderer.read().reshape(-1, 3), axis=0)) > 1000, name
            assert renderer.stats.views < 20 and renderer.stats.triangles < 300_000, name
