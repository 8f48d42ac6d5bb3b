"""Lit, shadowed things in chrome, most of them behind the camera."""

from props import view

from tain import DirectionalLight, Material, Mesh, Reflective, Transform


def setup(world):
    view(world, (0, 1.9, 3.4), (0, 1.1, 0))
    world.spawn(DirectionalLight((-0.5, -1, -0.3), intensity=0.9))
    world.spawn(Mesh.plane(14, 14), Material("#b0b0a0"))
    world.spawn(Mesh.sphere(1.1), Material("#808080"), Reflective(0.9), Transform((0, 1.15, 0)))
    for x, z, color in ((2.2, 1.6, "#e06060"), (-2, 2.2, "#60a0e0"), (1.4, 4.2, "#60c070")):
        world.spawn(Mesh.cube(1), Material(color), Transform((x, 1, z), rotation=(0, 20 * z, 0), scale=(1, 2, 1)))
