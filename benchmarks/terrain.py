"""What terrain costs to make, and to stand on, roll over, cast rays at and find paths across. In CPU time."""

import time
from collections.abc import Callable

import numpy as np

from tain import Body, Character, Collider, Mesh, Transform, find_path, new_world, patterns, raycast

SIZE = 256.0


def milliseconds(work: Callable[[], object], times: int = 1) -> float:
    start = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - start) * 1000 / times


def measure(points: int) -> dict[str, float]:
    heights, world, costs = 3 * patterns.noise(points, 4, 0), new_world(), {}
    costs["making it"] = milliseconds(lambda: world.spawn(Mesh.terrain(heights, SIZE), Collider(), name="ground"))
    ground = world.get("ground", Mesh)

    def over(x: float, z: float, lift: float = 0) -> tuple[float, float, float]:
        return x, ground.height_at(x, z) + lift, z

    costs["height_at"] = milliseconds(lambda: ground.height_at(3, 4), 1000)
    many = np.random.default_rng(0).uniform(-100, 100, (2, 100_000))
    costs["height_at, 100,000 points"] = milliseconds(lambda: ground.height_at(many[0], many[1]))
    costs["first ray"] = milliseconds(lambda: raycast(world, (0, 30, 0), (1, -0.4, 0.3)))
    costs["later rays"] = milliseconds(lambda: raycast(world, (0, 30, 0), (1, -0.4, 0.3)), 100)
    costs["first path, 100 m"] = milliseconds(lambda: find_path(world, over(-40, -30), over(40, 30)))
    costs["later paths"] = milliseconds(lambda: find_path(world, over(-39, -30), over(40, 29)), 5)

    walker = world.spawn(Mesh.capsule(0.4, 1.8), Character(), Transform(over(0, 0, 1)))
    world.get(walker, Character).move = (1, 0, 0.3)
    world.step(10)
    costs["a step with a character"] = milliseconds(world.step, 120)
    world.despawn(walker)
    for x, z in many.T[:50].tolist():
        world.spawn(Mesh.sphere(0.4), Body(), Transform(over(x, z, 0.6)))
    costs["first step with bodies"] = milliseconds(world.step)
    costs["a step with 50 bodies"] = milliseconds(world.step, 120)
    costs["a snapshot with bodies"] = milliseconds(world.snapshot, 3)
    return costs


if __name__ == "__main__":
    small, large = measure(257), measure(1025)
    print(f"{'ms':28}{'257 x 257':>12}{'1025 x 1025':>14}")
    for name in small:
        print(f"{name:28}{small[name]:12.2f}{large[name]:14.2f}")
