"""Has particles drawn at the same moment between two steps as everything else."""

from __future__ import annotations

import numpy as np

from tain.core.maths import POSE
from tain.core.world import World
from tain.systems.particles.emissions import Emissions
from tain.systems.portals.interpolation import PortalInterpolation
from tain.systems.spatial.transforms import Poses

_UNMOVED = Poses(np.zeros(0, int), np.zeros((POSE, 0)))


class FrameInterpolation(PortalInterpolation):
    """Its poses also say how far `behind` the world's time they are, while there are particles."""

    def forget(self) -> None:
        super().forget()
        self._began = self._lasted = 0.0

    def before(self, world: World) -> None:
        super().before(world)
        self._began = world.time

    def after(self, world: World) -> None:
        super().after(world)
        self._lasted = 0.0 if self._start_parents is None else world.time - self._began

    def poses(self, world: World, share: float) -> Poses | None:
        poses, behind = super().poses(world, share), (1 - share) * self._lasted
        if behind <= 0 or not world.derived(Emissions).runs.size:
            return poses
        return (poses or _UNMOVED)._replace(behind=behind)
