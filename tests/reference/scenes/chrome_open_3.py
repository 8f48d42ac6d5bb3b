from props import PALETTE, flat, view

from tain import (
    Mesh,
    Orbit,
    Reflective,
    Transform,
)


def yard(world, s=1):
    for i in range(25):
        world.spawn(
            Mesh.plane(2 * s, 2 * s),
            flat(PALETTE[2 * i % 9]),
            Transform(position=(2 * s * (i % 5 - 2), 0, 2 * s * (i // 5 - 2))),
        )


def setup(world):
    view(world, (-1.88, 2.94, 3.6), (0, 1, 0))
    yard(world)
    world.spawn(
        Mesh.cube(1.5),
        flat("#808080"),
        Transform(position=(0, 1.17, 0), rotation=(4, 79, 0), scale=(1, 1, 1)),
        Reflective(tint="#e0e0e0"),
    )
    for i in range(5):
        world.spawn(
            Mesh.cube(1),
            flat(PALETTE[i]),
            Transform(scale=(0.7, 3, 0.7)),
            Orbit(center=(0, 1.51, 0), radius=2.58, phase=52.0 * i - 40),
        )
