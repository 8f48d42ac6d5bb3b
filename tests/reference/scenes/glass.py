"""See-through panes in front of a mirror and in it, where their order is reversed."""

from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (2.2, 1.8, 6), (0, 1.2, -1))
    world.spawn(Mesh.quad(8, 4), flat("#ffffff"), Transform(position=(0, 1.5, -2)), Mirror(tint="#e8e8e8"))
    die(world, Transform(position=(0.2, 1.2, 0.6), rotation=(20, 30, 0), scale=0.6))
    for x, z, color in ((0, -0.8, "#ff4040"), (0.4, 2, "#40ff40")):
        world.spawn(Mesh.quad(2, 1.5), flat(color, opacity=0.5, double_sided=True), Transform(position=(x, 1.2, z)))
