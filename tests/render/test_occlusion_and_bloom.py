"""`Camera.occlusion` and `Camera.bloom`, directly and by way of each kind of reflection."""

from dataclasses import replace

import numpy as np
import pytest
from render.stage import differing, flat, linear, stage

from tain import (
    QUALITIES,
    Camera,
    DirectionalLight,
    Material,
    Mesh,
    Mirror,
    Parent,
    Portal,
    PostEffect,
    Reflective,
    Screen,
    Transform,
    Water,
    to_screen,
)

EYE, TARGET = (2.5, 2.6, 4.5), (-0.3, 0.4, -0.3)
GLOWING = {"color": "black", "emissive": "#ff8040", "emissive_strength": 6}


def corner(material=None, ambient=0.6, **camera):
    """Two walls and a floor, with a box and a ball on that."""
    world, material = stage(EYE, TARGET, ambient=ambient, **camera), material or Material()
    world.spawn(Mesh.plane(5, 5), material, name="floor")
    world.spawn(Mesh.box(0.2, 3, 5), material, Transform((-1.6, 1.5, 0)))
    world.spawn(Mesh.box(5, 3, 0.2), material, Transform((0, 1.5, -1.6)))
    world.spawn(Mesh.cube(0.8), material, Transform((0.6, 0.4, -0.4)), name="box")
    world.spawn(Mesh.sphere(0.4, 24), material, Transform((-0.6, 0.4, 0.4)))
    return world


def kept(shoot, world, camera="camera", strength=1.0):
    """The share of each pixel's light that occlusion leaves, and which pixels have any light."""
    settings = world.get(camera, Camera)
    settings.occlusion = 0
    plain = linear(shoot(world)[..., 1])
    settings.occlusion = strength
    return linear(shoot(world)[..., 1]) / np.maximum(plain, 1e-4), plain > 0.1


def rig(world):
    """An entity where the camera is, whose children can lead the camera's look back to the same view."""
    entity = world.spawn(Transform(EYE, look_at=TARGET))
    world.add("camera", Parent(entity))
    return Parent(entity)


def by_a_mirror(world, *surface):
    on_rig = rig(world)
    world.spawn(Mesh.quad(1.6, 0.9), Transform((0, 0, -1.5), (0, 135, 0)), on_rig, *(surface or [Mirror()]))
    world.add("camera", Transform((1.5, 0, -1.5), (0, 90, 0)))
    return np.fliplr


def by_two_mirrors(world):
    on_rig = rig(world)
    world.spawn(Mesh.quad(1.2, 0.9), Transform((0, 0, -1.5), (0, 135, 0)), on_rig, Mirror())
    world.spawn(Mesh.quad(1, 0.8), Transform((1.3, 0, -1.5), (0, -45, 0)), on_rig, Mirror())
    world.add("camera", Transform((1.3, 0, -1.3)))
    return np.asarray


def by_a_far_portal(world):
    way_out = world.spawn(Mesh.quad(1.4, 0.9), Transform((0, 0, -1.5), (0, 180, 0)), rig(world), Portal("way in"))
    world.spawn(Mesh.quad(1.4, 0.9), Transform((9000, 0, -1.5)), Portal(way_out), name="way in")
    world.remove("camera", Parent)
    world.add("camera", Transform((9000, 0, 0)))
    return np.asarray


def by_water(world):
    world.get("camera", Camera).exposure = 30  # it reflects only a few hundredths
    return by_a_mirror(world, Water(waves=0))


def by_chrome(world):
    return by_a_mirror(world, Reflective())


def test_creases_darken_and_open_surfaces_do_not(shoot):
    world = corner()
    world.input.window_size = (192, 128)
    shares, _ = kept(shoot, world)

    def at(point):
        x, y = to_screen(world, point)
        return shares[int(y), int(x)]

    assert at((-1.5, 1.4, -1.5)) < 0.7 and at((0.6, 0, 0.04)) < 0.75
    assert at((1.2, 0, 1.6)) == at((0.2, 1.9, -1.5)) == at((0.6, 0.8, -0.1)) == 1
    assert shares.max() <= 1
    assert shares.mean() < kept(shoot, world, strength=0.3)[0].mean()


@pytest.mark.parametrize("camera", [{}, {"ortho_height": 5}, {"shift": (0.2, -0.1)}])
@pytest.mark.parametrize("samples", [1, 4])
def test_nothing_shades_itself_or_what_is_far_behind_it(renderer, shoot, camera, samples):
    renderer.samples, world = samples, stage((0, 2.2, 6), (0, 1.5, 0), ambient=0.6, **camera)
    world.spawn(Mesh.plane(300, 300))
    world.spawn(Mesh.sphere(0.6, 32), Material("tan"), Transform((-1.2, 1.7, 0)))
    world.spawn(Mesh.cube(0.6), Material("tan"), Transform((1.4, 1.7, 0), (20, 30, 10)))
    plain = shoot(world)
    world.get("camera", Camera).occlusion = 1
    assert differing(plain, shoot(world), by=2) < 0.001


