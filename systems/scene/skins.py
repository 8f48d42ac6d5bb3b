"""Joint matrices and bounds for every skinned instance at once."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from tain.assets.geometry import Geometry
from tain.components.mesh import Skin
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.scene.batches import Batch
from tain.systems.scene.cuts import carried

_reaches: WeakKeyDictionary[Geometry, Array] = WeakKeyDictionary()


class Skins:
    """The joints of a scene's skinned instances, one instance's after another's."""

    def __init__(self, world: World, rows: Array, batches: list[Batch]) -> None:
        instances, joint_rows, binds, boxes = [], [], [], []
        for batch in batches:
            for instance in range(batch.first, batch.first + batch.count) if batch.skinned else ():
                record = world.record(int(world.row_entities[rows[instance]]))
                skin, reach = record[Skin], _joint_boxes(batch.geometry)
                if len(reach) > min(len(skin.joints), len(skin.inverse_binds.value)):
                    raise ValueError(f"entity {record.entity}'s mesh uses {len(reach)} joints, and its Skin has fewer")
                instances.append(instance)
                # A joint that has been despawned leaves its vertices with the mesh's own entity.
                joint_rows.append([(world.find(joint) or record).row for joint in skin.joints[: len(reach)]])
                binds.append(skin.inverse_binds.value[: len(reach)])
                boxes.append(reach)
        self.instances = np.array(instances, int)
        self.starts = np.cumsum([0, *map(len, joint_rows)])[:-1]
        self.rows = np.concatenate(joint_rows)
        self.binds = np.concatenate(binds)
        self.boxes = np.concatenate(boxes)
        spans = dict(zip(instances, map(slice, self.starts, [*self.starts[1:], None]), strict=True))
        self._twins = {batch: spans[batch.first] for batch in batches if batch.skinned and batch.carried_by is not None}

    def pose(self, matrices: Array, slack: Array) -> tuple[Array, Array, Array]:
        """Each joint's skinning matrix, and the centre and half-size of each instance's box.

        `slack` is how far morph targets may have moved each instance's vertices along each axis.
        """
        joints = matrices[..., self.rows].transpose(2, 0, 1) @ self.binds
        for twin, span in self._twins.items():
            assert twin.carried_by is not None
            joints[span] = carried(twin.carried_by, joints[span])
        centres = (joints[..., :3] @ self.boxes[:, 0, :, None])[..., 0] + joints[..., 3]
        sizes = self.boxes[:, 1] + slack.repeat(np.diff(self.starts, append=len(self.rows)), 0)
        halves = (np.abs(joints[..., :3]) @ sizes[..., None])[..., 0]
        low, high = np.fmin.reduceat(centres - halves, self.starts), np.fmax.reduceat(centres + halves, self.starts)
        return joints, np.nan_to_num(low + high).T / 2, np.nan_to_num(high - low).T / 2


def _joint_boxes(geometry: Geometry) -> Array:
    """For each joint, the centre and half-size of the vertices that it moves; NaN if it moves none."""
    if geometry not in _reaches:
        assert geometry.joints is not None and geometry.weights is not None
        vertices, slots = np.nonzero(geometry.weights > 0)
        joints = geometry.joints[vertices, slots].astype(int)
        low, high = np.full((2, joints.max(initial=0) + 1, 3), np.nan)
        np.fmin.at(low, joints, geometry.vertices[vertices])
        np.fmax.at(high, joints, geometry.vertices[vertices])
        _reaches[geometry] = np.stack([low + high, high - low], 1) / 2
    return _reaches[geometry]
