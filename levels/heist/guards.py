"""The guards: their rounds, what they see and hear, and how that is shown."""

import math

from tain import (
    Character,
    Collider,
    Entity,
    Material,
    Mesh,
    Parent,
    Sighting,
    Transform,
    Vec3,
    World,
    can_see,
    field_of_view,
)

import display
import figures
import score
from palette import ALARMED, CALM, glowing, haze
from roles import SIGHT_HEIGHT, Guard, Job, Lens, Noise, Stop

STROLL, HURRY, RUN = 1.4, 2.2, 4.5  # metres a second
TURNING = 120  # degrees a second
EARSHOT, ARMS_LENGTH = 10, 1.1
SEARCH_SECONDS = 4
LOOK_STEPS = 3  # a guard looks for the thief once in this many steps
FAINTEST = 0.5  # so that the polished floor gives nobody away
SHAFT = Mesh.lathe([(0.07, 0), (0.3, 3)], 12)


def hire(world: World, *stops: Stop, angle: float = 46, reach: float = 12, is_sentry: bool = False) -> Entity:
    (x, z), watched = stops[0].at, on_floor(stops[0].watches)
    walker, shape = Character(STROLL, turn_speed=240), Collider(size=(0.8, 1.9, 0.8), center=(0, 0.95, 0))
    guard = world.spawn(Transform((x, 0, z), look_at=watched), walker, shape)
    figures.dress_guard(world, guard)
    torch = world.spawn(Transform((0, SIGHT_HEIGHT, 0)), Parent(guard))
    beam = Transform((0.05, 0, -0.76), (-90, 0, 0), (angle / 16, 1, 1.6))
    world.spawn(SHAFT, haze("#ffe9b0", 0.5, "shaft.glsl"), beam, Parent(torch))
    world.spawn(Mesh.sphere(0.075, 6), glowing("#fff4d0", 6), Transform((0.05, 0, -0.75)), Parent(torch))
    world.add(guard, Guard(stops, angle, reach, is_sentry, torch, gaze(world), display.badge(world, guard)))
    return guard


def post(world: World, at: tuple[float, float], watches: tuple[float, float], reach: float) -> Entity:
    """A sentry, whose stare is narrow and long."""
    return hire(world, Stop(at, watches), angle=16, reach=reach, is_sentry=True)


def gaze(world: World) -> Entity:
    return world.spawn(haze(CALM, 0.75, "gaze.glsl"), Transform())


def on_floor(place: tuple[float, float]) -> Vec3:
    return Vec3(place[0], 0, place[1])


def patrol(world: World, dt: float) -> None:
    """Keep to the round, but stop for what is seen, and go to what was heard or half seen."""
    for _, (guard, walker, place) in world.query(Guard, Character, Transform):
        for noise in world.events(Noise):
            if not guard.is_sentry and noise.at.distance(place.position) < EARSHOT:
                send(world, guard, walker, noise.at)
        stop = guard.stops[guard.stop]
        goal = guard.errand or on_floor(stop.at)
        if guard.sees:
            walker.stop()
            turn(place, guard.sees, 0 if guard.is_sentry else dt)
        elif guard.waited == 0:
            walker.speed, guard.waited = HURRY if guard.errand else STROLL, dt
            walker.navigate_to(goal)
        elif walker.destination is None:
            guard.waited += dt
            if not guard.errand:
                turn(place, on_floor(stop.watches) - place.position, dt)
            if guard.errand and guard.waited > SEARCH_SECONDS:
                guard.errand, guard.waited = None, 0
            elif not guard.errand and guard.waited > stop.seconds and len(guard.stops) > 1:
                guard.stop, guard.waited = (guard.stop + 1) % len(guard.stops), 0
        elif guard.errand and (not walker.path or goal.distance(place.position) < 1) and guard.waited > dt / 2:
            guard.waited += dt
            if walker.path or guard.waited > 1:  # he is near enough, or there is no way
                walker.stop()


def send(world: World, guard: Guard, walker: Character, to: Vec3) -> None:
    guard.errand, guard.waited = to.replace(y=0), 0
    world.emit(score.PUZZLED)


def turn(place: Transform, way: Vec3, dt: float) -> None:
    ahead = place.forward
    left = math.degrees(math.atan2(ahead.cross(way).y, ahead.dot(way.replace(y=0))))
    if dt and abs(left) > 0.01:
        place.rotate(min(max(left, -TURNING * dt), TURNING * dt))


def watch(world: World, dt: float) -> tuple[Entity, Sighting | None] | None:
    """Raise or calm each guard's alarm. Gives the guard who has caught the thief, and how he sees them."""
    thief = world.get("thief", Transform).position
    for entity, (guard, walker, place) in world.query(Guard, Character, Transform):
        if thief.distance(place.position) < ARMS_LENGTH:
            return entity, None
        if (world.steps + entity) % LOOK_STEPS:
            continue
        seen, alarm = look(world, guard, thief.replace(y=SIGHT_HEIGHT)), guard.alarm
        if seen:
            # A near thief is known sooner, and a narrow stare misses less.
            guard.alarm = min(alarm + LOOK_STEPS * dt / ((0.3 + 0.04 * seen.distance) * guard.angle / 46), 1)
            guard.last_seen = seen.point
            world.single(Job).news = display.way_of(seen)
            if not guard.sees:
                world.emit(score.NOTICED)
        else:
            guard.alarm = max(alarm - LOOK_STEPS * dt / 3, 0)
            if guard.sees and guard.last_seen and alarm > 0.4 and not guard.is_sentry:
                send(world, guard, walker, guard.last_seen)
            elif guard.sees:
                guard.waited = 0
        guard.sees = seen.direction if seen else None
        if guard.alarm == 1:
            return entity, seen
    return None


def look(world: World, guard: Guard, target: Vec3 | Entity) -> Sighting | None:
    return can_see(
        world, guard.torch, target, angle=guard.angle, reach=guard.reach, faintest=FAINTEST, ignore=people(world)
    )


def people(world: World) -> list[int | str]:
    """Nobody hides behind anybody else."""
    return ["thief", *world.having(Guard)]


def give_chase(world: World, entity: Entity, seen: Sighting | None) -> None:
    """Blow the whistle, and draw the way by which the thief was seen."""
    world.emit(score.WHISTLE)
    for _, (other, walker) in world.query(Guard, Character):
        other.sees = None
        walker.stop()
    world.get(entity, Guard).alarm = 1
    world.get(entity, Character).speed = RUN
    world.get(entity, Character).navigate_to(world.get("thief", Transform).position)
    for leg in seen.legs if seen else ():
        world.spawn(Mesh.line(leg, 0.04), glowing(ALARMED))


def show_gazes(world: World, dt: float) -> None:
    """Lay on the floor what each guard sees, and what the cameras see for him."""
    for entity, (guard,) in world.query(Guard):
        if (world.steps + entity) % 2 and world.steps > 1:
            continue
        _lay(world, guard.gaze, guard.torch, guard.angle, guard.reach, guard.alarm)
        for camera, (lens,) in world.query(Lens) if guard.is_sentry else ():
            monitor = look(world, guard, lens.monitor)
            _lay(world, lens.gaze, camera, lens.angle, guard.reach - monitor.distance if monitor else 0.01, guard.alarm)


def _lay(world: World, gaze: Entity, watcher: Entity, angle: float, reach: float, alarm: float) -> None:
    world.add(
        gaze,
        field_of_view(world, watcher, angle=angle, reach=reach, bounces=2, faintest=FAINTEST, ignore=people(world)),
    )
    world.get(gaze, Material).color = display.alarm_color(alarm)
