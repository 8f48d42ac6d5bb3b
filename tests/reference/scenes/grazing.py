"""The eye five centimetres over a large mirror, nearer than the near plane, with far towers."""

from props import PALETTE, die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (0, 0.05, 0), (0, 0.05, -10), near=0.1, far=200)
    world.spawn(Mesh.plane(300, 300), flat("#000000"), Mirror(reflectivity=0.7))
    die(world, Transform(position=(-0.7, 0.2, -2.5), rotation=(10, 30, 20), scale=0.7))
    for i, color in enumerate(PALETTE[:5]):
        distance = 20 + 35 * i
        world.spawn(
            Mesh.cube(1),
            flat(color),
            Transform(position=(distance * 0.12 * i, 0, -distance), scale=(distance / 10, distance / 2, 2)),
        )
