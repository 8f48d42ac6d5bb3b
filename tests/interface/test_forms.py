"""Sliders and checkboxes, and moving among all kinds of control."""

from dataclasses import dataclass

import pytest
from widget_player import click, point, tap, write

from tain import Button, Changed, Checkbox, Panel, Parent, Slider, TextField, load_game, new_world, save_game, ui_box


@dataclass
class Moved:
    pass


@pytest.fixture
def world():
    world = new_world()
    form = world.spawn(Panel())
    controls = {"speed": Slider(4, 2, 12, event=Moved()), "hard": Checkbox("Hard"), "name": TextField(), "go": Button()}
    for name, control in controls.items():
        world.spawn(control, Parent(form), name=name)
    world.step()
    return world


def chosen(world):
    kinds = (Slider, Checkbox, TextField, Button)
    return [world.name(entity) for kind in kinds for entity, (control,) in world.query(kind) if control.highlighted]


def test_a_slider_follows_a_drag_past_its_ends_and_over_other_controls(world):
    slider = world.get("speed", Slider)
    point(world, "speed")
    world.input.press("mouse_left")
    world.step()
    assert slider.value == pytest.approx(7) and slider.changed and world.events(Moved) == [Moved()]
    assert world.events(Changed) == [Changed(world.entity("speed"), "speed", slider.value)]
    world.step()
    assert not slider.changed
    point(world, "go", 3)
    world.step()
    assert slider.value == 12 and chosen(world) == ["speed"]
    world.input.release("mouse_left")
    world.step()
    point(world, "speed", 0)
    world.step()
    assert slider.value == 12


@pytest.mark.parametrize("right", ["right", "pad_right", "pad_left_stick_right"])
def test_keys_move_a_slider_and_repeat(world, right):
    slider = world.get("speed", Slider)
    world.input.press(right)
    world.run(0.3)
    assert slider.value == 4.5
    world.run(2)
    assert slider.value == 12 and not slider.changed


def test_steps_come_out_round(world):
    world.add("speed", slider := Slider(step=0.1))
    world.step()
    tap(world, "right", "right", "right")
    assert slider.value == 0.3
    click(world, "speed", 0.68)
    assert slider.value == 0.7


def test_a_value_stays_in_its_range(world):
    assert Slider(low=5, high=9).value == 5 and Slider(7).value == 1
    with pytest.raises(ValueError, match=r"Slider\.high"):
        world.spawn(Slider(low=2))
    world.get("speed", Slider).value = 5
    world.step()
    assert world.events(Changed) == []


def test_a_checkbox_by_mouse_keys_and_gamepad(world):
    box = world.get("hard", Checkbox)
    click(world, "hard")
    assert box.checked and box.changed and world.events(Changed)[0].value is True
    tap(world, "enter")
    assert not box.checked
    tap(world, "pad_a")
    box.enabled = False
    click(world, "hard")
    assert box.checked and not box.changed


@pytest.mark.parametrize("key", ["tab", "down", "pad_down"])
def test_the_choice_goes_through_every_kind(world, key):
    visited = [tap(world, key) or chosen(world) for _ in range(4)]
    assert visited == [["hard"], ["name"], ["go"], ["speed"]] and not world.get("name", TextField).focused


def test_no_row_of_a_ragged_form_is_skipped():
    world = new_world()
    form = world.spawn(Panel(align="left"))
    for name, control in {"a": Slider(width=600), "b": Checkbox("", width=30), "c": Slider(width=600)}.items():
        world.spawn(control, Parent(form), name=name)
    world.step()
    tap(world, "pad_down")
    assert chosen(world) == ["b"]


def test_a_gamepad_gets_out_of_a_slider_in_a_row():
    world = new_world()
    row = world.spawn(Panel(direction="row"))
    world.spawn(Slider(), Parent(row)), world.spawn(Button("Go"), Parent(row), name="go")
    world.step()
    tap(world, "pad_down")
    assert chosen(world) == ["go"] and ui_box(world, "go").left > 640


def test_controls_work_in_a_pause_and_are_saved(world, tmp_path):
    world.paused = True
    tap(world, "right", "down", "enter", "down")
    write(world, "Zoë {0} %s")
    save_game(world, tmp_path / "game.save")
    load_game(other := new_world(), tmp_path / "game.save")
    values = other.get("speed", Slider).value, other.get("hard", Checkbox).checked, other.get("name", TextField).text
    assert values == (4.5, True, "Zoë {0} %s")
