"""Times the traced tier beside `full`: `python benchmarks/traced.py [WORD ...]` runs the cases with those words.

Times are of the processor, summed over all threads, so on software GL they count the whole frame whatever else is
running. On a GPU, read the wall time beside them.
"""

import math
import statistics
import sys
import time
from functools import partial

import numpy as np

from tain import Camera, Material, Mesh, Reflective, Renderer, Spin, Transform, load, new_world

SIZE = (1280, 720)
FRAMES = 5


def yard():
    """A floor, and a cube that keeps every frame from being like the last."""
    world = new_world()
    world.spawn(Camera(), Transform((0, 4, 9), look_at=(0, 0.5, 0)))
    world.spawn(Mesh.plane(30, 30), Material("#b0b0a0"))
    world.spawn(Mesh.cube(), Material("red"), Transform((0, 2.5, -3)), Spin())
    return world


def balls():
    world = yard()
    for number in range(64):
        world.spawn(Mesh.sphere(0.4, 32), Reflective(), Transform((number % 8 - 3.5, 0.4, number // 8 - 3.5)))
    return world


def lumpy_chrome(triangles):
    """One shape, cut into more or fewer triangles. It casts no shadow, so that only rays meet it."""
    ball = Mesh.sphere(1, round(math.sqrt(triangles)))
    x, y, z = ball.vertices.T
    lumps = 2 + 0.1 * np.sin(5 * x) * np.sin(5 * y) * np.sin(5 * z)
    world, mesh = yard(), Mesh(ball.vertices * lumps[:, None], ball.triangles)
    world.spawn(mesh, Material(casts_shadow=False), Reflective(), Transform((0, 2, 0)), Spin(20))
    return world


def cubes_in_chrome(count):
    world, random = yard(), np.random.default_rng(0)
    world.spawn(Mesh.sphere(2), Reflective(), Transform((0, 2, 0)))
    for x, z in random.uniform(-15, 15, (count, 2)).tolist():
        world.spawn(Mesh.cube(0.1), Transform((x, 0.1, z)), Spin())
    return world


CASES = {
    "showroom": (partial(load, "showroom"), ("full", "traced")),
    "hall, with no chrome": (partial(load, "hall"), ("full", "traced")),
    "64 chrome balls": (balls, ("full", "traced")),
    "10,000 moving cubes round a chrome ball": (partial(cubes_in_chrome, 10_000), ("full", "traced")),
    **{f"chrome of {10**power:,} triangles": (partial(lumpy_chrome, 10**power), ("traced",)) for power in (3, 4, 5, 6)},
}


def frame(world, renderer):
    """Milliseconds of the processor, and of the clock."""
    world.step()
    start = np.array([time.process_time(), time.perf_counter()])
    renderer.draw(world)
    renderer.read()
    return 1000 * (np.array([time.process_time(), time.perf_counter()]) - start)


def main(words):
    for name, (make, qualities) in CASES.items():
        for quality in qualities if not words or any(word in name for word in words) else ():
            world = make()
            with Renderer(SIZE, quality=quality) as renderer:
                first = frame(world, renderer)
                processor, clock = map(
                    statistics.median, zip(*[frame(world, renderer) for _ in range(FRAMES)], strict=True)
                )
                print(
                    f"{name:42} {quality:7} {processor:6.0f} ms ({clock:.0f} by the clock), first {first[0]:6.0f} ms, "
                    f"{renderer.stats.rays:9,} rays",
                    renderer.tracing_error or "",
                )


if __name__ == "__main__":
    main(sys.argv[1:])
