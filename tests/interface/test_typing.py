"""Typed text, and the text field."""

import random

import pytest
from widget_player import click, point, tap, write

from tain import (
    Actions,
    Camera,
    Changed,
    Character,
    FlyControls,
    Hidden,
    LimitError,
    LiveLevel,
    Loop,
    Panel,
    Parent,
    PlayerControls,
    Submitted,
    Text,
    TextField,
    Transform,
    load,
    new_world,
    replay,
    ui_box,
)
from tain.assets.text.carets import letter_bounds

FAMILY, FLAG, ACCENTED = "👨\u200d👩\u200d👧", "🇸🇪", "e\u0301"
HEBREW = "שלום"


@pytest.fixture
def world():
    return new_world()


def field_with(world, text="", **settings):
    world.spawn(field := TextField(text, **{"focused": True, **settings}), name="field")
    world.step()
    return field


def test_typed_is_the_text_of_one_step(world):
    seen = []
    world.add_system(lambda world, dt: seen.append(world.input.typed))
    world.input.type("é"), world.input.type("ß")
    world.step(2)
    assert seen == ["éß", ""]
    with pytest.raises(TypeError, match="string"):
        world.input.type(5)
    with pytest.raises(LimitError):
        world.input.type("x" * 20_001)


def test_a_misspelt_attribute_of_the_input_is_an_error(world):
    with pytest.raises(AttributeError, match=r"'mosue'.*mouse"):
        world.input.mosue = 1


def test_a_field_takes_text_only_between_a_click_on_it_and_one_elsewhere(world):
    field = field_with(world, focused=False)
    write(world, "no")
    click(world, "field")
    write(world, "yes")
    assert world.events(Changed) == [Changed(world.entity("field"), "field", "yes")] and field.changed
    click(world, "field", 2)
    write(world, "no")
    assert field.text == "yes" and not field.focused


def test_enter_submits_and_escape_only_leaves(world):
    field = field_with(world, "Ada", event="named")
    tap(world, "escape")
    assert not (field.focused or field.submitted)
    tap(world, "enter", "enter")
    assert world.events(Submitted) == [Submitted(world.entity("field"), "field", "Ada")] and field.submitted
    assert world.events(str) == ["named"] and not field.focused


@pytest.mark.parametrize(
    ("text", "keys", "expected"),
    [
        ("abc", "left left", "a|bc"),
        ("abc", "home delete end backspace", "b|"),
        ("abc", "shift+left shift+left", "a|"),
        ("abc", "ctrl+a left", "|abc"),
        ("abc", "left shift+home right", "ab|c"),
        ("don't stop, now", "ctrl+left ctrl+left", "don't |stop, now"),
        ("don't stop, now", "home ctrl+right", "don't| stop, now"),
        ("one two  ", "ctrl+backspace", "one |"),
        ("one two", "home ctrl+delete", "| two"),
        ("one two", "ctrl+shift+left ctrl+x home ctrl+v", "two|one "),
        ("ab", "ctrl+a ctrl+c end shift+insert", "abab|"),
        (f"a{FAMILY}{FLAG}{ACCENTED}", "backspace backspace", f"a{FAMILY}|"),
        (f"{FAMILY}{FLAG}{FLAG}", "home right delete", f"{FAMILY}|{FLAG}"),
        (HEBREW, "right", HEBREW[:3] + "|" + HEBREW[3]),
        (HEBREW, "home left", HEBREW[0] + "|" + HEBREW[1:]),
    ],
)
def test_editing_keys(world, text, keys, expected):
    field = field_with(world, text)
    tap(world, *keys.split())
    write(world, "|")
    assert field.text == expected


def test_text_and_keys_of_one_slow_step_keep_their_order(world):
    form = world.spawn(Panel())
    first, second = TextField(focused=True), TextField()
    world.spawn(first, Parent(form)), world.spawn(second, Parent(form))
    world.step()
    keys = world.input
    keys.type("abx"), keys.tap("backspace"), keys.type("cy"), keys.tap("backspace"), keys.tap("tab"), keys.type("d")
    world.step()
    assert (first.text, second.text, first.focused, second.focused) == ("abc", "d", False, True)


def test_a_held_key_repeats_after_a_moment(world):
    field = field_with(world, "x" * 30)
    world.input.press("backspace")
    world.run(0.3)
    assert len(field.text) == 29
    world.run(0.5)
    world.input.release("backspace")
    assert (left := len(field.text)) < 20
    world.run(0.5)
    assert len(field.text) == left


def test_the_mouse_places_the_caret_and_selects(world):
    field = field_with(world, "WWWW WWWW", focused=False, width=400)
    point(world, "field", 0.01)
    world.input.press("mouse_left")
    world.step()
    point(world, "field", 0.135)
    world.step()
    world.input.release("mouse_left")
    assert field.selection == "WW"
    world.run(1)
    click(world, "field", 0.35), click(world, "field", 0.35)
    write(world, "!")
    assert field.text == "WWWW !"


def test_right_to_left_text_lies_on_the_right_and_begins_there(world):
    field = field_with(world, HEBREW)
    click(world, "field", 0.98)
    write(world, "א")
    click(world, "field", 0.1)
    write(world, "ב")
    assert field.text == f"א{HEBREW}ב"


