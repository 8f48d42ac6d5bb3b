"""The scene behind the title and the ending."""

import math

from tain import Transform, Tween, Vec3, World

import court
from pieces import BALL
from rooms import TERRACE
from state import InRoom
from style import LIGHT, haze

MIDDLE = Vec3(6.8, 1.0, 6.5)


def build(world: World) -> None:
    court.build(world, TERRACE)
    world.get("player", Transform).rotation = (0, 160, 0)
    drift(world)


def drift(world: World) -> None:
    """Sway the camera slowly from side to side."""
    angle = math.radians(-6 + 7 * math.sin(world.time / 5))
    camera = world.get("onlooker", Transform)
    camera.position = MIDDLE + Vec3(14.5 * math.sin(angle), 2.6, 14.5 * math.cos(angle))
    camera.look_at = MIDDLE


def release_lanterns(world: World) -> None:
    """Lights that rise from the lake."""
    between = world.random.uniform
    for color in list(LIGHT.values())[:3] * 10:
        place = Transform((between(-16, 18), between(0, 2), between(-26, 2)), scale=0.45)
        rise = Tween(Transform, "y", between(3, 12), seconds=between(6, 16), ease="out")
        world.spawn(BALL, haze(color, 0.99), place, rise, InRoom())
