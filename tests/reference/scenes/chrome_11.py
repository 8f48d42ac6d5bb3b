from props import die, flat, tiled_room, view

from tain import Mesh, Parent, Reflective, Transform


def setup(world):
    view(world, (-0.19, 2.34, 4.15), (0, 1.2, 0))
    tiled_room(world, 10, (0, 4, 0))
    frame = world.spawn(Transform((0, 1.2, 0), (-1.45, 6.84, -18.83), (-1.03, 1.3, -0.83)))
    world.spawn(
        Mesh.sphere(0.9),
        flat("#808080"),
        Transform(rotation=(5.67, 21.55, 35.62)),
        Parent(frame),
        Reflective(reflectivity=0.8, tint="#e0e0e0"),
    )
    die(world, Transform((-2.78, 1.19, 0.19), scale=0.5))
    die(world, Transform((2.67, 1.48, 0.95), scale=0.5))
