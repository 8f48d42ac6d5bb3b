"""A renderer that has followed a world through any changes draws what a new one does, and redoes little."""

import random

import numpy as np
import pytest

from tain import (
    Camera,
    DirectionalLight,
    Hidden,
    Material,
    Mesh,
    Mirror,
    Parent,
    PointLight,
    Reflective,
    Renderer,
    Transform,
    new_world,
)

SIZE = (96, 54)
COLORS = ("red", "lime", "blue", "yellow")


def staged(offset=0.0, shadows=True):
    world = new_world()
    world.spawn(Camera(), Transform((offset, 14, 22), look_at=(offset, 0, 0)), name="camera")
    world.spawn(DirectionalLight((-1, -3, -2), shadows=shadows), name="sun")
    world.spawn(Mesh.plane(30, 30), Transform((offset, 0, 0)), Mirror(0.3), name="floor")
    return world


def change_something(world, dice, offset):
    def place():
        return offset + dice.uniform(-10, 10), dice.uniform(0.5, 6), dice.uniform(-10, 10)

    def shape():
        return dice.choice((Mesh.cube(dice.uniform(0.5, 2)), Mesh.cube(), Mesh.sphere(0.7, dice.choice((5, 6, 7)))))

    def paint():
        return Material(dice.choice(COLORS), opacity=dice.choice((1, 1, 1, 0.5)))

    things = [entity for entity in world.entities() if world.name(entity) is None]
    action = dice.randrange(12) if things else 0
    if action < 3:
        for _ in range(dice.choice((1, 1, 12))):
            world.spawn(shape(), paint(), Transform(place()))
        return
    thing = dice.choice(things)
    body = world.get(thing, Transform)
    if action < 5:
        world.despawn(thing)
    elif action == 5:
        world.add(thing, dice.choice((shape, paint))())
    elif action == 6:
        world.get(thing, Material).color = dice.choice(COLORS)
    elif action == 7:
        world.remove(thing, Hidden) if world.has(thing, Hidden) else world.add(thing, Hidden())
    elif action == 8:
        body.scale = body.scale * (-1, 1, 1)
    elif action == 9:
        world.spawn(shape(), paint(), Transform((0, 1.3, 0.4)), Parent(thing))
    elif action == 10:
        world.get("camera", Camera).hides = thing
    elif not world.has(thing, Parent):
        body.position = place()


def afresh(world):
    with Renderer(SIZE) as renderer:
        renderer.draw(world)
        return renderer.read()


@pytest.mark.parametrize("offset", [0.0, 3000.0])
def test_any_changes_leave_the_picture_of_a_new_renderer(offset):
    world, dice, saved = staged(offset), random.Random(offset), None
    with Renderer(SIZE) as renderer:
        for turn in range(1, 121):
            for _ in range(dice.choice((1, 1, 4))):
                change_something(world, dice, offset)
            if turn % 50 == 20:
                saved = world.snapshot()
            elif turn % 50 == 45:
                world.restore(saved)
            renderer.draw(world)
            if turn % 20 == 0:
                assert np.array_equal(renderer.read(), afresh(world)), turn


def test_a_large_batch_loses_hides_and_regains_old_members():
    world, dice = staged(offset=600.0, shadows=False), random.Random(2)
    tiles = [
        world.spawn(Mesh.cube(0.25), Material(COLORS[i % 4]), Transform((590 + i % 60 / 3, 1, i // 60 / 3 - 10)))
        for i in range(3600)
    ]
    with Renderer(SIZE) as renderer:
        for turn in range(1, 41):
            for _ in range(30):
                world.despawn(tiles.pop(dice.randrange(len(tiles))))
                tile = dice.choice(tiles)
                world.remove(tile, Hidden) if world.has(tile, Hidden) else world.add(tile, Hidden())
            world.get(dice.choice(tiles), Transform).y += 2.1
            for _ in range(dice.choice((0, 5, 60))):
                place = (dice.uniform(590, 610), dice.uniform(2, 8), dice.uniform(-9, 9))
                tiles.append(world.spawn(Mesh.cube(0.4), Material("white"), Transform(place)))
            world.add("sun", Mesh.line([(590, 3, 0), (610, turn / 5, 0)], 0.3))
            renderer.draw(world)
            if turn % 20 == 0:
                assert np.array_equal(renderer.read(), afresh(world)), turn


def test_what_comes_and_goes_redraws_only_the_maps_and_faces_that_see_it():
    world = new_world()
    world.spawn(Camera(), Transform((0, 0, 6)))
    world.spawn(PointLight())
    world.spawn(Mesh.sphere(0.3), Transform((0, 0, 0.6)), Reflective(roughness=0.2))
    first = world.spawn(Mesh.cube(), Transform((9, 0, 0)))
    world.spawn(Mesh.cube(), Transform((-9, 0, 0)))
    with Renderer(SIZE, quality="full") as renderer:
        renderer.draw(world)
        for shape in (Mesh.cube(), Mesh.cone()) * 8:
            world.spawn(shape, Transform((9, 0, 0.1)))
            renderer.draw(world)
            assert renderer.stats.shadow_maps == 1
        world.despawn(first)
        renderer.draw(world)
        assert renderer.stats.shadow_maps == 1
        world.add(world.entities()[1], PointLight(shadows=False))
        renderer.draw(world)
        world.spawn(Mesh.cube(), Transform((0, 9, 0)))
        renderer.draw(world)
        assert renderer.stats.cube_faces == 1
