"""Particles in every kind of view. One that holds still should show just where a ball of its size does."""

import numpy as np
import pytest
from render.stage import BLUE, GREEN, RED, count, flat, linear, middle, stage

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Fog,
    Glass,
    Mesh,
    Mirror,
    Particles,
    Portal,
    Reflective,
    Screen,
    Transform,
    Water,
    new_world,
)

TIERS = ("software", "full", "traced")


def still(world, place, **changes):
    settings = {"burst": 1, "speed": 0, "life": 9, "size": 1, "color": "red", "fade_out": 0} | changes
    entity = world.spawn(Particles(**settings), Transform(place))
    world.step()
    return entity


def mirror(world):
    world.spawn(Mesh.quad(4, 4), flat("black"), Mirror(), Transform(rotation=(0, 45, 0)))
    return 4, 0.5, 0


def portal(world):
    world.spawn(Mesh.quad(3, 3), flat("black"), Portal("far"))
    world.spawn(Mesh.quad(3, 3), Transform((50, 0, 0), rotation=(0, 90, 0), scale=0.5), name="far")
    return 52, 0.2, 0.3


def screen(world):
    world.spawn(Camera(active=False), Transform((50, 0, 0), rotation=(0, 90, 0)), name="watcher")
    world.spawn(Mesh.quad(3, 3), Screen("watcher"))
    return 47, 0.4, 0.3


def chrome(world):
    world.spawn(Mesh.sphere(2), flat("black"), Reflective(parallax=False))
    return 2.6, 0, 2.6


def glass(world):
    world.spawn(Mesh.sphere(1.5), Glass())
    return 0.3, 0, -7


def water(world):
    world.spawn(Mesh.plane(9, 9), Water(tint="white", waves=0), Transform(rotation=(50, 0, 0)))
    return 0.3, 0, -2


@pytest.mark.parametrize("quality", TIERS)
@pytest.mark.parametrize("build", [mirror, portal, screen, chrome, glass, water])
def test_it_shows_where_a_ball_does(shoot, build, quality):
    world = stage(eye=(0, 0, 6), fov=40)
    place = build(world)
    assert not shoot(world, quality).any()
    ball = world.spawn(Mesh.sphere(0.45), flat("red"), Transform(place))
    wanted = shoot(world, quality)[..., 0] > 150
    world.despawn(ball)
    particle = still(world, place)
    found = shoot(world, quality)[..., 0] > 150
    assert wanted.sum() > 20 and (wanted & found).sum() > 0.7 * (wanted | found).sum()
    world.get(particle, Particles).color = "lime"  # nothing that is kept between frames may miss this
    assert np.array_equal(shoot(world, quality)[..., 1] > 150, found)


def test_a_mirror_shows_only_what_is_before_it_and_solid_things_hide_it(shoot):
    world = stage(eye=(0, 2, 6))
    world.spawn(Mesh.plane(9, 9), flat("black"), Mirror())
    world.spawn(Mesh.quad(2, 9), flat("blue"), Transform((2, 0, 1)))
    still(world, (-1, -1, 0))
    still(world, (2, 1, 0))
    assert not shoot(world)[..., 0].any()
    still(world, (-1, 0, 0), color="lime", opacity=0.5)  # half above the mirror, which shows that half once more
    picture = shoot(world)[..., 1]
    assert linear(picture.max()) == pytest.approx(0.5, abs=0.02)
    assert np.ptp(picture.nonzero()[0]) == pytest.approx(np.ptp(picture.nonzero()[1]), abs=2)


@pytest.mark.parametrize("quality", ["full", "traced"])
def test_fog_counts_the_whole_way_and_adds_nothing_to_added_light(shoot, quality):
    world = stage()
    world.spawn(Fog("blue", 0.05))
    world.spawn(Mesh.cube(2), flat("black"), Reflective() if quality == "traced" else Mirror(), Transform((0, 0, -1)))
    dot = still(world, (0, 0, 7), size=3)
    clear = np.exp(-0.05 * 12)
    assert linear(middle(shoot(world, quality))) == pytest.approx((clear, 0, 1 - clear), abs=0.02)
    world.get(dot, Particles).additive = True
    assert linear(middle(shoot(world, quality))) == pytest.approx((clear, 0, 0), abs=0.02)


