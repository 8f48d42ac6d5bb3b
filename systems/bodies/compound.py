"""The shape of a body: one convex part for each mesh, model or collider in its family."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import rapier3d as rapier

from tain.assets.geometry import Geometry
from tain.assets.primitives import primitive_of
from tain.components.body import Body
from tain.components.camera import Camera
from tain.components.character import Character
from tain.components.collider import Collider, child_meshes, placed_points
from tain.components.mesh import Mesh
from tain.components.model import Model
from tain.components.model_parts import ModelPart
from tain.components.transform import Transform
from tain.core import maths
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.rigid import quaternions, split
from tain.core.world import World
from tain.systems.bodies import shapes
from tain.systems.bodies.simulation import isometry
from tain.systems.collision.fitting import AUTO, BOX, CAPSULE, MESH, SPHERE, fitted_boxes, own_kind

Placed = tuple[rapier.Isometry3, rapier.SharedShape]

_UNIT_BOX = (0.0, 0.0, 0.0, 0.5, 0.5, 0.5)


class ShapePart(NamedTuple):
    """Equal parts make equal shapes.

    Attributes:
        matrix: From its own space to the body's, scale included: three lines of four.
        box: The centre and half size of what it fills, if its kind is not `MESH`.
        geometry: The mesh that it is the hull of.
        model: The entity of the model that it is the hull of, and what that was made from.
    """

    kind: int
    matrix: tuple[float, ...]
    box: tuple[float, ...] = _UNIT_BOX
    geometry: Geometry | None = None
    model: tuple[int, tuple[object, ...]] | None = None

    @property
    def checksum(self) -> int:
        """Unlike its hash, this does not depend on where in memory the geometry is."""
        return hash((repr(self[:3]), self.geometry and self.geometry.handle, self.model))


def parts_of(world: World, rows: Array, scales: Array) -> Iterator[tuple[ShapePart, ...]]:
    """The parts of some bodies, at these scales."""
    records = list(map(world.record, world.row_entities[rows].tolist()))
    kinds = np.array(list(map(_kind, records)), int)
    boxes = fitted_boxes(world, rows, kinds).reshape(6, -1)
    for record, kind, box, (x, y, z) in zip(records, kinds.tolist(), boxes.T.tolist(), scales.T.tolist(), strict=True):
        matrix = (x, 0.0, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, 0.0, z, 0.0)
        yield tuple(_family(world, record, kind, tuple(box), matrix)) or (ShapePart(BOX, matrix),)


def shape_of(world: World, parts: Sequence[ShapePart]) -> Placed:
    """One shape for all of a body's parts, and where it lies in the body."""
    placed = [each for part in parts for each in _shapes(world, part)]
    return placed[0] if len(placed) == 1 else (rapier.Isometry3.identity(), rapier.SharedShape.compound([*placed]))


def _kind(record: Record) -> int:
    if Collider not in record:
        return MESH
    kind = Collider.shape.options.index(record[Collider].shape)
    if kind != AUTO:
        return kind
    fitted = record[Collider].size is None and record[Collider].center is None
    return MESH if fitted else own_kind(record)


def _family(
    world: World, record: Record, kind: int | None, box: tuple[float, ...], matrix: tuple[float, ...]
) -> Iterator[ShapePart]:
    """The parts of an entity and its descendants. With no `kind`, it adds none itself."""
    if kind is not None and kind != MESH:
        yield ShapePart(kind, matrix, box)
    elif kind == MESH and Model in record:
        model = record[Model]
        yield ShapePart(MESH, matrix, model=(record.entity, (model.digest, model.fit, model.turned)))
    elif kind == MESH and Mesh in record and len(record[Mesh].geometry.vertices):
        yield ShapePart(MESH, matrix, geometry=record[Mesh].geometry)
    for child in map(world.record, world.children(record.entity)):
        if any(each in child for each in (Body, Character, Camera, ModelPart)):
            continue
        its_kind, its_box = MESH if kind == MESH else None, box
        if Collider in child:
            its_kind = _kind(child) if child[Collider].enabled and not child[Collider].trigger else None
            its_box = tuple(fitted_boxes(world, np.array([child.row]), np.array([_kind(child)])).ravel().tolist())
        transform = child[Transform]
        placed = np.reshape(matrix, (3, 4)) @ maths.compose(transform.position, transform.quaternion, transform.scale)
        yield from _family(world, child, its_kind, its_box, tuple(placed.ravel().tolist()))


def _shapes(world: World, part: ShapePart) -> list[Placed]:
    matrix = np.reshape(part.matrix, (3, 4))
    if part.model is not None:
        return _hull(_model_points(world.record(part.model[0])), matrix)
    rotation, stretch = split(matrix[:, :3, None])
    center, half = np.reshape(part.box, (2, 3))
    name = {BOX: "box", SPHERE: "sphere", CAPSULE: "capsule"}.get(part.kind)
    if part.geometry is not None:
        (low, high), name = part.geometry.bounds, primitive_of(part.geometry)
        center, half = (low + high) / 2, (high - low) / 2
        if name is None or not _survives(name, np.abs(stretch[..., 0])):
            return _hull(part.geometry.vertices, matrix)
    half = np.abs(stretch[..., 0]) @ half
    pose = isometry([*(matrix @ (*center, 1)).tolist(), *quaternions(rotation)[:, 0].tolist()])
    if name == "cylinder":
        return [(pose, shapes.cylinder(half[1], max(half[0], half[2])))]
    radius = 0.0 if name == "box" else max(half) if name == "sphere" else sorted(half)[1]
    kind = BOX if name == "box" else CAPSULE
    return [(pose, shapes.convex(kind, (half - radius).tolist(), radius, shapes.THINNEST))]


def _survives(primitive: str, stretch: Array) -> bool:
    """Whether a simple solid is still one when it has been stretched."""
    scales = stretch.diagonal()
    alike = scales[:1] if primitive == "box" else scales[::2] if primitive == "cylinder" else scales
    return bool(stretch.sum() - scales.sum() <= 1e-6 * scales.max() and alike.min() >= 0.99 * alike.max())


def _model_points(record: Record) -> Array:
    """All of a model's vertices, as it is posed just now."""
    meshes = [part for part in child_meshes(record) if ModelPart in part]
    points = [placed_points(part, record, part[Mesh].geometry.vertices) for part in meshes]
    return np.vstack(points) if sum(map(len, points)) else np.zeros((1, 3))


def _hull(points: Array, matrix: Array) -> list[Placed]:
    return [(rapier.Isometry3.identity(), shape) for shape in shapes.hull(points @ matrix[:, :3].T + matrix[:, 3])]
