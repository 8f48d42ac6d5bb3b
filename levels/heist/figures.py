"""The thief and the guards, and how they walk. Each stands on its origin and faces -Z."""

import math

from tain import Character, Entity, Mesh, Parent, Transform, World

from carving import ball, box, rod
from palette import CLOTH, GOLD, IVORY, haze
from roles import SIGHT_HEIGHT, Gait

SKIN, BLACK, COAT, RED = "#f2b48c", "#191a26", "#2f4fb4", "#e8323c"
SHADOW = Mesh.plane(1.3, 1.3), haze("black", 0.7, "shadow.glsl")

GUARD = Mesh.joined(
    [
        (Mesh.lathe([(0, 0.55), (0.4, 0.55), (0.45, 0.8), (0.43, 1.05), (0.33, 1.32), (0.13, 1.48)], 12), COAT),
        (Mesh.lathe([(0.457, 0.78), (0.457, 0.89)], 12), IVORY),
        box((0, 0.835, -0.45), (0.15, 0.13, 0.04), GOLD),
        *(
            ball((x, y, z), 0.032, GOLD, sides=4)
            for x in (-0.1, 0.1)
            for y, z in ((1, -0.43), (1.13, -0.39), (1.26, -0.34))
        ),
        ball((0, 1.62, -0.02), (0.22, 0.22, 0.22), SKIN),
        ball((0, 1.61, -0.25), 0.07, "#ec8a72", sides=8),
        *(
            ball((side * 0.11, 1.535, -0.21), (0.125, 0.05, 0.05), "white", turn=(0, side * -20, side * -16), sides=6)
            for side in (-1, 1)
        ),
        *(ball((side * 0.085, 1.68, -0.205), 0.025, BLACK, sides=4) for side in (-1, 1)),
        (Mesh.lathe([(0.215, 1.72), (0.215, 1.8)], 12), RED),
        (Mesh.lathe([(0.215, 1.8), (0.31, 1.92), (0, 1.96)], 12), COAT),
        ball((0, 1.735, -0.19), (0.19, 0.02, 0.16), BLACK, turn=(-10, 0, 0), sides=8),
        ball((0, 1.85, -0.26), (0.05, 0.055, 0.02), GOLD, sides=6),
        *(ball((side * 0.3, 1.38, 0), (0.14, 0.05, 0.1), GOLD, turn=(0, 0, side * -25), sides=6) for side in (-1, 1)),
        rod((0.34, 1.32, 0), (0.46, 1.08, -0.25), 0.19, COAT),
        rod((0.47, 1.07, -0.2), (0.14, 1.16, -0.5), 0.16, COAT),
        ball((0.09, 1.17, -0.53), 0.095, "white", sides=6),
        rod((0.05, SIGHT_HEIGHT, -0.44), (0.05, SIGHT_HEIGHT, -0.76), 0.07, GOLD, taper=2.4),
        rod((-0.34, 1.32, 0), (-0.52, 1.02, 0.14), 0.19, COAT),
        rod((-0.53, 1.05, 0.1), (-0.2, 0.95, 0.44), 0.16, COAT),
        ball((-0.15, 0.94, 0.47), 0.09, "white", sides=6),
    ]
)
GUARD_LEG = Mesh.joined(
    [
        rod((0, 0, 0), (0, -0.55, 0), 0.24, "#1d2c66", taper=0.7),
        ball((0, -0.55, -0.07), (0.11, 0.08, 0.2), BLACK, sides=8),
    ]
)

