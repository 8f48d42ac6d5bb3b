"""Finds which colliders have begun or ceased to touch, and says so in events."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tain.components.collider import Collided, Collider, TriggerEntered, TriggerLeft
from tain.core.entity import Entity, EntityLike
from tain.core.maths import Array, unit
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.collision.bodies import CHARACTER, MESH, Bodies, bodies_of
from tain.systems.collision.broad import overlapping
from tain.systems.collision.shapes import STILL, Capsule, along, minus
from tain.systems.collision.sweep import TOUCHING, Touch, sweep
from tain.systems.collision.walker import SKIN

Pair = tuple[Entity, Entity]

_FEEL = 2 * SKIN  # how far around itself a character counts as touching, since it always stops just short
_ID_BITS = 31  # a pair of ids is kept as one number


class _Known:
    """The pairs that touch, as a sorted array: an index of what the colliders themselves remember."""

    def __init__(self, world: World) -> None:
        lists = ((entity, collider._touching) for entity, (collider,) in world.query(Collider))
        pairs = [(entity, other) for entity, others in lists for other in others]
        self.codes = np.unique(_encode(np.array(pairs, np.int64).reshape(-1, 2).T))


def find_contacts(world: World, dt: float) -> None:
    """Emit `Collided`, `TriggerEntered` and `TriggerLeft`, in the order in which they happened within the step."""
    if Collider not in world.registry.members:
        return
    bodies, known = bodies_of(world), world.derived(_Known)
    changed, new, renewed = _note_poses(world, bodies)
    by_id = np.argsort(bodies.ids)
    settled = np.isin(_decode(known.codes), bodies.ids[~changed]).all(0)
    pairs = _candidates(bodies, changed, new, by_id)
    codes = _encode(bodies.ids[pairs])
    before = np.isin(codes, known.codes) & ~renewed[pairs].any(0)
    overlap, apart = _screen(bodies, pairs)

    lasting, begun = [known.codes[settled], codes[before & overlap]], []
    for index in np.flatnonzero(~apart & ~(before & overlap)).tolist():
        a, b = pairs[:, index].tolist()
        if before[index]:
            if _meeting(bodies, a, b, moving=False):
                lasting.append(codes[index : index + 1])
        elif not bodies.related(a, b) and (touch := _meeting(bodies, a, b, moving=True)):
            stays = bool(overlap[index]) or _meeting(bodies, a, b, moving=False) is not None
            begun.append((touch.time, codes.item(index), a, b, touch, stays))

    kept = np.concatenate(lasting)
    for first, second in _decode(np.setdiff1d(known.codes, kept, assume_unique=True)).T.tolist():
        _end(world, Entity(first), Entity(second))
    for _, _, a, b, touch, stays in sorted(begun):
        _begin(world, bodies, a, b, touch)
        if not stays:
            _end(world, bodies.entity(a), bodies.entity(b))
    known.codes = np.sort(np.append(kept, np.array([code for _, code, *_, stays in begun if stays], np.int64)))


def collisions(world: World, kind: type, other: type = Collider) -> Iterator[Pair]:
    """Each entity with a `kind` and entity with an `other` that began to touch in the last step, solid or trigger.

    They come in the order in which they met, and a pair is left out once either is despawned: a shot that is
    despawned at its first hit has no second.
    """
    for event in world.events(object):
        if isinstance(event, Collided | TriggerEntered):
            a, b = (event.a, event.b) if isinstance(event, Collided) else (event.trigger, event.other)
            if world.has(a, kind) and world.has(b, other):
                yield a, b
            if world.has(b, kind) and world.has(a, other) and not _reported_twice(world, event):
                yield b, a


def touching(world: World, entity: EntityLike, kind: type = Collider) -> list[Entity]:
    """The entities with a `kind` that an entity's collider touched at the end of the last step, in id order."""
    return [other for other in sorted(world.get(entity, Collider)._touching) if world.has(other, kind)]


def _reported_twice(world: World, event: Collided | TriggerEntered) -> bool:
    """Whether two triggers met, so that there is another event with the two the other way round."""
    collider = world.try_get(event.other, Collider) if isinstance(event, TriggerEntered) else None
    return collider is not None and collider.trigger


def _encode(ids: Array) -> Array:
    return np.asarray(ids.min(0) << _ID_BITS | ids.max(0))


def _decode(codes: Array) -> Array:
    return np.array(np.divmod(codes, 1 << _ID_BITS))


def _note_poses(world: World, bodies: Bodies) -> tuple[Array, Array, Array]:
    """Which bodies differ from the last step; which are new; and which are new or have swapped solid for trigger."""
    table = world.registry.table(Collider)
    extents = bodies.axes * (bodies.half + bodies.radius[:, None])[..., None]
    poses = np.concatenate([1 + bodies.trigger[None], bodies.center.T, extents.reshape(-1, 9).T])
    last = table["_pose"].take(bodies.rows, 1)
    changed, new = (poses != last).any(0) | bodies.motion.any(1), last[0] == 0
    table["_pose"][:, bodies.rows[changed]] = poses[:, changed]
    table["_pose"][:, np.flatnonzero(table["enabled"] == 0)] = 0
    world.registry.touch(Collider)
    return changed, new, poses[0] != last[0]


