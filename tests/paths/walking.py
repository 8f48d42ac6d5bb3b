"""Levels to walk in, and a character that tries out a path with none of the engine's help."""

from itertools import pairwise

from tain import Character, Collider, Mesh, Transform, Vec3, new_world


def floor(size=30):
    world = new_world()
    world.spawn(Mesh.plane(size, size), Collider(), name="floor")
    return world


def block(world, center, size, rotation=(0, 0, 0), shape="box", name=None, **fields):
    return world.spawn(Mesh.box(*size), Transform(center, rotation), Collider(shape, **fields), name=name)


def wall(world, *gaps, length=30):
    """Across the level at z = 0, with a gap at each (x, width)."""
    ends = [-length / 2, *(x + side * width / 2 for x, width in gaps for side in (-1, 1)), length / 2]
    for left, right in zip(ends[::2], ends[1::2], strict=True):
        block(world, ((left + right) / 2, 1.5, 0), (right - left, 3, 0.3))


def walker(world, feet, radius=0.4, **fields):
    collider = Collider(size=(2 * radius, 1.8, 2 * radius))
    return world.spawn(Transform(feet), collider, Character(**fields))


def length(path):
    return sum(a.distance(b) for a, b in pairwise(path))


def walks(world, path, radius=0.4, **fields):
    """Whether a character that heads for each point in turn gets to them all, in good time."""
    hero = walker(world, path[0] + Vec3(0, radius, 0), radius, **fields)
    character, transform = world.get(hero, Character), world.get(hero, Transform)
    world.step(15)
    try:
        for before, point in pairwise(path):
            for _ in range(round(before.distance(point) * 20) + 30):
                if (transform.position - point).replace(y=0).length < 0.08:
                    break
                character.walk_toward(point)
                world.step()
            else:
                return False
            if (
                abs(transform.y - point.y) > 2 * character.step_height + radius / 2
            ):  # on the rim of stairs it is that high
                return False
        return True
    finally:
        world.despawn(hero)


def arrives(world, entity, goal, seconds):
    character = world.get(entity, Character)
    character.navigate_to(goal)
    for _ in range(round(seconds * 60)):
        world.step()
        if character.destination is None:
            return world.get(entity, Transform).position.distance(goal) < 0.5
    return False
