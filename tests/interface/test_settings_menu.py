"""The settings menu, and the file that keeps its choices."""

import json
import os
import time

import pytest
from widget_player import click, tap

from tain import (
    Actions,
    Button,
    Hidden,
    LiveLevel,
    Loop,
    OpenSettings,
    Panel,
    PlayerControls,
    Quit,
    SettingsClosed,
    Text,
    Transform,
    Volume,
    WindowSettings,
    load,
    load_game,
    new_world,
    pause_menu,
    replay,
    save_game,
    settings_menu,
    sounds_played,
    ui_box,
)
from tain.components.settings import SettingsMenu
from tain.window.panels import keys_of_level

LEVEL = """
from tain import *

def setup(world):
    settings_menu(world, "Test Game")
    world.spawn(Volume(music=0.5), Actions(use=("e", "pad_x"), throw="q"))
    world.spawn(PlayerControls(), name="player")
    world.spawn(Transform(), name="uses")

def update(world, dt):
    world.get("uses", Transform).x += world.input.pressed("use")
    if world.input.pressed("n"):
        world.change_level("level.py")
"""

CHECKPOINT = """
    if world.input.pressed("k"):
        world.after_step(lambda: MARKS.append(world.snapshot()))
    if world.input.pressed("r"):
        world.restore(MARKS[-1])

MARKS = []
"""


@pytest.fixture
def level(tmp_path, monkeypatch):
    monkeypatch.setenv("TAIN_SAVE_FOLDER", str(tmp_path))
    (tmp_path / "level.py").write_text(LEVEL)
    return tmp_path / "level.py"


@pytest.fixture
def file(level):
    (level.parent / "Test Game").mkdir()
    return level.parent / "Test Game" / "settings.json"


def opened(level):
    tap(world := load(level), "escape")
    return world


def rebind(world, control, key):
    click(world, "settings.controls"), click(world, f"settings.{control}"), tap(world, key)
    return world.get("settings.note", Text).text


def test_it_pauses_the_game_and_keeps_the_keys_from_it(level):
    world = opened(level)
    tap(world, "e")
    assert world.paused and not world.input.pressed("use") and world.single(WindowSettings).claims_escape
    tap(world, "escape")
    assert not world.paused and world.events(SettingsClosed) and world.has("settings_menu", Hidden)
    tap(world, "e", "pad_start")
    click(world, "settings.quit")
    assert world.get("uses", Transform).x == 1 and world.events(Quit)


@pytest.mark.parametrize("pad", ["", "pad_"])
def test_keys_or_a_gamepad_reach_everything_and_the_next_run_has_it(level, pad):
    world, use = opened(level), "pad_a" if pad else "enter"
    up, down, left, right = (pad + way for way in ("up", "down", "left", "right"))
    tap(world, left, down, right, right, down, right, use, down, use)
    tap(world, up, up, up, up, right, use, down, use, "pad_y")
    again = load(level)
    volume, window = again.single(Volume), again.single(WindowSettings)
    assert (volume.effects, volume.music, window.quality, window.fullscreen) == (0.95, 0.6, "software", True)
    assert again.single(PlayerControls).forward == ("w", "pad_y")


def test_defaults_are_the_games_own(level, file):
    file.write_text(json.dumps({"music": 0.1, "keys": {"use": ["f"], "walk_left": ["j"]}}))
    world = opened(level)
    click(world, "settings.reset")
    assert world.single(Volume).music == 0.5 and world.input.keys("use") == ("f",)
    click(world, "settings.controls"), click(world, "settings.reset")
    assert world.input.keys("use") == ("e", "pad_x") and world.single(PlayerControls) == PlayerControls()
    assert json.loads(file.read_text()) == {"keys": {}}


def test_a_key_that_is_taken_is_swapped(level):
    world = opened(level)
    assert rebind(world, "key.use", "w") == "W was for “Walk forward”, which now has E."
    assert world.input.keys("use") == ("w", "pad_x") and world.single(PlayerControls).forward[0] == "e"
    assert "has lost it" in rebind(world, "pad.throw", "pad_x") and world.input.keys("use") == ("w",)


@pytest.mark.parametrize("key", ["enter", "down", "mouse_left"])
def test_a_key_that_works_the_menu_can_be_bound(level, key):
    world = opened(level)
    rebind(world, "key.throw", key)
    world.step(2)
    assert world.input.keys("throw") == (key,) and not world.alive("settings.prompt")


def test_a_rebinding_is_cancelled_or_refused_without_harm():
    world = new_world()
    world.spawn(Actions(use="e", pause="p"))
    settings_menu(world, "Unkept", actions={"use": "Use", "jump": "Jump"})
    tap(world, "escape")
    assert rebind(world, "key.use", "escape") == "" and world.paused
    assert rebind(world, "key.use", "p") == "P is needed for something else."
    assert world.input.keys("use") == ("e",) and not world.alive("settings.key.pause")


