"""A game as a save holds it: an outline of what its script declared, and what play has changed since."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from types import FunctionType
from typing import Any

from tain.components.model import Model
from tain.components.saving import Unsaved
from tain.components.transform import Transform
from tain.core import limits
from tain.core.entity import Entity
from tain.core.immutable import Immutable
from tain.core.schema import Component, schema_of
from tain.core.state.forms import LIBRARY_FORMS, form_of
from tain.core.world import World
from tain.declared import poses
from tain.declared.declaration import Declaration, DeclaredPart
from tain.declared.difference import Difference
from tain.saving.levels import level_name
from tain.saving.outlines import written_outlines
from tain.saving.views import views_among
from tain.saving.writer import Writer, fields_of, is_code
from tain.scripts.running_level import declaration_of, level_of, names_of


def unsaved(world: World) -> set[Entity]:
    """The entities that saves leave out."""
    return set(world.family(map(Entity, world.having(Unsaved))))


def document_of(world: World) -> dict[str, Any]:
    """The body of a save. Raises `SaveError`, naming the field, for what cannot be kept."""
    limits.SAVE_ENTITIES.check(len(world.entities()))
    return _Saving(world).document()


class _Saving:
    def __init__(self, world: World) -> None:
        self._world, self._level, self._names = world, level_of(world), names_of(world)
        self._snapshot, self._left_out = world.snapshot(), unsaved(world)
        self._declaration = declaration = declaration_of(world)
        self._now = Declaration(self._snapshot, constants=declaration.constants)
        self._difference = Difference(declaration, self._now, world.successors, partial(_is_doubtful, world))
        # A script that declares something else on each run does not make anything again.
        sources = self._level.program.sources.values() if self._level else ()
        self._whole = any(source.unseeded for source in sources)
        self._writer = Writer(world, self._names, *(() if self._whole else (declaration, self._difference)))
        self._writer.views = views_among(held[0] for held in self._now.held.values())

    def document(self) -> dict[str, Any]:
        world, writer, now = self._world, self._writer, self._now
        models = (model for entity, (model,) in world.query(Model) if entity not in self._left_out)
        for path in dict.fromkeys(model.path for model in models):
            writer.expect(path)
        return writer.tables | {
            "level": self._level and level_name(self._level),
            "steps": world.steps,
            "next_id": world.next_id,
            "random": list(map(writer.value, LIBRARY_FORMS[random.Random].parts(world.random))),
            "whole": self._whole,
            "declared": written_outlines(self._declaration, self._names),
            "despawned": [int(each) for each in self._declaration.entities if each not in now.entities],
            "entities": list(self._entities()),
            "rows": [0 if each in self._left_out else int(each) for each in now.rows],
            "rest": self._rest(),
        }

    def _rest(self) -> dict[str, Any]:
        world, writer = self._world, self._writer
        rest: dict[str, Any] = {"added": [], "removed": world.played.removed, "kept": []}
        for key, values in (("delivered", world.delivered), ("emitted", world.emitted), ("clock", world.clock)):
            with writer.writing("an event"):
                rest[key] = list(map(writer.value, values))
        for target, stage in world.played.added:
            with writer.writing("a system that play added"):
                if not isinstance(target, FunctionType) and type(target) not in LIBRARY_FORMS:
                    writer.value(type(target))  # it must be there to run, as soon as the game is loaded
                rest["added"].append([writer.value(target), stage])
        for name, value in self._snapshot.rest.kept:
            if world.features("keeper")[name].rebuild is None:
                with writer.writing(f"the state {name!r}"):
                    rest["kept"].append([name, writer.value(value)])
        return rest

    def _entities(self) -> Iterator[dict[str, Any]]:
        """Each entity that play has made or changed."""
        for entity, live in self._now.entities.items():
            declared = None if self._whole else self._declaration.entities.get(entity)
            parts = declared.parts if declared else {}
            if entity in self._left_out:
                continue
            with self._writer.writing(repr(live.name) if live.name else f"entity {entity}"):
                entries = {kind: self._component(kind, parts.get(kind), part) for kind, part in live.parts.items()}
            if declared and list(parts) == list(entries) and not any(entries.values()):
                continue
            if declared and "position" in entries.get(Transform, {}).get("fields", ()):
                entries[Transform]["unmoved"] = poses.unmoved_axes(self._world.record(entity), declared)
            for kind, entry in entries.items():
                if "value" not in entry or kind is not type(live.parts[kind].component):
                    entry["as"] = self._names.name(kind)
            yield {"id": int(entity), "name": live.name, "components": list(entries.values())}

    def _component(self, kind: type, was: DeclaredPart | None, now: DeclaredPart) -> dict[str, Any]:
        """Its changes, which may be none, or else its whole "value"."""
        entry = self._changes(was, now) if was else None
        declared_template = was.template if was and entry is not None else None
        if entry is None:
            entry = {"value": self._writer.component(now.component)}
        if not self._same_template(declared_template, now):
            entry["template"] = now.template and self._writer.fields(kind, now.template)
        return entry

    def _changes(self, was: DeclaredPart, now: DeclaredPart) -> dict[str, Any] | None:
        """The fields of a declared component that play has changed; None if it must be written as a value."""
        component, kind, difference = now.component, type(now.component), self._difference
        replaced = component is not was.component
        if not replaced and difference.plainly_same(was, now):
            return {}
        form, new = form_of(kind), fields_of(component)
        is_frozen = form is not None and form.fill is None
        old = fields_of(was.component) if is_frozen else was.fields()
        if old is None or new is None or type(was.component) is not kind or old.keys() - new.keys():
            touched = replaced or difference.differs(component, component) or id(component) in difference.dirty
            return {} if not touched and (form or new == {}) else None
        if replaced and not is_frozen and difference.is_held_elsewhere(component):
            return None
        schema = schema_of(kind) if isinstance(component, Component) else {}
        changed = [name for name in difference.fields(kind, old, new) if not (schema and schema[name].personal)]
        entry: dict[str, Any] = {"anew": True} if replaced else {}
        if changed:
            entry["fields"] = self._writer.fields(kind, {name: new[name] for name in changed})
        return entry

    def _same_template(self, declared: dict[str, Any] | None, now: DeclaredPart) -> bool:
        if declared is None or now.template is None or declared is now.template:
            return declared is now.template
        defaults = {name: field.default for name, field in schema_of(type(now.component)).items()}
        return not any(self._difference.fields(type(now.component), defaults | declared, defaults | now.template))


def _is_doubtful(world: World, value: object) -> bool:
    """What is opaque may have changed unseen, and a generator may have been seeded by chance."""
    if form_of(type(value)) is None:
        unchanging = is_code(value) or isinstance(value, Immutable | PurePath)
        return not (unchanging or value is world or value is world.input)
    return isinstance(value, random.Random) or type(value).__module__.startswith("numpy.random")
