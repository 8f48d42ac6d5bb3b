"""Times large worlds: `python benchmarks/entities.py`. Each figure is a median of CPU time, beside its yardstick."""

import math
import os
import resource
import statistics
import subprocess
import sys
import time

import esper
import numpy as np

from tain import (
    Camera,
    ColumnComponent,
    DirectionalLight,
    Material,
    Mesh,
    Renderer,
    Spin,
    Transform,
    Vector,
    World,
    new_world,
)

COUNT = 100_000


def median_ms(*actions, repeats=60):
    """Each action's time, taken turn and turn about."""
    times = [[] for _ in actions]
    for _ in range(repeats):
        for action, own in zip(actions, times, strict=True):
            start = time.process_time()
            action()
            own.append(1000 * (time.process_time() - start))
    return [statistics.median(own) for own in times]


class Quaternion:
    __slots__ = ("w", "x", "y", "z")

    def __init__(self, x=0.0, y=0.0, z=0.0, w=1.0):
        self.x, self.y, self.z, self.w = x, y, z, w


class Turn(Quaternion):
    __slots__ = ()


def plain_esper_step():
    for _, (q, t) in esper.get_components(Quaternion, Turn):
        x, y, z, w = q.x, q.y, q.z, q.w
        q.x = t.w * x + t.x * w + t.y * z - t.z * y
        q.y = t.w * y - t.x * z + t.y * w + t.z * x
        q.z = t.w * z + t.x * y - t.y * x + t.z * w
        q.w = t.w * w - t.x * x - t.y * y - t.z * z


def spinning():
    world, churned = new_world(), new_world()
    for i in range(COUNT):
        esper.create_entity(Quaternion(), Turn(0, math.sin(0.01), 0, math.cos(0.01)))
        for each in (world, churned):
            each.spawn(Transform((i, 0, 0)), Spin())
    victims = iter(churned.entities()[::97])

    def churn():
        churned.spawn(Transform(), Spin(45))
        churned.despawn(next(victims))
        churned.step()

    ours, with_churn, plain = median_ms(world.step, churn, plain_esper_step)
    print(f"Step of 100,000 with Spin: {ours:.2f} ms, {ours / plain:.2f} of a plain esper loop's {plain:.1f} ms")
    print(f"A spawn and a despawn before each step add {with_churn - ours:.2f} ms")


class Velocity(ColumnComponent):
    linear: Vector = Vector((0, 0, 0))


def move(world, dt):
    with world.columns(Transform, Velocity) as (transforms, velocities):
        transforms.position += velocities.linear * dt


def own_columns():
    world, (positions, velocities) = World(), np.ones((2, COUNT, 3))
    world.add_system(move)
    for _ in range(COUNT):
        world.spawn(Transform(), Velocity((1, 2, 3)))
    ours, bare = median_ms(world.step, lambda: np.add(positions, velocities * (1 / 60), out=positions), repeats=300)
    print(f"A user's system on columns: {ours:.2f} ms, {ours / bare:.1f} times bare numpy's {bare:.2f} ms")


def at_scale(count):
    """Runs in a process of its own, for its peak memory. GL does no drawing, so the frames are Python's share."""
    world, megabytes = new_world(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    start = time.process_time()
    for i in range(count):
        world.spawn(Mesh.cube(0.3), Material((i % 8 / 8, 0.5, 0.5)), Transform((i % 300, 1, i // 300)), Spin())
    seconds, megabytes = (
        time.process_time() - start,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 - megabytes,
    )
    world.spawn(Camera(), Transform((150, 200, 400), look_at=(150, 0, 0)))
    world.spawn(DirectionalLight())
    with Renderer((1280, 720)) as renderer:
        (moving,) = median_ms(lambda: (world.step(), renderer.draw(world)))
        (still,) = median_ms(lambda: renderer.draw(world))
    print(f"{count:>7,} cubes: spawned in {seconds:.2f} s and {megabytes:.0f} MB;", end=" ")
    print(f"a frame takes {moving:.2f} ms, or {still:.2f} ms if they are still")


if __name__ == "__main__":
    if sys.argv[1:]:
        at_scale(int(sys.argv[1]))
    else:
        for count in (1_000, 10_000, COUNT):
            subprocess.run([sys.executable, __file__, str(count)], env=os.environ | {"GALLIUM_NOOP": "1"}, check=True)
        spinning()
        own_columns()
