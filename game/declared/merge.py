"""Applying the differences between two declarations to a running world, which keeps everything else."""

from __future__ import annotations

import copy
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tain.components.motion import Bounce, Orbit
from tain.components.transform import Parent, Transform
from tain.core.entity import Entity
from tain.core.frozen import Freezer, Thaw, attributes, is_record, set_attributes
from tain.core.record import Record
from tain.core.schema import Component, from_state
from tain.core.snapshot import fitted
from tain.core.world import World
from tain.declared.declaration import (
    WHOLE,
    Declaration,
    Declared,
    Part,
    Site,
    fields_of,
    is_value,
    label,
    summarised_fields,
)
from tain.scripts.faults import LevelError

_POSE = ("position", "quaternion", "_angles", "_aim", "_aimed")
_ORBIT, _TRANSFORM = label(Orbit), label(Transform)


class Shelved(NamedTuple):
    """A component that a save took out of the world, with its live state."""

    kind: type
    component: Any
    state: dict[str, Any]


class ShelvedEntity(NamedTuple):
    """An entity that a save took out of the world, and those spawned in play that went with it."""

    name: str | None
    components: list[Shelved]
    followers: tuple[Entity, ...]
    declared: Declared | None


_UNDECLARED = Declared(None, Site(), {})
_UNBORN = ShelvedEntity(None, [], (), _UNDECLARED)

Shelf = Mapping[Entity | tuple[Entity, str], Any]
"""A `ShelvedEntity` for an entity; a `Shelved` and its `Part` for a component. Each goes with the declaration that its
state grew from, which after a rewind need not be the last."""


