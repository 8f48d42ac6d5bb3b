import math
import random

import numpy as np
import pytest

from tain import (
    Camera,
    Hidden,
    Material,
    Mesh,
    Mirror,
    Parent,
    Portal,
    Renderer,
    Screen,
    Transform,
    can_see,
    field_of_view,
    new_world,
    to_screen,
)

RED = Material("red", unlit=True)


def wall(world, at, size=(4, 4, 0.2), **named):
    return world.spawn(Mesh.box(*size), Transform(at), **named)


@pytest.fixture
def corner(world):
    """A guard who looks north at a mirror, in which he sees what is east of it."""
    world.spawn(Mesh.capsule(), Transform(), name="guard")
    world.spawn(Mesh.quad(2, 2), Mirror(), Transform((0, 0, -3), (0, 45, 0)), name="mirror")
    world.spawn(Mesh.cube(0.5), RED, Transform((4, 0, -3)), name="thief")
    return world


def test_what_is_in_the_open_is_seen_directly(corner):
    seen = can_see(corner, "guard", (4, 0, 3))
    assert seen.through == () and seen.distance == 5 and seen.direction.distance((0.8, 0, 0.6)) < 1e-9
    assert can_see(corner, "guard", "thief").through == ()


def test_a_mirror_shows_what_is_outside_the_cone(corner):
    seen = can_see(corner, "guard", (3, 0, -3), angle=20)
    assert seen.through == seen.mirrors == (corner.entity("mirror"),) and seen.distance == pytest.approx(6)
    assert np.allclose(seen.legs, [[(0, 0, 0), (0, 0, -3), (3, 0, -3)]])
    assert can_see(corner, "guard", (3, 0, -3), angle=20, bounces=0) is None
    assert can_see(corner, "guard", (3, 0, -3), angle=20, reach=5.9) is None


@pytest.mark.parametrize("at", [(0, 0, -2), (2, 0, -3)])
def test_either_leg_can_be_blocked(corner, at):
    crate = wall(corner, at, (0.9, 0.9, 0.9))
    assert can_see(corner, "guard", "thief", angle=20) is None
    assert can_see(corner, "guard", "thief", angle=20, ignore=crate)
    corner.add(crate, Material(opacity=0.25))
    assert can_see(corner, "guard", "thief", angle=20).strength == pytest.approx(0.75)


def test_faint_hidden_and_turned_mirrors_show_nothing(corner):
    corner.get("mirror", Mirror).reflectivity = 0.3
    assert can_see(corner, "guard", "thief", angle=20).strength == pytest.approx(0.3)
    assert can_see(corner, "guard", "thief", angle=20, faintest=0.5) is None
    corner.get("mirror", Transform).rotate(180)
    assert can_see(corner, "guard", "thief", angle=20) is None
    corner.add("mirror", Material(double_sided=True))
    assert can_see(corner, "guard", "thief", angle=20)
    corner.add("mirror", Hidden())
    assert can_see(corner, "guard", "thief", angle=20) is None


def test_a_head_over_a_wall_is_seen_and_a_hidden_thing_is_not(world):
    guard = world.spawn(Transform((0, 1.6, 0)))
    thief = world.spawn(Transform((0, 0, -5)))
    world.spawn(Mesh.capsule(0.3, 1.8), Transform((0, 0.9, 0)), Parent(thief))
    wall(world, (0, 0.7, -4), (4, 1.4, 0.2))
    assert can_see(world, guard, (0, 0.9, -5), ignore=thief) is None
    assert can_see(world, guard, thief).point.y > 1.4
    world.add(thief, Hidden())
    assert can_see(world, guard, thief) is None


def test_a_watcher_sees_itself_only_in_a_mirror(corner):
    assert can_see(corner, "guard", "guard") is None
    corner.get("mirror", Transform).rotation = (0, 0, 0)
    assert can_see(corner, "guard", "guard").mirrors


def test_sight_goes_through_a_portal_and_a_screen_in_turn(world):
    guard = world.spawn(Transform())
    wall(world, (0, 0, -2.1))
    door = world.spawn(Mesh.quad(2, 2), Portal("exit"), Transform((0, 0, -2)))
    world.spawn(Transform((50, 0, 0), (0, 90, 0)), name="exit")
    screen = world.spawn(Mesh.quad(1.6, 0.9), Screen("watch"), Transform((53, 0, 0), (0, -90, 0)))
    world.spawn(Camera(fov=30, active=False), Transform((0, 100, 0)), name="watch")
    seen = can_see(world, guard, (0, 100, -4), angle=40)
    assert (seen.through, seen.portals, seen.screens) == ((door, screen), (door,), (screen,))
    assert seen.distance == pytest.approx(9) and len(seen.legs) == 3
    edge = 4 * math.tan(math.radians(15)) * 16 / 9
    assert can_see(world, guard, (edge - 0.01, 100, -4), angle=40)
    assert can_see(world, guard, (edge + 0.01, 100, -4), angle=40) is None
    world.get(screen, Screen).camera = None
    assert can_see(world, guard, (0, 100, -4), angle=40) is None


