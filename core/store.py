"""Giving a world entities and components, and taking them away."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterable
from sys import getrefcount
from typing import Any

from tain.core.entity import Entity, EntityLike
from tain.core.lookup import Lookup, checked_kind
from tain.core.mistakes import OFTEN_MISTAKEN, check_is_component
from tain.core.record import Record
from tain.core.schema import Component, from_state, set_given, set_values

_UNHELD = max(map(getrefcount, (object(),)))  # the references to an argument that was made in the call itself


class Store(Lookup):
    """Entities and components. Wherever a method takes an entity, its name will do."""

    def spawn(self, *components: object, name: str | None = None) -> Entity:
        """Make an entity. A `Transform` is added where one is needed; a `Component` that is in use is copied."""
        if components and max(map(getrefcount, components)) > _UNHELD:
            held = [count > _UNHELD for count in map(getrefcount, components)]
            components = tuple(map(_from_template, components, held))
        return self.spawn_as(None, components, name)

    def _spawn_for_esper(self, entity: Entity, components: Collection[object]) -> None:
        held = [count > _UNHELD + 1 for count in map(getrefcount, components)]  # esper's arguments hold each too
        self.spawn_as(entity, map(_from_template, components, held))

    def spawn_as(self, entity: Entity | None, components: Iterable[object], name: str | None = None) -> Entity:
        """`spawn` with a chosen id, for esper, saves and live edits."""
        registry = self._registry
        if name is not None:
            if not isinstance(name, str):
                raise TypeError(f"an entity's name is a string, not {name!r}")
            if name in registry.names:
                raise ValueError(f"there is already an entity named {name!r}; give each a name of its own")
        arriving: dict[type, Any] = {}
        for component in components:
            kind = type(component)
            if kind in arriving:
                raise ValueError(f"an entity has one {kind.__name__} at most, but two were given")
            arriving[kind] = component
        hooked = self._admit(arriving, None)
        record = registry.create(registry.ids.take(name) if entity is None else entity, name)
        registry.attach_all(record, arriving)
        try:
            for component in hooked:
                component._joined(record)
        except Exception:  # a spawn that is refused leaves nothing behind
            self.despawn(record.entity)
            raise
        return record.entity

    def _admit(self, arriving: dict[type, Any], record: Record | None) -> list[Component]:
        """Check, copy and complete components that are about to join an entity. Returns those with hooks."""
        hooked = []
        for kind, component in list(arriving.items()):
            if isinstance(component, Component):
                if component._record is not None:
                    component = arriving[kind] = _copy_for_another(component)
                for needed in component._needs:
                    if needed not in arriving and not (record and needed in record):
                        arriving[needed] = needed()
                if (limit := component._limit) and not (record and kind in record):
                    members = self._registry.members
                    limit.check(1 + sum(len(members[k]) for k in members if getattr(k, "_limit", None) is limit))
                if component._has_hooks:
                    hooked.append(component)
            elif isinstance(component, OFTEN_MISTAKEN) or kind.__module__.startswith("PIL."):
                check_is_component(kind, component)
        if hooked or record:
            together = {**(record or {}), **arriving}
            for component in together.values():
                if isinstance(component, Component) and component._has_hooks:
                    component._check(together, record)
            for component in hooked:
                for field in component._references:
                    if (target := getattr(component, field.name)) is not None:
                        component._values[field.name] = self.entity(target)
        return hooked

    def despawn(self, entity: EntityLike) -> None:
        """Remove an entity and its children at once. Harmless twice; components in hand keep their last values."""
        record, registry = self.find(entity), self._registry
        if record is None:
            return
        if record.entity in registry.children:
            for member in registry.family([record.entity])[:0:-1]:
                registry.destroy(registry.records[member])
        registry.destroy(record)

    def add(self, entity: EntityLike, component: object, *, alias: type | None = None) -> None:
        """Give an entity a component, replacing one of the same type."""
        record, kind = self.record(entity), alias or type(component)
        if kind in record and record[kind] is component:
            return
        if isinstance(component, Component) and component._record is None:
            held = max(map(getrefcount, (component,))) > _UNHELD + 1  # one more for this function's argument
            set_given(component, dict(component._values) if held and component._copied_as_given else None)
        arriving = {kind: component}
        try:
            hooked = self._admit(arriving, record)
        except Exception:
            if kind not in record:  # esper has listed the entity by now
                self._registry.forget_members(record.entity, (kind,))
            raise
        dependents = _dependents(record, kind)
        self._take_off(record, kind)
        self._registry.attach_all(record, arriving)
        for component in hooked:
            component._joined(record)
        for dependent in dependents:
            dependent._need_replaced(record)

    def remove(self, entity: EntityLike, kind: type) -> None:
        """Take a component off an entity. Harmless if it has none; an error if another of its components needs it."""
        record = self.record(entity)
        if dependents := _dependents(record, checked_kind(kind)):
            names = " and ".join(type(dependent).__name__ for dependent in dependents)
            raise ValueError(f"this {kind.__name__} is needed by {names}: remove that first, or add one to replace it")
        self._take_off(record, kind)

    def _take_off(self, record: Record, kind: type) -> None:
        if kind in record:
            if isinstance(record[kind], Component):
                record[kind]._leaving(record)
                set_given(record[kind], None)
            self._registry.detach(record, kind)

    @property
    def next_id(self) -> int:
        """The id that the next entity will get."""
        return self._registry.ids.upcoming

    def link(self, child: Entity, parent: Entity | None) -> None:
        """Note a change of parent, for the component that makes one."""
        self._registry.link(child, parent)


def _from_template(component: Any, held: bool) -> Any:
    """A component that its maker keeps hold of may be spawned again, so it remembers how it was given."""
    if held and isinstance(component, Component) and component._record is None and component._copied_as_given:
        if component._given is None:
            set_given(component, dict(component._values))
        else:  # its entity has been despawned
            set_values(component, dict(component._given))
    return component


def _copy_for_another(component: Component) -> Component:
    given = component._given
    return copy.copy(component) if given is None else from_state(type(component), given)


def _dependents(record: Record, kind: type) -> list[Component]:
    """The components that need an entity's component of this type."""
    if kind not in record:
        return []
    return [other for other in record.values() if isinstance(other, Component) and kind in other._needs]
