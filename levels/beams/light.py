"""Leads the beams through the room, charges the crystals that they reach, and opens what those unlock."""

from collections import deque

from tain import Entity, Material, Mesh, Mirror, Parent, PointLight, Spin, Transform, Tween, Vec3, World, raycast

import sounds
from pieces import BALL, UP
from state import Barrier, Beams, Crystal, Lamp, Lens, Splitter, Stand
from style import GLEAM, LIGHT, haze

NOT_SOLID = ("beams", "player", "eyes", "marker")  # rays pass through these and their children
CHARGE_SECONDS = 0.5  # so that a beam that only sweeps past wakes nothing
MOST_STRETCHES = 32
GLOWS = ("glow 1", "glow 2")  # the same lights serve every room, since a new number of them compiles shaders
TUBE = Mesh.line([(0, 0, 0.5), (0, 0, -0.5)], width=1)


def shine(world: World) -> None:
    """Trace the beams again if anything that could be in their way has moved."""
    poses = tuple((place.position, place.rotation) for _, (place, _) in world.query(Transform, Stand, without=Parent))
    opened = tuple(entity for entity, (barrier,) in world.query(Barrier) if barrier.open)
    if Beams(poses, opened) != world.single(Beams):
        world.add("beams", Beams(poses, opened))
        trace(world, opened)


def trace(world: World, opened: tuple[Entity, ...]) -> None:
    """Draw the beams anew, and note which crystals they reach."""
    for drawn in world.children("beams"):
        world.despawn(drawn)
    for _, (crystal,) in world.query(Crystal):
        crystal.shone_on = False
    lamps = [place for _, (place, _) in world.query(Transform, Lamp)]
    rays = deque((lamp.position + UP + lamp.forward * 0.5, lamp.forward, "gold") for lamp in lamps)
    stretches: list[tuple[Vec3, Vec3, str]] = []
    while rays and len(stretches) < MOST_STRETCHES:
        start, way, color = rays.popleft()
        hit = raycast(world, start + way * 0.001, way, ignore=(*NOT_SOLID, *opened))
        end = hit.point if hit else start + way * 100
        if any(color == its_color and start.distance(a) + end.distance(b) < 0.02 for a, b, its_color in stretches):
            continue  # it has come back to where it has been
        stretches.append((start, end, color))
        draw_stretch(world, start, end, color)
        if hit is None:
            continue
        if world.has(hit.entity, Mirror) or world.has(hit.entity, Splitter):
            rays.append((end, way - hit.normal * (2 * way.dot(hit.normal)), color))
        if world.has(hit.entity, Splitter):
            rays.append((end, way, color))
        elif lens := world.try_get(hit.root, Lens):
            rays.append((end, way, lens.color))
        elif (reached := world.try_get(hit.root, Crystal)) and reached.takes(color):
            reached.shone_on = True
            draw_glow(world, world.get(hit.root, Transform).position + UP, reached.color, 0.95)


def draw_stretch(world: World, start: Vec3, end: Vec3, color: str) -> None:
    for mesh, shader, opacity, width, height in (
        (TUBE, "beam.glsl", 0.99, 0.26, start.y),
        (Mesh.plane(), "spill.glsl", 0.13, 1.1, 0.04),
    ):
        at = start.lerp(end, 0.5).replace(y=height)
        place = Transform(at, scale=(width, width, start.distance(end)), look_at=end.replace(y=height))
        world.spawn(mesh, haze(LIGHT[color], opacity, shader), place, Parent("beams"))
    draw_glow(world, end, color, 0.26)


def draw_glow(world: World, at: Vec3, color: str, radius: float) -> None:
    world.spawn(BALL, haze(LIGHT[color], 0.6), Transform(at, scale=radius), Parent("beams"))


def charge(world: World, dt: float) -> None:
    """Brighten each crystal that has its light, and dim the others."""
    glows = iter(GLOWS)
    for _, (place, crystal) in world.query(Transform, Crystal):
        before, glow = crystal.charge, None if crystal.color == "green" else next(glows, None)
        crystal.charge = min(max(before + (dt if crystal.shone_on else -dt) / CHARGE_SECONDS, 0), 1)
        if crystal.charge == before:
            continue
        world.get(crystal.gem, Material).emissive_strength = GLEAM + 1.5 * crystal.charge
        world.get(crystal.gem, Spin).speed = 20 + 140 * crystal.charge
        if glow:
            world.get(glow, Transform).teleport(place.position + Vec3(0, 1.7, 0))
            light = world.get(glow, PointLight)
            light.color, light.intensity = LIGHT[crystal.color], 2.5 * crystal.charge
        if crystal.lit:
            world.emit(sounds.CHIMES[crystal.color])


def reset(world: World) -> None:
    """Forget the light of the room before."""
    world.add("beams", Beams())
    for glow in GLOWS:
        world.get(glow, PointLight).intensity = 0


def unlock(world: World) -> bool:
    """Open the gate for the green crystal, and the door for all the others at once. True once the door is open."""
    crystals = [crystal for _, (crystal,) in world.query(Crystal)]
    barriers = world.query(Barrier)
    for entity, (barrier,) in barriers:
        if not barrier.open and all(each.lit for each in crystals if (each.color == "green") == barrier.is_gate):
            barrier.open = True
            world.add(entity, Tween(Transform, "y", -3, seconds=1.2))
            world.emit(sounds.GATE if barrier.is_gate else sounds.DOOR)
    return any(barrier.open and not barrier.is_gate for _, (barrier,) in barriers)
