"""Which body each entity is a part of."""

from __future__ import annotations

import numpy as np

from tain.components.body import Body
from tain.components.character import Character
from tain.components.transform import Parent, Transform
from tain.core.arrays import widened
from tain.core.maths import POSE, Array
from tain.core.world import World
from tain.systems.spatial.hierarchy import hierarchy


class Families:
    """Follows a world's bodies and what hangs from them.

    Attributes:
        rows: Those with a `Body`.
        holder: For each row, that of the body that it is or is a part of; -1 if there is none.
        regrouped: The rows whose `holder` the last update changed.
        reposed: The bodies with a part that the last update found moved within them.
    """

    def __init__(self) -> None:
        self.rows = self.regrouped = self.reposed = self._parts = np.zeros(0, int)
        self.holder: Array = np.zeros(0, int)
        self._poses: Array = np.zeros((POSE, 0))
        self._stamp: object = None
        self._pose_stamp: object = None

    def update(self, world: World) -> Families:
        self.regrouped = self.reposed = np.zeros(0, int)
        bodies = world.table(Body).present
        stamp = world.member_stamp(Body, Character), world.stamp(Parent), len(bodies)
        if stamp != self._stamp:
            self._stamp, self.rows, walking = stamp, np.flatnonzero(bodies), world.table(Character).present
            holder = np.where(bodies, np.arange(len(bodies)), -1)
            for children, parents in hierarchy(world).generations:
                inherits = ~(bodies[children] | walking[children])
                holder[children[inherits]] = holder[parents[inherits]]
            before, self.holder = widened(self.holder, len(holder), -1), holder
            self.regrouped, self._parts = np.flatnonzero(before != holder), np.flatnonzero((holder >= 0) & ~bodies)
            self._poses, self._pose_stamp = widened(self._poses, self._parts.max(initial=-1) + 1), None
            self._poses[:, self.regrouped[self.regrouped < self._poses.shape[1]]] = np.nan
            self.reposed = before[self.regrouped][before[self.regrouped] >= 0]
        if len(self._parts) and world.stamp(Transform) != self._pose_stamp:
            self._pose_stamp, poses = world.stamp(Transform), world.table(Transform).numbers[:POSE, self._parts]
            moved = self._parts[(poses != self._poses[:, self._parts]).any(0)]
            self._poses[:, self._parts], self.reposed = poses, np.append(self.reposed, self.holder[moved])
        return self
