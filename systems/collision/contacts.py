"""Finds which colliders have begun or ceased to touch, and says so in events."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tain.components.collider import Collided, Collider, TriggerEntered, TriggerLeft
from tain.core.entity import Entity, EntityLike
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.collision.bodies import Bodies, bodies_of
from tain.systems.collision.broad import overlapping
from tain.systems.collision.roster import CHARACTER, MESH
from tain.systems.collision.shapes import STILL, Capsule, Point, along, minus
from tain.systems.collision.sweep import TOUCHING, Touch, sweep
from tain.systems.collision.walker import SKIN

Pair = tuple[Entity, Entity]

_FEEL = 2 * SKIN  # how far around itself a character counts as touching, since it always stops just short
_ID_BITS = 31  # a pair of ids is kept as one number


class _Known:
    """The pairs that touch, as a sorted array: an index of what the colliders themselves remember."""

    def __init__(self, world: World) -> None:
        lists = ((entity, collider.touching) for entity, (collider,) in world.query(Collider))
        pairs = [(entity, other) for entity, others in lists for other in others]
        self.codes = np.unique(_encode(np.array(pairs, np.int64).reshape(-1, 2).T))


def find_contacts(world: World, dt: float) -> None:
    """Emit `Collided`, `TriggerEntered` and `TriggerLeft`, in the order in which they happened within the step."""
    if not world.having(Collider):
        return
    bodies, known = bodies_of(world), world.derived(_Known)
    motions = bodies.motions()
    changed, new, renewed = _note_poses(world, bodies, motions)
    pairs, codes = _candidates(bodies, motions, changed, new)
    before = _among(codes, known.codes) & ~renewed[pairs].any(0)
    overlap, apart = _screen(bodies, motions, pairs)
    lasting, begun = before & overlap, []
    for index in np.flatnonzero(~apart & ~lasting).tolist():
        a, b = pairs[:, index].tolist()
        if before[index]:
            lasting[index] = _meeting(bodies, a, b) is not None
        elif not bodies.related(a, b) and (touch := _meeting(bodies, a, b, *motions[:, (a, b)].T.tolist())):
            stays = bool(overlap[index]) or _meeting(bodies, a, b) is not None
            begun.append((touch.time, codes.item(index), a, b, touch, stays))

    kept = _among(_decode(known.codes), bodies.ids[~changed]).all(0) | _among(known.codes, codes[lasting])
    for first, second in _decode(known.codes[~kept]).T.tolist():
        _end(world, Entity(first), Entity(second))
    for _, _, a, b, touch, stays in sorted(begun):
        _begin(world, bodies, a, b, touch)
        if not stays:
            _end(world, bodies.entity(a), bodies.entity(b))
    joined = np.array([code for _, code, *_, stays in begun if stays], np.int64)
    known.codes = np.sort(np.concatenate([known.codes[kept], joined]))


def collisions(world: World, kind: type, other: type = Collider) -> Iterator[Pair]:
    """Each entity with a `kind` and entity with an `other` that began to touch in the last step, solid or trigger.

    They come in the order in which they met, and a pair is left out once either is despawned: a shot that is
    despawned at its first hit has no second.
    """
    _check_classes(kind, other)
    return _pairs(world, kind, other)


def _pairs(world: World, kind: type, other: type) -> Iterator[Pair]:
    for event in world.events(object):
        if isinstance(event, Collided | TriggerEntered):
            a, b = (event.a, event.b) if isinstance(event, Collided) else (event.trigger, event.other)
            if world.has(a, kind) and world.has(b, other):
                yield a, b
            if world.has(b, kind) and world.has(a, other) and not _reported_twice(world, event):
                yield b, a


def touching(world: World, entity: EntityLike, kind: type = Collider) -> list[Entity]:
    """The entities with a `kind` that an entity's collider touched at the end of the last step, in id order."""
    _check_classes(kind)
    return [other for other in sorted(world.get(entity, Collider).touching) if world.has(other, kind)]


def _check_classes(*kinds: object) -> None:
    """Or the mistake would show only once something had touched."""
    for kind in kinds:
        if not isinstance(kind, type):
            raise TypeError(f"expected a component's class, not {kind!r}; for one entity, use touching(world, entity)")


def _reported_twice(world: World, event: Collided | TriggerEntered) -> bool:
    """Whether two triggers met, so that there is another event with the two the other way round."""
    collider = world.try_get(event.other, Collider) if isinstance(event, TriggerEntered) else None
    return collider is not None and collider.trigger


def _encode(ids: Array) -> Array:
    return np.asarray(ids.min(0) << _ID_BITS | ids.max(0))


def _decode(codes: Array) -> Array:
    return np.array(np.divmod(codes, 1 << _ID_BITS))


def _among(values: Array, ordered: Array) -> Array:
    """`np.isin` for a sorted array, at a tenth of its overhead."""
    return np.asarray(ordered.searchsorted(values, "right") > ordered.searchsorted(values))


def _note_poses(world: World, bodies: Bodies, motions: Array) -> Array:
    """Which bodies differ from the last step; which are new; and which are new or have swapped solid for trigger."""
    noted, some = world.table(Collider)["pose"], np.flatnonzero(bodies.stirred)
    extents = bodies.axes.take(some, 2) * (bodies.half.take(some, 1) + bodies.radius[some])[:, None]
    poses = np.concatenate([1 + bodies.trigger[None, some], bodies.center.take(some, 1), extents.reshape(9, len(some))])
    last, marks = noted.take(bodies.rows[some], 1), np.zeros((3, len(bodies.ids)), bool)
    marks[:, some] = (poses != last).any(0), last[0] == 0, poses[0] != last[0]
    marks[0] |= motions.any(0)
    noted[:, bodies.rows[some]], noted[:, bodies.disabled_rows], bodies.stirred[:] = poses, 0, False
    world.touch(Collider)
    return marks


