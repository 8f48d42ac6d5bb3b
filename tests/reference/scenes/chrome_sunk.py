"""Chrome centred below a fading floor, beside a see-through pane."""

from props import die, flat, tiled_room, view

from tain import Attenuated, Mesh, Mirror, Reflective, Transform


def setup(world):
    view(world, (0.5, 2, 4), (0, 0.3, 0))
    tiled_room(world, 12, (0, 4, 0), tiles=3)
    world.spawn(Mesh.plane(7, 7), flat("#506070"), Mirror(0.7), Attenuated(2))
    world.spawn(Mesh.sphere(1.4), flat("#808080"), Reflective(tint="#e0e0e0"), Transform((-0.3, -0.2, 0)))
    world.spawn(
        Mesh.quad(1.6, 1.6),
        flat("#40c0ff", opacity=0.4, double_sided=True),
        Transform((1.4, 0.85, 0.9), rotation=(0, -60, 0)),
    )
    die(world, Transform((2.4, 0.45, 1.2), rotation=(0, 20, 0), scale=0.7))
