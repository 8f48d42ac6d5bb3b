"""The short ways that single calls take give what the long ways do."""

import math
import random
import struct
from dataclasses import dataclass

import esper
import numpy as np
import pytest

from tain import Lifetime, Material, Parent, Spin, Transform, Tween, Vec3, World, new_world
from tain.core import maths
from tain.core.table import Writes

ANGLES = (0.0, -0.0, 33.3, -71.0, 90.0, -90.0, 180.0, -180.0, 200.0, 360.0, -725.0)
OFFSETS = (0.0, -0.0, 1.0, -2.5, 1e-14)


@dataclass
class Enemy:
    health: int = 3


@dataclass
class Asleep:
    pass


def bits(*numbers):
    return struct.pack(f"{len(numbers)}d", *numbers)


def state(transform):
    return bits(*transform.position, *transform.quaternion, *transform.rotation, *(transform.look_at or ()))


def test_angles_make_the_product_of_three_turns_down_to_the_sign_of_zero():
    triples = [(x, y, z) for x in ANGLES for y in ANGLES for z in ANGLES]
    for angles, at_once in zip(triples, np.array(maths.from_eulers(np.array(triples).T)).T, strict=True):
        x, y, z = (math.radians(angle) / 2 for angle in angles)
        yaw_pitch = maths.multiply((0.0, math.sin(y), 0.0, math.cos(y)), (math.sin(x), 0.0, 0.0, math.cos(x)))
        expected = bits(*maths.multiply(yaw_pitch, (0.0, 0.0, math.sin(z), math.cos(z))))
        assert bits(*maths.from_euler(angles)) == bits(*at_once) == expected, angles


def test_a_transform_turns_the_same_on_an_entity_as_off_one():
    world, loose = World(), Transform()
    held = world.get(world.spawn(Transform()), Transform)
    for point in [Vec3(x, y, z) for x in OFFSETS for y in OFFSETS for z in OFFSETS] + [Vec3(1, 2, 3), [4, 5, 6]]:
        for transform in (held, loose):
            transform.rotation = (10, 20, 30)
            transform.face(point)
        assert state(held) == state(loose), point


@pytest.mark.parametrize("bad", [Vec3(0, math.nan, 0), (math.inf, 0, 0), (1, 2), ("a", 0, 0), None])
def test_a_refused_value_names_its_field_and_changes_nothing(bad):
    world = World()
    body = world.get(world.spawn(Transform((1, 2, 3), (4, 5, 6))), Transform)
    before = state(body), world.stamp(Transform)
    for name in ("position", "rotation", "look_at"):
        with pytest.raises(ValueError, match=f"Transform.{name}: expected"):
            setattr(body, name, bad)
    with pytest.raises(ValueError, match=r"Transform\.face: expected"):
        body.face(bad)
    with pytest.raises(ValueError, match="finite"):
        body.y = math.nan
    assert (state(body), world.stamp(Transform)) == before


def test_components_in_hand_follow_their_table_as_it_grows_and_is_restored():
    world = World()
    body = world.get(world.spawn(Transform((1, 2, 3))), Transform)
    saved = world.snapshot()
    for _ in range(100):
        world.spawn(Transform())
    body.position += (1, 1, 1)
    assert world.table(Transform)["position"][:, 0].tolist() == [2, 3, 4]
    world.restore(saved)
    assert body.position == (1, 2, 3)


def test_a_despawned_component_keeps_its_values_for_whoever_holds_it_in_any_way():
    world = World()
    entity = world.spawn(Transform((1, 2, 3)), Material("red"), Lifetime(4))
    rows, paints = world.query(Transform), {"paint": world.get(entity, Material)}
    world.despawn(entity)
    world.spawn(Transform((7, 8, 9)), Material("blue"))
    assert rows[0][1][0].position == (1, 2, 3)
    assert paints["paint"].color == (1, 0, 0)


def test_queries_follow_any_churn():
    world, dice = World(), random.Random(1)
    saved = world.snapshot()
    for _ in range(400):
        with world.active():
            for _ in range(dice.choice((1, 1, 3, 20))):
                entity = dice.choice(world.entities() or [world.spawn()])
                kind = dice.choice((Enemy, Asleep, Material))
                match dice.randrange(7):
                    case 0 | 1:
                        world.spawn(Enemy(), Material())
                    case 2:
                        world.despawn(entity)
                    case 3:
                        world.add(entity, kind())
                    case 4:
                        esper.add_component(entity, kind())
                    case _:
                        world.remove(entity, kind)
        if dice.random() < 0.03:
            saved = world.snapshot() if dice.random() < 0.5 else world.restore(saved) or saved
        awake = [e for e in world.entities() if world.has(e, Enemy) and world.has(e, Material)]
        expected = [(e, id(world.get(e, Enemy))) for e in awake if not world.has(e, Asleep)]
        assert [(e, id(enemy)) for e, (enemy, _) in world.query(Enemy, Material, without=Asleep)] == expected


def test_a_reader_is_told_of_every_row_that_was_written():
    world, writes = new_world(), Writes()
    entities = [world.spawn(Transform()) for _ in range(8)]
    bodies = [world.get(entity, Transform) for entity in entities]
    saved = world.snapshot()
    assert writes.take(world.table(Transform)) is None
    bodies[0].x = 1.0
    bodies[1].position = [1, 2, 3]
    bodies[2].face((1, 1, 1))
    bodies[3].rotation = (1, 2, 3)
    bodies[4].scale = 2
    world.despawn(entities[5])
    world.add(entities[7], Spin())
    world.step()
    assert writes.take(world.table(Transform)).tolist() == [0, 1, 2, 3, 4, 5, 7]
    assert writes.take(world.table(Transform)).tolist() == []
    world.restore(saved)
    assert writes.take(world.table(Transform)) is None


def test_tweened_rotations_are_those_of_assigning_one_by_one():
    world, loose = new_world(), Transform()
    root = world.spawn(Transform())
    ends = [(0, 720, 0), (100, -30, 45), (-200, 0, 0)]
    entities = [world.spawn(Parent(root), Tween(Transform, "rotation", end, ease="linear")) for end in ends]
    for _ in range(60):
        world.step()
        for entity, end in zip(entities, ends, strict=True):
            body = world.get(entity, Transform)
            assert body.rotation == pytest.approx(Vec3(*end) * world.time)
            loose.rotation = body.rotation
            assert bits(*body.quaternion) == bits(*loose.quaternion)
