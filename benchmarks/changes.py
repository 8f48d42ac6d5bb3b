"""The CPU time of small changes to large worlds, step and draw, without the filling of pixels.

python benchmarks/changes.py [PROPS ...]
"""

import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import tain
from tain import Entity, Hidden, Lifetime, Material, Mesh, Transform, Tween, Vec3, World

os.environ["GALLIUM_NOOP"] = "1"
FRAMES, WARMUP = 60, 70


@dataclass
class Bullet:
    velocity: Vec3


def shoot(world: World, props: list[Entity]) -> None:
    for k in range(3):
        velocity = Vec3(math.cos(9 * world.time + 2 * k), 0, math.sin(9 * world.time + 2 * k)) * 30
        world.spawn(Mesh.cube(0.2), Material("orange"), Transform((0, 2, 0)), Bullet(velocity), Lifetime(0.5))
    for _, (body, bullet) in world.query(Transform, Bullet):
        body.position += bullet.velocity * (1 / 60)


def any_prop(world: World, props: list[Entity]) -> Entity:
    return props[world.random.randrange(len(props))]


def move(world: World, props: list[Entity]) -> None:
    world.get(any_prop(world, props), Transform).y += 0.1


def paint(world: World, props: list[Entity]) -> None:
    world.get(any_prop(world, props), Material).color = (1, world.random.random(), 0)


def hide(world: World, props: list[Entity]) -> None:
    world.add(any_prop(world, props), Hidden())


def despawn(world: World, props: list[Entity]) -> None:
    world.despawn(any_prop(world, props))


def beam(world: World, props: list[Entity]) -> None:
    world.spawn(Mesh.line([(0, 2, 0), (9, 2, world.time)]), Lifetime(0.04))


LOADS: dict[str, Callable[[World, list[Entity]], None]] = {
    "nothing": lambda world, props: None,
    "180 bullets a second": shoot,
    "a prop moves": move,
    "a prop changes colour": paint,
    "a prop is hidden": hide,
    "a prop is despawned": despawn,
    "a new mesh": beam,
}


def scenery(count: int) -> tuple[World, list[Entity]]:
    world, side = tain.new_world(), math.isqrt(count)
    world.spawn(tain.Camera(), Transform((0, 25, 45), look_at=(0, 0, 0)))
    world.spawn(tain.DirectionalLight())
    world.spawn(Mesh.plane(2 * side, 2 * side))
    places = ((world.random.uniform(-side, side), 0.5, world.random.uniform(-side, side)) for _ in range(count))
    return world, [world.spawn(Mesh.cube(), Material("grey"), Transform(place)) for place in places]


def frame_times(world: World, props: list[Entity], load: Callable[[World, list[Entity]], None]) -> list[float]:
    times = []
    with tain.Renderer((1280, 720)) as renderer:
        for _ in range(WARMUP + FRAMES):
            start = time.process_time()
            load(world, props)
            world.step()
            renderer.draw(world)
            times.append(1000 * (time.process_time() - start))
    world.run(1)
    return times[WARMUP:]


def tweened_rotations(count: int) -> float:
    world, times = tain.new_world(), []
    for _ in range(count):
        world.spawn(Transform(), Tween(Transform, "rotation", (20, 360, 0), seconds=5))
    for _ in range(FRAMES):
        start = time.process_time()
        world.step()
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)


def main() -> None:
    counts = list(map(int, sys.argv[1:])) or [500, 50_000]
    worlds = [scenery(count) for count in counts]
    for what, load in LOADS.items():
        medians = [statistics.median(frame_times(*each, load)) for each in worlds]
        print(f"{what}:", ", ".join(f"{ms:.2f} ms among {count:,}" for ms, count in zip(medians, counts, strict=True)))
    for count in (1000, 10_000):
        print(f"A step of {count:,} rotation tweens: {tweened_rotations(count):.2f} ms")


if __name__ == "__main__":
    main()
