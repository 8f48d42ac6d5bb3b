from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (-1.41, 2.03, 7.3), (-0.86, 0.54, -0.27), ortho_height=7)
    world.spawn(
        Mesh.disc(1.56),
        flat("#911eb4", double_sided=False),
        Transform((-0.33, 0.48, -0.35), (-55.27, 9.16, 26.85)),
        Mirror(reflectivity=0.7, tint="#ffffff"),
    )
    world.spawn(
        Mesh.quad(3.15, 2.66),
        flat("#f58231", double_sided=False),
        Transform((-0.84, 0.29, -1.65), (-35.32, 44.26, -19.16)),
        Mirror(reflectivity=0.9, tint="#ffffff"),
    )
    world.spawn(
        Mesh.quad(3.29, 4.14),
        flat("#3cb44b", double_sided=False),
        Transform((-0.01, 1.06, 0.33), (-22.75, 59.28, -8.31)),
        Mirror(reflectivity=1, tint="#ffe8d8"),
    )
    world.spawn(
        Mesh.disc(2.24),
        flat("#3cb44b", double_sided=False),
        Transform((0.92, 0.58, 0.94), (-50.55, -11.46, 15.43)),
        Mirror(reflectivity=1, tint="#e8f0ff"),
    )
    die(world, Transform((1.85, 0.34, 0.23), (71.02, 73.65, 30.61), 0.58))
    die(world, Transform((-0.01, 1.63, -1.72), (8.42, 24.29, 62.73), 0.43))
    die(world, Transform((0.92, 0.76, 0.31), (61.31, 40.11, 64.5), 0.84))
    die(world, Transform((-0.61, 1.89, -0.58), (54.98, 44.43, 19.64), 0.54))
