"""A world's entities and components, held in the very tables that esper reads and writes.

esper has no hooks, so its entity table and each entity's component table are dict subclasses that notice what plain
esper code does to them.
"""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from sys import getrefcount
from typing import Any

import esper
import numpy as np

from tain.core.entity import Entity
from tain.core.errors import NotFoundError
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.schedule import Schedule
from tain.core.schema import Component, set_given, set_record, set_row, set_table, set_values
from tain.core.table import Table, next_stamp

_IN_TABLE: dict[str, Any] = {}
_RECENT = 4096  # a query that has missed more changes than this starts again
_ONLY_IN_RECORD = 2  # references to a component that nobody holds: its record's, and `getrefcount`'s own


class _Record(Record):
    __slots__ = ()
    world: Any

    def __setitem__(self, kind: type, component: Any) -> None:
        self.world.add(self.entity, component, alias=kind)

    def pop(self, kind: type, *default: Any) -> Any:
        component = self.get(kind, *default) if default else self[kind]
        try:
            self.world.remove(self.entity, kind)
        except ValueError:  # it stays, but esper has struck the entity off by now
            self.world._registry.members.setdefault(kind, set()).add(self.entity)
            raise
        return component


@dataclass(eq=False, slots=True)
class RowLayout:
    """What one row holds. It is never changed, so snapshots share it."""

    entity: Entity
    name: str | None
    components: dict[type, Any]
    templates: dict[type, dict[str, Any]] | None  # the values that each was given with, if its maker kept hold of it

    @classmethod
    def of(cls, record: Record) -> RowLayout:
        """What a record holds now."""
        templates = {kind: each._given for kind, each in record.items() if _is_template(each)}
        return cls(record.entity, record.name, dict(record), templates or None)

    def template(self, kind: type) -> dict[str, Any] | None:
        """What a later spawn of one of its components would get, if that is not the values that it has then."""
        return self.templates.get(kind) if self.templates else None


def _is_template(component: object) -> bool:
    return isinstance(component, Component) and component._given is not None


class _Records(dict[int, Record]):
    """Every entity's record, by id."""

    __slots__ = ("world",)
    world: Any

    def __setitem__(self, entity: int, components: Any) -> None:
        registry = self.world._registry
        registry.forget_members(entity, components)
        registry.ids.upcoming = max(registry.ids.upcoming, entity + 1)  # clear_database gives esper its own counter
        self.world._spawn_for_esper(Entity(entity), components.values())

    def __missing__(self, entity: int) -> Record:
        registry = self.world._registry
        registry.forget_members(entity, list(registry.members))  # add_component lists an entity before looking for it
        raise NotFoundError(f"there is no entity {entity}; check esper.entity_exists(entity) first")

    def __delitem__(self, entity: int) -> None:
        self.world.despawn(entity)

    def clear(self) -> None:
        for entity in list(self):
            self.world.despawn(entity)


class _Doomed(set[int]):
    """esper's deferred deletions. As it goes through them, each takes its children along, who may be among them."""

    __slots__ = ("records",)
    records: _Records

    def add(self, entity: int) -> None:
        if entity in self.records:  # or every later step would raise
            super().add(entity)

    def __iter__(self) -> Iterator[int]:
        return (entity for entity in sorted(super().__iter__()) if entity in self)


class _Handlers(set[Any]):
    """Weak references that drop out when freed. esper's own would look for themselves in whichever world is current."""

    def add(self, reference: Any) -> None:
        super().add(type(reference)(reference(), self.discard))


class _HandlersByEvent(dict[str, _Handlers]):
    def __setitem__(self, event: str, handlers: set[Any]) -> None:
        super().__setitem__(event, _Handlers(handlers))


class _Ids:
    """Hands out entity ids, to esper too."""

    def __init__(self) -> None:
        self.upcoming = 1
        self.choose: Callable[[str | None], Entity | None] | None = None  # given the name, while a level sets up

    def __next__(self) -> Entity:
        return self.take(None)

    def take(self, name: str | None) -> Entity:
        if self.choose and (chosen := self.choose(name)):
            return chosen
        self.upcoming += 1
        return Entity(self.upcoming - 1)


def current_owner() -> Any:
    """The world whose registry is esper's current one, if any is."""
    return getattr(esper._entities, "world", None)


class _Current:
    """A registry is in esper's table, which would keep it alive, only for as long as it is current."""

    def __init__(self, registry: Registry) -> None:
        self._registry, self._name = registry, f"tain {id(registry)}"

    def __enter__(self) -> None:
        self._before, self._outermost = esper.current_world, self._name not in esper._context_map
        if self._outermost:
            esper._context_map[self._name] = self._registry.esper_context()
        esper.switch_world(self._name)

    def __exit__(self, *details: object) -> None:
        esper.switch_world(self._before)
        if self._outermost:
            esper.delete_world(self._name)


