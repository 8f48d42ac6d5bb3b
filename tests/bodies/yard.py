"""A floor, and things to drop on it."""

from tain import Body, Collider, Mesh, Transform, new_world


def yard():
    """A world with a floor whose top is at y = 0."""
    world = new_world()
    world.spawn(Mesh.box(200, 1, 200), Transform((0, -0.5, 0)), Collider(), name="floor")
    return world


def crate(world, position=(0, 0.5, 0), *more, name=None, size=1, **fields):
    return world.spawn(Mesh.cube(size), Transform(position), Body(**fields), *more, name=name)


def ball(world, position=(0, 0.5, 0), *more, name=None, radius=0.5, **fields):
    return world.spawn(Mesh.sphere(radius), Transform(position), Body(**fields), *more, name=name)


def place(world, entity):
    return world.get(entity, Transform).world_position


def events_over(world, kind, steps):
    found = []
    for _ in range(steps):
        world.step()
        found += world.events(kind)
    return found


def state(world):
    """All that can be seen of a world's bodies, to the last bit."""
    return [
        (entity, transform.position, transform.quaternion, body.velocity, body.spin, body.asleep, body.contacts)
        for entity, (transform, body) in world.query(Transform, Body)
    ]
