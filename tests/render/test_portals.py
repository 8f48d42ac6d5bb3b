"""What portals show. The pictures in tests/reference check them against a ray tracer."""

import numpy as np
import pytest
from render.stage import BLUE, RED, WHITE, count, differing, flat, linear, middle, stage

from tain import DirectionalLight, Fog, Hidden, Mesh, Mirror, Parent, Portal, Transform

ELSEWHERE = np.array([60.0, 40, 0])


def doorway(scale=1, turn=(0, 0, 0), **camera):
    """A blue portal at the origin, and a red wall four metres in front of its exit."""
    world = stage(**camera)
    world.spawn(Mesh.quad(8, 8), flat("blue"), Portal("exit"), name="door")
    world.spawn(Transform(ELSEWHERE, turn, scale), name="exit")
    stand = world.spawn(Transform(ELSEWHERE, turn))
    world.spawn(Mesh.quad(90, 90), flat("red"), Transform((0, 0, 4), (0, 180, 0)), Parent(stand), name="wall")
    return world


def test_it_shows_its_own_material_at_the_limit_and_with_no_partner(shoot):
    assert middle(shoot(doorway(bounces=0))) == BLUE
    world = doorway(bounces=1)
    before = world.snapshot()
    assert middle(shoot(world)) == RED
    world.despawn("exit")
    assert middle(shoot(world)) == BLUE
    world.restore(before)
    assert middle(shoot(world)) == RED
    world.get("door", Portal).to = "later"
    assert middle(shoot(world)) == BLUE
    world.spawn(Transform(ELSEWHERE), Hidden(), name="later")
    assert middle(shoot(world)) == RED


@pytest.mark.parametrize("camera", [{}, {"ortho_height": 4}, {"eye": (0, 0, 0.01), "target": (0, 0, -1)}])
@pytest.mark.parametrize("backing", [[], [Mirror()], [Portal("door")]], ids=["plain", "mirror", "portal"])
def test_what_lies_back_to_back_with_the_exit_is_not_seen(shoot, backing, camera):
    world = doorway(turn=(20, 35, 10), **camera)
    world.spawn(Mesh.quad(8, 8), flat("white"), *backing, Transform(rotation=(0, 180, 0)), Parent("exit"))
    assert count(shoot(world), RED) == 192 * 128


def test_a_mirror_does_not_show_its_own_backing(shoot):
    world = stage(background="red")
    world.spawn(Mesh.quad(20, 20), Mirror(), Transform(rotation=(10, 25, 0)), name="mirror")
    world.spawn(Mesh.quad(20, 20), flat("white"), Transform(rotation=(0, 180, 0)), Parent("mirror"))
    assert count(shoot(world), RED) == 192 * 128


def test_no_crack_shows_where_a_floor_ends_at_the_exit(shoot, renderer):
    renderer.size = (640, 360)
    for step in range(5):
        world = stage((0.3, 0.5 + step / 37, 0.4), (0, 0, 0), background="white")
        world.spawn(Mesh.quad(8, 8), Portal("exit"), Transform((0, 4, 0)))
        world.spawn(Transform(np.add(ELSEWHERE, (0, 4, 0))), name="exit")
        for origin in (ELSEWHERE, 0):
            world.spawn(Mesh.plane(8, 8), flat("red"), Transform(np.add(origin, (0, 0, 4))))
        assert count(shoot(world), WHITE) <= 2  # two edges that meet may still round a pixel apart


