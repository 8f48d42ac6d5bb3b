"""Frames that repeat are drawn from a recording, which must never outlast what it was made from."""

import numpy as np
import pytest

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Glass,
    Hidden,
    Material,
    Mesh,
    Mirror,
    PointLight,
    Reflective,
    Renderer,
    Spin,
    Transform,
    new_world,
)

SIZE = (96, 54)


def staged():
    world = new_world()
    world.spawn(Camera(), Transform((0, 4, 9), look_at=(0, 1, 0)), name="camera")
    world.spawn(Environment(background="navy"), name="air")
    world.spawn(DirectionalLight((-1, -3, -2), shadows=False))
    world.spawn(Mesh.plane(12, 12), Material(), Mirror(0.5), name="floor")
    world.spawn(Mesh.sphere(1, 8), Transform((-2, 1.5, 0)), Reflective(0.8, resolution=16), name="ball")
    world.spawn(Mesh.cube(1.5), Material("red"), Transform((2, 1.5, 0)), Spin(600), name="box")
    return world


def setting(name, kind, field, value):
    return lambda world: setattr(world.get(name, kind), field, value)


CHANGES = {
    "colour": setting("box", Material, "color", "lime"),
    "opacity": setting("box", Material, "opacity", 0.5),
    "background": setting("air", Environment, "background", "orange"),
    "mirror": setting("floor", Mirror, "reflectivity", 0.9),
    "chrome": setting("ball", Reflective, "tint", "gold"),
    "camera": setting("camera", Transform, "x", 1),
    "bounces": setting("camera", Camera, "bounces", 0),
    "out of sight": setting("box", Transform, "z", 12),
    "hidden": lambda world: world.add("box", Hidden()),
    "glass": lambda world: world.add("box", Glass()),
    "twin": lambda world: world.spawn(Mesh.cube(), Material("yellow"), Transform((0, 3, 0))),
    "lamp": lambda world: world.spawn(PointLight(shadows=False), Transform((0, 2, 2))),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_renderer_that_has_settled_draws_what_a_new_one_does(change):
    world = staged()
    with Renderer(SIZE, quality="full") as settled:
        for act in (lambda world: None, CHANGES[change]):
            act(world)
            for _ in range(4):
                world.step()
                settled.draw(world)
            with Renderer(SIZE, quality="full") as new:
                new.draw(world)
                assert np.array_equal(settled.read(), new.read())


def test_a_repeated_frame_counts_its_draws():
    world, counts = staged(), set()
    world.despawn("ball")
    with Renderer(SIZE, quality="full") as renderer:
        for _ in range(4):
            renderer.draw(world)
            counts.add((renderer.stats.draw_calls, renderer.stats.triangles))
    assert len(counts) == 1
    assert min(counts.pop()) > 0
