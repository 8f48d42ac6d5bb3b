"""A cube of six exact mirrors with small cubes in orbit, inside a room."""

from props import die, flat, tiled_room, view

from tain import Mesh, Mirror, Orbit, Spin, Transform

SHOT_AT = 1.0


def setup(world):
    view(world, (2, 2.5, 4.5), (0, 0, 0))
    tiled_room(world, 14, (0, 0, 0))
    world.spawn(
        Mesh.cube(2), flat("#808080"), Transform(rotation=(10, 0, 0)), Spin(speed=-15), Mirror(reflectivity=0.8)
    )
    for i in range(5):
        die(world, Transform(scale=0.5), Orbit(center=(0, -0.5, 0), radius=2.2, speed=30, phase=72 * i))
