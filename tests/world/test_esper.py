"""Code written for plain esper works inside a world."""

import gc
from dataclasses import dataclass

import esper
import pytest

from tain import Mesh, Orbit, Parent, Transform, new_world


@dataclass
class Speed:
    value: float = 1


@pytest.fixture
def world():
    world = new_world()
    with world.active():
        yield world


def test_create_entity_completes_built_in_components(world):
    entity = esper.create_entity(Mesh.cube(), Orbit(radius=2), Speed())
    assert esper.component_for_entity(entity, Transform).position == (2, 0, 0)
    assert [found for found, _ in world.query(Mesh, Speed, Transform)] == [entity]
    assert world.spawn() == entity + 1


def test_espers_queries_follow_the_worlds_changes(world):
    assert esper.get_components(Speed, Transform) == []
    entity = world.spawn(Speed(), Transform())
    assert esper.get_components(Speed, Transform) == world.query(Speed, Transform) != []
    world.add(entity, Speed(5))
    assert esper.get_component(Speed) == [(entity, Speed(5))]
    world.despawn(entity)
    assert esper.get_component(Speed) == [] and not esper.entity_exists(entity)


def test_add_and_remove_component(world):
    entity = esper.create_entity()
    for x in (1, 2):
        esper.add_component(entity, Transform(position=(x, 0, 0)))
    assert [transform.x for _, (transform,) in world.query(Transform)] == [2]
    assert esper.remove_component(entity, Transform).x == 2
    assert esper.try_remove_component(entity, Transform) is None and world.query(Transform) == []


def test_type_alias(world):
    class Boost(Speed):
        pass

    entity = esper.create_entity()
    esper.add_component(entity, Boost(3), type_alias=Speed)
    assert world.get(entity, Speed).value == 3 and world.query(Boost) == []


def test_refusals_leave_queries_whole(world):
    entity, gone = world.spawn(Mesh.cube()), world.spawn()
    world.despawn(gone)
    with pytest.raises(ValueError, match="needed by Mesh"):
        esper.remove_component(entity, Transform)
    with pytest.raises(ValueError, match="cycle"):
        esper.add_component(entity, Parent(entity))
    with pytest.raises(KeyError, match=f"no entity {gone}"):
        esper.add_component(gone, Speed())
    with pytest.raises(TypeError, match="is a class"):
        esper.create_entity(Speed(), Transform)
    assert len(world.query(Transform)) == len(esper.get_component(Transform)) == 1
    assert world.query(Speed) == world.query(Parent) == esper.get_component(Speed) == []


def test_deferred_deletion_happens_by_the_end_of_the_step(world):
    parent = world.spawn(Transform())
    child, seen = world.spawn(Parent(parent)), []

    def delete(world, dt):
        esper.delete_entity(parent)
        seen.append((world.alive(parent), len(esper.get_component(Transform))))

    world.add_system(delete)
    world.step()
    assert seen == [(False, 2)] and world.entities() == [] and not world.alive(child)


@pytest.mark.parametrize("first", ["parent", "child"])
@pytest.mark.parametrize("immediate", [(False, False), (False, True), (True, False)])
def test_deleting_a_parent_and_its_child_in_any_way(world, first, immediate):
    parent = world.spawn(Transform())
    child, bystander = world.spawn(Parent(parent)), world.spawn(Transform())
    order = (parent, child) if first == "parent" else (child, parent)
    for entity, at_once in zip(order, immediate, strict=True):
        esper.delete_entity(entity, immediate=at_once)
        assert all(transform.world_position == (0, 0, 0) for _, (transform,) in world.query(Transform))
    world.step()
    assert world.entities() == [bystander]


def test_deleting_twice_does_not_break_later_steps(world):
    first, second, third = (esper.create_entity(Speed()) for _ in range(3))
    esper.delete_entity(first)
    esper.delete_entity(first, immediate=True)
    esper.delete_entity(second)
    world.despawn(second)
    world.despawn(third)
    esper.delete_entity(third)
    world.step(2)
    assert world.entities() == []


def test_clear_database(world):
    world.spawn(Mesh.cube(), name="old")
    esper.clear_database()
    assert world.entities() == [] and world.query(Mesh) == []
    made = [esper.create_entity(Speed()) for _ in range(3)]
    assert world.spawn(name="old") not in made and len(world.entities()) == 4


def test_processors(world):
    calls = []

    class Low(esper.Processor):
        def process(self, dt):
            calls.append((type(self).__name__, dt))

    class High(Low):
        pass

    low = Low()
    world.add_system(low)
    esper.add_processor(High(), priority=5)
    world.step()
    assert calls == [("High", 1 / 60), ("Low", 1 / 60)] and esper.get_processor(Low) is low
    esper.remove_processor(Low)
    world.remove_system(esper.get_processor(High))
    world.step()
    assert len(calls) == 2


class Listener:
    def __init__(self, heard):
        self.heard = heard

    def hear(self, what):
        self.heard.append(what)


def test_handlers_belong_to_their_world():
    first, second, heard = new_world(), new_world(), []
    listener = Listener(heard)
    with first.active():
        esper.set_handler("shout", listener.hear)
    for world, word in ((first, "first"), (second, "second")):
        world.add_system(lambda world, dt, word=word: esper.dispatch_event("shout", word))
        world.step()
    assert heard == ["first"]


@pytest.mark.filterwarnings("error")
def test_a_handler_freed_between_steps_does_not_break_dispatch():
    world, heard = new_world(), []
    listeners = [Listener(heard), Listener(heard)]
    with world.active():
        esper.set_handler("shout", listeners[0].hear)
        esper.set_handler("shout", listeners[1].hear)
    listeners.pop()
    gc.collect()
    world.add_system(lambda world, dt: esper.dispatch_event("shout", "hello"))
    world.step()
    assert heard == ["hello"]