_JUMPER = (0.2, 0.62), (0.235, 0.71), (0.25, 0.8), (0.25, 0.89), (0.235, 0.98), (0.2, 1.07), (0.08, 1.16)
THIEF = Mesh.joined(
    [
        *((Mesh.lathe(_JUMPER[i : i + 2], 14), BLACK if i % 2 else "white") for i in range(6)),
        ball((0, 0.62, 0), (0.2, 0.12, 0.19), BLACK, sides=8),
        ball((0, 1.33, -0.05), 0.21, SKIN, sides=14),
        (Mesh.lathe([(0.216, 1.3), (0.216, 1.41)], 14), Transform((0, 0, -0.05)), BLACK),
        *(ball((side * 0.08, 1.355, -0.25), (0.052, 0.042, 0.02), "white", sides=10) for side in (-1, 1)),
        *(ball((side * 0.08 + 0.015, 1.355, -0.268), 0.018, BLACK, sides=6) for side in (-1, 1)),
        ball((0, 1.28, -0.27), (0.035, 0.035, 0.06), SKIN, sides=6),
        (
            Mesh.lathe([(0.22, 1.41), (0.235, 1.46), (0.2, 1.54), (0.11, 1.62), (0, 1.64)], 14),
            Transform((0, 0, -0.04)),
            RED,
        ),
        ball((0, 1.68, -0.01), 0.07, "white", sides=8),
        rod((0, 1.13, -0.02), (0, 1.19, -0.03), 0.27, RED, sides=8),
        rod((0.05, 1.16, 0.1), (0.2, 0.92, 0.33), 0.07, RED, taper=2.2, sides=4),
    ]
)
THIEF_LEG = Mesh.joined(
    [
        rod((0, 0, 0), (0, -0.56, 0), 0.17, "#2a2c44", taper=0.55),
        ball((0, -0.56, -0.07), (0.07, 0.06, 0.16), RED, sides=6),
    ]
)
THIEF_ARM = Mesh.joined(
    [
        ball((0, 0, 0), 0.07, "white", sides=6),
        rod((0, 0, 0), (0, -0.12, 0.02), 0.12, BLACK),
        rod((0, -0.12, 0.02), (0, -0.24, 0.04), 0.115, "white"),
        ball((0, -0.25, 0.04), 0.06, BLACK, sides=6),
        rod((0, -0.25, 0.04), (0, -0.32, -0.2), 0.11, BLACK, taper=0.7),
        ball((0, -0.33, -0.24), 0.065, "white", sides=6),
    ]
)


def dress_guard(world: World, guard: Entity) -> None:
    _dress(world, guard, GUARD, [(GUARD_LEG, (side * 0.17, 0.62, 0)) for side in (-1, 1)])


def dress_thief(world: World, thief: Entity) -> None:
    legs = [(THIEF_LEG, (side * 0.1, 0.62, 0)) for side in (-1, 1)]
    _dress(world, thief, THIEF, [legs[0], legs[1], (THIEF_ARM, (0.25, 1.03, 0)), (THIEF_ARM, (-0.25, 1.03, 0))])


def _dress(world: World, figure: Entity, body: Mesh, limbs: list[tuple[Mesh, tuple[float, float, float]]]) -> None:
    gait = Gait(world.spawn(body, CLOTH, Parent(figure)))
    gait.limbs = [world.spawn(mesh, CLOTH, Transform(joint), Parent(gait.body)) for mesh, joint in limbs]
    world.add(figure, gait)
    world.spawn(*SHADOW, Transform((0, 0.012, 0)), Parent(figure))


def walk(world: World, dt: float) -> None:
    """Swing every other limb against its neighbour, and lean into the stride."""
    for _, (gait, walker) in world.query(Gait, Character):
        pace = min(walker.move.length, 1)
        if pace == 0 and gait.swing < 0.002:
            continue
        gait.swing += (pace - gait.swing) * 10 * dt
        gait.stride += (3 + 2.6 * walker.speed) * pace * dt
        step = math.sin(gait.stride) * gait.swing
        for number, limb in enumerate(gait.limbs):
            world.get(limb, Transform).rotation = (step * (38 if number % 2 else -38), 0, 0)
        body = world.get(gait.body, Transform)
        body.y, body.rotation = 0.05 * (gait.swing - abs(step)), (-2.6 * walker.speed * gait.swing, 0, 3 * step)


def reach_out(world: World, thief: str) -> None:
    """Hold a pose: in mid step, leaning in, with both hands out."""
    gait = world.get(thief, Gait)
    world.get(gait.body, Transform).rotation = (-13, 0, 0)
    for limb, swing in zip(gait.limbs, (13, -42, 62, 80), strict=True):
        world.get(limb, Transform).rotation = (swing, 0, 0)
