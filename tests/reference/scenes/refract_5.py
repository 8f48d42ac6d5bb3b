from props import die, flat, tiled_room, view

from tain import Glass, Mesh, Mirror, Reflective, Transform, Water


def setup(world):
    view(world, (0.49, 2.98, 5), (0, 1, 0), bounces=8, ortho_height=5)
    tiled_room(world, 14, (0, 5, 0), tiles=3)
    world.spawn(Mesh.plane(14, 14), Water("#fdedad", waves=0), Transform((0, 0.54, 0)))
    world.spawn(
        Mesh.sphere(0.7, 32),
        flat("#7ec234"),
        Reflective(0.83, "#b5cfe8"),
        Transform((-2.2, 0.88, 1.25), (21.26, -27.23, 23.77), (-1.19, 1.34, 0.87)),
    )
    world.spawn(
        Mesh.sphere(0.7, 32),
        Glass(1.37, "#b1abab"),
        Transform((-0.7, 0.89, 1.38), (3.14, 14.23, -23.62), (1.17, 1.07, 0.88)),
    )
    world.spawn(
        Mesh.sphere(0.7, 32),
        flat("#d4544a"),
        Reflective(0.71, "#dedaff"),
        Transform((0.8, 0.6, 0.53), (-12.97, -15.2, 25.48), (-1.38, 1.34, 0.98)),
    )
    world.spawn(
        Mesh.cube(1), Glass(1.25, "#98f5c3"), Transform((2.3, 1.44, -1.45), (23.02, -10.71, 6.28), (1.22, 0.91, 1.08))
    )
    world.spawn(
        Mesh.quad(2, 2),
        flat("#04e717", opacity=0.4, double_sided=True),
        Transform((0.83, 1.5, 2.6), (4.95, 18.18, -15.24)),
    )
    world.spawn(Mesh.quad(3, 3), flat("#7decb0"), Mirror(0.8), Transform((0.05, 2.2, -3), (11.78, -7.47, -1.11)))
    die(world, Transform((0.36, 2.8, 0.56), (33.06, 26.63, 38.97), 0.6))
