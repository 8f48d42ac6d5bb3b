import numpy as np
import pytest
from render.stage import BLUE, GREEN, RED, count, cube_over_floor, differing, flat, linear, middle, stage, where

from tain import (
    Attenuated,
    Camera,
    DirectionalLight,
    Environment,
    Fog,
    Lesson,
    Material,
    Mesh,
    Mirror,
    Parent,
    Reflective,
    Transform,
    load,
)


def looking_into_a_mirror(color, mirror=None, **settings):
    world = stage(**settings)
    world.spawn(Mesh.quad(9, 9), flat("black"), mirror or Mirror(), name="mirror")
    world.spawn(Mesh.quad(40, 40), color, Transform((0, 0, 10), (0, 180, 0)), name="wall")
    return world


@pytest.mark.parametrize("color", ["#010203", "#e6194b", "#7f8081", "#fefdfc"])
def test_a_perfect_mirror_returns_exactly_the_colour_that_it_is_shown(shoot, color):
    assert middle(shoot(looking_into_a_mirror(flat(color)))) == tuple(bytes.fromhex(color[1:]))


def test_light_brighter_than_white_is_not_clipped_before_it_is_dimmed(shoot):
    glowing = flat("black", emissive="white", emissive_strength=3)
    assert linear(middle(shoot(looking_into_a_mirror(glowing, Mirror(0.25))))) == pytest.approx([0.75] * 3, abs=0.01)


def test_fresnel_raises_the_share_at_a_grazing_angle_only(shoot):
    def share(eye):
        world = cube_over_floor(Mirror(0.1, fresnel=True), eye=eye, background="white", height=50)
        return linear(middle(shoot(world)))[0]

    assert share((0, 5, 0.1)) == pytest.approx(0.1, abs=0.01)
    assert share((0, 0.5, 5)) == pytest.approx(0.1 + 0.9 * (1 - 0.5 / np.hypot(0.5, 5)) ** 5, abs=0.03)


def test_the_alpha_of_a_mirrors_texture_is_its_gloss(shoot):
    world = looking_into_a_mirror(flat("green"))
    world.get("wall", Material).color = "lime"
    world.add("mirror", flat("white", texture=np.array([[(255, 0, 0, 255)] * 8 + [(255, 0, 0, 0)] * 8], np.uint8)))
    picture = shoot(world)
    assert (tuple(picture[64, 20]), tuple(picture[64, -20])) == (GREEN, RED)


def test_a_mirror_that_lies_exactly_on_a_wall_shows_whole(shoot):
    world = stage((2, 1, 4), background="lime")
    frame = world.spawn(Transform(rotation=(10, 25, 5)))
    world.spawn(Mesh.quad(2, 2), Mirror(), Parent(frame))
    alone = where(shoot(world), GREEN)
    world.spawn(Mesh.quad(30, 30), flat("red", double_sided=True), Parent(frame))
    picture = shoot(world)
    assert alone.all()
    assert where(picture, GREEN)[50:78, 82:110].all()
    assert count(picture, RED) > 10_000


@pytest.mark.parametrize("height", [0.3, 0.05, 0.01, 1e-3, 1e-5])
@pytest.mark.parametrize("pitch", [0, -30, -89])
def test_the_eye_can_come_right_up_to_a_mirror_with_no_hole(shoot, height, pitch):
    world = stage(background="lime")
    world.add("camera", Transform((0, height, 0), (pitch, 20, 0)))
    world.spawn(Mesh.plane(50, 50), flat("red"), Mirror())
    world.spawn(Mesh.plane(50, 50), flat("blue"), Transform((0, -0.5, 0)))
    assert where(shoot(world), GREEN)[66:].all()


def test_the_eye_can_pass_through_a_mirror(shoot):
    world = cube_over_floor(background="blue")
    for height in (1e-7, 0, -1e-7, -0.01):
        world.add("camera", Transform((0, height, 4)))
        picture = shoot(world)
        assert count(picture[:64], RED) > 500
        assert count(picture, RED) + count(picture, BLUE) == picture[..., 0].size


