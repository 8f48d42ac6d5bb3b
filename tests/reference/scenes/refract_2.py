from props import die, flat, tiled_room, view

from tain import Attenuated, Glass, Mesh, Mirror, Reflective, Transform


def setup(world):
    view(world, (1.82, 3.4, 5), (0, 1, 0), bounces=3)
    tiled_room(world, 14, (0, 5, 0), tiles=3)
    world.spawn(Mesh.plane(8, 8), flat("#2e2bb8"), Mirror(0.82), Attenuated(3.21), Transform((0, -0.3, 0)))
    world.spawn(
        Mesh.cube(1),
        flat("#dcc9be"),
        Reflective(0.82, "#ecf4d6"),
        Transform((-2.2, 1.5, 1.11), (-10.88, 34.55, 32.62), (0.95, 0.93, 0.82)),
    )
    world.spawn(
        Mesh.cube(1), Glass(1.38, "#acbfac"), Transform((-0.7, 0.74, 0.03), (39.89, 13.96, -25.45), (1.34, 1.12, 1.14))
    )
    world.spawn(
        Mesh.cube(1),
        flat("#b5b9e4"),
        Reflective(0.66, "#e7eff7"),
        Transform((0.8, 0.85, -0.66), (-0.15, 1.23, 23.7), (-1.28, 1.24, 1.34)),
    )
    world.spawn(
        Mesh.cube(1), Glass(1.59, "#b2bffe"), Transform((2.3, 1.3, -1.0), (32.64, -18.55, 32.91), (-1.34, 1.08, 1.14))
    )
    world.spawn(
        Mesh.quad(2, 2),
        flat("#9e9bd0", opacity=0.4, double_sided=True),
        Transform((-0.75, 1.5, 2.6), (-11.69, 0.48, 17.37)),
    )
    world.spawn(Mesh.quad(3, 3), flat("#26ae04"), Mirror(0.8), Transform((1.63, 2.2, -3), (-9.26, 7.34, -13.24)))
    die(world, Transform((0.61, 2.8, -0.45), (20.4, 78.79, 9.56), 0.6))
