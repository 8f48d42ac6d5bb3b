"""The entities that have some types of component and lack others, kept up to date by following what changed."""

from __future__ import annotations

from bisect import bisect_left
from itertools import islice
from typing import Any

from tain.core.entity import Entity
from tain.core.registry import Registry


class Query:
    """`rows` has `(entity, components)` for each entity that matches, in id order."""

    __slots__ = ("_entities", "_excluded", "_kinds", "_stamps", "_watched", "reshapings", "rows")

    def __init__(self, registry: Registry, kinds: tuple[type, ...], excluded: tuple[type, ...]) -> None:
        self._kinds, self._excluded, self._watched = kinds, excluded, kinds + excluded
        self._stamps = list(map(registry.member_stamps.get, self._watched))
        self.reshapings = registry.reshapings
        self._search(registry)

    def catch_up(self, registry: Registry) -> None:
        """Look at the entities that have been reshaped since last time, or search again if that is less work."""
        missed, self.reshapings = registry.reshapings - self.reshapings, registry.reshapings
        stamps = list(map(registry.member_stamps.get, self._watched))
        if stamps == self._stamps:
            return
        self._stamps = stamps
        if missed > min(len(registry.reshaped), 2 * len(self.rows)):
            self._search(registry)
            return
        entities, rows, kinds, excluded = self._entities, self.rows, self._kinds, self._excluded
        wanted = set(kinds)
        for entity in set(islice(reversed(registry.reshaped), missed)):
            place, record = bisect_left(entities, entity), registry.records.get(entity)
            if place < len(entities) and entities[place] == entity:
                del entities[place], rows[place]
            if record and record.keys() >= wanted and record.keys().isdisjoint(excluded):
                entities.insert(place, entity)
                rows.insert(place, (entity, tuple([record[kind] for kind in kinds])))

    def _search(self, registry: Registry) -> None:
        kinds, members = self._kinds, registry.members
        smallest, *others = sorted((members.get(kind, set()) for kind in kinds), key=len)
        found = smallest.intersection(*others).difference(*(members.get(kind, ()) for kind in self._excluded))
        records = [registry.records[entity] for entity in sorted(found)]
        self._entities: list[Entity] = [record.entity for record in records]
        self.rows: list[Any] = [(record.entity, tuple([record[kind] for kind in kinds])) for record in records]
