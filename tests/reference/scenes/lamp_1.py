"""Lamps whose light is thrown by mirrors, with things in its way."""

from props import view

from tain import Material, Mesh, Mirror, PointLight, Portal, Transform


def setup(world):
    view(world, (-2.19, 6.54, 8.53), (0, 0.6, 0), bounces=3)
    world.spawn(PointLight("#ffffff", 11.0), Transform((-0.3, 3.13, 1.05)))
    world.spawn(Mesh.plane(14, 12), Material("#a0a0a0"))
    world.spawn(Mesh.quad(12, 5), Material("#b0a090"), Transform((6.5, 2.5, 0), (0, -90, 0)))
    mirror = Mirror(0.88, "#ffffff", throws_light=True)
    world.spawn(Mesh.quad(5.84, 3.39), Material(), mirror, Transform((-0.04, 1.92, -4.03), (-6.99, -18.4, 0.83)))
    world.spawn(Mesh.quad(2, 2), Portal("exit"), Transform((-3, 1.1, 2.5), (0, 20, 0)))
    world.spawn(Transform((1, 3, 5), (30, 180, 0)), name="exit")
    world.spawn(Mesh.cube(0.96), Material("#60a0e0"), Transform((1.36, 1.2, 1.58), (0, 84.5, 0)))
    world.spawn(Mesh.cube(0.73), Material("#60a0e0"), Transform((2.71, 1.88, -0.5), (0, 82.5, 0)))
    world.spawn(Mesh.sphere(0.24), Material("#e06060"), Transform((1.46, 1.82, 2.84), (0, 45.1, 0)))
    world.spawn(Mesh.cube(0.98), Material("#60a0e0"), Transform((-1.3, 1.95, -0), (0, 84.7, 0)))
    world.spawn(Mesh.sphere(0.54), Material("#e06060"), Transform((1.46, 0.99, 0.99), (0, 33.0, 0)))
