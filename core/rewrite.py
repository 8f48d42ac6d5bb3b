"""Changing a world wholesale, as an edit or a load does: nothing is checked and no hook runs until the end."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from tain.core.entity import Entity
from tain.core.record import Record
from tain.core.schema import Component, from_state, is_in_use, set_table, set_values, state_of
from tain.core.world import World


class Rewrite:
    """The caller holds a snapshot, since this may raise with the world half changed. End with `settle`."""

    def __init__(self, world: World) -> None:
        self._world, self._registry = world, world._registry
        self._touched: dict[Entity, Record] = {}
        self._hooks: list[tuple[Record, Component, Collection[str] | None]] = []  # None where it has just joined

    def create(self, entity: Entity, name: str | None = None) -> Record:
        """An entity with this id, and no components."""
        if entity in self._registry.records or name in self._registry.names:
            raise ValueError(f"entity {name or entity} is there twice")
        return self._registry.create(entity, name)

    def clear(self, kept: Collection[Entity]) -> None:
        """Remove every entity but these, whatever they hang from."""
        for record in [record for record in self._registry.records.values() if record.entity not in kept]:
            self._registry.destroy(record)

    def touch(self, record: Record) -> None:
        """Have `settle` look at an entity."""
        self._touched[record.entity] = record

    def rename(self, record: Record, name: str | None) -> None:
        """Give an entity a name that is free, or none."""
        self._registry.rename(record, name)

    def put(
        self, record: Record, kind: type, component: Any, values: Mapping[str, Any] | None = None, moving: bool = False
    ) -> Any:
        """Attach a component, a checked one with these values. One that is in use is copied, unless `moving`."""
        self.take_off(record, kind)
        if isinstance(component, Component):
            held, values = component._record, state_of(component) if values is None else values
            if held is not None and is_in_use(component):
                if moving:
                    self.take_off(held, next(key for key, each in held.items() if each is component))
                else:
                    component = from_state(type(component), {})
            set_values(component, dict(values))
            set_table(component, None)
        self._registry.attach(record, kind, component)
        self._touched[record.entity] = record
        return component

    def exchange(self, record: Record, kind: type, component: Any) -> None:
        """`put`, in the place among its entity's components that the last one had."""
        order = list(record)
        self.put(record, kind, component)
        for each in order:
            dict.__setitem__(record, each, dict.pop(record, each))

    def take_off(self, record: Record, kind: type, react: bool = False) -> None:
        """Detach a component, which keeps its values."""
        if kind in record:
            if react and isinstance(record[kind], Component):
                record[kind]._leaving(record)
            self._registry.detach(record, kind)
            self._touched[record.entity] = record

    def write(self, component: Component, values: Mapping[str, Any]) -> None:
        """Set converted values on a component that is on an entity."""
        write_fields(component, values)
        assert component._record is not None
        self._touched[component._record.entity] = component._record

    def set_template(self, component: object, given: dict[str, Any] | None) -> None:
        """Set what `template_of` gives."""
        if isinstance(component, Component) and component._given is not given:
            self._registry.set_template(component, given)

    def react(self, record: Record, component: object, fields: Collection[str] | None = None) -> None:
        """Have a component react, at the end, to these fields being set; with none given, to joining its entity."""
        if isinstance(component, Component):
            self._hooks.append((record, component, fields))

    def settle(self, blame: Callable[[Entity, str], Exception] = lambda entity, problem: ValueError(problem)) -> None:
        """Now that every entity is there, link and check the changed ones, and let their components react."""
        registry, records = self._registry, self._registry.records
        touched = [record for record in self._touched.values() if records.get(record.entity) is record]
        for record in touched:
            registry.link(record.entity, None)
        orphans = []
        for record in touched:
            checked = [each for each in record.values() if isinstance(each, Component)]
            parent = next(filter(None, (each._parent() for each in checked)), None)
            if parent is not None and parent not in records:  # which would have taken it along
                orphans.append(record.entity)
                continue
            for component in checked:
                for needed in component._needs:
                    if needed not in record:
                        registry.attach(record, needed, needed())
                try:
                    component._check(record, record)
                except ValueError as error:
                    raise blame(record.entity, str(error)) from None
            registry.link(record.entity, parent)
        for entity in orphans:
            self._world.despawn(entity)
        with self._world.active():
            for record, component, fields in self._hooks:
                targets = [getattr(component, field.name) for field in component._references]
                if component._record is record and all(each is None or each in records for each in targets):
                    component._joined(record) if fields is None else list(map(component._changed, fields))
        self._touched, self._hooks = {}, []

    def arrange(self, rows: Iterable[int]) -> None:
        """Put these entities in these rows, 0 standing for a free one, since columns are lent in the rows' order."""
        self._registry.arrange(list(rows))

    def count_from(self, next_id: int) -> None:
        """Have the next entity get this id, or the first after all that are taken."""
        self._registry.ids.upcoming = max(next_id, int(self._registry.row_ids.max()) + 1)


def write_fields(component: Component, values: Mapping[str, Any]) -> None:
    """Set converted values on a component. Nothing is checked and no hook runs."""
    if component._table is None:
        component._values.update(values)
    else:
        for name, value in values.items():
            component._fields[name].store(component._table, component._row, value)
    if component._record is not None:
        component._record.world.touch(type(component))


def template_of(component: object) -> dict[str, Any] | None:
    """The values that later spawns of a component get; None if they get those that it has by then."""
    return component._given if isinstance(component, Component) else None
