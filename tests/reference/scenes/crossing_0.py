from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (2.76, 4.15, 6.84), (-0.48, 0.51, -0.19))
    world.spawn(
        Mesh.quad(5.9, 3.07),
        flat("#911eb4", double_sided=False),
        Transform((0.02, 0.56, 0.27), (-10.53, -34.93, 24.58)),
        Mirror(reflectivity=0.9, tint="#ffffff"),
    )
    world.spawn(
        Mesh.disc(2.78),
        flat("#4363d8", double_sided=False),
        Transform((-0.11, 0.2, -0.7), (-11.13, 57.82, 28.0)),
        Mirror(reflectivity=0.9, tint="#ffe8d8"),
    )
    world.spawn(
        Mesh.quad(3.19, 4.76),
        flat("#42d4f4", double_sided=True),
        Transform((0.88, 0.8, 0.47), (-6.55, -69.84, -0.39)),
        Mirror(reflectivity=0.9, tint="#ffe8d8"),
    )
    world.spawn(
        Mesh.quad(5.11, 2.19),
        flat("#f58231", double_sided=False),
        Transform((-1.05, 1.94, 0.41), (-24.16, -58.74, -10.8)),
        Mirror(reflectivity=1, tint="#e8f0ff"),
    )
    world.spawn(
        Mesh.disc(1.69),
        flat("#f58231", double_sided=False),
        Transform((1.26, 1.08, 0.89), (-11.75, 12.27, -3.3)),
        Mirror(reflectivity=1, tint="#e8f0ff"),
    )
    die(world, Transform((-0.84, 0.54, -1.25), (55.15, 59.1, 42.89), 0.44))
    die(world, Transform((1.03, 1.78, 1.69), (75.82, 80.84, 83.08), 0.67))
    die(world, Transform((-0.43, 1.47, -0.9), (73.05, 76.45, 80.55), 0.69))
    die(world, Transform((1.8, 1.24, -0.2), (59.42, 89.66, 82.52), 0.8))