def test_each_of_one_emitter_is_on_its_own_side_of_see_through_things(shoot):
    world = stage(ortho_height=4)
    for z in (-1, 1):
        world.spawn(Mesh.quad(9, 9), flat("blue", opacity=0.5), Transform((0, 0, z)))
    jet = Particles(rate=1, life=9, speed=5**0.5, direction=(1, 0, 2), spread=0, size=0.5, color="red", fade_out=0)
    world.spawn(jet, Transform((-1.5, 0, -3)))
    world.run(2.5)
    row = shoot(world)[64]
    assert linear(row[[32, 64, 96], 0]) == pytest.approx([0.25, 0.5, 1], abs=0.02)


@pytest.mark.parametrize("quality", ["full", "traced"])
def test_the_nearer_emitter_covers_the_further(shoot, quality):
    for first, second, wanted in ((7, 9, RED), (9, 7, GREEN)):
        world = stage()
        world.spawn(Mesh.cube(2), flat("black"), Reflective() if quality == "traced" else Mirror())
        still(world, (0, 0, first))
        still(world, (0, 0, second), color="lime")
        assert middle(shoot(world, quality)) == wanted


def test_it_shows_far_beyond_all_meshes(shoot):
    world = stage(far=5000)
    world.spawn(Mesh.quad(9, 9), flat("blue"), Transform((-40, 0, -190)))
    still(world, (0, 0, -3000), size=300)
    assert middle(picture := shoot(world)) == RED and count(picture, BLUE)


def test_colour_size_and_opacity_change_over_life_and_light_can_pass_white(shoot):
    world = stage(ortho_height=4, exposure=0.25)
    settings = {"life": 2, "shape": "square", "growth": 3, "end_color": "blue", "fade_out": 1, "brightness": 8}
    still(world, (0, 0, 0), **settings)
    world.run(1)
    picture = shoot(world)
    assert middle(picture) == pytest.approx((128, 0, 128), abs=2)
    assert picture.any(2).sum() == 64 * 64


def test_a_texture_stands_upright_in_its_proportions_and_a_mirror_turns_it_round(shoot):
    image = np.array([[(*RED, 255), (*GREEN, 255)]] * 2 + [[(*BLUE, 255), (9, 9, 9, 0)]] * 2, np.uint8)
    world = stage(ortho_height=4, background="white")
    still(world, (0, 0, 0), size=4, color="white", texture=image.repeat(16, 0).repeat(16, 1))
    direct = shoot(world)
    assert direct[[32, 32, 96, 96, 32], [48, 80, 48, 80, 16]].tolist() == [[*RED], [*GREEN], [*BLUE], *[[255] * 3] * 2]
    world.get("camera", Transform).z = -1
    world.spawn(Mesh.quad(9, 9), flat("black"), Mirror(), Transform((0, 0, -3)))
    assert np.abs(shoot(world).astype(int) - direct).max() <= 2  # it is seen from behind, and then mirrored


def test_lit_ones_take_light_and_shadow_and_others_do_not(shoot):
    world = stage(ortho_height=4, ambient=0.1)
    world.spawn(DirectionalLight(intensity=1), Transform(rotation=(-90, 0, 0)))
    world.spawn(Mesh.cube(), Transform((-1, 3, 0), scale=(1.2, 1, 3)))
    world.spawn(Mesh.plane(9, 9), Transform((0, -3, 0)))
    for x, lit in ((-1, True), (0, False), (1, True)):
        still(world, (x, 0, 0), size=0.8, lit=lit)
    assert linear(shoot(world)[63:65, [32, 64, 96], 0]).mean(0) == pytest.approx([0.1, 1, 0.7], abs=0.03)


def test_a_small_mirror_shows_it_from_afar_to_an_orthographic_camera(shoot):
    world = stage(ortho_height=4)
    world.spawn(Mesh.quad(2, 2), flat("black"), Mirror())
    still(world, (0, 0, 30))
    assert middle(shoot(world)) == RED


def test_fire_is_orange_against_a_bright_sky(shoot):
    world = new_world()
    world.spawn(Camera(), Transform((0, 0.5, 2)), Environment(background="skyblue"))
    world.spawn(Particles.fire(seed=1))
    world.run(2)
    red, green, blue = shoot(world).reshape(-1, 3).astype(int).T
    flame = red > 250
    assert flame.sum() > 300 and np.median((green - blue)[flame]) > 50
