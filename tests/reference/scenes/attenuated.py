"""Columns whose reflections fade toward their tops, the more the steeper the view."""

from props import PALETTE, flat, view

from tain import Attenuated, Mesh, Mirror, Transform


def setup(world):
    view(world, (2, 9, 9), (0, 0, 0))
    world.spawn(Mesh.plane(14, 14), flat("#303030"), Mirror(reflectivity=0.9), Attenuated(distance=3))
    for i, color in enumerate(PALETTE[:6]):
        at = (3.2 * (i % 3 - 1), 2, 4 * (i // 3) - 3)
        world.spawn(Mesh.cube(1), flat(color), Transform(position=at, scale=(0.9, 4, 0.9)))
