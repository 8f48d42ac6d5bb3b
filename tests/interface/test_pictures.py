"""Widgets as the renderer draws them."""

import numpy as np
import pytest
from fontpkg_inter import ROOT

from tain import Camera, Environment, Hidden, Panel, Parent, Renderer, Text, new_world
from tain.assets.text import render_text
from tain.systems.interface.ui import WidgetQuads


@pytest.fixture(scope="module")
def renderer():
    with Renderer(size=(200, 120)) as renderer:
        yield renderer


def picture(renderer, world, ratio=1):
    renderer.size, renderer.pixel_ratio = (200 * ratio, 120 * ratio), ratio
    renderer.draw(world)
    return renderer.read()


@pytest.fixture
def world():
    world = new_world()
    world.spawn(Camera(), Environment("black"))
    return world


@pytest.mark.parametrize("ratio", [1, 2])
def test_a_panel_is_exactly_where_it_is_anchored_with_no_seams(renderer, world, ratio):
    panel = world.spawn(Panel("#ff8000", 1, anchor="bottom_right", width=60, height=40, radius=8))
    pixels = picture(renderer, world, ratio)
    rows, columns = np.nonzero(pixels.any(2))
    assert [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1] == [n * ratio for n in (120, 60, 180, 100)]
    assert (pixels[60 * ratio : 100 * ratio, 150 * ratio] == (255, 128, 0)).all()
    assert not pixels[60 * ratio, 120 * ratio].any()
    world.add(panel, Hidden())
    assert not picture(renderer, world, ratio).any()


@pytest.mark.parametrize("ratio", [1, 2])
def test_letters_reach_the_picture_pixel_for_pixel(renderer, world, ratio):
    world.spawn(Text("Ωж é", 30, shadow=False))
    alpha = render_text("Ωж é", 30 * ratio)[..., 3]
    drawn = picture(renderer, world, ratio)[20 * ratio :, 20 * ratio :, 0][: len(alpha), : alpha.shape[1]]
    assert (drawn[alpha == 255] == 255).all()
    assert (alpha == 255).any() and not drawn[alpha == 0].any()


def extent(pixels):
    rows, columns = np.nonzero(pixels.any(2))
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


@pytest.mark.parametrize("ratio", [1.25, 1.5, 2, 3])
def test_text_wraps_alike_at_any_ratio(renderer, world, ratio):
    world.spawn(Text("The quick brown fox jumps over the lazy dog.", 14, anchor="center", width=120))
    plain = extent(picture(renderer, world))
    renderer.size, renderer.pixel_ratio = (round(200 * ratio), round(120 * ratio)), ratio
    renderer.draw(world)
    assert extent(renderer.read()) / ratio == pytest.approx(plain, abs=2)  # a line is 18


def test_fade_takes_the_contents_along(renderer, world):
    world.spawn(Text("I", 60, "red", bold=True, fade=0.5), Parent(world.spawn(Panel("blue", 0.8, fade=0.5))))
    red, _, blue = picture(renderer, world).max((0, 1))
    assert (red, blue) == pytest.approx((0.25 * 255, 0.4 * 255), abs=1)


def test_widgets_cover_those_of_a_lower_order(renderer, world):
    text = Text("MM", 60, "red", anchor="center")
    world.spawn(text)
    world.spawn(Panel("blue", 1, fill=True, order=1))
    assert not picture(renderer, world)[..., 0].any()
    text.order = 2
    assert picture(renderer, world)[..., 0].max() == 255


def test_a_shadow_lies_around_light_letters_and_never_on_them(renderer, world):
    world.spawn(Panel("white", 1, fill=True))
    text = Text("WWll", 30, "yellow", shadow=False)
    world.spawn(text)
    plain = picture(renderer, world)
    text.shadow = True
    shadowed, solid = picture(renderer, world), plain[..., 2] == 0
    assert solid.any() and (shadowed[solid] == plain[solid]).all() and shadowed[..., 0].min() < 170


def test_changing_labels_take_one_draw_call_and_no_new_glyphs(renderer, world):
    picture(renderer, world)
    bare = renderer.stats.draw_calls
    labels = [Text("0", 10) for _ in range(50)]
    for number, label in enumerate(labels):
        world.spawn(label, Panel(padding=1, offset=(number, number)))
    for shift in range(3):
        for number, label in enumerate(labels):
            label.text = (number + shift) % 50
        picture(renderer, world)
    assert renderer.stats.draw_calls == bare + 1 and renderer.stats.uploads == 1  # the quads


def test_text_stays_right_while_ever_new_glyphs_pass_through_a_bounded_atlas(renderer, world):
    world.spawn(Text("still", 14, anchor="bottom_left"))
    growing = Text("ABCDEFGH", 14, "red", margin=0, width=8000, offset=(0, -40))
    world.spawn(growing)
    before, atlases = picture(renderer, world), []
    for size in range(60, 400):
        growing.size = size / 2
        renderer.draw(world)
        atlases.append(world.derived(WidgetQuads).atlas.rows)
    growing.size = 14
    assert np.array_equal(picture(renderer, world), before) and max(atlases) < 1000


def test_the_largest_text_shows_the_part_that_is_in_the_picture(renderer, world):
    world.spawn(Text("H" * 20_000, 1000, width=8000, offset=(-100, -600)))
    assert picture(renderer, world).max() == 255


def test_an_edited_font_file_shows_at_once(renderer, world, tmp_path):
    font = tmp_path / "title.ttf"
    font.write_bytes((ROOT / "files" / "Inter[opsz,wght].ttf").read_bytes())
    text = Text("Edit", font=font)
    world.spawn(text)
    upright = picture(renderer, world)
    font.write_bytes((ROOT / "files" / "Inter-Italic[opsz,wght].ttf").read_bytes())
    text.font.refresh()
    assert picture(renderer, world).any() and not np.array_equal(picture(renderer, world), upright)
