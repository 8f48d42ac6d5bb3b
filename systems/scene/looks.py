"""How each row of a world looks: its batch, its shape and its material. Only rows that were written to are read."""

from __future__ import annotations

from collections.abc import Sequence, Set
from itertools import count
from typing import NamedTuple

import numpy as np

from tain.components.material import Material
from tain.components.mesh import Mesh, Skin
from tain.components.reflection import Mirror
from tain.components.transform import Hidden, Parent
from tain.core.arrays import widened
from tain.core.maths import Array
from tain.core.table import Writes
from tain.core.world import World
from tain.systems.scene.batches import SOLO, Batch, batch_keys, material_texels, new_batch
from tain.systems.scene.cuts import Cut
from tain.systems.spatial.hierarchy import hierarchy
from tain.systems.spatial.transforms import Placements

_SOLO, _KINDS, _HIDDEN_FROM, _FLIPPED = range(4)  # the lines of `Looks._traits`


class Restyling(NamedTuple):
    """The rows that look different, and those of them that have left a batch, joined one, or both."""

    changed: Array
    regrouped: Array


class Looks:
    """Arrays with an entry for each row.

    Attributes:
        batches: Each batch by its code.
        codes: The code of each row's batch, or 0 if it is not drawn.
        ids: The entity that is drawn there.
        shapes: The three lines of the stretch of its batch's geometry, and then its size.
        texels: Its material.
        hidden: Whether it or an ancestor is `Hidden`.
    """

    def __init__(self, aperture_kinds: tuple[type, ...]) -> None:
        self.batches: dict[int, Batch] = {}
        self.codes, self.ids = np.zeros(0, int), np.zeros(0, int)
        self.shapes, self.texels = np.zeros((4, 0)), np.zeros((12, 0), np.float32)
        self.hidden: Array = np.zeros(0, bool)
        self._traits = np.zeros((4, 0))
        self._aperture_kinds, self._solo_kinds = aperture_kinds, (*SOLO, *aperture_kinds, Cut)
        self._holders: dict[type, set[int]] = {kind: set() for kind in (*self._solo_kinds, Mirror, Skin)}
        self._components = [kind for kind in self._holders if kind is not Cut]
        self._codes: dict[bytes, int] = {}
        self._keys: dict[int, bytes] = {}
        self._fresh_codes = count(1)
        self._mesh_writes, self._material_writes = Writes(), Writes()
        self._stamps: tuple[object, ...] = (None, None, None)

    def follow(
        self, world: World, hides: Sequence[int | None], transforms: Placements, moved: Array | None, cut: Set[int]
    ) -> Restyling | None:
        """Catch up with a world in which some rows have `moved`, and some entities are `cut` in two.

        `hides` has what each camera does not see directly.
        """
        bodies = [None if body is None or not world.alive(body) else world.record(body).row for body in hides]
        capacity, before = len(transforms.flipped), self._stamps
        _, kinds, hiding = self._stamps = (
            world.stamp(Mesh, Material),
            (world.member_stamp(*self._components), cut),
            (world.stamp(Hidden, Parent), bodies, capacity),
        )
        may_flip = moved is not None and transforms.has_flipped
        if self._stamps == before and not may_flip:
            return None
        if capacity > len(self.codes):
            self._widen(capacity)
        suspects = self._mesh_writes.take_mask(world.table(Mesh))
        suspects |= self._material_writes.take_mask(world.table(Material))
        if kinds != before[1]:
            self._follow_holders(world, cut, suspects)
        if hiding != before[2]:
            self._follow_hiding(world, bodies, suspects)
        if moved is not None and may_flip:
            rows = moved.nonzero()[0]
            suspects[rows] |= transforms.flipped[rows] != self._traits[_FLIPPED, rows]
            self._traits[_FLIPPED, rows] = transforms.flipped[rows]
        rows = suspects.nonzero()[0]
        return self._read(world, rows) if len(rows) else None

    def drop(self, code: int) -> None:
        """Forget a batch that has become empty."""
        del self.batches[code], self._codes[self._keys.pop(code)]

    def _widen(self, capacity: int) -> None:
        self.codes, self.ids, self.hidden = (widened(each, capacity) for each in (self.codes, self.ids, self.hidden))
        self.shapes, self.texels = widened(self.shapes, capacity), widened(self.texels, capacity)
        self._traits = widened(self._traits, capacity)

    def _follow_holders(self, world: World, cut: Set[int], suspects: Array) -> None:
        """Note the entities that have gained or lost one of the components that set a mesh apart."""
        for kind, known in self._holders.items():
            holders = self._holders[kind] = set(cut if kind is Cut else world.having(kind))
            for record in filter(None, map(world.find, known ^ holders)):
                suspects[record.row] = True

    def _follow_hiding(self, world: World, bodies: list[int | None], suspects: Array) -> None:
        tree = hierarchy(world)
        hidden, hidden_from = tree.pass_down(world.table(Hidden).present.copy()), np.zeros(len(suspects))
        for bit, row in enumerate(bodies):
            if row is not None:
                marks = np.zeros(len(suspects), bool)
                marks[row] = True
                hidden_from[tree.pass_down(marks)] += 1 << bit
        suspects |= (hidden != self.hidden) | (hidden_from != self._traits[_HIDDEN_FROM])
        self.hidden, self._traits[_HIDDEN_FROM] = hidden, hidden_from

    def _read(self, world: World, rows: Array) -> Restyling | None:
        shown = world.table(Mesh).present[rows] & ~self.hidden[rows]
        gone, rows = rows[~shown & (self.codes[rows] != 0)], rows[shown]
        self.codes[gone] = 0
        if not len(rows):
            return Restyling(gone, gone) if len(gone) else None
        ids, numbers = world.row_entities[rows], world.table(Material).numbers.take(rows, 1)
        traits = self._traits.take(rows, 1)
        self._mark_holders(rows, ids, traits)
        (keys, shapes), texels = batch_keys(world, rows, numbers, traits), material_texels(numbers)
        for key, place in dict(zip(keys, range(len(keys)), strict=True)).items():
            if key not in self._codes:
                self._add_batch(key, world, ids.item(place), traits[:, place])
        codes = np.fromiter(map(self._codes.get, keys), int, len(keys))
        resized = np.logical_or.reduce(shapes != self.shapes.take(rows, 1))
        regrouped = (codes != self.codes[rows]) | (ids != self.ids[rows]) | resized  # a size decides a batch's turn
        changed = regrouped | np.logical_or.reduce(texels != self.texels.take(rows, 1))
        self.codes[rows], self.ids[rows], self.shapes[:, rows], self.texels[:, rows] = codes, ids, shapes, texels
        restyling = Restyling(np.concatenate([gone, rows[changed]]), np.concatenate([gone, rows[regrouped]]))
        return restyling if len(restyling.changed) else None

    def _mark_holders(self, rows: Array, ids: Array, traits: Array) -> None:
        listed = ids.tolist()
        for bit, (kind, holders) in enumerate(self._holders.items()):
            if holders and not holders.isdisjoint(listed):
                holds = np.fromiter(map(holders.__contains__, listed), bool, len(rows))
                traits[_KINDS, holds] += 1 << bit
                if kind in self._solo_kinds:
                    traits[_SOLO, holds] = ids[holds]

    def _add_batch(self, key: bytes, world: World, entity: int, traits: Array) -> None:
        code = self._codes[key] = next(self._fresh_codes)
        self._keys[code], record = key, world.record(entity)
        solo, flipped, hidden_from = bool(traits[_SOLO]), bool(traits[_FLIPPED]), int(traits[_HIDDEN_FROM])
        self.batches[code] = new_batch(record, self._aperture_kinds, solo, flipped, hidden_from)
