"""A chrome ball among pillars on an open patchwork floor: no box describes this place."""

from props import PALETTE, flat, view

from tain import Mesh, Orbit, Reflective, Transform


def setup(world):
    view(world, (0.6, 1.9, 3.3), (0, 1.1, 0))
    for i in range(25):
        world.spawn(
            Mesh.plane(2, 2), flat(PALETTE[2 * i % 9]), Transform(position=(2 * (i % 5 - 2), 0, 2 * (i // 5 - 2)))
        )
    for i in range(6):
        world.spawn(
            Mesh.cube(1),
            flat(PALETTE[i]),
            Transform(scale=(1, 3, 1)),
            Orbit(center=(0, 1.51, 0), radius=2.3, phase=60 * i + 10),
        )
    world.spawn(Mesh.sphere(1), flat("#808080"), Transform(position=(0, 1.1, 0)), Reflective(tint="#e0e0e0"))
