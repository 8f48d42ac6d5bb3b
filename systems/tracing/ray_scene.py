"""A scene as two levels of trees: one for each mesh, under one of their instances."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from tain.assets.geometry import Geometry
from tain.core import limits, maths
from tain.core.arrays import joined_ranges
from tain.core.maths import Array
from tain.systems.scene.batches import Batch
from tain.systems.scene.scene import Origin, Scene
from tain.systems.tracing.errors import UntraceableError
from tain.systems.tracing.heap import Heap
from tain.systems.tracing.optics import Optics
from tain.systems.tracing.shapes import Deformation, Shape, make_shape, shape_size
from tain.systems.tracing.tree import NODE_TEXELS, MortonTree

TWO_SIDED, TRACED, SOLID, WINS_TIES, LOSES_TIES, MESH = (1 << bit for bit in range(6))  # as in bvh.glsl
HIDDEN_FROM = 8  # the first bit of `Batch.hidden_from` among those flags
_CAMERA_BITS = (1 << 23) - 1
_INSTANCE_TEXELS = 11
_FLATTEST = 1e-4  # of its longest side: how thick a thing is taken to be that has been scaled flat
_IN_PLACE = np.eye(3, 4)


class _Run(NamedTuple):
    """Instances of a batch that have one shape. A posed instance is alone."""

    batch: Batch
    first: int
    length: int
    key: Hashable
    pose: Deformation | None = None


class RayScene:
    """Keeps a heap up to date with a scene.

    Attributes:
        addresses: Those of the tree of instances, its root, the instances and the optics.
    """

    def __init__(self, most_texels: int) -> None:
        self.heap = Heap(most_texels)
        self.addresses = (0, 0, 0, 0)
        self._shapes: dict[Hashable, tuple[Shape, object]] = {}  # each with what it was made from

    def update(self, scene: Scene, origin: Origin, optics: Optics, kinds: Sequence[int]) -> None:
        """Catch up. `kinds` has, for each batch, what a ray that meets it is told."""
        placements, materials = scene.placements_from(origin).array, scene.material_texels.array
        runs = [run for batch in scene.batches for run in _runs(scene, batch, placements)]
        geometries: dict[Hashable, Geometry] = {run.key: run.batch.geometry for run in runs}
        triangles = sum(len(geometry.triangles) for geometry in geometries.values())
        if triangles > limits.TRACED_TRIANGLES.most:
            raise UntraceableError(
                f"{triangles:,} is past the limit of {limits.TRACED_TRIANGLES.most:,} {limits.TRACED_TRIANGLES.what}"
            )
        counts = [run.length for run in runs]
        sizes = {key: shape_size(geometry) for key, geometry in geometries.items()}
        room = (NODE_TEXELS + _INSTANCE_TEXELS) * (sum(counts) + 1)
        self.heap.reserve(sizes | {"instances": room, "optics": len(optics.texels)})
        self._shapes = {key: known for key, known in self._shapes.items() if key in geometries}
        shapes = [self._shape(run) for run in runs]
        self.heap.write("optics", optics.texels)

        described = [self._describe(run, shape, optics, kinds) for run, shape in zip(runs, shapes, strict=True)]
        owners = np.arange(len(runs)).repeat(counts)
        instances = joined_ranges(np.array([run.first for run in runs], int), np.array(counts, int))
        matrices = placements[instances].reshape(-1, 3, 4).astype(float)
        matrices[np.array([run.batch.skinned for run in runs], bool)[owners]] = _IN_PLACE
        inverses, usable = _inverted(matrices)
        usable &= scene.rows[instances] >= 0
        owners, instances, matrices, inverses = owners[usable], instances[usable], matrices[usable], inverses[usable]

        records = np.zeros((max(len(instances), 1), _INSTANCE_TEXELS, 4), np.int32)  # with no flags, none is ever met
        low = high = np.zeros((1, 3))
        if len(instances):
            floats = records.view(np.float32)
            floats[:, :3], floats[:, 4:7] = inverses, matrices
            floats[:, 7:10] = materials[instances, :12].reshape(-1, 3, 4)
            records[:, 3], records[:, 10] = np.array(described, np.int32)[owners].swapaxes(0, 1)
            low, high = _boxes(matrices, np.array([shape.bounds for shape in shapes], float)[owners])
        tree = MortonTree(low, high)
        nodes = tree.nodes(low, high, _INSTANCE_TEXELS)
        self.heap.write("instances", np.concatenate([nodes, records[tree.order].reshape(-1, 4)]))
        start = self.heap.address("instances")
        self.addresses = (start, tree.root, start + tree.size, self.heap.address("optics"))

    def _shape(self, run: _Run) -> Shape:
        pose = run.pose
        made_from = pose and (pose.morphs.tobytes(), pose.joints is not None and pose.joints.tobytes())
        known = self._shapes.get(run.key)
        if known is None or known[1] != made_from:
            shape, texels = make_shape(run.batch.geometry, pose)
            self.heap.write(run.key, texels)
            known = self._shapes[run.key] = shape, made_from
        return known[0]

    def _describe(self, run: _Run, shape: Shape, optics: Optics, kinds: Sequence[int]) -> list[tuple[int, ...]]:
        """The two texels of whole numbers that a run's instances have."""
        batch = run.batch
        entry = optics.entries.get(batch.entity) if batch.entity else None
        solid = batch.material.alpha == "opaque" and batch.cut_by is None
        flags = MESH | TWO_SIDED * batch.material.two_sided | SOLID * solid
        flags |= (batch.hidden_from & _CAMERA_BITS) << HIDDEN_FROM
        if entry:  # a mirror shows on the wall that it lies on, and a floor under the glass that stands on it
            flags |= {"chrome": TRACED, "glass": TRACED | TWO_SIDED | LOSES_TIES, "subview": WINS_TIES}[entry.role.kind]
        return [
            (self.heap.address(run.key), shape.root, flags, kinds[batch.number]),
            (shape.color_texel, shape.tangent_texel, *(entry[1:] if entry else (0, 0))),
        ]


