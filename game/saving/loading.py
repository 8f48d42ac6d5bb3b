"""Loading a game: today's script, with the changes that a save holds."""

from __future__ import annotations

import copy
import random
from collections.abc import Mapping
from itertools import count
from typing import Any

from tain.components.motion import Bounce, Orbit
from tain.components.saving import Unsaved
from tain.components.transform import Transform
from tain.core import limits
from tain.core.clock import Clock
from tain.core.entity import Entity
from tain.core.fields import to_integer, to_number
from tain.core.record import Record
from tain.core.rewrite import Rewrite
from tain.core.schedule import Changes
from tain.core.schema import Component, record_of
from tain.core.state.forms import LIBRARY_FORMS, component_form
from tain.core.world import World
from tain.declared import poses
from tain.declared.declaration import Declaration, Site
from tain.declared.identity import match
from tain.declared.ids import IdPlan, as_planned
from tain.declared.outline import Outline, Sketch, outlines
from tain.saving.changes import unsaved
from tain.saving.document import typed
from tain.saving.levels import find_saved_level
from tain.saving.reader import LOST, Reader
from tain.saving.settings import Settings
from tain.saving.version_1 import pair_by_statement
from tain.saving.writer import fields_of
from tain.scripts.names import Names
from tain.scripts.running_level import RunningLevel, clear, declaration_of, level_of, names_of


