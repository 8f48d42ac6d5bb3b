from props import flat, view

from tain import (
    Material,
    Mesh,
    Mirror,
    PointLight,
    Transform,
)


def box(world, p, s=1, c="#70b0e0", r=(0, 0, 0)):
    world.spawn(Mesh.cube(1), Material(color=c), Transform(position=p, scale=s, rotation=r))


def setup(world):
    view(world, (1, 3, 7), (0, 0.5, 0))
    world.spawn(PointLight(intensity=14), Transform(position=(0, 2, 1.5)))
    world.spawn(Mesh.plane(9, 9), flat("#303030"), Mirror(0.8))
    box(world, (0, 1.5, -1), (4, 3, 1), "#e0c0a0")
    world.spawn(Mesh.quad(3, 2), flat("#2040c0", opacity=0.5), Transform(position=(0, 1.1, 2)))
