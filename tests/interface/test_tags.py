"""Widgets that follow entities, and images."""

import numpy as np
import pytest
from PIL import Image as Picture
from widget_player import click

from tain import (
    Button,
    Camera,
    Environment,
    Hidden,
    Image,
    LiveLevel,
    Loop,
    NotFoundError,
    Panel,
    Parent,
    Renderer,
    Slider,
    Text,
    TextField,
    Texture,
    Transform,
    new_world,
    pointer_over_ui,
    to_screen,
    ui_box,
)

SIZE = (160, 120)
QUARTERS = np.array([[(255, 0, 0), (0, 128, 0)], [(0, 0, 255), (40, 50, 60)]], np.uint8)


@pytest.fixture(scope="module")
def renderer():
    with Renderer(SIZE) as renderer:
        yield renderer


@pytest.fixture
def world():
    world = new_world()
    world.input.window_size = SIZE
    world.spawn(Camera(), Transform((0, 0, 10)), Environment(background="black"), name="camera")
    world.spawn(Transform((2, 1, 0)), name="guard")
    return world


def dot(world, color="red", **settings):
    return world.spawn(Panel(color, 1, width=10, height=10, radius=0, **{"follow": "guard", **settings}))


def picture(renderer, world, poses=None):
    renderer.draw(world, poses)
    return renderer.read()[..., :3]


def red_middle(pixels):
    rows, columns = np.nonzero(pixels[..., 0] > 200)
    return (columns.mean() + 0.5, rows.mean() + 0.5) if len(rows) else None


@pytest.mark.parametrize("lens", [{}, {"ortho_height": 8}, {"viewport": (0.5, 0, 0.5, 0.8)}])
def test_a_tag_is_drawn_and_found_over_its_entity(renderer, world, lens):
    world.add("camera", Camera(**lens))
    tag = dot(world, follow_offset=(0, 1, 0))
    for x in (2, -1):
        world.get("guard", Transform).x = x
        place = to_screen(world, (x, 2, 0))
        assert ui_box(world, tag).center == pytest.approx(place, abs=1e-3)
        assert red_middle(picture(renderer, world)) == pytest.approx(place, abs=0.51)


def test_the_anchor_is_the_side_that_it_lies_on(world):
    x, y = to_screen(world, (2, 1, 0))
    box = ui_box(world, dot(world, anchor="top", offset=(0, -3)))
    assert (box.center[0], box.top + box.height) == pytest.approx((x, y - 3), abs=1e-3)


@pytest.mark.parametrize("away", ["behind", "hidden", "hidden parent", "despawned", "far"])
def test_a_tag_goes_with_its_entity(renderer, world, away):
    tag = dot(world, reach=30)
    assert red_middle(picture(renderer, world))
    {
        "behind": lambda: world.add("guard", Transform((0, 0, 12))),
        "hidden": lambda: world.add("guard", Hidden()),
        "hidden parent": lambda: world.add("guard", Parent(world.spawn(Transform(), Hidden()))),
        "despawned": lambda: world.despawn("guard") or world.spawn(Transform()),  # which takes its row
        "far": lambda: world.add("guard", Transform((0, 0, -21))),
    }[away]()
    assert red_middle(picture(renderer, world)) is None
    with pytest.raises(NotFoundError):
        ui_box(world, tag)
    world.step()
    assert world.alive(tag) == (away != "despawned")


def test_a_marker_that_the_game_moves_about_outlives_its_targets(renderer, world):
    marker = dot(world, follow=None)
    world.get(marker, Panel).follow = "guard"
    world.despawn("guard")
    world.step()
    world.get(marker, Panel).follow = world.spawn(Transform())
    assert red_middle(picture(renderer, world)) == (80, 60)


def test_nearer_tags_lie_over_further_ones_and_under_the_rest(renderer, world):
    dot(world, "red", follow=world.spawn(Transform((0, 0, 1))))
    dot(world, "blue", follow=world.spawn(Transform()))
    assert picture(renderer, world)[60, 80].tolist() == [255, 0, 0]
    dot(world, "lime", follow=None, order=-1)
    assert picture(renderer, world)[60, 80].tolist() == [0, 255, 0]


def test_a_tag_keeps_with_a_thing_that_is_drawn_between_steps(renderer, tmp_path):
    (tmp_path / "level.py").write_text(
        "from tain import *\n"
        "def setup(w):\n"
        "    w.spawn(Camera(ortho_height=12), Transform((0, 0, 9)), Environment(background='black'))\n"
        "    w.spawn(Panel('red', 1, width=4, height=4, radius=0, follow=w.spawn(Transform(), name='runner')))\n"
        "def update(w, dt): w.get('runner', Transform).x += 2"
    )
    with LiveLevel(tmp_path / "level.py") as live:
        loop = Loop(live)
        loop.advance(2.25 / 60)
        assert red_middle(picture(renderer, live.world, loop.poses)) == (80 + 25, 60)


def test_only_a_tag_with_a_control_takes_clicks(world):
    label = world.spawn(Panel(follow="guard"), Text("Bob"))
    world.input.move_mouse(*ui_box(world, label).center)
    assert not pointer_over_ui(world)
    world.spawn(button := Button("Talk", focusable=False), Parent(label), name="talk")
    click(world, "talk")
    assert button.clicked and pointer_over_ui(world)


def test_many_tags_take_one_call(renderer, world):
    renderer.draw(world)
    without = renderer.stats.draw_calls
    for number in range(200):
        tag = world.spawn(Panel(follow=world.spawn(Transform((number / 50, 0, 0)))), Text(number))
        world.spawn(Image(QUARTERS), Parent(tag))
    renderer.draw(world)
    assert renderer.stats.draw_calls <= without + 3


def test_an_image_shows_its_own_colours_upright_between_its_neighbours(renderer, world):
    world.spawn(Image(Texture(QUARTERS, smooth=False), width=40))
    world.spawn(Panel("white", 1, width=4, height=4, radius=0))
    world.spawn(Image(np.full((1, 1, 3), 255, np.uint8), width=2, color="yellow"))
    pixels = picture(renderer, world)
    assert np.array_equal(pixels[50:71:20, 70:91:20], QUARTERS)
    assert pixels[58, 78].tolist() == [255, 255, 255] and pixels[60, 80].tolist() == [255, 255, 0]


def test_an_image_keeps_its_proportions_and_can_be_part_of_a_sheet(renderer, world, tmp_path):
    Picture.new("RGBA", (30, 10), (255, 0, 0, 128)).save(tmp_path / "wide.png")
    sizes = [ui_box(world, world.spawn(Image(tmp_path / "wide.png", **given))) for given in ({}, {"height": 20})]
    assert [(box.width, box.height) for box in sizes] == [(30, 10), (60, 20)]
    assert picture(renderer, world)[52, 55].tolist() == [128, 0, 0]
    world.spawn(Image(Texture(QUARTERS, repeat=0.5, offset=(0, 0.5), smooth=False), width=20))
    assert (picture(renderer, world)[51:69, 71:89] == (0, 0, 255)).all()


def test_long_text_stays_inside_its_field_and_a_knob_shows_the_value(renderer, world):
    world.spawn(TextField("W" * 99, width=80, color="red", focused=True), name="field")
    world.step()
    columns = np.nonzero(picture(renderer, world)[..., 0] > 200)[1]
    assert 42 < columns.min() < 50 and 105 < columns.max() < 118
    world.despawn("field")
    world.spawn(Slider(0.75, width=100, color="red"))
    assert red_middle(picture(renderer, world)) == pytest.approx((100, 60), abs=0.6)
