"""The instances of a scene that joints or morph targets shape."""

from __future__ import annotations

import numpy as np

from tain.components.mesh import Morph, Skin
from tain.components.transform import Parent
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.scene.batches import Batch
from tain.systems.scene.morphs import Morphs
from tain.systems.scene.placed import Placed
from tain.systems.scene.skins import Skins


class Deformers:
    """It holds for as long as those instances are the same ones and it is not `outdated`."""

    def __init__(self, world: World, rows: Array, batches: list[Batch], placed: Placed) -> None:
        batches = [batch for batch in batches if batch.deforms]
        self._placed, self._any = placed, bool(batches)
        self.morphs = Morphs(world, rows, batches)
        self._skins = skins = Skins(world, rows, batches) if any(batch.skinned for batch in batches) else None
        self._made_from = self._sources(world)
        self._unshaped = np.append(self.morphs.instances, skins.instances if skins else np.zeros(0, int))
        if skins:
            placed.materials.write(skins.instances, len(rows) + skins.starts, 15)
        if len(self.morphs.instances):
            placed.materials.write(self.morphs.instances, self.morphs.starts, 14)

    def _sources(self, world: World) -> object:
        parents = bool(world.having(Morph)) and world.stamp(Parent)  # a mesh may follow its parent's weights
        joints = self._skins and world.row_entities.take(self._skins.rows, mode="clip").tobytes()
        return world.stamp(Skin), world.member_stamp(Morph), parents, joints

    def outdated(self, world: World) -> bool:
        """Whether other joints or weights now count."""
        return self._any and self._sources(world) != self._made_from

    def follow(self, world: World, moved: Array | None, stale: Array, world_matrices: Array) -> Array | None:
        """Follow weights, and joints among the rows that have `moved`. Returns the instances that are reshaped."""
        if not self._any:
            return None
        morphs, skins = self.morphs, self._skins
        reshaped, self._unshaped = np.append(morphs.follow(world), self._unshaped), self._unshaped[:0]
        if skins and moved is not None:
            reshaped = np.append(reshaped, skins.instances[np.logical_or.reduceat(moved[skins.rows], skins.starts)])
        stale[reshaped] = True
        if stale[morphs.instances].any():
            self._placed.set_local_boxes(morphs.instances, *(morphs.bounds + morphs.reach).transpose(0, 2, 1))
        if skins and stale[skins.instances].any():
            joints, *self._boxes = skins.pose(world_matrices, morphs.slack(skins.instances))
            self._placed.set_joints(joints.transpose(1, 2, 0))
        return reshaped

    def box_skins(self) -> None:
        """Give skinned instances the boxes around their joints, in place of those that their own matrices give."""
        if skins := self._skins:
            self._placed.boxes[:3, skins.instances], self._placed.boxes[4:, skins.instances] = self._boxes
