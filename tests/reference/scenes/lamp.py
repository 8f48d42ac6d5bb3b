"""A point light and its shadows, seen straight and in a wall mirror."""

from props import view

from tain import Material, Mesh, Mirror, PointLight, Transform


def setup(world):
    view(world, (3, 4, 7), (0, 0.8, -1))
    world.spawn(PointLight(color="#ffe8c0", intensity=6), Transform(position=(-1, 3, 0)))
    world.spawn(Mesh.plane(8, 6), Material(color="#c0c0c0"))
    world.spawn(Mesh.quad(8, 4), Material(), Transform(position=(0, 2, -3)), Mirror())
    world.spawn(Mesh.cube(1.2), Material(color="#e06060"), Transform(position=(0.8, 0.6, -1), rotation=(0, 25, 0)))
    world.spawn(Mesh.sphere(0.6), Material(color="#60a0e0"), Transform(position=(-2, 0.9, 1)))
