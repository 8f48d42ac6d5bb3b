"""What a moving camera costs, without the filling of pixels: `python benchmarks/moving.py [LEVEL ...]`.

Each figure is the median CPU time of a step and a frame at 1280 x 720 on the `medium` tier.
"""

import os
import random
import statistics
import sys
import time

os.environ["GALLIUM_NOOP"] = "1"

from tain import Camera, DirectionalLight, Material, Mesh, Mirror, Renderer, Spin, Transform, load, new_world

LEVELS = ("town", "showroom", "hall", "portals", "beams", "heist")
FRAMES, WARM_UP = 100, 20


def town():
    """3,000 props of 60 shapes over 200 metres of mirror floor, with shadows. 200 of them turn."""
    world, dice = new_world(), random.Random(1)
    world.spawn(Camera(), Transform((0, 1.7, 0)))
    world.spawn(DirectionalLight())
    world.spawn(Mesh.plane(200, 200), Mirror(0.3))
    shapes = [shape for sides in range(5, 35) for shape in (Mesh.sphere(1, sides), Mesh.cylinder(1, 2, sides))]
    for number in range(3000):
        place = Transform((dice.uniform(-99, 99), 1, dice.uniform(-99, 99)))
        prop = world.spawn(dice.choice(shapes), Material((dice.random(), 0.5, 0.5)), place)
        if number < 200:
            world.add(prop, Spin())
    return world


def measure(level, pace):
    world, times = town() if level == "town" else load(level), []
    poses = [pose for _, (camera, pose) in world.query(Camera, Transform) if camera.active]
    with Renderer((1280, 720), quality="medium") as renderer:
        for frame in range(WARM_UP + FRAMES):
            start = time.thread_time()
            world.step()
            for pose in poses:
                pose.x += pace * frame  # a camera that a system places is put back in each step
            renderer.draw(world)
            times.append(1000 * (time.thread_time() - start))
    return statistics.median(times[WARM_UP:])


if __name__ == "__main__":
    for level in sys.argv[1:] or LEVELS:
        print(f"{level:10} still {measure(level, 0):5.1f} ms   moving {measure(level, 1e-4):5.1f} ms", flush=True)
