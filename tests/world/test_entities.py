"""Spawning, finding and removing entities and components."""

import random
from dataclasses import dataclass

import numpy as np
import pytest

from tain import (
    Camera,
    Entity,
    Hidden,
    Material,
    Mesh,
    NotFoundError,
    Orbit,
    Parent,
    PostEffect,
    Spin,
    Transform,
    World,
    new_world,
)  # fmt: skip


@dataclass
class Health:
    points: int = 3


@dataclass
class Tag:
    pass


@pytest.fixture
def world():
    return World()


def test_spawn_gives_an_entity_that_is_an_int(world):
    first, second = world.spawn(), world.spawn(name="second")
    assert type(first) is Entity and isinstance(first, int) and first < second
    assert world.entity("second") == second and world.name(second) == "second" and world.name(first) is None
    assert world.entities() == [first, second]


def test_ids_are_not_used_again(world):
    first = world.spawn()
    world.despawn(first)
    assert world.spawn() != first and not world.alive(first)


def test_a_transform_is_added_only_where_needed_and_missing(world):
    given = Transform(position=(1, 2, 3))
    assert world.has(world.spawn(Mesh.cube()), Transform)
    assert world.get(world.spawn(Mesh.cube(), given), Transform) is given
    plain = world.spawn(Health())
    assert not world.has(plain, Transform)
    world.add(plain, Spin())
    assert world.has(plain, Transform)


@pytest.mark.parametrize("make", [Material, Camera])
def test_a_built_in_component_in_use_is_copied(world, make):
    shared = make()
    first, second, elsewhere = world.spawn(shared), world.spawn(shared), World()
    third = elsewhere.spawn(shared)
    assert world.get(first, make) is shared
    for copy in (world.get(second, make), elsewhere.get(third, make)):
        assert copy is not shared and copy == shared


def test_any_object_is_a_component_and_is_kept_as_it_is(world):
    generator = random.Random()
    first, second = world.spawn(generator), world.spawn(generator)
    assert world.get(first, random.Random) is world.get(second, random.Random) is generator


def test_despawn_is_immediate_takes_children_and_is_harmless_twice(world):
    parent = world.spawn(Transform(), name="parent")
    child = world.spawn(Parent("parent"))
    grandchild, bystander = world.spawn(Parent(child)), world.spawn(Transform())
    assert world.children("parent") == [child] and world.children(child) == [grandchild]
    for _ in range(2):
        world.despawn("parent")
        world.despawn(parent)
    assert world.entities() == [bystander] and not world.alive("parent") and not world.alive(None)
    assert world.alive(world.spawn(name="parent"))


def test_components_in_hand_keep_their_values_when_the_row_is_used_again(world):
    transform, material = Transform(position=(1, 2, 3), rotation=(0, 100, 0)), Material("red")
    world.despawn(world.spawn(transform, material))
    newcomer = world.spawn(Transform(), Material())
    assert (transform.position, transform.rotation, material.color) == ((1, 2, 3), (0, 100, 0), (1, 0, 0))
    transform.x = 9
    assert world.get(newcomer, Transform) == Transform() and world.get(newcomer, Material) == Material()


def test_components_in_hand_stay_live_as_the_world_grows(world):
    transform = Transform()
    entity = world.spawn(transform)
    for index in range(500):
        world.spawn(Transform(position=(index, 0, 0)))
    transform.y = 4
    assert world.get(entity, Transform).position == (0, 4, 0)


def test_add_replaces_and_remove_removes(world):
    old = Material("red")
    entity = world.spawn(old, Health(1), name="thing")
    world.add("thing", Material(opacity=0.5))
    world.add("thing", Health(2))
    assert world.get(entity, Material) == Material(opacity=0.5) and old.color == (1, 0, 0)
    assert world.get(entity, Health).points == 2
    for _ in range(2):
        world.remove("thing", Health)
    assert world.try_get(entity, Health) is None and not world.has(entity, Health) and world.query(Health) == []


def test_a_transform_that_is_needed_cannot_be_removed(world):
    entity = world.spawn(Mesh.cube(), Orbit())
    with pytest.raises(ValueError, match="needed by Mesh and Orbit"):
        world.remove(entity, Transform)
    assert len(world.query(Mesh, Transform)) == 1
    for kind in (Mesh, Orbit, Transform):
        world.remove(entity, kind)
    assert world.components(entity) == []


def test_query_is_in_id_order_and_leaves_out_what_is_asked(world):
    entities = [world.spawn(Health(index)) for index in range(200)]
    for entity in random.Random(1).sample(entities, 100):
        world.add(entity, Tag())
    tagged = [entity for entity, _ in world.query(Tag, Health)]
    assert tagged == sorted(tagged) and len(tagged) == 100
    assert [entity for entity, _ in world.query(Health, without=Tag)] == sorted(set(entities) - set(tagged))
    world.add(tagged[0], Hidden())
    assert len(world.query(Health, without=(Tag, Hidden))) == 100
    assert world.query(Tag, Health)[0] == (tagged[0], (Tag(), Health(tagged[0] - 1)))


