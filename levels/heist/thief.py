"""The player: what they can reach, and the coins that they throw."""

import math

from tain import (
    Body,
    Camera,
    Character,
    Collider,
    Entity,
    FollowCamera,
    Hidden,
    Lifetime,
    Mesh,
    Parent,
    Particles,
    PlayerControls,
    Spin,
    Transform,
    Tween,
    Vec3,
    Water,
    World,
    collisions,
    raycast,
    set_shown,
    touching,
)

import figures
import score
from guards import EARSHOT, people
from palette import GILT, SPELL, glowing, haze
from roles import Coin, Crate, Gait, Jewel, Job, Noise, Pivot, Prize

SPEED, REACH = 3.4, 2.3
TOW, PULL = 1.5, 7  # metres to a crate that is pulled, and its speed for each metre more
THROW_SPEED, GRAVITY = 10.5, Vec3(0, -9.81, 0)
RING = Mesh.lathe([(1, 0.03), (0.96, 0.03)], 40)
TARGET = Mesh.lathe([(0.6, 0.04), (0.42, 0.04)], 20)


def lens(fov: float, shift: tuple[float, float] = (0, 0)) -> Camera:
    return Camera(fov, far=400, shift=shift, bounces=2, bloom=0.45)


def enter(world: World, x: float, z: float) -> None:
    shape = Collider(size=(0.6, 1.6, 0.6), center=(0, 0.8, 0))
    thief = world.spawn(
        Transform((x, 0, z)), PlayerControls(jump=()), Character(SPEED, step_height=0.2), shape, name="thief"
    )
    figures.dress_thief(world, thief)
    world.spawn(FollowCamera(thief, height=2, distance=5.8, pitch=-18), lens(fov=56), name="view")
    arc = world.spawn(haze(SPELL, 0.8), Transform(), Hidden(), name="arc")
    world.spawn(TARGET, glowing(SPELL, 0.5), Parent(arc), name="target")


def within_reach(world: World) -> Entity | None:
    """The crate, the teapot or the mirror at rest that the thief is beside."""
    here = world.get("thief", Transform).position
    things = [each for kind in (Pivot, Prize, Crate) for each in world.query(Transform, kind, without=(Tween, Parent))]
    return next((thing for thing, (place, _) in things if place.position.replace(y=0).distance(here) < REACH), None)


def use_hands(world: World) -> None:
    if world.input.held("use") and (thing := within_reach(world)):
        if world.has(thing, Crate):
            pull(world, thing)
        elif world.input.pressed("use"):
            (turn if world.has(thing, Pivot) else take)(world, thing)
    ready = world.single(Job).has_coins and not world.having(Coin)
    aiming = ready and world.input.held("throw")
    set_shown(world, "arc", aiming)
    if aiming:
        aim_at(world, flight(world))
    if ready and world.input.released("throw"):
        throw(world)
    for coin, _ in collisions(world, Coin):
        ring_out(world, coin)
    for jewel in touching(world, "thief", Jewel):
        pocket(world, jewel)


def turn(world: World, mirror: Entity) -> None:
    pivot = world.get(mirror, Pivot)
    start, pivot.turn = pivot.turn, pivot.turn + 90
    world.add(mirror, Tween(Transform, "rotation", (0, pivot.turn, 0), 0.6, start=(0, start, 0)))
    world.emit(score.CREAK)


def pull(world: World, crate: Entity) -> None:
    """So no corner holds it for good."""
    way = (world.get("thief", Transform).position - world.get(crate, Transform).position).replace(y=0)
    if way.length > TOW:
        world.get(crate, Body).velocity = way.normalized() * PULL * (way.length - TOW)


def take(world: World, teapot: Entity) -> None:
    world.get(teapot, Prize).taken = True
    world.remove(teapot, Spin)
    world.add(teapot, Parent(world.get("thief", Gait).body))
    world.add(teapot, Transform((0, 1.72, 0), scale=0.5))
    world.single(Job).goal = "That rang a bell! Get off the island, and out of the green door."
    world.emit(Noise(world.get("thief", Transform).position, math.inf))
    world.emit(score.TAKEN)


def pocket(world: World, jewel: Entity) -> None:
    color, at = world.get(jewel, Jewel).color, world.get(jewel, Transform).position
    world.spawn(Particles.sparks(burst=50, color=color, end_color=color, spread=180), Transform(at))
    world.despawn(jewel)
    world.single(Job).has_jewel = True
    world.emit(score.POCKETED)


def aim(world: World) -> tuple[Vec3, Vec3]:
    """Where a coin would start, and its velocity: the higher the player looks, the further it goes."""
    view = world.get("view", Transform)
    ahead, pitch = view.forward.replace(y=0).normalized(), world.get("view", FollowCamera).pitch
    rise = math.radians(min(max(1.5 * pitch + 48, -20), 45))
    hand = world.get("thief", Transform).position + Vec3(0, 1.3, 0) + view.right * 0.4
    return hand, (ahead * math.cos(rise) + Vec3(0, math.sin(rise), 0)) * THROW_SPEED


def aim_at(world: World, points: list[Vec3]) -> None:
    world.add("arc", Mesh.line(points, 0.04))
    world.get("target", Transform).position = points[-1].replace(y=0)


def flight(world: World) -> list[Vec3]:
    """The way that it would fly, as far as the first thing that it would hit."""
    hand, velocity = aim(world)
    points, passed = [hand], ["arc", *people(world)]
    for tenth in range(1, 20):
        point = hand + velocity * (tenth / 10) + GRAVITY * (tenth**2 / 200)
        hit = raycast(world, points[-1], point - points[-1], max_distance=point.distance(points[-1]), ignore=passed)
        points.append(hit.point if hit else point)
        if hit:
            break
    return points


def throw(world: World) -> None:
    hand, velocity = aim(world)
    flying = Body(0.05, bounciness=0.3, velocity=velocity, spin=(700, 0, 300))
    world.spawn(
        Mesh.cylinder(0.09, 0.025, 12),
        GILT,
        Transform(hand),
        flying,
        Collider("auto", passes=Character),
        Coin(),
        Lifetime(3),
    )
    world.emit(score.THROW)


def ring_out(world: World, coin: Entity) -> None:
    """A coin has struck something. A ring shows how far that is heard."""
    at = world.get(coin, Transform).position.replace(y=0)
    world.remove(coin, Coin)
    world.get(coin, Body).drag = 5
    world.emit(Noise(at, EARSHOT))
    if (under := raycast(world, at, (0, -1, 0), ignore=coin)) and world.has(under.entity, Water):
        world.spawn(Particles.sparks(burst=30, color=SPELL, end_color=SPELL), Transform(under.point), score.PLOP)
        world.despawn(coin)
    else:
        world.add(coin, score.CLINK)
    spreading = Tween(Transform, "scale", (EARSHOT, 1, EARSHOT), 0.7, ease="out")
    world.spawn(RING, glowing(SPELL, 0), Transform(at, scale=(0.2, 1, 0.2)), spreading, Lifetime(0.6))
