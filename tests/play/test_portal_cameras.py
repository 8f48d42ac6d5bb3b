"""Cameras go through portals by themselves, and no frame between two steps is drawn from the wrong place."""

import numpy as np
import pytest
from pytest import approx

from tain import (
    Body,
    Camera,
    Character,
    Collider,
    FirstPersonCamera,
    FlyControls,
    FollowCamera,
    Mesh,
    PlayerControls,
    Portal,
    Teleported,
    Transform,
    new_world,
)
from tain.systems.portals.interpolation import PortalInterpolation
from tain.systems.portals.links import portal_links
from tain.systems.spatial.transforms import Placements

TWO_WAY = pytest.mark.parametrize("two_way", [True, False])
RIGS = pytest.mark.parametrize("rig", [FirstPersonCamera, FollowCamera])
DOOR, PIT = Transform((0, 1.5, -4)), Transform((0, 0, -4), rotation=(-90, 0, 0))
WALL = Transform((100, 1.5, 0), rotation=(0, 90, 0))
FLOOR, CEILING = Transform((110, 0, 0), rotation=(-90, 30, 0)), Transform((110, 8, 0), rotation=(90, 0, 0))


def rooms(camera, entrance=DOOR, way_out=WALL, two_way=True, walls=True):
    """One room in front of z = -4, or with no wall there around a pit; and another beyond x = 100."""
    world = new_world()
    world.spawn(Mesh.plane(400, 400), Collider())
    world.spawn(Mesh.box(40, 1, 40), Transform((120, 8.5, 0)), Collider())
    if walls:
        world.spawn(Mesh.box(1, 8, 40), Transform((99.5, 4, 0)), Collider(), name="wall")
    if walls and entrance is DOOR:
        world.spawn(Mesh.box(40, 8, 1), Transform((0, 4, -4.5)), Collider())
    world.spawn(Mesh.quad(2, 3), Portal("exit"), Transform(entrance.position, entrance.rotation), name="door")
    way_back = (Mesh.quad(2, 3), Portal("door")) if two_way else ()
    world.spawn(*way_back, Transform(way_out.position, way_out.rotation, way_out.scale), name="exit")
    world.spawn(PlayerControls(), name="player")
    world.spawn(camera, name="camera")
    world.step()
    return world


def film(world, steps, entity="camera"):
    """An entity's matrix in four frames of each step, with what is beyond the portal taken back to where it appears."""
    frames, between, placements = [], PortalInterpolation(), Placements()
    for _ in range(steps):
        between.before(world)
        world.step()
        between.after(world)
        link = portal_links(world)[world.entity("door")]
        for share in (0.25, 0.5, 0.75, 1):
            placements.update(world, between.poses(world, share))
            matrix = np.vstack([placements.matrices[..., world.record(entity).row], (0, 0, 0, 1)])
            is_beyond = matrix[0, 3] > 50
            side = link.reverse if is_beyond else link
            if entity == "camera" and world.alive("wall") and side.covers(matrix[:3, 3]):
                assert side.height(matrix[:3, 3]) >= -1e-9  # or it is inside the wall
            frames.append(link.inverse @ matrix if is_beyond else matrix)
    return np.array(frames)


def strides(frames):
    return np.linalg.norm(np.diff(frames[:, :3, 3], axis=0), axis=1)


def turns(frames):
    axes = frames[:, :3, :3] / np.linalg.norm(frames[:, :3, :3], axis=1, keepdims=True)
    return np.degrees(np.arccos(np.clip(((axes[1:] * axes[:-1]).sum((1, 2)) - 1) / 2, -1, 1)))


@TWO_WAY
@pytest.mark.parametrize("scale", [1, 0.25])
def test_first_person_glides_through_a_door(two_way, scale):
    way_out = Transform((100, 1.5 * scale, 0), (0, 90, 0), scale)
    world = rooms(FirstPersonCamera("player", pitch=10), DOOR, way_out, two_way)
    world.get("player", Transform).z = 0.03
    world.input.press("w")
    world.step()
    frames = film(world, 90)
    assert strides(frames) == approx(1 / 60, abs=1e-4)
    assert turns(frames).max() < 1e-3
    assert world.get("camera", Transform).position == approx((100 + 2.037 * scale, 1.62 * scale, 0), abs=0.01)
    assert world.get("camera", Camera).depth_range == approx((0.1 * scale, 200))


def test_a_character_is_drawn_on_its_way_and_not_across_the_level():
    world = rooms(FollowCamera("player"))
    world.get("player", Transform).z = 0.03
    world.input.press("w")
    world.step()
    assert strides(film(world, 90, "player")) == approx(1 / 60, abs=1e-4)


@TWO_WAY
def test_a_follow_camera_trails_until_it_reaches_the_portal(two_way):
    world = rooms(FollowCamera("player", distance=3, pitch=-5), two_way=two_way)
    world.input.press("w")
    frames = film(world, 80)
    assert world.get("player", Transform).x > 101
    assert world.get("camera", Transform).position == approx((0, 1.88, -2), abs=0.1)
    frames = np.concatenate([frames, film(world, 100)])
    assert world.get("camera", Transform).x > 104
    assert world.get("camera", FollowCamera).yaw == approx(-90)
    assert strides(frames).max() < (0.02 if two_way else 0.08)
    assert turns(frames).max() < 1e-3


