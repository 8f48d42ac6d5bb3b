"""A tilted round mirror, one cube sunk halfway into it and one hidden behind it."""

from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (1, 3, 6), (0, 0.6, 0))
    world.spawn(
        Mesh.disc(2.5),
        flat("#808080"),
        Transform(position=(0.3, 0.5, -0.4), rotation=(-50, 25, 0)),
        Mirror(tint="#d0e8ff"),
    )
    die(world, Transform(position=(0, 0.5, -0.1), rotation=(30, 20, 40), scale=1.3))
    die(world, Transform(position=(0.8, -0.6, -2), scale=1.2))
    die(world, Transform(position=(2, 1.2, 0.6), rotation=(0, 35, 0), scale=0.7))
