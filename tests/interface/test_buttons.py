from dataclasses import dataclass

import pytest

from tain import Button, Clicked, Hidden, Panel, Parent, Text, new_world, pointer_over_ui, ui_box


@dataclass
class Chose:
    what: str


def menu(world, *labels, **settings):
    panel = world.spawn(Panel(**settings))
    for label in labels:
        world.spawn(Button(label, event=Chose(label)), Parent(panel), name=label)
    return panel


@pytest.fixture
def world():
    world = new_world()
    menu(world, "play", "options", "quit")
    world.step()
    return world


def tap(world, *keys):
    for key in keys:
        world.input.tap(key)
        world.step()
    return [click.name for click in world.events(Clicked)]


def click(world, name):
    world.input.move_mouse(*ui_box(world, name).center)
    return tap(world, "mouse_left")


def lit(world):
    return [button.text for _, (button,) in world.query(Button) if button.highlighted]


def test_a_click_emits_once(world):
    world.input.move_mouse(*ui_box(world, "quit").center)
    world.input.press("mouse_left")
    world.step()
    assert world.events(Clicked) == [Clicked(world.entity("quit"), "quit")] and world.events(Chose) == [Chose("quit")]
    assert world.get("quit", Button).clicked and not world.get("play", Button).clicked
    world.step()
    assert world.events(Clicked) == [] and not world.get("quit", Button).clicked


def test_a_click_elsewhere_does_nothing(world):
    assert tap(world, "mouse_left") == []


@pytest.mark.parametrize(
    ("keys", "chosen"),
    [
        (["enter"], "play"),
        (["down", "enter"], "options"),
        (["up", "enter"], "quit"),
        (["left", "right", "right", "enter"], "play"),
        (["tab", "tab", "tab", "tab", "enter"], "options"),
        (["pad_down", "pad_left_stick_down", "pad_a"], "quit"),
    ],
)
def test_keys_and_gamepad(world, keys, chosen):
    assert tap(world, *keys) == [chosen]


def test_a_grid():
    world = new_world()
    grid = world.spawn(Panel(gap=0))
    for labels in ("ab", "cd"):
        world.add(menu(world, *labels, direction="row", padding=0, gap=0), Parent(grid))
    world.step()
    assert [tap(world, key, "enter")[0] for key in ("right", "down", "left", "left", "down")] == list("bdcdb")


def test_a_resting_pointer_does_not_fight_the_keys(world):
    world.input.move_mouse(*ui_box(world, "options").center)
    world.step()
    assert lit(world) == ["options"]
    assert tap(world, "down", "enter") == ["quit"] and lit(world) == ["quit"]


def test_a_disabled_button_is_passed_over(world):
    world.get("options", Button).enabled = False
    assert tap(world, "down", "enter") == ["quit"] and click(world, "options") == []


def test_the_topmost_menu_takes_the_keys_and_covers_what_is_under_it(world):
    dialog = menu(world, "yes", "no", fill=True)
    assert tap(world, "enter") == ["yes"] and "quit" not in click(world, "quit")
    world.add(dialog, Hidden())
    assert tap(world, "enter") == ["play"]
    world.spawn(Panel(fill=True), Text("Loading"))
    assert tap(world, "enter") == click(world, "play") == []


def test_the_key_that_opens_a_menu_does_not_press_its_button():
    world = new_world()
    panel = menu(world, "resume")
    world.add(panel, Hidden())
    world.add_system(lambda world, dt: world.input.pressed("enter") and world.remove(panel, Hidden))
    assert tap(world, "enter") == [] and tap(world, "enter") == ["resume"]


def test_a_button_that_is_not_focusable_is_left_to_the_mouse():
    world = new_world()
    world.spawn(Button("help", anchor="top_right", focusable=False), name="help")
    assert tap(world, "enter") == lit(world) == []
    assert click(world, "help") == lit(world) == ["help"]


def test_pointer_over_ui():
    world = new_world()
    world.input.move_mouse(640, 360)
    assert not pointer_over_ui(world)
    world.spawn(Text("+", anchor="center"))
    crosshair = world.spawn(Panel(width=6, height=6))
    assert not pointer_over_ui(world)
    world.add(crosshair, Text("hint"))
    assert pointer_over_ui(world)
    world.input.move_mouse(0, 0)
    assert not pointer_over_ui(world)
