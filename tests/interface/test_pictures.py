"""Widgets as the renderer draws them."""

import numpy as np
import pytest

from tain import Camera, Environment, Hidden, Panel, Renderer, Text, new_world
from tain.assets.text import render_text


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
