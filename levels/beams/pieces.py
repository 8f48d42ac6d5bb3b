"""The things that stand in a room, and the player's body."""

from tain import Collider, Entity, Material, Mesh, Mirror, Parent, Spin, Transform, Vec3, World

from rooms import BEAM_HEIGHT, CELL, NOTCH
from state import Barrier, Crystal, Exit, InRoom, Lamp, Lens, Splitter, Stand
from style import (
    BRASS,
    CREAM,
    DAYLIGHT,
    LIGHT,
    NIGHT,
    SILVER,
    SLATE,
    TRIM,
    block,
    drum,
    gleaming,
    haze,
    joined,
    shining,
)

PANE = Mesh.quad(1.1, 1.7)
PANE_MIDDLE = (0, 1.35, 0)
FRAME = joined(
    [
        *(block(x, 1.35, 0, (0.07, 1.84, 0.08)) for x in (-0.585, 0.585)),
        *(block(0, y, 0, (1.1, 0.07, 0.08)) for y in (0.465, 2.235)),
        (Mesh.cone(0.09, 0.2, 4), Transform((0, 2.37, 0))),
        drum(0.06, 0.1, 0.43),
        drum(0.3, 0.06, 0.12),
    ]
)
FOOT = joined([drum(0.62, 0, 0.06), drum(0.24, 0.12, 0.3)])
PEDESTAL = joined([drum(0.42, 0, 0.14), drum(0.2, 0.14, 0.6), drum(0.32, 0.6, 0.7)])
GEM = joined((Mesh.cone(0.27, 0.42, 6), Transform((0, 0.21 * way, 0), (90 - 90 * way, 0, 0))) for way in (1, -1))
BALL = Mesh.sphere(1, 14)
UP = (0, BEAM_HEIGHT, 0)


def standing(world: World, at: Vec3, turn: float, radius: float, *components: object) -> Entity:
    """Something on the floor that the player slides round."""
    solid = Collider("capsule", size=(2 * radius, 3, 2 * radius), center=(0, 1, 0))
    return world.spawn(Transform(at, (0, turn, 0)), solid, InRoom(), *components)


def stand(world: World, at: Vec3, turn: int, portable: bool, splits: bool) -> None:
    metal = gleaming(SILVER if portable else BRASS)
    frame = standing(world, at, turn * NOTCH, 0.55, FRAME, metal, Stand(turn, portable))
    if not portable:
        world.spawn(FOOT, SLATE, Parent(frame))
    pane = Material("#bfe9ff" if splits else NIGHT, unlit=True, double_sided=True, opacity=0.22 if splits else 1)
    world.spawn(PANE, pane, Transform(PANE_MIDDLE), Splitter() if splits else Mirror(tint="#eef6ff"), Parent(frame))


def lamp(world: World, at: Vec3, heading: float) -> None:
    base = standing(world, at, heading, 0.45, PEDESTAL, SLATE, Lamp())
    barrel = [
        (Mesh.cylinder(radius, length, 8), Transform((0, BEAM_HEIGHT, z), (90, 0, 0)))
        for radius, length, z in ((0.2, 0.8, 0), (0.28, 0.12, -0.36), (0.25, 0.08, 0.2))
    ]
    world.spawn(joined([*barrel, drum(0.09, 0.7, 1)]), gleaming(BRASS), Parent(base))
    world.spawn(BALL, shining(CREAM), Transform((0, BEAM_HEIGHT, -0.42), scale=(0.2, 0.2, 0.06)), Parent(base))


def crystal(world: World, at: Vec3, color: str) -> None:
    base = standing(world, at, 0, 0.4, PEDESTAL, TRIM)
    gem = world.spawn(GEM, gleaming(LIGHT[color]), Transform(UP), Spin(20), Parent(base))
    world.add(base, Crystal(color, gem))
    world.spawn(Mesh.torus(0.6, 0.05, 16), shining(LIGHT[color]), Transform((0, 0.02, 0)), Parent(base))


def lens(world: World, at: Vec3, color: str) -> None:
    base = standing(world, at, 0, 0.4, PEDESTAL, SLATE, Lens(color))
    world.spawn(joined([drum(0.2, 0.7, 0.84)]), gleaming(BRASS), Parent(base))
    world.spawn(BALL, haze(LIGHT[color], 0.95, "bubble.glsl"), Transform(UP, scale=0.36), Parent(base))


def door(world: World, at: Vec3, facing: float) -> None:
    """A slab that sinks into the floor, and the light that waits behind it."""
    doorway = world.spawn(Transform(at, (0, facing, 0)), InRoom())
    world.spawn(Mesh.quad(CELL, 3.4), shining(DAYLIGHT), Transform((0, 1.7, -0.6)), Parent(doorway))
    world.spawn(Collider(size=(CELL, 4, 1.2), trigger=True), Transform((0, 0, -0.3)), Exit(), Parent(doorway))
    slab = joined([block(0, 1.45, 0.85, (CELL, 2.9, 0.2))])
    slab_entity = world.spawn(slab, SLATE, Collider(), Barrier(is_gate=False), Parent(doorway))
    ring = Transform((0, 1.6, 0.95), (90, 0, 0))
    rays = [(Mesh.cube(), Transform((0, 1.6, 0.95), (0, 0, turn), (1.3, 0.035, 0.04))) for turn in range(0, 180, 45)]
    world.spawn(joined([(Mesh.torus(0.4, 0.08, 16), ring), *rays]), gleaming(BRASS), Parent(slab_entity))


def gate(world: World, at: Vec3, facing: float) -> None:
    bars = [block(x / 3, 1.45, 0.7, (0.05, 2.9, 0.08)) for x in range(-2, 3)] + [block(0, 2.9, 0.7, (CELL, 0.08, 0.1))]
    place = Transform(at, (0, facing, 0))
    grille = world.spawn(joined(bars), shining(LIGHT["green"]), place, Collider(), Barrier(is_gate=True), InRoom())
    world.spawn(Mesh.quad(CELL, 2.9), shining(LIGHT["green"], 0.12), Transform((0, 1.45, 0.7)), Parent(grille))


def body(world: World, player: Entity) -> None:
    """A lamplighter in a red cloak, whom the player sees only in mirrors."""
    cloak = [
        (Mesh.cone(0.4, 1.6, 10), Transform((0, 0.82, 0))),
        (Mesh.cone(0.34, 0.55, 10), Transform((0, 1.32, 0))),
        (Mesh.sphere(0.2, 10), Transform((0, 1.6, 0.02))),
        (Mesh.cone(0.15, 0.3, 8), Transform((0, 1.8, 0.08), (25, 0, 0))),
    ]
    world.spawn(joined(cloak), gleaming("#d8433f"), Parent(player))
    world.spawn(joined([drum(0.42, 0.06, 0.12), drum(0.17, 1.38, 1.44)]), gleaming(BRASS), Parent(player))
    world.spawn(BALL, shining(NIGHT), Transform((0, 1.6, -0.08), scale=0.145), Parent(player))
    eyes = joined(block(x, 1.62, -0.215, (0.035, 0.05, 0.02)) for x in (-0.055, 0.055))
    world.spawn(eyes, shining(CREAM), Parent(player))
