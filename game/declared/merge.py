"""The merge: applying the differences between two declarations to a running world, which keeps everything else."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.errors import LevelError
from tain.core.record import Record
from tain.core.rewrite import Rewrite, template_of, write_fields
from tain.core.schema import Component, schema_of, state_of
from tain.core.state.forms import MEMBER, Form, Parts, by_key, component_form, flat, form_of
from tain.core.world import World
from tain.declared import poses
from tain.declared.declaration import Declaration, Declared, DeclaredPart, Site
from tain.declared.difference import Difference
from tain.declared.placing import put_as_declared, refill


class Shelved(NamedTuple):
    """An entity that an edit took out of the world, with those spawned in play that went with it."""

    name: str | None
    components: tuple[tuple[type, Any], ...]
    followers: tuple[Entity, ...]
    declared: Declared | None  # what its state grew from, which after a rewind need not be the last declaration


Shelf = dict[Entity | tuple[Entity, type], Any]
"""What edits have removed, which snapshots keep: an entity as a `Shelved`, and a component with its `DeclaredPart`."""

_UNDECLARED = Declared(None, Site(), {})
_NEVER_PLAYED = Shelved(None, (), (), _UNDECLARED)


class Merge:
    """One merge. It may raise with the world half changed, so the caller holds a snapshot."""

    def __init__(self, world: World, old: Declaration, new: Declaration, shelf: Shelf) -> None:
        self._world, self._old, self._new, self._shelf = world, old, new, shelf
        self._rewrite = Rewrite(world)
        self._current: Callable[[type], type] = cache(world.successors.current)
        self._difference = Difference(old, new, world.successors)
        self._merged: set[int] = set()

    def apply(self) -> None:
        """Bring the world, which the old declaration describes, up to date."""
        world, old, new = self._world, self._old, self._new
        self._merge_nested()
        removed = [entity for entity in old.entities if entity not in new.entities and world.find(entity) is not None]
        renamed = [each for each, was in old.entities.items() if was.name != new.entities.get(each, was).name]
        for record in map(world.find, removed + renamed):  # first, since another entity may be taking the name
            if record is not None:
                self._rewrite.rename(record, None)
        for entity, declared in new.entities.items():
            before = old.entities.get(entity) or self._bring_in(entity)
            if (record := self._live_record(entity, declared)) is not None:
                self._edit(record, before, declared)
        self._rewrite.settle(lambda entity, problem: _refusal(new.entities.get(entity), problem))
        self._shelve(removed)
        self._tidy_shelf()
        self._rewrite.count_from(max(world.next_id, max([0, *new.entities, *new.retired]) + 1))

    def _bring_in(self, entity: Entity) -> Declared:
        """Add an entity that is new, or declared again, and return what its state grew from."""
        retired = self._old.retired.get(entity)
        if retired is None:
            self._shelf[entity] = _NEVER_PLAYED
        return self._unshelve(entity) or retired or _UNDECLARED

    def _live_record(self, entity: Entity, declared: Declared) -> Record | None:
        """An entity's record; if play has despawned it, that of a namesake that play has made."""
        record = self._world.find(entity)
        if record is not None or declared.name is None:
            return record
        namesake = self._world.find(declared.name)
        return None if namesake is None or namesake.entity in self._new.entities else namesake

    def _tidy_shelf(self) -> None:
        old, new = self._old, self._new
        for entity in new.retired.keys() - old.retired.keys() - old.entities.keys():
            self._shelf[entity] = _NEVER_PLAYED  # it came and went after a rewind's moment
        for key in list(self._shelf):
            entity = key[0] if isinstance(key, tuple) else key
            if entity in old.retired and entity not in new.entities and entity not in new.retired:
                self._forget(key)

    def _merge_nested(self) -> None:
        """What lies inside components takes its edits in place, so all that share it, or captured it, see them."""
        new, difference = self._new, self._difference
        components = {
            id(part.component) for part in (*new.parts(), *new.dropped()) if part.columns or part.state is not None
        }
        nested = new.nested(new.parts())
        refill([held for key, held in nested.items() if key not in difference.before and key not in components])
        for key in difference.dirty & new.held.keys() - components:
            value, form, parts = new.held[key]
            if form.named:
                self._edit_object(value, by_key(difference.before[key][2]), by_key(parts))
            elif key in difference.edited:
                refill([(value, form, self._merged_entries(value, form, parts) if form.keyed else parts)])

    def _merged_entries(self, live: Any, form: Form, parts: Parts) -> Parts:
        """A dict merges by key, as a record does by field."""
        difference = self._difference
        was, now = difference.entries(form, difference.before[id(live)][2]), by_key(parts[form.head :])
        if len(live) == len(was) and not difference.keys(was, live):  # untouched, so it takes the new order too
            return parts
        staying = {key: value for key, value in live.items() if key in now or key not in was}
        return [*parts[: form.head], *flat(staying | {key: now[key] for key in difference.keys(was, now)})]

    def _edit(self, record: Record, before: Declared, after: Declared) -> None:
        if after.name != record.name:
            self._rename(record, after)
        old_parts = {self._current(kind): part for kind, part in before.parts.items()}
        for kind in [kind for kind in old_parts if kind not in after.parts and kind in record]:
            self._shelf[record.entity, kind] = record[kind], old_parts[kind]
            self._rewrite.take_off(record, kind, react=not _owns_entities(old_parts[kind]))
            poses.after_removing(record, kind, after)
        hooks_have_run = before is _UNDECLARED and self._world.steps == 0  # in `setup`
        for kind, part in after.parts.items():
            old = old_parts.get(kind) or self._add_part(record, kind, part, hooks_have_run)
            if old is not None and kind in record:
                if not self._difference.plainly_same(old, part):
                    self._edit_part(record, kind, old, part)
                if old.template is not part.template:
                    self._edit_template(record[kind], old, part)

    def _rename(self, record: Record, declared: Declared) -> None:
        if self._world.alive(declared.name):
            problem = f"play has spawned an entity named {declared.name!r}. Choose another name, or restart"
            raise _refusal(declared, problem)
        self._rewrite.rename(record, declared.name)

    def _add_part(self, record: Record, kind: type, part: DeclaredPart, hooks_have_run: bool) -> DeclaredPart | None:
        """Put on a component. One that an edit had taken off returns as it was, and this gives its old part."""
        shelved, old = self._shelf.pop((record.entity, kind), (None, None))
        if old is not None:
            self._rewrite.put(record, kind, shelved)
        else:
            refill([self._new.held[id(part.component)]] if id(part.component) in self._new.held else [])
            put_as_declared(self._rewrite, record, kind, part)
        if not (hooks_have_run or _owns_entities(part)):
            self._rewrite.react(record, record[kind])
        return cast("DeclaredPart | None", old)

    def _edit_part(self, record: Record, kind: type, old: DeclaredPart, new: DeclaredPart) -> None:
        live, was, now = record[kind], old.fields(), new.fields()
        if was is None or now is None:
            if (merged := self._value(live, old.component, new.component)) is not live:
                self._rewrite.exchange(record, kind, merged)
        elif not isinstance(live, Component):
            self._edit_object(live, was, now)
        elif values := self._edits(type(live), state_of(live), was, now):
            if kind is Transform:
                values = poses.edited(record, was, now, values)
            elif not _owns_entities(new):
                schema = schema_of(type(live))
                values = {name: each for name, each in values.items() if not self._is_systems_work(live, name, was)}
                self._rewrite.react(record, live, [name for name in values if not schema[name].internal])
            self._rewrite.write(live, values)

    def _is_systems_work(self, live: Component, name: str, was: Mapping[str, Any]) -> bool:
        """What systems keep in a field is merged only while play has not touched it."""
        internal = schema_of(type(live))[name].internal
        return internal and name in was and not self._difference.same(was[name], getattr(live, name))

    def _edit_template(self, live: object, old: DeclaredPart, new: DeclaredPart) -> None:
        """What later spawns of a kept component get is edited by field too."""
        given = template_of(live)
        if old.template is None or new.template is None:
            self._rewrite.set_template(live, new.template)
        elif given is not None and isinstance(live, Component):
            defaults = {name: field.default for name, field in schema_of(type(live)).items()}
            was = defaults | dict(self._difference.renamed(type(live), old.template))
            now = defaults | new.template
            edits = {name: now[name] for name in self._difference.fields(type(live), was, now)}
            self._rewrite.set_template(live, given | edits if edits else given)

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
        edited_in_place = (same and id(live) in self._new.held) or id(live) in self._merged
        if edited_in_place or not difference.differs(old, new):
            return live
        one_class = type(live) is type(new) is self._current(type(old))
        if form is None or not form.named or form is MEMBER or not one_class:
            return new
        if form.fill is None:
            return self._edit_object(live, by_key(form.parts(old)), by_key(form.parts(new)))
        if not same:
            return new
        self._merged.add(id(live))
        return self._edit_object(live, by_key(difference.before[id(new)][2]), by_key(self._new.held[id(new)][2]))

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


def _owns_entities(part: DeclaredPart) -> bool:
    """Whether a component's hooks spawned entities, as a model's do. Those are declared too, so hooks must not run."""
    if not isinstance(part.component, Component) or part.numbers() is not None:
        return False
    schema, values = schema_of(type(part.component)), (part.fields() or {}).items()
    internal = (value for name, value in values if name in schema and schema[name].internal)
    return any(type(value) is tuple and Entity in map(type, value) for value in internal)


def _refusal(declared: Declared | None, problem: str) -> LevelError:
    file, line, _ = declared.site.places[0] if declared and declared.site.places else (None, None, 0)
    return LevelError(problem, Path(file) if file else None, line)
