"""All of a world's state at one moment, and putting it back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from operator import is_not
from typing import Any, cast

import numpy as np

from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.registry import Registry, RowLayout
from tain.core.schema import ColumnComponent, Component, from_state, is_in_use, set_given, set_values
from tain.core.state.classes import Successors
from tain.core.state.forms import COMPONENT, component_form, flat
from tain.core.state.image import Piece, StateImage, all_alike
from tain.core.state.thaw import Thaw
from tain.core.table import Table

_ROW_BYTES = 1500  # about what an entity costs that only snapshots keep alive


class _Line(Piece):
    """One line of a table, for every row."""

    def __init__(self, values: Array) -> None:
        self.values = values.copy()
        distinct: Any = np.unique(_bits(values), return_index=True)[1] if values.dtype == object else []
        super().__init__(values.nbytes, values[distinct])

    @classmethod
    def of(cls, values: Array, earlier: _Line | None) -> _Line:
        return earlier if earlier and np.array_equal(_bits(earlier.values), _bits(values)) else cls(values)


def _bits(values: Array) -> Array:
    """Equal where the very objects are, or where numbers are to the last bit, as 0.0 and -0.0 are not."""
    return np.frombuffer(values.tobytes(), np.intp) if values.dtype == object else values.view(f"i{values.itemsize}")


class TableCopy:
    """A table's rows, and the fields that they were laid out for. It shares the unchanged lines of `earlier`."""

    def __init__(self, registry: Registry, kind: type, earlier: TableCopy | None) -> None:
        table, count = registry.tables[kind], registry.row_count
        self.fields, self.stamp = table.fields, (registry.value_stamps.get(kind), count)
        lines = [table.present, *table.numbers, *table.objects]
        before = earlier.lines if earlier and earlier.fields is table.fields else [None] * len(lines)
        self.lines: list[_Line] = [_Line.of(line[:count], old) for line, old in zip(lines, before, strict=True)]

    def table(self) -> Table:
        """A table of its own with these rows."""
        table = Table(self.fields, len(self.lines[0].values))
        self.write(table)
        return table

    def write(self, table: Table) -> None:
        """Put the rows into a table with the same fields."""
        for line, copied in zip([table.present, *table.numbers, *table.objects], self.lines, strict=True):
            line[: len(copied.values)] = copied.values


class _Rows(Piece):
    """Which entity is in each row, with which components, under which parent."""

    def __init__(self, registry: Registry, earlier: _Rows | None) -> None:
        self.layouts, self.parents = registry.layouts().copy(), registry.parents.copy()
        changed = sum(map(is_not, self.layouts, earlier.layouts)) if earlier else 0
        super().__init__(8 * len(self.layouts) + 40 * len(self.parents) + _ROW_BYTES * changed)


class _Members(Piece):
    """The components of one type that keeps no columns."""

    def __init__(self, registry: Registry, kind: type) -> None:
        self.stamp, by_type = registry.member_stamps[kind], dict[type, list[Any]]()
        for entity in registry.members[kind]:
            component = registry.records[entity][kind]
            by_type.setdefault(type(component), []).append(component)  # several, where `kind` is an alias
        super().__init__(8 * len(registry.members[kind]))
        for found in by_type.values():
            form = component_form(found[0])
            self.children += [(form, found)] if form or isinstance(found[0], Iterator) else []


