import codecs
import math
from dataclasses import dataclass

import numpy as np
import pytest

from tain import (
    SAMPLE_RATE,
    Actions,
    Button,
    ChangeLevel,
    Fade,
    Hidden,
    LiveLevel,
    MenuStyle,
    OpenSettings,
    Panel,
    PlayerControls,
    SaveFailed,
    Text,
    WindowSettings,
    key_labels,
    load,
    load_game,
    melody,
    menu,
    pause_menu,
    read_progress,
    save_game,
    settings_menu,
    show_text,
    ui_box,
    write_progress,
)
from tain.testing import hold, run_until


@dataclass
class Ping:
    pass


def tap(world, key):
    world.input.tap(key)
    world.step(2)


def click(world, name):
    world.input.move_mouse(*ui_box(world, name).center)
    tap(world, "mouse_left")


def darkness(world):
    return max((1 - panel.fade for _, (panel,) in world.query(Panel) if panel.fill), default=0)


@pytest.mark.parametrize("paused", [False, True])
def test_a_fade_emits_its_event_once_in_the_dark_and_lifts(world, paused):
    world.paused, world.time_scale, seen = paused, 0.1, []
    world.step()
    for _ in range(2):
        world.emit(Fade(Ping(), 0.5))
        world.step()
    for _ in range(70):
        world.step()
        seen += [darkness(world) for _ in world.events(Ping)]
    assert seen == [1] and not world.entities()


def test_a_fade_goes_on_into_the_next_level_and_through_a_save(tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}.py").write_text(f"def setup(world):\n    world.spawn(name='{name}')\n")
    world = load(tmp_path / "one.py")
    world.emit(Fade(ChangeLevel("two.py", keep=world.spawn(name="bag")), 0.2))
    world.step(5)
    save_game(world, tmp_path / "half.save")
    world = load(tmp_path / "one.py")
    load_game(world, tmp_path / "half.save")
    world.step(11)
    assert world.alive("two") and world.alive("bag") and not world.alive("one") and darkness(world) == 1
    world.run(0.3)
    assert len(world.entities()) == 2


def listen(world):
    heard = []
    world.add_system(lambda world, dt: heard.extend(world.events(Ping)))
    return heard


@pytest.mark.parametrize("delay", [0, 1, 5, 6, 7, 8])
@pytest.mark.parametrize("make", [lambda world: pause_menu(world, {}), lambda world: settings_menu(world, "Flow")])
def test_pausing_during_a_fade_does_not_lose_its_event(world, make, delay):
    make(world)
    heard = listen(world)
    world.emit(Fade(Ping(), 0.1))
    world.step(delay)
    tap(world, "escape")
    world.run(0.3)
    if world.paused:
        tap(world, "escape")
    world.run(0.3)
    assert heard == [Ping()]


def test_a_system_that_asks_in_every_step_gets_one_fade(world):
    world.add_system(lambda world, dt: heard or world.emit(Fade(Ping(), 0.1)))
    heard = listen(world)
    world.run(0.5)
    assert heard == [Ping()]


def test_a_fade_can_lead_to_another(world):
    heard = listen(world)
    world.emit(Fade(Fade(Ping(), 0.1), 0.1))
    world.run(0.5)
    assert heard == [Ping()]


@pytest.mark.parametrize("event", [ChangeLevel("two.py"), Fade(ChangeLevel("two.py"), 0.1)])
def test_a_game_can_stop_itself_and_leave_in_one_step(tmp_path, event):
    for name in ("one", "two"):
        (tmp_path / f"{name}.py").write_text(f"def setup(world):\n    world.spawn(name='{name}')\n")

    def game_over(world, dt):
        if world.alive("one"):
            world.paused = True
            world.emit(event)

    world = load(tmp_path / "one.py")
    world.add_system(game_over)
    world.run(0.3)
    assert world.alive("two") and not world.paused


def test_a_fade_lifts_on_a_game_that_is_loaded_behind_it(world, tmp_path):
    save_game(world, tmp_path / "game.save")
    world.emit(Fade(Ping(), 0.2, "white"))
    run_until(world, lambda: world.events(Ping))
    load_game(world, tmp_path / "game.save")
    assert darkness(world) == 1 and world.single(Panel).color == (1, 1, 1)
    world.run(0.3)
    assert not world.entities()


