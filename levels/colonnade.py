"""Columns on marble: from above their reflections fade toward the capitals, and at a low angle they return."""

import math

from tain import (
    Attenuated,
    Camera,
    DirectionalLight,
    Environment,
    Lesson,
    Material,
    Mesh,
    Mirror,
    OrbitControls,
    Spin,
    Transform,
    World,
    patterns,
)

SUNLIGHT = (-0.45, -0.8, -0.9)


def column(world: World, x: float, z: float) -> None:
    stone = Material(texture=patterns.marble("#f0e8d8", "#b0a088", size=256), roughness=0.6)
    for mesh, y in (
        (Mesh.box(1.1, 0.2, 1.1), 0.1),
        (Mesh.torus(0.42, 0.2, 24), 0.28),
        (Mesh.cylinder(0.36, 3.6, 24), 2),
        (Mesh.torus(0.42, 0.2, 24), 3.75),
        (Mesh.box(1.1, 0.22, 1.1), 3.95),
    ):
        world.spawn(mesh, stone, Transform((x, y, z)))


def setup(world: World) -> None:
    world.spawn(Camera(), Transform((10.5, 12.5, 6.5), look_at=(0, 0, -0.4)), OrbitControls(), Lesson(), name="camera")
    world.spawn(
        Environment(sky=patterns.sky("#18305c", "#a8b8d0", "#1c2430", sun=SUNLIGHT, clouds=0, hills=2), ambient=0.35),
        name="sky",
    )
    world.spawn(DirectionalLight(SUNLIGHT, "#fff0d8", 1.05), name="sun")

    marble = patterns.marble("#245044", "#d8e8d0", slabs=4, gloss=True, seed=5)
    world.spawn(Mesh.plane(18, 18), Material(texture=marble), Mirror(0.75), Attenuated(3.5), name="floor")
    for x in (-3, 3):
        for z in (-6, -2.5, 1, 4.5):
            column(world, x, z)
    world.spawn(
        Mesh.cube(1.2),
        Material("#e03828", roughness=0.4),
        Transform((0, 1.1, 0), rotation=(30, 0, 35)),
        Spin(45),
        name="cube",
    )


def update(world: World, dt: float) -> None:
    world.get("cube", Transform).z = 5 * math.sin(0.5 * world.time)
