"""Plugins outside the engine that offer subviews of their own, through public names alone."""

from dataclasses import dataclass

import numpy as np
import pytest
from render.stage import BLUE, GREEN, RED, count, cube_over_floor, differing, flat, linear, middle, stage

from tain import (
    Camera,
    Composite,
    Mesh,
    Mirror,
    Quality,
    Reflective,
    Subview,
    Transform,
    World,
    add_subview_source,
    plan_views,
)

HALF_TURN = np.diag([-1.0, 1, -1, 1])
ELSEWHERE = np.array([300.0, 40, 0])


@dataclass
class Door:
    """Looks out of the front of another entity."""

    to: str


def door_subviews(world, scene):
    for aperture in scene.apertures(world, Door):
        entrance, way_out = (
            scene.matrix_of(world, at) for at in (aperture.entity, world.get(aperture.entity, Door).to)
        )
        yield Subview(aperture, way_out @ HALF_TURN @ np.linalg.inv(entrance), np.linalg.inv(way_out)[2], passable=True)


def doors(world):
    add_subview_source(world, Door, door_subviews)


def furnish(world, origin=(0, 0, 0), scale=1):
    """Things behind the plane z = 0, one of them seen only in a mirror."""

    def put(position, *components, rotation=(0, 0, 0)):
        world.spawn(*components, Transform(np.multiply(position, scale) + origin, rotation, scale))

    put((-0.6, 0, -2), Mesh.cube(), flat("red"), rotation=(20, 30, 0))
    put((0.9, 0.3, -3), Mesh.quad(1.5, 1.5), Mirror(), rotation=(0, -45, 0))
    put((-8, 0.3, -3), Mesh.cube(3), flat((0, 1, 0)))


def through_a_door(scale=1, eye=(0.2, 0.1, 3), **camera):
    """A door that fills the picture, and leads to furniture that is `scale` times as large."""
    world = stage(eye, np.add(eye, (0, 0, -1)), **camera)
    world.add_plugin(doors)
    world.spawn(Mesh.quad(12, 12), flat("blue"), Door("exit"), name="door")
    world.spawn(Transform(ELSEWHERE, (0, 180, 0), scale), name="exit")
    world.spawn(Mesh.cube(2 * scale), flat("white"), Transform(ELSEWHERE + np.array([0, 0, 1.1 * scale])))  # clipped
    furnish(world, ELSEWHERE, scale)
    return world


def seen_directly(eye=(0.2, 0.1, 3), **camera):
    world = stage(eye, np.add(eye, (0, 0, -1)), **camera)
    furnish(world)
    return world


@pytest.mark.parametrize("camera", [{}, {"ortho_height": 4}])
@pytest.mark.parametrize("scale", [1, 0.25, 3])
def test_a_door_shows_what_lies_beyond_its_exit_with_a_mirror_in_it(shoot, scale, camera):
    expected = shoot(seen_directly(**camera))
    assert min(count(expected, RED), count(expected, GREEN)) > 200
    assert differing(shoot(through_a_door(scale, **camera)), expected) < 0.002


@pytest.mark.parametrize("scale", [1, 0.25, 3])
@pytest.mark.parametrize("gap", [0.2, 0.05, 1e-3, 1e-6, 0])
def test_an_eye_that_is_crossing_a_door_sees_through_it(shoot, gap, scale):
    eye = (0.2, 0.1, gap)
    assert differing(shoot(through_a_door(scale, eye)), shoot(seen_directly(eye))) < 0.005


def test_winding_follows_the_transforms_and_not_the_depth(shoot):
    world = through_a_door()
    assert [(view.level, view.mirrored) for view in plan_views(world, (192, 128))] == [
        (0, False),
        (1, False),
        (2, True),
    ]
    straight = shoot(through_a_door(eye=(0, 0, 3)))
    world = through_a_door(eye=(0, 0, 3))
    world.get("exit", Transform).scale = (-1, 1, 1)
    assert differing(shoot(world), straight[:, ::-1]) < 0.002


