"""Paths in levels whose answer is known."""

import math

import numpy as np
import pytest
from paths.walking import block, floor, length, walker, walks, wall

from tain import Character, Collider, LimitError, Mesh, Parent, Spin, Transform, find_path, new_world


def test_open_floor_is_crossed_in_a_straight_line():
    world = floor(100)
    assert find_path(world, (-40.3, 0.9, 7), (33, 0, -21.1)) == [(-40.3, 0, 7), (33, 0, -21.1)]
    assert find_path(world, (0, 0, 0), (0, 0, 0)) == [(0, 0, 0), (0, 0, 0)]
    assert find_path(world, (0, 0, 0), (60, 0, 0)) is None
    assert find_path(new_world(), (0, 0, 0), (1, 0, 0)) is None


@pytest.mark.parametrize("gap", [-33, -8, 3.3, 21])
def test_the_way_round_a_wall_is_near_the_shortest(gap):
    world = floor(80)
    wall(world, (gap, 2), length=80)
    path = find_path(world, (0, 0, 19), (0, 0, -13))
    post = abs(gap) - 1
    round_post = 0.3 + 0.4 * (math.atan2(post, 18.85) + math.atan2(post, 12.85))
    shortest = math.hypot(post, 18.85) + round_post + math.hypot(post, 12.85)
    assert shortest <= length(path) <= shortest * 1.02 and len(path) <= 5
    assert walks(world, path)


@pytest.mark.parametrize("x", [0, 0.03, 0.0625, 0.1, 7.97])
@pytest.mark.parametrize(
    ("radius", "width", "fits"),
    [(0.4, 1, True), (0.4, 0.79, False), (0.15, 0.4, True), (1, 2.4, True), (1, 1.9, False)],
)
def test_a_gap_lets_through_what_fits(x, radius, width, fits):
    world = floor()
    wall(world, (x, width))
    assert (find_path(world, (3, 0, 4), (-2, 0, -4), radius) is not None) == fits


@pytest.mark.parametrize("shape", ["box", "mesh"])
@pytest.mark.parametrize(("height", "climbs"), [(0.2, True), (0.35, True), (0.37, False), (1, False)])
def test_a_ledge_is_climbed_up_to_the_step_height(shape, height, climbs):
    world = floor()
    block(world, (0, height / 2, 0), (4, height, 4), (0, 20, 0), shape)
    for ends in [((6, 0, 0), (0, height, 0)), ((0, height, 0), (6, 0, 0))]:
        path = find_path(world, *ends)
        assert (path is not None) == climbs and (not climbs or walks(world, path))
    assert find_path(world, (6, 0, 0), (0, height, 0), step_height=1.1)[-1] == pytest.approx((0, height, 0), abs=1e-6)


@pytest.mark.parametrize("shape", ["box", "mesh"])
@pytest.mark.parametrize(("slope", "climbs"), [(15, True), (48, True), (53, False)])
def test_a_ramp_is_climbed_up_to_the_steepest_slope(shape, slope, climbs):
    world, run = floor(), 2 / math.tan(math.radians(slope))
    block(world, (0, 1, -2), (4, 2, 4))
    block(world, (0, 1, run / 2), (2, 0.001, math.hypot(2, run)), (slope, 0, 0), shape)
    path = find_path(world, (6, 0, -2), (0, 2, -2))
    assert (path is not None) == climbs and (not climbs or walks(world, path))


@pytest.mark.parametrize(
    ("rise", "tread", "radius"), [(0.18, 0.28, 0.4), (0.3, 0.3, 0.4), (0.25, 0.5, 0.2), (0.2, 0.4, 0.7)]
)
def test_stairs_lead_to_a_bridge_with_a_way_beneath(rise, tread, radius):
    world, top = floor(), 12 * rise
    for step in range(12):
        block(world, (-5, (step + 0.5) * rise, 1 + (11.5 - step) * tread), (2, rise, tread))
    block(world, (0, top - 0.1, 0), (12, 0.2, 2))
    assert find_path(world, (3, 0, 4), (3, 0, -4), radius) == [(3, 0, 4), (3, 0, -4)]
    path = find_path(world, (3, 0, 0), (3, top + 0.9, 0), radius)
    assert path[0] == (3, 0, 0) and path[-1] == pytest.approx((3, top, 0), abs=1e-6)
    assert walks(world, path, radius) and walks(world, path[::-1], radius)


