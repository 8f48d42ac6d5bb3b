"""The guards: their rounds, and what they see and hear."""

from tain import Character, Collider, Entity, Mesh, Parent, Shader, Sighting, Transform, Tween, Vec3, World, can_see

import display
import figures
import score
from palette import ALARMED, CALM, glowing, haze
from roles import SIGHT_HEIGHT, Guard, Job, Noise, Stop

STROLL, HURRY, RUN = 1.4, 2.2, 4.5  # metres a second
TURNING = 120  # degrees a second
EARSHOT, ARMS_LENGTH = 10, 1.4
GLANCE, STARE = 46, 8  # degrees across what a guard sees, and a sentry
SEARCH_SECONDS, CALMING_SECONDS = 4, 3
LOOK_STEPS = 3  # a guard looks for the thief once in this many steps
FAINTEST = 0.5  # so that the polished floor gives nobody away
SHAFT = Mesh.lathe([(0.07, 0), (0.3, 3)], 12)


def hire(world: World, *stops: Stop, angle: float = GLANCE, reach: float = 12, is_sentry: bool = False) -> Entity:
    (x, z), watched = stops[0].at, on_floor(stops[0].watches)
    walker, shape = Character(STROLL, turn_speed=240), Collider(size=(0.8, 1.9, 0.8), center=(0, 0.95, 0))
    guard = world.spawn(Transform((x, 0, z), look_at=watched), walker, shape)
    figures.dress_guard(world, guard)
    torch = world.spawn(Transform((0, SIGHT_HEIGHT, 0)), Parent(guard))
    beam = Transform((0.05, 0, -0.76), (-90, 0, 0), (max(angle / 16, 1), 1.3, 1.3))
    world.spawn(SHAFT, haze("#ffd98a", 0.5, "shaft.glsl"), beam, Parent(torch))
    world.spawn(Mesh.sphere(0.075, 6), glowing("#fff4d0", 6), Transform((0.05, 0, -0.75)), Parent(torch))
    shown, badge = gaze(world, angle, reach), display.badge(world, guard)
    world.add(guard, Guard(stops, angle, reach, is_sentry, torch, shown, badge))
    return guard


def post(world: World, at: tuple[float, float], watches: tuple[float, float], reach: float) -> Entity:
    """A sentry, whose stare is narrow and long."""
    return hire(world, Stop(at, watches), angle=STARE, reach=reach, is_sentry=True)


def gaze(world: World, angle: float, reach: float) -> Entity:
    return world.spawn(haze(CALM, 0.9, Shader("gaze.glsl", angle=angle, reach=reach)), Transform())


def on_floor(place: tuple[float, float]) -> Vec3:
    return Vec3(place[0], 0, place[1])


def patrol(world: World, dt: float) -> None:
    """Keep to the round, but stop for what is seen, and go to what was heard or half seen."""
    for _, (guard, walker, place) in world.query(Guard, Character, Transform):
        if guard.is_sentry:
            continue
        for noise in world.events(Noise):
            if noise.at.distance(place.position) < noise.reach:
                set_off(guard, walker, noise.at)
                world.emit(score.PUZZLED)
        if guard.sees:
            walker.stop()
            place.turn_toward(place.position + guard.sees, TURNING * dt)
        elif guard.errand:
            search(guard, walker, place, guard.errand, dt)
        elif walker.destination is None:
            stand_watch(guard, walker, place, dt)


def set_off(guard: Guard, walker: Character, errand: Vec3 | None = None) -> None:
    """To look at a place, or else to the next stop of his round."""
    guard.errand, guard.waited = errand and errand.replace(y=0), 0
    walker.speed = HURRY if errand else STROLL
    walker.navigate_to(guard.errand or on_floor(guard.stops[guard.stop].at))


def search(guard: Guard, walker: Character, place: Transform, errand: Vec3, dt: float) -> None:
    if errand.distance(place.position) < ARMS_LENGTH:
        walker.stop()
    if not walker.path:  # he is there, or as near as he can get
        place.turn_toward(errand, TURNING * dt)
        guard.waited += dt
    if guard.waited > SEARCH_SECONDS:
        set_off(guard, walker)


def stand_watch(guard: Guard, walker: Character, place: Transform, dt: float) -> None:
    stop = guard.stops[guard.stop]
    place.turn_toward(on_floor(stop.watches), TURNING * dt)
    guard.waited += dt
    if guard.waited > stop.seconds and len(guard.stops) > 1:
        guard.stop = (guard.stop + 1) % len(guard.stops)
        set_off(guard, walker)


def watch(world: World, dt: float) -> None:
    """Raise or calm each guard's alarm, until one of them has caught the thief."""
    thief = world.get("thief", Transform).position
    for number, (entity, (guard, walker, place)) in enumerate(world.query(Guard, Character, Transform)):
        if thief.distance(place.position) < ARMS_LENGTH:
            return catch(world, entity, None)
        if (world.steps + number) % LOOK_STEPS:
            continue
        seen = look(world, guard, thief.replace(y=SIGHT_HEIGHT))
        if seen and not any(is_turning(world, mirror) for mirror in seen.mirrors):
            notice(world, guard, seen, LOOK_STEPS * dt)
        else:
            lose_sight(guard, walker, LOOK_STEPS * dt)
        if guard.alarm == 1:
            return catch(world, entity, seen)


def is_turning(world: World, mirror: Entity) -> bool:
    """It then shows only a blur, so the stare that sweeps round from it catches nobody."""
    return any(world.has(part, Tween) for part in world.lineage(mirror))


def notice(world: World, guard: Guard, seen: Sighting, seconds: float) -> None:
    """A near thief is known sooner, and a stare needs no second look."""
    if not guard.sees:
        world.emit(score.NOTICED)
    needed = seconds if guard.angle == STARE else 0.3 + 0.035 * seen.distance
    guard.alarm = min(guard.alarm + seconds / needed, 1)
    guard.sees, guard.last_seen = seen.direction, seen.point
    world.single(Job).news = display.way_of(seen)


def lose_sight(guard: Guard, walker: Character, seconds: float) -> None:
    if guard.sees and not guard.is_sentry:
        set_off(guard, walker, guard.last_seen if guard.alarm > 0.4 else guard.errand)
    guard.sees, guard.alarm = None, max(guard.alarm - seconds / CALMING_SECONDS, 0)


def look(world: World, guard: Guard, target: Vec3 | Entity) -> Sighting | None:
    ignored = people(world)
    return can_see(world, guard.torch, target, angle=guard.angle, reach=guard.reach, faintest=FAINTEST, ignore=ignored)


def people(world: World) -> list[int | str]:
    """Nobody hides behind anybody else."""
    return ["thief", *world.having(Guard)]


def catch(world: World, catcher: Entity, seen: Sighting | None) -> None:
    """Blow the whistle, give chase, and draw the way by which the thief was seen."""
    job = world.single(Job)
    job.state, job.news = "caught", display.way_of(seen)
    world.emit(score.WHISTLE)
    for _, (_, walker) in world.query(Guard, Character):
        walker.stop()
    world.get(catcher, Guard).alarm = 1
    world.get(catcher, Character).speed = RUN
    world.get(catcher, Character).navigate_to(world.get("thief", Transform).position)
    for leg in seen.legs if seen else ():
        world.spawn(Mesh.line(leg, 0.04), glowing(ALARMED))
