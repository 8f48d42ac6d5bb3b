from props import die, flat, view

from tain import Attenuated, Mesh, Mirror, Transform


def setup(world):
    view(world, (0.57, 3.0, 7.16), (-0.59, 0.81, 0.65))
    world.spawn(Mesh.plane(9, 9), flat("#404040"), Mirror(reflectivity=1, tint="#ffe8d8"), Attenuated(1.1))
    world.spawn(
        Mesh.disc(2.93),
        flat("#4363d8", double_sided=True),
        Transform((-1.82, 1.72, -0.19), (-29.47, -30.29, 10.5)),
        Mirror(reflectivity=0.9, tint="#e8f0ff"),
    )
    world.spawn(
        Mesh.quad(5.91, 3.84),
        flat("#911eb4", double_sided=False),
        Transform((-1.06, 0.39, 0.73), (-17.09, 38.09, -15.59)),
        Mirror(reflectivity=0.7, tint="#e8f0ff"),
        Attenuated(2.26),
    )
    world.spawn(
        Mesh.disc(1.84),
        flat("#e6194b", double_sided=True),
        Transform((-1.05, 0.06, -1.1), (-11.47, -59.92, 25.46)),
        Mirror(reflectivity=0.9, tint="#ffe8d8"),
    )
    die(world, Transform((-1.55, 1.6, -1.61), (14.97, 72.67, 85.29), 0.62))
    die(world, Transform((-0.34, 0.64, -0.9), (55.55, 16.06, 10.75), 0.63))
    die(world, Transform((-1.34, 1.37, 1.28), (69.98, 43.21, 31.28), 0.62))
    die(world, Transform((-1.98, 1.48, -0.67), (28.75, 7.19, 40.33), 0.69))
    world.spawn(
        Mesh.quad(2.47, 1.5),
        flat("#911eb4", opacity=0.66, double_sided=True),
        Transform((-0.22, 1.2, 1), (0, 11.09, 0)),
    )
