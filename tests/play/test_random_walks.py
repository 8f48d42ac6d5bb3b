"""Characters on seeded random levels, checked by geometry that is worked out here."""

import math
import random

import numpy as np
import pytest

from tain import Character, Collider, Mesh, Transform, new_world, raycast

RADIUS, HEIGHT = 0.35, 1.8


def clutter(seed):
    """A closed room of thin walls, full of tilted blocks. Returns each block's way to its own space, and its reach."""
    rng, world, blocks = random.Random(seed), new_world(), []

    def block(center, size, rotation=(0, 0, 0)):
        entity = world.spawn(Mesh.box(*size), Transform(center, rotation), Collider(rng.choice(["box", "mesh"])))
        blocks.append((np.linalg.inv(world.get(entity, Transform).world_matrix)[:3], np.array(size) / 2))

    for side in (-1, 1):
        block((0, 4 + 4 * side, 0), (11, 0.01, 11))
        block((5 * side, 4, 0), (0.01, 9, 11))
        block((0, 4, 5 * side), (11, 9, 0.01))
    for _ in range(22):
        size = [rng.choice([0.02, 0.3, 1, 2.5]) for _ in range(3)]
        tilt = [rng.choice([0, rng.uniform(-90, 90)]) for _ in range(3)]
        block((rng.uniform(-5, 5), rng.uniform(0, 1) ** 2 * 3, rng.uniform(-5, 5)), size, tilt)
    return world, *map(np.array, zip(*blocks, strict=True))


def wander(world, hero, rng, steps, speeds):
    character = world.get(hero, Character)
    for _ in range(steps):
        if rng.random() < 0.06:
            angle = rng.uniform(0, math.tau)
            character.move, character.speed = (math.cos(angle), 0, math.sin(angle)), rng.choice(speeds)
        if rng.random() < 0.03:
            character.jump()
        world.step()
        yield world.get(hero, Transform).position


@pytest.mark.parametrize("seed", range(8))
def test_never_sinks_into_anything_or_leaves_the_room(seed):
    world, inverses, reaches = clutter(seed)
    hero = world.spawn(Character(), Transform((0, 6, 0)))
    spine = np.array([(0, y, 0, 1) for y in np.linspace(RADIUS, HEIGHT - RADIUS, 45)])
    visited = set()
    for position in wander(world, hero, random.Random(seed), 400, [1, 4, 4, 12, 300]):
        local = inverses @ np.add(spine, (*position, 0)).T
        gap = np.linalg.norm(np.maximum(np.abs(local) - reaches[..., None], 0), axis=1).min()
        assert gap > RADIUS - 0.003, (world.steps, position)
        assert max(abs(position.x), abs(position.z)) < 5 and 0 < position.y < 8
        visited.add((round(position.x), round(position.z)))
    assert len(visited) > 5


def hills(rng, roughness, cells=40, size=40):
    x, z = np.meshgrid(*[np.linspace(-size / 2, size / 2, cells + 1)] * 2)
    y = roughness * (np.sin(x / 2) * np.cos(z / 3) + 0.2 * rng.random(x.shape))
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return Mesh(np.stack([x, y, z], -1), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))


@pytest.mark.parametrize("seed", range(4))
def test_crosses_gentle_terrain_without_slowing_or_leaving_the_ground(seed):
    rng, world = np.random.default_rng(seed), new_world()
    world.spawn(hills(rng, 1), Collider("mesh"), Transform(rotation=(0, 30 * seed, 0), scale=((-1) ** seed, 1, 1)))
    hero = world.spawn(Character(), Transform((0, 2, 0)))
    character, transform = world.get(hero, Character), world.get(hero, Transform)
    world.run(0.7)
    start, angle = transform.position, rng.uniform(0, math.tau)
    character.move = (math.cos(angle), 0, math.sin(angle))
    assert all(world.step() or character.grounded for _ in range(180))
    assert (transform.position - start).replace(y=0) == pytest.approx(character.move * 12, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_stays_above_jagged_terrain(seed):
    world = new_world()
    world.spawn(hills(np.random.default_rng(seed), 6), Collider("mesh"))
    hero = world.spawn(Character(), Transform((0, 8, 0)))
    for position in wander(world, hero, random.Random(seed), 300, [2, 4, 9]):
        if max(abs(position.x), abs(position.z)) > 19:
            break
        below = raycast(world, position.replace(y=50), (0, -1, 0))
        assert position.y > below.point.y - 0.003
    assert world.steps > 100


def test_the_same_inputs_give_the_same_walk():
    def walk():
        world, _, _ = clutter(3)
        return list(wander(world, world.spawn(Character(), Transform((0, 6, 0))), random.Random(1), 150, [4, 12]))

    assert walk() == walk()
