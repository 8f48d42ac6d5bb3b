"""The second room: turn a mirror, and a sentry's stare goes elsewhere."""

from tain import World

import devices
import exhibits
import guards
import story
from architecture import Hall


def setup(world: World) -> None:
    story.begin(
        world, "mirrors", "Sentries never look away. Turn the mirrors, so that they look at something else.", (-1.5, 5)
    )
    hall = Hall(world, 14, 20, silk="#3558b0", marbles=("#aab2c4", "#1f2440"))
    hall.walls(north="PEP", east="MMPMM", south="PDP", west="WWWWW", first_painting=3)
    devices.pivot(hall, 0, 0, turn=135, notch=-45)
    devices.pivot(hall, -2.6, -5, turn=180, notch=45)
    for x in (-5.4, 5.4):
        exhibits.urn(hall, x, -8.5, "#f2f0ff")
        exhibits.palm(hall, x, 4)
    for z in (-5, 3):
        exhibits.chandelier(hall, 0, z)
    hall.finish()
    guards.post(world, (5.9, 0), (0, 0), reach=20)
    guards.post(world, (-6.2, -5), (0, -5), reach=16)
