"""Things far from the camera, and cameras far from the origin."""

import numpy as np
import pytest
from render.stage import BLUE, GREEN, RED, count, differing, flat, linear, middle, stage

from tain import (
    Camera,
    DirectionalLight,
    Fog,
    Material,
    Mesh,
    Mirror,
    Parent,
    PointLight,
    Portal,
    PostEffect,
    Reflective,
    Screen,
    Shader,
    SpotLight,
    Transform,
    Vec3,
    new_world,
)
from tain.assets.geometry import Geometry
from tain.components.mesh import Skin

FAR_OFF = Vec3(50_000.123, 700.45, -49_999.77)


def sign_on_a_wall(world, at, facing, *more):
    pose = Transform(at, look_at=at - facing)
    pose.rotate(25, (0.3, 1, 0))
    wall = world.spawn(Mesh.quad(40, 40), flat("red"), pose, *more)
    world.spawn(Mesh.quad(41, 41), flat("lime"), Transform((0, 0, 0.02)), Parent(wall))


@pytest.mark.parametrize("near", [0.1, 0.005])
@pytest.mark.parametrize("mirrors", [0, 1, 2, 3])
def test_surfaces_two_centimetres_apart_do_not_fight(shoot, mirrors, near):
    for distance in (60, 130, 185):
        world, at, ahead = stage((0, 0, 0), (0, 0, -1), near=near), Vec3(), Vec3(0, 0, -1)
        world.spawn(Mesh.cube(0.05), flat("blue"), Transform((0.1, 0.1, -0.4)))
        for turned in [Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, -1)][:mirrors]:
            at += ahead * 0.6
            world.spawn(Mesh.quad(0.5, 0.5), flat("black"), Mirror(), Transform(at, look_at=at + ahead - turned))
            ahead = turned
        sign_on_a_wall(world, at + ahead * distance, -ahead)
        picture = shoot(world)
        assert count(picture, GREEN) > 500
        assert count(picture, RED) == 0
        assert count(picture, BLUE) > 100


def test_they_do_not_fight_in_chrome_either(shoot):
    world = stage((0, 0, 2), fov=10)
    world.spawn(Mesh.cube(0.5), Reflective())
    sign_on_a_wall(world, Vec3(0, 0, 150), Vec3(0, 0, -1))
    picture = shoot(world)
    assert count(picture, GREEN) > 500
    assert picture[34:94, 66:126, 0].max() == 0


@pytest.mark.parametrize("camera", [{"fov": 12}, {"ortho_height": 50}])
def test_a_far_mirror_stays_behind_what_is_just_in_front_of_it(shoot, camera):
    world = stage((0, 0, 0), (0, 0, -1), background="red", **camera)
    sign_on_a_wall(world, Vec3(0, 0, -185), Vec3(0, 0, 1), Mirror())
    assert (shoot(world)[34:94, 66:126] == GREEN).all()


def test_a_far_mirror_wins_over_the_wall_that_it_lies_on(shoot):
    world = stage((0, 0, 0), (0, 0, -1), background="lime", fov=12)
    wall = world.spawn(Mesh.quad(60, 50), flat("red"), Transform((0, 0, -175), (10, 25, 0)))
    world.spawn(Mesh.quad(40, 40), Mirror(), Parent(wall))
    assert (shoot(world)[34:94, 66:126] == GREEN).all()


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("side", [400, 20_000])
@pytest.mark.parametrize("opacity", [1, 0.5])
@pytest.mark.parametrize("mirror", [False, True])
def test_ground_that_runs_from_near_to_far_has_no_seam(renderer, shoot, samples, side, opacity, mirror):
    world, renderer.samples = stage((0, 1, 0), (0.3, 0, -3.5), background="blue", fov=15), samples
    world.spawn(Mesh.plane(side, side), flat("red", opacity=opacity), *[Mirror(0.5)][:mirror])
    for step in range(8):
        world.get("camera", Transform).y += 0.0013 * step
        picture = shoot(world)[2:-2, 2:-2]  # Mesa clips huge triangles roughly at the picture's edge
        assert differing(picture, picture[0, 0]) == 0
    assert picture[0, 0, 0] > 100


@pytest.mark.parametrize("distance", [1, 3.8, 4, 30, 190])
def test_a_post_effect_reads_the_depth_of_near_and_far_things(shoot, tmp_path, distance):
    path = tmp_path / "depth.glsl"
    path.write_text("uniform float unit;\nvec3 effect(vec2 uv) { return vec3(scene_depth(uv) / unit); }")
    world = stage((0, 0, 0), (0, 0, -1))
    world.spawn(Mesh.quad(0.1, 0.1), Transform((0, 0, -distance), scale=distance))
    world.spawn(Mesh.cube(), Transform((30, 0, -150)))
    world.add("camera", PostEffect(Shader(path, unit=4 * distance)))
    assert linear(middle(shoot(world))) == pytest.approx([0.25] * 3, abs=0.004)


