import pytest

from tain import (
    Camera,
    FlyControls,
    LiveLevel,
    Loop,
    Mesh,
    OrbitControls,
    Renderer,
    Transform,
    Vec3,
    load,
    mouse_ray,
    new_world,
    pick,
    replay,
)
from tain.systems.control.controls import default_camera_gestures

FRAME = 1 / 60


def camera_with(controls, camera=None, **pose):
    world = new_world()
    entity = world.spawn(camera or Camera(), Transform(**pose), controls)
    return world, world.get(entity, Transform)


def hold(world, key, seconds):
    world.input.press(key)
    for _ in range(round(seconds / FRAME)):
        world.frame(FRAME)
    world.input.release(key)
    world.frame(FRAME)


def drag(world, right, down, button="mouse_left"):
    world.input.press(button)
    world.input.turn_mouse(right, down)
    world.frame(FRAME)
    world.input.release(button)
    world.frame(FRAME)


@pytest.mark.parametrize("controls", [OrbitControls, FlyControls])
def test_without_input_nothing_is_written(controls):
    world, _ = camera_with(controls(), position=(1, 2, 3), rotation=(10, 20, 30))
    before = world.stamp(Transform)
    world.frame(FRAME)
    assert world.stamp(Transform) == before


def test_arrows_circle_the_look_at_point():
    world, camera = camera_with(OrbitControls(), position=(0, 1, 8), look_at=(0, 1, 0))
    hold(world, "right", 1)
    assert camera.position == pytest.approx((8, 1, 0))
    hold(world, "up", 1 / 3)
    assert camera.y == pytest.approx(5)
    assert camera.forward == pytest.approx((Vec3(0, 1, 0) - camera.position).normalized())


def test_a_drag_pulls_the_scene_along_and_a_plain_move_does_not():
    world, camera = camera_with(OrbitControls(sensitivity=1), position=(0, 0, 8), look_at=(0, 0, 0))
    world.input.move_mouse(50, 50)
    world.frame(FRAME)
    assert camera.position == (0, 0, 8)
    drag(world, 90, 0)
    assert camera.position == pytest.approx((-8, 0, 0))


def test_it_stops_short_of_the_pole_and_at_the_given_bounds():
    world, camera = camera_with(OrbitControls(lowest=0, nearest=2), position=(0, 3, 8), look_at=(0, 0, 0))
    hold(world, "up", 3)
    assert camera.rotation.x == pytest.approx(-89)
    hold(world, "down", 3)
    world.input.scroll(100)
    world.frame(FRAME)
    assert camera.position == pytest.approx((0, 0, 2))


def test_a_camera_that_starts_out_of_bounds_does_not_jump():
    world, camera = camera_with(OrbitControls(furthest=10), position=(0, 0, 500), look_at=(0, 0, 0))
    hold(world, "left", 0.1)
    assert camera.position.length == pytest.approx(500)


def test_the_wheel_zooms_an_orthographic_camera_too():
    lens = Camera(ortho_height=10)
    world, camera = camera_with(OrbitControls(), lens, position=(0, 0, 10), look_at=(0, 0, 0))
    world.input.scroll(2)
    world.frame(FRAME)
    assert lens.ortho_height == pytest.approx(camera.z)
    assert camera.z < 10


def test_panning_keeps_the_pivot_under_the_pointer():
    world, camera = camera_with(OrbitControls(), Camera(fov=90), position=(0, 0, 5), look_at=(0, 0, 0))
    drag(world, 360, 0, "mouse_middle")  # half of the window's height, which spans 10 m at the pivot
    assert camera.position == pytest.approx((-5, 0, 5))
    assert camera.look_at == pytest.approx((-5, 0, 0))


@pytest.mark.parametrize("pose", [{}, {"position": (0, 2, 6)}, {"position": (0, 9, 0), "look_at": (0, 0, 0)}])
def test_any_pose_can_start_an_orbit(pose):
    world, camera = camera_with(OrbitControls(), **pose)
    start = camera.position
    hold(world, "down", FRAME)
    assert 0 < camera.position.distance(start) < 0.3


def test_a_camera_that_is_off_stays_put():
    world, camera = camera_with(OrbitControls(), Camera(active=False), position=(0, 0, 8), look_at=(0, 0, 0))
    hold(world, "left", 0.5)
    assert camera.position == (0, 0, 8)


def test_flying_goes_where_the_mouse_has_turned_to():
    world, camera = camera_with(FlyControls(speed=2, sensitivity=1))
    world.input.turn_mouse(90, 0)
    hold(world, "w", 1)
    assert camera.position == pytest.approx((2, 0, 0))
    world.input.press("shift")
    hold(world, "e", 1)
    assert camera.position == pytest.approx((2, 6, 0))


def test_flying_with_a_free_mouse_turns_only_by_a_drag():
    world, camera = camera_with(FlyControls(sensitivity=1, captures_mouse=False))
    world.input.move_mouse(30, 30)
    world.frame(FRAME)
    drag(world, 0, 500, "mouse_right")
    assert camera.rotation == (-89, 0, 0)


def without_camera():
    world = new_world()
    world.spawn(Mesh.cube(), Transform((40, 0, 0)), name="cube")
    return world


def eye(world):
    return mouse_ray(world, (640, 360)).origin


@pytest.mark.parametrize("move", [lambda world: drag(world, 200, 0), lambda world: hold(world, "left", 0.5)])
def test_a_level_with_no_camera_is_orbited_and_gains_no_entity(move):
    world = without_camera()
    before = eye(world)
    with Renderer((32, 18)) as renderer:
        renderer.draw(world)
        picture = renderer.read()
        move(world)
        renderer.draw(world)
        assert (renderer.read() != picture).any()
    assert eye(world).distance(before) > 1 and eye(world).y == pytest.approx(before.y)
    assert pick(world, (640, 360)).entity == world.entity("cube")
    assert world.spawn() == without_camera().spawn()


def test_the_view_of_a_level_with_no_camera_leaves_the_level_its_own_keys():
    world = without_camera()
    world.add_system(lambda world, dt: (world.input.axis("left", "right"), world.input.pressed("mouse_left")))
    world.step()
    before = eye(world)
    hold(world, "up", 0.2)
    drag(world, 200, 0)
    assert eye(world) == before and default_camera_gestures(world) == ["right drag", "wheel"]
    drag(world, 200, 0, "mouse_right")
    assert eye(world).distance(before) > 1


def test_a_replay_picks_from_where_the_player_looked(tmp_path):
    level = tmp_path / "level.py"
    level.write_text(
        "from tain import *\n"
        "def setup(world): world.spawn(Mesh.cube()); world.spawn(Transform(), name='eye')\n"
        "def update(world, dt): world.get('eye', Transform).position = mouse_ray(world).origin\n"
    )
    with LiveLevel(level) as live:
        loop = Loop(live, record=tmp_path / "run.rec")
        loop.advance(FRAME)
        before = live.world.get("eye", Transform).position
        live.world.input.scroll(5)
        for _ in range(3):
            loop.advance(FRAME)
        loop.close()
        after = live.world.get("eye", Transform).position
    world = load(level)
    replay(world, tmp_path / "run.rec")
    assert world.get("eye", Transform).position == after and after.length < 0.7 * before.length
