from props import die, flat, tiled_room, view

from tain import Attenuated, Glass, Mesh, Mirror, Portal, Reflective, Transform


def setup(world):
    view(world, (1.17, 3.14, 5), (0, 1, 0), bounces=5)
    tiled_room(world, 14, (0, 5, 0), tiles=3)
    world.spawn(Mesh.plane(8, 8), flat("#851200"), Mirror(0.47), Attenuated(2.76), Transform((0, -0.3, 0)))
    world.spawn(
        Mesh.cube(1),
        flat("#d33062"),
        Reflective(0.83, "#d5bfea"),
        Transform((-2.2, 0.94, -1.22), (24.02, 24.38, -4.38), (0.99, 0.81, 1.09)),
    )
    world.spawn(
        Mesh.sphere(0.7, 32),
        Glass(1.96, "#e1afff"),
        Transform((-0.7, 1.26, -0.42), (34.62, 32.76, 1.17), (1.25, 1.22, 1.28)),
    )
    world.spawn(
        Mesh.sphere(0.7, 32),
        flat("#3d2d65"),
        Reflective(0.65, "#d6dbcd"),
        Transform((0.8, 0.98, -0.83), (7.79, 26.72, 30.08), (-1.18, 0.95, 1.06)),
    )
    world.spawn(
        Mesh.sphere(0.7, 32),
        Glass(1.5, "#d9c7bb"),
        Transform((2.3, 0.73, 1.5), (-35.69, -6.17, 19.71), (-0.91, 0.9, 1.19)),
    )
    world.spawn(
        Mesh.quad(2, 2),
        flat("#cb31e1", opacity=0.4, double_sided=True),
        Transform((-1.02, 1.5, 2.6), (19.17, 15.69, 6.81)),
    )
    world.spawn(Mesh.quad(3, 3), Portal("exit"), Transform((1.56, 2.2, -3), (-1.58, 9.94, 8.88)))
    world.spawn(Transform((5, 2.5, 0), (0, -90, 0), 0.8), name="exit")
    die(world, Transform((0.07, 2.8, -0.06), (63.51, 36.82, 7.73), 0.6))