@pytest.mark.parametrize("lit", ["unlit", "emissive", "sun"])
def test_only_ambient_light_is_taken(shoot, lit):
    material = {"unlit": flat("gray"), "emissive": Material("black", emissive="gray"), "sun": Material()}[lit]
    world = corner(material, ambient=0 if lit == "sun" else 0.6)
    world.spawn(DirectionalLight((-1, -2, -1.5), intensity=0.8))
    shares, shown = kept(shoot, world)
    assert shown.mean() > 0.5 and (shares[shown] == 1).all()


@pytest.mark.parametrize(
    ("detour", "quality", "samples", "error"),
    [
        (by_a_mirror, "full", 1, 0.005),
        (by_a_mirror, "medium", 4, 0.005),
        (by_two_mirrors, "traced", 1, 0.005),
        (by_a_far_portal, "full", 1, 0.005),
        (by_water, "full", 1, 0.01),
        (by_water, "traced", 1, 0.01),
        (by_chrome, "traced", 1, 0.025),  # these two see it from the chrome's middle, in fewer pixels
        (by_chrome, "full", 1, 0.025),
    ],
)
def test_occlusion_in_a_reflection_is_as_in_a_direct_look(renderer, shoot, detour, quality, samples, error):
    renderer.quality, renderer.samples = quality, samples
    direct, lit = kept(shoot, corner())
    turned = detour(world := corner())
    reflected, shown = map(turned, kept(shoot, world))
    both = lit & shown
    assert 0.2 < both.mean() < 0.8 and (1 - direct[both]).mean() > 0.05
    assert np.abs(direct - reflected)[both].mean() < error


def test_a_mirror_floor_is_shaded_itself_and_in_what_it_reflects(shoot):
    def lost(reflectivity, color):
        world = corner()
        world.add("floor", Material(color))
        world.add("floor", Mirror(reflectivity))
        plain = linear(shoot(world)[..., 1])
        world.get("camera", Camera).occlusion = 1
        return plain - linear(shoot(world)[..., 1])

    own, reflected, half = lost(0.001, "white"), lost(1, "black"), lost(0.5, "white")
    assert (own - reflected).max() > 0.2 and (reflected - own).max() > 0.1
    assert np.abs(half - (own + reflected) / 2).max() < 0.02


@pytest.mark.parametrize("effect", ["occlusion", "bloom"])
def test_a_screen_shows_the_effects_of_its_own_camera(shoot, effect):
    world = corner(**{effect: 1})
    world.add("box", Material(**GLOWING))
    direct = shoot(world)
    world.spawn(Mesh.quad(1.5, 1), Screen("camera"), Transform((50, 0, 0)))
    world.spawn(Camera(ortho_height=1), Transform((50, 0, 2)))
    assert differing(direct, shoot(world), by=3) < 0.002
    setattr(world.get("camera", Camera), effect, 0)
    assert differing(direct, shoot(world)) > 0.05


def test_each_viewport_has_its_own_strengths(renderer, shoot):
    renderer.size, world = (96, 128), corner()
    world.add("box", Material(**GLOWING))
    plain = shoot(world)
    camera = world.get("camera", Camera)
    camera.occlusion = camera.bloom = 1
    both = shoot(world)
    renderer.size, camera.viewport = (192, 128), (0.5, 0, 0.5, 1)
    world.spawn(Camera(viewport=(0, 0, 0.5, 1)), Transform(EYE, look_at=TARGET))
    assert differing(plain, both) > 0.1 and differing(shoot(world), np.hstack([plain, both]), by=1) == 0


@pytest.mark.parametrize("quality", ["full", "traced"])
def test_occlusion_follows_what_moves_and_its_own_strength(renderer, shoot, quality):
    def made(x, strength):
        world = corner(occlusion=strength)
        world.get("box", Transform).x = x
        world.spawn(Mesh.sphere(0.5, 16), Reflective(), Transform((1, 0.5, 1.2)))
        return world

    renderer.quality = quality
    moved, weaker = shoot(made(0, 1)), shoot(made(0, 0.3))
    world = made(0.6, 1)
    for _ in range(3):  # until it is drawn from a recording
        shoot(world)
    world.get("box", Transform).x = 0
    assert differing(shoot(world), moved, by=1) == 0
    world.get("camera", Camera).occlusion = 0.3
    assert differing(shoot(world), weaker, by=1) == 0


