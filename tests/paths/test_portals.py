"""Ways through portals."""

import pytest
from paths.walking import arrives, block, floor, length, walker

from tain import Character, Collider, Mesh, Portal, Teleported, Transform, find_path, new_world


def islands(shape=None, lift=1.25, scale=1, back=True):
    """Two floors, with a portal on a wall of the first and a free one on the second, which is 3 m higher."""
    world = new_world()
    block(world, (0, -0.5, 0), (12, 1, 12))
    block(world, (40, 2.5, 0), (12, 1, 12))
    block(world, (0, 2, -4.15), (8, 4, 0.3))
    shape = shape or Mesh.quad(1.6, 2.5)
    world.spawn(shape, Transform((1, lift, -3.99)), Portal("far"), name="near")
    far = Transform((40, 3 + lift * scale, 0), (0, 70, 0), scale)
    world.spawn(shape, far, *[Portal("near")] * back, name="far")
    return world


@pytest.mark.parametrize("shape", [Mesh.quad(1.6, 2.5), Mesh.disc(1.3)])
def test_a_portal_is_walked_through_both_ways(shape):
    world, here, there = islands(shape), (-3, 0, 3), (36, 3, -3)
    path = find_path(world, here, there)
    jump = next(number for number, point in enumerate(path) if point.x > 20)
    assert path[jump - 1].distance((1, 0, -3.99)) < 1e-6 and path[jump].distance((40, 3, 0)) < 1e-6
    hero = walker(world, here)
    assert arrives(world, hero, there, 6) and arrives(world, hero, here, 6)


@pytest.mark.parametrize(
    "fields",
    [{"shape": Mesh.quad(0.6, 2.5)}, {"shape": Mesh.quad(2, 1.5), "lift": 0.75}, {"lift": 2}, {"scale": 2}],
    ids=["narrow", "low", "high up", "growing"],
)
def test_one_that_cannot_be_walked_through_is_no_way(fields):
    assert find_path(islands(**fields), (0, 0, 3), (36, 3, -3)) is None


def test_one_way_is_not_the_other():
    world = islands(back=False)
    assert find_path(world, (0, 0, 3), (36, 3, -3)) is not None
    assert find_path(world, (36, 3, -3), (0, 0, 3)) is None


def test_a_character_sets_out_when_a_portal_opens():
    world = islands()
    world.get("near", Portal).to = None
    hero = walker(world, (0, 0, 0))
    assert not arrives(world, hero, (43, 3, 2), 0.5)
    world.get("near", Portal).to = "far"
    assert arrives(world, hero, (43, 3, 2), 2.5)


def test_a_portal_is_taken_only_where_it_is_shorter():
    world = floor(80)
    world.spawn(Mesh.quad(2, 2.5), Transform((0, 1.25, 30)), Portal("far"), name="near")
    world.spawn(Mesh.quad(2, 2.5), Transform((0, 1.25, -30), (0, 180, 0)), Portal("near"), name="far")
    path = find_path(world, (3, 0, 25), (3, 0, -25))
    assert length(path) - 60 < 18 and (0, 0, 30) in path
    hero = walker(world, (0, 0, 33))
    world.get(hero, Character).navigate_to((0, 0, 27))
    for _ in range(130):
        world.step()
        assert not world.events(Teleported)
    assert world.get(hero, Transform).z == pytest.approx(27, abs=0.02)


def test_a_portal_in_the_floor_is_gone_round():
    world = floor()
    world.spawn(Mesh.quad(2, 2), Transform((0, 0.001, 0), (-90, 0, 0)), Portal("sky"), Collider(trigger=True))
    world.spawn(Transform((0, 50, 0)), name="sky")
    assert max(abs(point.x) for point in find_path(world, (0, 0, 4), (0, 0, -4))) > 1.1
