"""Rotations, parents and batched matrices, against scipy."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tain import Hidden, Parent, Transform, World
from tain.systems.spatial.interpolation import Interpolation
from tain.systems.spatial.transforms import Placements, hidden_rows, matrices_of_rows, world_matrices


def expected_matrix(world, entity):
    transform, matrix = world.get(entity, Transform), np.eye(4)
    x, y, z = transform.rotation
    matrix[:3, :3] = Rotation.from_euler("YXZ", [y, x, z], degrees=True).as_matrix() * transform.scale
    matrix[:3, 3] = transform.position
    parent = world.try_get(entity, Parent)
    return matrix if parent is None else expected_matrix(world, parent.entity) @ matrix


def random_transform(generator):
    return Transform(*(generator.uniform(-extent, extent, 3) for extent in (5, 180, 1.5)))


def test_conventions():
    plain = Transform()
    assert (plain.right, plain.up, plain.forward) == ((1, 0, 0), (0, 1, 0), (0, 0, -1))
    assert Transform(rotation=(0, 90, 0)).forward == pytest.approx((-1, 0, 0))
    assert Transform(rotation=(90, 0, 0)).forward == pytest.approx((0, 1, 0))
    assert Transform(scale=2).scale == (2, 2, 2)


def test_rotation_reads_as_written_or_as_the_same_turn():
    generator = np.random.default_rng(0)
    for angles in [*generator.uniform(-400, 400, (50, 3)), (90, 30, 10), (-90, 30, 10)]:
        written, copied = Transform(rotation=angles), Transform()
        copied.quaternion = written.quaternion
        assert written.rotation == tuple(angles)
        assert Transform(rotation=copied.rotation).world_matrix == pytest.approx(written.world_matrix, abs=1e-7)


def test_rotate_turns_about_the_parents_axes():
    transform = Transform(rotation=(30, 0, 0))
    transform.rotate(40, (0, 2, 0))
    assert transform.rotation == pytest.approx((30, 40, 0))


@pytest.mark.parametrize("point", [(4, 0, -2), (1, 9, 3), (1, -9, 3), (1, 2, 9)])
def test_look_at_turns_forward_to_the_point_without_roll(point):
    transform = Transform((1, 2, 3), look_at=point)
    assert transform.forward == pytest.approx((point - transform.position).normalized())
    assert transform.right.y == pytest.approx(0)


def test_looking_at_its_own_place_changes_nothing():
    assert Transform((1, 2, 3), (0, 30, 0), look_at=(1, 2, 3)).rotation == (0, 30, 0)


def test_face_and_world_position_go_through_parents_at_once():
    world, parent, child = World(), Transform((1, 0, 0), (0, 90, 0), 2), Transform((1, 0, 0))
    world.spawn(child, Parent(world.spawn(parent)))
    assert child.world_position == pytest.approx((1, 0, -2))
    parent.y = 3
    assert child.world_position == pytest.approx((1, 3, -2))
    child.face((1, 3, 5))
    assert child.forward == pytest.approx((0, 0, 1))


def test_matrices_follow_random_changes():
    world, generator = World(), np.random.default_rng(1)
    for _ in range(150):
        for _ in range(3):
            entities = world.entities()
            action = generator.choice(["spawn", "spawn", "move", "replace", "adopt", "orphan", "despawn"])
            entity, other = generator.choice(entities, 2) if entities else (None, None)
            if entity is None or action == "spawn":
                world.spawn(random_transform(generator))
            elif action == "move":
                world.get(entity, Transform).x += 1
            elif action == "replace":
                world.add(entity, random_transform(generator))
            elif action == "adopt" and entity != other:
                world.add(min(entity, other), Parent(max(entity, other)))
            elif action == "orphan":
                world.remove(entity, Parent)
            elif action == "despawn":
                world.despawn(entity)
        matrices = world_matrices(world)
        for entity, (transform,) in world.query(Transform):
            expected = expected_matrix(world, entity)
            assert np.allclose(matrices[..., world.record(entity).row], expected[:3])
            assert np.allclose(transform.world_matrix, expected)


def test_more_rows_than_one_chunk():
    world, generator = World(), np.random.default_rng(2)
    for _ in range(5000):
        world.spawn(Transform())
    turns = Rotation.from_quat(generator.normal(size=(5000, 4)))
    with world.columns(Transform) as (transforms,):
        transforms.quaternion = turns.as_quat()
    assert np.allclose(world_matrices(world)[:, :3].transpose(2, 0, 1), turns.as_matrix())


def test_a_parent_with_no_transform_or_no_size():
    world = World()
    bare = world.spawn(Transform((1, 2, 3)), Parent(world.spawn()))
    flat = world.spawn(Transform((1, 2, 3)), Parent(world.spawn(Transform((5, 0, 0), scale=0))))
    for entity, place in ((bare, (1, 2, 3)), (flat, (5, 0, 0))):
        world.get(entity, Transform).face((0, 0, 0))
        assert world.get(entity, Transform).world_position == place
        assert tuple(world_matrices(world)[:, 3, world.record(entity).row]) == place


def test_a_chain_deeper_than_pythons_recursion_limit():
    world = World()
    root = last = world.spawn(Transform(), Hidden())
    for _ in range(3000):
        last = world.spawn(Transform((1, 0, 0)), Parent(last))
    assert world.get(last, Transform).world_position == (3000, 0, 0)
    assert world_matrices(world)[0, 3, world.record(last).row] == 3000 and hidden_rows(world).all()
    world.despawn(root)
    assert world.entities() == []


def test_hidden_passes_down_and_not_up():
    world = World()
    top = world.spawn(Transform())
    middle = world.spawn(Parent(top), Hidden())
    world.spawn(Parent(middle))
    assert hidden_rows(world).tolist() == [False, True, True]
    world.remove(middle, Hidden)
    assert not hidden_rows(world).any()


def halfway(world, change, afterwards=lambda: None):
    """Each row's world matrix half way through a step that makes a change."""
    interpolation, placements = Interpolation(), Placements()
    interpolation.before(world)
    change()
    interpolation.after(world)
    afterwards()
    placements.update(world, interpolation.poses(world, 0.5))
    return placements.matrices