def test_a_wrong_fade_is_refused_where_it_is_made():
    with pytest.raises(TypeError, match=r"Fade\.then"):
        Fade(print)
    with pytest.raises(ValueError, match=r"Fade\.seconds"):
        Fade(seconds=0)


def test_a_menu_takes_the_place_of_the_last(world):
    menu(world, "One", {"Go": Ping(), "Other": None})
    menu(world, "Two", {"Go": Ping()}, "Some words")
    world.input.tap("enter")
    world.step()
    assert world.events(Ping) and not world.alive("menu.other")


def test_what_an_edit_adds_to_a_menu_stands_where_it_is_written(tmp_path):
    level = tmp_path / "title.py"
    level.write_text("from tain import menu\ndef setup(world):\n    menu(world, 'Title', {'Quit': None})\n")
    with LiveLevel(level) as live:
        level.write_text(level.read_text().replace("{", "{'Play': None, "))
        while not live.poll():
            assert live.error is None
        assert ui_box(live.world, "menu.play").center[1] < ui_box(live.world, "menu.quit").center[1]


def test_the_pause_menu_pauses_and_hands_its_events_to_the_running_game(world):
    heard = listen(world)
    pause_menu(world, {"Ping": Ping()})
    tap(world, "enter")
    assert not heard and world.single(WindowSettings).claims_escape
    for leave, what in ((tap, "escape"), (click, "pause_menu.ping"), (tap, "enter"), (tap, "pad_b")):
        tap(world, "escape")
        assert world.paused and not world.has("pause_menu", Hidden)
        leave(world, what)
        assert not world.paused and world.has("pause_menu", Hidden)
    assert heard == [Ping()]


def test_the_pause_menu_waits_for_another_menu_and_outlives_it(world):
    world.spawn(name="sword")
    pause_menu(world, {"Quit": None})
    menu(world, "Shop", {"Sword": Ping(), "Quit": None})
    tap(world, "escape")
    assert not world.paused
    world.despawn("menu")
    tap(world, "escape")
    assert world.paused


def test_the_game_sees_nothing_of_the_click_that_resumes_it(world):
    seen = []
    world.add_system(
        lambda world, dt: seen.append(world.input.held("mouse_left") or world.input.released("mouse_left"))
    )
    pause_menu(world, {})
    tap(world, "escape")
    world.input.press("w")
    world.input.move_mouse(*ui_box(world, "pause_menu.resume").center)
    world.step()
    hold(world, "mouse_left", seconds=0.1)
    world.step(2)
    assert not world.paused and not any(seen) and "w" in world.input.reading.held


def test_the_settings_open_over_the_pause_menu_and_go_back_to_it(world):
    settings_menu(world, "Flow", key=None)
    pause_menu(world, {"Settings": OpenSettings()})
    tap(world, "escape")
    click(world, "pause_menu.settings")
    assert not world.has("settings_menu", Hidden)
    tap(world, "escape")
    assert world.paused and world.has("settings_menu", Hidden) and not world.has("pause_menu", Hidden)
    tap(world, "escape")
    assert not world.paused


def test_hints_follow_the_device_and_the_bindings(world):
    world.spawn(Actions(use=("e", "pad_a"), aim="mouse_right", turn=("q", "pad_left_shoulder")), PlayerControls())
    hint = "{walk} {look} {use} {aim} {turn}"
    assert hint.format_map(key_labels(world)) == "WASD Mouse E Right click Q"
    before = world.snapshot()
    world.input.tap("pad_b")
    for _ in range(2):
        world.step()
        assert hint.format_map(key_labels(world)) == "Left stick Right stick A Right click LB"
    world.restore(before)
    world.single(Actions).bind("use", "space")
    assert key_labels(world)["use"] == "Space" and key_labels(world)["walk"] == "WASD"


