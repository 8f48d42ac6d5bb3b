"""Times collision, characters and raycasts: `python benchmarks/play.py`.

The figures are process time, so other programs on the machine disturb them little.
"""

import statistics
import time
from collections.abc import Callable

import numpy as np

from tain import (
    Character,
    Collider,
    FollowCamera,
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

    world = new_world()
    world.spawn(Mesh.plane(100, 100), Collider())
    for number in range(20):
        world.spawn(Character(move=(0, 0, 1)), Transform((2 * number - 20, 0, -20)))
    report("step: 20 characters", world.step)
    report("step: 100,000 entities and no colliders", field(100_000).step)


if __name__ == "__main__":
    main()
