"""Tells Rapier about the solid colliders that are no bodies: a level's scenery, and its characters."""

from __future__ import annotations

import numpy as np
import rapier3d as rapier

from tain.components.body import Body
from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.mesh import Mesh
from tain.components.transform import Transform
from tain.core.maths import Array
from tain.core.rigid import quaternions, split
from tain.systems.bodies import shapes
from tain.systems.bodies import simulation as roles
from tain.systems.bodies.families import Families
from tain.systems.bodies.filters import ALL_HOOKS, FILTER_HOOK, NO_HOOKS, filter_checksums, is_picky
from tain.systems.bodies.simulation import Simulation, bounded, isometry
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.fitting import CHARACTER, MESH
from tain.systems.spatial.hierarchy import hierarchy

_JOLT = 1.0  # metres a second. What more than doubles its speed, and gains this too, has been put elsewhere
_ROUGHEST = 1e6  # so that the friction in a contact is the body's own


def tell_scenery(simulation: Simulation, colliders: Colliders, families: Families, dt: float) -> None:
    """Bring Rapier up to date. A collider is one piece of it; a mesh collider is one for each of its meshes."""
    ledger, stale = simulation.scenery, colliders.followed & ~colliders.dynamic
    restless = colliders.followed.any() or len(families.regrouped) or ledger["speed"].any()
    colliders.followed[:] = False
    stale[families.regrouped[families.regrouped < len(stale)]] = True
    used = np.flatnonzero(ledger["id"]) if restless else np.zeros(0, int)
    owner_rows = ledger["owner"][1, used].astype(int)
    stale[owner_rows[(ledger["speed"][used] > 0) | ~colliders.solid[owner_rows]]] = True
    if not stale.any():
        return
    rows, owners = _pieces(colliders, np.flatnonzero(stale & colliders.solid & (families.holder[: len(stale)] < 0)))
    make, size, pose = _described(colliders, rows, owners)
    ids, owner = colliders.world.row_entities[rows], np.array([colliders.ids[owners], owners])
    same = (ledger["id"][rows] == ids) & (ledger["owner"][:, rows] == owner).all(0)
    same &= (ledger["make"][:, rows] == make).all(0)
    same &= (np.abs(ledger["size"][:, rows] - size) <= 1e-6 * np.abs(size).max(0, initial=0)).all(0)
    going = np.zeros(len(ledger["id"]), bool)
    going[used[stale[owner_rows]]], going[rows] = True, ledger["id"][rows] > 0
    going[rows[same]] = False
    for row in ledger.in_order(np.flatnonzero(going)).tolist():
        simulation.disturb()
        simulation.stir_around(ledger.rigid[row])
        ledger.remove(row)
    teleports = hierarchy(colliders.world).summed(colliders.world.table(Transform)["teleports"], rows)
    if same.any():
        _move(simulation, colliders, rows[same], owners[same], pose[:, same], teleports[same], dt)
    for place in np.flatnonzero(~same).tolist():
        row = rows.item(place)
        _add(simulation, colliders, row, owners.item(place), size[:, place], pose[:, place].tolist())
        for name, values in (
            ("owner", owner),
            ("make", make),
            ("size", size),
            ("pose", pose),
            ("teleports", teleports),
        ):
            ledger[name][..., row] = values[..., place]


def _pieces(colliders: Colliders, owners: Array) -> tuple[Array, Array]:
    """The rows of some colliders' pieces in the order of their ids, and for each the row of its collider."""
    is_mesh = colliders.kind[owners] == MESH
    meshes = [(part, row) for row in owners[is_mesh].tolist() for part in colliders.meshes(row)]
    pairs = np.concatenate([np.array([owners[~is_mesh]] * 2), np.array(meshes, int).reshape(-1, 2).T], 1)
    pairs = pairs[:, ~colliders.world.table(Body).present[pairs[0]]]
    rows, owners = pairs[:, colliders.world.row_entities[pairs[0]].argsort()]
    return rows, owners


