"""Sixteen chrome balls in one another, on a mirror."""

from props import PALETTE, flat, tiled_room, view

from tain import Mesh, Mirror, Reflective, Transform


def setup(world):
    view(world, (0.6, 2.6, 4.4), (0, 0.2, 0))
    tiled_room(world, 12, (0, 5.9, 0), tiles=2)
    world.spawn(Mesh.plane(6, 6), flat("#404040"), Mirror(0.4))
    for i in range(16):
        at = (i % 4 * 1.15 - 1.7, 0.52, i // 4 * 1.15 - 1.7)
        world.spawn(Mesh.sphere(0.5, 32), flat(PALETTE[i % 9]), Reflective(0.85), Transform(at))
