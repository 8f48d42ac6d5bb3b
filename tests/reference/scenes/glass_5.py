from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (0.98, 4.1, 7.59), (0.88, 0.74, 0.84))
    world.spawn(Mesh.plane(9, 9), flat("#404040"), Mirror(reflectivity=0.7, tint="#ffffff"))
    world.spawn(Mesh.quad(8, 4), flat("#808080"), Transform((0, 2, -2)), Mirror(reflectivity=1, tint="#ffffff"))
    world.spawn(Mesh.quad(2, 2), flat("#a0c0ff", opacity=0.5), Transform((-1.5, 1.2, -1)), Mirror(reflectivity=0.6))
    world.spawn(
        Mesh.quad(1.76, 1.5), flat("#4363d8", opacity=0.65, double_sided=True), Transform((0.8, 1.2, 1), (0, -11.6, 0))
    )
    world.spawn(
        Mesh.quad(1.56, 1.5), flat("#911eb4", opacity=0.39, double_sided=True), Transform((-0.8, 1.2, 2), (0, -7.52, 0))
    )
    world.spawn(
        Mesh.quad(1.14, 1.5), flat("#3cb44b", opacity=0.6, double_sided=True), Transform((0.83, 1.2, 3), (0, 7.97, 0))
    )
    die(world, Transform((0.47, 1.0, -1.47), (87.51, 0.48, 69.62), 0.88))
    die(world, Transform((-1.34, 0.5, -0.75), (17.9, 78.85, 56.32), 0.49))
    die(world, Transform((1.87, 0.55, 1.86), (34.49, 1.94, 37.34), 0.87))
