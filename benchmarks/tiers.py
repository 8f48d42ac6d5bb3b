"""The clock's time of a frame of the shipped levels on each tier: `python benchmarks/tiers.py [LEVEL ...]`.

It is meant for a GPU. A frame is a step, a picture of 1920 x 1080 with 4 samples, and the wait for the driver.
"""

import statistics
import sys
import time

from tain import Renderer, load

LEVELS = ("showroom", "hall", "sunroom", "orbits", "portals", "tumble", "fountain", "lake", "swarm", "beams", "heist")
TIERS = ("traced", "full", "medium")
FRAMES, WARM_UP = 9, 3


def milliseconds(world, renderer):
    from pyglet.gl import glFinish

    start = time.perf_counter()
    world.step()
    renderer.draw(world)
    glFinish()
    return 1000 * (time.perf_counter() - start)


def measure(level, tier):
    world = load(level)
    with Renderer((1920, 1080), quality=tier, samples=4) as renderer:
        times = [milliseconds(world, renderer) for _ in range(WARM_UP + FRAMES)]
    return statistics.median(times[WARM_UP:])


if __name__ == "__main__":
    for level in sys.argv[1:] or LEVELS:
        print(f"{level:10}", *(f"{tier} {measure(level, tier):6.1f} ms " for tier in TIERS), flush=True)