@TWO_WAY
@pytest.mark.parametrize("walls", [True, False])
@pytest.mark.parametrize("then", ["w", "a", "turn"])
def test_a_follow_camera_that_would_miss_the_opening_ducks_through_it(two_way, walls, then):
    world = rooms(FollowCamera("player"), two_way=two_way, walls=walls)
    world.input.press("w")
    frames = film(world, 75)
    if then != "w":
        world.input.release("w")
        world.input.press("a" if then == "a" else "pad_right_stick_right")
    frames = np.concatenate([frames, film(world, 55)])
    world.input.release("pad_right_stick_right")
    frames = np.concatenate([frames, film(world, 60)])
    assert world.get("camera", Transform).x > 50  # with no wall there, it may swing behind the exit
    assert strides(frames).max() < 0.2
    assert turns(frames).max() < (360 + 180) / 240 + 0.01  # as it comes upright, with the stick over


def test_a_follow_camera_backs_through_ahead_of_its_target():
    world = rooms(FollowCamera("player", distance=3, pitch=-5, yaw=180))
    world.input.press("s")
    frames = film(world, 45)
    assert world.get("player", Transform).x < 1 < 100 < world.get("camera", Transform).x
    frames = np.concatenate([frames, film(world, 60)])
    assert 100 < world.get("player", Transform).x < world.get("camera", Transform).x
    assert strides(frames).max() < 0.05


@RIGS
@pytest.mark.parametrize(("entrance", "way_out"), [(PIT, WALL), (PIT, CEILING), (PIT, FLOOR), (DOOR, FLOOR)])
def test_a_camera_comes_upright_smoothly(rig, entrance, way_out):
    world = rooms(rig("player", pitch=-30), entrance, way_out)
    world.input.press("w")
    frames = film(world, 1)
    while not world.events(Teleported):
        frames = np.concatenate([frames, film(world, 1)])
        if entrance is PIT and world.get("player", Transform).z < -3.7:
            world.input.release("w")
        assert world.steps < 200
    world.input.press("a")
    frames = np.concatenate([frames, film(world, 100)])
    assert strides(frames).max() < (20 / 240 if rig is FirstPersonCamera else 0.3)  # it lands at 18 m/s
    assert turns(frames).max() < 3.5
    assert world.get("camera", Transform).x > 100
    assert world.get("camera", Transform).right.y == approx(0, abs=1e-3)


def test_eyes_go_through_a_ceiling_before_the_centre_and_come_back():
    world = rooms(FirstPersonCamera("player"), Transform((0, 2.2, 0), (90, 0, 0)), FLOOR)
    world.input.press("space")
    frames = film(world, 19)
    assert world.get("player", Transform).x < 1 < 100 < world.get("camera", Transform).x
    frames = np.concatenate([frames, film(world, 40)])
    assert world.get("camera", Transform).position == approx((0, 1.62, 0), abs=0.01)
    assert strides(frames).max() < 0.03


def test_a_camera_is_not_left_behind_a_portal_that_closes():
    world = rooms(FollowCamera("player", distance=3, pitch=-5))
    world.input.press("w")
    film(world, 80)
    world.despawn("door")
    world.step()
    assert world.get("camera", Transform).x > 100


@RIGS
def test_a_snapshot_from_half_way_plays_on_exactly(rig):
    world = rooms(rig("player", pitch=-30), PIT, Transform((100, 1.5, 0), (0, 90, 0), 0.5))
    world.get("player", Transform).position = (0, 1, -4)
    while not world.events(Teleported):
        world.step()
    snapshot = world.snapshot()
    first = film(world, 30)
    world.restore(snapshot)
    assert (film(world, 30) == first).all()


def test_a_character_that_is_put_elsewhere_takes_its_camera_straight_there():
    world = rooms(FollowCamera("player", distance=3, pitch=-5))
    world.input.press("w")
    film(world, 80)
    world.get("player", Transform).teleport((130, 0, 5))
    world.get("player", Character).speed = 0
    world.step()
    assert world.get("camera", Transform).position == approx((127, 1.88, 5), abs=0.05)


def test_a_flying_camera_goes_through():
    world = rooms(FlyControls(speed=6))
    world.get("camera", Transform).y = 1
    world.input.press("w")
    for _ in range(30):
        world.frame(1 / 30)
    assert world.get("camera", Transform).position == approx((102, 1, 0))
    assert world.get("camera", Transform).forward == approx((1, 0, 0))


def test_a_body_is_drawn_on_its_way_and_its_camera_follows_it_through():
    world = rooms(Camera())
    world.spawn(Mesh.sphere(0.3), Body(velocity=(0, 0, -6), friction=0), Transform((0, 0.3, -1.03)), name="ball")
    world.add("camera", FollowCamera("ball", distance=2, pitch=-10))
    world.step(5)
    start = world.snapshot()
    assert strides(film(world, 70, "ball")) == approx(6 / 240, abs=2e-3)
    world.restore(start)
    assert strides(film(world, 70)).max() < 0.03
    assert world.get("camera", Transform).x > 100


def test_a_camera_leaves_a_portal_whose_target_is_set_down_behind_it():
    world = rooms(FollowCamera("player", distance=3, pitch=-5, lag=0))
    world.input.press("w")
    film(world, 70)
    world.input.release("w")
    world.get("player", Transform).position = (80, 0, 0)
    world.step()
    assert world.get("camera", Transform).position == approx((77, 1.88, 0), abs=0.05)
