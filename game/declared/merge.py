"""The merge: applying the differences between two declarations to a running world, which keeps everything else."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.errors import LevelError
from tain.core.record import Record
from tain.core.rewrite import Rewrite, write_fields
from tain.core.schema import Component, schema_of, state_of
from tain.core.state.forms import MEMBER, by_key, component_form, flat, form_of
from tain.core.world import World
from tain.declared import poses
from tain.declared.declaration import Declaration, Declared, Held, Part, Site
from tain.declared.difference import Difference


class Shelved(NamedTuple):
    """An entity that an edit took out of the world, with those spawned in play that went with it."""

    name: str | None
    components: tuple[tuple[type, Any], ...]
    followers: tuple[Entity, ...]
    declared: Declared | None  # what its state grew from, which after a rewind need not be the last declaration


Shelf = dict[Entity | tuple[Entity, type], Any]
"""What edits have removed, which snapshots keep: an entity as a `Shelved`, and a component with its `Part`."""

_UNDECLARED = Declared(None, Site(), {})


def place(world: World, declaration: Declaration, leave: Collection[Entity] = ()) -> None:
    """Add a declaration's entities to a world just as they were declared, but for those in `leave`."""
    rewrite, entities = Rewrite(world), [each for each in declaration.entities.items() if each[0] not in leave]
    _refill(declaration.nested(part for _, declared in entities for part in declared.parts.values()).values())
    for entity, declared in entities:
        if declared.name is not None and world.alive(declared.name):
            world.despawn(declared.name)
        record = rewrite.create(entity, declared.name)
        for kind, part in declared.parts.items():
            rewrite.put(record, kind, part.component, part.fields())
    rewrite.settle()


def _refill(objects: Collection[Held]) -> None:
    for value, form, parts in sorted(objects, key=lambda held: held[1].turn):
        assert form.fill is not None
        form.fill(value, parts)


