"""A lamp behind a screen lights the floor only by way of a mirror, with a shadow on each leg."""

from props import view

from tain import Material, Mesh, Mirror, PointLight, Transform


def setup(world):
    view(world, (1, 6, 8), (0, 0.3, 0))
    world.spawn(PointLight(intensity=40), Transform((-2.5, 3, -0.5)))
    world.spawn(Mesh.plane(12, 10), Material("#a0a0a0"))
    world.spawn(Mesh.cube(1), Material("#6080c0"), Transform((-1.7, 1.8, 0.6), scale=(0.1, 3.6, 4)))
    world.spawn(Mesh.quad(4, 2.2), Material(), Mirror(tint="#ffd090", throws_light=True), Transform((-0.4, 1.3, -3.5)))
    world.spawn(Mesh.cube(0.6), Material("#e06060"), Transform((1.6, 0.3, -1)))
    world.spawn(Mesh.sphere(0.12), Material("#60e060"), Transform((-2.1, 2.1, -2.2)))
