"""A wall mirror throws sunlight onto the floor, with a cube's two shadows in the patch."""

from props import view

from tain import DirectionalLight, Material, Mesh, Mirror, Transform


def setup(world):
    view(world, (2, 5, 7), (0, 0.6, 0))
    world.spawn(DirectionalLight(direction=(0.5, -1, -1.1), intensity=0.6))
    world.spawn(Mesh.plane(10, 10), Material(color="#d0d0d0"))
    world.spawn(
        Mesh.quad(4, 3), Material(), Transform(position=(-0.5, 1.8, -2)), Mirror(tint="#ffe0a0", throws_light=True)
    )
    world.spawn(Mesh.cube(0.8), Material(color="#70b0e0"), Transform(position=(-0.4, 1.3, -0.9), rotation=(0, 20, 0)))
