"""Still water: a pole bends where it enters, the deep end is darker, and the far end is mostly reflection."""

from props import PALETTE, die, flat, view

from tain import Mesh, Transform, Water


def setup(world):
    view(world, (0.5, 2.2, 6), (0, -0.3, 0))
    world.spawn(Mesh.plane(40, 40), Water(tint="#a0e0e8", waves=0))
    for i in range(36):
        x, z = 4 * (i % 6) - 10, 4 * (i // 6) - 14
        world.spawn(Mesh.cube(4), flat(PALETTE[2 * i % 9]), Transform((x, -3.6 + 0.1 * x, z)))
    world.spawn(Mesh.cube(1), flat("#ffffff"), Transform((-1, 0.2, 1.5), rotation=(0, 0, 35), scale=(0.3, 3, 0.3)))
    die(world, Transform((1.3, -0.05, 1.2), rotation=(20, 30, 0)))
    die(world, Transform((0, 1.6, -8), rotation=(0, 30, 0), scale=3))
