"""Pointing at things, checked against the picture that is drawn of them."""

import numpy as np
import pytest
from pytest import approx

import tain
from tain import (
    Camera,
    Environment,
    FirstPersonCamera,
    Material,
    Mesh,
    Mirror,
    PlayerControls,
    Transform,
    mouse_ray,
    new_world,
    pick,
)

SIZE = (160, 100)
COLORS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}


def showroom():
    world = new_world()
    world.input.window_size = SIZE
    world.spawn(Environment())
    world.spawn(Mesh.quad(9, 4), Mirror(), Transform((0, 0, -2), (0, 15, 0)), name="mirror")
    for name, place in zip(COLORS, [(-2, 0, 0), (0.5, 1, 1), (2, -1, 0)], strict=True):
        world.spawn(Mesh.cube(1.3), Material(np.divide(COLORS[name], 255), unlit=True), Transform(place), name=name)
    return world


def seen_from(x, **lens):
    return Camera(**lens), Transform((x, 2, 7), look_at=(0, 0, 0), scale=(2, 3, 0.5))


def agreement(world, step=4):
    """How many sampled pixels show a cube, how many of those in the mirror, and how many are picked as another."""
    with tain.Renderer(size=SIZE) as renderer:
        renderer.draw(world)
        pixels = renderer.read()
    shown = mirrored = wrong = 0
    for y in range(0, SIZE[1], step):
        for x in range(0, SIZE[0], step):
            hit = pick(world, (x + 0.5, y + 0.5))
            color = COLORS.get(hit and world.name(hit.entity), (0, 0, 0))
            shown, mirrored = shown + any(color), mirrored + (any(color) and bool(hit.mirrors))
            wrong += tuple(pixels[y, x]) != color
    return shown, mirrored, wrong


@pytest.mark.parametrize(
    "cameras",
    [
        [],
        [seen_from(3)],
        [seen_from(3, ortho_height=7, shift=(0.1, -0.2))],
        [seen_from(-3, fov=60, shift=(-0.2, 0.1))],
        [seen_from(3, viewport=(0.5, 0, 0.5, 0.6)), seen_from(-3)],
        [seen_from(3, viewport=(0, 0, 0.5, 1)), seen_from(-3, viewport=(0.5, 0, 0.5, 1), ortho_height=9)],
    ],
    ids=["framing", "perspective", "orthographic", "shifted", "inset", "split"],
)
def test_picks_what_is_drawn_at_each_pixel(cameras):
    world = showroom()
    for components in cameras:
        world.spawn(*components)
    shown, mirrored, wrong = agreement(world)
    assert shown > 20 and mirrored > 0 and wrong <= 1


def test_the_ray_goes_through_the_pointer():
    world = showroom()
    world.spawn(Camera(fov=90), Transform((1, 2, 3)))
    world.input.move_mouse(80, 0)
    origin, direction = mouse_ray(world)
    assert origin == (1, 2, 3) and direction == approx((0, 0.5**0.5, -(0.5**0.5)))


def test_a_mirror_that_shows_only_sky_is_picked_itself_and_nothing_past_the_far_plane_is():
    world = showroom()
    camera = world.spawn(Camera(), Transform((0, -1.8, 7)))
    assert world.name(pick(world, (80, 50)).entity) == "mirror"
    world.get(camera, Camera).far = 5
    assert pick(world, (80, 50)) is None


def test_a_first_person_player_picks_ahead_and_finds_their_own_body_only_in_a_mirror():
    world = new_world()
    player = world.spawn(Mesh.cube(2), Material(double_sided=True), PlayerControls())
    world.spawn(FirstPersonCamera(player))
    assert pick(world) is None
    mirror = world.spawn(Mesh.quad(3, 3), Mirror(), Transform((0, 0, -4)))
    assert (pick(world).entity, pick(world).mirrors) == (player, (mirror,))
    assert pick(world, bounces=0).point == approx((0, 0.8, -4))
