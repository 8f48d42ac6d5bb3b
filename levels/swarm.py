"""Twenty thousand cubes moved by a component and a system of the level's own, written on columns."""

import colorsys
import math

import numpy as np

from tain import (
    Camera,
    ColumnComponent,
    DirectionalLight,
    Environment,
    Material,
    Mesh,
    Mirror,
    OrbitControls,
    Spin,
    Transform,
    Vector,
    World,
)

COUNT = 20_000
CENTRE = (0, 9, 0)
PULL = 160  # metres a second squared, at one metre


class Velocity(ColumnComponent):
    """Its numbers live in one array for all entities, which `world.columns` lends out."""

    linear: Vector = Vector((0, 0, 0))


def setup(world: World) -> None:
    world.spawn(Camera(), Transform((0, 19, 44), look_at=(0, 4, 0)), OrbitControls(), name="camera")
    world.spawn(Environment(background="#0c1020", ambient=0.4))
    world.spawn(DirectionalLight((-0.4, -1, -0.6), shadows=False))
    world.spawn(Mesh.plane(60, 60), Material("#181c2c"), Mirror(0.3), name="floor")
    world.spawn(Mesh.sphere(2, 32), Material("#fff0c0", unlit=True), Transform(CENTRE), name="star")

    for _ in range(COUNT):
        radius = world.random.triangular(4, 22, 8)
        angle = world.random.gauss(0.35 * radius, 0.45) + world.random.choice([0, math.pi])  # two spiral arms
        x, z, speed = math.cos(angle), math.sin(angle), math.sqrt(PULL / radius)
        world.spawn(
            Mesh.cube(0.16),
            Material(colorsys.hsv_to_rgb((1.15 - radius / 30) % 1, 0.7, 1)),
            Transform((radius * x, CENTRE[1] + world.random.gauss(0, 0.3) + 0.15 * radius * x, radius * z)),
            Velocity((-speed * z, 0, speed * x)),
            Spin(120, axis=(x, 1, z)),
        )


def update(world: World, dt: float) -> None:
    with world.columns(Transform, Velocity) as (transforms, velocities):
        inward = CENTRE - transforms.position
        velocities.linear += inward * (PULL * dt / np.linalg.norm(inward, axis=1, keepdims=True) ** 3)
        transforms.position += velocities.linear * dt
