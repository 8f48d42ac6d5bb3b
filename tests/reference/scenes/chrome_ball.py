"""A chrome ball near the floor of a small room, cubes in close orbit."""

from props import die, flat, tiled_room, view

from tain import Mesh, Orbit, Reflective, Transform

SHOT_AT = 1.0


def setup(world):
    view(world, (1, 2, 3.4), (0, 1.2, 0))
    tiled_room(world, 8, (0, 4, 0))
    world.spawn(Mesh.sphere(1), flat("#808080"), Transform(position=(0, 1.2, 0)), Reflective(tint="#e0e0e0"))
    for i in range(4):
        die(world, Transform(scale=0.5), Orbit(center=(0, 1, 0), radius=1.9, speed=20, phase=90 * i + 5))
