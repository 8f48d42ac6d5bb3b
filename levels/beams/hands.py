"""What the player does to mirrors: aims at one, turns it, picks it up and puts it down."""

from tain import (
    Camera,
    Collider,
    Entity,
    FirstPersonCamera,
    Material,
    Parent,
    Transform,
    Tween,
    Vec3,
    World,
    pick,
    raycast,
    set_shown,
)

import sounds
from light import NOT_SOLID
from pieces import UP
from rooms import NOTCH, ROOMS, cell_at, middle
from state import Game, Hands, Stand
from style import GLEAM

FOV, CLOSE_FOV = 62, 22
REACH = 4.5  # metres; no less than the furthest that a mirror can be put down, so that it can always be had back
SLACK = 0.4  # how far the gaze may stray, 5 m ahead, before the aim lets go of a mirror that has turned edge on


def use_hands(world: World) -> None:
    hands, keys = world.single(Hands), world.input
    if hands.held is None:
        aim(world, hands)
    else:
        hands.spot = free_spot(world)
    notches = keys.pressed("turn_left") - keys.pressed("turn_right")
    if notches and (stand := hands.held or hands.aimed):
        turn(world, stand, notches)
    if keys.pressed("carry"):
        if hands.held and hands.spot:
            put_down(world, hands, hands.held, hands.spot)
        elif not hands.held and hands.aimed and can_lift(world, hands.aimed):
            pick_up(world, hands, hands.aimed)
        elif hands.held or hands.aimed:
            world.emit(sounds.REFUSE)
    show_marker(world, hands)


def zoom(world: World, dt: float) -> None:
    """Look closer while the key is held, and turn more slowly to match."""
    lens, rig = world.get("eyes", Camera), world.get("eyes", FirstPersonCamera)
    wanted = CLOSE_FOV if world.input.held("zoom") else FOV
    if abs(wanted - lens.fov) > 0.01:
        lens.fov += (wanted - lens.fov) * 12 * dt
        rig.sensitivity, rig.stick_speed = 0.12 * lens.fov / FOV, 180 * lens.fov / FOV


def aim(world: World, hands: Hands) -> None:
    """Find the mirror under the crosshair. `pick` follows mirrors, so a reflection will do."""
    eyes = world.get("eyes", Transform)
    gaze = eyes.position + eyes.forward * 5
    hit = pick(world, ignore=NOT_SOLID)
    seen = [owner(world, each) for each in (*hit.mirrors, hit.entity)] if hit else []
    found = next((each for each in seen if world.has(each, Stand)), None)
    if found:
        hands.gaze = gaze
    if found or not hands.gaze or gaze.distance(hands.gaze) > SLACK:
        highlight(world, hands, found)


def owner(world: World, part: Entity) -> Entity:
    parent = world.try_get(part, Parent)
    return parent.entity if parent else part


def highlight(world: World, hands: Hands, stand: Entity | None) -> None:
    if stand != hands.aimed:
        for each, strength in ((hands.aimed, GLEAM), (stand, 1.0)):
            if each:
                world.get(each, Material).emissive_strength = strength
        hands.aimed = stand


def turn(world: World, entity: Entity, notches: int) -> None:
    stand = world.get(entity, Stand)
    stand.turn += notches
    world.emit(sounds.TURN)
    if not world.has(entity, Parent):
        world.add(entity, Tween(Transform, "rotation", (0, stand.turn * NOTCH, 0), seconds=0.15, ease="out"))


def can_lift(world: World, stand: Entity) -> bool:
    at = world.get(stand, Transform).position
    near = at.distance(world.get("player", Transform).position) <= REACH
    return world.get(stand, Stand).portable and near and in_sight(world, at, stand)


def in_sight(world: World, spot: Vec3, *ignored: Entity) -> bool:
    eyes = world.get("eyes", Transform).position
    way = spot + UP - eyes
    return raycast(world, eyes, way, max_distance=way.length, ignore=(*NOT_SOLID, *ignored)) is None


def free_spot(world: World) -> Vec3 | None:
    """The middle of the slab that the player looks at, or else of the one just ahead, if either is free."""
    eyes, player = world.get("eyes", Transform), world.get("player", Transform)
    ahead = eyes.forward.replace(y=0)
    to_floor = eyes.y * ahead.length / max(-eyes.forward.y, 0.01)
    cells = ROOMS[world.single(Game).room].cells
    taken = [place.position for _, (place, _) in world.query(Transform, Stand)]
    for distance in (min(max(to_floor, 1.8), 3), 1.8):
        cell = cell_at(player.position + ahead.normalized() * distance)
        spot = middle(cell)
        free = cells.get(cell, "#") in ".@ms" and spot not in taken and spot.distance(player.position) > 0.9
        if free and in_sight(world, spot):
            return spot
    return None


def pick_up(world: World, hands: Hands, stand: Entity) -> None:
    highlight(world, hands, None)
    hands.held = stand
    world.remove(stand, Tween)
    world.get(stand, Collider).enabled = False
    world.add(stand, Parent("eyes"))
    set_pose(world, stand, Vec3(0.27, -0.25, -0.36), turn=-65, scale=0.1)
    world.emit(sounds.LIFT)


def put_down(world: World, hands: Hands, stand: Entity, spot: Vec3) -> None:
    hands.held = hands.spot = None
    world.remove(stand, Parent)
    world.get(stand, Collider).enabled = True
    set_pose(world, stand, spot, turn=world.get(stand, Stand).turn * NOTCH, scale=1)
    world.emit(sounds.PLACE)


def set_pose(world: World, entity: Entity, at: Vec3, turn: float, scale: float) -> None:
    place = world.get(entity, Transform)
    place.teleport(at)
    place.rotation, place.scale = (0, turn, 0), scale


def show_marker(world: World, hands: Hands) -> None:
    """A ghost of the carried mirror, where it would be put down."""
    if hands.held and hands.spot:
        set_pose(world, world.entity("marker"), hands.spot, world.get(hands.held, Stand).turn * NOTCH, scale=1)
    set_shown(world, "marker", hands.held and hands.spot)