@pytest.mark.parametrize("mirror", [[Mirror()], [Mirror(), Attenuated(1000)]])
def test_with_samples_reflected_edges_are_smooth_and_the_mirrors_edge_has_no_seam(renderer, shoot, mirror):
    renderer.samples = 4
    world = cube_over_floor(*mirror, height=1.2)
    world.get("cube", Transform).rotation = (20, 30, 10)
    red = shoot(world)[..., 0]
    partial = (red > 40) & (red < 240)
    assert partial[64:].sum() > 0.6 * partial[:64].sum() > 20
    world = stage((2, 1, 4), background="#80c040")
    world.spawn(Mesh.disc(1), flat("#80c040"), *mirror)
    assert count(shoot(world), (0x80, 0xC0, 0x40), within=1) == red.size


@pytest.mark.parametrize("samples", [1, 4])
def test_a_rough_mirror_is_sharp_at_contact_and_softer_with_distance(renderer, shoot, samples):
    renderer.size, renderer.samples = (384, 256), samples
    world = cube_over_floor(Mirror(roughness=0.6), eye=(0, 1.5, 9), height=1.5)
    world.get("cube", Transform).scale = (1, 3, 0.1)
    red = linear(shoot(world)[..., 0])
    soft = ((red > 0.1) & (red < 0.9)).sum(1)
    assert soft[130] <= 4
    assert soft[130] < soft[150] < soft[185]
    assert soft[185] > 12


def test_a_blur_stays_inside_its_mirror_and_takes_nothing_from_outside(shoot):
    world = stage((1, 1, 5), background="lime")
    world.spawn(Mesh.quad(30, 30), flat("red"), Transform((0, 0, -0.1)))
    world.spawn(Mesh.disc(1), Mirror(), name="mirror")
    sharp = shoot(world)
    world.get("mirror", Mirror).roughness = 1
    assert differing(sharp, shoot(world), by=1) == 0


def test_an_off_centre_camera_shows_a_part_of_the_wider_picture(shoot):
    world = cube_over_floor()
    centred = shoot(world)
    world.get("camera", Camera).shift = (0.25, 0.125)
    assert differing(shoot(world)[16:, :-48], centred[:-16, 48:]) < 0.002


@pytest.mark.parametrize("size", [(1, 1), (1, 50), (50, 1), (3, 2), (630, 270), (161, 91)])
def test_any_size_draws(renderer, shoot, size):
    renderer.size = size
    world = looking_into_a_mirror(flat("lime"), Mirror(roughness=0.3))
    picture = shoot(world)
    assert picture.shape == (size[1], size[0], 3)
    assert middle(picture) == GREEN


def test_a_shadow_that_only_a_mirror_sees_is_there(shoot):
    world = stage((0, 2, 0), (0, 1, -3))
    world.spawn(DirectionalLight((0, -1, 0)))
    world.spawn(Mesh.quad(8, 4), Transform((0, 2, -3)), Mirror())
    world.spawn(Mesh.plane(8, 8), Transform((0, 0, 4)))
    world.spawn(Mesh.cube(2), Transform((0, 30, 4)), Material(), name="cloud")
    shadowed = shoot(world)
    world.get("cloud", Material).casts_shadow = False
    assert differing(shadowed, shoot(world)) > 0.005


@pytest.mark.parametrize("mirror", [Mirror(), Mirror(roughness=0.01)])
def test_fog_follows_the_whole_path_of_a_reflection(shoot, mirror):
    world = looking_into_a_mirror(flat("red"), mirror)
    world.spawn(Fog("blue", 0.08))
    left = np.exp(-0.08 * 15)
    assert linear(middle(shoot(world))) == pytest.approx([left, 0, 1 - left], abs=0.015)


