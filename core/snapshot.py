"""All of a world's simulation state at one moment, and putting it back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tain.core.entity import Entity
from tain.core.frozen import OBJECT_BYTES, PLAIN, Freezer, Thaw, UpgradeError
from tain.core.maths import Array
from tain.core.registry import Layout, Registry
from tain.core.schema import Component, set_values
from tain.core.table import REQUIRED, Table

if TYPE_CHECKING:
    from tain.core.world import World


class TableCopy(NamedTuple):
    """A table's rows, and the fields that they were laid out for. A field can `load` from it."""

    fields: Mapping[str, Any]
    stamp: int | None
    numbers: Array
    objects: Array
    present: Array

    @classmethod
    def of(cls, registry: Registry, kind: type, earlier: TableCopy | None = None) -> TableCopy:
        """A copy of one table, or `earlier` if that is still true."""
        table, count, stamp = registry.tables[kind], registry.row_count, registry.value_stamps.get(kind)
        numbers = table.numbers[:, :count]
        if earlier is not None and earlier.stamp == stamp and np.array_equal(earlier.numbers, numbers):
            return earlier
        return cls(table.fields, stamp, numbers.copy(), table.objects[:, :count].copy(), table.present[:count].copy())

    def state(self, row: int) -> dict[str, Any]:
        """The value of every field in one row."""
        table: Any = self
        return {name: field.load(table, row) for name, field in self.fields.items()}


class _Members(NamedTuple):
    """Who has a type of component, and those components."""

    stamp: int
    entities: list[int]
    components: list[Any]


class Snapshot:
    """What `World.snapshot` returns. It can be restored any number of times."""

    def __init__(self, world: World, earlier: Snapshot | None = None) -> None:
        """Take one. What has not changed since `earlier` is shared with it."""
        registry, freezer = world.registry, Freezer()
        self.steps = world.steps
        """The world's `steps` when it was taken."""
        self._registry = registry
        self._layouts = registry.layouts().copy()
        self._parents = registry.parents.copy()
        self._doomed, self._upcoming = registry.doomed.copy(), registry.ids.upcoming
        self._random, self._reading = world.random.getstate(), world.input.reading
        self._events = freezer.value(list(world.emitted)), freezer.value(list(world.delivered))
        self._tables: dict[type, TableCopy] = {}
        self._schemas: dict[type, tuple[Mapping[str, Any], dict[int, dict[str, Any]]]] = {}
        self._objects: dict[type, tuple[_Members, Iterable[Any]]] = {}
        self.sizes = {id(self): 8 * len(self._layouts) + 40 * len(self._parents) + 50_000}
        """About how many bytes it holds, by the `id` of each piece, since snapshots share pieces."""
        for kind in registry.tables:
            if registry.tables[kind].present.any():
                shared = earlier._tables.get(kind) if earlier else None
                copied = self._tables[kind] = TableCopy.of(registry, kind, shared)
                self.sizes[id(copied)] = copied.numbers.nbytes + copied.objects.nbytes
        records = registry.records
        for kind, members in registry.members.items():
            if not issubclass(kind, Component):
                known = earlier._objects[kind][0] if earlier and kind in earlier._objects else None
                if known is None or known.stamp != registry.member_stamps[kind]:
                    known = _Members(registry.member_stamps[kind], list(members), [records[e][kind] for e in members])
                self._objects[kind] = known, freezer.components(known.components)
            elif not kind._in_columns:
                self._schemas[kind] = kind._fields, {entity: records[entity][kind]._values.copy() for entity in members}
                self.sizes[id(self)] += OBJECT_BYTES * len(members)
        self.sizes[id(self)] += freezer.size
        self.level = world.level
        self.bookmark = None if world.level is None else world.level.bookmark(world)

    def is_of(self, world: World) -> bool:
        """Whether it was taken of this world."""
        return world.registry is self._registry

    def put_back(self, world: World, thaw: Thaw) -> None:
        """Give a world this state, in the component objects that it had. No hook runs."""
        registry = world.registry
        kind: Any
        for kind, table in list(registry.tables.items()):
            if table.fields is not kind._fields:
                Table.__init__(table, kind._fields, len(registry.row_ids))  # its class was edited
            if thaw.current(kind) is not kind:
                del registry.tables[kind]
        stand_ins = self._stand_ins(registry, thaw)
        objects = {
            kind: {
                entity: thaw.value(each, stand_ins.get((entity, kind)))
                for entity, each in zip(members.entities, frozen, strict=True)
            }
            for kind, (members, frozen) in self._objects.items()
        }
        self._put_entities(registry, thaw, objects)
        self._put_values(registry, thaw)
        registry.parents.clear()
        registry.children.clear()
        for child, parent in self._parents.items():
            registry.link(Entity(child), parent)
        registry.doomed.clear()
        registry.doomed.update(self._doomed)
        registry.ids.upcoming = self._upcoming
        for kind in list(registry.member_stamps):
            registry.touch_members(kind)
            if thaw.current(kind) is not kind:
                del registry.member_stamps[kind], registry.value_stamps[kind]
        world.steps, world.input.reading = self.steps, self._reading
        world.random.setstate(self._random)
        world.emitted, world.delivered = (list(thaw.value(events)) for events in self._events)
        world.forget_derived()

    def _stand_ins(self, registry: Registry, thaw: Thaw) -> dict[tuple[int, type], Any]:
        """Choose objects for components that cannot be the ones they were: in another world, or of a replaced class."""
        if not thaw.copying and all(thaw.current(kind) is kind for kind in (*self._tables, *self._schemas)):
            return {}
        found: dict[tuple[int, type], Any] = {}
        for layout in filter(None, self._layouts):
            record: Mapping[type, Any] = registry.records.get(layout.entity) or {}
            for kind, component in layout.components.items():
                current = thaw.current(type(component))
                if thaw.copying or current is not type(component):
                    stand_in = found[layout.entity, kind] = record.get(thaw.current(kind))
                    if isinstance(component, Component):
                        thaw.done[id(component)] = stand_in if type(stand_in) is current else _blank(current)
        return found

    def _put_entities(self, registry: Registry, thaw: Thaw, objects: dict[type, dict[int, Any]]) -> None:
        count, now = len(self._layouts), registry.layouts()
        now, then = (each + [None] * (max(count, len(now)) - len(each)) for each in (now, self._layouts))
        replaced = {kind for kind in (*self._tables, *self._schemas, *objects) if thaw.current(kind) is not kind}
        rows = [
            row
            for row, (present, past) in enumerate(zip(now, then, strict=True))
            if present is not past or (replaced and past and not replaced.isdisjoint(past.components))
        ]
        for row in rows:
            if (present := now[row]) is not None:
                registry.destroy(registry.records[present.entity])
        registry.reserve(count)
        for row in rows:
            if (past := then[row]) is not None:
                registry.free_rows = [row]
                _attach_all(registry, registry.create(past.entity, past.name), past, thaw, objects)
        registry.free_rows = np.flatnonzero(registry.row_ids[:count] == 0).tolist()
        for kind, components in objects.items():  # a component that is one immutable value has been made anew
            kind = thaw.current(kind)
            for entity, component in components.items():
                record = registry.records[entity]
                if record[kind] is not component:
                    registry.attach(record, kind, component)

    def _put_values(self, registry: Registry, thaw: Thaw) -> None:
        for old_kind, copied in self._tables.items():
            kind = thaw.current(old_kind)
            table, count = registry.table(kind), len(copied.present)
            table.present[:count] = copied.present
            if _same_layout(copied.fields, kind._fields):
                rows = True if copied.fields is kind._fields else copied.present  # the others hold the old defaults
                np.copyto(table.numbers[:, :count], copied.numbers, where=rows)
                np.copyto(table.objects[:, :count], copied.objects, where=rows)
                for line in table.objects if thaw.successors else ():
                    for row in np.flatnonzero(copied.present).tolist() if _holds_code(line) else ():
                        line[row] = _updated(line[row], thaw)
            else:
                for row in np.flatnonzero(copied.present).tolist():
                    for name, value in fitted(kind, _updated(copied.state(row), thaw)).items():
                        kind._fields[name].store(table, row, value)
        for old_kind, (fields, states) in self._schemas.items():
            kind = thaw.current(old_kind)
            defaults = {name: field.default for name, field in fields.items()}
            for entity, state in states.items():
                component, state = registry.records[entity][kind], state.copy()
                if thaw.successors and _holds_code(state.values()):
                    state = _updated(state, thaw)
                set_values(component, state if fields is kind._fields else fitted(kind, defaults | state))


