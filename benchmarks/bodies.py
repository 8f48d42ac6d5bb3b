"""Times a thousand boxes beside bare Rapier, and rewinding them: `python benchmarks/bodies.py`.

The figures are process time, so other programs on the machine disturb them little.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import rapier3d as rapier

from tain import Body, Character, Collider, LiveLevel, Loop, Mesh, Transform, World, new_world

STACKS = [(x * 1.5, 0.5 + level, z * 1.5) for level in range(10) for x in range(10) for z in range(10)]
HEAP = [(x / 1.5 * 1.1 + y * 0.3, y * 1.1 + 0.5, z / 1.5 * 1.1 + y % 2 * 0.4) for x, y, z in STACKS]
LEVEL = f"""
from tain import *

def setup(world):
    world.spawn(Mesh.box(200, 1, 200), Transform((0, -0.5, 0)), Collider())
    for place in {HEAP}:
        world.spawn(Mesh.cube(), Transform(place), Body())

def update(world, dt):
    if world.steps % 30 == 0:  # which keeps them all awake
        with world.columns(Body) as (bodies,):
            bodies.velocity[:, 1] += 0.5
"""


def ours(places: list[tuple[float, float, float]]) -> World:
    world = new_world()
    world.spawn(Mesh.box(200, 1, 200), Transform((0, -0.5, 0)), Collider())
    for place in places:
        world.spawn(Mesh.cube(), Transform(place), Body())
    return world


def bare(places: list[tuple[float, float, float]]) -> rapier.PhysicsWorld:
    """The same boxes on one thread, with no events, and with nothing read back."""
    physics = rapier.PhysicsWorld(gravity=(0, -9.81, 0))
    physics.set_num_threads(1)
    physics.add_collider(rapier.Collider.cuboid(100, 0.5, 100).translation((0, -0.5, 0)))
    for place in places:
        physics.add_body(rapier.RigidBody.dynamic().translation(place), [rapier.Collider.cuboid(0.5, 0.5, 0.5)])
    return physics


def milliseconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


def compare(what: str, places: list[tuple[float, float, float]], steps: int, player: bool = False) -> World:
    """Print the mean time of the steps in which all are awake, after the first few."""
    world, physics = ours(places), bare(places)
    if player:
        world.spawn(Character(move=(-1, 0, 0)), Transform((-20, 0, 0)))
    times = []
    while len(times) < steps and not (times and world.table(Body)["asleep"].any()):
        times.append((milliseconds(world.step), milliseconds(physics.step)))
    own, rapiers = map(statistics.mean, zip(*times[5:], strict=True))
    print(f"{what:<44}{own:7.2f} ms   bare Rapier {rapiers:5.2f} ms   {own / rapiers:.2f} times")
    return world


def rewinding(seconds: int = 10) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "heap.py").write_text(LEVEL)
        live = LiveLevel(path)
        loop = Loop(live)
        start = time.monotonic()
        for step in range(seconds * 60):  # at a game's own pace, since history spaces its keyframes by the clock
            time.sleep(max(start + step / 60 - time.monotonic(), 0))
            loop.advance(1 / 60)
        size, last = loop._history.size / 2**20, loop.span[1]
        seeks = [milliseconds(lambda step=step: loop.seek(step)) for step in range(last - 1, 0, -37)]
        print(f"history of {seconds} s, all awake: {size:.0f} MB; slowest seek {max(seeks):.0f} ms")
        live.close()


if __name__ == "__main__":
    world = compare("1,000 boxes in stacks of ten", STACKS, 30)
    compare("1,000 boxes falling into a heap", HEAP, 180)
    compare("The heap, and a character", HEAP, 180, player=True)
    world.run(3)
    assert world.table(Body)["asleep"].sum() == len(STACKS)
    print(f"{'The stacks, asleep':<44}{statistics.mean(milliseconds(world.step) for _ in range(300)):7.2f} ms")
    rewinding()