class Merge:
    """One merge. It may raise with the world half changed, so the caller holds a snapshot."""

    def __init__(self, world: World, shelf: Shelf, thaw: Thaw, new: Declaration) -> None:
        self.shelf = dict(shelf)
        """What saves have removed. It returns, as it was, if a later save declares it again."""
        self._world, self._registry, self._thaw, self._new = world, world.registry, thaw, new
        self._hooks: list[tuple[Record, Any, Collection[str] | None]] = []  # None where it has just joined
        self._touched: dict[Entity, Record] = {}

    def apply(self, old: Declaration, leave: Collection[Entity] = ()) -> None:
        """Bring a world that `old` describes up to date. The entities in `leave` are not to be touched."""
        new, records = self._new.entities, self._registry.records
        removed = [entity for entity in old.entities if entity not in new and entity in records]
        renamed = [each for each, was in old.entities.items() if each in new and was.name != new[each].name]
        for entity in removed + renamed:  # first, since another entity may be taking the name
            if entity in records:
                self._registry.rename(records[entity], None)
        created = set()
        for entity, declared in new.items():
            before = old.entities.get(entity) or old.retired.get(entity)
            if entity in leave:
                continue
            if before is None:
                self._edit(self._registry.create(entity, None), _UNDECLARED, declared)
                created.add(entity)
                continue
            if entity not in old.entities:
                before = self._unshelve(entity) or before
                if before is _UNDECLARED:
                    created.add(entity)
            record = records.get(entity)
            if record is None and declared.name is not None:  # play has despawned it, and may have made another
                namesake = self._registry.names.get(declared.name)
                record = None if namesake is None or namesake in new else records[namesake]
            if record is not None:
                self._edit(record, before, declared)
        self._settle()
        if self._world.steps == 0:
            self._undo_hooks(created)
        self._shelve(removed, old)
        for entity in self._new.retired.keys() - old.retired.keys() - old.entities.keys():
            self.shelf[entity] = _UNBORN  # it came and went after a rewind's moment, so play has not despawned it
        self._registry.ids.upcoming = max(self._registry.ids.upcoming, max([0, *new, *self._new.retired]) + 1)
        for key in list(self.shelf):
            entity = key[0] if isinstance(key, tuple) else key
            if entity in old.retired and entity not in new and entity not in self._new.retired:
                self._forget(key)

    def _edit(self, record: Record, before: Declared, after: Declared) -> None:
        if after.name != record.name:
            if after.name in self._registry.names:
                problem = f"play has spawned an entity named {after.name!r}. Choose another name, or restart"
                raise _refusal(after, problem)
            self._registry.rename(record, after.name)
        for name in before.parts.keys() - after.parts.keys():
            self._take_off(record, name, before.parts[name])
        if _ORBIT in before.parts and _ORBIT not in after.parts and _TRANSFORM in after.parts and Transform in record:
            position = after.parts[_TRANSFORM].frozen()["position"]  # every axis was the orbit's doing
            write_fields(record[Transform], {"position": position + _lift(record)})
        for name, part in after.parts.items():
            old = before.parts.get(name)
            if old is None:
                if (record.entity, name) in self.shelf:
                    shelved, old = self.shelf.pop((record.entity, name))
                    self._put_on(record, *shelved)
                    self._hooks.append((record, record[self._thaw.current(shelved.kind)], None))
                else:
                    self._put_on(record, part.kind, part.component, part.frozen())
                    if not _runs_entities(part):
                        self._hooks.append((record, record[self._thaw.current(part.kind)], None))
                    continue
            if old.key != part.key or old.links != part.links or part.renewed:
                self._edit_fields(record, old, part)

    def _put_on(self, record: Record, kind: type, component: Any, frozen: dict[str, Any]) -> None:
        """Attach a component, in the very object that systems may have captured. No hook runs."""
        kind, made = self._thaw.current(kind), self._thaw.current(type(component))
        state = {name: self._thaw.value(value) for name, value in frozen.items()}
        if kind in record:
            self._registry.detach(record, kind)
        if issubclass(made, Component):
            state = state if made.__module__.startswith("tain.components") else fitted(made, state)
            if made is not type(component) or component._record is not None:
                component = from_state(made, state)
            component._hold(state)
        elif WHOLE in state:
            component = state[WHOLE]
        else:
            component = component if made is type(component) else made.__new__(made)
            set_attributes(component, self._thaw.upgraded(component, state))
        self._registry.attach(record, kind, component)
        self._touched[record.entity] = record

    def _take_off(self, record: Record, name: str, part: Part) -> None:
        kind = self._thaw.current(part.kind)
        if kind in record:
            component = record[kind]
            self.shelf[record.entity, name] = _shelved(kind, component), part
            if isinstance(component, Component) and not _runs_entities(part):
                component._leaving(record)
            self._registry.detach(record, kind)

    def _edit_fields(self, record: Record, old: Part, new: Part) -> None:
        kind = self._thaw.current(new.kind)
        if kind not in record:  # play has taken it off
            return
        component, values = record[kind], {name: self._thaw.value(value) for name, value in new.edits(old).items()}
        if WHOLE in values:
            self._put_on(record, new.kind, new.component, new.frozen())
        elif not isinstance(component, Component):
            gone = old.values().keys() - new.values().keys()
            kept = {name: value for name, value in attributes(component).items() if name not in gone}
            for name in values.keys() & kept.keys() & old.values().keys():
                if old.links.get(name) == new.links.get(name) and name not in new.renewed:
                    _keep_unedited(values[name], kept[name], old.values()[name], new.values()[name])
            if is_value(component):  # others may share it
                component = copy.copy(component)
                self._registry.attach(record, kind, component)
            set_attributes(component, kept | values)
        else:
            if kind is Transform:
                values = _edited_pose(record, old.values(), new.values(), values)
            elif not _runs_entities(new):
                for name in [name for name in values if kind._fields[name].internal]:
                    live = getattr(component, name)  # what systems keep is merged only while play has not touched it
                    if old.frozen().get(name, live) != live:
                        del values[name]
                self._hooks.append((record, component, [name for name in values if not kind._fields[name].internal]))
            if kind is Parent:
                self._registry.link(record.entity, None)
            write_fields(component, values)
            self._touched[record.entity] = record

    def _settle(self) -> None:
        """Now that every entity is there, check the edited ones and let their components react."""
        records, orphans = self._registry.records, []
        for record in self._touched.values():
            orphan = Parent in record and record[Parent].entity not in records
            for component in () if orphan else record.values():
                if isinstance(component, Component) and component._has_hooks:
                    try:
                        component._check(record, record)
                    except ValueError as error:
                        raise _refusal(self._new.entities.get(record.entity), str(error)) from None
            if orphan:
                orphans.append(record.entity)
            elif Parent in record:
                self._registry.link(record.entity, record[Parent].entity)
        for entity in orphans:  # play has despawned the parent, which would have taken it along
            self._world.despawn(entity)
        with self._world.active():
            for record, component, names in self._hooks:
                if isinstance(component, Component) and component._record is record and self._can_react(component):
                    if names is None:
                        component._joined(record)
                    for name in names or ():
                        component._changed(name)

    def _undo_hooks(self, created: set[Entity]) -> None:
        """At time 0 a new entity is exactly as declared, though `setup` may have changed it after its hooks ran."""
        hooked = {record.entity for record, component, _ in self._hooks if getattr(component, "_has_hooks", False)}
        for entity in hooked & created & self._registry.records.keys():
            for part in self._new.entities[entity].parts.values():
                component = self._registry.records[entity].get(part.kind)
                if isinstance(component, Component):
                    state = part.frozen()
                    write_fields(component, {n: self._thaw.value(state[n]) for n in state if n in component._fields})

    def _can_react(self, component: Component) -> bool:
        """Hooks count on what a component refers to, which play may have despawned."""
        targets = [getattr(component, field.name) for field in component._references]
        return all(target is None or target in self._registry.records for target in targets)

    def _shelve(self, removed: list[Entity], old: Declaration) -> None:
        records, going = self._registry.records, set(removed)
        for entity in removed:
            family = [entity] if entity in records else []
            for member in family:
                followers = tuple(sorted(self._registry.children.get(member, set()) - going))
                components = [_shelved(kind, component) for kind, component in records[member].items()]
                self.shelf[member] = ShelvedEntity(
                    records[member].name, components, followers, old.entities.get(member)
                )
                family += followers
        for entity in removed:
            self._world.despawn(entity)

    def _unshelve(self, entity: Entity) -> Declared | None:
        """Bring an entity back, if a save removed it, and return how it was declared then."""
        shelved: ShelvedEntity | None = self.shelf.pop(entity, None)
        if shelved is None:
            return None
        record = self._registry.create(entity, None if shelved.name in self._registry.names else shelved.name)
        for component in shelved.components:
            self._put_on(record, *component)
        for follower in shelved.followers:
            self._unshelve(follower)
        return shelved.declared

    def _forget(self, key: Any) -> None:
        for follower in getattr(self.shelf.pop(key, None), "followers", ()):
            self._forget(follower)