@pytest.mark.parametrize("scale", [1, 0.1, 5])
@pytest.mark.parametrize("target", [(0, 0, -1), (1, 0, -0.05), (1, -0.3, 0.3)])
def test_the_picture_does_not_jump_as_the_eye_crosses(shoot, target, scale):
    def seen(eye, turn, size):
        world = doorway(scale, eye=eye, target=np.add(eye, np.multiply(target, turn)), fov=70, near=0.1 * size)
        for component in (Mesh.quad(8, 8), flat("blue"), Portal("door")):
            world.add("exit", component)
        world.despawn("wall")
        for number, place in enumerate([(0, 0, -2), (3, 0, -1), (3, -1, 1.5), (2, -1, -0.7)]):
            beyond = place[2] < 0
            at = ELSEWHERE + np.multiply(place, (-scale, scale, -scale)) if beyond else place
            color = flat((1, number / 3, 0))
            world.spawn(Mesh.cube(), color, Transform(at, scale=scale if beyond else 1))
        return shoot(world)

    before = seen((0, 0, 0.003), (1, 1, 1), 1)
    assert before.any(2).mean() > 0.05 and count(before, BLUE) == 0
    for gap in (1e-4, 1e-9, 0):
        assert differing(seen((0, 0, gap), (1, 1, 1), 1), before) < 0.01
        assert differing(seen(np.add(ELSEWHERE, (0, 0, gap * scale)), (-1, 1, -1), scale), before) < 0.02


@pytest.mark.parametrize("camera", [{"fov": 60}, {"ortho_height": 4}])
@pytest.mark.parametrize("scale", [1, 0.25, 3, (2, 0.5, 1.5)])
def test_fog_counts_the_way_travelled_on_each_side(shoot, scale, camera):
    world = doorway(scale, **camera)
    world.spawn(Fog("black", 0.1))
    slope = 0 if "ortho_height" in camera else 80.5 / 64 * np.tan(np.radians(30))
    across, _, ahead = np.broadcast_to(scale, 3)
    way = 5 * np.hypot(1, slope) + 4 * np.hypot(1, slope * across / ahead)
    assert linear(shoot(world)[64, 96 + 80, 0]) == pytest.approx(np.exp(-0.1 * way), abs=0.006)


def test_fog_counts_it_through_many_portals_that_shrink_and_a_mirror(shoot):
    world = stage((0, 0, 1), bounces=20, fov=1)
    world.spawn(Fog("black", 0.02))
    world.spawn(Mesh.quad(2, 2), flat("red"), Portal("exit"))
    world.spawn(Transform((0, -1, 2), (-90, 0, 0), 0.9), name="exit")
    world.spawn(Mesh.quad(), Mirror(), Transform((0, 0, 2), (135, 0, 0)))
    way = 1 + 10 * (1 + 2)
    assert linear(middle(shoot(world))[0]) == pytest.approx(np.exp(-0.02 * way), abs=0.006)


@pytest.mark.parametrize("apart", [60, 300, 900])
def test_sun_shadows_are_as_sharp_beyond_a_portal_to_a_far_place(shoot, apart):
    def yard(world, x):
        world.spawn(Mesh.plane(12, 12), Transform((x, -1, -6)))
        for number in range(6):
            world.spawn(Mesh.cube(), Transform((x + number - 3, -0.5, -3), scale=(0.15, 1, 0.15)))

    direct, through = stage((0, 1, 1), (0, -1, -3), ambient=0.1), stage((0, 1, 1), (0, -1, -3), ambient=0.1)
    for world in (direct, through):
        world.spawn(DirectionalLight((1, -1, 0.6)))
        yard(world, 0)
    yard(through, apart)
    through.spawn(Mesh.quad(9, 9), flat("blue", casts_shadow=False), Portal("exit"))
    through.spawn(Transform((apart, 0, 0), (0, 180, 0)), name="exit")
    assert differing(shoot(through), shoot(direct), by=40) < 0.004


@pytest.mark.parametrize("height", [0.08, 0.02, 0.001])
@pytest.mark.parametrize("size", [4, 40])
def test_a_mirror_just_behind_it_stays_hidden_when_both_are_nearer_than_the_near_plane(shoot, size, height):
    world = doorway(eye=(0, 0, height), target=(0.3, 0, -1))
    world.spawn(Mesh.quad(size, size), Mirror(), Transform((0, 0, -0.01)))
    assert count(shoot(world), RED) == 192 * 128
