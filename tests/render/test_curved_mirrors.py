import numpy as np
import pytest
from render.stage import BLUE, GREEN, RED, WHITE, count, differing, flat, linear, middle, stage

from tain import AssetError, Camera, Cubemap, Environment, Material, Mesh, Mirror, Reflective, Transform

SIX = [np.full((4, 4, 3), color, np.uint8) for color in (RED, GREEN, BLUE, (255, 255, 0), (0, 255, 255), WHITE)]


def ball_and_cube(shine=None, **settings):
    world = stage((0, 0, 4), background="blue", **settings)
    world.spawn(Mesh.sphere(1), flat("lime"), shine or Reflective(), name="ball")
    world.spawn(Mesh.cube(3), flat("red"), Transform((0, 0, 7)), name="cube")
    return world


def test_chrome_mixes_with_its_material(shoot):
    assert middle(shoot(ball_and_cube())) == RED
    assert linear(middle(shoot(ball_and_cube(Reflective(0.25))))) == pytest.approx([0.25, 0.75, 0], abs=0.01)


def test_after_the_last_bounce_chrome_is_matte(shoot):
    assert middle(shoot(ball_and_cube(bounces=0))) == GREEN


def test_chrome_sees_chrome_and_flat_mirrors_in_the_first_frame(shoot):
    world = ball_and_cube()
    world.add("cube", Reflective(tint="#0000ff"))
    world.get("environment", Environment).background = "white"
    world.get("ball", Material).color = "white"
    assert middle(shoot(world)) == BLUE
    world.remove("cube", Reflective)
    world.add("cube", Mirror(tint="#0000ff"))
    assert count(shoot(world), BLUE) > 20
    world.get("ball", Reflective).sees_mirrors = False
    assert middle(shoot(world)) == RED


@pytest.mark.parametrize("parallax", [True, False])
def test_a_saved_cubemap_gives_the_picture_of_the_live_one(renderer, shoot, tmp_path, parallax):
    world = ball_and_cube(Reflective(resolution=32, parallax=parallax))
    world.spawn(Mesh.cube(), flat("yellow"), Transform((1.6, 0.5, 1.5)))
    live = shoot(world)
    renderer.capture(world, "ball").save(tmp_path / "ball.npy")
    world.get("ball", Reflective).cubemap = tmp_path / "ball.npy"
    assert differing(live, shoot(world), by=0) == 0
    assert renderer.stats.cube_faces == 0


def test_a_damaged_cubemap_file_is_refused_by_name(tmp_path):
    (tmp_path / "bad.npy").write_bytes(b"\x93NUMPY nonsense")
    np.save(tmp_path / "flat.npy", np.zeros((4, 4)))
    for name in ("bad.npy", "flat.npy"):
        with pytest.raises(AssetError, match=name):
            Cubemap(tmp_path / name)


@pytest.mark.parametrize(
    ("direction", "image"),
    list(zip([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, -1), (0, 0, 1)], range(6), strict=True)),
)
def test_each_of_six_images_is_seen_upright_and_unmirrored_in_its_direction(shoot, direction, image):
    images = [np.zeros((16, 16, 3), np.uint8) for _ in range(6)]
    images[image][:8, :8] = RED
    world = stage((0, 0, 0), direction)
    world.get("environment", Environment).sky = images
    picture = shoot(world)
    assert count(picture[:40, :70], RED) == 40 * 70
    assert count(picture[70:], RED) + count(picture[:, 100:], RED) == 0


def test_a_panorama_has_its_middle_ahead_and_runs_to_the_right(shoot):
    panorama = np.zeros((32, 64, 3), np.uint8)
    panorama[:16, 32:48], panorama[16:] = RED, BLUE
    world = stage()
    world.get("environment", Environment).sky = panorama
    picture = shoot(world)
    assert [tuple(picture[at]) for at in ((20, 160), (20, 30), (110, 96))] == [RED, (0, 0, 0), BLUE]


@pytest.mark.parametrize("pitch", [-10, -45, -90])
def test_the_sky_in_a_floor_is_the_sky_above_it(shoot, pitch):
    world = stage(fov=15)
    world.get("environment", Environment).sky = np.random.default_rng(1).integers(0, 255, (16, 32, 3), np.uint8)
    world.add("camera", Transform((0, 1, 0), (-pitch, 30, 0)))
    above = shoot(world)
    world.spawn(Mesh.plane(100, 100), Mirror())
    world.get("camera", Transform).rotation = (pitch, 30, 0)
    assert differing(shoot(world), above[::-1], by=2) == 0


