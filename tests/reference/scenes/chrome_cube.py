"""Flat faces under a cubemap, where a lookup by direction alone is most wrong."""

from props import die, flat, tiled_room, view

from tain import Mesh, Reflective, Transform


def setup(world):
    view(world, (2, 2.5, 3.6), (0, 0, 0))
    tiled_room(world, 10, (0, 0, 0), tiles=5)
    world.spawn(Mesh.cube(2), flat("#808080"), Transform(rotation=(10, -15, 0)), Reflective(tint="#e0e0e0"))
    die(world, Transform(position=(2.4, -0.6, -0.3), scale=0.6))
    die(world, Transform(position=(-1.6, -0.6, 2), scale=0.6))
