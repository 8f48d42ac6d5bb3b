"""Which entities the tree lists, and what it calls them. No Python runs for an entity that is not on the screen."""

from __future__ import annotations

from collections.abc import Set
from functools import partial

import numpy as np

from tain.assets.primitives import primitive_of
from tain.components.collider import Collider
from tain.components.material import Material
from tain.components.mesh import Mesh
from tain.components.model import Model
from tain.components.transform import Hidden, Parent, Transform
from tain.core.libraries import is_own
from tain.core.maths import Array
from tain.core.world import World

_COMMONPLACE = (Transform, Parent, Hidden, Material, Mesh, Collider)  # the last says most
_FEW = 8


class EntityTree:
    """The lines of the tree. It is only a cache.

    Attributes:
        lines: The entity on each line.
        depths: How many ancestors each is listed under.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self.lines: Array = np.zeros(0, np.int64)
        self.depths: Array = np.zeros(0, np.int64)
        self.count = 0
        """How many entities there are."""
        self._ids: Array = np.zeros(0, np.int64)  # in each row
        self._named_ids: Array = np.zeros(0, np.int64)
        self._names: Array = np.zeros(0, np.dtypes.StringDType())
        self._parents: Array = np.zeros(0, np.int64)  # of the entities in id order, sorted
        self._children: Array = np.zeros(0, np.int64)
        self._key: object = None

    def update(self, search: str, unfolded: Set[int]) -> EntityTree:
        """List the entities that match every word, or without any the roots and the children of those unfolded."""
        world, words = self._world, search.casefold().split()
        kinds = [[kind for kind in world.kinds() if word in kind.__name__.casefold()] for word in words]
        key = words, [world.member_stamp(*each) for each in kinds], set(unfolded), world.stamp(Parent)
        if key != self._key or not np.array_equal(self._ids, world.row_entities):
            self._key, self._ids = key, world.row_entities.copy()
            self.count = int(np.count_nonzero(self._ids))
            self._search(words, kinds) if words else self._unfold(unfolded)
        return self

    def has_children(self, entity: int) -> bool:
        """Whether a line can be unfolded."""
        return len(self._below(entity)) > 0

    def _below(self, entity: int) -> Array:
        first, last = self._parents.searchsorted((entity, entity + 1))
        return self._children[first:last]

    def _unfold(self, unfolded: Set[int]) -> None:
        table, ids = self._world.table(Parent), self._ids
        parents = (table["entity"] * table.present)[: len(ids)].astype(np.int64)
        order = np.lexsort((ids, parents))
        order = order[ids[order] > 0]
        self._parents, self._children = parents[order], ids[order]
        opened = np.fromiter(unfolded, np.int64)
        runs: list[tuple[Array, int]] = []
        waiting = [(self._below(0), 0)]
        while waiting:
            siblings, depth = waiting.pop()
            places = np.flatnonzero(np.isin(siblings, opened))
            if len(places):
                cut = places[0] + 1
                waiting += [(siblings[cut:], depth), (self._below(siblings[cut - 1]), depth + 1)]
                siblings = siblings[:cut]
            runs.append((siblings, depth))
        self.lines = np.concatenate([run for run, _ in runs])
        self.depths = np.repeat([depth for _, depth in runs], [len(run) for run, _ in runs])

    def _search(self, words: list[str], kinds: list[list[type]]) -> None:
        ids, names = self._ids, self._folded_names()
        matches = ids > 0
        for word, named in zip(words, kinds, strict=True):
            found = np.strings.find(names, word) >= 0
            for kind in named:
                found |= np.isin(ids, np.fromiter(self._world.having(kind), np.int64))
            if word.isdecimal() and len(word) < 18:
                found |= ids == int(word)
            matches &= found
        self.lines = np.sort(ids[matches])
        self.depths, self._parents = np.zeros(len(self.lines), np.int64), self._parents[:0]

    def _folded_names(self) -> Array:
        """Each row's name in lower case, looked up only for the rows that have another entity than before."""
        ids = self._ids
        if missing := max(len(ids) - len(self._names), 0):
            self._names = np.concatenate([self._names, np.zeros(missing, self._names.dtype)])
            self._named_ids = np.concatenate([self._named_ids, np.zeros(missing, np.int64)])
        new = np.flatnonzero((ids != self._named_ids[: len(ids)]) & (ids > 0))
        names = (self._world.name(entity) or "" for entity in ids[new].tolist())
        self._names[new] = [name.casefold().encode(errors="replace").decode() for name in names]
        self._named_ids[new] = ids[new]
        return self._names[: len(ids)]


def title_of(world: World, entity: int) -> str:
    """An entity's name, or else what it is, by its most telling component."""
    record = world.record(entity)
    if record.name:
        return record.name
    kind = max(record, key=partial(_telling, world), default=None)
    if kind is Model and record[Model].path.path:
        return str(record[Model].path.path.name)
    if kind and Mesh in record and not _sets_apart(world, kind):
        shape = (primitive_of(record[Mesh].geometry) or "mesh").capitalize()
        return shape if kind in _COMMONPLACE else f"{shape}, {kind.__name__}"
    if kind is None or kind in (Transform, Parent):
        return "Group" if record.was_parent else "Empty"
    return kind.__name__


def _telling(world: World, kind: type) -> tuple[int, int]:
    """Of two kinds that rank alike, the rarer says more."""
    if kind in _COMMONPLACE:
        return _COMMONPLACE.index(kind), 0
    return len(_COMMONPLACE) + (kind is Model) + 2 * _sets_apart(world, kind), -len(world.having(kind))


def _sets_apart(world: World, kind: type) -> bool:
    """Whether it is one of the game's own, and not a tag that it puts on most of what it draws."""
    return is_own(kind) and len(world.having(kind)) <= max(len(world.having(Mesh)) / 2, _FEW)
