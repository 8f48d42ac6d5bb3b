"""Where a scene's instances are, and what the device reads about each."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tain.core.columns import Rows, chunks, picked, rows_of
from tain.core.maths import Array
from tain.systems.scene.batches import Batch
from tain.systems.scene.cuts import carried
from tain.systems.scene.instances import Instances
from tain.systems.scene.looks import Looks
from tain.systems.scene.texels import Texels

Origin = tuple[float, ...]  # the point of the world that the device, which has only 32 bits, measures from

_CHUNK = 12_288  # instances
_MOST_ORIGINS = 4
_HANDFUL = 2  # instances
_MANY = 256  # instances, from which it pays to look for short cuts


class Placed:
    """Arrays with an entry for each instance, which are changed in place.

    Attributes:
        boxes: Its world box, in seven lines: its centre, ones, and its half-size.
        local_centres, local_halves: Its box in the space of its batch's geometry.
        materials: Its material, as four texels.
    """

    def __init__(self, instances: Instances) -> None:
        self._instances, capacity = instances, len(instances.rows)
        self.boxes, self.local_centres, self.local_halves = (np.zeros((lines, capacity)) for lines in (7, 4, 3))
        self.boxes[3] = self.local_centres[3] = 1
        self.materials = Texels(np.zeros((capacity, 16), np.float32))
        self._off_centre, self._stretches = np.zeros(capacity, bool), np.zeros((4, capacity))
        self._joints: Array = np.zeros((3, 4, 0))
        self._placements: dict[Origin, Texels] = {}
        self._wanted: set[Origin] = set()  # since anything last moved
        self._regions: set[tuple[Batch, int, int]] = set()

    def matrices_of(self, instances: Rows, world_matrices: Array) -> Array:
        """The matrices that some instances are drawn with, given those of the world's rows."""
        rows = self._instances.rows[instances]
        in_a_row = len(rows) >= _MANY and rows[0] >= 0 and (rows[1:] - rows[:-1] == 1).all()
        unstretched = picked(world_matrices, slice(rows[0], rows[-1] + 1) if in_a_row else rows)
        matrices: Array = unstretched * picked(self._stretches, instances)
        if twins := self._instances.twins:
            numbers = np.arange(len(self._instances.rows))[instances]
            by_first = {twin.first: twin.carried_by for twin in twins if twin.carried_by is not None}
            for place in np.isin(numbers, list(by_first)).nonzero()[0].tolist():
                matrices[..., place] = carried(by_first[numbers.item(place)], matrices[..., place])
        return matrices

    def placements_from(self, origin: Origin, world_matrices: Array) -> Texels:
        """Each instance's matrix as twelve floats, then the joints of skinned ones.

        The origin is taken off before they are rounded to 32 bits.
        """
        if origin not in self._placements:
            if len(self._placements) >= _MOST_ORIGINS:
                del self._placements[next(iter(self._placements))]
            capacity = len(self._instances.rows)
            texels = self._placements[origin] = Texels(np.zeros((capacity + self._joints.shape[2], 12), np.float32))
            for chunk in chunks(slice(0, capacity), _CHUNK):
                _write(texels, chunk, self.matrices_of(chunk, world_matrices), origin)
            _write(texels, slice(capacity, None), self._joints, origin)
        self._wanted.add(origin)
        return self._placements[origin]

    def settle(self, batches: list[Batch]) -> None:
        """Give the regions of batches that are new, or have moved, their geometry's box."""
        known, self._regions = self._regions, {(batch, batch.first, batch.room) for batch in batches}
        for batch, first, room in self._regions - known:
            self.set_local_boxes(slice(first, first + room), *batch.geometry.bounds.astype(float)[..., None])

    def set_local_boxes(self, instances: Rows, low: Array, high: Array) -> None:
        """Set some instances' boxes from three lines for each of two corners."""
        self.local_centres[:3, instances], self.local_halves[:, instances] = (low + high) / 2, (high - low) / 2
        self._off_centre[instances] = (low + high).any(0)

    def dress(self, stale: Array, looks: Looks) -> None:
        """Give the instances in a mask the stretches and materials of their rows."""
        instances = rows_of(stale)
        rows = self._instances.rows[instances]
        stretches = looks.shapes.take(rows, 1)
        stretches[3] = 1
        self._stretches[:, instances] = stretches * (rows >= 0)
        self.materials.write(instances, looks.texels.take(rows, 1).T, slice(12))

    def set_joints(self, joints: Array) -> None:
        """Have these matrices, shaped (3, 4, joints), follow those of the instances."""
        if joints.shape != self._joints.shape:
            self._placements = {}
        self._joints = joints
        for origin, texels in self._placements.items():
            _write(texels, slice(len(self._instances.rows), None), joints, origin)

    def place(self, instances: Rows, world_matrices: Array) -> None:
        """Work out the matrices and boxes of some instances."""
        if self._placements.keys() != self._wanted:
            self._placements = {origin: each for origin, each in self._placements.items() if origin in self._wanted}
        self._wanted = set()
        if not self._instances.twins and (handful := _handful(instances)):
            for instance in handful:
                self._place_one(instance, world_matrices)
            return
        if not isinstance(instances, slice) and not self._instances.holes:
            first, end = instances.item(0), instances.item(-1) + 1
            instances = slice(first, end) if end - first < 64 + 2 * len(instances) else instances  # and those between
        for chunk in chunks(instances, _CHUNK):
            matrices = self.matrices_of(chunk, world_matrices)
            for origin, texels in self._placements.items():
                _write(texels, chunk, matrices, origin)
            self._box(chunk, matrices)

    def _place_one(self, instance: int, world_matrices: Array) -> None:
        """The same in plain Python."""
        row = self._instances.rows.item(instance)
        wide, high, deep, used = self._stretches[:, instance].tolist()
        x, y, z, _ = self.local_centres[:, instance].tolist()
        half_x, half_y, half_z = self.local_halves[:, instance].tolist()
        matrix: list[float] = []
        box = [1.0] * 7
        for axis, (a, b, c, d) in enumerate(world_matrices[..., row].tolist()):
            a, b, c, d = line = a * wide, b * high, c * deep, d * used
            matrix += line
            box[axis], box[4 + axis] = a * x + b * y + c * z + d, abs(a) * half_x + abs(b) * half_y + abs(c) * half_z
        if row >= 0 or not self._instances.holes:
            self.boxes[:, instance] = box
        x, y, z = matrix[3::4]
        for origin, texels in self._placements.items():
            matrix[3::4] = x - origin[0], y - origin[1], z - origin[2]
            texels.write(instance, matrix)

    def _box(self, instances: Rows, matrices: Array) -> None:
        """Set some instances' boxes from their matrices, which this uses up."""
        if self._instances.holes:  # which keep the boxes that they had, somewhere among their neighbours
            used = self._instances.rows[instances] >= 0
            instances = np.arange(instances.start, instances.stop) if isinstance(instances, slice) else instances
            instances, matrices = instances[used], matrices[..., used]
        centres = matrices[:, 3]
        if np.count_nonzero(self._off_centre[instances]):
            centres = np.einsum("ijn,jn->in", matrices, picked(self.local_centres, instances))
        self.boxes[:3, instances] = centres
        reaches = np.abs(matrices, matrices)[:, :3]
        self.boxes[4:, instances] = np.einsum("ijn,jn->in", reaches, picked(self.local_halves, instances))


def _handful(instances: Rows) -> Sequence[int]:
    """The instances if they are too few to be worth numpy's calls, and otherwise none."""
    numbers: Sequence[int] = range(instances.start, instances.stop) if isinstance(instances, slice) else instances.data
    return numbers if len(numbers) <= _HANDFUL else ()


def _write(texels: Texels, instances: Rows, matrices: Array, origin: Origin) -> None:
    texels.write(instances, matrices.reshape(12, -1).T)
    if any(origin):
        texels.write(instances, matrices[:, 3].T - origin, slice(3, None, 4))
