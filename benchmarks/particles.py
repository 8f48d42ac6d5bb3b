"""The CPU's share of 50,000 particles: `GALLIUM_NOOP=1 python benchmarks/particles.py`.

Each figure is the CPU time of a step and a frame, less that of the same scene with no `Particles`.
"""

import statistics
import time

from tain import Camera, Material, Mesh, Mirror, Orbit, Particles, Reflective, Renderer, Transform, Tween, new_world

LIFE, TOTAL = 2, 50_000
CASES = {
    "one emitter": {"emitters": 1},
    "one emitter that circles": {"emitters": 1, "motion": "circle"},
    "500 emitters": {"emitters": 500},
    "500 emitters that fly straight": {"emitters": 500, "motion": "straight"},
    "500 emitters that circle": {"emitters": 500, "motion": "circle"},
    "a burst of 416 in each step": {"emitters": 0, "bursts": True},
    "one emitter, and chrome at full": {"emitters": 1, "chrome": True, "quality": "full"},
}


def scene(emits, camera_moves, emitters, motion=None, chrome=False, bursts=False):
    def strike(world, dt):
        hit = Particles(burst=TOTAL // (60 * LIFE), life=LIFE, speed=3, size=0.05, gravity=2)
        world.spawn(hit, Transform((world.steps % 25 - 12, 1, world.steps % 20 - 10)))

    world = new_world()
    world.spawn(Camera(), Transform((0, 12, 34), look_at=(0, 0, 0)), *[Orbit(speed=10)] * camera_moves)
    if emits and bursts:
        world.add_system(strike)
    world.spawn(Mesh.plane(60, 60), Material("grey"), Mirror(0.4))
    if chrome:
        world.spawn(Mesh.sphere(2), Reflective(), Transform((5, 2, 0)))
    for number in range(emitters):
        place = (number % 25 - 12, 1, number // 25 - 10) if emitters > 1 else (3, 1, 0)
        entity = world.spawn(Transform(place))
        if motion == "circle":
            world.add(entity, Orbit(center=place, speed=180))
        elif motion == "straight":
            world.add(entity, Tween(Transform, "y", 10, seconds=20, ease="linear"))
        if emits:
            world.add(entity, Particles(rate=TOTAL / emitters / LIFE, life=LIFE, speed=3, size=0.05, gravity=2))
    world.run(LIFE + 0.5)
    return world


def milliseconds(world, renderer):
    """The mean, which counts the occasional dear frame too."""
    times = []
    for _ in range(260):
        start = time.process_time()
        world.step()
        renderer.draw(world)
        times.append(1000 * (time.process_time() - start))
    return statistics.mean(times[20:])


def added(renderer, camera_moves, case):
    without, whole = (milliseconds(scene(emits, camera_moves, **case), renderer) for emits in (False, True))
    return whole - without


if __name__ == "__main__":
    for name, case in CASES.items():
        with Renderer((1280, 720), quality=case.pop("quality", "traced")) as renderer:
            still, moving = (added(renderer, camera_moves, case) for camera_moves in (False, True))
        print(f"{name:34} {still:6.2f} ms with a still camera, {moving:6.2f} ms with a moving one")
