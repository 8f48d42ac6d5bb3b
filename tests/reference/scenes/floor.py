"""A cube over a 70% opaque floor: its reflection must stop at the floor's edge."""

from props import die, flat, view

from tain import Mesh, Mirror, Spin, Transform

SHOT_AT = 0.5


def setup(world):
    view(world, (5, 13, 27), (0, 3, 0))
    world.spawn(Mesh.plane(20, 20), flat("#606060"), Mirror(reflectivity=0.3))
    die(world, Transform(position=(0, 7, 0), rotation=(20, 0, 10), scale=7), Spin(speed=70))
