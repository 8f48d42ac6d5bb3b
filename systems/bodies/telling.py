"""Tells Rapier about the bodies that have come, gone or been changed from outside."""

from __future__ import annotations

import math

import numpy as np
import rapier3d as rapier

from tain.components.body import Body
from tain.components.collider import Collider
from tain.core import maths
from tain.core.limits import BODIES_AT_A_POINT
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.bodies.compound import Placed, parts_of, shape_of
from tain.systems.bodies.families import Families
from tain.systems.bodies.filters import filter_checksums
from tain.systems.bodies.poses import MOTION, local_frames, parent_matrices, scales_of, world_frames
from tain.systems.bodies.shapes import THINNEST
from tain.systems.bodies.simulation import BODY, FASTEST_SPIN, ROLES, Simulation, bounded, isometry
from tain.systems.collision.colliders import Colliders

_SETTINGS = ("mass", "friction", "bounciness", "drag", "spin_drag")


def tell_bodies(simulation: Simulation, colliders: Colliders, families: Families) -> Array:
    """Bring Rapier up to date. Returns the rows of the bodies that are new to it, in order."""
    world, ledger, rows = colliders.world, simulation.bodies, families.rows
    _refuse_a_heap(world, rows[world.table(Body)["fresh"][rows] > 0])
    table, new = world.table(Body), _add_and_remove(simulation, world)
    span = slice(rows[0], rows[-1] + 1)  # comparing a stretch of rows whole is quicker than picking from it

    def changed(name: str, values: Array) -> Array:
        """The bodies for which the ledger says otherwise. It is brought up to date."""
        differs = (ledger[name][:, span] != values).any(0) & table.present[span]
        places = np.flatnonzero(differs)
        if len(places):
            simulation.disturb()
            ledger[name][:, span][:, places] = values[:, places]
        return np.asarray(places + span.start)

    above = parent_matrices(world, span)
    put = changed("pose", local_frames(world)[:, span])
    if above is not None or ledger["above"][:, span].any():
        put = np.union1d(put, changed("above", np.zeros_like(ledger["above"][:, span]) if above is None else above))
    if len(put):
        _put(simulation, colliders, ledger.in_order(put))
    holders = families.holder[np.flatnonzero(colliders.refitted)]
    colliders.refitted[:] = False
    if len(fresh := np.flatnonzero(table["fresh"])):
        table["fresh"][fresh], ledger["scale"][:, fresh], ledger["shape"][fresh] = 0, np.nan, np.nan
        world.touch(Body, fresh)
    refitted = np.concatenate(
        [changed("scale", scales_of(world, span, above)), holders[holders >= 0], families.reposed]
    )
    if len(refitted := refitted[table.present[refitted]]):
        _reshape(simulation, world, ledger.in_order(np.unique(refitted)))
    for row in ledger.in_order(changed("settings", np.array([table[name][span] for name in _SETTINGS]))).tolist():
        _set_up(simulation, row)
    for row in ledger.in_order(changed("motion", table.numbers[MOTION, span])).tolist():
        _set_motion(simulation, row)
    if table["pushed"][:, span].any() or table["moment"][:, span].any():
        _turn_pushed(simulation, world)
    return new


def _add_and_remove(simulation: Simulation, world: World) -> Array:
    """Give Rapier just the bodies that the world has. Returns the rows of the new ones, in order."""
    ledger, count = simulation.bodies, world.row_count
    wanted = np.zeros(len(ledger["id"]))
    wanted[:count] = world.row_entities * world.table(Body).present[:count]
    differing = np.flatnonzero(wanted != ledger["id"])
    if not len(differing):
        return differing
    simulation.disturb()
    for row in ledger.in_order(differing[ledger["id"][differing] > 0]).tolist():
        simulation.stir_around(ledger.rigid[row])
        ledger.remove(row)
    new = differing[wanted[differing] > 0]
    new = new[wanted[new].argsort()]
    for row in new.tolist():
        ledger.add(row, int(wanted[row]), rapier.RigidBody.dynamic().allow_fast_rotation(True))
    for name in ("pose", "scale", "motion", "settings", "shape"):
        ledger[name][..., new] = np.nan
    ledger["awake"][new] = 1
    return new