class Merge:
    """One merge. It may raise with the world half changed, so the caller holds a snapshot."""

    def __init__(self, world: World, old: Declaration, new: Declaration, shelf: Shelf) -> None:
        self._world, self._old, self._new, self._shelf = world, old, new, shelf
        self._rewrite, self._current = Rewrite(world), world.successors.current
        self._difference = Difference(old, new, world.successors)
        self._merged: set[int] = set()

    def apply(self) -> None:
        """Bring the world, which the old declaration describes, up to date."""
        world, old, new = self._world, self._old, self._new
        self._merge_nested()
        removed = [entity for entity in old.entities if entity not in new.entities and world.find(entity) is not None]
        names = [each for each, was in old.entities.items() if was.name != new.entities.get(each, was).name]
        for record in map(world.find, removed + names):  # first, since another entity may be taking the name
            if record is not None:
                self._rewrite.rename(record, None)
        for entity, declared in new.entities.items():
            before = old.entities.get(entity) or old.retired.get(entity)
            if before is None:
                self._shelf[entity] = Shelved(None, (), (), _UNDECLARED)
            before = self._unshelve(entity) or before if entity not in old.entities else before
            record = world.find(entity)
            if record is None and declared.name is not None:  # play has despawned it, and may have made another
                record = world.find(declared.name)
                record = None if record is None or record.entity in new.entities else record
            if record is not None and before is not None:
                self._edit(record, before, declared)
        self._rewrite.settle(lambda entity, problem: _refusal(new.entities.get(entity), problem))
        self._shelve(removed)
        for entity in new.retired.keys() - old.retired.keys() - old.entities.keys():
            self._shelf[entity] = Shelved(None, (), (), _UNDECLARED)  # it came and went after a rewind's moment
        for key in list(self._shelf):
            entity = key[0] if isinstance(key, tuple) else key
            if entity in old.retired and entity not in new.entities and entity not in new.retired:
                self._forget(key)
        self._rewrite.count_from(max(world.next_id, max([0, *new.entities, *new.retired]) + 1))

    def _merge_nested(self) -> None:
        """What lies inside components takes its edits in place, so all that share it, or captured it, see them."""
        new, difference = self._new, self._difference
        components = {
            id(part.component) for part in (*new.parts(), *new.dropped()) if part.columns or part.state is not None
        }
        nested = new.nested(new.parts())
        _refill([held for key, held in nested.items() if key not in difference.before and key not in components])
        for key in difference.dirty & new.held.keys() - components:
            value, form, parts = new.held[key]
            if form.named:
                self._edit_object(value, by_key(difference.before[key][2]), by_key(parts))
            elif key in difference.edited:
                _refill([new.held[key]])

    def _edit(self, record: Record, before: Declared, after: Declared) -> None:
        if after.name != record.name:
            if self._world.alive(after.name):
                raise _refusal(
                    after, f"play has spawned an entity named {after.name!r}. Choose another name, or restart"
                )
            self._rewrite.rename(record, after.name)
        old_parts = {self._current(kind): part for kind, part in before.parts.items()}
        for kind in [kind for kind in old_parts if kind not in after.parts and kind in record]:
            self._shelf[record.entity, kind] = record[kind], old_parts[kind]
            self._rewrite.take_off(record, kind, react=not _owns_entities(old_parts[kind]))
            poses.after_removing(record, kind, after)
        for kind, part in after.parts.items():
            old = old_parts.get(kind)
            if old is None:
                component, old = self._shelf.pop((record.entity, kind), (part.component, None))
                if old is None:
                    _refill([self._new.held[id(component)]] if id(component) in self._new.held else [])
                component = self._rewrite.put(record, kind, component, None if old else part.fields())
                as_declared = before is _UNDECLARED and self._world.steps == 0  # its hooks have run in `setup`
                if not (_owns_entities(part) or as_declared):
                    self._rewrite.react(record, component)
            if old is not None and kind in record and not self._difference.same_numbers(old, part):
                self._edit_part(record, kind, old, part)

    def _edit_part(self, record: Record, kind: type, old: Part, new: Part) -> None:
        live, was, now = record[kind], old.fields(), new.fields()
        if was is None or now is None:
            if (merged := self._value(live, old.component, new.component)) is not live:
                self._rewrite.put(record, kind, merged)
        elif not isinstance(live, Component):
            self._edit_object(live, was, now)
        elif values := self._edits(type(live), state_of(live), was, now):
            schema = schema_of(type(live))
            if kind is Transform:
                values = poses.edited(record, was, now, values)
            elif not _owns_entities(new):  # what systems keep is merged only while play has not touched it
                played = {
                    name for name in values if name in was and not self._difference.same(was[name], getattr(live, name))
                }
                values = {name: each for name, each in values.items() if not (schema[name].internal and name in played)}
                self._rewrite.react(record, live, [name for name in values if not schema[name].internal])
            self._rewrite.write(live, values)

    def _edit_object(self, live: Any, was: Mapping[str, Any], now: Mapping[str, Any]) -> Any:
        """Give a record the edits of its fields. One that cannot change is made anew."""
        form, kind = component_form(live), type(live)
        assert form is not None
        values = state_of(live) if isinstance(live, Component) else by_key(form.parts(live))
        edits, gone = self._edits(kind, values, was, now), self._difference.renamed(kind, was).keys() - now.keys()
        parts = flat({name: value for name, value in values.items() if name not in gone} | edits)
        if isinstance(live, Component):
            write_fields(live, edits)
        elif form.fill:
            form.fill(live, parts)
        elif edits:
            return form.make(kind, parts)
        return live

    def _edits(
        self, kind: type, live: Mapping[str, Any], was: Mapping[str, Any], now: Mapping[str, Any]
    ) -> dict[str, Any]:
        names, was = self._difference.fields(kind, was, now), self._difference.renamed(kind, was)
        return {n: self._value(live[n], was[n], now[n]) if n in live and n in was else now[n] for n in names}

    def _value(self, live: Any, old: Any, new: Any) -> Any:
        """What takes the place of a live value. Records merge by field, even one that play has replaced."""
        difference, form = self._difference, form_of(type(new))
        same = difference.same(old, new)
        if not difference.differs(old, new) or (same and id(live) in self._new.held) or id(live) in self._merged:
            return live
        by_field = form and form.named and form is not MEMBER and type(live) is type(new) is self._current(type(old))
        if form is None or not by_field or (form.fill and not same):
            return new
        self._merged |= {id(live)} if form.fill else set()
        was = difference.before[id(new)][2] if form.fill else form.parts(old)
        now = self._new.held[id(new)][2] if form.fill else form.parts(new)
        return self._edit_object(live, by_key(was), by_key(now))

    def _shelve(self, removed: list[Entity]) -> None:
        world, going = self._world, set(removed)
        for entity in removed:
            family = [entity] if world.find(entity) is not None else []
            for member in family:
                record = world.record(member)
                followers = tuple(child for child in world.children(member) if child not in going)
                self._shelf[member] = Shelved(
                    record.name, tuple(record.items()), followers, self._old.entities.get(member)
                )
                family += followers
        for entity in removed:
            world.despawn(entity)

    def _unshelve(self, entity: Entity) -> Declared | None:
        """Bring an entity back, if an edit removed it, and return how it was declared then."""
        shelved: Shelved | None = self._shelf.pop(entity, None)
        if shelved is None:
            return None
        record = self._rewrite.create(entity, None if self._world.alive(shelved.name) else shelved.name)
        for kind, component in shelved.components:
            self._rewrite.put(record, kind, component)
        for follower in shelved.followers:
            self._unshelve(follower)
        return shelved.declared

    def _forget(self, key: Any) -> None:
        for follower in getattr(self._shelf.pop(key, None), "followers", ()):
            self._forget(follower)


def _owns_entities(part: Part) -> bool:
    """Whether a component's hooks spawned entities, as a model's do. Those are declared too, so hooks must not run."""
    if not isinstance(part.component, Component) or part.numbers() is not None:
        return False
    schema, values = schema_of(type(part.component)), (part.fields() or {}).items()
    internal = (value for name, value in values if name in schema and schema[name].internal)
    return any(type(value) is tuple and Entity in map(type, value) for value in internal)


def _refusal(declared: Declared | None, problem: str) -> LevelError:
    file, line, _ = declared.site.places[0] if declared and declared.site.places else (None, None, 0)
    return LevelError(problem, Path(file) if file else None, line)
