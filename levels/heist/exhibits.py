"""What stands in the halls and stays there."""

import math
from itertools import pairwise

from tain import Collider, Mesh, Transform, Vec3

from architecture import FLAME, Hall
from carving import ball, box, rod
from palette import BRONZE, IVORY, SLATE, VELVET, WALNUT

URN = Mesh.lathe(
    [(0.17, 0), (0.08, 0.1), (0.24, 0.3), (0.33, 0.55), (0.28, 0.76), (0.12, 0.9), (0.11, 1.02), (0.2, 1.12)], 12
)
URN_BAND = Mesh.lathe([(0.325, 0.5), (0.338, 0.55), (0.325, 0.62)], 12)
STANCHION = Mesh.lathe([(0.16, 0), (0.025, 0.06), (0.025, 0.82), (0.06, 0.87), (0, 0.94)], 6)
PLANTER = Mesh.lathe([(0.26, 0), (0.42, 0.4), (0.4, 0.62), (0.46, 0.7), (0, 0.66)], 10)
PAD = Mesh.lathe([(0.24, 0.012), (0, 0.012)], 14)
PETAL = Mesh(
    [(0, 0.02, 0), (0.05, 0.03, -0.11), (0, 0.05, -0.2), (-0.05, 0.03, -0.11)],
    [(0, 1, 2), (0, 2, 3), (2, 1, 0), (3, 2, 0)],
    [(0, 1, 0)] * 4,
)
PETALS = [(42 if number % 2 else 12, 30 * number) for number in range(12)]
BUST = Mesh.joined(
    [
        Mesh.lathe([(0.17, 0), (0.08, 0.1), (0.1, 0.22)], 8),
        ball((0, 0.36, 0), (0.34, 0.2, 0.18), sides=8),
        rod((0, 0.45, 0), (0, 0.68, 0.02), 0.15),
        ball((0, 0.76, 0.02), (0.15, 0.19, 0.17)),
        ball((0, 0.84, -0.04), (0.175, 0.15, 0.19), sides=8),
        ball((0, 0.74, 0.19), (0.03, 0.05, 0.04), sides=4),
    ]
)
ROBE = (0.42, 0), (0.34, 0.3), (0.3, 0.8), (0.27, 1.1), (0.19, 1.35), (0.25, 1.6), (0.22, 1.76), (0.06, 1.86), (0.06, 2)
VICTORY = Mesh.joined(
    [
        (Mesh.lathe(ROBE, 10), Transform(scale=(1, 1, 0.8))),
        ball((0, 2.08, 0.02), (0.13, 0.16, 0.14), sides=8),
        ball((0, 2.14, -0.13), 0.085, sides=6),
        rod((0.2, 1.72, 0), (0.42, 2.02, 0.12), 0.12, taper=0.8),
        rod((0.42, 2, 0.12), (0.4, 2.45, 0.22), 0.1, taper=0.6),
        rod((-0.2, 1.72, 0), (-0.36, 1.34, 0.02), 0.12, taper=0.8),
        rod((-0.36, 1.36, 0.02), (-0.3, 1.05, 0.24), 0.1, taper=0.6),
        *(
            (
                Mesh.sphere(1, 6),
                Transform((0, length, 0), scale=(0.13, length, 0.035)),
                Transform((side * 0.1, 1.55, -0.2), (-22, 0, side * -lean)),
            )
            for side in (-1, 1)
            for lean, length in ((28, 0.72), (46, 0.66), (64, 0.56), (84, 0.44), (108, 0.33))
        ),
    ]
)


def plinth(hall: Hall, x: float, z: float, width: float, height: float, turn: float = 0) -> Transform:
    """A pedestal under a spotlight. Gives the place on top of it."""
    foot = Transform((x, 0, z))
    hall.solid(x, z, width + 0.1, height, width + 0.1)
    hall.add(SLATE, foot, box((0, height / 2, 0), (width, height, width)))
    hall.add(IVORY, foot, *(box((0, y, 0), (width + 0.14, 0.12, width + 0.14)) for y in (0.06, height - 0.05)))
    hall.add("gilt", foot, box((0, height - 0.17, 0), (width + 0.04, 0.05, width + 0.04)))
    hall.lamp(foot, Vec3(1, height + 3, 1.6), 8, Vec3(0, height + 0.5, 0))
    return Transform((x, height, z), (0, turn, 0))


def urn(hall: Hall, x: float, z: float, color: str = "#2f62d8") -> None:
    top = plinth(hall, x, z, 0.7, 1.3)
    hall.add(color, top, URN)
    hall.add("gilt", top, URN_BAND)


def bust(hall: Hall, x: float, z: float, turn: float = 0) -> None:
    hall.add("#ffffff", plinth(hall, x, z, 0.6, 1.35, turn), BUST)


def victory(hall: Hall, x: float, z: float, turn: float = 0, color: str = "#ffffff") -> None:
    top = plinth(hall, x, z, 1.4, 1.4, turn)
    hall.add(color, top, VICTORY)
    hall.add("gilt", top, (Mesh.torus(0.17, 0.05, 10), Transform((0.4, 2.58, 0.22), (80, 0, 0))))


