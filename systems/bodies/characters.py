"""What characters do to bodies: they push those that they walk into, and weigh on those that they stand on."""

from __future__ import annotations

import numpy as np
import rapier3d as rapier

from tain.components.body import Body
from tain.components.character import Character
from tain.core.vector import Vec3
from tain.systems.bodies.simulation import Simulation, bounded
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.shapes import Capsule
from tain.systems.collision.surroundings import SKIN
from tain.systems.collision.sweep import sweep

_MASS = 70.0  # kilograms
_MOST_LOAD = 2.0  # times the ground's own mass. Under more, a light crate would shoot away
_STEEPEST_PUSH = 0.7  # the upward part of a normal, past which a character is stepping onto the body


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
        row, rigid = rows.item(place), simulation.bodies.rigid[other]
        character, capsule = world.get(colliders.entity(row), Character), colliders.convex(row)
        assert isinstance(capsule, Capsule)
        if character.ground == colliders.entity(other):
            mass = min(_MASS, _MOST_LOAD * world.get(character.ground, Body).mass)
            feet = Vec3(*capsule.a) - (0, capsule.radius, 0)
            rigid.add_force_at_point(bounded((0, -mass * simulation.gravity.length, 0)), bounded(feet))
            loaded.append(rigid)
        elif paces[:, place].any() and not colliders.related(row, other):
            pace, obstacle = Vec3(*paces[:, place].tolist()), colliders.obstacle(other, low[:, place], high[:, place])
            touch = sweep(capsule._replace(radius=capsule.radius - SKIN), pace * dt, obstacle, 2 * SKIN)
            if touch is not None and abs(touch.normal[1]) < _STEEPEST_PUSH:
                way = -Vec3(*touch.normal).replace(y=0).normalized()
                lacking = way.dot(pace + character.momentum - rigid.velocity_at_point(bounded(touch.point)).to_tuple())
                if lacking > 0:  # at its centre of mass, so that a crate does not twist out of the way
                    rigid.add_force(bounded(way * min(rigid.mass * lacking / dt, character.strength)))
                    loaded.append(rigid)
    if loaded:
        simulation.disturb()
    return loaded