def test_query_is_safe_to_spawn_and_despawn_in_and_is_the_callers_own(world):
    for index in range(5):
        world.spawn(Health(index))
    for entity, (health,) in world.query(Health):
        world.despawn(entity)
        world.spawn(Health(health.points + 10))
    world.query(Health).clear()
    assert [health.points for _, (health,) in world.query(Health)] == [10, 11, 12, 13, 14]


def test_single(world):
    with pytest.raises(NotFoundError, match=r"single\(Health\) needs exactly one, but there are 0"):
        world.single(Health)
    world.spawn(Health(7))
    assert world.single(Health).points == 7
    world.spawn(Health())
    with pytest.raises(NotFoundError, match="there are 2"):
        world.single(Health)


def test_a_numpy_id_is_an_entity(world):
    parent = world.spawn(Transform())
    child = world.spawn(Parent(np.int64(parent)))
    assert world.children(np.int64(parent)) == [child] and type(world.get(child, Parent).entity) is Entity


def test_a_reference_outlives_its_entity(tmp_path):
    world = new_world()
    body = world.spawn(Transform(), name="body")
    camera = world.spawn(Camera(hides="body"))
    world.despawn(body)
    world.step()
    (tmp_path / "effect.glsl").write_text("vec3 effect(vec2 uv) { return scene_color(uv); }")
    world.add(camera, PostEffect(tmp_path / "effect.glsl"))
    assert world.get(camera, Camera).hides == body and not world.alive(body)
    with pytest.raises(NotFoundError, match="has been despawned"):
        world.get(camera, Camera).hides = body
    world.get(camera, Camera).hides = None


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda w: w.spawn(Transform), TypeError, r"write Transform\(\)"),
        (lambda w: w.add("player", Health), TypeError, r"write Health\(\)"),
        (lambda w: w.spawn(Mesh.cube), TypeError, r"write Mesh.cube\(\)"),
        (lambda w: w.spawn(Tag(), "enemy"), TypeError, "name="),
        (lambda w: w.spawn([Tag()]), TypeError, r"with \*"),
        (lambda w: w.spawn(None), TypeError, "not a component"),
        (lambda w: w.spawn(Tag(), Tag()), ValueError, "one Tag at most"),
        (lambda w: w.spawn(name="player"), ValueError, "already an entity named 'player'"),
        (lambda w: w.spawn(name=3), TypeError, "name is a string"),
        (lambda w: w.spawn(Parent("palyer")), NotFoundError, "Did you mean 'player'"),
        (lambda w: w.get("plyer", Health), NotFoundError, "Did you mean 'player'"),
        (lambda w: w.get("player", Tag), NotFoundError, "'player' has no Tag; it has Health"),
        (lambda w: w.get("player", Health()), TypeError, "class, such as Health"),
        (lambda w: w.query(Health()), TypeError, "class, such as Health"),
        (lambda w: w.query(), TypeError, "at least one"),
        (lambda w: w.get(2, Tag), NotFoundError, "entity 2 has been despawned"),
        (lambda w: w.add(2, Tag()), NotFoundError, "entity 2 has been despawned"),
        (lambda w: w.get(99, Tag), NotFoundError, "entity 99 does not exist"),
        (lambda w: w.despawn(Health()), TypeError, "an entity or its name"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(world, mistake, error, message):
    player = world.spawn(Health(), name="player")
    world.despawn(world.spawn(Tag()))
    with pytest.raises(error, match=message):
        mistake(world)
    assert world.entities() == [player] and world.components(player) == [Health()] and world.query(Tag) == []


def test_random_changes_agree_with_a_plain_model(world):
    generator, model = random.Random(5), {}
    for _ in range(3000):
        entity, value = generator.choice([*model, None]), generator.random()
        action = generator.choice(["spawn", "despawn", "add", "remove", "write"])
        if entity is None or action == "spawn":
            model[world.spawn(Material(opacity=value))] = value
        elif action == "despawn":
            world.despawn(entity)
            del model[entity]
        elif action == "remove":
            world.remove(entity, Material)
            model[entity] = None
        elif action == "add" or model[entity] is None:
            world.add(entity, Material(opacity=value))
            model[entity] = value
        else:
            world.get(entity, Material).opacity = model[entity] = value
        found = [(each, material.opacity) for each, (material,) in world.query(Material)]
        assert found == [item for item in model.items() if item[1] is not None]
