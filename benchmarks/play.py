"""Times collision, characters and raycasts: `python benchmarks/play.py`.

The figures are process time, so other programs on the machine disturb them little.
"""

import math
import statistics
import time
from collections.abc import Callable

import numpy as np

from tain import (
    Character,
    Collider,
    FollowCamera,
    Lifetime,
    Mesh,
    Orbit,
    PlayerControls,
    Transform,
    World,
    new_world,
    raycast,
)


def report(what: str, action: Callable[[], object], repeats: int = 300) -> None:
    """Print the median and the slowest twentieth, after warming up."""
    times = []
    for _ in range(repeats + 10):
        start = time.process_time()
        action()
        times.append(1000 * (time.process_time() - start))
    warm = times[10:]
    print(f"{what:<62}{statistics.median(warm):7.3f} ms   95%: {statistics.quantiles(warm, n=20)[-1]:.3f} ms")


def add_player(world: World, height: float = 0) -> None:
    """A player who runs in circles, with a camera behind."""
    world.spawn(PlayerControls(), Transform((0, height, 0)), name="player")
    world.spawn(FollowCamera("player"))
    world.input.press("w")
    world.add_system(lambda world, dt: world.input.turn_mouse(10, 0))


def crowd() -> World:
    """Two hundred boxes, balls and capsules that slide over a 40 m floor, through each other and into a player."""
    world, shapes = new_world(), ["box", "sphere", "capsule"]
    world.spawn(Mesh.plane(40, 40), Collider())
    for number in range(200):
        x, z, phase = world.random.uniform(-16, 16), world.random.uniform(-16, 16), world.random.uniform(0, 360)
        collider = Collider(shapes[number % 3], trigger=number % 4 == 0)
        world.spawn(Mesh.box(0.6, 1, 0.6), collider, Orbit((x, 0.5, z), radius=3, speed=60, phase=phase))
    add_player(world)
    return world


def terrain(cells: int) -> Mesh:
    """Rolling hills, 100 m across, of 2 x cells² triangles."""
    x, z = np.meshgrid(*[np.linspace(-50, 50, cells + 1)] * 2)
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return Mesh(np.stack([x, np.sin(x / 3) * np.cos(z / 4), z], -1), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))


def field(count: int, *components: object) -> World:
    """Cubes scattered through a 100 m cube."""
    world = new_world()
    for position in np.random.default_rng(0).uniform(-50, 50, (count, 3)).tolist():
        world.spawn(Mesh.cube(), Transform(position), *components)
    return world


def walkers(count: int, ground: Mesh, scatter: bool = False) -> World:
    """Characters on a square grid, who walk all one way, or scatter and bump into each other."""
    world, side = new_world(), math.ceil(math.sqrt(count))
    world.spawn(ground, Collider("mesh" if len(ground.geometry.triangles) > 2 else "box"))
    for number in range(count):
        angle, gap = scatter * world.random.uniform(0, math.tau), 3 if scatter else 1.5
        place = gap * (number % side - side / 2), 1, gap * (number // side - side / 2)
        world.spawn(Character(move=(math.sin(angle), 0, math.cos(angle))), Transform(place))
    world.run(0.5)
    return world


def throng(count: int) -> World:
    """Characters who all press toward one point."""

    def chase(world: World, dt: float) -> None:
        for _, (character,) in world.query(Character):
            character.walk_toward((0, 0, 0))

    world = walkers(count, Mesh.plane(400, 400))
    world.add_system(chase)
    world.run(2)
    return world


def shoot(world: World, dt: float) -> None:
    """180 bullets a second, which last for a quarter of one."""
    for x in range(3):
        place = Transform((5 * x, 60, world.steps % 50))
        world.spawn(Mesh.sphere(0.1), place, Collider("sphere", trigger=True), Lifetime(0.25))


def rays(world: World, distance: float) -> Callable[[], object]:
    """Casts a new ray each time, from above and far out to somewhere near the middle."""
    rng = np.random.default_rng(1)
    origins = rng.normal(size=(1000, 3))
    origins[:, 1] = np.abs(origins[:, 1])
    origins *= distance / np.linalg.norm(origins, axis=1, keepdims=True)
    directions = rng.uniform(-0.1, 0.1, (1000, 3)) * distance - origins
    each = zip(origins.tolist(), directions.tolist(), strict=True)
    return lambda: raycast(world, *next(each))


def main() -> None:
    report("step: 200 moving colliders and a character", crowd().step)

    world = new_world()
    world.spawn(terrain(224), Collider("mesh"))
    report("raycast: terrain of 100,352 triangles", rays(world, 60))
    add_player(world, 2)
    report("step: a character on that terrain", world.step)

    world = new_world()
    world.spawn(Mesh.sphere(1, 320))
    report("raycast: ball of 101,760 triangles", rays(world, 5))
    report("raycast: 10,000 entities", rays(field(10_000), 80))

    world = field(10_000, Collider())
    world.spawn(Mesh.plane(100, 100), Collider())
    add_player(world)
    report("step: a character among 10,000 still colliders", world.step)

    for count in (500, 20_000, 200_000):
        world = field(count, Collider())
        report(f"step: {count:,} still colliders", world.step, 60)
        world.add_system(shoot)
        report("step: the same, with 180 bullets a second", world.step, 60)

    floor = Mesh.plane(400, 400)
    for count in (200, 2000):
        report(f"step: {count:,} characters on a floor", walkers(count, floor).step, 30)
        report(f"step: {count:,} characters on terrain", walkers(count, terrain(100)).step, 30)
        report(f"step: {count:,} characters who scatter and bump", walkers(count, floor, scatter=True).step, 30)
    report("step: 200 characters pressed together", throng(200).step, 30)
    report("step: 100,000 entities and no colliders", field(100_000).step)


if __name__ == "__main__":
    main()
