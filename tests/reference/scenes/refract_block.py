"""A tinted block with a die cast in it, on a mirror: total internal reflection, and colour that deepens with length."""

from props import die, flat, tiled_room, view

from tain import Glass, Mesh, Mirror, Transform


def setup(world):
    view(world, (2.2, 2.6, 3.6), (0, 0.5, 0))
    tiled_room(world, 12, (0, 5.9, 0), tiles=3)
    world.spawn(Mesh.plane(5, 5), flat("#404040"), Mirror(0.6))
    world.spawn(Mesh.cube(1), Glass(tint="#c8e8ff"), Transform((0, 0.75, 0), scale=(2.2, 1.3, 1.4)))
    die(world, Transform((0.2, 0.75, 0), rotation=(15, 30, 0), scale=0.5))
