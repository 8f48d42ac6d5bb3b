"""The fourth room: sight goes through a portal, both ways."""

from tain import World

import devices
import exhibits
import guards
import story
from architecture import Hall
from roles import Stop


def setup(world: World) -> None:
    goal = "The glowing door is the only way on. You can watch him through it, and he can watch you."
    story.begin(world, "doorways", goal, (-0.9, 4.8), has_coins=True)
    hall = Hall(world, 14, 20, silk="#6a2c96", marbles=("#9c90ac", "#261e38"))
    hall.walls(north="PEP", east="PPPPP", south="PDP", west="WWW.W", first_painting=1)
    hall.partition(0, -0.3, 14, hung=("PP.PP", "PPPPP"))
    devices.enchanted_door(hall, "near door", "far door", 0, 0.1, turn=0)
    devices.enchanted_door(hall, "far door", "near door", -6.7, -4, turn=90)
    devices.jewel(world, 2.6, -2, "doorways")
    for x in (-2.2, 2.2):
        exhibits.urn(hall, x, 0.7, "#20b0a0")
    exhibits.armillary(hall, 4.6, -8)
    exhibits.palm(hall, -5.6, -8.6)
    exhibits.bench(hall, 5.4, 4, turn=90)
    for z in (-5, 4):
        exhibits.chandelier(hall, 0, z)
    hall.finish()
    guards.hire(world, Stop((-2, -4), (-7, -4), 5), Stop((4.4, -4), (7, -4), 4), reach=8.6)
