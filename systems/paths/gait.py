"""What a walker can get over and through, and the lattice on which that is judged."""

from __future__ import annotations

import math
from typing import NamedTuple

TILE = 64  # cells along a tile's side. Neighbouring tiles share the line of points between them
APRON = 2  # further points on each side, which decide about the tile's own
SIDE = TILE + 1 + 2 * APRON  # points along the side of a tile with its apron

_FINEST = 1 / 16  # metres between points


class Gait(NamedTuple):
    """An upright capsule, with the ledges and slopes that it climbs. `cell` is the metres between lattice points."""

    radius: float
    height: float
    step_height: float
    max_slope: float
    cell: float

    @classmethod
    def of(cls, radius: float, height: float, step_height: float, max_slope: float) -> Gait:
        cell = max(2.0 ** round(math.log2(radius / 3)), _FINEST)
        return cls(radius, max(height, 2 * radius), step_height, max_slope, cell)

    @property
    def reach(self) -> float:
        """The radius that must be clear at two neighbouring points for its own to be clear between them."""
        return math.hypot(self.radius, self.cell / 2)

    @property
    def least_up(self) -> float:
        """The least y of the normal of a slope that it walks on."""
        return math.cos(math.radians(self.max_slope)) - 1e-7

    @property
    def leeway(self) -> float:
        """How far from the nearest node a point can be that is against a wall, or in a corner."""
        return (self.reach + self.cell) * math.sqrt(2)
