"""The second room: two stares cut the hall into four, and each turn of a mirror opens one way and shuts another."""

from tain import World

import devices
import exhibits
import guards
import story
from architecture import Hall


def setup(world: World) -> None:
    goal = "Sentries never look away. Turn the mirrors to send their stares somewhere else."
    story.begin(world, "mirrors", goal, (2.6, 4))
    hall = Hall(world, 14, 20, silk="#3558b0", marbles=("#98a0b8", "#1a1e3a"))
    hall.walls(north="MPE", east="PPPPM", south="PDP", west="WWWWW", first_painting=3)
    devices.pivot(hall, 0, 0, turn=45)
    devices.pivot(hall, 0, -5, turn=-45)
    devices.jewel(world, -3.6, -8, "mirrors")
    exhibits.urn(hall, -5.6, -8.6, "#f2f0ff")
    exhibits.palm(hall, -5.6, 8.4)
    exhibits.bench(hall, -5.6, 3.6, turn=90)
    for z in (-2.5, 5):
        exhibits.chandelier(hall, 0, z)
    hall.finish()
    guards.post(world, (6.1, 0), (0, 0), reach=22)
    guards.post(world, (-6.1, -5), (0, -5), reach=22)
