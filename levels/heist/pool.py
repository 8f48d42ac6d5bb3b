"""The last room: the glass teapot, on its island."""

from tain import Collider, Material, Mesh, Transform, Vec3, Water, World

import devices
import exhibits
import guards
import story
from architecture import Hall
from carving import box, moulding, rectangle
from lighting import Lamp
from palette import IVORY, SPELL
from roles import Stop

WIDTH, LENGTH, DEPTH = 8, 9, 0.7
KERB = (0, -DEPTH), (0, 0.2), (0.06, 0.28), (0.4, 0.28), (0.46, 0.2), (0.46, 0)
ISLAND = Mesh.lathe([(1.5, -DEPTH), (1.5, -0.05), (1.45, 0), (0.8, 0), (0, 0)], 20)
PEDESTAL = Mesh.lathe(
    [(0.55, 0), (0.5, 0.14), (0.26, 0.24), (0.2, 0.6), (0.26, 0.95), (0.58, 1.1), (0.58, 1.16), (0, 1.16)], 16
)


def setup(world: World) -> None:
    story.begin(
        world, "pool", "There it is. Take the glass teapot from the middle of the pool.", (2, 7.4), has_coins=True
    )
    build(world)


def build(world: World) -> None:
    hall = Hall(world, 18, 24, silk="#146a86", marbles=("#b4b4b0", "#182434"))
    hall.walls(north="PMEMP", east="PPPPPP", south="PPDPP", west="WWWWWW", first_painting=7)
    dig(hall)
    devices.pivot(hall, 6.3, 0, turn=-135, notch=-45)
    for x in (-3.4, 3.4):
        exhibits.victory(hall, x, -6.2, turn=-6 * x)
    for x, z in ((-7.6, -10.6), (7.6, -10.6), (-7.6, 8), (7.6, 8)):
        exhibits.palm(hall, x, z)
    for x in (-3.6, 3.6):
        exhibits.chandelier(hall, x, -3)
    hall.finish()
    devices.teapot(world, Vec3(0, 1.17, 0))
    guards.post(world, (6.3, -5.6), (6.3, 0), reach=15)
    guards.hire(
        world, Stop((-6.2, 2.5), (0, -1)), Stop((-6.2, -8.6), (-9, -8.6), 1), Stop((1.5, -8.6), (3.6, -12), 2), reach=11
    )


def dig(hall: Hall) -> None:
    """The pool, its island, and the causeway from the south."""
    world, middle, flat = hall.world, Transform(), Transform(rotation=(-90, 0, 0))
    hall.pool = WIDTH, LENGTH
    world.spawn(Mesh.plane(WIDTH, LENGTH), Water("#7fe0e0", waves=0.003), Transform((0, -0.1, 0)))
    world.spawn(Mesh.plane(WIDTH, LENGTH), Material(unlit=True, shader="mosaic.glsl"), Transform((0, -DEPTH, 0)))
    (left, near), (right, _), (_, far), _ = rectangle(WIDTH, -LENGTH / 2, LENGTH / 2)
    rim = (
        (0.8, near),
        (right, near),
        (right, 0),
        (right, far),
        (0, far),
        (left, far),
        (left, 0),
        (left, near),
        (-0.8, near),
    )
    hall.add(IVORY, middle, (moulding(rim, KERB), flat), ISLAND, PEDESTAL)
    hall.add(IVORY, middle, *(box((0, -DEPTH / 2, z), (1.6, DEPTH - 0.004, 0.92)) for z in (2, 3.02, 4.04)))
    hall.add(
        "gilt",
        middle,
        Mesh.lathe([(0.59, 1.08), (0.61, 1.12), (0.59, 1.17)], 16),
        Mesh.lathe([(1.3, 0.01), (1.22, 0.01)], 20),
    )
    for side in (-1, 1):
        exhibits.lantern(hall, side * 1.05, -near + 0.2)
        world.spawn(Collider(size=(3.65, 0.6, LENGTH + 0.9)), Transform((side * 2.625, 0.3, 0)))
    world.spawn(Collider(size=(2, 0.6, 5.5)), Transform((0, 0.3, -2.2)))
    hall.light.lamps.append(Lamp(Vec3(0.5, 6, 2), "#ffe8c8", 20, toward=Vec3(), cone=0.9))
    for x, z in ((-2.5, -3), (2.5, -3), (-2.5, 3), (2.5, 3)):
        hall.lamp(middle, Vec3(x, 0.4, z), 1.2, color=SPELL)
