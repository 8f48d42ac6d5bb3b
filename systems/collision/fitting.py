"""Which colliders have been added, removed or changed, and the box that each fills in its entity's own space."""

from __future__ import annotations

import numpy as np

from tain.assets.primitives import primitive_of
from tain.components.body import Body
from tain.components.camera import Camera
from tain.components.character import BARE_SIZE, Character
from tain.components.collider import Collider, child_meshes
from tain.components.mesh import Mesh
from tain.components.model import Model
from tain.components.transform import Parent, Transform
from tain.core.arrays import widened
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.schema import schema_of
from tain.core.world import World
from tain.systems.spatial.mesh_boxes import local_boxes

BOX, SPHERE, CAPSULE, MESH, CHARACTER = range(5)  # Collider.shape's options, then the upright capsule
AUTO = Collider.shape.options.index("auto")  # which is never a kind, since it stands for one of the others
_PRIMITIVES: dict[str | None, int] = {"box": BOX, "sphere": SPHERE, "capsule": CAPSULE}
_SETTINGS = slice(sum(field.width for field in schema_of(Collider).values() if not field.internal))  # what users set


class _Watch:
    """Some columns as they were last seen."""

    def __init__(self, lines: int = 1, dtype: type = float) -> None:
        self.seen: Array = np.zeros((lines, 0), dtype)
        self.replaced: Array = self.seen  # what the rows that last differed had held
        self.stamp: object = None

    def changes(self, stamp: object, columns: Array, count: int) -> Array:
        """The rows that differ now. Nothing is compared while the stamp is the same."""
        self.seen, self.replaced = widened(self.seen, count), self.seen[:, :0]
        if stamp == self.stamp:
            return np.zeros(0, int)
        columns = np.atleast_2d(columns)[:, :count]
        rows = np.flatnonzero((columns != self.seen[:, :count]).any(0))
        self.stamp, self.replaced = stamp, self.seen[:, rows]
        self.seen[:, rows] = columns[:, rows]
        return rows


class FitWatcher:
    """Follows all that colliders are made from, apart from where they are."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._settings, self._present, self._walking = _Watch(_SETTINGS.stop), _Watch(1, bool), _Watch(1, bool)
        self._entities, self._meshes, self._parents, self._teleports = _Watch(1, int), _Watch(), _Watch(), _Watch()
        self._bodies = _Watch(1, bool)
        self._cameras: set[int] = set()
        self._fits: set[tuple[int, object]] = set()
        self._model_stamp: object = None

    def refitted(self) -> Array:
        """The rows whose colliders may have come, gone or changed their shape since the last call."""
        world, count = self.world, self.world.row_count
        table, meshes, parents = world.table(Collider), world.table(Mesh), world.table(Parent)
        changed = [
            self._entities.changes(world.member_stamp(Collider, Mesh), world.row_entities, count),
            self._present.changes(world.member_stamp(Collider), table.present, count),
            self._walking.changes(world.member_stamp(Character), world.table(Character).present, count),
            self._bodies.changes(world.member_stamp(Body), world.table(Body).present, count),
            self._meshes.changes(world.stamp(Mesh), meshes["geometry"], count),
            self._parents.changes(world.stamp(Parent), parents["entity"], count),
            self._rows(self._refitted_models() | self._cameras_come_and_gone()),
        ]
        if world.stamp(Collider) != self._settings.stamp:
            # One that has replaced its like differs only in that it has no pose yet.
            changed.append(np.flatnonzero(table.present & (table["pose"][0] == 0) & (table["enabled"] > 0)))
            changed.append(self._settings.changes(world.stamp(Collider), table.numbers[_SETTINGS], count))
        rows = np.concatenate(changed)
        above = np.concatenate([self._parents.replaced[0], parents["entity"][rows]])
        return np.unique(np.concatenate([rows, self._rows(self._with_ancestors(above[above > 0]))]))

    def teleported(self) -> Array:
        """The rows that have been teleported since the last call, if only to where they were."""
        world = self.world
        return self._teleports.changes(world.stamp(Transform), world.table(Transform)["teleports"], world.row_count)

    def overlook_writes(self) -> None:
        """Take it that what has been written to colliders since the last look was only their internal state."""
        self._settings.stamp = self.world.stamp(Collider)

    def _refitted_models(self) -> set[int]:
        world = self.world
        if world.stamp(Model) == self._model_stamp:
            return set()
        table, before = world.table(Model), self._fits
        rows = np.flatnonzero(table.present)
        fit, turn_around = table.objects[[[Model.fit.object_column], [Model.turn_around.object_column]], rows].tolist()
        fits = zip(fit, turn_around, table["steered"][rows].tolist(), strict=True)
        self._model_stamp, self._fits = (
            world.stamp(Model),
            set(zip(world.row_entities[rows].tolist(), fits, strict=True)),
        )
        changed = {entity for entity, _ in before ^ self._fits}
        return changed | set(filter(None, map(world.parent, changed)))  # a model may stand for its parent

    def _cameras_come_and_gone(self) -> set[int]:
        """With their ancestors, since a camera takes a child out of its parent's collider."""
        before, self._cameras = self._cameras, set(self.world.having(Camera))
        return self._with_ancestors(np.array(list(before ^ self._cameras))) if before != self._cameras else set()

    def _with_ancestors(self, entities: Array) -> set[int]:
        return {link for entity in set(entities.tolist()) for link in self.world.lineage(Entity(entity))}

    def _rows(self, entities: set[int]) -> Array:
        return np.array([record.row for record in map(self.world.find, entities) if record is not None], int)


