"""Point and spot light that mirrors throw."""

import numpy as np
import pytest
from render.stage import differing, linear, stage

from tain import Material, Mesh, Mirror, PointLight, SpotLight, Transform

LAMP, IMAGE = np.array([0.0, 4, 0]), np.array([4.0, 4, 0])  # the mirror is at x = 2


def spot(**settings):
    return SpotLight(intensity=8, **settings), Transform(LAMP, look_at=(2, 2, 0))


def point(**settings):
    return PointLight(intensity=8, **settings), Transform(LAMP)


def yard(*things, size=(2, 1), shift=(0, 0, 0), seen=0.2, **mirror):
    """The floor at the origin, from above. Thrown light comes by way of (1, 3, 0), the mirror and (1, 1, 0)."""
    world = stage(np.add((0, 0.3, 0.0001), shift), shift, ortho_height=seen)
    pane = (Mesh.quad(*size), Mirror(**{"throws_light": True} | mirror), Transform((2, 2, 0), (0, -90, 0)))
    for *components, transform in [(Mesh.plane(30, 30), Transform()), pane, *things]:
        transform.position += shift
        world.spawn(*components, transform)
    return world


def thrown(shoot, lamp, *things, **settings):
    """The light that the mirror adds, as a share of what the lamp's image would give."""
    copies = [[*each[:-1], Transform(each[-1].position, each[-1].rotation)] for each in (lamp, *things)]
    without = linear(shoot(yard(*copies, **settings | {"throws_light": False}))).mean((0, 1))
    full = 8 * IMAGE[1] / np.linalg.norm(IMAGE) ** 3
    return (linear(shoot(yard(lamp, *things, **settings))).mean((0, 1)) - without) / full


@pytest.mark.parametrize("size", [(2, 1), (40, 40)])
@pytest.mark.parametrize("lamp", [point, spot])
def test_light_comes_as_from_the_image_of_the_lamp(shoot, lamp, size):
    assert thrown(shoot, lamp(), size=size) == pytest.approx([1, 1, 1], abs=0.04)
    assert thrown(shoot, lamp(), size=size, tint=(1, 0, 1), reflectivity=0.5) == pytest.approx([0.5, 0, 0.5], abs=0.04)


@pytest.mark.parametrize("size", [(2, 1), (40, 40)])
@pytest.mark.parametrize("height", [1, 3])
@pytest.mark.parametrize("opacity", [1, 0.4])
def test_a_thing_on_either_leg_stops_or_dims_it(shoot, opacity, height, size):
    plate = (Mesh.plane(0.6, 0.6), Material(opacity=opacity), Transform((1, height, 0)))
    assert thrown(shoot, point(), plate, size=size)[0] == pytest.approx(1 - opacity, abs=0.04)


def test_neither_the_bulb_nor_what_is_behind_the_mirror_or_the_lamp_stops_it(shoot):
    behind = [(Mesh.cube(0.8), Transform(place)) for place in [(3, 3, 0), (-1, 5, 0)]]
    assert thrown(shoot, (Mesh.sphere(0.2), *point()), *behind)[0] == pytest.approx(1, abs=0.04)


def test_it_is_thrown_far_from_the_origin_and_from_a_lamp_with_no_shadows(shoot):
    assert thrown(shoot, point(shadows=False), shift=(5000, 0, -3000))[0] == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("settings", [{"angle": 10}, {"angle": 150, "softness": 1}])
def test_a_spot_keeps_its_cone(shoot, settings):
    aside = (SpotLight(intensity=8, **settings), Transform(LAMP, look_at=(-1, 4, 0)))
    assert thrown(shoot, aside)[0] == pytest.approx(0, abs=0.01)
    picture = shoot(yard(spot(angle=6, softness=0.01), seen=2))
    ellipse = np.pi * (np.linalg.norm(IMAGE) * np.tan(np.radians(3))) ** 2 * 2**0.5
    assert (picture[..., 0] > 40).mean() * 2 * 3 == pytest.approx(ellipse, rel=0.05)


def test_nothing_is_lit_behind_the_mirror(shoot):
    world = stage((3, 3.3, 0.0001), (3, 3, 0), ortho_height=0.2)
    world.spawn(PointLight(intensity=8), Transform(LAMP))
    world.spawn(Mesh.quad(20, 20), Mirror(throws_light=True), Transform((2, 2, 0), (0, -90, 0)))
    world.spawn(Mesh.plane(0.5, 0.5), Transform((3, 3, 0)))
    assert shoot(world).max() == 0


def test_the_patch_follows_the_lamp_and_the_mirror(shoot):
    world = yard(point(), seen=6)
    first = shoot(world)
    for kind, place in ((PointLight, (0.5, 4, 1)), (Mirror, (2, 1.5, -0.5))):
        ((_, (_, transform)),) = world.query(kind, Transform)
        before, transform.position = transform.position, place
        assert differing(shoot(world), first) > 0.05
        transform.position = before
        assert differing(shoot(world), first) == 0
