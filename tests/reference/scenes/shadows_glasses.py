from props import flat, view

from tain import (
    DirectionalLight,
    Material,
    Mesh,
    Mirror,
    Transform,
)


def setup(world):
    view(world, (1, 2, 6), (0, 0.5, 0))
    world.spawn(Mesh.plane(9, 9), flat("#303030"), Mirror(0.9))
    world.spawn(DirectionalLight(direction=(-1, -1, -1), intensity=0.8, shadows=False))
    for x in (-1.2, 1.2):
        world.spawn(
            Mesh.sphere(1), Material(color="#80c0ff", opacity=0.6, double_sided=True), Transform(position=(x, 1.1, 0))
        )
