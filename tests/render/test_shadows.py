"""The shadows of see-through things, and shadows in scenes that reach far."""

import numpy as np
import pytest
from render.stage import count, differing, linear, stage

from tain import Camera, DirectionalLight, Material, Mesh, Mirror, PointLight, SpotLight, Transform

LIGHTS = {
    "sun": lambda: [DirectionalLight((1, -1, 0))],
    "point": lambda: [PointLight(intensity=150), Transform((-10, 10, 0))],
    "spot": lambda: [SpotLight(intensity=150), Transform((-10, 10, 0), look_at=(0, 0, 0))],
}


def ground(light="sun"):
    """Seen from above. The light comes by way of (-5, 5, 0), which is out of the picture."""
    world = stage((0, 3, 0.001), ortho_height=0.5)
    world.spawn(*LIGHTS[light]())
    world.spawn(Mesh.plane(30, 30), name="ground")
    return world


def passing(shoot, world, things):
    """For each pixel, the share of its light that is left once these things have been added."""
    lit = linear(shoot(world)[..., 0])
    assert lit.min() > 0.2
    for thing in things:
        world.spawn(*thing)
    return linear(shoot(world)[..., 0]) / lit


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize(
    ("shapes", "two_sided", "share"),
    [
        ([(Mesh.plane, 0, 0.2)], False, 0.8),
        ([(Mesh.plane, 180, 0.7)], False, 0.3),
        ([(Mesh.plane, 0, 0.5), (Mesh.plane, 180, 0.5)], False, 0.25),
        ([(Mesh.sphere, 0, 0.4)], False, 0.6),
        ([(Mesh.cube, 0, 0.4)], True, 0.36),
        ([(Mesh.plane, 0, 0)], False, 1),
    ],
)
def test_a_see_through_thing_casts_an_even_shadow_as_dense_as_it_is(shoot, light, shapes, two_sided, share):
    things = [
        (shape(), Material(opacity=opacity, double_sided=two_sided), Transform((-at, at, 0), (turn, 0, 0), 2))
        for at, (shape, turn, opacity) in enumerate(shapes, 5)
    ]
    assert passing(shoot, ground(light), things) == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize("casts_shadow", [True, False])
def test_a_pane_shades_neither_itself_nor_what_is_before_it(shoot, casts_shadow):
    world = ground()
    world.get("ground", Transform).y = -20
    world.add("ground", Mesh.plane(0.01, 0.01))
    world.spawn(Mesh.plane(4, 4), Material(opacity=0.5), Transform((0, 1, 0)))
    assert linear(shoot(world)[:20, :20]) == pytest.approx(0.5 * 0.5**0.5, abs=0.01)
    world.spawn(Mesh.plane(1, 1), Material(casts_shadow=casts_shadow), Transform((0, 2, 0)))
    assert linear(shoot(world)) == pytest.approx(0.5**0.5, abs=0.01)


@pytest.mark.parametrize("light", LIGHTS)
def test_a_soft_edged_texture_shapes_its_shadow_under_the_default_material(shoot, light):
    image = np.full((64, 1, 4), 255, np.uint8)
    image[..., 3] = np.clip(np.linspace(-3, 4, 64), 0, 1)[:, None] * 255
    image[:8, :, 3] = 128
    image[-32:, :, 3] = np.maximum(image[-32:, :, 3], 128)
    world = ground(light)
    world.get("camera", Camera).ortho_height = 1.6
    share = passing(shoot, world, [(Mesh.plane(4, 3), Material(texture=image), Transform((-5, 5, 0)))])
    assert share[0] == pytest.approx(1, abs=0.02)
    assert share[64] == pytest.approx(0.5, abs=0.1)
    assert share[-1] == pytest.approx(0, abs=0.02)


def test_a_shadow_follows_a_fade(shoot):
    world = ground()
    lit = linear(shoot(world)).mean()
    pane = world.spawn(Mesh.plane(2, 2), Material(), Transform((-5, 5, 0)))
    for opacity in (1, 0.75, 0.25, 1):
        world.get(pane, Material).opacity = opacity
        assert linear(shoot(world)).mean() / lit == pytest.approx(1 - opacity, abs=0.02)


@pytest.mark.parametrize("height", [1, 3])
def test_a_pane_dims_thrown_light_on_either_leg(shoot, height):
    def light(*things):
        world = stage((0, 3, 0.001), ortho_height=0.2)
        world.spawn(DirectionalLight((1, -1, 0), intensity=0.5))
        world.spawn(Mesh.plane(30, 30))
        world.spawn(Mesh.quad(2, 1), Mirror(throws_light=True), Transform((2, 2, 0), (0, -90, 0)))
        for thing in things:
            world.spawn(*thing)
        return linear(shoot(world)).mean() / (0.5 * 0.5**0.5)

    assert light() == pytest.approx(2, abs=0.03)
    pane = (Mesh.plane(0.8, 1), Material(opacity=0.4), Transform((1, height, 0)))
    assert light(pane) == pytest.approx(1.6, abs=0.03)


@pytest.mark.parametrize("crowd", [0, 600])
@pytest.mark.parametrize(("eye", "far"), [((0, 6, 8), 200), ((0, 40, 50), 200), ((0, 40, 50), 1e6)])
def test_one_far_off_thing_does_not_cost_the_scene_its_shadows(shoot, crowd, eye, far):
    world = stage(eye, far=far, fov=300 / np.linalg.norm(eye), ambient=0.1)
    world.spawn(DirectionalLight((1, -1, 0.3)))
    world.spawn(Mesh.plane(30, 30))
    for x in range(-3, 3):
        world.spawn(Mesh.cube(), Transform((x, 0.5, x / 2), scale=(0.1, 1, 0.1)))
    for number in range(crowd):
        world.spawn(Mesh.cube(), Transform((number / 100 - 3, 0, -2), scale=0.02))
    alone = shoot(world)
    assert count(alone, (89, 89, 89), 20) > 150
    stray = world.spawn(Mesh.cube(), Transform())
    for place in [(330, 0, 0), (5000, 0, 5000), (0, -20_000, 0), (1e7, -1e7, 3e6)]:
        world.get(stray, Transform).position = place
        assert differing(shoot(world), alone, by=40) < 0.002, place


def test_a_far_off_thing_still_shades_the_scene_and_has_shadows_of_its_own(shoot):
    world = ground()
    assert passing(shoot, world, [(Mesh.cube(10), Transform((-5000, 5000, 0)))]).max() == 0
    world = stage((0, 3, 0), (150, 0, 0), fov=4, ambient=0.1)
    world.spawn(DirectionalLight((0, -1, 1)))
    world.spawn(Mesh.plane(400, 400))
    world.spawn(Mesh.cube(), Transform((0, 0.5, 0)))
    world.spawn(Mesh.cube(), Transform((150, 5, -5), scale=(40, 1, 3)))
    assert count(shoot(world)[62:66, 90:102], (89, 89, 89), 20) == 48
