"""A bouncing teapot: its reflection is lit and shadowed as the teapot itself is."""

from props import view

from tain import Bounce, DirectionalLight, Material, Mesh, Mirror, Transform

SHOT_AT = 0.5


def setup(world):
    view(world, (2, 3, 7), (0, 0.3, 0))
    world.spawn(DirectionalLight(direction=(-1, -2, -0.6), intensity=0.85))
    world.spawn(Mesh.plane(9, 9), Material(color="#b0b0b0"), Mirror(reflectivity=0.5))
    world.spawn(
        Mesh.teapot(1.4), Material(color="#e08040"), Transform(position=(0, 0.1, 0)), Bounce(height=0.5, period=2)
    )
    world.spawn(Mesh.cube(1), Material(color="#70b0e0"), Transform(position=(2.2, 1.6, 0.6), scale=(0.4, 3.2, 0.6)))
