from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (-1.11, 3.18, 6.83), (-0.11, 0.41, 0.32))
    world.spawn(
        Mesh.disc(1.94),
        flat("#e6194b", double_sided=False),
        Transform((0.67, 1.9, -0.19), (-58.23, -39.15, 6.17)),
        Mirror(reflectivity=1, tint="#ffe8d8"),
    )
    world.spawn(
        Mesh.quad(4.39, 3.8),
        flat("#3cb44b", double_sided=False),
        Transform((1.13, 0.72, -0.74), (-53.12, -0.8, 1.0)),
        Mirror(reflectivity=1, tint="#e8f0ff"),
    )
    world.spawn(
        Mesh.quad(3.85, 2.25),
        flat("#911eb4", double_sided=False),
        Transform((0.09, 0.47, -1.54), (-35.66, -5.48, -26.06)),
        Mirror(reflectivity=0.7, tint="#ffffff"),
    )
    world.spawn(
        Mesh.disc(2.88),
        flat("#911eb4", double_sided=True),
        Transform((0.8, 0.25, 0.5), (-53.75, 21.61, 28.09)),
        Mirror(reflectivity=0.9, tint="#e8f0ff"),
    )
    world.spawn(
        Mesh.disc(2.48),
        flat("#ffe119", double_sided=True),
        Transform((-0.09, 1.34, 0.44), (-5.55, 46.2, -25.75)),
        Mirror(reflectivity=1, tint="#ffffff"),
    )
    die(world, Transform((-1.03, 0.91, -1.81), (75.89, 66.41, 4.34), 0.82))
    die(world, Transform((-0.43, 1.82, 0.77), (21.57, 52.39, 21.5), 0.52))
    die(world, Transform((-1.54, 1.35, -0.93), (36.63, 36.45, 79.53), 0.63))
    die(world, Transform((-0.96, 0.31, 0.83), (38.48, 22.98, 87.05), 0.59))
