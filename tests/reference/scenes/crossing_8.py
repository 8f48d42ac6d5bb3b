from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (-2.19, 4.87, 6.25), (0.41, 0.09, -0.51))
    world.spawn(
        Mesh.disc(2.23),
        flat("#ffe119", double_sided=False),
        Transform((-0.02, 0.38, 0.49), (-52.83, -37.21, -28.8)),
        Mirror(reflectivity=0.7, tint="#e8f0ff"),
    )
    world.spawn(
        Mesh.quad(5.18, 3.99),
        flat("#911eb4", double_sided=False),
        Transform((-0.45, 1.66, -1.68), (-55.36, -37.18, -24.84)),
        Mirror(reflectivity=1, tint="#ffffff"),
    )
    world.spawn(
        Mesh.quad(4.82, 3.62),
        flat("#42d4f4", double_sided=False),
        Transform((-1.41, 1.72, -0.63), (-13.25, -7.68, 3.44)),
        Mirror(reflectivity=1, tint="#ffffff"),
    )
    world.spawn(
        Mesh.disc(2.54),
        flat("#f58231", double_sided=False),
        Transform((1.8, 1.69, -0.49), (-44.19, -48.98, 1.72)),
        Mirror(reflectivity=1, tint="#ffe8d8"),
    )
    die(world, Transform((-0.62, 1.83, -0.82), (19.78, 3.03, 22.93), 0.55))
    die(world, Transform((0.82, 0.95, 0.63), (10.46, 83.93, 76.69), 0.41))
    die(world, Transform((1.89, 0.49, -1.53), (71.68, 34.24, 75.28), 0.68))
    die(world, Transform((1.62, 0.45, 0.26), (36.64, 7.21, 6.3), 0.76))
