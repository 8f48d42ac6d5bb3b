"""A glass ball turns the room upside down, and a second one is seen through it."""

from props import die, tiled_room, view

from tain import Glass, Mesh, Transform


def setup(world):
    view(world, (0.4, 1.6, 3.6), (0, 1.2, 0))
    tiled_room(world, 10, (0, 5, 0), tiles=3)
    world.spawn(Mesh.sphere(1.1), Glass(), Transform((-0.4, 1.2, 0)))
    world.spawn(Mesh.sphere(0.7), Glass(1.2, tint="#c0ffd0"), Transform((1.3, 0.9, -1.4)))
    die(world, Transform((-1, 0.6, -2.4), rotation=(0, 30, 0)))
