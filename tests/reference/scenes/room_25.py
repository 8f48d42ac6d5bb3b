from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (1.03, 1.32, 1.7), (0.55, 1.04, -1.05))
    world.spawn(Mesh.plane(5.51, 7.71), flat("#707070"), Mirror(reflectivity=1, tint="#e8f0ff"))
    world.spawn(
        Mesh.quad(5.51, 4),
        flat("#f58231"),
        Transform((0.0, 2, -3.855), (0, 0, 0)),
        Mirror(reflectivity=1, tint="#e8f0ff"),
    )
    world.spawn(
        Mesh.quad(5.51, 4),
        flat("#f58231"),
        Transform((0.0, 2, 3.855), (0, 180, 0)),
        Mirror(reflectivity=1, tint="#ffffff"),
    )
    world.spawn(
        Mesh.quad(7.71, 4),
        flat("#f58231"),
        Transform((-2.755, 2, 0.0), (0, 90, 0)),
        Mirror(reflectivity=0.9, tint="#ffe8d8"),
    )
    world.spawn(
        Mesh.quad(7.71, 4),
        flat("#42d4f4"),
        Transform((2.755, 2, 0.0), (0, -90, 0)),
        Mirror(reflectivity=0.9, tint="#ffffff"),
    )
    die(world, Transform((0.03, 1.14, 0.77), (75.02, 61.03, 54.05), 0.58))
    die(world, Transform((-0.29, 1.42, 0.24), (6.52, 36.31, 6.24), 0.72))