def test_doors_and_mirrors_share_the_bounces_and_the_budget(shoot):
    assert count(shoot(through_a_door(bounces=0)), BLUE) == 192 * 128
    one_bounce = shoot(through_a_door(bounces=1))
    assert count(one_bounce, RED) > 200 and count(one_bounce, GREEN) == 0
    assert len(plan_views(through_a_door(), (192, 128), Quality(views=1))) == 2


def test_a_door_that_sees_itself_goes_as_deep_as_the_camera_allows(shoot):
    world = stage((0, 0, 1), bounces=12)
    world.add_plugin(doors)
    world.spawn(Mesh.quad(2, 2), flat("blue"), Door("exit"))
    world.spawn(Transform((0, 0, 2), (0, 180, 0)), name="exit")
    picture = shoot(world)
    side = 2 / (1 + 12 * 2) / (2 * np.tan(np.radians(Camera().fov / 2))) * 128
    assert np.sqrt(count(picture, BLUE)) == pytest.approx(side, abs=1)


def test_chrome_follows_a_door_whose_exit_moves(shoot):
    world = stage((0, 0, 3), fov=20)
    world.add_plugin(doors)
    world.spawn(Mesh.sphere(), Reflective())
    world.spawn(Mesh.quad(20, 20), Transform((0, 0, 4), (0, 180, 0)), Door("exit"))
    world.spawn(Transform(ELSEWHERE), name="exit")
    for color, along in (("red", 3), ("blue", 23)):
        world.spawn(Mesh.quad(9, 9), flat(color), Transform(ELSEWHERE + np.array([0, 0, along]), (0, 180, 0)))
    assert middle(shoot(world)) == RED
    world.get("exit", Transform).z = 20
    assert middle(shoot(world)) == BLUE


class Pond:
    """Shows what is beyond it, with a quarter of a reflection over that, from either side."""


def pond_subviews(world, scene):
    for aperture in scene.apertures(world, Pond, both_sides=True):
        yield Subview(aperture, np.eye(4), -aperture.plane)
        yield Subview(aperture, aperture.reflection, aperture.plane, Composite(share=0.25))


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize(("side", "light"), [(1, (0.25, 0, 0.75)), (-1, (0.75, 0, 0.25))])
def test_two_subviews_of_one_face_are_laid_over_each_other(shoot, renderer, samples, side, light):
    world, renderer.samples = stage((0, 2 * side, 2)), samples
    add_subview_source(world, Pond, pond_subviews)
    world.spawn(Mesh.plane(4, 4), flat((0, 1, 0)), Pond())
    world.spawn(Mesh.cube(), flat("red"), Transform((0, 2, -2)))
    world.spawn(Mesh.cube(), flat("blue"), Transform((0, -2, -2)))
    assert linear(middle(shoot(world))) == pytest.approx(light, abs=0.01)


def test_a_source_belongs_to_its_world(shoot):
    shoot(through_a_door())
    world = stage()
    world.spawn(Mesh.quad(4, 4), flat("blue"), Door("camera"))
    assert middle(shoot(world)) == BLUE


def test_mirrors_reflect_in_a_bare_world(shoot):
    world, bare = cube_over_floor(), World()
    for entity in world.entities():
        bare.spawn(*world.components(entity))
    assert len(plan_views(bare, (192, 128))) == 2
    assert differing(shoot(bare), shoot(world)) == 0


@pytest.mark.parametrize(
    ("offer", "error", "words"),
    [
        (lambda face: Subview(face, np.zeros((4, 4)), face.plane), ValueError, "has an inverse"),
        (lambda face: Subview(face, np.eye(3), face.plane), ValueError, "4x4"),
        (lambda face: Subview(face, np.eye(4), (0, 0, 0, 1)), ValueError, "clip plane"),
        (lambda face: face, TypeError, "Subview values"),
    ],
)
def test_a_bad_subview_is_refused_with_the_reason(offer, error, words):
    world = stage()
    add_subview_source(world, Pond, lambda world, scene: map(offer, scene.apertures(world, Pond)))
    world.spawn(Mesh.quad(), Pond())
    with pytest.raises(error, match=words):
        plan_views(world, (64, 64))