def _described(colliders: Colliders, rows: Array, owners: Array) -> tuple[Array, Array, Array]:
    """What some pieces are made as, their sizes (a mesh's is its stretch), and their poses."""
    world, kind = colliders.world, colliders.kind[owners]
    position, rotations = colliders.center.take(owners, 1), colliders.axes.take(owners, 2).transpose(1, 0, 2)
    size = np.concatenate([colliders.half.take(owners, 1), colliders.radius[None, owners], np.zeros((5, len(rows)))])
    if (is_mesh := kind == MESH).any():
        matrices = colliders.matrices.take(rows[is_mesh], 2)
        rotations[..., is_mesh], stretch = split(matrices[:, :3])
        position[:, is_mesh], size[:, is_mesh] = matrices[:, 3], stretch.reshape(9, -1)
    make = np.array([kind, world.table(Mesh)["geometry"][rows] * is_mesh, filter_checksums(world, owners)])
    return make, size, np.concatenate([position, quaternions(rotations)])


def _add(simulation: Simulation, colliders: Colliders, row: int, owner: int, size: Array, pose: list[float]) -> None:
    world, kind = colliders.world, colliders.kind.item(owner)
    walks = kind == CHARACTER
    rigid = rapier.RigidBody.kinematic_velocity_based() if walks else rapier.RigidBody.fixed()
    simulation.disturb()
    simulation.scenery.add(row, world.row_entities.item(row), rigid.position(isometry(pose)))
    simulation.arrivals += [] if walks else [owner]
    if kind == MESH:
        shape = shapes.triangles(world.table(Mesh).value("geometry", row), size.reshape(3, 3))
    else:
        shape = shapes.convex(kind, size[:3].tolist(), size.item(3), thinnest=shapes.THINNEST / 10)
    if shape is not None:
        role = roles.CHARACTER if walks else roles.PIECE if kind == MESH else roles.SCENERY
        collider = rapier.Collider.new(shape).density(0).user_data(colliders.entity(owner) * roles.ROLES + role)
        collider = collider.friction(0 if walks else _ROUGHEST).friction_combine_rule(rapier.CoefficientCombineRule.MIN)
        hooks = ALL_HOOKS if walks else FILTER_HOOK if is_picky(world.table(Collider), owner) else NO_HOOKS
        simulation.physics.add_collider(collider.active_hooks(hooks), simulation.scenery.handle(row))


def _move(
    simulation: Simulation, colliders: Colliders, rows: Array, owners: Array, pose: Array, teleports: Array, dt: float
) -> None:
    """Carry along what is on its way, and put in its place what has jumped, which must fling nothing."""
    ledger, walks = simulation.scenery, colliders.walking[owners]
    before, speed_before = ledger["pose"][:, rows], ledger["speed"][rows]
    moved, way = (pose != before).any(0), pose[:3] - before[:3]
    turn = 2 * np.minimum(*(np.linalg.norm(pose[3:] + sign * before[3:], axis=0) for sign in (1, -1)))
    swing = turn * np.linalg.norm(colliders.half.take(owners, 1) + colliders.radius[owners], axis=0)
    speed, motions = (np.linalg.norm(way, axis=0) + swing) / dt, colliders.motions(owners)
    made_in_step = motions.any(0) & (np.linalg.norm(way - motions, axis=0) <= 2 * swing + 1e-6)
    going_on = (speed_before > 0) & (speed <= 2 * speed_before + _JOLT)
    carried = (made_in_step | going_on) & (teleports == ledger["teleports"][rows]) & ~walks
    for place in np.flatnonzero(moved | (speed_before > 0) | (teleports != ledger["teleports"][rows])).tolist():
        simulation.disturb()
        rigid, to = ledger.rigid[rows[place]], isometry(pose[:, place].tolist())
        if walks[place]:  # it pushes nothing by moving, but goes along with its ground and the crates on that
            momentum = colliders.world.table(Character).value("momentum", rows.item(place))
            rigid.position, rigid.linvel, speed[place] = to, bounded(momentum), momentum.length
        elif moved[place] and carried[place]:
            simulation.carry(rigid, to)
        elif moved[place]:
            simulation.stir_around(rigid)
            simulation.arrivals.append(owners.item(place))
            rigid.position = to
    ledger["pose"][:, rows], ledger["speed"][rows], ledger["teleports"][rows] = pose, speed, teleports
