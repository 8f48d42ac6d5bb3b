"""On seeded random levels, every path that is found is one that a real character walks."""

import random

import numpy as np
import pytest
from paths.walking import arrives, block, floor, length, walker, walks
from play.test_random_walks import hills

from tain import Collider, Mesh, Transform, find_path, new_world


def jumble(seed):
    """Walls, ledges, ramps, stairs, roofs and boulders at any angle, on a floor, on hills or on slabs with holes."""
    rng = random.Random(seed)
    world = floor(18) if seed % 3 == 0 else new_world()
    if seed % 3 == 1:
        world.spawn(hills(np.random.default_rng(seed), rng.uniform(0.5, 2), 18, 18), Collider("mesh"))
    for _ in range(16 * (seed % 3 == 2)):
        size = rng.uniform(1, 9), 0.4, rng.uniform(1, 9)
        block(world, (rng.uniform(-7, 7), rng.uniform(-0.5, 0), rng.uniform(-7, 7)), size, (0, rng.uniform(0, 90), 0))
    for _ in range(22):
        x, z, turn = rng.uniform(-8, 8), rng.uniform(-8, 8), rng.choice([0, rng.uniform(0, 360)])
        shape, wide = rng.choice(["box", "mesh"]), rng.uniform(1, 4)
        match rng.choice(["wall", "ledge", "ramp", "stairs", "roof", "boulder", "rubble"]):
            case "wall":
                block(world, (x, 1, z), (wide, rng.uniform(1, 4), rng.choice([0.02, 0.4])), (0, turn, 0), shape)
            case "ledge":
                block(world, (x, 0, z), (wide, rng.uniform(0.2, 1.6), rng.uniform(0.2, 3)), (0, turn, 0), shape)
            case "ramp":
                block(world, (x, 0.5, z), (wide, 0.2, 5), (rng.uniform(10, 60), turn, 0), shape)
            case "stairs":
                rise, way = rng.uniform(0.15, 0.4), Transform(rotation=(0, turn, 0)).forward * rng.uniform(0.2, 0.6)
                for step in range(5):
                    block(world, way * step + (x, step * rise, z), (wide, rise, 0.6), (0, turn, 0), shape)
            case "roof":
                block(world, (x, rng.uniform(1.2, 2.4), z), (wide, 0.1, 3), (rng.uniform(0, 20), turn, 0), shape)
            case "boulder":
                place = Transform((x, rng.uniform(-0.8, 0.6), z), (rng.uniform(0, 90), turn, 0))
                world.spawn(Mesh.box(1, wide, 1), place, Collider(rng.choice(["sphere", "capsule"])))
            case "rubble":
                block(world, (x, 0, z), (0.8, 0.5, 1), [rng.uniform(0, 90) for _ in range(3)], shape)
    return world, rng


def trips(world, rng, radius, count):
    ends = ([(rng.uniform(-8, 8), rng.uniform(0, 3), rng.uniform(-8, 8)) for _ in range(2)] for _ in range(40))
    paths = (find_path(world, start, goal, radius) for start, goal in ends)
    return [path for path in paths if path and len(path) > 2][:count]


@pytest.mark.parametrize("seed", [*range(12), 75, 79])
def test_a_path_that_is_found_can_be_walked(seed):
    world, rng = jumble(seed)
    radius = rng.choice([0.2, 0.35, 0.4, 0.6])
    *paths, last = trips(world, rng, radius, 4)
    assert paths
    for path in paths:
        assert walks(world, path, radius), path
    assert arrives(world, walker(world, last[0] + (0, radius, 0), radius), last[-1], length(last) / 3 + 2)