def test_progress_is_kept_value_by_value(world, tain_saves):
    assert read_progress("Flow", "room", 1) == 1
    write_progress(world, "Flow", room=3, name="Zoë")
    write_progress(world, "Flow", best=12)
    file = tain_saves / "Flow" / "progress.json"
    file.write_bytes(codecs.BOM_UTF8 + file.read_bytes())
    assert [read_progress("Flow", *each) for each in (("room", 1), ("name", ""), ("best", 0.0))] == [3, "Zoë", 12]
    assert read_progress("Flow", "name", 0) == 0 and read_progress("Flow", "room", False) is False
    with pytest.raises(TypeError, match="bag"):
        write_progress(world, "Flow", bag=[1])


def test_progress_takes_numpys_numbers_and_says_why_it_gives_a_default(world, caplog):
    write_progress(world, "Flow", best=np.float32(2.5), coins=np.arange(4).sum())
    assert read_progress("Flow", "best", math.inf) == 2.5 and read_progress("Flow", "coins", 0) == 6
    assert not caplog.text
    assert read_progress("Flow", "best", 0) == 0 and "of type float, and its default int" in caplog.text
    with pytest.raises(TypeError, match="gives its type"):
        read_progress("Flow", "best", None)


@pytest.mark.parametrize(
    "damage", [b"", b'{"best": 3', b"\xff\xfe\x00", b"[]", b'{"best": NaN}', pytest.param(b"[" * 50_000, id="deep")]
)
def test_damaged_progress_is_a_new_game(world, tain_saves, damage):
    (tain_saves / "Flow").mkdir()
    (tain_saves / "Flow" / "progress.json").write_bytes(damage)
    assert read_progress("Flow", "best", 0.5) == 0.5
    write_progress(world, "Flow", best=2.5)
    assert read_progress("Flow", "best", 0.5) == 2.5


def test_progress_that_cannot_be_written_is_reported(world, tain_saves):
    (tain_saves / "Flow" / "progress.json").mkdir(parents=True)
    write_progress(world, "Flow", room=2)
    world.step()
    assert world.events(SaveFailed)


def test_a_melody_has_its_notes_in_turn():
    beats = melody([9, None, 21], 0.5, 0.4, wave="sine").reshape(3, -1)
    pitches = np.abs(np.fft.rfft(beats)).argmax(1) * 2
    assert pitches.tolist() == [440, 0, 880] and np.abs(beats).max() == pytest.approx(0.8)


def test_a_loop_rings_on_into_its_start():
    looped = melody([None, 0], 0.25, 1, loop=True)
    assert len(looped) == SAMPLE_RATE // 2 and np.abs(looped[:2000]).max() > 0.1


@pytest.mark.parametrize("notes", [[], [None], [440], ["C"], 3])
def test_wrong_notes_are_refused(notes):
    with pytest.raises((ValueError, TypeError), match="melody"):
        melody(notes)


def test_a_prompt_is_hidden_while_it_has_no_words(world):
    prompt = world.spawn(Panel(), Text("old"))
    for words in ("", "{use}: open", ""):
        show_text(world, prompt, words)
        stamp = world.stamp(Text, Hidden)
        show_text(world, prompt, words)
        assert (world.get(prompt, Text).text, world.has(prompt, Hidden)) == (words, not words)
        assert world.stamp(Text, Hidden) == stamp


def test_only_the_unlocked_numbers_can_be_chosen(world):
    MenuStyle().add_numbers(world, menu(world, "Levels", {"Back": None}), [None, Ping(), Ping()], unlocked=2)
    assert [world.get(f"menu.{name}", Button).enabled for name in "123"] == [True, True, False]
    world.input.move_mouse(*ui_box(world, "menu.2").center)
    world.input.tap("mouse_left")
    run_until(world, lambda: world.events(Ping), seconds=0.1)


def test_the_pause_key_has_a_label(world):
    pause_menu(world, {}, key=("p", "pad_start"))
    assert key_labels(world)["pause"] == "P"


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        (["Play"], "a dict of labels"),
        ({"Go": None, "GO": None}, "two would be 'go'"),
        ({"Play": print}, "Button.event"),
        (dict.fromkeys(range(1001)), "past the limit"),
    ],
)
def test_a_menu_that_is_refused_leaves_the_other_up(world, choices, words):
    first = menu(world, "First", {"Back": None})
    with pytest.raises((TypeError, ValueError), match=words):
        menu(world, "Second", choices)
    assert world.entity("menu") == first and world.alive("menu.back")
