"""The first room: a guard who looks into a mirror sees what is behind the wall."""

from tain import World

import devices
import exhibits
import guards
import story
from architecture import Hall
from roles import Stop


def setup(world: World) -> None:
    story.begin(
        world,
        "portraits",
        "Keep out of the guard's light, even where a mirror throws it. Reach the green door.",
        (-3.4, 4),
    )
    hall = Hall(world, 14, 20, silk="#a01e30", marbles=("#a89888", "#2c2430"))
    hall.walls(north="EMP", east="PPPPP", south="PDP", west="WWWWW")
    hall.partition(0, -0.8, 7.6, turn=90, hung=("PPP", "PPP"))
    devices.jewel(world, 3.4, -8, "portraits")
    exhibits.bust(hall, 0, 4)
    exhibits.urn(hall, 5.6, -8.7)
    exhibits.bench(hall, -6, 0, turn=90)
    exhibits.rope(hall, (5.9, -6), (5.9, -4), (5.9, -2), (5.9, 0), (5.9, 2))
    for z in (-5, 5):
        exhibits.chandelier(hall, 0, z)
    hall.finish()
    guards.hire(world, Stop((1.7, -5), (-0.6, -10), 5), Stop((3, 1.5), (6, 3), 4), reach=14)