def showroom(at, world=None, **camera):
    """One of everything that is placed in the world, all of it about a point."""
    if world is None:
        world = new_world()
        world.spawn(DirectionalLight((-1, -2, -1), intensity=0.4), Fog("navy", 0.1))
    root = world.spawn(Transform(at, scale=0.3))

    def place(position, *parts, **pose):
        return world.spawn(Transform(position, **pose), Parent(root), *parts)

    place((0, 2.5, 5), Camera(**camera), look_at=(0, 0.5, 0))
    place((0, 0, 0), Mesh.plane(9, 9), Material("gray"), Mirror(0.4))
    place((0, 1, -2), Mesh.quad(3, 2), Mirror(throws_light=True))
    place((-1.2, 0.7, 0), Mesh.sphere(0.6), Reflective())
    place((0.3, 0.3, 1), Mesh.cube(0.5), Material("red", roughness=0.3))
    place((1, 0.5, 1.5), Mesh.quad(1, 1), Material("lime", opacity=0.5))
    place((1, 0.5, 1.503), Mesh.quad(0.5, 0.5), Material("blue", opacity=0.5))
    place((-1, 2, 2), PointLight(intensity=0.2))
    place((2, 2, 1), SpotLight(intensity=0.4), look_at=(0, 0, 0))
    corners = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
    flag = Mesh.of(Geometry.of(corners, [(0, 1, 2)], joints=np.zeros((3, 4), int), weights=[(1, 0, 0, 0)] * 3))
    place((0, 0, 0), flag, Skin([place((1, 0.5, 0))], [np.eye(4)]))
    return world


@pytest.mark.parametrize("camera", [{}, {"ortho_height": 1.5}])
def test_a_scene_looks_the_same_50_km_from_the_origin(shoot, camera):
    home = shoot(showroom(Vec3(), **camera))
    assert home.std() > 20
    assert differing(shoot(showroom(FAR_OFF, **camera)), home, by=24) < 0.002


def test_two_cameras_may_be_50_km_apart(shoot):
    world = showroom(Vec3(), viewport=(0, 0, 0.5, 1))
    picture = shoot(showroom(FAR_OFF, world, viewport=(0.5, 0, 0.5, 1)))
    assert differing(picture[:, :96], picture[:, 96:], by=24) < 0.01


@pytest.mark.parametrize("through", ["portal", "screen"])
def test_a_place_50_km_off_is_as_clean_through_a_portal_or_on_a_screen(shoot, through):
    def seen(at):
        world = stage((0, 0, 1), ambient=0.3)
        world.spawn(DirectionalLight((1, -2, -1)))
        world.spawn(PointLight("red"), Transform(at + Vec3(0.5, 0.6, -0.3)))
        world.spawn(Mesh.teapot(0.4), Transform(at + Vec3(0, -0.2, -0.7)))
        world.spawn(Mesh.plane(3, 3), Transform(at + Vec3(0, -0.2, -1.6)), Mirror(0.3))
        world.spawn(Mesh.sphere(0.05), flat("lime"), Transform((0.2, 0.2, 0.2)))
        if through == "portal":
            world.spawn(Mesh.quad(2, 2), Portal(world.spawn(Transform(at, (0, 180, 0)))))
        else:
            world.spawn(Mesh.quad(1.3, 0.8), Screen(world.spawn(Camera(active=False), Transform(at + Vec3(0, 0, 1)))))
        return shoot(world)

    near = seen(Vec3(300, 0, 0))
    assert near.std() > 20 and count(near, GREEN) > 50
    assert differing(seen(FAR_OFF.replace(y=0)), near, by=24) < 0.002


def test_a_shader_gets_its_position_in_the_world_wherever_that_is(shoot, tmp_path):
    path = tmp_path / "place.glsl"
    path.write_text("void surface(inout Surface s) { s.color = s.position / 100000.0; }")
    world = stage((50_000, 25_000, 5), (50_000, 25_000, 0))
    world.spawn(Mesh.quad(4, 4), flat("white", shader=path), Transform((50_000, 25_000, 0)))
    assert linear(middle(shoot(world))) == pytest.approx([0.5, 0.25, 0], abs=0.01)


@pytest.mark.parametrize("roughness", [0.05, 0.2])
def test_a_highlight_on_a_vast_floor_is_that_on_a_small_one(shoot, roughness):
    def floor(side):
        world = stage((0.37, 1.7, 3), (0, 0, 0), ambient=0.1)
        world.spawn(DirectionalLight((0.1, -0.6, 1), intensity=0.5, shadows=False))
        world.spawn(Mesh.plane(side, side), Material("gray", roughness=roughness), Transform(rotation=(1, 20, 0)))
        return shoot(world)

    small = floor(200)
    assert small.max() > np.median(small) + 30
    assert differing(small, floor(20_000), by=4) == 0
