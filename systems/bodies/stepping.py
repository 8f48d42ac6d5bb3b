"""One step of a world's bodies: tell Rapier what has changed, let it move them, and read them back."""

from __future__ import annotations

import math

import numpy as np
import rapier3d as rapier

from tain.components.body import Body, Gravity
from tain.components.collider import Collider
from tain.components.portal import Portal
from tain.components.transform import Parent, Transform
from tain.core.clock import STEP
from tain.core.lookup import newest
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.bodies.bullets import cuts_needed, mark_bullets
from tain.systems.bodies.characters import lean_on_bodies
from tain.systems.bodies.contacts import report_contacts
from tain.systems.bodies.doorways import cross_portals, find_doorways
from tain.systems.bodies.families import Families
from tain.systems.bodies.filters import ALL_HOOKS, FILTER_HOOK, NO_HOOKS, Filters, is_picky
from tain.systems.bodies.joints import Joints
from tain.systems.bodies.reading import read_bodies
from tain.systems.bodies.scenery import tell_scenery
from tain.systems.bodies.simulation import Simulation, bounded
from tain.systems.bodies.sleep import set_thresholds, settle_loaded, wake_around_arrivals
from tain.systems.bodies.telling import tell_bodies
from tain.systems.collision.colliders import Colliders, colliders_in_play
from tain.systems.portals.links import portal_links

_HOOKS = (NO_HOOKS, FILTER_HOOK, ALL_HOOKS)
_FILTER, _ALL = 1, 2  # places among those
_EARTH = Gravity()
_SHORTEST = 1e-6  # seconds. Rapier divides by a step's length


class _Told:
    """What spares a step from comparing everything with what a simulation has been told."""

    def __init__(self, world: World) -> None:
        self.simulation: Simulation | None = None

    def about(self, simulation: Simulation, colliders: Colliders) -> _Told:
        if simulation is not self.simulation:
            self.simulation, self.families, self.joints = simulation, Families(), Joints()
            self.bodies: object = None
            self.thresholds: object = None
            self.filters: Filters | None = None
            colliders.followed[:] = colliders.refitted[:] = True
        return self


def step(world: World, simulation: Simulation, dt: float) -> None:
    """Simulate `dt` seconds, in as many parts as keep each within an ordinary step."""
    if dt < _SHORTEST:
        return
    simulation.start_thread()
    parts = math.ceil(dt / STEP - 1e-9)
    colliders = colliders_in_play(world)
    told = world.derived(_Told).about(simulation, colliders)
    families, joints = told.families.update(world), told.joints
    for ledger in (simulation.bodies, simulation.scenery):
        ledger.make_room(len(colliders.ids))
    _tell_gravity(world, simulation)
    tell_scenery(simulation, colliders, families, dt)
    new = np.zeros(0, int)
    if stale := told.bodies != _stamp(world) or colliders.refitted.any():
        new = tell_bodies(simulation, colliders, families)
    joints.tell(world, simulation, dt)
    if told.thresholds != (stamp := (world.member_stamp(Body), simulation.gravity, joints.bodies)):
        told.thresholds = stamp
        set_thresholds(simulation, families.rows, joints.bodies)
    if stale or told.filters is None or told.filters.joined is not joints.joined or world.having(Portal):
        told.filters = _filters(simulation, colliders, joints, families.rows, dt / parts)
    if simulation.arrivals:
        wake_around_arrivals(simulation, colliders)
    if len(new):
        _count_as_seen(colliders, new)
    if len(new) == len(families.rows):
        settle_loaded(world, simulation, new, joints.bodies)
    loaded = lean_on_bodies(simulation, colliders, dt)
    if simulation.disturbed or simulation.bodies["awake"].any():
        _advance(simulation, colliders, told, dt, parts)
    for rigid in loaded:
        rigid.reset_forces(wake_up=False)
        rigid.reset_torques(wake_up=False)
    simulation.journeys, simulation.disturbed = [], False
    told.bodies = None if told.filters.doorways else _stamp(world)


def _advance(simulation: Simulation, colliders: Colliders, told: _Told, dt: float, parts: int) -> None:
    """Have Rapier run each part, which is cut up further while something is very fast."""
    world, families, joints, filters = colliders.world, told.families, told.joints, told.filters
    assert filters is not None
    for part in range(parts):
        simulation.disturb()
        cuts = cuts_needed(world, simulation, mark_bullets(simulation, dt / parts), dt / parts)
        for cut in range(cuts):
            first = not (part or cut)
            if not first and filters.doorways:
                tell_bodies(simulation, colliders, families)
                joints.tell(world, simulation, dt)
            if not first and world.having(Portal):
                filters = told.filters = _filters(simulation, colliders, joints, families.rows, dt / parts)
            simulation.advance(dt / parts / cuts, (part + (cut + 1) / cuts) / parts)
            report_contacts(world, simulation)
            read_bodies(simulation, colliders, first)
            cross_portals(world, simulation, filters.doorways)


def _stamp(world: World) -> object:
    return world.stamp(Transform, Parent, Body)


def _tell_gravity(world: World, simulation: Simulation) -> None:
    gravity = Vec3(*bounded((newest(world, Gravity) or _EARTH).acceleration))
    if gravity != simulation.gravity:
        simulation.disturb()
        simulation.gravity, simulation.physics.gravity = gravity, rapier.Vec3(*gravity)
        simulation.physics.wake_up_all()


def _filters(simulation: Simulation, colliders: Colliders, joints: Joints, rows: Array, dt: float) -> Filters:
    """Give Rapier its hooks for the coming `dt`, and mark the bodies that it must call them for."""
    world, ledger = colliders.world, simulation.bodies
    doorways = find_doorways(world, simulation, portal_links(world).values(), rows, dt)
    filters = Filters(colliders, joints.joined, doorways)
    simulation.physics.physics_hooks = filters  # type: ignore[assignment]  # each hook is optional
    hooked, portals = np.zeros((2, len(ledger["id"])))
    hooked[rows] = is_picky(world.table(Collider), rows)
    hooked[[world.record(body).row for body, _ in joints.joined]] = _FILTER
    for body, doorway in filters.doorways.items():
        row = world.record(body).row
        hooked[row], portals[row] = _ALL, doorway.portal if doorway.fits else -doorway.portal
    for row in ledger.in_order(np.flatnonzero((hooked != ledger["hooked"]) | (portals != ledger["doorway"]))).tolist():
        simulation.disturb()
        ledger["hooked"][row], ledger["doorway"][row] = hooked[row], portals[row]
        simulation.physics.colliders[ledger.rigid[row].colliders[0]].active_hooks = _HOOKS[int(hooked[row])]
        ledger.rigid[row].wake_up()
    return filters


def _count_as_seen(colliders: Colliders, rows: Array) -> None:
    """A collider with no `pose` is fitted anew at every change, and nothing else gives one to a body left behind."""
    table = colliders.world.table(Collider)
    rows = rows[table.present[rows] & (table["pose"][0, rows] == 0)]
    table["pose"][0, rows] = 1
    colliders.touch()
