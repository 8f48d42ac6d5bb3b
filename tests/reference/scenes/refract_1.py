from props import die, flat, tiled_room, view

from tain import Glass, Mesh, Mirror, Reflective, Transform, Water


def setup(world):
    view(world, (-1.46, 3.19, 5), (0, 1, 0), bounces=3)
    tiled_room(world, 14, (0, 5, 0), tiles=3)
    world.spawn(Mesh.plane(14, 14), Water("#cab9e9", waves=0), Transform((0, 0.5, 0)))
    world.spawn(
        Mesh.cube(1),
        flat("#c7dd01"),
        Reflective(0.88, "#d6d1ff"),
        Transform((-2.2, 1.55, 1.2), (-37.55, -37.96, 3.31), (1.19, 1.27, 0.86)),
    )
    world.spawn(
        Mesh.cube(1), Glass(1.81, "#d5dcb3"), Transform((-0.7, 0.95, 0.53), (20.88, 36.18, 34.12), (1.21, 1.38, 1.24))
    )
    world.spawn(
        Mesh.cube(1),
        flat("#973daa"),
        Reflective(0.96, "#f4eaf4"),
        Transform((0.8, 1.43, 0.51), (-15.73, 7.01, 30.6), (1.3, 1.13, 1.19)),
    )
    world.spawn(
        Mesh.cube(1), Glass(1.53, "#acc4dc"), Transform((2.3, 1.48, 0.83), (19.06, -33.08, 13.1), (-1.15, 0.82, 0.95))
    )
    world.spawn(
        Mesh.quad(2, 2),
        flat("#3753c9", opacity=0.4, double_sided=True),
        Transform((-0.52, 1.5, 2.6), (9.31, -1.23, -7.66)),
    )
    world.spawn(Mesh.quad(3, 3), flat("#c95756"), Mirror(0.8), Transform((0.01, 2.2, -3), (14.46, 8.12, 1.19)))
    die(world, Transform((1.44, 2.8, -0.54), (46.24, 85.72, 52.0), 0.6))
