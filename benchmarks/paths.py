"""Times characters that find their way: `python benchmarks/paths.py`.

The figures are process time for a whole step, with the moving of the characters and their collisions.
"""

import math
import random
import statistics
import time

from tain import Character, Collider, Mesh, Transform, Vec3, World, find_path, new_world

CHASERS = 50
ROOM = 6  # half the side of the room in the middle


def block(world: World, x: float, z: float, size: tuple[float, ...], turn: float = 0, name: str | None = None) -> None:
    world.spawn(Mesh.box(*size), Transform((x, size[1] / 2, z), (0, turn, 0)), Collider(), name=name)


def town(side: float) -> World:
    """A wall or a crate on every 50 square metres, half of them askew, around a room with one door."""
    world, rng = new_world(), random.Random(side)
    world.spawn(Mesh.plane(side, side), Collider())
    for _ in range(round(side * side / 50)):
        x, z = rng.uniform(-side / 2, side / 2), rng.uniform(-side / 2, side / 2)
        size = rng.choice([(rng.uniform(3, 8), 3, 0.3), (rng.uniform(1, 3), 2, rng.uniform(1, 3))])
        if max(abs(x), abs(z)) > ROOM + 6:
            block(world, x, z, size, rng.choice([rng.choice([0, 90]), rng.uniform(0, 180)]))
    block(world, 0, -ROOM, (2 * ROOM, 3, 0.3))
    for way in (-1, 1):
        block(world, way * ROOM, 0, (0.3, 3, 2 * ROOM))
        block(world, way * (ROOM + 1) / 2, ROOM, (ROOM - 1, 3, 0.3))
    block(world, 0, ROOM, (2, 3, 0.3), name="door")
    return world


def open_place(world: World, side: float) -> Vec3:
    """Somewhere from which the door can be reached."""
    while True:
        x, z = (world.random.uniform(2 - side / 2, side / 2 - 2) for _ in range(2))
        if path := find_path(world, (x, 0, z), (0, 0, ROOM + 2), radius=0.5):
            return path[0]


def hunted(side: float) -> World:
    """The town, with a player in its room and chasers all over it."""
    world = town(side)
    world.spawn(Character(speed=5), name="player")
    chasers = [world.spawn(Character(speed=3.5), Transform(open_place(world, side))) for _ in range(CHASERS)]

    def chase(world: World, dt: float) -> None:
        goal = world.get("player", Transform).position
        for chaser in chasers:
            world.get(chaser, Character).navigate_to(goal)

    world.add_system(chase)
    return world


def report(what: str, world: World, steps: int = 1) -> None:
    times = []
    for _ in range(steps):
        start = time.process_time()
        world.step()
        times.append(1000 * (time.process_time() - start))
    print(f"  {what:<58}{statistics.mean(times):8.2f} ms" + f"   slowest: {max(times):.1f} ms" * (steps > 1))


def measure(side: float) -> None:
    print(f"{CHASERS} chasers in a level of {side:.0f} m")
    world = hunted(side)
    door, player = world.get("door", Collider), world.get("player", Character)
    world.step(0)
    report("the first step, which works out the ground", world)
    report("2 s with the player behind a shut door", world, 120)
    door.enabled = False
    report("the second after the door opens", world, 60)
    door.enabled = True
    report("the second after it shuts", world, 60)
    door.enabled = False
    corners = [Vec3(math.sin(turn), 0, math.cos(turn)) * 30 for turn in range(0, 16, 2)]
    ends = iter([path[-1] for corner in corners if (path := find_path(world, (0, 0, 0), corner))])

    def flee(world: World, dt: float) -> None:
        if player.destination is None or world.steps % 400 == 0:
            player.navigate_to(next(ends, (0, 0, 0)))

    world.add_system(flee)
    report("20 s in which the player runs about", world, 1200)
    world.remove_system(flee)
    player.stop()
    world.run(10)
    report("5 s in which they crowd round the player", world, 300)
    world.restore(world.snapshot())
    report("the second after a rewind", world, 60)


if __name__ == "__main__":
    measure(100)
    measure(100 * math.sqrt(10))