def armillary(hall: Hall, x: float, z: float) -> None:
    top = plinth(hall, x, z, 1.2, 1.3)
    hall.add(BRONZE, top, Mesh.lathe([(0.4, 0), (0.1, 0.15), (0.06, 0.4)], 8))
    rings = (0.85, (90, 0, 0)), (0.85, (0, 0, 0)), (0.74, (25, 0, 25)), (0.62, (70, 60, 0))
    hall.add("gilt", top, *((Mesh.torus(radius, 0.06, 16), Transform((0, 1.2, 0), turn)) for radius, turn in rings))
    hall.candle(top, Vec3(0, 1.2, 0), halo=0.6)


def palm(hall: Hall, x: float, z: float) -> None:
    foot = Transform((x, 0, z))
    hall.solid(x, z, 0.7, 0.7, 0.7)
    hall.add(IVORY, foot, PLANTER)
    hall.add(WALNUT, foot, rod((0, 0.6, 0), (0, 2, 0), 0.14, taper=0.6))
    for number in range(11):
        rise = 0.35 + 0.3 * (number % 3)
        spine = [
            (out, 2 + 2.2 * rise * out - 0.85 * out * out, wide)
            for out, wide in ((0, 0), (0.35, 0.13), (0.75, 0.17), (1.1, 0.1), (1.35, 0))
        ]
        points = [(side * wide, y - abs(side) * 0.5 * wide, out) for out, y, wide in spine for side in (-1, 0, 1)]
        faces = [face for i in (0, 1, 3, 4, 6, 7, 9, 10) for face in ((i, i + 3, i + 4), (i, i + 4, i + 1))]
        frond = Mesh(points, faces + [face[::-1] for face in faces], [(0, 1, 0)] * len(points))
        hall.add("#3c8a48", foot, (frond, Transform(rotation=(0, 137.5 * number, 0))))


def bench(hall: Hall, x: float, z: float, turn: float = 0) -> None:
    foot = Transform((x, 0, z), (0, turn, 0))
    hall.solid(x, z, *((0.7, 0.5, 2) if turn else (2, 0.5, 0.7)))
    hall.add(VELVET, foot, (Mesh.capsule(0.33, 2, 8), Transform((0, 0.44, 0), (0, 0, 90), (0.3, 1, 1))))
    hall.add("gilt", foot, box((0, 0.34, 0), (1.8, 0.07, 0.6)))
    hall.add(
        "gilt",
        foot,
        *(rod((i, 0.34, j), (i, 0, j), 0.1, taper=0.4, sides=4) for i in (-0.8, 0.8) for j in (-0.24, 0.24)),
    )


def rope(hall: Hall, *posts: tuple[float, float]) -> None:
    """A velvet rope, which stops feet and not eyes."""
    for x, z in posts:
        hall.add("gilt", Transform((x, 0, z)), STANCHION)
    for (x, z), (to_x, to_z) in pairwise(posts):
        span = math.hypot(to_x - x, to_z - z)
        sag = [(0, 0.55 + 0.25 * (i / 2 - 1) ** 2, -span * i / 4) for i in range(5)]
        place = Transform((x, 0, z), look_at=(to_x, 0, to_z))
        hall.add(VELVET, place, *(rod(start, end, 0.06, sides=4) for start, end in pairwise(sag)))
        hall.world.spawn(Collider(size=(0.1, 0.9, span), center=(0, 0.45, -span / 2)), place)


def chandelier(hall: Hall, x: float, z: float) -> None:
    hook = Transform((x, 5.3, z))
    hall.add("gilt", hook, Mesh.lathe([(0, -0.55), (0.2, -0.3), (0.05, 0), (0.12, 0.5), (0.02, 0.9), (0.02, 4)], 6))
    hall.add("gilt", hook, Mesh.lathe([(0.9, 0.02), (0.97, -0.08), (1.03, 0.02), (0.9, 0.02)], 20))
    for turn in range(10):
        arm = Vec3(math.sin(turn * math.pi / 5), 0, math.cos(turn * math.pi / 5)) * 0.97
        hall.add("gilt", hook, rod((0, 0.9, 0), arm, 0.02, sides=3))
        hall.candle(hook, arm.replace(y=0.14), halo=0.26)
    hall.lamp(hook, Vec3(0, -0.4, 0), 3.5)


def lily(hall: Hall, x: float, y: float, z: float) -> None:
    """A water lily, with a candle in it."""
    place = Transform((x, y, z), (0, 70 * x, 0))
    hall.add("#1f7048", place, (PAD, Transform((0.06, 0, 0))), (PAD, Transform((-0.4, 0, 0.2), scale=0.6)))
    hall.add("#ffa8c8", place, *((PETAL, Transform(rotation=(rise, turn, 0))) for rise, turn in PETALS))
    hall.add("flame", place, (FLAME, Transform((0, 0.11, 0), scale=0.45)))
    hall.lamp(place, Vec3(0, 0.3, 0), 0.9)


def lantern(hall: Hall, x: float, z: float) -> None:
    foot = Transform((x, 0, z))
    hall.add(IVORY, foot, box((0, 0.2, 0), (0.56, 0.4, 0.6)))
    hall.add("gilt", foot, Mesh.lathe([(0.16, 0.4), (0.04, 0.48), (0.04, 0.66), (0.18, 0.76)], 8))
    hall.candle(foot, Vec3(0, 0.86, 0))
    hall.lamp(foot, Vec3(0, 1.1, 0), 0.8)