def _candidates(bodies: Bodies, changed: Array, new: Array, by_id: Array) -> Array:
    """Pairs of bodies whose paths come close, each once, with the one that moved further first."""
    motion, margin = bodies.motion.T, np.where(bodies.kind == CHARACTER, _FEEL, TOUCHING)
    low, high = bodies.low - np.maximum(motion, 0) - margin, bodies.high - np.minimum(motion, 0) + margin
    # Solid things that arrive together and stand still are scenery, and have not collided with each other.
    scenery = new & ~bodies.trigger & (bodies.kind != CHARACTER) & ~motion.any(0)
    found = overlapping(low, high, np.flatnonzero(changed & ~scenery), by_id)
    found = np.append(found, overlapping(low, high, np.flatnonzero(scenery), np.flatnonzero(~changed)), 1)
    found = found[:, (found[0] != found[1]) & (bodies.kind[found] != MESH).any(0)]
    found = by_id[np.searchsorted(bodies.ids[by_id], _decode(np.unique(_encode(bodies.ids[found]))))]
    speeds = (motion * motion).sum(0)[found]
    return np.where(speeds[0] >= speeds[1], found, found[::-1])


def _screen(bodies: Bodies, pairs: Array) -> tuple[Array, Array]:
    """Which pairs surely overlap now, and which were surely apart all through the step. Most are one or the other."""
    center, axes, half = bodies.center[pairs], bodies.axes[pairs], bodies.half[pairs]
    radii = (bodies.radius[pairs] + _FEEL * (bodies.kind[pairs] == CHARACTER)).sum(0)
    points = [center[0], center[0]]
    for side in (1, 0, 1, 0):  # stepping from one box to the other closes in on their nearest points
        local = np.einsum("nij,nj->ni", axes[side], points[1 - side] - center[side]).clip(-half[side], half[side])
        points[side] = center[side] + np.einsum("nij,ni->nj", axes[side], local)
    between = points[0] - points[1]
    overlap = ((between * between).sum(1) <= (radii + TOUCHING / 2) ** 2) & (bodies.kind[pairs] != MESH).all(0)
    axis = unit(between)
    reach = (np.abs(np.einsum("snij,nj->sni", axes, axis)) * half).sum((0, 2)) + radii
    opened = np.maximum((axis * (bodies.motion[pairs[0]] - bodies.motion[pairs[1]])).sum(1), 0)
    return overlap, (axis * (center[0] - center[1])).sum(1) - reach - opened > 2 * TOUCHING


def _meeting(bodies: Bodies, a: int, b: int, *, moving: bool) -> Touch | None:
    """The first touch of two bodies in this step, or their touch as they are now. The normal points to `a`."""
    if bodies.kind[a] == MESH:
        touch = _meeting(bodies, b, a, moving=moving)
        return touch and touch._replace(normal=minus(STILL, touch.normal))
    carried = bodies.motion[b].tolist() if moving else STILL
    motion = minus(bodies.motion[a].tolist(), carried) if moving else STILL
    reach = np.abs(motion) + 2 * _FEEL
    mover, obstacle = bodies.convex(a), bodies.obstacle(b, bodies.low[:, a] - reach, bodies.high[:, a] + reach)
    if isinstance(mover, Capsule) and bodies.kind[a] == CHARACTER:
        mover = mover._replace(radius=mover.radius + _FEEL)
    if isinstance(obstacle, Capsule) and bodies.kind[b] == CHARACTER:
        obstacle = obstacle._replace(radius=obstacle.radius + _FEEL)
    touch = sweep(mover.moved(motion, -1), motion, obstacle)
    return touch and touch._replace(point=along(touch.point, carried, touch.time - 1))


def _begin(world: World, bodies: Bodies, a: int, b: int, touch: Touch) -> None:
    point = Vec3(*touch.point)
    for one, other in ((a, b), (b, a)):
        collider = world.get(bodies.entity(one), Collider)
        collider._touching |= {bodies.entity(other)}
        if bodies.trigger[one]:
            collider._holding |= {bodies.entity(other)}
        if bodies.trigger[other]:
            collider._inside |= {bodies.entity(other)}
            world.emit(TriggerEntered(bodies.entity(other), bodies.entity(one), point))
    if not bodies.trigger[a] and not bodies.trigger[b]:
        world.emit(Collided(bodies.entity(a), bodies.entity(b), point, Vec3(*touch.normal)))


def _end(world: World, a: Entity, b: Entity) -> None:
    """Either collider may be gone, so each remembers both ways in which the two overlapped."""
    left: set[Pair] = set()
    for one, other in ((a, b), (b, a)):
        collider = world.try_get(one, Collider)
        if collider is not None and other in collider._touching:
            left |= {(other, one)} if other in collider._inside else set()
            left |= {(one, other)} if other in collider._holding else set()
            collider._touching -= {other}
            collider._inside -= {other}
            collider._holding -= {other}
    for trigger, other in sorted(left):
        world.emit(TriggerLeft(trigger, other))
