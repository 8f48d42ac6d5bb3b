from props import die, flat, view

from tain import Attenuated, Mesh, Mirror, Transform


def setup(world):
    view(world, (3.65, 4.82, 6.11), (-0.83, 0.84, 0.47))
    world.spawn(Mesh.plane(9, 9), flat("#404040"), Mirror(reflectivity=0.9, tint="#ffe8d8"), Attenuated(1.75))
    world.spawn(
        Mesh.disc(2.52),
        flat("#f58231", double_sided=True),
        Transform((0.55, 1.61, 0.58), (-19.27, -17.91, 26.14)),
        Mirror(reflectivity=1, tint="#ffffff"),
        Attenuated(3.46),
    )
    world.spawn(
        Mesh.quad(5.72, 3.27),
        flat("#f58231", double_sided=False),
        Transform((0.24, 0.47, -1.93), (-33.99, -50.86, 0.61)),
        Mirror(reflectivity=0.7, tint="#ffffff"),
        Attenuated(5.19),
    )
    world.spawn(
        Mesh.disc(2.97),
        flat("#4363d8", double_sided=False),
        Transform((-1.36, 1.51, 0.15), (-23.09, 4.25, -0.6)),
        Mirror(reflectivity=0.7, tint="#e8f0ff"),
        Attenuated(5.6),
    )
    die(world, Transform((-0.6, 1.51, 0.23), (41.09, 59.3, 84.65), 0.81))
    die(world, Transform((1.34, 1.78, 0.47), (69.57, 43.18, 27.3), 0.8))
    die(world, Transform((1.32, 1.21, 0.03), (55.42, 36.6, 65.78), 0.64))
    die(world, Transform((-0.53, 1.43, 1.53), (70.59, 30.73, 0.76), 0.81))
    world.spawn(
        Mesh.quad(1.55, 1.5),
        flat("#f58231", opacity=0.56, double_sided=True),
        Transform((0.99, 1.2, 1), (0, -11.82, 0)),
    )
