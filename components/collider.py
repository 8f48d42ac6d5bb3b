"""The shapes that things bump into, and the events that say so."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from tain.assets.bend import bent_vertices
from tain.assets.terrain import grid_of
from tain.components.camera import Camera
from tain.components.layers import DEFAULT_LAYER, LayerName, Selected, Selection
from tain.components.mesh import Mesh, Skin
from tain.components.model import Model
from tain.components.motion import Orbit
from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Choice, Field, Flag, Number, Numbers, Reference, Vector, internal
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.schema import ColumnComponent
from tain.core.table import Table
from tain.core.vector import Vec3, VecLike, spread, to_vector


class _Fitted(Numbers[Vec3 | None, float | VecLike | None]):
    """A vector, or None to take it from the mesh. Its fourth column says whether it was given."""

    width = 4

    def convert(self, value: Any) -> Vec3:
        return to_vector(value)

    def load(self, table: Table, row: int) -> Vec3 | None:
        x, y, z, given = super().load(table, row)
        return Vec3(x, y, z) if given else None

    def store(self, table: Table, row: int, value: Any) -> None:
        super().store(table, row, (0, 0, 0, 0) if value is None else (*value, 1))


class _FittedSize(_Fitted):
    def convert(self, value: Any) -> Vec3:
        size = to_vector(spread(value))
        if min(size) < 0:
            raise ValueError(f"expected a width, height and depth of 0 or more, not {value!r}")
        return size


class _Pose(Numbers[tuple[float, ...], tuple[float, ...]]):
    width = 13
    reads_as = tuple


class Collider(ColumnComponent):
    """Gives the entity a shape that stops characters and reports what it touches, even while it is `Hidden`.

    It fits the entity's mesh, or its children's if it has none, and moves, turns and scales with the entity.

    Attributes:
        shape: A "box", a "sphere", a "capsule" along its longest side, or the "mesh" itself, for scenery. With
            "auto" it is whichever of those its meshes are. That is what a `Body` or a terrain has, unless one is
            given.
        size: The width, height and depth of the box that the shape fills, or one number for all three.
        center: The middle of that box, in the entity's own space.
        trigger: Stops nothing, and reports `TriggerEntered` and `TriggerLeft` instead of `Collided`.
        ignores: An entity that it passes through unnoticed, with its children: whoever fired a shot.
        enabled: Whether it takes part at all.
        layer: A name that it shares with others of its sort, by which colliders, rays and searches can choose it.
        only: The layers, and classes of component, that it meets. It passes through all else unnoticed.
        passes: The layers, and classes of component, that it passes through unnoticed.
    """

    _needs = (Transform,)
    _positional = 2
    shape: Choice = Choice("box", "sphere", "capsule", "mesh", "auto")
    size: _FittedSize = _FittedSize(None)
    center: _Fitted = _Fitted(None)
    trigger: Flag = Flag(False)
    ignores: Reference[Entity | None, EntityLike | None] = Reference(None)
    enabled: Flag = Flag(True)
    layer: LayerName = LayerName(DEFAULT_LAYER)
    only: Selected = Selected(None)
    passes: Selected = Selected(None)

    box_chosen = internal(Flag(False))  # whether "box" was asked for, and is not just the default
    # The box around its children's meshes is measured only when those change, so that it holds still as they move.
    children_checksum = internal(Number(0))
    children_center = internal(Vector((0, 0, 0)))
    children_size = internal(Vector((0, 0, 0)))
    start = internal(Vector((0, 0, 0)))  # where the entity was when this step began
    start_teleports = internal(Number(0))
    pose = internal(_Pose((0.0,) * _Pose.width))  # its shape when contacts were last found; zeros if it had none
    layers_checksum = internal(Number(0))  # of `layer`, `only` and `passes` then
    shape_sum = internal(Number(0))  # a sum over its shape when characters last looked for their way
    unrest = internal(Number(0))  # for how many steps in a row that has changed, up to a few
    touching = internal(Field[frozenset[Entity], frozenset[Entity]](frozenset()))
    inside = internal(Field[frozenset[Entity], frozenset[Entity]](frozenset()))  # the triggers among those
    holding = internal(Field[frozenset[Entity], frozenset[Entity]](frozenset()))  # those that entered it, as a trigger

    def _hold(self, values: dict[str, Any]) -> None:
        super()._hold({"box_chosen": True} | values if values.get("shape") == "box" else values)

    def _joined(self, record: Record) -> None:
        self.start = record[Transform].world_position
        self.start_teleports = -1 if Orbit in record else teleports(record)  # an orbit may have yet to place it
        is_terrain = Mesh in record and grid_of(record[Mesh].geometry) is not None
        if is_terrain and self.shape == "box" and not self.box_chosen and self.size is None:
            self.shape = "auto"
        if any(self.pose):  # a copy of one that is in use
            self.pose = (0.0,) * _Pose.width
            self.touching = self.inside = self.holding = frozenset()

    def accepts(self, other: Record) -> bool:
        """Whether `only` and `passes` let it meet another entity. Two colliders meet if each accepts the other."""
        only, passes = self.only, self.passes
        return (only is None or is_selected(other, only)) and not (passes and is_selected(other, passes))

    def measure_children(self, record: Record, parts: list[Record]) -> None:
        """Bring the box around its `child_meshes` up to date."""
        fit = record[Model].fit if Model in record else None
        turns = bytes(sum(Model in each and each[Model].turned for each in _holders(record)))
        checksum = zlib.crc32(b"".join(part[Mesh].geometry.bounds.tobytes() + b"%a" % fit for part in parts) + turns)
        if checksum != self.children_checksum:
            points = np.vstack([_outline(part, record) for part in parts] or [np.zeros(3)])
            self.children_checksum = checksum
            self.children_center, self.children_size = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0)


def is_selected(record: Record, selection: Selection) -> bool:
    """Whether an entity is on one of some layers, or it or an ancestor has a component of one of some classes.

    One with no collider is on the layer of the nearest ancestor that has one.
    """
    lineage = list(map(record.world.record, record.world.lineage(record.entity)))
    layer = next((link[Collider].layer for link in lineage if Collider in link), DEFAULT_LAYER)
    return layer in selection or any(kind in link for link in lineage for kind in selection if isinstance(kind, type))


def _holders(record: Record) -> list[Record]:
    """An entity and its children, which is where the model that stands for it can be."""
    return [record, *map(record.world.record, record.world.children(record.entity))]


def teleports(record: Record) -> float:
    """How often an entity and its ancestors have been teleported."""
    parent = record.world.parent(record.entity)
    own = record[Transform].teleports if Transform in record else 0.0
    return own if parent is None else own + teleports(record.world.record(parent))


def child_meshes(record: Record) -> list[Record]:
    """The descendants whose meshes shape a collider. What has a collider or a camera of its own is left out."""
    world, family = record.world, [record]
    for member in family:
        children = (world.record(child) for child in world.children(member.entity))
        family += [child for child in children if Collider not in child and Camera not in child]
    return [member for member in family[1:] if Mesh in member]


def _outline(part: Record, owner: Record) -> Array:
    """Points around a descendant's mesh, in its ancestor's space."""
    return placed_points(part, owner, np.array(list(product(*part[Mesh].geometry.bounds.T))))


def placed_points(part: Record, owner: Record, points: Array) -> Array:
    """Points of a descendant's mesh in its ancestor's space. For a skinned mesh, its vertices as they are bent."""
    world, geometry = owner.world, part[Mesh].geometry
    if Skin in part and geometry.joints is not None:
        joints = np.array([world.get(joint, Transform).world_matrix for joint in part[Skin].joints])
        bones = np.linalg.pinv(owner[Transform].world_matrix) @ joints @ part[Skin].inverse_binds.value
        return bent_vertices(geometry, bones[:, :3])
    points = np.hstack([points, np.ones((len(points), 1))])
    while part is not owner:
        transform = part[Transform]
        points = points @ maths.compose(transform.position, transform.quaternion, transform.scale).T
        part = world.record(part[Parent].entity)
    return points[:, :3]


@dataclass(frozen=True)
class Collided:
    """Two solid colliders began to touch at `point`. `a` is the one that moved further, and `normal` points to it."""

    a: Entity
    b: Entity
    point: Vec3
    normal: Vec3


@dataclass(frozen=True)
class TriggerEntered:
    """Another collider began to overlap a trigger, at `point`."""

    trigger: Entity
    other: Entity
    point: Vec3


@dataclass(frozen=True)
class TriggerLeft:
    """Another collider no longer overlaps a trigger. One of the two may have been despawned."""

    trigger: Entity
    other: Entity