@pytest.mark.parametrize(
    "shiny",
    [
        lambda r: Reflective(roughness=r, cubemap=SIX),
        lambda r: Reflective(roughness=r),
        lambda r: Material(metallic=1, roughness=r),
    ],
)
def test_roughness_blurs_the_sky_with_no_seams(shoot, shiny):
    def steepest(roughness):
        world = stage((2, 2, 2), fov=18)
        world.get("environment", Environment).sky = SIX
        world.spawn(Mesh.sphere(1), shiny(roughness))
        light = linear(shoot(world))
        return max(np.abs(np.diff(light, axis=axis)).max() for axis in (0, 1))

    assert steepest(0.7) < 0.04 < 0.12 < steepest(0)


class TestOnlyWhatIsNeeded:
    def test_only_faces_whose_contents_changed_are_drawn(self, renderer):
        world = ball_and_cube()
        renderer.draw(world)
        assert renderer.stats.cube_faces == 6
        world.get("camera", Transform).x += 0.01
        renderer.draw(world)
        assert renderer.stats.cube_faces == 0
        world.get("cube", Transform).x += 0.1
        renderer.draw(world)
        assert renderer.stats.cube_faces == 1

    def test_one_capture_serves_a_ball_and_its_reflection_where_it_shows_no_mirrors(self, renderer, shoot):
        renderer.quality, world = "software", ball_and_cube(bounces=2)
        world.spawn(Mesh.plane(20, 20), Mirror(), Transform((0, -1, 0)))
        shared = shoot(world)
        assert renderer.stats.cube_faces == 6
        world.spawn(Mesh.sphere(0.001), Reflective(), Transform((0, -50, 0)))  # out of sight, but the ball is not alone
        assert differing(shared, shoot(world)) == 0 and renderer.stats.cube_faces >= 6

    def test_chrome_out_of_sight_is_not_captured(self, renderer):
        renderer.draw(ball_and_cube(target=(0, 0, 9)))
        assert renderer.stats.cube_faces == 0

    def test_a_flat_shape_needs_only_the_faces_that_it_can_show(self, renderer, shoot):
        world = ball_and_cube(Reflective(parallax=False))
        world.add("ball", Mesh.quad(1, 1))
        assert middle(shoot(world)) == RED
        assert renderer.stats.cube_faces == 1

    def test_the_resolution_follows_the_size_on_screen(self, renderer, shoot):
        def texels_show(distance):
            world = ball_and_cube(Reflective(resolution=512))
            world.get("camera", Transform).z = distance
            world.get("cube", Transform).rotation = (0, 0, 20)
            renderer.size, renderer.inspect = (640, 480), "cubemap"
            red = shoot(world)[..., 0]
            return ((red > 60) & (red < 235)).sum()

        assert texels_show(100) > 4 * texels_show(3)


def test_the_software_tier_puts_near_things_closer_to_their_place_than_a_plain_cubemap(renderer, shoot):
    world = stage((0, 1.5, 3), (0, 1, 0), background="blue")
    world.spawn(Mesh.sphere(1), Transform((0, 1.05, 0)), Reflective(), name="ball")
    for x in range(-3, 3):
        world.spawn(Mesh.plane(1, 12), flat("red" if x % 2 else "lime"), Transform((x + 0.5, 0, 0)))
    world.get("camera", Camera).fov = 40
    marched, renderer.quality = shoot(world), "software"
    guessed = shoot(world)
    world.get("ball", Reflective).parallax = False
    assert differing(guessed, marched, by=60) < 0.7 * differing(shoot(world), marched, by=60)


def field_of_balls(count):
    world = stage((0, 0, 9), background="blue")
    world.spawn(Mesh.cube(40), flat("red"), Transform((0, 0, 30)), name="wall")
    for number in range(count):
        place = (number % 20 * 0.3 - 3, number // 20 * 0.3 - 2, 0)
        world.spawn(Mesh.sphere(0.14, 8), flat("lime"), Reflective(), Transform(place))
    return world


def test_a_crowd_of_chrome_costs_no_more_than_a_few_dozen_and_all_of_it_reflects(renderer, shoot):
    shoot(field_of_balls(48))
    few = renderer.stats.draw_calls
    picture = shoot(world := field_of_balls(300))
    assert renderer.stats.draw_calls < few
    assert count(picture, RED) > 10 * count(picture, GREEN) + 100
    shoot(world)
    assert renderer.stats.cube_faces == 0
    world.get("wall", Material).color = "white"
    assert count(shoot(world), RED) == 0
