"""Two portals on different walls. Something stands behind the far one, and something half through it."""

from props import die, flat, tiled_room, view

from tain import Mesh, Portal, Transform


def setup(world):
    view(world, (0.8, 1.8, 4), (-0.4, 1.3, -1))
    tiled_room(world, 12, (0, 6, 0))
    world.spawn(Mesh.quad(2.4, 2.8), Portal("blue"), Transform((-0.8, 1.5, -1), rotation=(0, 15, 0)), name="orange")
    world.spawn(Mesh.disc(1.3), Portal("orange"), Transform((3.5, 1.7, -3), rotation=(8, -50, 0)), name="blue")
    die(world, Transform((1.8, 1, -1.8), rotation=(0, 20, 0), scale=0.6))
    world.spawn(Mesh.cube(1.5), flat("#ffffff"), Transform((4.7, 1.5, -4)))
    world.spawn(Mesh.sphere(0.3), flat("#101010"), Transform((3.6, 2.3, -2.9)))