@pytest.mark.parametrize("sky", [None, np.full((8, 16, 3), RED, np.uint8)])
@pytest.mark.parametrize("shine", [Mirror(), Mirror(roughness=0.2), Reflective()])
def test_fog_leaves_the_sky_alone_in_a_mirror_as_beside_it(shoot, shine, sky):
    world = stage()
    world.add("environment", Environment("red", sky=sky))
    world.spawn(Mesh.cube(2), flat("black"), shine)
    world.spawn(Fog("blue", 0.2))
    picture = shoot(world)
    assert middle(picture) == pytest.approx(picture[0, 0], abs=3)
    assert tuple(picture[0, 0]) == RED


@pytest.mark.parametrize("camera", [{}, {"ortho_height": 4}])
def test_a_mirror_does_not_tint_the_fog_before_it(shoot, camera):
    world = looking_into_a_mirror(flat("white"), Mirror(0.5, tint="red"), **camera)
    world.spawn(Fog("blue", 0.08))
    before, whole = np.exp(-0.08 * 5), np.exp(-0.08 * 15)
    assert linear(middle(shoot(world))) == pytest.approx([whole / 2, 0, 1 - before], abs=0.015)


def test_a_normal_map_bends_the_reflection(shoot):
    def image_of_a_card(bump):
        world = stage()
        world.spawn(Mesh.quad(9, 9), flat("black", normal_map=np.full((1, 1, 3), bump, np.uint8)), Mirror())
        world.spawn(Mesh.quad(1.5, 1.5), flat("red"), Transform((0, 0, 6), (0, 180, 0)))
        return np.argwhere(where(shoot(world), RED)).mean(0)

    # Tilted by 3.1 degrees, it turns rays by twice that over 6 of their 11 metres, at 2.7 pixels to a degree.
    assert image_of_a_card((135, 128, 255)) - image_of_a_card((128, 128, 255)) == pytest.approx([0, -9.2], abs=1)


def test_a_cameras_own_body_shows_only_in_mirrors(shoot):
    world = stage()
    world.spawn(Mesh.quad(2, 2), Mirror())
    body = world.spawn(Transform((0, 0, 4)))
    world.spawn(Mesh.cube(), flat("red"), Parent(body))
    blocked = count(shoot(world), RED)
    world.get("camera", Camera).hides = body
    assert 100 < count(shoot(world), RED) < blocked / 10


class TestLesson:
    def test_without_the_stencil_the_reflection_leaks_past_the_edge(self, shoot):
        world = cube_over_floor(Mirror(), Lesson())
        world.add("floor", Mesh.plane(0.5, 10))
        masked = count(shoot(world)[64:], RED)
        world.single(Lesson).stencil = False
        assert count(shoot(world)[64:], RED) > 1.5 * masked > 0

    def test_both_kinds_of_clipping_agree_and_without_any_the_sunken_part_shows(self, shoot):
        world = cube_over_floor(Mirror(), Lesson(), height=-1)
        world.spawn(Mesh.cube(), flat("lime"), Transform((2, 0.2, 0), (20, 30, 40)))
        oblique = shoot(world)
        world.single(Lesson).clipping = "plane"
        assert differing(oblique, shoot(world)) < 0.001
        world.single(Lesson).clipping = "off"
        assert count(oblique, RED) == 0 < count(shoot(world), RED)

    @pytest.mark.parametrize(
        ("level", "switch", "off"),
        [
            ("spinning_cube", "stencil", False),
            ("teapot", "clipping", "off"),
            ("colonnade", "attenuation", False),
            ("colonnade", "gloss", False),
        ],
    )
    def test_each_shipped_lesson_shows_its_point(self, shoot, level, switch, off):
        world = load(level)
        on = shoot(world)
        setattr(world.single(Lesson), switch, off)
        assert differing(on, shoot(world)) > 0.005

    def test_attenuation_and_gloss_switch_off(self, shoot):
        plain = shoot(cube_over_floor())
        world = cube_over_floor(Mirror(gloss_map=np.full((2, 2), 0.5)), Attenuated(1), Lesson())
        both = shoot(world)
        world.single(Lesson).attenuation = False
        glossed = shoot(world)
        world.single(Lesson).gloss = False
        assert both.sum() < glossed.sum() < plain.sum()
        assert differing(plain, shoot(world), by=0) == 0
