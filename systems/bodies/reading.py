"""Copies what Rapier has made of the bodies into their components."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np
import rapier3d as rapier

from tain.components.body import Body
from tain.components.collider import Collider
from tain.core import maths
from tain.core.columns import rows_of_sorted
from tain.core.maths import Array
from tain.systems.bodies.poses import MOTION, local_frames, parent_matrices, set_world_frames, world_frames
from tain.systems.bodies.simulation import Simulation
from tain.systems.collision.colliders import Colliders
from tain.systems.spatial.hierarchy import hierarchy

_HEADER = 2  # numbers' worth of bytes with which Rapier begins a packed value
_POSITION_FIRST = [4, 5, 6, 0, 1, 2, 3]


def read_bodies(simulation: Simulation, colliders: Colliders, first: bool) -> None:
    """Read those that are awake, or were until now. In the `first` part of a step, note where they set out from."""
    world, ledger, table = colliders.world, simulation.bodies, colliders.world.table(Body)
    active = simulation.physics.active_bodies()
    awake = np.zeros(len(ledger["id"]), bool)
    awake[ledger.rows_at(np.fromiter(map(attrgetter("index"), active), int, len(active)))] = True
    moved = awake | (ledger["awake"] > 0)
    if hierarchy(world).generations:  # a sleeping body stays where it is when the body that it hangs from moves
        moved = hierarchy(world).pass_down(moved) & (ledger["id"] > 0)
    rows = np.flatnonzero(moved)
    if not len(rows):
        return
    span, rigid = rows_of_sorted(rows), ledger.rigid[rows].tolist()
    if first:
        world.table(Collider)["start"][:, span] = world_frames(world, rows)[:3]
        colliders.touch()
    frames = _numbers(rigid, "position", rapier.Isometry3.to_bytes)[_POSITION_FIRST]
    frames[3:] /= np.sqrt((frames[3:] * frames[3:]).sum(0))
    motion = np.concatenate([_numbers(rigid, name, rapier.Vec3.to_bytes) for name in ("linvel", "angvel")])
    motion[3:] *= maths.DEGREES
    with colliders.moving_bodies(span):
        set_world_frames(world, rows, frames)
    table.numbers[MOTION, span] = ledger["motion"][:, span] = motion
    ledger["pose"][:, span], ledger["awake"][span] = local_frames(world)[:, span], awake[span]
    table["asleep"][span] = ~awake[span]
    if (above := parent_matrices(world, span)) is not None:
        ledger["above"][:, span] = above
    world.touch(Body, span)


def _numbers(rigid: list[rapier.RigidBody], name: str, pack: Callable[[Any], bytes]) -> Array:
    """One attribute of many bodies, with a line for each of its numbers. Rapier has no call for that."""
    packed = np.frombuffer(b"".join(map(pack, map(attrgetter(name), rigid))), "<f4")
    return packed.reshape(len(rigid), -1).T[_HEADER:].astype(float, order="C")
