"""An orthographic camera on a floor mirror and a wall mirror."""

from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (6, 5, 8), (0, 0.8, 0), ortho_height=6)
    world.spawn(Mesh.plane(6, 6), flat("#505050"), Mirror(reflectivity=0.7))
    world.spawn(Mesh.quad(6, 3), flat("#ffffff"), Transform(position=(0, 1.5, -3)), Mirror(tint="#ffe0d0"))
    die(world, Transform(position=(0.8, 0.3, -1.2), rotation=(25, 15, 35), scale=1.5))
