from props import die, flat, tiled_room, view

from tain import Glass, Mesh, Portal, Reflective, Transform, Water


def setup(world):
    view(world, (-1.05, 2.59, 5), (0, 1, 0), bounces=5)
    tiled_room(world, 14, (0, 5, 0), tiles=3)
    world.spawn(Mesh.plane(14, 14), Water("#f7e6fa", waves=0), Transform((0, 0.43, 0)))
    world.spawn(
        Mesh.sphere(0.7, 32),
        flat("#f0f3cb"),
        Reflective(0.86, "#c7d1c7"),
        Transform((-2.2, 1.47, 0.07), (19.3, 13.71, -34.88), (1.35, 1.08, 1.13)),
    )
    world.spawn(
        Mesh.sphere(0.7, 32),
        Glass(1.68, "#c7f1fa"),
        Transform((-0.7, 1.52, -0.32), (24.07, -4.43, 34.85), (-0.98, 0.82, 1.32)),
    )
    world.spawn(
        Mesh.cube(1),
        flat("#9ad7c5"),
        Reflective(0.83, "#f8fee8"),
        Transform((0.8, 1.18, 1.21), (14.56, 34.32, 28.51), (-0.86, 0.88, 0.93)),
    )
    world.spawn(
        Mesh.sphere(0.7, 32),
        Glass(1.77, "#b1e7df"),
        Transform((2.3, 0.87, -1.13), (-1.44, 11.1, -1.32), (1.22, 1.0, 1.13)),
    )
    world.spawn(
        Mesh.quad(2, 2),
        flat("#b022d2", opacity=0.4, double_sided=True),
        Transform((1.59, 1.5, 2.6), (-19.19, -2.91, -3.39)),
    )
    world.spawn(Mesh.quad(3, 3), Portal("exit"), Transform((-1.52, 2.2, -3), (3.15, 7.85, -3.67)))
    world.spawn(Transform((5, 2.5, 0), (0, -90, 0), 0.8), name="exit")
    die(world, Transform((0.35, 2.8, 0.1), (82.97, 25.12, 21.24), 0.6))
