"""The third room: a noise draws a guard from the door."""

from tain import World

import devices
import exhibits
import guards
import story
from architecture import Hall
from palette import BRONZE
from roles import Stop


def setup(world: World) -> None:
    goal = "He is standing in the door. Throw a coin to one side, and slip round the other."
    story.begin(world, "sculptures", goal, (0, 4), has_coins=True)
    hall = Hall(world, 15, 20, silk="#1f7a62", marbles=("#a0a090", "#1c2c2c"))
    hall.walls(north="PEP", east="PPMPP", south="PDP", west="WWWWW", first_painting=5)
    exhibits.victory(hall, -3.4, -3.5, turn=30)
    exhibits.victory(hall, 3.4, -0.5, turn=-30, color=BRONZE)
    devices.jewel(world, -3.6, -8, "sculptures")
    exhibits.armillary(hall, -3.4, 1.5)
    for x in (-6, 6):
        exhibits.palm(hall, x, -8.6)
    exhibits.bust(hall, 6, 4, turn=-60)
    exhibits.chandelier(hall, 0, -3)
    hall.finish()
    guards.hire(world, Stop((0, -9.3), (0, 0)), angle=56, reach=10)