def _candidates(bodies: Bodies, motions: Array, changed: Array, new: Array) -> tuple[Array, Array]:
    """Pairs of bodies whose paths come close, with the one that moved further first; and their codes, sorted."""
    walking = bodies.kind == CHARACTER
    margin = np.where(walking, _FEEL, TOUCHING)
    low, high = bodies.low - np.maximum(motions, 0) - margin, bodies.high - np.minimum(motions, 0) + margin
    # Solid things that arrive together and stand still are scenery, and have not collided with each other.
    scenery = new & ~(bodies.trigger | walking | motions.any(0))
    found = overlapping(low, high, np.flatnonzero(changed & ~scenery), np.arange(len(changed)))
    if scenery.any():
        found = np.append(found, overlapping(low, high, np.flatnonzero(scenery), np.flatnonzero(~changed)), 1)
    found = found.compress((found[0] != found[1]) & (bodies.kind[found] != MESH).any(0), 1)
    found = _decode(np.unique(_encode(found)))
    speeds = (motions.take(found, 1) ** 2).sum(0)
    return np.where(speeds[0] >= speeds[1], found, found[::-1]), _encode(bodies.ids[found])


def _screen(bodies: Bodies, motions: Array, pairs: Array) -> tuple[Array, Array]:
    """Which pairs surely overlap now, and which were surely apart all through the step. Most are one or the other."""
    center, axes, half, motion = (
        [array.take(side, -1) for side in pairs] for array in (bodies.center, bodies.axes, bodies.half, motions)
    )
    kinds = bodies.kind[pairs]
    radii = (bodies.radius[pairs] + _FEEL * (kinds == CHARACTER)).sum(0)
    points = [center[0], center[0]]
    for side in (1, 0, 1, 0):  # stepping from one box to the other closes in on their nearest points
        local = (axes[side] * (points[1 - side] - center[side])).sum(1)
        local = np.minimum(np.maximum(local, -half[side]), half[side])
        points[side] = center[side] + (axes[side] * local[:, None]).sum(0)
    between = points[0] - points[1]
    distance = np.sqrt((between * between).sum(0))
    axis = between / np.maximum(distance, 1e-30)
    reach = sum((np.abs((axes[side] * axis).sum(1)) * half[side]).sum(0) for side in (0, 1)) + radii
    opened = np.maximum((axis * (motion[0] - motion[1])).sum(0), 0)
    gap = (axis * (center[0] - center[1])).sum(0) - reach - opened
    return (distance <= radii + TOUCHING / 2) & (kinds != MESH).all(0), gap > 2 * TOUCHING


def _meeting(bodies: Bodies, a: int, b: int, motion_a: Point = STILL, motion_b: Point = STILL) -> Touch | None:
    """The first touch of two bodies along the motions that brought them where they are. The normal points to `a`."""
    if bodies.kind[a] == MESH:
        touch = _meeting(bodies, b, a, motion_b, motion_a)
        return touch and touch._replace(normal=minus(STILL, touch.normal))
    motion = minus(motion_a, motion_b)
    low, high = bodies.low[:, a] - np.maximum(motion, 0), bodies.high[:, a] - np.minimum(motion, 0)
    mover, obstacle = bodies.convex(a), bodies.obstacle(b, low - _FEEL, high + _FEEL)
    if isinstance(mover, Capsule) and bodies.kind[a] == CHARACTER:
        mover = mover._replace(radius=mover.radius + _FEEL)
    if isinstance(obstacle, Capsule) and bodies.kind[b] == CHARACTER:
        obstacle = obstacle._replace(radius=obstacle.radius + _FEEL)
    touch = sweep(mover.moved(motion, -1), motion, obstacle)
    return touch and touch._replace(point=along(touch.point, motion_b, touch.time - 1))


def _begin(world: World, bodies: Bodies, a: int, b: int, touch: Touch) -> None:
    point = Vec3(*touch.point)
    for one, other in ((a, b), (b, a)):
        collider = world.get(bodies.entity(one), Collider)
        collider.touching |= {bodies.entity(other)}
        if bodies.trigger[one]:
            collider.holding |= {bodies.entity(other)}
        if bodies.trigger[other]:
            collider.inside |= {bodies.entity(other)}
            world.emit(TriggerEntered(bodies.entity(other), bodies.entity(one), point))
    if not bodies.trigger[a] and not bodies.trigger[b]:
        world.emit(Collided(bodies.entity(a), bodies.entity(b), point, Vec3(*touch.normal)))


def _end(world: World, a: Entity, b: Entity) -> None:
    """Either collider may be gone, so each remembers both ways in which the two overlapped."""
    left: set[Pair] = set()
    for one, other in ((a, b), (b, a)):
        collider = world.try_get(one, Collider)
        if collider is not None and other in collider.touching:
            left |= {(other, one)} if other in collider.inside else set()
            left |= {(one, other)} if other in collider.holding else set()
            collider.touching -= {other}
            collider.inside -= {other}
            collider.holding -= {other}
    for trigger, other in sorted(left):
        world.emit(TriggerLeft(trigger, other))
