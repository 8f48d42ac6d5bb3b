"""A small half-matte chrome ball in a large room: a plain cubemap is enough here."""

from props import flat, tiled_room, view

from tain import Mesh, Reflective, Transform


def setup(world):
    view(world, (0.3, 0.2, 0.6), (0, 0, 0), near=0.05)
    tiled_room(world, 100, (0, 0, 0), tiles=2)
    world.spawn(Mesh.sphere(0.2), flat("#808080"), Transform(), Reflective(reflectivity=0.7))
