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
from tain.core.fields import to_number
from tain.core.record import Record
from tain.core.rewrite import Rewrite
from tain.core.schedule import SystemChanges
from tain.core.schema import Component, record_of
from tain.core.state.forms import LIBRARY_FORMS, component_form
from tain.core.world import World
from tain.declared import poses
from tain.declared.declaration import Declaration, DeclaredPart
from tain.declared.identity import match
from tain.declared.ids import IdPlan, as_planned
from tain.declared.outline import outlines
from tain.saving.changes import unsaved
from tain.saving.document import counted, typed
from tain.saving.levels import find_saved_level
from tain.saving.outlines import read_outlines, written_outlines
from tain.saving.reader import LOST, Reader
from tain.saving.settings import PersonalSettings
from tain.saving.soundness import check_sound
from tain.saving.version_1 import pair_by_statement
from tain.saving.writer import fields_of
from tain.scripts.names import Names
from tain.scripts.running_level import RunningLevel, clear, declaration_of, level_of, names_of


class Loading:
    """One load: `start_level`, which may run a level's code, and then `apply`. The caller holds a snapshot."""

    def __init__(self, world: World, document: dict[str, Any]) -> None:
        self._world, self._document = world, document
        self._level = level_of(world)
        self._next_id, self._steps = counted(document["next_id"]), counted(document["steps"], low=0)
        self._entities = typed(document["entities"], list)
        limits.SAVE_ENTITIES.check(len(self._entities))
        if any(counted(each["id"]) >= self._next_id for each in self._entities):
            raise ValueError("an entity is past next_id")
        self._saved = read_outlines(document["declared"])
        self._outlined = all(each[3] is not None for each in document["declared"]["entities"])
        self._path = None
        if document["level"] is not None:
            names = [each.name for each in self._saved.values() if each.name]
            statements = {each.site.text[-1] for each in self._saved.values() if each.site.text}
            self._path = find_saved_level(self._level, document["level"], names, statements)
        self._ids: dict[int, Entity] = {}  # where an entity cannot have the id that it was saved with
        self._kept: set[Entity] = set()
        self._settings = PersonalSettings(world)
        self._earlier = {each["id"]: dict(world.find(each["id"]) or {}) for each in self._entities}
        self._is_patched = True

    def start_level(self) -> None:
        """Make the world what the saved game's level declares today, with the ids that its entities had."""
        world, level = self._world, self._level
        if self._path is not None and not (level and level.path.resolve() == self._path.resolve()):
            plan = IdPlan((entity, each.name, each.site.text) for entity, each in self._saved.items())
            other = RunningLevel(world, self._path, level)
            other.begin((), plan, self._next_id, lambda run: self._pair(run.declaration, Names(run.program)))
            self._earlier = {}
            return
        declaration = declaration_of(world)
        pairs = self._pair(declaration, names_of(world))
        self._kept = unsaved(world) | _unsaved(declaration)
        self._avoid_kept_ids(pairs)
        wanted = {entity: self._today(saved) for entity, saved in pairs.items()} | {each: each for each in self._kept}
        if level is None:
            clear(world, self._kept)
        elif as_planned(declaration, wanted, self._next_id):
            level.start_again(self._kept)
        else:
            plan = IdPlan.repeating(declaration, wanted)
            RunningLevel(world, level.path, level).begin(self._kept, plan, self._next_id)

    def apply(self) -> list[str]:
        """Make the changes that play had made. Returns what had no home, in words."""
        world, document = self._world, self._document
        self._declaration = declaration_of(world)
        self._names, self._rewrite = names_of(world), Rewrite(world)
        reader = self._reader = Reader(world, self._names, document, self._today, self._declaration)
        going = self._make_room()
        changed = [(record, each) for each in self._entities if (record := self._record(each)) is not None]
        # A namesake may have pushed out one that came before it.
        changed = [(record, each) for record, each in changed if world.find(record.entity) is record]
        contents = [(record, self._components(record, each)) for record, each in changed]
        rest = {key: reader.each(typed(values, list)) for key, values in document["rest"].items()}
        reader.finish()
        for record, components in contents:
            self._put(record, components)
        for entity in filter(world.alive, sorted(self._kept)):
            self._rewrite.touch(world.record(entity))
        self._rewrite.settle()
        for entity in going:
            world.despawn(entity)
        if self._is_patched and self._outlined:
            self._follow_moves(changed)
            self._equip_namesakes()
            self._rewrite.settle()
        self._settings.keep(self._rewrite)
        self._rewrite.arrange(each and self._today(counted(each)) for each in typed(document["rows"], list))
        self._rewrite.count_from(max(self._next_id, max(self._declaration.entities, default=0) + 1))
        for component in self._settings.homeless:
            world.spawn(component)
        check_sound(world)
        self._resume(rest)
        return list(reader.lost)

    def _resume(self, rest: Mapping[str, Any]) -> None:
        """Put back all that is not an entity's."""
        world, reader = self._world, self._reader
        played, paused, scale, withheld = rest["clock"]
        withheld = withheld and tuple(event for event in withheld if event is not None)
        world.steps, world.clock = self._steps, Clock(to_number(played), withheld=withheld)
        world.paused, world.time_scale = paused, scale
        world.delivered = [event for event in rest["delivered"] if event is not LOST]
        world.emitted = [event for event in rest["emitted"] if event is not LOST]
        reader.fill(world.random, LIBRARY_FORMS[random.Random], reader.each(self._document["random"]))
        added = tuple((target, stage) for target, stage in rest["added"] if target is not None)
        world.resume_with(SystemChanges(added, tuple(rest["removed"])), dict(rest["kept"]))
        for name, _ in rest["kept"]:
            if name not in world.features("keeper"):
                reader.lose(f"the state {name!r}")

    def _today(self, entity: int) -> Entity:
        return self._ids.get(entity) or Entity(entity)

    def _avoid_kept_ids(self, pairs: Mapping[Entity, Entity]) -> None:
        """Entities that the load leaves alone keep their ids, so saved ones that had those get others."""
        fresh = count(max([self._next_id, *(entity + 1 for entity in self._kept)]))
        self._ids = {pairs[entity]: entity for entity in self._kept & pairs.keys()}
        in_save = {*self._saved, *(each["id"] for each in self._entities)}
        for entity in sorted((self._kept & in_save) - self._ids.keys()):
            self._ids[entity] = Entity(next(fresh))
        self._next_id = next(fresh)

    def _pair(self, declaration: Declaration, names: Names) -> dict[Entity, Entity]:
        """The saved id for each of today's declared entities that the save knows."""
        self._is_patched = written_outlines(declaration, names) != self._document["declared"]
        if not self._is_patched:
            return {entity: entity for entity in declaration.entities}
        now = outlines(declaration, declaration.entities, names.name)
        if not self._outlined:
            return pair_by_statement(self._saved, now)
        saved_names = {name for each in self._saved.values() for name in each.parts}
        today = {name: names.name(kind) if (kind := names.find(name)) else name for name in saved_names}
        for entity, outline in self._saved.items():
            self._saved[entity] = outline._replace(parts={today[name]: part for name, part in outline.parts.items()})
        return match(self._saved, now)

    def _make_room(self) -> list[Entity]:
        """Strip the entities that play had despawned, and list them. Play may have given their children to others."""
        world, known = self._world, set(map(self._today, self._saved))
        going = [self._today(counted(each)) for each in typed(self._document["despawned"], list)]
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
        parts, components = declared.parts if declared else {}, dict[type, Any]()
        for entry in typed(saved["components"], list):
            kind = self._names.find(typed(entry["as"], str)) if "as" in entry else None
            read = self._written_whole if "value" in entry else self._as_changed
            if (component := read(record, parts, kind, entry)) is LOST:
                continue
            kind = kind or type(component)
            if component is None or type(component) in (list, tuple, str) or kind in components:
                raise ValueError(f"entity {record.entity} has something that is not a component")
            components[kind] = component
            if isinstance(component, Component):
                self._rewrite.set_template(component, self._template(type(component), parts.get(kind), entry))
        if before is not None and self._outlined:
            patched_in = [kind for kind in record if self._names.name(kind) not in before.parts]
            components |= {kind: record[kind] for kind in patched_in if kind not in components}
        return components

    def _written_whole(
        self, record: Record, parts: Mapping[type, DeclaredPart], alias: Any, entry: dict[str, Any]
    ) -> Any:
        kind = alias or self._reader.class_of(entry["value"])
        declared = record.get(kind) if self._document["whole"] else None
        earlier = None if kind in parts else self._earlier.get(record.entity, {}).get(kind)
        return self._reader(entry["value"], self._if_free(earlier) if declared is None else declared)

    def _as_changed(self, record: Record, parts: Mapping[type, DeclaredPart], kind: Any, entry: dict[str, Any]) -> Any:
        if kind not in parts or kind not in record:  # a patch has taken it off the entity, or removed its class
            return LOST if kind or "fields" not in entry else self._reader.lose(f"a {entry['as']}")
        component = copy.copy(record[kind]) if entry.get("anew") else record[kind]
        if "fields" not in entry:
            return component
        return self._reader.edit(component, entry["fields"], fields_of(component) or {})

    def _template(self, kind: type, declared: DeclaredPart | None, entry: dict[str, Any]) -> dict[str, Any] | None:
        if "template" in entry:
            return None if entry["template"] is None else self._reader.template(kind, entry["template"])
        return declared.template if declared and "value" not in entry else None

    def _if_free(self, component: Any) -> Any:
        """A component that an entity had a moment ago, for the one that takes its place, so that it stays in hand."""
        form, is_declared = component_form(component), id(component) in self._declaration.held
        return component if form and form.named and not is_declared and not _is_attached(component) else None

    def _put(self, record: Record, components: Mapping[type, Any]) -> None:
        self._rewrite.touch(record)
        if list(map(id, record.values())) == list(map(id, components.values())):
            return
        for kind in list(record):
            self._rewrite.take_off(record, kind)
        for kind, component in components.items():
            self._rewrite.put(record, kind, component, moving=True)

    def _follow_moves(self, changed: list[tuple[Record, dict[str, Any]]]) -> None:
        """A patch moves an entity along the axes that play had left alone."""
        entities = self._declaration.entities
        placing = [self._names.name(kind) for kind in (Transform, Bounce, Orbit)]
        for record, saved in changed:
            unmoved = next((each["unmoved"] for each in saved["components"] if "unmoved" in each), None)
            if unmoved and Transform in record and Transform in entities[record.entity].parts:
                declared = {record.entity: entities[record.entity]}
                was = self._saved[saved["id"]].parts
                now = outlines(self._declaration, declared, self._names.name)[record.entity].parts
                if any(was.get(name) != now.get(name) for name in placing):
                    poses.after_patch(record, entities[record.entity], unmoved)

    def _equip_namesakes(self) -> None:
        """An entity that play has spawned in place of a declared one gets the components that a patch gave that."""
        world = self._world
        for saved_id, before in self._saved.items():
            entity = self._today(saved_id)
            declared = self._declaration.entities.get(entity)
            if declared and declared.name and world.alive(declared.name) and not world.alive(entity):
                namesake = world.record(declared.name)
                for kind, part in declared.parts.items():
                    if self._names.name(kind) not in before.parts and kind not in namesake:
                        self._rewrite.put(namesake, kind, part.component, part.fields())


def _is_attached(component: object) -> bool:
    return isinstance(component, Component) and record_of(component) is not None


def _unsaved(declaration: Declaration) -> set[Entity]:
    """The declared entities that saves leave out."""
    found = {entity for entity, each in declaration.entities.items() if Unsaved in each.parts}
    return declaration.family(found) if found else found