def test_interpolation_draws_part_of_the_way_and_leaves_the_world_alone():
    world, transform = World(), Transform(rotation=(0, 170, 0))
    world.spawn(Transform((0, 1, 0)), Parent(world.spawn(transform)))

    def change():
        transform.x, transform.rotation, transform.scale = 4, (0, -170, 0), 3

    matrices = halfway(world, change)
    assert matrices[..., 0] == pytest.approx(np.array([[-2, 0, 0, 2], [0, 2, 0, 0], [0, 0, -2, 0]]))
    assert matrices[:, 3, 1] == pytest.approx((2, 2, 0)) and transform.x == 4


@pytest.mark.parametrize("how", ["teleported", "respawned", "reparented", "set since"])
def test_interpolation_draws_a_jump_where_it_ends(how):
    world, transform = World(), Transform()
    entity, other = world.spawn(transform), world.spawn(Transform())
    changes = {
        "teleported": (lambda: transform.teleport((8, 0, 0)),),
        "respawned": (lambda: (world.despawn(entity), world.spawn(Transform((8, 0, 0)))),),
        "reparented": (lambda: (world.add(entity, Parent(other)), setattr(transform, "x", 8)),),
        "set since": (lambda: setattr(transform, "x", 2), lambda: setattr(transform, "x", 8)),
    }
    assert halfway(world, *changes[how])[0, 3, 0] == 8


def test_interpolation_has_nothing_to_say_once_things_stand_still():
    world, transform, interpolation = World(), Transform(), Interpolation()
    world.spawn(transform)
    for moves in (True, False):
        interpolation.before(world)
        if moves:
            transform.x += 1
        interpolation.after(world)
        assert (interpolation.poses(world, 0.5) is not None) == moves


def test_a_point_of_a_childs_own_space_is_found_in_the_world():
    world, generator = World(), np.random.default_rng(0)
    child = world.spawn(random_transform(generator), Parent(world.spawn(random_transform(generator))))
    expected = expected_matrix(world, child) @ (1, 2, 3, 1)
    assert world.get(child, Transform).world_point((1, 2, 3)) == pytest.approx(expected[:3], abs=1e-4)


@pytest.mark.parametrize("side", [-1, 1])
def test_turning_toward_a_point_takes_the_shorter_way_a_little_at_a_time(side):
    place = Transform((1, 0, 0))
    assert [place.turn_toward((1 + side, 7, 0), 40) for _ in range(4)] == [False, False, True, True]
    assert place.forward == pytest.approx((side, 0, 0), abs=1e-5)
    assert place.turn_toward((1, 5, 0), 40) and place.forward == pytest.approx((side, 0, 0), abs=1e-5)
    with pytest.raises(ValueError, match="0 or more"):
        place.turn_toward((0, 0, 1), -1)


@pytest.mark.parametrize("count", [40, 600])
def test_a_matrix_is_the_same_to_the_last_bit_however_many_are_worked_out_with_it(count):
    dice, world = np.random.default_rng(5), World()
    numbers = dice.uniform(-90, 90, (count, 3, 3)).tolist()
    poses = [Transform(position, rotation, scale) for position, rotation, scale in numbers]
    rows = np.array([world.record(world.spawn(pose)).row for pose in poses])
    together = matrices_of_rows(world, rows)
    for place in range(count):
        assert matrices_of_rows(world, rows[place : place + 1]).tobytes() == together[..., place].tobytes()
