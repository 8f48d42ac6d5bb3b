"""Lays on the floor what each guard sees, and what the cameras see for him."""

from tain import Entity, Material, Tween, World, field_of_view, set_shown

from display import alarm_color
from guards import FAINTEST, STARE, look, people
from roles import Guard, Lens, Pivot


def update(world: World, dt: float) -> None:
    """Each guard has his turn in every other step, but a stare changes little unless a mirror is turning."""
    turning = bool(world.query(Pivot, Tween))
    for number, (_, (guard,)) in enumerate(world.query(Guard)):
        period = 12 if guard.angle == STARE and not turning else 2
        if (world.steps + number) % period == 0 or world.steps < 2:
            show(world, guard)


def show(world: World, guard: Guard) -> None:
    lay(world, guard.gaze, guard.torch, guard.angle, guard.reach, guard.alarm)
    for camera, (lens,) in world.query(Lens) if guard.is_sentry else ():
        monitor = look(world, guard, lens.monitor)
        set_shown(world, lens.gaze, monitor)
        if monitor:
            lay(world, lens.gaze, camera, lens.angle, guard.reach - monitor.distance, guard.alarm)


def lay(world: World, gaze: Entity, watcher: Entity, angle: float, reach: float, alarm: float) -> None:
    rays, ignored = 32 + round(angle), people(world)
    area = field_of_view(
        world, watcher, angle=angle, reach=reach, bounces=2, faintest=FAINTEST, ignore=ignored, rays=rays
    )
    world.add(gaze, area)
    world.get(gaze, Material).color = alarm_color(alarm)
