"""The CPU time of a frame in each room of the shipped games: `python benchmarks/games.py [ROOM ...]`.

A frame is two steps and a picture of 1280 x 720 on the `software` tier, as at 30 frames a second, while the camera
turns from side to side. The time is summed over all threads, and is the median of each room's frames.
"""

import math
import os
import statistics
import sys
import tempfile
import time

from tain import Renderer, load
from tain.scripts.finding import find_level

ROOMS = ("beams", "heist", "portraits", "mirrors", "sculptures", "doorways", "monitors", "pool", "ending")
FRAMES, WARM_UP = 30, 4


def started(room):
    world = load("beams" if room == "beams" else find_level("heist").with_name(f"{room}.py"))
    if room == "beams":
        world.input.tap("enter")
    world.run(1)
    return world


def measure(renderer, room):
    from pyglet.gl import glFinish

    world, frames, steps = started(room), [], []
    for frame in range(WARM_UP + FRAMES):
        start = time.process_time()
        world.input.turn_mouse(40 * math.cos(2 * math.pi * frame / FRAMES), 0)
        world.step(2)
        steps.append(time.process_time() - start)
        renderer.draw(world)
        glFinish()
        frames.append(time.process_time() - start)
    whole, stepping = (1000 * statistics.median(each[WARM_UP:]) for each in (frames, steps))
    stats = renderer.stats
    print(f"{room:11}{whole:6.1f} ms, {stepping:4.1f} in steps; {stats.views} views, {stats.triangles:,} triangles")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as saves, Renderer((1280, 720), quality="software", samples=1) as renderer:
        os.environ["TAIN_SAVE_FOLDER"] = saves
        for name in sys.argv[1:] or ROOMS:
            measure(renderer, name)
