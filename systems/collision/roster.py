"""Which colliders there are, and the box that each fills in its entity's own space."""

from __future__ import annotations

import numpy as np

from tain.components.character import BARE_SIZE, Character
from tain.components.collider import Collider, child_meshes
from tain.components.mesh import Mesh
from tain.components.model import Model
from tain.components.transform import Parent
from tain.core.maths import Array
from tain.core.schema import schema_of
from tain.core.world import World
from tain.systems.mesh_boxes import local_boxes

BOX, SPHERE, CAPSULE, MESH, CHARACTER = range(5)  # Collider.shape's options, then the upright capsule
_SETTINGS = slice(sum(field.width for field in schema_of(Collider).values() if not field.internal))  # what users set


class Roster:
    """The enabled colliders in the order of their ids, until one is added, removed or changed."""

    def __init__(self, world: World) -> None:
        table = world.table(Collider)
        self._members, self._all_rows = _members(world), np.flatnonzero(table.present)
        self._settings = table.numbers[_SETTINGS].take(self._all_rows, 1)
        rows = self._all_rows[table["enabled"][self._all_rows] > 0]
        rows = self.rows = rows[np.argsort(world.row_entities[rows], kind="stable")]
        self.disabled_rows = self._all_rows[table["enabled"][self._all_rows] == 0]
        self.ids, self.trigger = world.row_entities[rows], table["trigger"][rows] > 0
        self.kind = np.where(world.table(Character).present[rows], CHARACTER, table["shape"][rows]).astype(int)
        bare = np.flatnonzero(~world.table(Mesh).present[rows])
        self.parts = self._measure_children(world, bare)
        """For each mesh collider that has no mesh of its own, the rows of the meshes that it is made of."""
        self._bare_rows = rows[bare]
        self._model_fits = self._read_model_fits(world)
        self.boxes = self._fit(world, bare)
        """Centres and half sizes, shaped (2, 3, colliders)."""

    def is_current(self, world: World) -> bool:
        if self._members != _members(world) or self._model_fits != self._read_model_fits(world):
            return False
        # The table's stamp is no help, since contacts are kept there too.
        return bool((world.table(Collider).numbers[_SETTINGS].take(self._all_rows, 1) == self._settings).all())

    def _read_model_fits(self, world: World) -> object:
        return (
            bool(world.having(Model)) and world.table(Model).objects[Model.fit.object_column, self._bare_rows].tolist()
        )

    def _measure_children(self, world: World, bare: Array) -> dict[int, list[int]]:
        made_of = {}
        measured = world.table(Collider)["children_checksum"][self.rows[bare]] > 0
        for body, was_measured in zip(bare.tolist(), measured.tolist(), strict=True):
            if was_measured or world.children(self.ids.item(body)):
                record = world.record(self.ids.item(body))
                parts = child_meshes(record)
                record[Collider].measure_children(record, parts)
                if parts and self.kind[body] == MESH:
                    made_of[body] = [part.row for part in parts]
        return made_of

    def _fit(self, world: World, bare: Array) -> Array:
        table, rows, walking = world.table(Collider), self.rows, self.kind == CHARACTER
        center, half = local_boxes(world).take(rows, 2)
        measured = table["children_checksum"][rows[bare]] > 0
        standard = np.where(walking[bare], np.array(BARE_SIZE)[:, None], 1) / 2
        raised = standard * np.array([[0], [1], [0]]) * walking[bare]
        center[:, bare] = np.where(measured, table["children_center"].take(rows[bare], 1), raised)
        half[:, bare] = np.where(measured, table["children_size"].take(rows[bare], 1) / 2, standard)
        given_size, given_center = table["size"].take(rows, 1), table["center"].take(rows, 1)
        adjustable = self.kind != MESH
        chosen_half = np.where((given_size[3] > 0) & adjustable, given_size[:3] / 2, half)
        # A character keeps its feet where its mesh's are, and turns on the spot.
        center[1] += (chosen_half[1] - half[1]) * walking
        center[::2] *= ~walking
        return np.array([np.where((given_center[3] > 0) & adjustable, given_center[:3], center), chosen_half])


def _members(world: World) -> object:
    return world.stamp(Mesh, Parent), world.member_stamp(Collider, Character)