def test_a_body_that_the_camera_hides_leaves_no_mark(shoot):
    hidden, absent = corner(occlusion=1), corner(occlusion=1)
    hidden.get("camera", Camera).hides = hidden.entity("box")
    absent.despawn("box")
    assert differing(shoot(hidden), shoot(absent), by=0) == 0


def test_occlusion_holds_still_as_the_picture_slides(renderer, shoot):
    world = corner(occlusion=1)
    before = shoot(world)
    world.get("camera", Camera).shift = (1 / 192, 0)  # by one pixel, so that each gets its neighbour's samples
    assert differing(before[:, 1:], shoot(world)[:, :-1], by=6) < 0.005


@pytest.mark.parametrize("effect", ["occlusion", "bloom"])
def test_effects_are_the_same_at_any_size(renderer, shoot, effect):
    world, changes = corner(ambient=0.5), []
    world.spawn(Mesh.sphere(0.2), Material(**GLOWING), Transform((0.5, 1.4, 0)))
    camera = world.get("camera", Camera)
    for times in (1, 3):
        renderer.size = (192 * times, 128 * times)
        renderer.quality = replace(QUALITIES["full"], occlusion_pixels=300 * 200)
        setattr(camera, effect, 0)
        plain = linear(shoot(world))
        setattr(camera, effect, 1)
        changes.append((linear(shoot(world)) - plain).reshape(32, 4 * times, 48, 4 * times, 3).mean((1, 3)))
    small, large = changes
    assert np.abs(small - large).sum() < 0.2 * np.abs(large).sum()


@pytest.mark.parametrize("size", [(1, 1), (3, 200), (700, 2)])
def test_pictures_of_odd_sizes(renderer, shoot, size):
    renderer.size = size
    assert shoot(corner(occlusion=1, bloom=1)).max() > 100


def test_the_software_tier_leaves_both_out(renderer, shoot):
    renderer.quality, pictures, costs = "software", [], []
    for strength in (0, 1):
        world = corner(occlusion=strength, bloom=strength)
        world.add("box", Material(**GLOWING))
        pictures.append(shoot(world))
        costs.append((renderer.stats.draw_calls, renderer.gl_objects))
    assert differing(*pictures, by=0) == 0 and costs[0] == costs[1]


def lamp(material, **camera):
    world = stage(EYE, TARGET, **camera)
    world.spawn(Mesh.sphere(0.3), material, Transform(TARGET))
    return world


@pytest.mark.parametrize("material", [GLOWING, {"color": "black", "emissive": "red"}, {"unlit": True}])
def test_what_is_bright_glows_in_the_dark(shoot, material):
    reds = [shoot(lamp(Material(**material), bloom=bloom))[64, 96:, 0].astype(int) for bloom in (0, 0.4, 1)]
    assert reds[0][12] == 0 < reds[1][12] < reds[2][12] and reds[2][12] > 30
    assert (np.diff(reds[2]) <= 0).all() and reds[2][-1] < 0.2 * reds[2][12]


@pytest.mark.parametrize("sun", [0.4, 3])
def test_white_walls_do_not_glow_but_highlights_do(shoot, sun):
    world = corner(tone_map="neutral")
    world.spawn(DirectionalLight((-1, -2, -1.5), intensity=sun))
    plain = shoot(world)
    world.get("camera", Camera).bloom = 1
    assert differing(plain, shoot(world), by=0) == 0
    world.spawn(Mesh.sphere(0.5), Material("navy", roughness=0.15), Transform((0.6, 1.3, 1)))
    glowing, world.get("camera", Camera).bloom = shoot(world), 0
    assert (glowing.astype(int) - shoot(world)).max() > 10


@pytest.mark.parametrize(
    ("detour", "quality"),
    [(by_a_mirror, "medium"), (by_two_mirrors, "full"), (by_a_far_portal, "full"), (by_chrome, "traced")],
)
def test_bloom_in_a_reflection_is_as_in_a_direct_look(renderer, shoot, detour, quality):
    renderer.quality = quality
    direct = shoot(lamp(Material(**GLOWING), bloom=1))
    turned = detour(world := lamp(Material(**GLOWING), bloom=1))
    for entity, _ in (*world.query(Mirror), *world.query(Portal), *world.query(Reflective)):
        world.add(entity, flat("black"))
    assert differing(direct, turned(shoot(world)), by=3) < 0.002


def test_an_effect_sees_the_glow(shoot, tmp_path):
    (effect := tmp_path / "flip.glsl").write_text("vec3 effect(vec2 uv) { return scene_color(uv).bgr; }")
    world = lamp(Material(**GLOWING), bloom=1)
    plain = shoot(world)
    world.add("camera", PostEffect(effect))
    assert differing(plain[..., ::-1], shoot(world), by=1) == 0
