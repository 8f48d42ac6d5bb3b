"""What a room's puzzle is made of: turning mirrors, crates, enchanted doors, cameras and the teapot."""

import math

import numpy as np

from tain import (
    Body,
    Camera,
    Collider,
    Glass,
    Material,
    Mesh,
    Mirror,
    Parent,
    Particles,
    Portal,
    Screen,
    Spin,
    Transform,
    Vec3,
    World,
    patterns,
)

import guards
from architecture import HALO, Hall, moved
from carving import arch, ball, box, picture_frame, rectangle, rod, sheet
from figures import SHADOW
from palette import CLOTH, GILT, GOLD, JEWELS, SLATE, SPELL, WALNUT, cut_stone, glowing, haze
from roles import SIGHT_HEIGHT, Crate, Jewel, Lens, Pivot

GLASS = arch(2.3, 0.45, 3.3)
HALF_TURN = Transform(rotation=(0, 180, 0))
CHEVAL = Mesh.joined(
    [
        picture_frame(GLASS, 0.13),
        (picture_frame(GLASS, 0.13), HALF_TURN),
        ball((0, 3.52, 0), (0.3, 0.2, 0.08), sides=8),
        Mesh.lathe([(0.7, 0), (0.62, 0.07), (0.14, 0.14), (0.1, 0.34)], 16),
    ]
)
BOTH_FACES = Mesh.joined([(sheet(GLASS), Transform((0, 0, 0.01)), side) for side in (Transform(), HALF_TURN)])
GEM = Mesh.joined([Mesh.lathe([(0, -0.26), (0.25, 0.04), (0.15, 0.17), (0, 0.17)], 7)], flat=True)
DOORWAY = arch(2.4, 0, 3.6)
SPELL_SPARKS = Particles(12, 3, 1, 0.09, SPELL, spread=4, swirl=0.2, variation=0.5, brightness=2, warm=True)
CHALK = Mesh.joined([(Mesh.lathe([(1.36, 0.03), (1.28, 0.03)], 4), Transform(rotation=(0, 45, 0)))])
CRATE = Material(texture=patterns.planks("#c8904c", framed=True, size=256))


def pivot(hall: Hall, x: float, z: float, turn: float) -> None:
    """A mirror with two faces, on a turning foot. At a `turn` of 0 they look north and south."""
    world, foot = hall.world, Collider("sphere", size=2, center=(0, 0.6, 0))
    stand = world.spawn(CHEVAL, GILT, Transform((x, 0, z), (0, turn, 0)), foot, Pivot(turn))
    world.spawn(BOTH_FACES, Material("#b8dcff", unlit=True, shader="sheen.glsl"), Mirror(0.88), Parent(stand))
    world.spawn(Mesh.lathe([(1.36, 0.03), (1.3, 0.03)], 32), glowing(SPELL, 0.2), Parent(stand))
    hall.lamp(Transform((x, 0, z)), Vec3(0, 3.5, 0), 5, Vec3())


def jewel(world: World, x: float, z: float, room: str) -> None:
    """It floats below the height at which guards look."""
    color, touch = JEWELS[room], Collider("sphere", size=1.1, trigger=True)
    gem = world.spawn(GEM, cut_stone(color), Transform((x, 0.7, z)), Spin(70), touch, Jewel(color), name="jewel")
    world.spawn(HALO, haze(color, 0.45, "halo.glsl"), Transform(scale=0.7), Collider(enabled=False), Parent(gem))


def crate(world: World, x: float, z: float, mark: tuple[float, float]) -> None:
    """With a mark on the floor where it would do most good."""
    heavy = Body(mass=70, friction=0.25, drag=4, spin_drag=60)
    wood = world.spawn(Mesh.box(1.6, 1.45, 1.6), CRATE, Transform((x, 0.725, z)), heavy, Crate(), name="crate")
    world.spawn(CHALK, glowing(SPELL, 0.2), Transform(guards.on_floor(mark)))
    world.spawn(*SHADOW, Transform((0, -0.71, 0), scale=2.2), Collider(enabled=False), Parent(wood))


def enchanted_door(hall: Hall, name: str, to: str, x: float, z: float, turn: float) -> None:
    """It hangs on a wall. At a `turn` of 0 it faces south."""
    place = Transform((x, 0, z), (0, turn, 0))
    hall.world.spawn(sheet(DOORWAY), Material("#123a44", unlit=True), Portal(to), moved(place, 0), name=name)
    hall.world.spawn(picture_frame(DOORWAY, 0.05, False), glowing(SPELL), moved(place, 0, 0.01))
    for side in (-1.25, 1.25):
        hall.world.spawn(SPELL_SPARKS, moved(place, side, 0.1))
    hall.add("gilt", place, picture_frame(arch(2.5, 0, 3.65), 0.26, False))
    hall.add(SLATE, moved(place, 0, -0.02), (sheet(arch(3, 0, 3.9)), HALF_TURN))
    hall.lamp(place, Vec3(0, 1.6, 1), 3, color=SPELL)


def camera_and_monitor(hall: Hall, camera: Transform, monitor: Transform, fov: float = 36) -> None:
    """A camera on a tripod, and the great screen that shows what it sees."""
    world, width, height = hall.world, 2.4, 1.5
    legs = [
        rod((0, 1.05, 0.35), (0.45 * math.sin(turn), 0, 0.35 + 0.45 * math.cos(turn)), 0.05, WALNUT)
        for turn in (0, 2.1, 4.2)
    ]
    barrel = rod((0, SIGHT_HEIGHT, 0.2), (0, SIGHT_HEIGHT, 0.02), 0.14, GOLD, taper=1.7, sides=10)
    reels = [(Mesh.cylinder(0.17, 0.08, 10), Transform((0, 1.54, z), (0, 0, 90)), GOLD) for z in (0.24, 0.58)]
    body = Mesh.joined([box((0, SIGHT_HEIGHT, 0.42), (0.26, 0.34, 0.5), "#4a4f6a"), barrel, *reels, *legs])
    tripod = world.spawn(body, CLOTH, camera, Collider("capsule", size=(0.6, 3, 0.6), center=(0, 0.5, 0.35)))
    lens = world.spawn(
        Camera(fov, bounces=0, active=False, exposure=2.2), Transform((0, SIGHT_HEIGHT, 0)), Parent(tripod)
    )
    world.spawn(Mesh.sphere(0.04, 6), glowing("red", 5), Transform((0.1, 1.4, 0.16)), Parent(tripod))
    face = moved(monitor, 0, 0.06)
    face.y = 1.45
    screen = world.spawn(Mesh.quad(width, height), Material("black", shader="monitor.glsl"), Screen(lens), face)
    hall.add("gilt", face, picture_frame(rectangle(width, -height / 2, height / 2), 0.14))
    hall.lamp(monitor, Vec3(0, 1.5, 1), 2, color="#a8ffe0")
    across = 2 * math.degrees(math.atan(math.tan(math.radians(fov / 2)) * width / height))
    world.add(lens, Lens(screen, guards.gaze(world, across, reach=13), across))


def teapot(world: World, place: Transform, height: float) -> None:
    shape = Mesh.teapot(height, 20)
    skin = Mesh(shape.vertices + 0.004 * np.asarray(shape.normals), shape.triangles, shape.normals)
    pot = world.spawn(shape, Glass(tint="#b8fff0"), place, name="teapot")
    world.spawn(skin, haze(SPELL, 0.9, "gleam.glsl"), Parent(pot))
