"""What is half way through a portal shows on both sides of it."""

import numpy as np
import pytest
from render.stage import GREEN, RED, count, differing, flat, stage

from tain import (
    Body,
    Camera,
    Character,
    DirectionalLight,
    Material,
    Mesh,
    Parent,
    Portal,
    Reflective,
    Transform,
    Weld,
)
from tain.components.mesh import Skin

EXIT = np.array([6.0, 0, 0])


def doors(eye, target, scale=1, two_way=True, **camera):
    """Two portals side by side that face +Z, one at the origin."""
    world = stage(eye, target, ambient=0.2, **camera)
    for name, other, pose in (("in", "out", Transform()), ("out", "in", Transform(EXIT, scale=scale))):
        opening = [Mesh.quad(3, 3), flat("black", casts_shadow=False), Portal(other)]
        world.spawn(pose, *(opening if two_way or name == "in" else ()), name=name)
    return world


def from_above(**settings):
    """At 16 pixels to a metre, with both portals edge on."""
    return doors((3, 9, 0), (3, 0, -1e-6), ortho_height=8, **settings)


def traveller(world, z, *more):
    """A red beam, two metres from front to back."""
    body = world.spawn(Character(), Transform((0, 0, z)), name="traveller")
    looks = more or [flat("red")]
    return world.spawn(Mesh.cube(), *looks, Transform(scale=(1, 1, 2)), Parent(body), name="beam")


def square_metres(picture, color=RED):
    """Seen from above: in front of each portal, and behind either."""
    return tuple(count(part, color) / 256 for part in (picture[64:, :96], picture[64:, 96:], picture[:64]))


@pytest.mark.parametrize("crowd", [0, 700])
@pytest.mark.parametrize("scale", [1, 2, (-1, 1, 1)])
def test_what_has_gone_in_has_come_out(shoot, scale, crowd):
    world = from_above(scale=scale)
    for number in range(crowd):
        world.spawn(Mesh.cube(), flat("red"), Transform((100 + number, 0, 0)))
    traveller(world, 2)
    growth = np.max(scale) ** 2
    for z, inside in [(2, 0), (0.75, 0.25), (0.25, 0.75), (1.5, 0), (0.5, 0.5)]:
        world.get("traveller", Transform).z = z
        assert square_metres(shoot(world)) == pytest.approx((2 - inside, inside * growth, 0), abs=0.01)


def test_both_parts_follow_the_material_the_exit_and_a_despawn(shoot):
    world = from_above()
    traveller(world, 0.5)
    before = world.snapshot()
    shoot(world)
    world.get("beam", Material).color = (0, 1, 0)
    assert square_metres(shoot(world), GREEN) == pytest.approx((1.5, 0.5, 0))
    world.get("out", Transform).z = -2
    assert square_metres(shoot(world), GREEN) == pytest.approx((1.5, 0, 0.5))
    world.get("in", Portal).to = world.get("out", Portal).to = None
    assert square_metres(shoot(world), GREEN) == pytest.approx((1.5, 0, 0.5))
    assert count(shoot(world)[:, 96:], GREEN) == 0
    world.despawn("traveller")
    assert shoot(world).max() == 0
    world.restore(before)
    assert square_metres(shoot(world)) == pytest.approx((1.5, 0.5, 0))


def test_what_is_coming_out_of_a_plain_exit_still_shows_at_the_entrance(shoot):
    world = from_above(two_way=False)
    traveller(world, 0.5)
    world.get("traveller", Transform).x = EXIT[0]
    assert square_metres(shoot(world)) == pytest.approx((0.5, 1.5, 0))


@pytest.mark.parametrize("opacity", [1, 0.5])
def test_it_looks_whole_through_the_portal_with_its_shadow(shoot, opacity):
    def picture(portals):
        world = doors((1, 1.2, 4), (0, 0, 0))
        world.spawn(DirectionalLight((0, -1, 0)))
        world.spawn(Mesh.plane(40, 40), Transform((0, -1, 0)))
        traveller(world, 0.2, Material("red", opacity=opacity))
        for door in () if portals else ("in", "out"):
            world.despawn(door)
        return shoot(world)[20:, 60:130]

    assert differing(picture(True), picture(False), by=40) < 0.01


def test_a_skinned_mesh_is_cut_as_it_is_posed(shoot):
    world = from_above()
    body = world.spawn(Character(), Transform((0, 0, 0.5)))
    joint = world.spawn(Transform(scale=(2, 1, 1)), Parent(body))
    plane = Mesh.plane(1, 2).geometry
    joints, weights = np.zeros((4, 4), int), np.tile((1.0, 0, 0, 0), (4, 1))
    mesh = Mesh.of(plane.of(plane.vertices, plane.triangles, joints=joints, weights=weights))
    world.spawn(mesh, flat("red"), Skin([joint], np.eye(4)[None]), Parent(body))
    assert square_metres(shoot(world)) == pytest.approx((3, 1, 0))


def test_chrome_reflects_on_both_sides(shoot):
    world = from_above()
    world.spawn(Mesh.plane(50, 50), flat("red"), Transform((0, 10, 0), (180, 0, 0)))
    traveller(world, 0.5, flat("blue"), Reflective())
    assert square_metres(shoot(world)) == pytest.approx((1.5, 0.5, 0), abs=0.01)


@pytest.mark.parametrize("z", [0.9, 0.31, 0.29, 0.05])
def test_a_camera_on_a_character_goes_through_first_and_does_not_see_its_own_body(shoot, z):
    world = doors((0, 0, 0), (0, 0, -1))
    world.despawn("camera")
    traveller(world, z, flat("red", double_sided=True))
    world.spawn(Camera(hides="traveller"), Transform((0, 0, -0.3)), Parent("traveller"))
    world.spawn(Mesh.quad(4, 12), flat((0, 1, 0)), Transform(np.add(EXIT, (0, 0, 2)), (0, 180, 0)))
    assert count(shoot(world), GREEN) == 192 * 128


def test_it_does_see_the_part_of_its_body_that_is_out_of_the_other_portal(shoot):
    world = doors((0, 0, 0), (0, 0, -1))
    world.despawn("camera")
    traveller(world, 0.5)
    world.spawn(Camera(hides="traveller"), Transform(rotation=(0, -90, 0)), Parent("traveller"))
    assert 100 < count(shoot(world), RED) < 1000


@pytest.mark.parametrize("joined_to", [Body, Character])
def test_a_joined_body_shows_beyond_before_the_rest_has_followed(shoot, joined_to):
    world = from_above()
    holder = world.spawn(joined_to(), Transform((0, 0, 3)))
    world.spawn(Mesh.cube(), flat("red"), Transform((0, 0, -1)), Weld(holder))
    assert square_metres(shoot(world)) == pytest.approx((0, 1, 0), abs=0.01)
