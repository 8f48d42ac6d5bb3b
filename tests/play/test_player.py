"""First- and third-person players, played through input alone."""

import random
import time

import pytest
from pytest import approx

import tain
from tain import (
    Camera,
    Character,
    Collider,
    DirectionalLight,
    FirstPersonCamera,
    FollowCamera,
    LiveLevel,
    Material,
    Mesh,
    Mirror,
    NotFoundError,
    Orbit,
    Parent,
    PlayerControls,
    Spin,
    Transform,
    TriggerLeft,
    collisions,
    load,
    load_game,
    new_world,
    raycast,
    save_game,
    touching,
)
from tain.systems.control.cameras import wants_mouse

RIGS = pytest.mark.parametrize("rig", [FirstPersonCamera, FollowCamera])


def game(rig, **settings):
    world = new_world()
    world.spawn(Mesh.plane(60, 60), Collider())
    world.spawn(Mesh.capsule(0.4, 2), Material("red"), Transform((0, 1, 0)), PlayerControls(), name="player")
    world.spawn(rig("player", **settings), name="camera")
    return world, world.get("player", Transform), world.get("camera", Transform)


@RIGS
@pytest.mark.parametrize(("key", "end"), [("w", (4, 1, 0)), ("s", (-4, 1, 0)), ("a", (0, 1, -4)), ("d", (0, 1, 4))])
def test_keys_walk_relative_to_where_the_mouse_has_turned(rig, key, end):
    world, player, camera = game(rig, sensitivity=0.1)
    world.input.turn_mouse(900, 0)
    world.input.press(key)
    world.run(1)
    assert player.position == approx(end, abs=1e-4)
    assert camera.right == approx((0, 0, 1), abs=1e-9)


@RIGS
def test_a_gamepad_walks_looks_and_jumps(rig):
    world, player, camera = game(rig)
    world.input.press("pad_left_stick_up", 0.5)
    world.run(1)
    assert player.position == approx((0, 1, -2), abs=1e-4)
    world.input.press("pad_right_stick_left", 0.5)
    world.input.press("pad_right_stick_up")
    world.input.tap("pad_a")
    world.run(0.3)
    assert player.y == approx(2, abs=0.01)
    world.run(0.7)
    assert camera.rotation == approx((89, 90, 0), abs=1e-6)


def test_with_a_fixed_camera_forward_is_up_the_screen():
    world, player, _ = game(FollowCamera)
    world.despawn("camera")
    world.spawn(Camera(), Transform((0, 20, 0), (-90, 90, 0)))
    world.input.press("w")
    world.run(1)
    assert player.position == approx((-4, 1, 0), abs=1e-4)


@RIGS
def test_a_menu_can_free_the_mouse_and_stop_the_player(rig):
    world, player, camera = game(rig)
    world.input.press("w")
    world.step()
    assert wants_mouse(world) and not wants_mouse(new_world())
    world.get("camera", rig).enabled = world.get("player", PlayerControls).enabled = False
    before = player.position, camera.rotation
    world.input.turn_mouse(50, 50)
    world.step(5)
    assert not wants_mouse(world) and (player.position, camera.rotation) == before
    assert not wants_mouse(game(rig, mouse_look=False)[0])


def test_taking_the_controls_away_stops_the_player():
    world, player, _ = game(FollowCamera)
    world.input.press("w")
    world.run(0.5)
    world.remove("player", PlayerControls)
    world.run(0.5)
    assert player.z == approx(-2)


@RIGS
def test_is_in_place_before_the_first_step_and_stays_when_its_target_goes(rig):
    world, _, camera = game(rig)
    start = camera.position
    assert start.distance((0, 1.8, 0)) == approx(0 if rig is FirstPersonCamera else 6, abs=1e-6)
    world.step()
    assert camera.position == approx(start, abs=1e-6)
    world.despawn("player")
    world.step()
    assert camera.position == approx(start, abs=1e-6) and not wants_mouse(world)


def test_a_first_person_body_shows_in_a_mirror_but_not_in_the_way():
    world, _, _ = game(FirstPersonCamera)
    world.add("player", Material("red", unlit=True, double_sided=True))
    world.spawn(DirectionalLight((0, -1, -1)))

    def reds():
        with tain.Renderer(size=(96, 64)) as renderer:
            renderer.draw(world)
            return int((renderer.read() == (255, 0, 0)).all(2).sum())

    assert reds() == 0
    world.spawn(Mesh.quad(4, 4), Mirror(), Transform((0, 2, -3)))
    assert 50 < reds() < 1000


def test_what_a_first_person_player_holds_is_not_in_their_way():
    world, player, _ = game(FirstPersonCamera)
    held = world.spawn(Mesh.cube(), Parent("camera"), Transform((0, 0, -0.6)), Collider())
    world.input.press("w")
    world.run(1)
    assert player.position == approx((0, 1, -4), abs=1e-4) and touching(world, held) == []