def test_a_low_ceiling_stops_only_the_tall():
    world = floor()
    wall(world, (0, 2))
    block(world, (0, 2, 0), (2, 1, 0.3))
    assert find_path(world, (0, 0, 4), (0, 0, -4)) is None
    assert find_path(world, (0, 0, 4), (0, 0, -4), height=1.45) is not None


@pytest.mark.parametrize(("gap", "crosses"), [(0.02, True), (0.1, True), (0.6, False)])
def test_planks_are_crossed_but_holes_are_not(gap, crosses):
    world = new_world()
    for plank in range(8):
        block(world, (0.5 + plank * (1 + gap) + gap / 2, -0.05, 0), (1, 0.1, 0.8))
    path = find_path(world, (0.5, 0, 0), (0.5 + 7 * (1 + gap), 0, 0))
    assert (path is not None) == crosses and (not crosses or walks(world, path))


def test_terrain_is_followed_and_its_cliffs_are_gone_round():
    x, z = np.meshgrid(*[np.linspace(-15, 15, 41)] * 2)
    y = 0.6 * np.sin(x / 2) * np.cos(z / 3) + 4 * ((np.abs(x) < 2) & (z < 8))
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    world = new_world()
    world.spawn(Mesh(np.stack([x, y, z], -1), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)), Collider("mesh"))
    path = find_path(world, (-9, 0, 0), (9, 0, 0))
    assert max(point.z for point in path) > 8 and walks(world, path)
    assert all(abs(y - 0.6 * math.sin(x / 2) * math.cos(z / 3)) < 0.1 for x, y, z in path)
    assert find_path(world, (-9, 0, 0), (0, 4, 0)) is None


def test_each_way_of_opening_a_door_shows_at_once():
    world = floor()
    wall(world, (0, 2))
    door = block(world, (0, 1.5, 0), (2, 3, 0.3))
    collider, transform = world.get(door, Collider), world.get(door, Transform)
    changes = [(collider, "enabled", False), (collider, "trigger", True), (collider, "only", "shots")]
    changes += [(collider, "passes", Character), (transform, "y", 4), (transform, "scale", 0.01)]
    for component, field, value in changes:
        assert find_path(world, (0, 0, 4), (0, 0, -4)) is None
        shut = getattr(component, field)
        setattr(component, field, value)
        assert find_path(world, (0, 0, 4), (0, 0, -4)) is not None
        setattr(component, field, shut)
    assert find_path(world, (0, 0, 4), (0, 0, -4)) is None
    world.despawn(door)
    assert find_path(world, (0, 0, 4), (0, 0, -4)) is not None


def test_what_moves_counts_but_characters_and_what_they_carry_do_not():
    world = floor()
    wall(world, (0, 1.6))
    guard = walker(world, (0, 0, 0))
    world.spawn(Mesh.cube(), Collider(), Parent(guard))
    assert len(find_path(world, (0, 0, 4), (0, 0, -4))) == 2
    world.despawn(guard)
    world.add(block(world, (0, 1, 0), (1.4, 2, 1.4)), Spin())
    world.get(walker(world, (9, 0, 9)), Character).navigate_to((9, 0, 3))
    world.step(5)
    assert find_path(world, (0, 0, 4), (0, 0, -4)) is None


def test_an_end_is_moved_to_where_there_is_room_but_not_through_anything():
    world = floor()
    wall(world)
    block(world, (5, 1.5, 5), (3, 3, 3))
    assert find_path(world, (0, 0, 4), (0, 0.9, 0.2))[-1].distance((0, 0, 0.55)) < 0.13
    assert find_path(world, (0, 0, 4), (0, 0.9, -0.2)) is None
    assert find_path(world, (0, 0, 4), (5, 0, 5)) is None
    assert find_path(world, (0, 0, 4), (3.55, 3, 5)) is None


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"goal": (0, math.nan, 0)}, "goal"),
        ({"start": "player"}, "start"),
        ({"radius": 0}, "radius"),
        ({"max_slope": 90}, "max_slope"),
    ],
)
def test_a_bad_argument_is_named(arguments, named):
    with pytest.raises((TypeError, ValueError), match=named):
        find_path(floor(), **{"start": (0, 0, 0), "goal": (1, 0, 0)} | arguments)


def test_a_goal_beyond_the_limit_is_refused():
    with pytest.raises(LimitError, match="path"):
        find_path(floor(1e7), (0, 0, 0), (1e6, 0, 0))
