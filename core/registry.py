"""A world's entities and components, held in the very tables that esper reads and writes.

esper has no hooks, so its entity table and each entity's component table are dict subclasses that notice what plain
esper code does to them.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any

import esper
import numpy as np

from tain.core.columns import Table
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.schema import Component, set_record, set_row, set_table, set_values, state_of

if TYPE_CHECKING:
    from tain.core.world import World

_stamps = count(1)  # shared by all worlds, so that a stamp never means two things
_IN_TABLE: dict[str, Any] = {}


class Record(dict[type, Any]):
    """One entity's components by type."""

    __slots__ = ("entity", "name", "row", "world")
    entity: Entity
    name: str | None
    row: int
    world: World

    def __setitem__(self, kind: type, component: Any) -> None:
        self.world.add(self.entity, component, alias=kind)

    def pop(self, kind: type, *default: Any) -> Any:
        component = self.get(kind, *default) if default else self[kind]
        self.world.remove(self.entity, kind)
        return component


class _Records(dict[int, Record]):
    """Every entity's record, by id."""

    __slots__ = ("world",)
    world: World

    def __setitem__(self, entity: int, components: Any) -> None:
        self.world.registry.forget_members(entity, components)
        self.world.spawn_as(Entity(entity), components.values())

    def __delitem__(self, entity: int) -> None:
        # esper may be looping over its dead entities, among them this one's children: those it deletes itself.
        self.world.despawn_tree(self[entity], spare=self.world.registry.doomed)

    def clear(self) -> None:
        for entity in list(self):
            self.world.despawn(entity)


class _Ids:
    """Hands out entity ids, to esper too."""

    def __init__(self) -> None:
        self.upcoming = 1

    def __next__(self) -> Entity:
        self.upcoming += 1
        return Entity(self.upcoming - 1)


class Registry:
    """The storage behind a `World`. It checks nothing and runs no component's hooks."""

    def __init__(self, world: World) -> None:
        self.records = _Records()
        self.records.world = world
        self.members: dict[type, set[int]] = {}
        self.doomed: set[int] = set()  # esper's deferred deletions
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
        self.processors: list[esper.Processor] = []
        self.processor_types: dict[type, esper.Processor] = {}
        self.handlers: dict[str, Any] = {}
        self._esper_queries: tuple[dict[Any, Any], dict[Any, Any]] = ({}, {})

    @contextmanager
    def current(self) -> Iterator[None]:
        """Be esper's current world. Only for that long is this in esper's table, which would keep it alive."""
        name, before = f"tain {id(self)}", esper.current_world
        if name == before:
            yield
            return
        outermost = name not in esper._context_map
        if outermost:
            tables = (self.ids, self.members, self.records, self.doomed, *self._esper_queries)
            context: Any = (*tables, self.processors, self.processor_types, False, {}, self.handlers)
            esper._context_map[name] = context
        esper.switch_world(name)
        try:
            yield
        finally:
            esper.switch_world(before)
            if outermost:
                esper.delete_world(name)

    def table(self, kind: type[Component]) -> Table:
        """The columns of a component type."""
        table = self.tables.get(kind)
        if table is None:
            table = self.tables[kind] = Table(kind, len(self.row_ids))
        return table

    def touch(self, kind: type) -> None:
        """Note that values of this component type changed."""
        self.value_stamps[kind] = next(_stamps)

    def touch_members(self, kind: type) -> None:
        """Note that an entity gained or lost this component type."""
        self.value_stamps[kind] = self.member_stamps[kind] = next(_stamps)
        for cache in self._esper_queries:
            if cache:
                cache.clear()

    def create(self, entity: Entity, name: str | None) -> Record:
        """An entity with no components, in the lowest free row."""
        record = Record()
        record.entity, record.name, record.world = entity, name, self.records.world
        if self.free_rows:
            record.row = heapq.heappop(self.free_rows)
        else:
            record.row = self.row_count
            self.reserve(self.row_count + 1)
        self.row_ids[record.row] = entity
        dict.__setitem__(self.records, entity, record)
        if name is not None:
            self.names[name] = entity
        return record

    def reserve(self, row_count: int) -> None:
        """Have this many rows, used or free."""
        self.row_count = row_count
        if row_count > len(self.row_ids):
            capacity = row_count + row_count // 2
            self.row_ids = np.concatenate([self.row_ids, np.zeros(capacity - len(self.row_ids), np.int64)])
            for table in self.tables.values():
                table.grow(capacity)

    def destroy(self, record: Record) -> None:
        """Remove one entity. Its children are the caller's concern."""
        for kind in list(record):
            self.detach(record, kind)
        self.link(record.entity, None)
        dict.__delitem__(self.records, record.entity)
        if record.name is not None:
            del self.names[record.name]
        self.row_ids[record.row] = 0
        heapq.heappush(self.free_rows, record.row)

    def attach(self, record: Record, kind: type, component: Any) -> None:
        """Put a component that is on no entity on one that has none of its type."""
        dict.__setitem__(record, kind, component)
        members = self.members.get(kind)
        if members is None:
            members = self.members[kind] = set()
        members.add(record.entity)
        self.touch_members(kind)
        if isinstance(component, Component):
            set_record(component, record)
            if component._in_columns:
                table, row, fields = self.table(type(component)), record.row, component._fields
                for name, value in component._values.items():
                    fields[name].store(table, row, value)
                table.present[row] = True
                set_table(component, table)
                set_row(component, row)
                set_values(component, _IN_TABLE)

    def detach(self, record: Record, kind: type) -> None:
        """Take a component off its entity. It keeps its last values."""
        component = dict.pop(record, kind)
        self.forget_members(record.entity, (kind,))
        self.touch_members(kind)
        if isinstance(component, Component):
            table = component._table
            component._hold(state_of(component))
            if table is not None:
                table.clear(record.row)

    def forget_members(self, entity: int, kinds: Any) -> None:
        """Take an entity out of the sets of these types, where esper has not already."""
        for kind in kinds:
            members = self.members.get(kind)
            if members is not None:
                members.discard(entity)
                if not members:
                    del self.members[kind]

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
