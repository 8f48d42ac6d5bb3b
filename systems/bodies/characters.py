"""What characters do to bodies: they push those that they walk into, and weigh on those that they stand on."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import rapier3d as rapier

from tain.components.body import Body
from tain.components.character import Character
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.bodies.simulation import Simulation, bounded
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.doorways import middle
from tain.systems.collision.relations import related
from tain.systems.collision.shapes import Capsule
from tain.systems.collision.surroundings import SKIN
from tain.systems.collision.sweep import sweep
from tain.systems.collision.travellers import near_portals
from tain.systems.collision.walker import capsule_of
from tain.systems.portals.links import portal_links

_MASS = 70.0  # kilograms
_MOST_LOAD = 2.0  # times the ground's own mass. Under more, a light crate would shoot away
_STEEPEST_PUSH = 0.7  # the upward part of a normal, past which a character is stepping onto the body


class _Stance(NamedTuple):
    """A character on one side of a portal: its shape, the velocity that it wants to walk at, and that of its ground."""

    row: int
    capsule: Capsule
    pace: Vec3
    momentum: Vec3

    def bounds(self, dt: float) -> tuple[Array, Array]:
        """The corners of a box around all that it may touch in so many seconds."""
        ends, margin = np.array(self.capsule[:2]), np.abs(self.pace) * dt + self.capsule.radius + 2 * SKIN
        return ends.min(0) - margin, ends.max(0) + margin


def lean_on_bodies(simulation: Simulation, colliders: Colliders, dt: float) -> list[rapier.RigidBody]:
    """Add the characters' forces for this step. Returns the rigid bodies that have been given one."""
    world, loaded = colliders.world, list[rapier.RigidBody]()
    if not world.having(Character):
        return loaded
    rows, table = colliders.in_order(np.flatnonzero(colliders.walking & colliders.solid)), world.table(Character)
    moves = table["move"].take(rows, 1) * np.array([[1], [0], [1]])
    paces = moves * table["speed"][rows] * table["scale"][rows] / np.maximum(np.linalg.norm(moves, axis=0), 1)
    margin = np.abs(paces) * dt + 2 * SKIN
    low, high = colliders.low.take(rows, 1) - margin, colliders.high.take(rows, 1) + margin
    places, others = colliders.search(low, high, colliders.dynamic & colliders.solid)
    for place, _, other in sorted(zip(places.tolist(), colliders.ids[others].tolist(), others.tolist(), strict=True)):
        loaded += _lean(simulation, colliders, _stance(colliders, rows.item(place), paces[:, place]), other, dt)
    at_portals = near_portals(colliders, rows, dt)
    for place in np.flatnonzero(np.isin(rows, list(at_portals))).tolist() if at_portals else ():
        for stance, other in _beyond_portals(colliders, _stance(colliders, rows.item(place), paces[:, place]), dt):
            loaded += _lean(simulation, colliders, stance, other, dt)
    if loaded:
        simulation.disturb()
    return loaded


def _stance(colliders: Colliders, row: int, pace: Array) -> _Stance:
    character, capsule = colliders.world.get(colliders.entity(row), Character), capsule_of(colliders, row)
    return _Stance(row, capsule, Vec3(*pace.tolist()), character.momentum)


def _beyond_portals(colliders: Colliders, stance: _Stance, dt: float) -> Iterator[tuple[_Stance, int]]:
    """The bodies that a character may reach through portals, each with the character as it is on that side."""
    row, capsule, pace, momentum = stance
    centre, reach = middle(capsule), math.dist(capsule.a, capsule.b) / 2 + capsule.radius + pace.length * dt
    for link in portal_links(colliders.world).values():
        if 0 <= link.height(centre) <= reach and link.covers(centre):
            beyond = Capsule(link.point(capsule.a), link.point(capsule.b), capsule.radius * link.scale)
            there = _Stance(row, beyond, link.vector(pace), link.vector(momentum))
            for other in colliders.near(*there.bounds(dt), colliders.dynamic & colliders.solid):
                if link.reverse.height(colliders.center[:, other].tolist()) >= 0:
                    yield there, other


def _lean(
    simulation: Simulation, colliders: Colliders, stance: _Stance, other: int, dt: float
) -> list[rapier.RigidBody]:
    """Add one character's force on one body. Returns that body, if there is any force."""
    (row, capsule, pace, momentum), world, rigid = stance, colliders.world, simulation.bodies.rigid[other]
    character = world.get(colliders.entity(row), Character)
    if character.ground == colliders.entity(other):
        mass = min(_MASS, _MOST_LOAD * world.get(character.ground, Body).mass)
        feet = Vec3(*capsule.a) - (0, capsule.radius, 0)
        rigid.add_force_at_point(bounded((0, -mass * simulation.gravity.length, 0)), bounded(feet))
        return [rigid]
    if not any(pace) or related(colliders, row, other):
        return []
    obstacle = colliders.obstacle(other, *stance.bounds(dt))
    touch = sweep(capsule._replace(radius=capsule.radius - SKIN), pace * dt, obstacle, 2 * SKIN)
    if touch is None or abs(touch.normal[1]) >= _STEEPEST_PUSH:
        return []
    way = -Vec3(*touch.normal).replace(y=0).normalized()
    lacking = way.dot(pace + momentum - rigid.velocity_at_point(bounded(touch.point)).to_tuple())
    if lacking <= 0:
        return []
    # At its centre of mass, so that a crate does not twist out of the way.
    rigid.add_force(bounded(way * min(rigid.mass * lacking / dt, character.strength)))
    return [rigid]