def _set_motion(simulation: Simulation, row: int) -> None:
    rigid, motion = simulation.bodies.rigid[row], simulation.bodies["motion"][:, row]
    rigid.linvel, rigid.angvel = bounded(motion[:3].tolist()), _spin((motion[3:] * maths.RADIANS).tolist())
    rigid.wake_up()


def _refuse_a_heap(world: World, fresh: Array) -> None:
    """Each body in one place touches all the others, so a forgotten position could take all of the memory."""
    if len(fresh) > BODIES_AT_A_POINT.most:
        solid = fresh[world.table(Collider)["enabled"][fresh] > 0]
        _, counts = np.unique(world_frames(world, solid)[:3], axis=1, return_counts=True)
        BODIES_AT_A_POINT.check(counts.max(initial=0))


def _spin(radians: list[float]) -> Vec3:
    spin = Vec3(*bounded(radians))
    return spin * (FASTEST_SPIN / max(spin.length, FASTEST_SPIN))


def _put(simulation: Simulation, colliders: Colliders, rows: Array) -> None:
    world, ledger = colliders.world, simulation.bodies
    frames = world_frames(world, rows)
    for row, frame in zip(rows.tolist(), frames.T.tolist(), strict=True):
        simulation.stir_around(ledger.rigid[row])
        ledger.rigid[row].position = isometry(frame)
        ledger.rigid[row].wake_up()
    world.table(Collider)["start"][:, rows] = frames[:3]  # it passes no trigger on the way there
    colliders.touch()


def _reshape(simulation: Simulation, world: World, rows: Array) -> None:
    ledger, physics, made = simulation.bodies, simulation.physics, dict[object, Placed]()
    described = parts_of(world, rows, ledger["scale"][:, rows])
    for row, parts, filters in zip(rows.tolist(), described, filter_checksums(world, rows).tolist(), strict=True):
        checksum = hash((filters, *(part.checksum for part in parts))) % 2**52
        if checksum == ledger["shape"][row]:
            continue
        simulation.disturb()
        rigid, entity = ledger.rigid[row], int(ledger["id"][row])
        simulation.stir_around(rigid)
        simulation.doubted.add(entity)
        for handle in rigid.colliders:
            physics.remove_collider(handle)
        pose, shape = made[parts] = made.get(parts) or shape_of(world, parts)
        builder = rapier.Collider.new(shape).position(pose).user_data(entity * ROLES + BODY)
        builder = builder.restitution_combine_rule(rapier.CoefficientCombineRule.MAX)
        collider = world.try_get(entity, Collider)
        if collider is None or collider.trigger or not collider.enabled:
            builder = builder.collision_groups(rapier.InteractionGroups.none())
        physics.add_collider(builder.active_events(rapier.ActiveEvents.COLLISION_EVENTS), ledger.handle(row))
        bounds, center = shape.compute_aabb(pose), pose.transform_point(shape.mass_properties(1).local_com).to_tuple()
        furthest = math.dist(bounds.center.to_tuple(), center) + bounds.half_extents.norm()
        ledger["reach"][:, row] = max(min(bounds.half_extents), THINNEST), furthest, math.hypot(*center)
        world.get(entity, Body).balance = np.divide(center, np.where(scale := ledger["scale"][:, row], scale, 1))
        ledger["shape"][row], ledger["hooked"][row], ledger["settings"][:, row] = checksum, 0, np.nan


def _set_up(simulation: Simulation, row: int) -> None:
    rigid, colliders = simulation.bodies.rigid[row], simulation.physics.colliders
    collider = colliders[rigid.colliders[0]]
    settings = simulation.bodies["settings"][:, row].tolist()
    collider.mass, collider.friction, collider.restitution, rigid.linear_damping, rigid.angular_damping = settings
    rigid.recompute_mass_properties_from_colliders(colliders)
    rigid.wake_up()


def _turn_pushed(simulation: Simulation, world: World) -> None:
    table = world.table(Body)
    rows = np.flatnonzero(table["pushed"].any(0) | table["moment"].any(0))
    simulation.disturb()
    for row in simulation.bodies.in_order(rows).tolist():
        rigid = simulation.bodies.rigid[row]
        twist = table.value("moment", row) - Vec3(*rigid.center_of_mass).cross(table.value("pushed", row))
        rigid.apply_torque_impulse(bounded(twist))
        rigid.angvel = _spin(list(rigid.angvel))
    table["pushed"][:, rows] = table["moment"][:, rows] = 0
    world.touch(Body, rows)
