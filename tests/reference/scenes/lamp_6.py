"""Lamps whose light is thrown by mirrors, with things in its way."""

from props import view

from tain import Material, Mesh, Mirror, PointLight, Transform


def setup(world):
    view(world, (1.76, 6.47, 7.97), (0, 0.6, 0), bounces=3)
    world.spawn(PointLight("#ffffff", 6.0), Transform((0.98, 2.68, 0.92)))
    world.spawn(Mesh.plane(14, 12), Material("#a0a0a0"))
    world.spawn(Mesh.quad(12, 5), Material("#b0a090"), Transform((6.5, 2.5, 0), (0, -90, 0)))
    mirror = Mirror(0.76, "#a0ffc0", throws_light=True)
    world.spawn(Mesh.quad(6.36, 3.82), Material(), mirror, Transform((-0.51, 1.76, -3.5), (16.1, 14.8, 2.2)))
    mirror = Mirror(0.91, "#ffd090", throws_light=True)
    world.spawn(Mesh.quad(4.05, 2.5), Material(), mirror, Transform((-3.68, 1.28, -0.62), (-6.49, 96.5, 6.56)))
    world.spawn(Mesh.plane(4, 3), Material(), Mirror(throws_light=True), Transform((2.74, 0.02, 0.97)))
    world.spawn(Mesh.cube(0.90), Material("#60e060"), Transform((-0.83, 1.32, -1.17), (0, 53.0, 0)))
    world.spawn(Mesh.cube(0.45), Material("#e06060"), Transform((0.65, 0.76, 1.31), (0, 34.2, 0)))
    world.spawn(Mesh.cube(0.53), Material("#e06060"), Transform((1.67, 0.33, -1), (0, 81.4, 0)))
    world.spawn(Mesh.sphere(0.32), Material("#60e060"), Transform((-0.67, 0.52, 3), (0, 4.84, 0)))
    world.spawn(Mesh.sphere(0.50), Material("#e06060"), Transform((2.89, 0.72, 2.88), (0, 80.3, 0)))
