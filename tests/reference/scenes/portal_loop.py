"""Portals that face each other, one smaller and rolled, so that each image shrinks and turns."""

from props import die, flat, tiled_room, view

from tain import Mesh, Portal, Transform


def setup(world):
    view(world, (0.3, 2.1, 2), (0, 2, -2), bounces=6)
    tiled_room(world, 10, (0, 4, 0))
    world.spawn(Mesh.quad(3, 2.6), flat("#202020"), Portal("back"), Transform((0, 2, -2)), name="ahead")
    pose = Transform((0, 2, 2.6), rotation=(0, 180, 12), scale=1.3)
    world.spawn(Mesh.quad(3, 2.6), flat("#202020"), Portal("ahead"), pose, name="back")
    die(world, Transform((-0.9, 1.4, -0.8), rotation=(10, 25, 0), scale=0.5))