def measure_children(world: World, rows: Array) -> dict[int, list[int]]:
    """Measure those of some colliders that have no mesh of their own. Returns the rows of each one's meshes."""
    bare, parts = rows[~world.table(Mesh).present[rows]], {}
    measured = world.table(Collider)["children_checksum"][bare] > 0
    for entity, was_measured in zip(world.row_entities[bare].tolist(), measured.tolist(), strict=True):
        if was_measured or world.children(entity):
            record = world.record(entity)
            meshes = child_meshes(record)
            record[Collider].measure_children(record, meshes)
            parts[record.row] = [mesh.row for mesh in meshes]
    return parts


def own_kind(record: Record) -> int:
    """The kind that "auto" stands for on an entity, leaving its children and its scale aside."""
    kind = _PRIMITIVES.get(primitive_of(record[Mesh].geometry), MESH) if Mesh in record else MESH
    is_bare = Mesh not in record and not record.world.children(record.entity)
    return BOX if kind == MESH and (is_bare or record[Collider].size is not None) else kind


def uneven(world: World, rows: Array) -> Array:
    """Whether each of some rows is scaled more along one axis than another, which no ball survives."""
    scale = np.abs(world.table(Transform)["scale"].take(rows, 1))
    return np.asarray(scale.min(0) < 0.99 * scale.max(0))


def fitted_boxes(world: World, rows: Array, kind: Array) -> Array:
    """The centres and half sizes of some colliders in their own spaces, shaped (2, 3, colliders)."""
    table, walking = world.table(Collider), kind == CHARACTER
    center, half = local_boxes(world).take(rows, 2)
    bare = np.flatnonzero(~world.table(Mesh).present[rows])
    if len(bare):
        measured = table["children_checksum"][rows[bare]] > 0
        standard = np.where(walking[bare], np.array(BARE_SIZE)[:, None], 1) / 2
        raised = standard * np.array([[0], [1], [0]]) * walking[bare]
        center[:, bare] = np.where(measured, table["children_center"].take(rows[bare], 1), raised)
        half[:, bare] = np.where(measured, table["children_size"].take(rows[bare], 1) / 2, standard)
    given_size, given_center = table["size"].take(rows, 1), table["center"].take(rows, 1)
    adjustable = kind != MESH
    chosen_half = np.where((given_size[3] > 0) & adjustable, given_size[:3] / 2, half)
    # A character keeps its feet where its mesh's are, and turns on the spot.
    center[1] += (chosen_half[1] - half[1]) * walking
    center[::2] *= ~walking
    return np.array([np.where((given_center[3] > 0) & adjustable, given_center[:3], center), chosen_half])
