"""Sliders and checkboxes, and moving among all kinds of control."""

from dataclasses import dataclass

import pytest
from widget_player import click, point, tap, write

from tain import (
    Button,
    Camera,
    Changed,
    Checkbox,
    FirstPersonCamera,
    FlyControls,
    FollowCamera,
    Hidden,
    Panel,
    Parent,
    Slider,
    TextField,
    Transform,
    load_game,
    new_world,
    save_game,
    ui_box,
)
from tain.systems.control.cameras import wants_mouse
from tain.systems.control.controls import flies_by_mouse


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


@pytest.mark.parametrize(("low", "step", "moves"), [(-0.3, 0.1, 3), (-0.7, 0, 10), (-3e-15, 1e-15, 3)])
def test_a_slider_that_passes_zero_stops_at_it(world, low, step, moves):
    world.add("speed", slider := Slider(low, low, -low, step=step))
    world.step()
    tap(world, *["right"] * moves)
    assert str(slider.value) == "0.0"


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


def tall_menu(veiled, **more):
    world = new_world()
    world.input.window_size = (400, 300)
    veil = [Parent(world.spawn(Panel(fill=True), name="veil"))] if veiled else []
    panel = world.spawn(Panel(**more), *veil, name="panel")
    for number in range(12):
        world.spawn(Button(number), Parent(panel), name=f"choice {number}")
    world.step()
    return world


def in_sight(world, name):
    box = ui_box(world, name)
    return box.top >= 0 and box.top + box.height <= 300


@pytest.mark.parametrize(("veiled", "anchor"), [(False, "center"), (False, "bottom"), (False, "top"), (True, "auto")])
def test_a_menu_that_is_taller_than_the_window_follows_the_choice(veiled, anchor):
    world = tall_menu(veiled, anchor=anchor)
    for number in [*range(12), 0]:
        assert chosen(world) == [f"choice {number}"] and in_sight(world, f"choice {number}")
        tap(world, "pad_down")
    assert not veiled or ui_box(world, "veil").top == 0


def test_it_scrolls_to_a_control_that_the_game_chooses_and_the_wheel_can_then_leave_it():
    world = tall_menu(veiled=False)
    world.get("choice 11", Button).choose()
    world.step()
    assert chosen(world) == ["choice 11"] and in_sight(world, "choice 11")
    world.input.scroll(100)
    world.step(3)
    assert not in_sight(world, "choice 11")


def test_the_wheel_scrolls_it_as_far_as_its_ends_and_a_larger_window_shows_it_whole():
    world = tall_menu(veiled=False)
    world.input.scroll(-100)
    world.step()
    panel = ui_box(world, "panel")
    assert panel.top + panel.height == pytest.approx(280) and not in_sight(world, "choice 0")
    click(world, "choice 11")
    assert world.get("choice 11", Button).clicked
    world.input.window_size = (400, 900)
    world.input.scroll(3)
    world.step()
    assert ui_box(world, "panel").center == pytest.approx((200, 450))


@pytest.mark.parametrize("rig", [FirstPersonCamera, FollowCamera, FlyControls])
def test_a_menu_takes_the_mouse_from_a_camera_and_a_lone_control_does_not(world, rig):
    def steers():
        before = world.get("camera", Transform).rotation
        world.input.turn_mouse(30, 0)
        world.step(), world.frame(0.01)
        turned = world.get("camera", Transform).rotation != before
        assert (wants_mouse(world) or flies_by_mouse(world)) == turned
        return turned

    player = world.spawn(Transform())
    world.spawn(Camera(), Transform(), rig() if rig is FlyControls else rig(player), name="camera")
    world.spawn(Slider(anchor="bottom"))
    world.step()
    assert not steers()
    world.add(world.parent(world.entity("go")), Hidden())
    assert steers()