class Snapshot:
    """What `World.snapshot` returns. It can be restored any number of times."""

    def __init__(self, registry: Registry, steps: int, rest: Any, successors: Successors, earlier: Snapshot | None):
        """Take one, of the entities and of the `rest`. What has not changed since `earlier` is shared with it."""
        self.steps = steps
        """The world's `steps` when it was taken."""
        self.owner, self.rest, self.successors = registry.owner, rest, successors
        self._doomed, self.next_id = registry.doomed.copy(), registry.ids.upcoming
        old_rows = earlier._rows if earlier else None
        same = old_rows and old_rows.layouts == registry.layouts() and old_rows.parents == registry.parents
        self._rows: _Rows = old_rows if old_rows and same else _Rows(registry, old_rows)
        self.tables: dict[type, TableCopy] = {}
        self._members: dict[type, _Members] = {}
        for kind in registry.members:
            if kind in registry.tables and issubclass(kind, ColumnComponent):
                table = earlier.tables.get(kind) if earlier else None
                unwritten = table and table.stamp == (registry.value_stamps.get(kind), registry.row_count)
                self.tables[kind] = table if table and unwritten else TableCopy(registry, kind, table)
            else:
                known = earlier._members.get(kind) if earlier else None
                current = known and known.stamp == registry.member_stamps[kind]
                self._members[kind] = known if known and current else _Members(registry, kind)
        lines = [line for table in self.tables.values() for line in table.lines]
        self.components: list[Piece] = [*self._members.values(), *lines]
        """The pieces that lead to all that components hold."""
        roots = [Piece(5000, [rest]), *self.components]
        self.image: StateImage = StateImage(roots, earlier.image if earlier else None)
        self.pieces: list[Piece] = [self._rows, *roots, *self.image.batches.values()]
        """All of its memory."""

    @property
    def layouts(self) -> list[RowLayout | None]:
        """What each row held."""
        return self._rows.layouts

    def put_back(self, registry: Registry, thaw: Thaw | None) -> Any:
        """Give a world's entities this state, and return the rest of it. No hook runs.

        With no `thaw`, the world must be the one that it was taken of, with its classes as they were.
        """
        _renew_edited_tables(registry)
        tables = self.tables if thaw is None else self._prepare(thaw, registry)
        self._put_entities(registry, thaw)
        for kind, copied in tables.items():
            _put_table(registry, kind, copied, thaw)
        if thaw is None:
            rest = self.rest
            self.image.restore()
        else:
            rest = thaw(self.rest)
            thaw.finish()
        self._put_links(registry)
        for kind in list(registry.member_stamps):
            registry.touch_members(kind)
            if thaw and kind in thaw.successors.replaced:
                del registry.member_stamps[kind], registry.value_stamps[kind]
                registry.tables.pop(kind, None)
        return rest

    def _prepare(self, thaw: Thaw, registry: Registry) -> dict[type, TableCopy]:
        """The tables to write. Rows of a class that has been replaced go one by one, since it may have no table now."""
        if thaw.copying:
            thaw.into |= dict(self._counterparts(registry))
        replaced = thaw.successors.replaced
        for kind in filter(replaced.__contains__, self.tables):
            table = self.tables[kind].table()
            for row in np.flatnonzero(table.present).tolist():
                component = cast(RowLayout, self.layouts[row]).components[kind]
                thaw.contents[id(component)] = component, COMPONENT, flat(table.state(row))
        return {kind: copied for kind, copied in self.tables.items() if kind not in replaced}

    def _put_links(self, registry: Registry) -> None:
        registry.parents.clear()
        registry.children.clear()
        for child, parent in self._rows.parents.items():
            registry.link(Entity(child), parent)
        registry.doomed.clear()
        registry.doomed.update(self._doomed)
        registry.ids.upcoming = self.next_id

    def _counterparts(self, registry: Registry) -> Iterator[tuple[int, Any]]:
        """Another world's components in the same places, which go on standing for them there."""
        for layout in filter(None, self.layouts):
            record: Mapping[type, Any] = registry.records.get(layout.entity) or {}
            yield from ((id(each), record[kind]) for kind, each in layout.components.items() if kind in record)

    def _put_entities(self, registry: Registry, thaw: Thaw | None) -> None:
        count = len(self.layouts)
        then = [layout and _thawed(layout, thaw) for layout in self.layouts] if thaw else self.layouts
        rows = enumerate(zip_longest(registry.layouts(), then))
        changed = [(row, present, past) for row, (present, past) in rows if present is not past]
        for _, present, _ in changed:
            if present is not None:
                registry.destroy(registry.records[present.entity])
        registry.reserve(count)
        for row, _, past in changed:
            if past is not None:
                _put_row(registry, row, past)
        registry.free_rows = np.flatnonzero(registry.row_ids[:count] == 0).tolist()


def _put_row(registry: Registry, row: int, layout: RowLayout) -> None:
    registry.free_rows = [row]
    record = registry.create(layout.entity, layout.name)
    for kind, component in layout.components.items():
        if isinstance(component, Component):
            if is_in_use(component):  # in another world, by now
                component = from_state(type(component), component._values)
            set_given(component, layout.template(kind))
        if isinstance(component, ColumnComponent):
            set_values(component, {})
        registry.attach(record, kind, component)


def _thawed(layout: RowLayout, thaw: Thaw) -> RowLayout:
    """The same layout, unless a component or a template's values have been replaced."""
    current = thaw.successors.current
    components = [each if _stays_in_table(each, thaw) else thaw(each) for each in layout.components.values()]
    templates, same = None, not any(map(is_not, components, layout.components.values()))
    if layout.templates:
        templates = {current(kind): _thawed_values(current(kind), old, thaw) for kind, old in layout.templates.items()}
        same = same and not any(map(is_not, templates.values(), layout.templates.values()))
    if same:
        return layout
    by_kind = dict(zip(map(current, layout.components), components, strict=True))
    return RowLayout(layout.entity, layout.name, by_kind, templates)


def _thawed_values(kind: type, values: dict[str, Any], thaw: Thaw) -> dict[str, Any]:
    """A checked component's values, for its class as that is now: the same dict, if none of them changes."""
    thawed = thaw.successors.upgraded(kind, {name: thaw(value) for name, value in values.items()})
    return values if all_alike(flat(thawed), flat(values)) else thawed


def _stays_in_table(component: object, thaw: Thaw) -> bool:
    kind = type(component)
    return issubclass(kind, ColumnComponent) and not thaw.copying and thaw.stays(kind)


def _renew_edited_tables(registry: Registry) -> None:
    kind: Any
    for kind, table in registry.tables.items():
        if table.fields is not kind._fields:
            table.lay_out(kind._fields, len(registry.row_ids))


def _put_table(registry: Registry, kind: Any, copied: TableCopy, thaw: Thaw | None) -> None:
    table = registry.table(kind)
    if thaw is None:
        copied.write(table)
    elif copied.fields is kind._fields:
        copied.write(table)
        _thaw_objects(table, copied, thaw)
    else:
        _upgrade_rows(table, kind, copied.table(), thaw)


def _thaw_objects(table: Table, copied: TableCopy, thaw: Thaw) -> None:
    object_lines = copied.lines[1 + len(table.numbers) :]
    for line, copied_line in zip(table.objects, object_lines, strict=True):
        if _holds_objects(copied_line):
            for row in np.flatnonzero(table.present).tolist():
                line[row] = thaw(line[row])


def _upgrade_rows(table: Table, kind: type, old: Table, thaw: Thaw) -> None:
    for row in np.flatnonzero(old.present).tolist():
        table.present[row] = True
        for name, value in _thawed_values(kind, old.state(row), thaw).items():
            table.fields[name].store(table, row, value)


def _holds_objects(line: _Line) -> bool:
    return bool(line.children) or any(map(callable, line.values))
