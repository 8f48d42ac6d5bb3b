import numpy as np
import pytest
from render.stage import count, flat, middle, stage

from tain import Material, Mesh, Mirror, Reflective, Transform

OLIVE, PLUM = (128, 140, 40), (150, 60, 170)


def two_fields():
    colors = np.array([[OLIVE, OLIVE, PLUM, PLUM]] * 2, np.uint8)
    return Mesh.terrain(np.zeros((2, 4)), 3, colors=colors)


@pytest.mark.parametrize("quality", ["software", "full", "traced"])
@pytest.mark.parametrize("surface", [None, Mirror, Reflective])
def test_a_vertex_colour_shows_as_that_of_a_material_does(renderer, shoot, quality, surface):
    renderer.quality, world = quality, stage((0, 2, 0), (0, 3, 0.01) if surface else (0, 0, 0.01), ambient=1, fov=60)
    world.spawn(two_fields())
    if surface:
        world.spawn(Mesh.quad(4, 4), Transform((0, 3, 0), (90, 0, 0)), surface())
    picture = shoot(world)
    assert min(count(picture, OLIVE, within=1), count(picture, PLUM, within=1)) > 800


def test_it_multiplies_the_materials_colour_and_alpha(shoot):
    world, quad = stage(background="blue"), Mesh.quad(2, 2)
    world.spawn(Mesh(quad.vertices, quad.triangles, colors=[(1, 1, 0, 0.5)] * 4), flat("#ff00ff"), name="pane")
    assert middle(shoot(world)) == (255, 0, 0)
    world.add("pane", Material("#ff00ff", unlit=True, alpha="blend"))
    assert middle(shoot(world)) == pytest.approx((188, 0, 188), abs=1)
