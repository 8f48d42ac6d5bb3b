"""The last room: the glass teapot, on its island."""

from tain import Body, Collider, Material, Mesh, Particles, Spin, Transform, Vec3, Water, World

import devices
import exhibits
import guards
import story
from architecture import Hall
from carving import box, moulding, rectangle
from lighting import Lamp
from palette import IVORY, SPELL, haze
from roles import Prize, Stop

WIDTH, LENGTH, DEPTH = 8, 9, 0.7
SURFACE, MARBLE = -0.1, "#2a4468"
STEPS = 2, 3.02, 4.04
LILIES = (1.9, -1.5), (1.75, 1.75), (-1.9, -2.9), (-2.8, 1.4), (2.9, 3.2), (0.6, -3.3), (-2.4, 3.5)
ROUND = Stop((-6.2, 2.5), (0, -1)), Stop((-6.2, -8.6), (-9, -8.6), 1), Stop((1.5, -8.6), (3.6, -12), 2)
KERB = (0, -DEPTH), (0, 0.2), (0.06, 0.28), (0.4, 0.28), (0.46, 0.2), (0.46, 0)
ISLAND = Mesh.lathe([(1.5, -DEPTH), (1.5, -0.05), (1.45, 0), (0.8, 0), (0, 0)], 32)
PEDESTAL = Mesh.lathe(
    [(0.55, 0), (0.5, 0.14), (0.26, 0.24), (0.2, 0.6), (0.26, 0.8), (0.62, 0.94), (0.62, 1), (0, 1)], 24
)
MOONBEAM = Mesh.lathe([(1.5, 0), (0.35, 9)], 16)
MOTES = Particles(
    14,
    5,
    0.08,
    0.022,
    "#ffd98a",
    spread=180,
    area=(2.2, 3.6, 2.2),
    swirl=0.3,
    brightness=1.6,
    variation=0.6,
    additive=1,
    fade_in=0.3,
    warm=True,
)


def setup(world: World) -> None:
    goal = "There it is. The pedestal has a bell, so take the teapot while the guard is far away."
    story.begin(world, "pool", goal, (2, 6.4), has_coins=True)
    build(world, mirror=(7, 0), turn=45)
    guards.post(world, (7, -5.6), (7, 0), reach=17)
    for component in (Spin(14), Prize()):
        world.add("teapot", component)
    devices.jewel(world, -5.4, -10.4, "pool")
    guards.hire(world, *ROUND, reach=10)


def build(world: World, mirror: tuple[float, float], turn: float) -> None:
    hall = Hall(world, 18, 24, silk="#146a86", marbles=("#98a0a4", "#182434"))
    hall.walls(north="PPEPP", east="PPPPPP", south="PPDPP", west="WWWWWW", first_painting=7)
    dig(hall)
    devices.pivot(hall, *mirror, turn)
    for x in (-3.4, 3.4):
        exhibits.victory(hall, x, -6.2, turn=-6 * x)
    for x, z in ((-7.6, -10.6), (7.6, -10.6), (-7.6, 8), (7.6, 8)):
        exhibits.palm(hall, x, z)
    for x in (-3.6, 3.6):
        exhibits.chandelier(hall, x, 3)
    hall.finish()
    devices.teapot(world, Transform((0, 1.01, 0)), 1)
    world.spawn(MOONBEAM, haze("#b0d8ff", 0.3, "beam.glsl"))
    world.spawn(MOTES, Transform((0, 2.2, 0)))


def dig(hall: Hall) -> None:
    """The pool, its island, and the causeway from the south."""
    world, middle, flat = hall.world, Transform(), Transform(rotation=(-90, 0, 0))
    hall.pool = WIDTH, LENGTH
    world.spawn(Mesh.plane(WIDTH, LENGTH), Water("#7fe0e0", waves=0.0015), Transform((0, SURFACE, 0)))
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
    hall.add(IVORY, middle, *(box((0, -DEPTH / 2, z), (1.6, DEPTH - 0.004, 0.92)) for z in STEPS))
    hall.add(
        "gilt",
        middle,
        Mesh.lathe([(0.63, 0.92), (0.65, 0.96), (0.63, 1.01)], 24),
        Mesh.lathe([(1.3, 0.01), (1.22, 0.01)], 32),
    )
    hall.add("gilt", middle, (moulding(rim, ((-0.01, 0.1), (-0.01, 0.16))), flat))
    hall.add(MARBLE, middle, Mesh.lathe([(1.22, 0.006), (0.8, 0.006), (0.5, 0.006)], 32))
    for z in STEPS:
        hall.add(MARBLE, middle, box((0, 0, z), (1.36, 0.012, 0.68)))
    for x, z in LILIES:
        exhibits.lily(hall, x, SURFACE, z)
    for side in (-1, 1):
        exhibits.lantern(hall, side * 1.05, -near + 0.2)
        world.spawn(Collider(size=(3.65, 0.6, LENGTH + 0.9), passes=Body), Transform((side * 2.625, 0.3, 0)))
    world.spawn(Collider(size=(2, 0.6, 5.5), passes=Body), Transform((0, 0.3, -2.2)))
    hall.light.lamps.append(Lamp(Vec3(0.5, 6, 2), "#d8ecff", 26, toward=Vec3(), cone=0.9))
    for x, z in ((-2.5, -3), (2.5, -3), (-2.5, 3), (2.5, 3)):
        hall.lamp(middle, Vec3(x, 0.4, z), 1.2, color=SPELL)
    for x in (-1.6, 1.6):
        hall.lamp(middle, Vec3(x, 0.8, 1.6), 3.4, toward=Vec3(0, 0.5, 0))