def write_fields(component: Component, values: Mapping[str, Any]) -> None:
    """Set converted values on a component that is on an entity. Nothing is checked and no hook runs."""
    assert component._record is not None
    if component._table is None:
        component._values.update(values)
    else:
        for name, value in values.items():
            component._fields[name].store(component._table, component._row, value)
    component._record.world.touch(type(component))


def _keep_unedited(value: Any, live: Any, was: Any, now: Any) -> None:
    """A dataclass inside a component merges by field too: give the edited `value` what play made of the rest."""
    if is_record(value) and not is_value(value) and type(live) is type(value):
        before, after = summarised_fields(was, type(value)), summarised_fields(now, type(value))
        for name in before.keys() & after.keys() & attributes(live).keys():
            if before[name] == after[name]:
                setattr(value, name, getattr(live, name))
            else:
                _keep_unedited(getattr(value, name), getattr(live, name), before[name], after[name])


def _edited_pose(record: Record, was: dict[str, Any], now: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Position and scale merge by axis, but a pose that looks at a point makes sense only whole."""
    live, lift = record[Transform], _lift(record)
    if now["_aimed"] and not values.keys().isdisjoint(_POSE):
        values |= {name: now[name] for name in _POSE} | {"position": now["position"] + lift}
    elif "position" in values:
        values["position"] = _by_axis(live.position, was["position"], now["position"], lift)
    if "scale" in values:
        values["scale"] = _by_axis(live.scale, was["scale"], now["scale"], (0, 0, 0))
    return values


def _lift(record: Record) -> tuple[float, float, float]:
    return 0, record[Bounce].lift if Bounce in record else 0, 0


def _by_axis(live: Any, was: Any, now: Any, offset: Any) -> list[float]:
    return [live[axis] if was[axis] == now[axis] else now[axis] + offset[axis] for axis in range(3)]


def _runs_entities(part: Part) -> bool:
    """Whether a component's hooks spawned entities, as a model's do. Those are declared too, so hooks must not run."""
    return issubclass(part.kind, Component) and any(part.kind._fields[name].internal for name in part.links)


def _shelved(kind: type, component: Any) -> Shelved:
    freezer = Freezer()
    return Shelved(kind, component, {name: freezer.value(value) for name, value in fields_of(component).items()})


def _refusal(declared: Declared | None, problem: str) -> LevelError:
    file, line, _ = declared.site.places[0] if declared and declared.site.places else (None, None, 0)
    return LevelError(problem, Path(file) if file else None, line)