@pytest.mark.parametrize("shape", ["box", "mesh"])
def test_a_follow_camera_never_has_a_wall_between_it_and_the_player(shape):
    world, player, camera = game(FollowCamera)
    rng, distances = random.Random(0), []
    for _ in range(40):
        place = Transform((rng.uniform(-12, 12), 2, rng.uniform(-12, 12)), (0, rng.uniform(0, 180), 0))
        world.spawn(Mesh.box(3, 4, 0.02), place, Collider(shape))
    world.input.press("w")
    for _ in range(300):
        world.input.turn_mouse(rng.uniform(-150, 170), rng.uniform(-80, 80))
        world.step()
        eyes = player.position + (0, 0.8, 0)  # noqa: RUF005
        distances.append(eyes.distance(camera.position))
        way = camera.position - eyes
        assert raycast(world, eyes, way, max_distance=way.length + 0.15, ignore="player") is None
    assert min(distances) < 2 and max(distances) > 5


def test_a_follow_camera_lags_behind_a_walk_but_not_a_teleport():
    world, player, camera = game(FollowCamera, pitch=0)
    world.input.press("w")
    world.run(1)
    assert 6.2 < camera.z - player.z < 6.4
    world.input.release("w")
    player.teleport((20, 1, 0))
    world.step()
    assert camera.position == approx((20, 1.8, 6), abs=1e-4)


def busy_game(rig):
    world, _, _ = game(rig)
    rng = random.Random(2)
    arm = world.spawn(Transform(), Spin(40))
    for number in range(24):
        place = rng.uniform(-4, 4), rng.uniform(0, 0.6), rng.uniform(-4, 4)
        collider = Collider(["box", "sphere", "capsule", "mesh"][number % 4], trigger=number % 3 == 0)
        world.spawn(Mesh.box(1, 0.4, 2), collider, Transform(place), [Orbit(place), Parent(arm), Spin()][number // 8])
    world.spawn(Character(move=(1, 0, 0)), Transform((-3, 2, 0)))
    return world


def play(world, steps):
    """Input that depends on the step alone, and all that came of it."""
    log = []
    for _ in range(steps):
        rng = random.Random(world.steps)
        world.input.tap(rng.choice("wwwa"))
        world.input.tap("space" if world.steps % 50 == 0 else "w")
        world.input.turn_mouse(rng.uniform(0, 60), rng.uniform(-9, 9))
        world.step()
        log += [[transform.position for _, (transform,) in world.query(Transform)], world.events(object)]
    return log


@RIGS
def test_a_restored_snapshot_plays_on_exactly_as_the_first_time(rig):
    world = busy_game(rig)
    for _ in range(3):
        play(world, 13)
        snapshot = world.snapshot()
        first = play(world, 40)
        world.restore(snapshot)
        assert play(world, 40) == first
        assert sum(map(len, first[1::2])) > 3


LEVEL = """
from tain import *

def setup(world):
    world.spawn(Mesh.plane(60, 60), Collider())
    world.spawn(Mesh.box(9, 2, 1), Transform((0, 1, -4)), Collider(), name="wall")
    world.spawn(Mesh.cube(), Transform((0, 1, -3)), Collider(trigger=True), name="zone")
    world.spawn(Mesh.box(1, 0.2, 1), Orbit(radius=2), Collider())
    world.spawn(Character(speed=4), PlayerControls(), name="player")
    world.spawn(FollowCamera("player"), name="camera")
"""


@pytest.fixture
def level(tmp_path):
    (tmp_path / "level.py").write_text(LEVEL)
    return tmp_path / "level.py"


def walk_into_the_zone(world):
    world.input.press("w")
    world.run(1.5)
    world.input.release("w")
    assert touching(world, "zone", Character) == [world.entity("player")]


def test_a_saved_game_plays_on_exactly_as_the_first_time(level):
    world, other = load(level), load(level)
    walk_into_the_zone(world)
    save_game(world, level.with_name("game.save"))
    load_game(other, level.with_name("game.save"))
    log = play(world, 120)
    assert play(other, 120) == log
    assert any(isinstance(event, TriggerLeft) for events in log[1::2] for event in events)


def test_a_live_edit_changes_the_level_and_leaves_the_player_be(level):
    with LiveLevel(level) as live:
        world = live.world
        walk_into_the_zone(world)
        level.write_text(LEVEL.replace("speed=4", "speed=2").replace("(0, 1, -4)", "(0, 1, 4)"))
        deadline = time.monotonic() + 10
        while not live.poll():
            assert live.error is None and time.monotonic() < deadline
            time.sleep(0.01)
        world.step()
        assert not list(collisions(world, Character)), "nothing that it touches is met anew"
        assert touching(world, "zone", Character) == [world.entity("player")]
        world.input.press("w")
        world.run(1)
        assert world.get("player", Transform).position == approx((0, 0, -5.15), abs=0.01)


def test_a_kept_player_walks_on_in_the_next_level(level):
    world = load(level)
    walk_into_the_zone(world)
    world.change_level(level, keep=["player"])
    world.input.press("s")
    world.run(0.1)
    player = world.get("player", Transform).position
    assert player == approx((0, 0, -2.75), abs=0.01)
    assert touching(world, "player") == [world.get("player", Character).ground, world.entity("zone")]
    assert world.get("camera", Transform).position.z > player.z + 5


def test_mistakes_are_named():
    world, _, _ = game(FollowCamera)
    with pytest.raises(ValueError, match="entity of its own"):
        world.add("player", FirstPersonCamera("player"))
    with pytest.raises(ValueError, match="leave out the Parent"):
        world.spawn(FirstPersonCamera("player"), Parent("player"))
    with pytest.raises(NotFoundError, match="Did you mean 'space'"):
        PlayerControls(jump="spcae")