def test_choices_reach_what_is_spawned_later_and_outlast_a_load_and_an_edit(level, tmp_path):
    with LiveLevel(level) as live:
        world = live.world
        save_game(world, tmp_path / "game.save")
        tap(world, "escape")
        rebind(world, "key.jump", "j"), click(world, "settings.back")
        load_game(world, tmp_path / "game.save")
        world.spawn(twin := PlayerControls())
        world.step()
        assert world.get("player", PlayerControls).jump == twin.jump == ("j", "pad_a")


def test_an_open_menu_follows_an_edit_of_its_colour_and_its_actions(level):
    def edit(old, new):
        level.write_text(level.read_text().replace(old, new))
        deadline = time.monotonic() + 30
        while not live.poll():
            assert live.error is None and time.monotonic() < deadline
            time.sleep(0.01)
        world.step()

    with LiveLevel(level) as live:
        world = live.world
        tap(world, "escape")
        click(world, "settings.controls")
        edit('"Test Game"', '"Test Game", accent="red"')
        assert world.get("settings.back", Button).highlight == (1, 0, 0)
        edit('throw="q"', 'throw="z", duck="c"')
        assert [world.get(f"settings.key.{action}", Button).text for action in ("throw", "duck")] == ["Z", "C"]
        assert world.get("settings.controls", Button).highlighted


def test_two_players_keep_their_own_keys(level):
    world = load(level)
    world.spawn(second := PlayerControls(forward="i", back="k", left="j", right="l", jump="u"))
    world.input.window_size = (1280, 1000)
    tap(world, "escape")
    rebind(world, "key.jump_2", "o")
    assert second.jump == ("o",) and world.get("player", PlayerControls).jump == ("space", "pad_a")


def test_a_games_own_pause_menu_opens_it_and_gets_the_keys_back():
    world = new_world()
    settings_menu(world, "Unkept", key=None)
    world.spawn(Panel(), Button("Resume"))
    world.spawn(Button("Settings", event=OpenSettings(), anchor="bottom"), name="open")
    world.paused = True
    click(world, "open")
    assert world.alive("settings.back") and not world.alive("settings.quit")
    tap(world, "pad_b", "x")
    assert world.paused and not world.alive("settings.back") and world.get("open", Button).highlighted
    world.paused = False
    world.step(3)
    assert not world.paused


@pytest.mark.parametrize("size", [(320, 240), (960, 540), (1920, 1080)])
def test_any_number_of_actions_fits_any_window(level, size):
    world = load(level)
    world.input.window_size = size
    world.spawn(Actions(**{f"spell_{number}": "1" for number in range(30)}))
    tap(world, "escape")
    click(world, "settings.controls")
    for _ in range(12):
        card = ui_box(world, world.children("settings_menu")[0])
        assert card.left >= 0 and card.top >= 0
        if world.alive("settings.key.spell_29"):
            return
        click(world, "settings.more")
    pytest.fail("the last action never showed")


@pytest.mark.parametrize(
    "content", [b"", b'{"music": 0.', b"[1]", b'{"keys": 3}', b"\xff\x00\xfe", b"[" * 10**5, b" " * 2**21], ids=range(7)
)
def test_a_damaged_file_is_set_aside(level, file, content, caplog):
    file.write_bytes(content)
    world = opened(level)
    assert world.single(Volume).music == 0.5 and str(file) in caplog.text
    tap(world, "left")
    assert load(level).single(Volume).effects == 0.95 and file.with_suffix(".damaged.json").read_bytes() == content


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_was_edited_by_hand_loses_only_what_is_wrong(level, file, encoding):
    keys = {"use": "f", "throw": ["nokey"], "jump": [], "w": ["e"], "walk_left": [[]], "of_another_level": ["k"]}
    file.write_text(json.dumps({"music": 0.2, "effects": 7, "quality": [], "who": 1, "keys": keys}), encoding)
    world = opened(level)
    assert world.single(Volume) == Volume(1, 0.2) and world.input.keys("use") + world.input.keys("throw") == ("f", "q")
    tap(world, "left")
    assert json.loads(file.read_text())["keys"] == {"use": ["f"], "of_another_level": ["k"]}


@pytest.mark.parametrize("obstacle", ["read-only", "not a folder"])
def test_settings_that_cannot_be_written_hold_for_the_run(level, file, obstacle):
    if obstacle == "read-only":
        file.write_text("{}"), file.chmod(0o444)
        if os.access(file, os.W_OK):
            pytest.skip("this user can write to any file")
    else:
        file.parent.rmdir(), file.parent.touch()
    world = opened(level)
    tap(world, "left")
    assert "could not be saved" in world.get("settings.note", Text).text
    tap(world, "escape", "n")
    assert world.steps == 0 and world.single(Volume).effects == 0.95


def test_without_a_window_the_users_own_folder_is_left_alone(level, tmp_path, monkeypatch):
    monkeypatch.delenv("TAIN_SAVE_FOLDER")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *names, **options: tmp_path / "home")
    world = opened(level)
    tap(world, "left", "escape", "n")
    assert world.single(Volume).effects == 0.95 and not (tmp_path / "home").exists()


