from props import die, flat, tiled_room, view

from tain import Mesh, Parent, Reflective, Transform


def setup(world):
    view(world, (-1.05, 2.32, 3.76), (0, 1.2, 0))
    tiled_room(world, 10, (0, 4, 0))
    frame = world.spawn(Transform((0, 1.2, 0), (-14.44, -15.94, 29.74), (-1.12, -1.11, 0.71)))
    world.spawn(
        Mesh.sphere(0.9),
        flat("#808080"),
        Transform(rotation=(15.89, 34.44, 9.28)),
        Parent(frame),
        Reflective(reflectivity=0.8, tint="#e0e0e0"),
    )
    die(world, Transform((-2.49, 1.85, 0.17), scale=0.5))
    die(world, Transform((2.41, 1.55, -0.52), scale=0.5))
