"""When bodies may fall asleep, and putting back to sleep those that were saved so."""

from __future__ import annotations

from collections.abc import Set

import numpy as np

from tain.components.body import Body
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.bodies.contacts import touched
from tain.systems.bodies.poses import world_frames
from tain.systems.bodies.simulation import FAR, Simulation
from tain.systems.collision.broad import overlapping_pairs
from tain.systems.collision.colliders import Colliders

# Metres a second below which a body may fall asleep. Only friction explains a slow one: a pendulum is slow as it turns.
_RESTING, _HANGING, _WEIGHTLESS = 0.03, 0.002, 1e-5
_TURNING = 10  # radians a second for each of those
_BLINK, _BLINKS = 1e-7, 2  # seconds too few for anything to move, and how many of those Rapier needs to fall asleep


def set_thresholds(simulation: Simulation, rows: Array, jointed: Set[int]) -> None:
    """Tell Rapier how slow each of some bodies must be to fall asleep."""
    ledger = simulation.bodies
    speeds = np.where(np.isin(ledger["id"][rows], list(jointed)), _HANGING, _RESTING)
    speeds = speeds if any(simulation.gravity) else np.full(len(rows), _WEIGHTLESS)
    differing = ledger["restless"][rows] != speeds
    ledger["restless"][rows] = speeds
    for row in ledger.in_order(rows[differing]).tolist():
        simulation.disturb()
        activation, speed = ledger.rigid[row].activation, ledger["restless"].item(row)
        activation.linear_threshold, activation.angular_threshold = speed, speed * _TURNING
        ledger.rigid[row].activation = activation


def wake_around_arrivals(simulation: Simulation, colliders: Colliders) -> None:
    """Wake the bodies that new scenery may have landed in, which Rapier leaves asleep."""
    ledger, scenery = simulation.bodies, np.array(simulation.arrivals, int)
    simulation.arrivals = []
    rows = np.flatnonzero((ledger["id"] > 0) & (ledger["awake"] == 0))
    origins, reach = world_frames(colliders.world, rows)[:3], ledger["reach"][1:, rows].sum(0)
    near, _ = overlapping_pairs(origins - reach, origins + reach, colliders.low[:, scenery], colliders.high[:, scenery])
    for row in ledger.in_order(np.unique(rows[near])).tolist():
        ledger.rigid[row].wake_up()


def settle_loaded(world: World, simulation: Simulation, rows: Array, jointed: Set[int]) -> None:
    """In a simulation that has just been built, put to sleep the bodies that slept, and still lie as they did.

    Rapier panics if some of a pile are told to sleep and others are not. So they are only made drowsy, and it decides.
    """
    table, ledger, physics = world.table(Body), simulation.bodies, simulation.physics
    sleepers = rows[(table["asleep"][rows] > 0) & ~ledger["motion"][:, rows].any(0)].tolist()
    if not sleepers:
        return
    physics.integration_parameters.dt = _BLINK
    physics.step()
    drowsy = []
    for row in sleepers:
        contacts = table.value("contacts", row)
        held = contacts or ledger["id"][row] in jointed or not any(simulation.gravity)
        if held and contacts <= touched(simulation, row):
            drowsy.append((row, ledger.rigid[row].activation))
            activation = ledger.rigid[row].activation
            activation.linear_threshold = activation.angular_threshold = FAR
            activation.time_until_sleep = 0
            ledger.rigid[row].activation = activation
    for _ in range(_BLINKS):
        physics.step()
    for row, activation in drowsy:
        activation.sleeping = ledger.rigid[row].is_sleeping
        ledger.rigid[row].activation, ledger["awake"][row] = activation, not activation.sleeping
