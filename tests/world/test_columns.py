"""A user's system working on whole columns."""

import numpy as np
import pytest

from tain import ColumnComponent, Flag, Integer, Material, Number, Transform, Vector, World


class Velocity(ColumnComponent):
    linear: Vector = Vector((0, 0, 0))
    drag: Number = Number(0, low=0)
    hits: Integer = Integer(0)
    asleep: Flag = Flag(False)


@pytest.fixture(params=["together", "scattered"])
def world(request):
    world = World()
    for index in range(4):
        world.spawn(Transform(position=(index, 0, 0)), Velocity((0, index, 0)), Material(), name=f"mover {index}")
        if request.param == "scattered":
            world.spawn(Transform(position=(-1, -1, -1)))
    return world


def positions(world):
    return [transform.position for _, (transform, _) in world.query(Transform, Velocity)]


def test_writes_reach_the_components_and_no_others(world):
    stamp = world.stamp(Transform)
    with world.columns(Transform, Velocity) as (transforms, velocities):
        assert len(transforms) == 4 and velocities.linear.shape == (4, 3) and velocities.drag.shape == (4,)
        assert transforms.entities.tolist() == [entity for entity, _ in world.query(Velocity)]
        transforms.position += velocities.linear * 2
        transforms.scale[:, 1] = 3
        velocities.hits += 1
        velocities.asleep = velocities.linear[:, 1] == 0
    assert positions(world) == [(index, 2 * index, 0) for index in range(4)]
    assert world.get("mover 2", Transform).scale == (1, 3, 1) and world.stamp(Transform) != stamp
    assert world.get("mover 0", Velocity) == Velocity(hits=1, asleep=True)
    assert all(each == Transform((-1, -1, -1)) for _, (each,) in world.query(Transform, without=Velocity))


def test_no_matching_entities():
    with World().columns(Transform, Velocity) as (transforms, velocities):
        transforms.position += velocities.linear
        velocities.drag *= 2
        assert transforms.position.shape == (0, 3)


@pytest.mark.parametrize(
    ("index", "field", "value", "message"),
    [
        (0, "scale", np.nan, r"Transform.scale of entity \d+ is not finite"),
        (1, "linear", np.inf, "Velocity.linear of entity"),
        (1, "drag", -1, "Velocity.drag: expected at least 0"),
        (2, "color", 255, "Material.color: a colour's numbers run from 0 to 1"),
    ],
)
def test_a_block_with_a_bad_number_is_refused_and_changes_nothing(world, index, field, value, message):
    with world.columns(Transform, Velocity, Material) as columns:
        getattr(columns[index], field)[:] = 0.5
    before = repr([world.components(entity) for entity in world.entities()])
    with pytest.raises(ValueError, match=message), world.columns(Transform, Velocity, Material) as columns:
        columns[0].position += 1
        getattr(columns[index], field)[:] = 0.25
        getattr(columns[index], field)[2] = value
    assert repr([world.components(entity) for entity in world.entities()]) == before


def test_writes_survive_the_tables_growing_inside_the_block(world):
    with world.columns(Transform, Velocity) as (transforms, _):
        places = transforms.position
        for _ in range(100):
            world.spawn(object())
        places[:] = 7
    assert positions(world) == [(7, 7, 7)] * 4


def test_mistakes(world):
    with pytest.raises(RuntimeError, match="after a `with"), world.columns(Velocity):
        world.despawn("mover 0")
    with pytest.raises(AttributeError, match="Did you mean 'linear'"), world.columns(Velocity) as (velocities,):
        velocities.liner = 0
    with pytest.raises(TypeError, match="subclass of ColumnComponent"), world.columns(dict):
        pass
    with pytest.raises(TypeError, match="at least one"), world.columns():
        pass
