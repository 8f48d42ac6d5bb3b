import numpy as np
from props import flat, view

from tain import (
    DirectionalLight,
    Material,
    Mesh,
    Mirror,
    Transform,
)


def box(world, p, s=1, c="#70b0e0", r=(0, 0, 0)):
    world.spawn(Mesh.cube(1), Material(color=c), Transform(position=p, scale=s, rotation=r))


def setup(world):
    view(world, (1, 3, 7), (0, 0.5, 0))
    world.spawn(DirectionalLight(direction=(0, -0.4, -1), intensity=1.3))
    world.spawn(
        Mesh.plane(9, 9),
        flat("#303030"),
        Mirror(gloss_map=np.kron(np.array([[255, 60], [100, 180]], np.uint8), np.ones((256, 256), np.uint8))),
    )
    box(world, (0, 1.5, -1), (4, 3, 1), "#ffffff")
