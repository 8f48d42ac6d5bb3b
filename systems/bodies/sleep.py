"""When bodies may fall asleep, and putting back to sleep those that were saved so."""

from __future__ import annotations

from collections.abc import Set

import numpy as np

from tain.components.body import Body
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.bodies.contacts import touched
from tain.systems.bodies.simulation import Simulation

# Metres a second below which a body may fall asleep. Only friction explains a slow one: a pendulum is slow as it turns.
_RESTING, _HANGING, _WEIGHTLESS = 0.03, 0.002, 1e-5
_TURNING = 10  # radians a second for each of those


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


def settle_arrivals(world: World, simulation: Simulation, rows: Array, jointed: Set[int]) -> None:
    """Of bodies that are new to Rapier, put to sleep those that were asleep, and still lie as they did."""
    table, ledger = world.table(Body), simulation.bodies
    ledger["awake"][rows] = 1
    sleepers = rows[(table["asleep"][rows] > 0) & ~ledger["motion"][:, rows].any(0)].tolist()
    if sleepers:
        simulation.physics.detect_collisions()  # or finding their contacts would wake them
    for row in sleepers:
        contacts = table.value("contacts", row)
        held = contacts or ledger["id"][row] in jointed or not any(simulation.gravity)
        if held and contacts <= touched(simulation, row):
            ledger.rigid[row].sleep()
