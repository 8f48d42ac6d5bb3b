"""The fifth room: a sentry sees whatever is on his screen, so give the camera a crate to look at."""

from tain import Transform, World

import devices
import exhibits
import guards
import story
from architecture import Hall
from roles import Stop


def setup(world: World) -> None:
    goal = "The sentry sees all that is on his screen, and so can you. Push the crate in front of the camera."
    story.begin(world, "monitors", goal, (-1.6, 4), has_coins=True)
    hall = Hall(world, 12, 20, silk="#b06a22", marbles=("#9c9490", "#2a2426"))
    hall.walls(north="PPE", east="PPPPP", south="PDP", west="WWWWW", first_painting=2)
    hall.partition(2.6, -1, 4.4, hung=(".", "PP"))
    devices.camera_and_monitor(hall, Transform((-4.4, 0, -6), (0, -90, 0)), Transform((2.6, 0, -0.75)))
    devices.crate(world, -3.1, -1.5, mark=(-3.1, -6))
    devices.jewel(world, 4.9, -5.4, "monitors")
    exhibits.bench(hall, -3.1, -7.2)
    exhibits.victory(hall, 0, -8.7)
    exhibits.palm(hall, -4.8, -8.8)
    exhibits.bust(hall, 4.9, 4, turn=-60)
    for z in (-5, 4):
        exhibits.chandelier(hall, 0, z)
    hall.finish()
    guards.hire(world, Stop((2.9, 2), (2.6, -0.75)), angle=50, reach=16, is_sentry=True)
    guards.hire(world, Stop((3.8, -7.6), (0, -6)), Stop((3.4, -3), (6, -2), 5), reach=5.5)
