"""A mirror and a cube under a parent that flips, stretches and shears them."""

from props import die, flat, view

from tain import Mesh, Mirror, Parent, Transform


def setup(world):
    view(world, (-2.5, 2, 4), (0, 0.9, -0.5))
    frame = world.spawn(Transform(rotation=(0, 10, 0), scale=(-1.6, 1, 0.6)))
    world.spawn(
        Mesh.quad(4, 3),
        flat("#ffffff"),
        Transform(position=(0, 1, -2), rotation=(-8, 10, 0)),
        Mirror(tint="#e0e0e0"),
        Parent(frame),
    )
    die(world, Transform(position=(0.5, 0.8, 0.5), rotation=(20, 20, 0)), Parent(frame))
