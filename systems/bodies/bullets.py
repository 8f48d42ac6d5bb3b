"""Keeps fast bodies from passing through others between two looks.

Rapier sweeps any body against what stands still. One that is marked as a bullet is also swept against what moves, but
not against another bullet. So only fast bodies are marked, and time is cut finer while two of those may meet.
"""

from __future__ import annotations

import math

import numpy as np

from tain.core.maths import Array
from tain.core.world import World
from tain.systems.bodies.poses import world_frames
from tain.systems.bodies.simulation import FAR, Simulation
from tain.systems.collision.broad import overlapping_pairs

_MOST_CUTS = 32


def mark_bullets(simulation: Simulation, dt: float) -> Array:
    """Mark the bodies that go further than half their own thickness in `dt`. Returns their rows."""
    ledger = simulation.bodies
    x, y, z = ledger["motion"][:3].clip(-FAR, FAR)
    fast = (x * x + y * y + z * z) * dt**2 > ledger["reach"][0] ** 2
    for row in ledger.in_order(np.flatnonzero(fast != ledger["bullet"])).tolist():
        ledger.rigid[row].ccd_enabled = ledger["bullet"][row] = fast.item(row)
    return np.flatnonzero(fast)


def cuts_needed(world: World, simulation: Simulation, bullets: Array, dt: float) -> int:
    """Into how many parts `dt` must be cut so that no two bullets pass through each other."""
    if len(bullets) < 2:
        return 1
    ledger = simulation.bodies
    ways, (nearest, furthest, offset) = ledger["motion"][:3, bullets].clip(-FAR, FAR) * dt, ledger["reach"][:, bullets]
    if np.linalg.norm(np.ptp(ways, axis=1)) <= 2 * nearest.min():  # as when all fall together
        return 1
    starts, radii = world_frames(world, bullets)[:3].clip(-FAR, FAR), furthest + offset
    low, high = starts + np.minimum(ways, 0) - radii, starts + np.maximum(ways, 0) + radii
    a, b = overlapping_pairs(low, high, low, high)
    apart, way = starts[:, a] - starts[:, b], ways[:, a] - ways[:, b]
    travel = np.linalg.norm(way, axis=0)
    share = (-(apart * way).sum(0) / np.maximum(travel**2, 1e-30)).clip(0, 1)
    meeting = (share > 0) & (np.linalg.norm(apart + way * share, axis=0) < radii[a] + radii[b])
    return min(math.ceil((travel / (nearest[a] + nearest[b]))[meeting].max(initial=1)), _MOST_CUTS)
