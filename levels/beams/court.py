"""Builds a room from its map: the paving, the water and the walls, and then the pieces that stand on it."""

from collections import defaultdict

import numpy as np

from tain import Collider, Mesh, Mirror, Transform, Vec3, World

import pieces
from rooms import CELL, TERRACE, Cell, Room, middle
from state import InRoom
from style import BRASS, DAYLIGHT, NIGHT, PAVING, TRIM, WALL, Part, block, gleaming, joined, shining

HEIGHT = 3.4
SIDES = {0: (0, 1), 90: (1, 0), 180: (0, -1), 270: (-1, 0)}  # the way that +Z points after each turn
COLORS = {"o": "gold", "r": "rose", "b": "blue", "k": "green"}
HEADINGS = {"^": 0, "<": 90, "v": 180, ">": 270}
FINISHES = {"wall": WALL, "paving": PAVING, "trim": TRIM, "brass": gleaming(BRASS), "lantern": shining(DAYLIGHT)}

# What each side of a wall is made of. The side lies at z = 0 and faces +Z.
CORNICE = [("trim", block(0, HEIGHT, 0, (CELL, 0.2, 0.26)))]
PLAIN = [
    ("wall", (Mesh.quad(CELL, HEIGHT + 0.4), Transform((0, HEIGHT / 2 - 0.2, 0)))),
    ("trim", block(0, 0, 0, (CELL, 0.5, 0.14))),
]
GLASS = [
    ("glass", (Mesh.quad(CELL, HEIGHT), Transform((0, HEIGHT / 2, 0)))),
    ("brass", block(0, 0, 0, (CELL, 0.4, 0.12))),
    ("brass", block(0, HEIGHT - 0.16, 0, (CELL, 0.12, 0.12))),
]
DOORWAY = [("brass", block(0, HEIGHT - 0.35, 0, (CELL, 0.5, 0.16)))]
KERB = [("trim", block(0, -0.17, 0, (CELL + 0.16, 0.4, 0.16)))]
PILLAR = [
    ("trim", block(-1, HEIGHT / 2, 0, (0.32, HEIGHT + 0.5, 0.32))),
    ("lantern", (Mesh.cone(0.13, 0.3, 4), Transform((-1, HEIGHT + 0.4, 0)))),
]


def build(world: World, room: Room) -> None:
    """Replace the room that stands now, and put the player at its start."""
    for entity, _ in world.query(InRoom):
        world.despawn(entity)
    parts: dict[str, list[Part]] = defaultdict(list)
    turns = iter(room.turns)
    for cell, mark in room.cells.items():
        at = middle(cell)
        if mark in "#=~":
            world.spawn(Collider(size=(CELL, 2 * HEIGHT, CELL)), Transform(at), InRoom())
        else:
            parts["paving"].append((Mesh.plane(CELL, CELL), Transform(at)))
        for turn in SIDES:
            for finish, part in side(room, cell, turn):
                parts[finish].append(on_side(part, at, turn))
        furnish(world, room, cell, next(turns, 0) if mark in "MmSs" else 0)
    if glass := parts.pop("glass", None):
        world.spawn(joined(glass), shining(NIGHT), Mirror(tint="#e6f0fa"), InRoom())
    for finish, its_parts in parts.items():
        world.spawn(joined(its_parts), FINISHES[finish], InRoom())
    flood(world, room)


def side(room: Room, cell: Cell, turn: int) -> list[tuple[str, Part]]:
    """What shows on one side of a cell. Sides that nobody can see are left out."""
    (x, z), (east, south), mark = cell, SIDES[turn], room.cells[cell]
    ahead, left = room.cells.get((x + east, z + south), "#"), room.cells.get((x - south, z + east))
    if mark not in "#=D":
        return KERB if ahead == "~" and mark != "~" else []
    if ahead in "#=":
        return []
    return {"#": PLAIN, "=": GLASS, "D": DOORWAY}[mark] + CORNICE + ([] if mark == left == "=" else PILLAR)


def on_side(part: Part, at: Vec3, turn: int) -> Part:
    """Move a part from the origin to one side of a cell."""
    mesh, place = part
    moved = Transform(at, (0, turn, 0)).world_point(place.position + Vec3(0, 0, CELL / 2))
    return mesh, Transform(moved, (0, turn, 0), place.scale)


def furnish(world: World, room: Room, cell: Cell, turn: int) -> None:
    mark, at = room.cells[cell], middle(cell)
    if mark in "MmSs":
        pieces.stand(world, at, turn, portable=mark.islower(), splits=mark in "Ss")
    elif mark in "ORBK":
        pieces.crystal(world, at, COLORS[mark.lower()])
    elif mark in "rb":
        pieces.lens(world, at, COLORS[mark])
    elif mark in HEADINGS:
        pieces.lamp(world, at, HEADINGS[mark])
    elif mark in "DG":
        facing = next(turn for turn, (x, z) in SIDES.items() if room.cells.get((cell[0] + x, cell[1] + z)) == ".")
        (pieces.door if mark == "D" else pieces.gate)(world, at, facing)
    elif mark == "@":
        player = world.get("player", Transform)
        player.teleport(at)
        player.rotation = (0, 0, 0)


def flood(world: World, room: Room) -> None:
    """One sheet of water lies under all of a room's pools. Round the terrace it reaches the horizon."""
    if wet := [middle(cell) for cell, mark in room.cells.items() if mark == "~"]:
        low, high = Vec3(*np.min(wet, 0)), Vec3(*np.max(wet, 0))
        size = high - low + Vec3(1, 1, 1) * (600 if room is TERRACE else CELL)
        place = Transform(low.lerp(high, 0.5).replace(y=-0.14), scale=size)
        water = shining("#16204a")
        world.spawn(Mesh.plane(), water, place, Mirror(0.7, tint="#c8d8ff"), InRoom())
