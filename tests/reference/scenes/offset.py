"""A cabinet door: the mirror's surface lies well away from its entity's origin."""

from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (3.5, 2, 4), (0, 1, 0))
    door = Mesh([(0, 0, 0.5), (3, 0, -0.5), (3, 2.5, -0.5), (0, 2.5, 0.5)], [(0, 1, 2), (0, 2, 3)])
    world.spawn(door, flat("#ffffff"), Transform(position=(-1.5, 0, -0.8), rotation=(0, 5, 0)), Mirror(tint="#d8d8d8"))
    die(world, Transform(position=(0.2, 0.7, 0.6), rotation=(10, 50, 20), scale=0.8))
