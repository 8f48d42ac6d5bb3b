"""Glass and water on every tier. The lesser ones are held to the laws of light, and to the traced picture."""

import numpy as np
import pytest

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Glass,
    Material,
    Mesh,
    Mirror,
    PointLight,
    Portal,
    Reflective,
    Transform,
    Water,
    World,
    plan_views,
)

IMITATED = ["full", "software"]


def flat(color):
    return Material(color, unlit=True)


def light_of(pixels):
    values = np.asarray(pixels) / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def middle(picture):
    return light_of(picture[picture.shape[0] // 2, picture.shape[1] // 2])


def agreeing(one, other):
    return (np.abs(one.astype(int) - other).max(2) <= 12).mean()


def stage(eye, target=(0, 0, 0), background="black", **camera):
    world = World()
    world.spawn(Camera(**camera), Transform(eye, look_at=target), name="camera")
    world.spawn(Environment(background=background, ambient=0))
    return world


def stripes(world, height):
    for number in range(-8, 8):
        color = ("red", "yellow", "blue", "white")[number % 4]
        world.spawn(Mesh.box(30, 0.01, 1.5), flat(color), Transform((0, height, 1.5 * number)))


def both_ways(shoot, renderer, world, tier):
    renderer.quality = "traced"
    traced = shoot(world)
    renderer.quality = tier
    return shoot(world), traced


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize(("eye", "share"), [((0, 3, 0.01), 0.0204), ((0, 1, 3**0.5), 0.0597), ((0, 1, 5.671), 0.348)])
def test_water_reflects_fresnels_share(shoot, renderer, samples, eye, share):
    world, renderer.samples = stage(eye, background="red", fov=10), samples
    world.spawn(Mesh.plane(20, 20), Water(waves=0))
    world.spawn(Mesh.plane(90, 90), flat("blue"), Transform((0, -1, 0)))
    assert middle(shoot(world)) == pytest.approx((share, 0, 1 - share), abs=0.012)


@pytest.mark.parametrize("tier", IMITATED)
@pytest.mark.parametrize("depth", [0.5, 2])
def test_water_is_tinted_by_its_depth(shoot, renderer, tier, depth):
    world, renderer.quality = stage((0, 3, 0.01)), tier
    world.spawn(Mesh.plane(20, 20), Water("#80c0ff", waves=0))
    world.spawn(Mesh.plane(20, 20), flat("white"), Transform((0, -depth, 0)))
    assert middle(shoot(world)) == pytest.approx(0.98 * light_of((0x80, 0xC0, 0xFF)) ** depth, abs=0.01)


@pytest.mark.parametrize("tier", IMITATED)
@pytest.mark.parametrize(
    ("eye", "camera"), [((0, 3, 4), {}), ((0, -1, 0.8), {"fov": 70}), ((0, 3, 4), {"ortho_height": 4})]
)
def test_water_bends_and_reflects_as_rays_do_from_above_and_below(shoot, renderer, tier, eye, camera):
    world = stage(eye, **camera)
    world.spawn(Mesh.plane(20, 20), Water("#c0e0ff", waves=0))
    stripes(world, -1.5)
    stripes(world, 5 if eye[1] > 0 else 1)
    assert agreeing(*both_ways(shoot, renderer, world, tier)) > 0.85


@pytest.mark.parametrize("tier", IMITATED)
@pytest.mark.parametrize(("height", "eye"), [(-1.5, (0, 3, 4)), (1.5, (0, 0.8, 5))], ids=["below", "reflected"])
def test_waves_move_and_bend_both_pictures_as_they_do_rays(shoot, renderer, tier, height, eye):
    world = stage(eye, fov=12)
    water = world.spawn(Mesh.plane(20, 20), Water(waves=0))
    stripes(world, height)
    renderer.quality = tier
    still = shoot(world)
    world.get(water, Water).waves = 0.01
    wavy, traced = both_ways(shoot, renderer, world, tier)
    assert 1 - agreeing(wavy, traced) < 0.6 * (1 - agreeing(still, traced))
    world.run(0.3)
    assert agreeing(wavy, shoot(world)) < 0.97


def test_water_takes_two_views_but_none_where_rays_are_traced():
    world = stage((0, 2, 2))
    world.spawn(Mesh.plane(4, 4), Water())
    assert [len(plan_views(world, (64, 48), tier)) for tier in ("full", "traced")] == [3, 1]


@pytest.mark.parametrize("tier", IMITATED)
@pytest.mark.parametrize(
    ("mesh", "scale"), [(Mesh.sphere(1), 1), (Mesh.sphere(1), (1.3, 1, -0.7)), (Mesh.box(2, 2, 1), 1)]
)
def test_glass_bends_as_rays_do(shoot, renderer, tier, mesh, scale):
    world = stage((0, 4, 3), fov=25, background="gray")
    world.spawn(mesh, Glass(tint="#e0ffe0"), Transform(rotation=(-35, 0, 0), scale=scale))
    stripes(world, -3)
    assert agreeing(*both_ways(shoot, renderer, world, tier)) > 0.8


def tinted_thing(kind):
    """Stuff that leaves no red of what is behind it, facing +Z."""
    return (Mesh.box(2, 2, 1), Glass(tint="cyan")) if kind is Glass else (Mesh.quad(2, 2), Water("cyan", waves=0))


@pytest.mark.parametrize("tier", IMITATED)
@pytest.mark.parametrize("kind", [Glass, Water])
@pytest.mark.parametrize("way", ["directly", "no bounces", "mirror", "portal", "chrome"])
def test_they_are_clear_and_tinted_however_they_are_seen(shoot, renderer, tier, kind, way):
    direct = way in ("directly", "no bounces")
    world = stage((0, 0, 3), (0, 0, 0 if direct else 6), bounces=0 if way == "no bounces" else 8)
    world.spawn(*tinted_thing(kind))
    world.spawn(Mesh.quad(3, 3), flat("yellow"), Transform((0, 0, -1)))
    facing_back = Transform((0, 0, 5), rotation=(0, 180, 0))
    if way == "mirror":
        world.spawn(Mesh.quad(2, 2), Mirror(), facing_back)
    elif way == "portal":
        exit_ = world.spawn(Mesh.quad(2, 2), Transform((0, 0, 2), rotation=(0, 180, 0)))
        world.spawn(Mesh.quad(2, 2), Portal(exit_), facing_back)
    elif way == "chrome":
        world.spawn(Mesh.sphere(1), Reflective(), facing_back)
    renderer.quality = tier
    assert middle(shoot(world)) == pytest.approx((0, 0.96, 0), abs=0.06)


@pytest.mark.parametrize("tier", IMITATED)
def test_what_is_behind_a_pane_stays_sharp(shoot, renderer, tier):
    world = stage((0, 4, 3), fov=25, background="gray")
    world.spawn(Mesh.cube(), Glass(tint="#80ff80"), Transform(scale=(4, 0.02, 4)))
    stripes(world, -3)
    assert agreeing(*both_ways(shoot, renderer, world, tier)) > 0.98


def test_a_thing_cast_in_glass_shows(shoot):
    world = stage((0, 0, 5))
    world.spawn(Mesh.cube(2), Glass(tint="#c0ffff"))
    world.spawn(Mesh.cube(0.5), flat("white"))
    red, green, _ = middle(shoot(world))
    assert 0.4 < red < 0.8 and green > 0.9


@pytest.mark.parametrize("tier", ["traced", *IMITATED])
@pytest.mark.parametrize("lamp", [False, True])
@pytest.mark.parametrize("kind", [Glass, Water])
def test_their_shadows_are_light_and_tinted_and_follow_the_tint(shoot, renderer, tier, lamp, kind):
    world, renderer.quality = stage((0, 1, 2), fov=10), tier
    world.spawn(
        *((PointLight(intensity=32), Transform((0, 6, 0))) if lamp else (DirectionalLight((0, -1, 0), intensity=0.9),))
    )
    world.spawn(Mesh.plane(9, 9), Material("white"))
    lit = middle(shoot(world))
    thing = world.spawn(Mesh.box(2, 1, 2) if kind is Glass else Mesh.plane(2, 2), kind(), Transform((0, 3, 0)))
    assert middle(shoot(world)) / lit == pytest.approx([0.92 if kind is Glass else 0.98] * 3, abs=0.02)
    world.get(thing, kind).tint = "#ff8000"
    red, green, blue = middle(shoot(world)) / lit
    assert red > 0.9 and 0.15 < green < 0.5 and blue < 0.02
    world.add(thing, Material(casts_shadow=False))
    assert middle(shoot(world)) == pytest.approx(lit, abs=0.01)
