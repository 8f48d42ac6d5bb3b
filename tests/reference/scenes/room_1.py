from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (0.79, 1.38, 1.4), (-0.2, 1.65, -1.21))
    world.spawn(Mesh.plane(4.54, 7.39), flat("#707070"))
    world.spawn(
        Mesh.quad(4.54, 4),
        flat("#42d4f4"),
        Transform((0.0, 2, -3.695), (0, 0, 0)),
        Mirror(reflectivity=0.7, tint="#e8f0ff"),
    )
    world.spawn(
        Mesh.quad(4.54, 4),
        flat("#f58231"),
        Transform((0.0, 2, 3.695), (0, 180, 0)),
        Mirror(reflectivity=0.7, tint="#ffffff"),
    )
    world.spawn(
        Mesh.quad(7.39, 4),
        flat("#ffe119"),
        Transform((-2.27, 2, 0.0), (0, 90, 0)),
        Mirror(reflectivity=1, tint="#ffe8d8"),
    )
    world.spawn(
        Mesh.quad(7.39, 4),
        flat("#f58231"),
        Transform((2.27, 2, 0.0), (0, -90, 0)),
        Mirror(reflectivity=0.9, tint="#ffffff"),
    )
    die(world, Transform((-0.94, 0.25, 0.08), (84.52, 34.31, 19.49), 0.61))
    die(world, Transform((-0.94, 0.6, -0.12), (44.62, 20.98, 20.78), 0.51))
