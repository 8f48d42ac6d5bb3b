"""Bodies that are joined go through a portal all at once, since a joint cannot reach through one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tain.components.body import Body
from tain.components.character import Character
from tain.components.game_cameras import FirstPersonCamera
from tain.components.joints import JOINTS, LONGEST_TETHER, Tether, joints_in_force
from tain.components.portal import Teleported
from tain.components.transform import Parent, Transform, parent_transform
from tain.core import maths
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.rigid import frame_of
from tain.core.world import World
from tain.systems.portals.links import Link
from tain.systems.portals.upright import growth
from tain.systems.spatial.hierarchy import hierarchy
from tain.systems.spatial.transforms import world_matrices


class Assembly(NamedTuple):
    """Bodies that are joined to each other, in id order, and to nothing else unless that is one character."""

    bodies: tuple[Entity, ...]
    carrier: Entity | None = None


class _Known:
    def __init__(self, world: World) -> None:
        self.stamp: object = None
        self.by_body: dict[Entity, Assembly | None] = {}


def assemblies(world: World) -> dict[Entity, Assembly | None]:
    """The assembly of each body at either end of a joint; None for one that is tied to where it is."""
    known = world.derived(_Known)
    eyes = [camera.target for _, (camera,) in world.query(FirstPersonCamera)]
    stamp = world.stamp(*JOINTS, Parent), world.member_stamp(Body, Character, Transform), eyes
    if stamp != known.stamp:
        known.stamp, known.by_body = stamp, dict(_assembled(world))
    return known.by_body


def _assembled(world: World) -> Iterator[tuple[Entity, Assembly | None]]:
    groups: dict[Entity, set[Entity]] = {}
    anchors: dict[Entity, set[Entity | None]] = {}
    for _, record, holder in joints_in_force(world):
        group = groups.setdefault(record.entity, {record.entity})
        if holder is None or Body not in holder:
            anchors.setdefault(record.entity, set()).add(None if holder is None else _carrier(holder))
        elif holder.entity not in group:
            smaller, larger = sorted((group, groups.setdefault(holder.entity, {holder.entity})), key=len)
            larger |= smaller
            groups |= dict.fromkeys(smaller, larger)
    for group in {id(group): group for group in groups.values()}.values():
        held_by = {anchor for body in group for anchor in anchors.get(body, ())}
        is_free = None not in held_by and len(held_by) <= 1
        yield from dict.fromkeys(group, Assembly(tuple(sorted(group)), *held_by) if is_free else None).items()


def _carrier(holder: Record) -> Entity | None:
    """The character that something is a part of, or whose eyes it hangs from."""
    world = holder.world
    for record in map(world.record, world.lineage(holder.entity)):
        owner = record[FirstPersonCamera].target if FirstPersonCamera in record else record.entity
        if owner is not None and world.has(owner, Character):
            return world.entity(owner)
    return None


def widen_to_assemblies(world: World, rows: Array, low: Array, high: Array) -> None:
    """Give the rows of an assembly one box around them all, since a part may be well past a portal before the rest."""
    joined = {each for each in assemblies(world).values() if each is not None}
    if not joined:
        return
    groups, origins = np.full(world.row_count, -1), world_matrices(world)[:, 3]
    least, greatest = np.zeros((2, len(joined), 3))
    for number, (bodies, carrier) in enumerate(joined):
        members = [world.record(body).row for body in bodies]
        points = origins[:, members if carrier is None else [*members, world.record(carrier).row]]
        groups[members], least[number], greatest[number] = number, points.min(1), points.max(1)
    for children, parents in hierarchy(world).generations:
        groups[children] = np.where(groups[children] < 0, groups[parents], groups[children])
    places = np.flatnonzero(groups[rows] >= 0)
    numbers = groups[rows[places]]
    for corners, around, furthest in ((low, least, np.minimum), (high, greatest, np.maximum)):
        furthest.at(around, numbers, corners.T[places])
        corners[:, places] = around[numbers].T


def send_through(world: World, link: Link, bodies: tuple[Entity, ...]) -> None:
    """Move some bodies by a portal's map, with their motion and joints. Loose ones that hang from them stay behind."""
    family = [each for each in set(world.family(bodies)) if world.has(each, Body)]
    lineages = [[each for each in world.lineage(body) if world.has(each, Body)] for body in family]
    for own, *above in sorted(lineages, key=len):
        goes, is_taken_along = own in bodies, bool(above) and above[0] in bodies
        if goes != is_taken_along:
            _move(world.record(own), link if goes else link.reverse)
    for record in map(world.record, bodies):
        body = record[Body]
        body.velocity, body.spin = link.vector(body.velocity), link.vector(body.spin).normalized() * body.spin.length
        if growth(link) != 1:
            _scale_joints(record, growth(link))
        world.emit(Teleported(record.entity, link.portal))


def send_load_through(world: World, link: Link, carrier: Entity) -> None:
    """Have what is joined to a character follow it. What hangs from it does so anyway."""
    for load in sorted({each for each in assemblies(world).values() if each and each.carrier == carrier}):
        send_through(world, link, tuple(body for body in load.bodies if carrier not in world.lineage(body)))


def _move(record: Record, link: Link) -> None:
    transform = record[Transform]
    parent = parent_transform(record)
    above = np.eye(4) if parent is None else parent.world_matrix
    turn = frame_of(np.linalg.pinv(above) @ link.matrix @ above).rotation
    transform.teleport((np.linalg.pinv(above) @ (*link.point(transform.world_position), 1))[:3])
    transform.quaternion = maths.multiply(turn, transform.quaternion)
    transform.scale *= growth(link)


def _scale_joints(record: Record, factor: float) -> None:
    for joint in (record[kind] for kind in JOINTS if kind in record):
        ends = joint.own_end, joint.far_end
        joint.own_end, joint.far_end = ((x * factor, y * factor, z * factor, *turn) for x, y, z, *turn in ends)
        joint.span *= factor
        if isinstance(joint, Tether) and joint.length is not None:
            joint.length = min(joint.length * factor, LONGEST_TETHER)