def random_room(seed):
    """A boxed camera among mirrors, portals, a screen and crates."""
    world, between = new_world(), random.Random(seed).uniform
    world.input.window_size = (240, 135)

    def somewhere(turn=180):
        return Transform(
            (between(-4, 4), between(-0.5, 0.5), between(-8, -3)), (between(-9, 9), between(-turn, turn), 0)
        )

    world.spawn(Camera(fov=50, bounces=3, ortho_height=6 if seed % 4 == 3 else None), name="eye")
    for _ in range(2):
        world.spawn(Mesh.quad(3, 3), Mirror(), Material(double_sided=True), somewhere(60))
        world.spawn(Mesh.cube(1.2), somewhere())
    world.spawn(Mesh.quad(2.5, 3), Portal("exit"), somewhere(40))
    world.spawn(Transform((between(-9, 9), 0, between(0, 3)), (0, between(-60, 60), 0), 1.5), name="exit")
    world.spawn(Mesh.quad(3, 2), Screen("watch"), somewhere(30))
    world.spawn(Camera(fov=40, active=False, bounces=1), Transform((0, 0, 2), (0, between(100, 260), 0)), name="watch")
    world.spawn(Mesh.sphere(0.35, 12), RED, name="thief")
    return world, between


def test_it_agrees_with_the_picture():
    ways, drawn, missed = set(), 0, 0
    with Renderer((240, 135), quality="full") as renderer:
        for seed in range(8):
            world, between = random_room(seed)
            for _ in range(14):
                world.get("thief", Transform).position = between(-7, 7), between(-1, 1), between(1, 9)
                renderer.draw(world)
                pixels = renderer.read().astype(int)
                red = pixels[..., 0] > pixels[..., 1] + 40
                if seen := can_see(world, "eye", "thief"):
                    x, y = map(int, to_screen(world, seen.legs[0][1]))
                    assert red[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3].any(), (seed, seen)
                    ways |= {kind for kind in ("mirrors", "portals", "screens") if getattr(seen, kind)}
                drawn += red.any()
                missed += red.any() and not seen  # a sliver of it, between the points that are looked for
    assert ways == {"mirrors", "portals", "screens"}
    assert drawn > 40 and missed <= 0.1 * drawn


def test_a_ring_of_mirrors_ends_the_search(world):
    for turn in range(0, 360, 30):
        pose = Transform(rotation=(0, turn, 0))
        pose.position = pose.forward * 5
        world.spawn(Mesh.quad(2.8, 3), Mirror(), pose)
    assert can_see(world, world.spawn(Transform((1, 0, 0))), (0, 500, 0), angle=90, bounces=64) is None


@pytest.mark.parametrize("wrong", [{"angle": 0}, {"reach": -1}, {"bounces": 1.5}, {"faintest": 2}, {"reach": math.nan}])
def test_a_wrong_argument_is_named(corner, wrong):
    for ask in (lambda: can_see(corner, "guard", "thief", **wrong), lambda: field_of_view(corner, "guard", **wrong)):
        with pytest.raises((ValueError, TypeError), match=next(iter(wrong))):
            ask()


def covers(mesh, x, z):
    spokes = mesh.vertices[mesh.triangles][..., ::2] - (x, z)
    turns = spokes[..., 1] * np.roll(spokes[..., 0], -1, 1) - spokes[..., 0] * np.roll(spokes[..., 1], -1, 1)
    return bool((turns >= 0).all(1).any())  # which also needs the triangle to face up


@pytest.mark.parametrize("seed", range(4))
def test_the_field_of_view_covers_what_can_be_seen(world, seed):
    between = random.Random(seed).uniform

    def somewhere():
        return Transform((between(-4, 4), 1, between(-7, -2)), (0, between(-60, 60), 0))

    guard = world.spawn(Mesh.capsule(), Material(double_sided=True), Transform((0, 1.2, 0)))
    world.spawn(Mesh.plane(30, 30))
    for _ in range(2):
        world.spawn(Mesh.quad(3, 2), Mirror(), somewhere())
        world.spawn(Mesh.cube(0.8), somewhere())
    world.spawn(Mesh.quad(2, 2), Material(opacity=0.3), somewhere())
    world.spawn(Mesh.quad(2, 2), Portal(world.spawn(Transform((6, 1, 6), (0, -120, 0)))), somewhere())
    options = {"angle": 70 if seed else 360, "reach": 14}
    area = field_of_view(world, guard, rays=1024, **options)
    places = [(between(-8, 8), between(-8, 8)) for _ in range(200)]
    seen = [can_see(world, guard, (x, 1.2, z), **options) for x, z in places]
    assert sum(bool(each) != covers(area, *place) for each, place in zip(seen, places, strict=True)) <= 2
    assert any(each and each.through for each in seen) and not all(seen)
    assert area.uvs.min() == 0 and area.uvs.max() == pytest.approx(1)


def test_the_field_of_view_follows_what_moves(corner):
    assert covers(field_of_view(corner, "guard", angle=20), 3, -3)
    corner.get("thief", Transform).x = 2
    assert not covers(field_of_view(corner, "guard", angle=20), 3, -3)
    assert covers(field_of_view(corner, "guard", angle=20, ignore="thief"), 3, -3)


def test_an_empty_world_is_all_in_view(world):
    area = field_of_view(world, world.spawn(Transform()), reach=5)
    assert covers(area, 0.1, -4.9) and not covers(area, 0.1, -5.1)


def test_a_target_may_be_an_id_from_an_array(world):
    watcher, target = world.spawn(Transform()), world.spawn(Mesh.cube(), Transform((0, 0, -4)))
    assert can_see(world, watcher, np.array([target])[0]).distance == pytest.approx(3.5)
