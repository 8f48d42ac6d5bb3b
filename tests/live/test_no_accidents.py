"""A refused write changes nothing, and no component is shared, or left out of a snapshot, by accident."""

from dataclasses import dataclass
from pathlib import Path

import esper
import numpy as np
import pytest
from PIL import Image

from tain import Component, Integer, Material, Mesh, Shader, Texture, Timer, Transform, Tween, new_world

BLUE, RED = Material("blue").color, Material("red").color


@pytest.mark.parametrize("gap", [False, True])
@pytest.mark.parametrize("bad", [-1, np.nan])
def test_a_refused_write_through_columns_changes_no_column(gap, bad):
    world = new_world()
    for number in range(3):
        world.spawn(Transform(), *([] if gap and number == 1 else [Material(opacity=0.5)]))
    with pytest.raises(ValueError, match="opacity"), world.columns(Transform, Material) as (poses, materials):
        poses.position += 1
        materials.opacity[-1] = bad
    assert {(*pose.position, look.opacity) for _, (pose, look) in world.query(Transform, Material)} == {(0, 0, 0, 0.5)}


@pytest.mark.parametrize("changed", range(3))
@pytest.mark.parametrize("despawned", [False, True])
def test_a_template_gives_each_spawn_what_it_was_given(changed, despawned):
    world, paint = new_world(), Material("blue")
    barrels = [world.spawn(Mesh.cube(), paint) for _ in range(3)]
    world.get(odd := barrels.pop(changed), Material).color = "red"
    if despawned:
        world.despawn(odd)
    barrels += [world.spawn(Mesh.cube(), paint), world.spawn(Mesh.cube())]
    world.add(barrels[-1], paint)
    assert [world.get(barrel, Material).color for barrel in barrels] == [BLUE] * 4
    assert despawned or world.get(odd, Material).color == RED


def test_a_kept_transform_is_copied_as_it_is_now_and_a_dataclass_is_shared():
    @dataclass
    class Team:
        score: int = 0

    world, pose, team = new_world(), Transform(), Team()
    first = world.spawn(pose, team)
    pose.x = 4
    second = world.spawn(pose, team)
    pose.x = 5
    assert world.get(second, Transform).x == 4 and world.get(first, Team) is world.get(second, Team)


def test_a_misspelt_attribute_of_the_world_is_refused():
    with pytest.raises(AttributeError, match="random"):
        new_world().randon = None
    with pytest.raises(AttributeError, match="in a component"):
        new_world().highscore = 3


def test_a_shader_is_refused_with_its_own_advice(tmp_path):
    (tmp_path / "a.glsl").write_text("void surface(inout Surface s) {}")
    with pytest.raises(TypeError, match=r"not a component.*Material\(shader"):
        new_world().spawn(Shader(tmp_path / "a.glsl"))


@pytest.mark.parametrize(
    "asset",
    [np.zeros((2, 2)), Texture(np.zeros((2, 2))), Image.new("RGB", (2, 2)), Path("bricks.png")],
    ids=["array", "texture", "image", "path"],
)
def test_an_asset_is_no_component(asset):
    world = new_world()
    with pytest.raises(TypeError, match=r"not a component.*Material\(texture"):
        world.spawn(Mesh.quad(), asset)
    assert not world.entities()


def test_components_inside_others_are_restored():
    class Torch(Component):
        fuel: Integer = Integer(9)

    @dataclass
    class Pack:
        torches: list
        camp: Transform

    world, pack = new_world(), Pack([Torch()], Transform())
    alarm = world.get(world.spawn(pack, Timer(1, Pack([], Transform()))), Timer).event
    start = world.snapshot()
    pack.torches[0].fuel, pack.camp.y = 1, 2
    alarm.torches.append(Torch())
    world.restore(start)
    assert (pack.torches[0].fuel, pack.camp.y, alarm.torches) == (9, 0, [])


def test_a_template_that_is_spawned_through_esper_stays_as_given():
    world, paint = new_world(), Material("blue")
    with world.active():
        world.get(esper.create_entity(paint, Mesh.cube()), Material).color = "red"
        assert world.get(esper.create_entity(paint, Mesh.cube()), Material).color == BLUE


def test_a_refused_spawn_leaves_no_entity():
    world = new_world()
    door = world.spawn(Transform())
    with pytest.raises(KeyError, match="no field"):
        world.spawn(Mesh.cube(), Tween(Transform, "hight", 1, target=door), name="opener")
    assert world.entities() == [door] and not world.alive("opener")


def test_a_system_that_adds_a_processor_through_esper_runs_once_in_that_step():
    class Idle(esper.Processor):
        def process(self, dt):
            pass

    def add_one(world, dt):
        ran.append(world.steps)
        if len(ran) < 3:
            esper.add_processor(Idle(), priority=1)

    world, ran = new_world(), []
    world.add_system(add_one)
    world.step(2)
    assert ran == [1, 2]