def _attach_all(registry: Any, record: Any, layout: Layout, thaw: Thaw, objects: dict[type, dict[int, Any]]) -> None:
    for kind, component in layout.components.items():
        if kind in objects:
            component = objects[kind][layout.entity]
        elif isinstance(component, Component):
            component = thaw.done.get(id(component), component)
            if component._record is not None:  # it has joined another world since
                component = _blank(type(component))
            component._hold({})
        registry.attach(record, thaw.current(kind), component)


def _blank(kind: Any) -> Component:
    component: Component = kind.__new__(kind)
    component._hold({})
    return component


def _holds_code(values: Any) -> bool:
    """Whether any of a schema's values may be of a level's own class."""
    return any(kind not in PLAIN and not kind.__module__.startswith("tain.assets") for kind in set(map(type, values)))


def _updated(value: Any, thaw: Thaw) -> Any:
    return thaw.value(Freezer().value(value))


def _same_layout(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Whether rows of a table made for one set of fields mean the same under another."""

    def layout(fields: Mapping[str, Any]) -> list[object]:
        return [(name, type(field), getattr(field, "options", None)) for name, field in fields.items()]

    return old is new or layout(old) == layout(new)


def fitted(kind: type[Component], state: Mapping[str, Any]) -> dict[str, Any]:
    """State from an earlier version of a class, for today's. A value that no longer fits becomes the default."""
    values = {}
    for name, field in kind._fields.items():
        values[name] = field.default
        if name in state:
            with suppress(TypeError, ValueError):
                values[name] = field.accept(kind, state[name])
        if values[name] is REQUIRED:
            raise UpgradeError(kind, f"{name} needs a default, for the components that exist already")
    return values
