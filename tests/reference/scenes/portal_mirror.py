"""A portal in a floor mirror and mirrors through the portal: handedness flips with mirrors only."""

from props import die, flat, tiled_room, view

from tain import Mesh, Mirror, Portal, Transform


def setup(world):
    view(world, (-1, 2.4, 5), (0, 0.6, 0))
    tiled_room(world, 14, (0, 6.9, 0))
    world.spawn(Mesh.plane(9, 9), flat("#303030"), Mirror(0.7))
    world.spawn(Mesh.quad(3, 2.2), Portal("exit"), Transform((0, 1.2, -1)))
    world.spawn(Transform((4, 1.6, 1), rotation=(0, -90, 0)), name="exit")
    world.spawn(Mesh.quad(3, 3), flat("#303030"), Mirror(0.9), Transform((-3, 1.5, 0.5), rotation=(0, 70, 0)))
    die(world, Transform((1.9, 0.7, 1.3), rotation=(0, 30, 0), scale=0.7))