def test_long_text_scrolls_to_keep_the_caret_in_sight(world):
    field = field_with(world, "0123456789" * 20)
    click(world, "field", 0.99)
    assert field.caret >= 199
    tap(world, "home")
    click(world, "field", 0.01)
    assert field.caret == 0 and ui_box(world, "field").width == 264


def test_the_length_limit_counts_letters_and_splits_none(world):
    field = field_with(world, "ab", max_length=4)
    tap(world, "left")
    write(world, FAMILY + "e" + FLAG)
    write(world, "\u0301")
    write(world, "x")
    assert field.text == f"a{FAMILY}{ACCENTED}b" and not field.changed


def test_a_paste_becomes_one_line_of_plain_text_within_the_limit(world):
    field = field_with(world)
    world.input.clipboard.write("<b>{x}</b>\r\n%s\\n\x00\x1b\ud800\ttab\r\n")
    tap(world, "ctrl+v")
    assert field.text == "<b>{x}</b> %s\\n tab"
    world.input.clipboard.write("y" * 10**6)
    tap(world, "ctrl+v")
    assert len(field.text) == 20_000


def test_the_clipboard_is_not_read_without_a_field(world):
    world.input.clipboard.write("secret")
    tap(world, "ctrl+v")
    assert world.input.typed == ""


def test_typing_neither_walks_nor_acts_nor_flies(world):
    world.spawn(PlayerControls(), Actions(use="enter"), name="player")
    world.spawn(Camera(), FlyControls(), name="camera")
    seen = []
    world.add_system(lambda world, dt: seen.extend(way for way in ways if getattr(world.input, way)("use")))
    ways = ("pressed", "held", "released")
    field_with(world)
    world.input.press("w")
    world.step(5), world.frame(0.1)
    world.input.press("enter")
    world.step(5)
    world.input.release("enter")
    world.step(2)
    assert not any(world.get("player", Character).move) and not any(world.get("camera", Transform).position)
    assert seen == []
    world.input.release("w"), world.input.press("w")
    world.step()
    assert any(world.get("player", Character).move)


def test_a_key_that_is_down_as_typing_begins_comes_up_for_the_game(world):
    seen = []
    world.add_system(lambda world, dt: seen.append((world.input.held("w"), world.input.released("w"))))
    world.input.press("w")
    field_with(world, focused=False)
    click(world, "field")
    world.input.release("w")
    world.step()
    assert seen == [(True, False), (False, True), (False, False)]


@pytest.mark.parametrize("away", ["hidden", "covered", "despawned", "disabled"])
def test_a_field_that_is_out_of_reach_gives_the_keys_back(world, away):
    field = field_with(world)
    {
        "hidden": lambda: world.add("field", Hidden()),
        "covered": lambda: world.spawn(Panel(fill=True), Text("Loading")),
        "despawned": lambda: world.despawn("field"),
        "disabled": lambda: setattr(field, "enabled", False),
    }[away]()
    world.input.type("w")
    tap(world, "w")
    assert world.input.pressed("w") and field.text == ""


def test_a_gamepad_types_on_a_keyboard_on_screen(world):
    field = field_with(world, focused=False)
    tap(world, "pad_a", "pad_a", "pad_right", "pad_a", "pad_a", "pad_x", "pad_y")
    assert field.text == "qw " and not world.input.pressed("pad_y")
    tap(world, "pad_up", "pad_up", "pad_a", "pad_up", "pad_a", "pad_start")  # round to Shift, and up to X
    assert field.text == "qw X" and field.submitted and not field.focused


def test_no_sequence_of_edits_splits_a_letter_or_passes_the_limit(world):
    chance, field = random.Random(7), field_with(world, max_length=12, width=90)
    keys = ["left", "right", "home", "end", "backspace", "delete", "a", "x", "c", "v"]
    for _ in range(600):
        if (roll := chance.random()) < 0.35:
            write(world, chance.choice(["a", " ", "ffi", HEBREW, "لا", FAMILY, ACCENTED, "\u200f", "1", "क्षि"]))
        elif roll < 0.5:
            click(world, "field", chance.random())
        else:
            tap(world, chance.choice(["", "ctrl+", "shift+"]) + chance.choice(keys))
        bounds = letter_bounds(field.text)
        assert len(bounds) <= 13 and min(field.caret, len(field.text)) in bounds


def test_typed_and_pasted_text_is_rewound_and_recorded(tmp_path):
    level = tmp_path / "level.py"
    level.write_text("import tain\ndef setup(world): world.spawn(tain.TextField(focused=True))")
    with LiveLevel(level) as live:
        loop, keys = Loop(live, record=tmp_path / "run.rec"), live.world.input
        keys.type("Zoë ")
        loop.advance(2 / 60)
        keys.clipboard.write(FAMILY + "!")
        keys.press("ctrl"), keys.tap("v"), keys.release("ctrl"), keys.tap("backspace")
        loop.advance(3 / 60)
        keys.clipboard.write("something else")
        texts = [loop.seek(step) or live.world.single(TextField).text for step in (0, 2, 4)]
        loop.close()
    replay(again := load(level), tmp_path / "run.rec")
    assert texts == ["", "Zoë ", f"Zoë {FAMILY}"] and again.single(TextField).text == texts[-1]
