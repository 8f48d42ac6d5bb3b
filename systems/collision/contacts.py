"""Finds which colliders have begun or ceased to touch, and says so in events."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress, repeat
from operator import contains

import numpy as np

from tain.components.body import Body
from tain.components.character import Character
from tain.components.collider import Collided, Collider, TriggerEntered, TriggerLeft
from tain.components.portal import Portal
from tain.core.entity import Entity, EntityLike
from tain.core.maths import Array
from tain.core.schedule import only_with
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.collision.broad import overlapping_pairs
from tain.systems.collision.colliders import Colliders, colliders_in_play
from tain.systems.collision.doorways import beside_openings
from tain.systems.collision.fitting import CHARACTER, MESH
from tain.systems.collision.mesh_sweep import sweep_meshes
from tain.systems.collision.relations import kept_apart, related
from tain.systems.collision.shapes import STILL, Capsule, Point, along, minus
from tain.systems.collision.surroundings import SKIN
from tain.systems.collision.sweep import TOUCHING, Touch, sweep

Pair = tuple[Entity, Entity]

_FEEL = 2 * SKIN  # how far around itself a character counts as touching, since it always stops just short
_ID_BITS = 31  # a pair of ids is kept as one number


class _Known:
    """The pairs that touch, sorted by their codes: an index of what the colliders themselves remember."""

    def __init__(self, world: World) -> None:
        table = world.table(Collider)
        rows = np.flatnonzero(table.present)
        lists = zip(
            world.row_entities[rows].tolist(), table.objects[Collider.touching.object_column, rows], strict=True
        )
        pairs = [(entity, other) for entity, others in lists for other in others]
        self.codes = np.unique(_encode(np.array(pairs, np.int64).reshape(-1, 2).T))
        self.ids = _decode(self.codes)
        records = map(world.find, self.ids.ravel().tolist())
        self.rows = np.array([0 if record is None else record.row for record in records], int).reshape(2, -1)

    def undisturbed(self, colliders: Colliders, unchanged: Array) -> Array:
        """Which pairs are still two colliders that have not changed."""
        return np.asarray((unchanged[self.rows] & (colliders.ids[self.rows] == self.ids)).all(0))

    def replace(self, colliders: Colliders, kept: Array, pairs: Array) -> None:
        """Keep some, and add these pairs of rows."""
        if kept.all() and not pairs.size:
            return
        pairs = np.where(colliders.ids[pairs[0]] < colliders.ids[pairs[1]], pairs, pairs[::-1])
        rows = np.concatenate([self.rows[:, kept], pairs], 1)
        codes = np.concatenate([self.codes[kept], _encode(colliders.ids[pairs])])
        order = codes.argsort(kind="stable")
        self.codes, self.rows = codes[order], rows.take(order, 1)
        self.ids = colliders.ids[self.rows]


@only_with(Collider)
def find_contacts(world: World, dt: float) -> None:
    """Emit `Collided`, `TriggerEntered` and `TriggerLeft`, in the order in which they happened within the step."""
    colliders, known = colliders_in_play(world), world.derived(_Known)
    active = colliders.in_play(colliders.active)
    moving, _ = colliders.moving(active)
    stirred = np.flatnonzero(colliders.in_play(colliders.stirred))
    if not (len(moving) or len(stirred)) and (active is colliders.active or active[known.rows].all()):
        return
    changed, new, renewed = _note_poses(world, colliders, moving, stirred)
    unchanged = active & ~changed
    pairs, codes = _candidates(colliders, np.flatnonzero(changed), new, unchanged)
    motions = np.array([colliders.motions(side) for side in pairs])
    before = _among(codes, known.codes) & ~renewed[pairs].any(0)
    overlap, apart = _screen(colliders, motions, pairs)
    for index in np.flatnonzero(colliders.choosy[pairs].any(0)).tolist():
        if kept_apart(colliders, *pairs[:, index].tolist()):
            before[index], apart[index] = False, True
    lasting, begun = before & (overlap | _standing(world, colliders, pairs)), []
    for index in np.flatnonzero(~apart & ~lasting).tolist():
        a, b = pairs[:, index].tolist()
        if before[index]:
            lasting[index] = _meeting(colliders, a, b) is not None
        elif not related(colliders, a, b) and (touch := _meeting(colliders, a, b, *motions[..., index].tolist())):
            stays = bool(overlap[index]) or _meeting(colliders, a, b) is not None
            begun.append((touch.time, codes.item(index), a, b, touch, stays))

    kept = known.undisturbed(colliders, unchanged)
    kept[known.codes.searchsorted(codes[lasting])] = True
    for first, second in known.ids[:, ~kept].T.tolist():
        _end(world, Entity(first), Entity(second))
    for _, _, a, b, touch, stays in sorted(begun):
        _begin(world, colliders, a, b, touch)
        if not stays:
            _end(world, colliders.entity(a), colliders.entity(b))
    known.replace(colliders, kept, np.array([(a, b) for _, _, a, b, _, stays in begun if stays], int).reshape(-1, 2).T)
    colliders.touch()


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
    others = world.get(entity, Collider).touching | _body_contacts(world, world.entity(entity))
    return [other for other in sorted(others) if world.has(other, kind)]


def _body_contacts(world: World, entity: Entity) -> frozenset[Entity]:
    """Only bodies remember these, or a floor would have to list a whole pile."""
    if (body := world.try_get(entity, Body)) is not None:
        return body.contacts
    table = world.table(Body)
    rows = np.flatnonzero(table.present)
    on_it = map(contains, table.objects[Body.contacts.object_column, rows], repeat(entity))
    return frozenset(map(Entity, compress(world.row_entities[rows].tolist(), on_it)))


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


def _note_poses(world: World, colliders: Colliders, moving: Array, stirred: Array) -> Array:
    """Which rows differ from the last step; which are new; and which are new or have swapped solid for trigger."""
    noted = world.table(Collider)["pose"]
    rows = stirred[colliders.active[stirred]]
    extents = colliders.axes.take(rows, 2) * (colliders.half.take(rows, 1) + colliders.radius[rows])[:, None]
    poses = np.concatenate(
        [2 - colliders.solid[None, rows], colliders.center.take(rows, 1), extents.reshape(9, len(rows))]
    )
    last, marks = noted.take(rows, 1), np.zeros((3, len(colliders.ids)), bool)
    marks[:, rows] = (poses != last).any(0), last[0] == 0, poses[0] != last[0]
    marks[0, moving] = True
    table = world.table(Collider)
    layers = table["layer"][rows] + table["only"][rows] + table["passes"][rows]
    marks[0, rows] |= layers != table["layers_checksum"][rows]
    table["layers_checksum"][rows] = layers
    noted[:, stirred[~colliders.active[stirred]]], noted[:, rows], colliders.stirred[stirred] = 0, poses, False
    return marks


def _candidates(colliders: Colliders, changed: Array, new: Array, unchanged: Array) -> tuple[Array, Array]:
    """Pairs of rows whose paths come close, with the one that moved further first; and their codes, sorted."""
    motions, margin = colliders.motions(changed), 2 * _FEEL
    low = colliders.low.take(changed, 1) - np.maximum(motions, 0) - margin
    high = colliders.high.take(changed, 1) - np.minimum(motions, 0) + margin
    # Solid things that arrive together and stand still are scenery, and have not collided with each other.
    lively = np.flatnonzero(~(new[changed] & colliders.scenery[changed]) | motions.any(0))
    simulated = colliders.dynamic & colliders.solid  # whose contacts with scenery and each other the bodies report
    lively, own = lively[~simulated[changed[lively]]], np.flatnonzero(~simulated[changed])
    some, others = overlapping_pairs(low.take(lively, 1), high.take(lively, 1), low, high)
    found = np.array([changed[lively[some]], changed[others]])
    bodies = np.flatnonzero(simulated[changed])
    for seekers, among in ((own, unchanged), (bodies, unchanged & ~colliders.scenery)):
        if len(seekers) and among.any():
            asked, rows = colliders.search(low.take(seekers, 1), high.take(seekers, 1), among)
            found = np.append(found, [changed[seekers[asked]], rows], 1)
    found = found.compress(~(simulated[found].any(0) & colliders.scenery[found].all(0)), 1)
    found = found.compress(found[0] != found[1], 1)
    codes, firsts = np.unique(_encode(colliders.ids[found]), return_index=True)
    found = found.take(firsts, 1)
    speeds, ids = [(colliders.motions(side) ** 2).sum(0) for side in found], colliders.ids[found]
    leads = np.where(speeds[0] == speeds[1], ids[0] < ids[1], speeds[0] > speeds[1])
    return np.where(leads, found, found[::-1]), codes


def _standing(world: World, colliders: Colliders, pairs: Array) -> Array:
    """Which pairs are a character and the mesh that it has just come to stand on."""
    on = world.table(Character)["ground"][pairs] == colliders.ids[pairs[::-1]]
    return np.asarray((on & (colliders.kind[pairs[::-1]] == MESH)).any(0))


def _screen(colliders: Colliders, motion: Array, pairs: Array) -> tuple[Array, Array]:
    """Which pairs surely overlap now, and which were surely apart all through the step. Most are one or the other."""
    if not pairs.size:
        return np.zeros(0, bool), np.zeros(0, bool)
    center, axes, half = (
        [array.take(side, -1) for side in pairs] for array in (colliders.center, colliders.axes, colliders.half)
    )
    kinds = colliders.kind[pairs]
    radii = (colliders.radius[pairs] + _FEEL * (kinds == CHARACTER)).sum(0)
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


def _meeting(colliders: Colliders, a: int, b: int, motion_a: Point = STILL, motion_b: Point = STILL) -> Touch | None:
    """The first touch of two colliders along the motions that brought them where they are. The normal points to `a`."""
    at_portals = bool(colliders.world.having(Portal))
    if colliders.kind[a] == MESH and colliders.kind[b] == MESH:
        touch = sweep_meshes(colliders, a, minus(motion_a, motion_b), b)
        return touch and touch._replace(point=along(touch.point, motion_b, touch.time - 1))
    if colliders.kind[a] == MESH or (at_portals and colliders.kind[b] == CHARACTER != colliders.kind[a]):
        touch = _meeting(colliders, b, a, motion_b, motion_a)
        return touch and touch._replace(normal=minus(STILL, touch.normal))
    motion = minus(motion_a, motion_b)
    low, high = colliders.low[:, a] - np.maximum(motion, 0), colliders.high[:, a] - np.minimum(motion, 0)
    mover, obstacle = colliders.convex(a), colliders.obstacle(b, low - _FEEL, high + _FEEL)
    if isinstance(mover, Capsule) and colliders.kind[a] == CHARACTER:
        if at_portals and colliders.solid[b]:
            if (remains := beside_openings(colliders, mover, motion, obstacle)) is None:
                return None
            obstacle = remains
        mover = mover._replace(radius=mover.radius + _FEEL)
    if isinstance(obstacle, Capsule) and colliders.kind[b] == CHARACTER:
        obstacle = obstacle._replace(radius=obstacle.radius + _FEEL)
    touch = sweep(mover.moved(motion, -1), motion, obstacle)
    return touch and touch._replace(point=along(touch.point, motion_b, touch.time - 1))


def _begin(world: World, colliders: Colliders, a: int, b: int, touch: Touch) -> None:
    point = Vec3(*touch.point)
    for one, other in ((a, b), (b, a)):
        collider = world.get(colliders.entity(one), Collider)
        collider.touching |= {colliders.entity(other)}
        if not colliders.solid[one]:
            collider.holding |= {colliders.entity(other)}
        if not colliders.solid[other]:
            collider.inside |= {colliders.entity(other)}
            world.emit(TriggerEntered(colliders.entity(other), colliders.entity(one), point))
    if colliders.solid[a] and colliders.solid[b]:
        world.emit(Collided(colliders.entity(a), colliders.entity(b), point, Vec3(*touch.normal)))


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