class Registry:
    """The storage behind a `World`. It checks nothing and runs no component's hooks."""

    def __init__(self, world: Any, schedule: Schedule) -> None:
        self.owner, self.schedule = world, schedule
        self.records = _Records()
        self.records.world = world
        self.members: dict[type, set[int]] = {}
        self.doomed = _Doomed()
        self.doomed.records = self.records
        self.ids = _Ids()
        self.names: dict[str, Entity] = {}
        self.children: dict[int, set[Entity]] = {}
        self.parents: dict[int, Entity] = {}
        self.tables: dict[type, Table] = {}
        self.row_ids: Array = np.zeros(16, np.int64)  # the entity in each row, or 0
        self.row_count = 0
        self.free_rows: list[int] = []
        self.value_stamps: dict[type, int] = {}
        self.member_stamps: dict[type, int] = {}
        self.reshaped: deque[Entity] = deque(maxlen=_RECENT)  # the last entities to gain or lose components
        self.reshapings = 0  # how many that has ever listed
        self.handlers = _HandlersByEvent()
        self._layouts: list[RowLayout | None] = []
        self._stale_layouts = bytearray(len(self.row_ids))  # a flag for each row
        self._esper_queries: tuple[dict[Any, Any], dict[Any, Any]] = ({}, {})

    def current(self) -> _Current:
        """Be esper's current world in a `with` block."""
        return _Current(self)

    def esper_context(self) -> Any:
        """What esper keeps for each of its worlds."""
        tables = (self.ids, self.members, self.records, self.doomed, *self._esper_queries)
        return *tables, self.schedule.processors, self.schedule.processor_types, False, {}, self.handlers

    def table(self, kind: type[Component]) -> Table:
        """The columns of a component type."""
        table = self.tables.get(kind)
        if table is None:
            table = self.tables[kind] = Table(kind._fields, len(self.row_ids), self.value_stamps)
        return table

    def layouts(self) -> list[RowLayout | None]:
        """What each row holds, as of now. Only the rows that changed since the last call cost anything."""
        layouts = self._layouts
        layouts[self.row_count :] = [None] * (self.row_count - len(layouts))
        stale = np.frombuffer(self._stale_layouts, bool, self.row_count)
        for row in np.flatnonzero(stale).tolist():
            record = self.records.get(self.row_ids.item(row))
            layouts[row] = None if record is None else RowLayout.of(record)
        stale[:] = False
        return layouts

    def rename(self, record: Record, name: str | None) -> None:
        """Give an entity a name that is free, or none."""
        if record.name is not None:
            del self.names[record.name]
        if name is not None:
            self.names[name] = record.entity
        record.name = name
        self._stale_layouts[record.row] = 1

    def set_template(self, component: Component, given: dict[str, Any] | None) -> None:
        """Set the values that later spawns of a component get."""
        set_given(component, given)
        if component._record is not None:
            self._stale_layouts[component._record.row] = 1

    def touch(self, kind: type, rows: Array | slice | None = None) -> None:
        """Note that values of this component type changed: in these rows only, if any are given."""
        stamp = self.value_stamps[kind] = next_stamp()
        if (table := self.tables.get(kind)) is not None:
            if rows is None:
                table.rewritten = stamp
            else:
                table.marks[rows] = True

    def touch_members(self, kind: type) -> None:
        """Note that any entity may have gained or lost this component type."""
        self.touch(kind)
        self.member_stamps[kind] = self.value_stamps[kind]
        for cache in self._esper_queries:
            cache.clear()

    def _reshaping(self, record: Record) -> int:
        """Note that an entity is gaining or losing components. Returns the stamp for their types."""
        self._stale_layouts[record.row] = 1
        self.reshaped.append(record.entity)
        self.reshapings += 1
        by_type, by_types = self._esper_queries
        if by_type or by_types:
            by_type.clear()
            by_types.clear()
        return next_stamp()

    def create(self, entity: Entity, name: str | None) -> Record:
        """An entity with no components, in the lowest free row."""
        record = _Record()
        record.entity, record.name, record.world = entity, name, self.records.world
        record.was_parent = entity in self.children  # as when a snapshot is put back
        if self.free_rows:
            record.row = heapq.heappop(self.free_rows)
        else:
            record.row = self.row_count
            self.reserve(self.row_count + 1)
        self.row_ids[record.row] = entity
        dict.__setitem__(self.records, entity, record)
        if name is not None:
            self.names[name] = entity
        self._stale_layouts[record.row] = 1
        return record

    def reserve(self, row_count: int) -> None:
        """Have this many rows, used or free."""
        self.row_count = row_count
        if row_count > len(self.row_ids):
            capacity = row_count + row_count // 4 + 16
            self._stale_layouts = self._stale_layouts + bytes(capacity - len(self.row_ids))
            self.row_ids = np.concatenate([self.row_ids, np.zeros(capacity - len(self.row_ids), np.int64)])
            for table in self.tables.values():
                table.grow(capacity)

    def arrange(self, wanted: list[int]) -> None:
        """Move entities to the rows that `wanted` lists them in. The others take the free rows."""
        records, listed = self.records, set(wanted)
        others = (entity for entity in self.row_ids[: self.row_count].tolist() if entity and entity not in listed)
        ids = [entity if entity in records else next(others, 0) for entity in wanted] + list(others)
        if len(set(ids) - {0}) != len(ids) - ids.count(0):
            raise ValueError("an entity is in two rows")
        self.reserve(max(len(ids), self.row_count) + 1)  # the last is free, for free rows to copy
        source = np.full(len(self.row_ids), self.row_count - 1)
        source[: len(ids)] = [records[entity].row if entity else self.row_count - 1 for entity in ids]
        for kind, table in self.tables.items():
            table.permute(source)
            self.touch_members(kind)
        self.row_ids, self.row_count = self.row_ids[source], len(ids)
        for row, entity in enumerate(ids):
            if entity and (record := records[entity]).row != row:
                record.row = row
                for component in record.values():
                    if isinstance(component, Component):
                        set_row(component, row)
        self.free_rows = [row for row, entity in enumerate(ids) if not entity]
        self._stale_layouts[:] = b"\1" * len(self._stale_layouts)

    def destroy(self, record: Record) -> None:
        """Remove one entity. Its children are the caller's concern."""
        self.detach(record, *record)
        if record.entity in self.parents:
            self.link(record.entity, None)
        dict.__delitem__(self.records, record.entity)
        self.doomed.discard(record.entity)
        if record.name is not None:
            del self.names[record.name]
        self.row_ids[record.row] = 0
        heapq.heappush(self.free_rows, record.row)

    def attach(self, record: Record, kind: type, component: Any) -> None:
        """Put a component that is on no entity on one that has none of its type."""
        self.attach_all(record, {kind: component})

    def attach_all(self, record: Record, components: dict[type, Any]) -> None:
        """`attach` several."""
        dict.update(record, components)
        entity, row, stamp = record.entity, record.row, self._reshaping(record)
        for kind, component in components.items():
            if kind in self.members:
                self.members[kind].add(entity)
            else:
                self.members[kind] = {entity}
            self.value_stamps[kind] = self.member_stamps[kind] = stamp
            if isinstance(component, Component):
                set_record(component, record)
                if component._in_columns:
                    table = self.tables.get(type(component)) or self.table(type(component))
                    fields = component._fields
                    for name, value in component._values.items():
                        fields[name].store(table, row, value)
                    table.present[row] = table.written[row] = True
                    set_table(component, table)
                    set_row(component, row)
                    set_values(component, _IN_TABLE)

    def detach(self, record: Record, *kinds: type) -> None:
        """Take components off their entity. They keep their last values, if anyone is left to read them."""
        row, stamp = record.row, self._reshaping(record)
        self.forget_members(record.entity, kinds)
        for kind in kinds:
            self.value_stamps[kind] = self.member_stamps[kind] = stamp
            held = getrefcount(record[kind]) > _ONLY_IN_RECORD
            component = dict.pop(record, kind)
            if isinstance(component, Component):
                table = component._table
                if held:
                    set_values(component, component._values if table is None else table.state(row))
                    set_record(component, None)
                    set_table(component, None)
                if table is not None:
                    table.clear(row)
                    table.written[row] = True

    def forget_members(self, entity: int, kinds: Any) -> None:
        """Take an entity out of the sets of these types, where esper has not already."""
        for kind in kinds:
            members = self.members.get(kind)
            if members is not None:
                members.discard(entity)
                if not members:
                    del self.members[kind]

    def family(self, entities: Iterable[Entity]) -> list[Entity]:
        """These entities and then their descendants, a generation at a time, with siblings in id order."""
        family = list(entities)
        for member in family:
            if member in self.children:
                family += sorted(self.children[member])
        return family

    def lineage(self, entity: Entity) -> list[Entity]:
        """An entity, its parent, and so on up."""
        lineage = [entity]
        while lineage[-1] in self.parents:
            lineage.append(self.parents[lineage[-1]])
        return lineage

    def link(self, child: Entity, parent: Entity | None) -> None:
        """Note an entity's new parent."""
        before = self.parents.pop(child, None)
        if before is not None:
            self.children[before].discard(child)
            if not self.children[before]:
                del self.children[before]
        if parent is not None:
            self.parents[child] = parent
            self.children.setdefault(parent, set()).add(child)
            if parent in self.records:
                self.records[parent].was_parent = True
