from props import die, flat, tiled_room, view

from tain import Mesh, Mirror, Parent, Transform


def setup(world):
    view(world, (2.35, 4.38, 6.97), (-0.48, 0.0, 0.33))
    tiled_room(world, 20, (0, 5, 0))
    frame = world.spawn(Transform((0, 1.2, 0), (13.79, -5.16, 2.3), (-1.03, 0.96, 0.89)))
    world.spawn(
        Mesh.cube(1.8),
        flat("#42d4f4"),
        Transform((-1.4, 0, 0), (61.38, 17.37, 49.83)),
        Parent(frame),
        Mirror(reflectivity=0.9, tint="#ffe8d8"),
    )
    world.spawn(
        Mesh.cube(1.8),
        flat("#4363d8"),
        Transform((1.4, 0, 0), (59.66, 54.9, 7.93)),
        Parent(frame),
        Mirror(reflectivity=1, tint="#e8f0ff"),
    )
    die(world, Transform((-0.83, 0.94, -1.5), (62.97, 68.0, 63.07), 0.8))
    die(world, Transform((-2.41, 0.28, 2.42), (74.51, 82.14, 43.8), 0.82))
    die(world, Transform((-1.84, 1.24, 2.82), (80.32, 45.33, 82.47), 0.72))
