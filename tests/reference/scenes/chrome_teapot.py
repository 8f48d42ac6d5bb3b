"""A chrome teapot and a floor mirror, each seen in the other."""

from props import die, flat, tiled_room, view

from tain import Mesh, Mirror, Reflective, Transform


def setup(world):
    view(world, (0.8, 2, 4), (0, 0.5, 0))
    tiled_room(world, 10, (0, 4.9, 0))
    world.spawn(Mesh.plane(5, 5), flat("#404040"), Mirror(reflectivity=0.6))
    world.spawn(Mesh.teapot(1.4), flat("#808080"), Transform(position=(0, 0.1, 0)), Reflective(tint="#e0e0e0"))
    die(world, Transform(position=(1.5, 0.5, 1.2), rotation=(0, 30, 0), scale=0.5))