def test_a_recording_plays_with_the_keys_that_it_was_made_with(level, file, tmp_path):
    file.write_text(json.dumps({"keys": {"use": ["f"]}}))
    with LiveLevel(level) as live:
        loop = Loop(live, record=tmp_path / "run.rec")
        for key in ("f", "n", "f", "e", "f", "escape", "left"):
            live.world.input.tap(key)
            loop.advance(2 / 60)
        loop.close()
    file.write_text(theirs := json.dumps({"keys": {"use": ["g"]}}))
    replay(world := load(level), tmp_path / "run.rec")
    assert world.get("uses", Transform).x == live.world.get("uses", Transform).x == 2 and file.read_text() == theirs


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="game's name"):
        settings_menu(new_world(), "../elsewhere")
    with pytest.raises(TypeError, match="dict of actions"):
        settings_menu(new_world(), "Game", actions=["jump"])


@pytest.mark.parametrize("paused_by_game", [False, True])
def test_a_game_that_is_saved_under_the_menu_loads_as_it_was_before(level, tmp_path, paused_by_game):
    world = load(level)
    world.paused = paused_by_game
    tap(world, "escape")
    save_game(world, tmp_path / "game.save")
    load_game(again := load(level), tmp_path / "game.save")
    again.step()
    assert again.paused == paused_by_game and again.has("settings_menu", Hidden)


def test_the_pause_lasts_as_long_as_the_menu_through_a_load_and_its_removal(level, tmp_path):
    save_game(load(level), tmp_path / "game.save")
    load_game(world := opened(level), tmp_path / "game.save")
    world.step()
    assert world.paused and ui_box(world, "settings.back")
    world.despawn("settings_menu")
    world.step()
    assert not world.paused


def test_a_game_that_sets_paused_in_every_step_stands_still_and_goes_on():
    settings_menu(world := new_world(), "Game")
    world.add_system(lambda world, dt: setattr(world, "paused", world.input.pressed("p")))
    world.add_system(lambda world, dt: setattr(world, "paused", not world.input.pressed("p")), "paused")
    tap(world, "escape")
    opened_at = world.time
    world.step(5)
    assert world.time == opened_at
    tap(world, "escape")
    assert not world.paused


def test_a_pause_menu_has_the_first_claim_on_a_key():
    settings_menu(world := new_world(), "Game")
    pause_menu(world, {"Settings": OpenSettings()})
    tap(world, "escape")
    assert world.has("settings_menu", Hidden) and not world.has("pause_menu", Hidden)
    click(world, "pause_menu.settings")
    assert not world.has("settings_menu", Hidden)
    tap(world, "escape")
    assert world.paused and world.has("settings_menu", Hidden) and not world.has("pause_menu", Hidden)


@pytest.mark.parametrize("back", ["restore", "rewind"])
def test_choices_outlast_going_back_in_time_and_the_recording_knows(level, file, tmp_path, back):
    def play(*keys):
        for key in keys:
            world.input.tap(key)
            loop.advance(2 / 60)

    level.write_text(LEVEL + CHECKPOINT)
    with LiveLevel(level) as live:
        loop, world = Loop(live, record=tmp_path / "run.rec"), live.world
        play("k", "e", "escape", "left", "up", "right", "enter")
        world.input.move_mouse(*ui_box(world, "settings.key.use").center)
        play("mouse_left", "f", "escape")
        if back == "restore":
            play("r")
        else:
            loop.seek(2)
            loop.paused = False
        play("f", "e", "f", "escape", "down", "left", "escape")
        assert world.get("uses", Transform).x == 2 and world.single(Volume) == Volume(0.95, 0.45)
        loop.seek(world.steps - 7)
        assert world.get("uses", Transform).x == 2 and world.input.keys("use") == ("f", "pad_x")
        loop.close()
    assert json.loads(file.read_text()) == {"effects": 0.95, "music": 0.45, "keys": {"use": ["f", "pad_x"]}}
    file.unlink()
    replay(again := load(level), tmp_path / "run.rec")
    assert again.get("uses", Transform).x == 2


@pytest.mark.parametrize("actions", [1, 12])
def test_the_tabs_hold_still_between_pages(actions):
    world = new_world()
    world.spawn(Actions(**{f"act_{number}": "e" for number in range(actions)}))
    settings_menu(world, "Game")
    tap(world, "escape")
    before = ui_box(world, "settings.general").center
    click(world, "settings.controls")
    assert ui_box(world, "settings.general").center == pytest.approx(before)


def test_the_player_hears_how_loud_sounds_now_are(level):
    tap(world := opened(level), "left", "down", "left")
    assert [sound.name for sound in sounds_played(world)] == ["settings"]


def test_a_pause_menus_key_cannot_be_bound_and_the_help_lists_the_menus():
    world = new_world()
    world.spawn(Actions(use="e"))
    settings_menu(world, "Game", key=("o", "p"))
    pause_menu(world, {}, key="p")
    assert keys_of_level(world)[-2:] == [("P", "Pause"), ("O", "Settings")]
    world.single(SettingsMenu).key = "o"
    tap(world, "o")
    rebind(world, "key.use", "p")
    assert world.input.keys("use") == ("e",) and not world.alive("settings.prompt")
