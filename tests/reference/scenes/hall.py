"""Two facing mirrors, eight bounces deep; the ninth shows the mirror's own material."""

from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (0.9, 2.2, 1.8), (0, 1.8, -2), bounces=8)
    world.spawn(Mesh.plane(6, 4), flat("#707070"))
    for z, yaw in ((-2, 0), (2, 180)):
        world.spawn(
            Mesh.quad(6, 4),
            flat("#c04040"),
            Transform(position=(0, 2, z), rotation=(0, yaw, 0)),
            Mirror(tint="#f0f8f0"),
        )
    die(world, Transform(position=(-0.6, 1, -0.5), rotation=(20, 30, 0), scale=0.8))
