"""Keeps what each body touches, among scenery and other bodies, and says when that begins."""

from __future__ import annotations

import math

import rapier3d as rapier

from tain.components.body import Body
from tain.components.collider import Collided
from tain.core.entity import Entity
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.bodies.simulation import BODY, CHARACTER, PIECE, ROLES, Simulation


def report_contacts(world: World, simulation: Simulation) -> None:
    """Follow Rapier's last step. The bodies' velocities must still be those from before it."""
    events, colliders = simulation.events.drain_collision_events(), simulation.physics.colliders
    if not (events or simulation.doubted):
        return
    contacts = world.table(Body).objects[Body.contacts.object_column]
    for event in events:
        first, second = colliders.get(event.collider1), colliders.get(event.collider2)
        if first is None or second is None:  # what touched it is doubted already
            continue
        (a, role_a), (b, role_b) = divmod(first.user_data, ROLES), divmod(second.user_data, ROLES)
        if role_a != BODY:
            (a, role_a), (b, role_b) = (b, role_b), (a, role_a)
        if role_b == CHARACTER:  # which feels its own contacts
            continue
        row, other_row = world.record(a).row, world.record(b).row
        if event.started:
            if b not in contacts[row] and a not in contacts[other_row]:  # or it is known from before a load or a change
                world.emit(_collided(simulation, event, {a: row, b: other_row}))
            contacts[row] |= {Entity(b)}
            if role_b == BODY:
                contacts[other_row] |= {Entity(a)}
        elif role_b == PIECE:  # it may still touch another of that collider's meshes
            simulation.doubted.add(a)
        else:
            contacts[row] -= {b}
            if role_b == BODY:
                contacts[other_row] -= {a}
    for record in filter(None, map(world.find, simulation.doubted)):
        if Body in record and contacts[record.row]:
            contacts[record.row] = contacts[record.row] - (contacts[record.row] - touched(simulation, record.row))
    simulation.doubted.clear()
    world.touch(Body)


def touched(simulation: Simulation, row: int) -> set[int]:
    """The bodies and scenery that Rapier last found a body to touch."""
    physics, (own,) = simulation.physics, simulation.bodies.rigid[row].colliders
    pairs = [pair for pair in physics.narrow_phase.contact_pairs_with(own) if pair.has_any_active_contact]
    tags = (physics.colliders[pair.collider2 if pair.collider1 == own else pair.collider1].user_data for pair in pairs)
    return {tag // ROLES for tag in tags if tag % ROLES != CHARACTER}


def _collided(simulation: Simulation, event: rapier.CollisionEvent, rows: dict[int, int]) -> Collided:
    physics = simulation.physics
    pair = physics.narrow_phase.contact_pair(event.collider1, event.collider2)
    handles = (event.collider1, event.collider2) if pair is None else (pair.collider1, pair.collider2)
    first, second = map(physics.colliders.__getitem__, handles)
    point, normal = first.translation.to_tuple(), (0.0, 1.0, 0.0)
    for manifold in () if pair is None else pair.manifolds:
        data = manifold.data
        if contacts := data.solver_contacts:
            bodies, x, y, z = physics.rigid_bodies, 0.0, 0.0, 0.0
            for contact in contacts:
                i, j, k = data.solver_contact_world_points(contact, bodies)[0].to_tuple()
                x, y, z = x + i, y + j, z + k
            point = x / len(contacts), y / len(contacts), z / len(contacts)
            normal = data.normal.to_tuple()  # from the first to the second
            break
    a, b = Entity(first.user_data // ROLES), Entity(second.user_data // ROLES)
    if (_speed(simulation, first, rows[a]), b) > (_speed(simulation, second, rows[b]), a):
        return Collided(a, b, Vec3(*point), Vec3(-normal[0], -normal[1], -normal[2]))
    return Collided(b, a, Vec3(*point), Vec3(*normal))


def _speed(simulation: Simulation, collider: rapier.Collider, row: int) -> float:
    if collider.user_data % ROLES != BODY:
        return simulation.scenery["speed"].item(row) or -1.0
    return math.hypot(*simulation.bodies["motion"][:3, row].tolist())