class Loading:
    """One load: `start_level`, which may run a level's code, and then `apply`. The caller holds a snapshot."""

    def __init__(self, world: World, document: dict[str, Any]) -> None:
        self._world, self._document = world, document
        self._level = level_of(world)
        self._next_id, self._steps = _id(document["next_id"]), _id(document["steps"], low=0)
        self._entities = typed(document["entities"], list)
        limits.SAVE_ENTITIES.check(len(self._entities))
        if any(_id(each["id"]) >= self._next_id for each in self._entities):
            raise ValueError("an entity is past next_id")
        self._saved = _outlines(document["declared"])
        self._outlined = all(each[3] is not None for each in document["declared"]["entities"])
        self._path = None
        if document["level"] is not None:
            names = [each.name for each in self._saved.values() if each.name]
            statements = {each.site.text[-1] for each in self._saved.values() if each.site.text}
            self._path = find_saved_level(self._level, document["level"], names, statements)
        self._ids: dict[int, Entity] = {}  # where an entity cannot have the id that it was saved with
        self._kept: set[Entity] = set()
        self._settings = Settings(world)
        self._earlier = {
            (entity, kind): each for entity in world.entities() for kind, each in world.record(entity).items()
        }

    def start_level(self) -> None:
        """Make the world what the saved game's level declares today, with the ids that its entities had."""
        world, level = self._world, self._level
        if self._path is not None and not (level and level.path.resolve() == self._path.resolve()):
            plan = IdPlan((entity, each.name, each.site.text) for entity, each in self._saved.items())
            self._level = RunningLevel(world, self._path, level)
            self._level.begin((), plan, self._next_id, lambda run: self._pair(run.declaration, Names(run.program)))
            self._earlier = {}
            return
        self._kept, declaration = (
            unsaved(world),
            declaration_of(world),
        )
        pairs, left_alone = self._pair(declaration, names_of(world)), _unsaved(declaration)
        self._kept |= left_alone
        fresh = count(max([self._next_id, *(entity + 1 for entity in self._kept)]))
        self._ids = {pairs[entity]: entity for entity in self._kept & pairs.keys()}
        for entity in sorted(self._kept & {*self._saved, *(each["id"] for each in self._entities)} - self._ids.keys()):
            self._ids[entity] = Entity(next(fresh))
        self._next_id = next(fresh)
        wanted = {entity: self._today(saved) for entity, saved in pairs.items()} | {each: each for each in self._kept}
        if level is None:
            clear(world, self._kept)
        elif as_planned(declaration, wanted, self._next_id):
            level.start_again(self._kept)
        else:
            self._level = RunningLevel(world, level.path, level)
            self._level.begin(self._kept, IdPlan.repeating(declaration, wanted), self._next_id)

    def apply(self) -> list[str]:
        """Make the changes that play had made. Returns what had no home, in words."""
        world, document = self._world, self._document
        self._declaration = declaration_of(world)
        self._names, self._rewrite = names_of(world), Rewrite(world)
        reader = self._reader = Reader(world, self._names, document, self._today, self._declaration)
        going = self._make_room()
        changed = [(record, each) for each in self._entities if (record := self._record(each)) is not None]
        contents = [(record, each, self._components(record, each)) for record, each in changed]
        rest = {key: [reader(each) for each in typed(values, list)] for key, values in document["rest"].items()}
        reader.finish()
        for record, _, components in contents:
            self._put(record, components)
        for entity in filter(world.alive, sorted(self._kept)):
            self._rewrite.touch(world.record(entity))
        self._rewrite.settle()
        for entity in going:
            world.despawn(entity)
        self._follow_patches(changed)
        self._settings.keep(self._rewrite)
        self._rewrite.arrange(each and self._today(_id(each)) for each in typed(document["rows"], list))
        self._rewrite.count_from(max(self._next_id, max(self._declaration.entities, default=0) + 1))
        for component in self._settings.homeless:
            world.spawn(component)
        played, paused, scale, withheld = rest["clock"]
        withheld = withheld and tuple(event for event in withheld if event is not None)
        world.steps, world.clock = self._steps, Clock(to_number(played), withheld=withheld)
        world.paused, world.time_scale = paused, scale
        world.delivered, world.emitted = (
            [each for each in rest[key] if each is not LOST] for key in ("delivered", "emitted")
        )
        reader.fill(world.random, LIBRARY_FORMS[random.Random], reader.each(document["random"]))
        added = tuple((target, stage) for target, stage in rest["added"] if target is not None)
        world.resume_with(Changes(added, tuple(rest["removed"])), dict(rest["kept"]))
        return [
            *reader.lost,
            *(f"the state {name!r}" for name, _ in rest["kept"] if name not in world.features("keeper")),
        ]

    def _today(self, entity: int) -> Entity:
        return self._ids.get(entity) or Entity(entity)

    def _pair(self, declaration: Declaration, names: Names) -> dict[Entity, Entity]:
        """The saved id for each of today's declared entities that the save knows."""
        now = outlines(declaration, declaration.entities, names.name)
        if not self._outlined:
            return pair_by_statement(self._saved, now)
        today = {
            name: names.name(kind) if (kind := names.find(name)) else name
            for each in self._saved.values()
            for name in each.parts
        }
        self._saved = {
            e: each._replace(parts={today[name]: part for name, part in each.parts.items()})
            for e, each in self._saved.items()
        }
        return match(self._saved, now)

    def _make_room(self) -> list[Entity]:
        """Strip the entities that play had despawned, and list them. Play may have given their children to others."""
        world, known = self._world, set(map(self._today, self._saved))
        going = [self._today(_id(each)) for each in typed(self._document["despawned"], list)]
        if self._document["whole"]:  # only a named entity, with its children, can be told to be new
            named = [entity for entity, each in self._declaration.entities.items() if each.name and entity not in known]
            going += sorted(self._declaration.entities.keys() - known - set(world.family(named)))
        left_alone = self._kept | _unsaved(self._declaration)
        going = [entity for entity in going if entity not in left_alone]
        for record in [world.record(entity) for entity in going if world.alive(entity)]:
            self._rewrite.rename(record, None)
            for kind in list(record):
                self._rewrite.take_off(record, kind)
        return going

    def _record(self, saved: dict[str, Any]) -> Record | None:
        """A saved entity's record: None if a patch has removed it. It wins over a namesake that a patch has added."""
        entity, name = self._today(saved["id"]), saved["name"] and typed(saved["name"], str)
        if saved["id"] in self._saved and (self._world.alive(entity) or not self._document["whole"]):
            return self._world.find(entity)
        if self._world.alive(name) and self._world.entity(name) in self._declaration.entities.keys() | self._kept:
            self._world.despawn(name)
        return self._rewrite.create(entity, name)

    def _components(self, record: Record, saved: dict[str, Any]) -> dict[type, Any]:
        """All that an entity is to have, in order. Their values are filled in later."""
        declared, before = self._declaration.entities.get(record.entity), self._saved.get(saved["id"])
        components: dict[type, Any] = {}
        for entry in typed(saved["components"], list):
            kind = self._names.find(typed(entry["as"], str)) if "as" in entry else None
            if "value" in entry:
                guess = kind or self._reader.class_of(entry["value"])
                reusable = record.get(guess) if self._document["whole"] else None
                earlier = None if declared and guess in declared.parts else self._earlier.get((record.entity, guess))
                component = self._reader(entry["value"], reusable or self._if_free(earlier))
            elif declared is not None and kind in declared.parts and kind in record:
                component = copy.copy(record[kind]) if entry.get("anew") else record[kind]
                if "fields" in entry:
                    component = self._reader.edit(component, entry["fields"], fields_of(component) or {})
            else:
                component = LOST if kind or "fields" not in entry else self._reader.lose(f"a {entry['as']}")
            if component is None or type(component) in (list, tuple, str) or (kind or type(component)) in components:
                raise ValueError(f"entity {record.entity} has something that is not a component")
            if component is not LOST:
                components[kind or type(component)] = component
        if before is not None and self._outlined:  # what a patch has added
            components |= {
                k: each for k, each in record.items() if self._names.name(k) not in before.parts and k not in components
            }
        return components

    def _if_free(self, component: Any) -> Any:
        """A component that an entity had a moment ago, for the one that takes its place, so that it stays in hand."""
        form, is_declared = component_form(component), id(component) in self._declaration.held
        return component if form and form.named and not is_declared and not _is_attached(component) else None

    def _put(self, record: Record, components: Mapping[type, Any]) -> None:
        if list(map(id, record.values())) == list(map(id, components.values())):
            self._rewrite.touch(record)
            return
        for kind in list(record):
            self._rewrite.take_off(record, kind)
        for kind, component in components.items():
            self._rewrite.put(record, kind, component, moving=True)

    def _follow_patches(self, changed: list[tuple[Record, dict[str, Any]]]) -> None:
        """Two things that today's script has a say in, though play had changed them."""
        entities, world = self._declaration.entities, self._world
        now = outlines(self._declaration, entities, self._names.name) if self._outlined else {}
        placing = [self._names.name(kind) for kind in (Transform, Bounce, Orbit)]
        for record, saved in changed:
            unmoved = next((each["unmoved"] for each in saved["components"] if "unmoved" in each), None)
            if unmoved and Transform in record and Transform in entities[record.entity].parts:
                was, after = self._saved[saved["id"]].parts, now[record.entity].parts
                if any(was.get(name) != after.get(name) for name in placing):
                    poses.after_patch(record, entities[record.entity], unmoved)
        for saved_id, before in self._saved.items():  # a respawned namesake gets what a patch gave the declared one
            declared = entities.get(self._today(saved_id))
            if declared and self._outlined and world.alive(declared.name) and not world.alive(self._today(saved_id)):
                for kind, part in declared.parts.items():
                    if self._names.name(kind) not in before.parts and not world.has(declared.name or "", kind):
                        self._rewrite.put(world.record(declared.name or ""), kind, part.component, part.fields())
        self._rewrite.settle()


def _is_attached(component: object) -> bool:
    return isinstance(component, Component) and record_of(component) is not None


def _unsaved(declaration: Declaration) -> set[Entity]:
    """The declared entities that saves leave out."""
    found = {entity for entity, each in declaration.entities.items() if Unsaved in each.parts}
    return declaration.family(found) if found else found


def _id(value: Any, low: int = 1) -> int:
    if to_integer(typed(value, int), low=low) >= 1 << 31:
        raise ValueError(f"{value} is too large")
    return int(value)


def _outlines(written: dict[str, Any]) -> dict[Entity, Outline]:
    limits.SAVE_ENTITIES.check(len(written["entities"]))
    sites = [
        Site(tuple(typed(line, str) for line in text), (("", number, 0),))
        for number, text in enumerate(written["sites"])
    ]
    parts = [
        (
            typed(name, str),
            Sketch(frozenset(values.items()), tuple((field, tuple(map(Entity, ids))) for field, ids in links.items())),
        )
        for name, values, links in written["parts"]
    ]
    return {
        Entity(_id(entity)): Outline(
            name and typed(name, str), sites[site], dict(map(parts.__getitem__, numbers or ()))
        )
        for entity, name, site, numbers in written["entities"]
    }