def _runs(scene: Scene, batch: Batch, placements: Array) -> list[_Run]:
    geometry = batch.geometry
    if not len(geometry.triangles) or not batch.count:
        return []
    if not batch.deforms:
        return [_Run(batch, batch.first, batch.count, geometry)]
    runs = []
    for instance in range(batch.first, batch.first + batch.count):
        if scene.rows[instance] < 0:
            continue
        first_morph, first_joint = scene.material_texels.array[instance, 14:].astype(int).tolist()
        morphs = scene.morphs.texels[first_morph : first_morph + len(geometry.morph_weights), :2]
        joints = None
        if batch.skinned and geometry.joints is not None:
            joints = placements[first_joint : first_joint + int(geometry.joints.max()) + 1]
        pose = Deformation(morphs[morphs[:, 0] != 0], joints)
        runs.append(_Run(batch, instance, 1, (geometry, int(scene.rows[instance]), batch.entity), pose))
    return runs


def _inverted(matrices: Array) -> tuple[Array, Array]:
    """The inverse of each matrix, and whether it has one. Those that flatten things are first thickened in place."""
    linear = matrices[..., :3]
    lengths = np.sqrt((linear * linear).sum(1))
    flat = (np.abs(np.linalg.det(linear)) <= 1e-7 * lengths.prod(1)) & np.isfinite(lengths.sum(1))
    if flat.any():
        left, sizes, right = np.linalg.svd(linear[flat])
        linear[flat] = left * np.maximum(sizes, _FLATTEST * sizes[:, :1])[:, None] @ right
    cofactors = maths.cofactors(linear)
    volumes = (linear[:, 0] * cofactors[:, 0]).sum(1)
    usable = (np.abs(volumes) > 1e-60) & np.isfinite(matrices.sum((1, 2)))
    inverses = cofactors.swapaxes(1, 2) / np.where(usable, volumes, 1)[:, None, None]
    return np.concatenate([inverses, -inverses @ matrices[..., 3:]], 2), usable


def _boxes(matrices: Array, bounds: Array) -> tuple[Array, Array]:
    """The least and greatest corners of placed boxes, with room for rounding."""
    centres = np.einsum("nij,nj->ni", matrices[..., :3], bounds.mean(1)) + matrices[..., 3]
    halves = np.einsum("nij,nj->ni", np.abs(matrices[..., :3]), (bounds[:, 1] - bounds[:, 0]) / 2)
    halves += 1e-6 * (np.abs(centres) + halves).max(1, keepdims=True)
    return centres - halves, centres + halves
