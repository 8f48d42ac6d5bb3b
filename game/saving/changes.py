"""A game as a save holds it: an outline of what its script declared, and what play has changed since."""

from __future__ import annotations

import random
from collections.abc import Mapping
from pathlib import PurePath
from types import FunctionType
from typing import Any

from tain.components.model import Model
from tain.components.saving import Unsaved
from tain.components.transform import Transform
from tain.core import limits
from tain.core.entity import Entity
from tain.core.immutable import Immutable
from tain.core.record import Record
from tain.core.schema import Component, schema_of
from tain.core.state.forms import LIBRARY_FORMS, form_of
from tain.core.world import World
from tain.declared import poses
from tain.declared.declaration import Declaration, Declared, Part
from tain.declared.difference import Difference
from tain.declared.outline import Outline, outlines
from tain.saving.levels import level_name
from tain.saving.writer import Writer, fields_of
from tain.scripts.names import Names
from tain.scripts.running_level import declaration_of, level_of, names_of


def unsaved(world: World) -> set[Entity]:
    """The entities that saves leave out."""
    return set(world.family(map(Entity, world.having(Unsaved))))


def document_of(world: World) -> dict[str, Any]:
    """The body of a save. Raises `SaveError`, naming the field, for what cannot be kept."""
    level = level_of(world)
    limits.SAVE_ENTITIES.check(len(world.entities()))
    snapshot, names, left_out = world.snapshot(), names_of(world), unsaved(world)
    declaration = declaration_of(world)
    now = Declaration(snapshot, constants=declaration.constants)
    # A script that declares something else on each run does not make anything again.
    whole = level is not None and any(source.unseeded for source in level.program.sources.values())
    difference = Difference(declaration, now, world.successors, lambda value: _is_doubtful(world, value))
    writer = Writer(world, names, *(() if whole else (declaration, difference)))
    for path in dict.fromkeys(model.path for entity, (model,) in world.query(Model) if entity not in left_out):
        writer.expect(path)
    entities: list[Any] = []
    for entity, live in now.entities.items():
        if entity not in left_out:
            with writer.writing(repr(live.name) if live.name else f"entity {entity}"):
                declared = None if whole else declaration.entities.get(entity)
                entities += filter(None, [_entity(world.record(entity), live, declared, writer, names, difference)])
    rest: dict[str, Any] = {"added": [], "removed": world.played.removed, "kept": []}
    for key, events in (("delivered", world.delivered), ("emitted", world.emitted)):
        with writer.writing("an event"):
            rest[key] = list(map(writer.value, events))
    with writer.writing("an event"):
        rest["clock"] = list(map(writer.value, world.clock))
    for target, stage in world.played.added:
        with writer.writing("a system that play added"):
            if not isinstance(target, FunctionType) and type(target) not in LIBRARY_FORMS:
                writer.value(type(target))  # it must be there to run, as soon as the game is loaded
            rest["added"].append([writer.value(target), stage])
    for name, value in snapshot.rest.kept:
        with writer.writing(f"the state {name!r}"):
            rest["kept"] += [[name, writer.value(value)]] if world.features("keeper")[name].rebuild is None else []
    return writer.tables | {
        "level": level and level_name(level),
        "steps": world.steps,
        "next_id": world.next_id,
        "random": list(map(writer.value, LIBRARY_FORMS[random.Random].parts(world.random))),
        "whole": whole,
        "declared": _outline(outlines(declaration, declaration.entities, names.name)),
        "despawned": [int(each) for each in declaration.entities if each not in now.entities],
        "entities": entities,
        "rows": [0 if each in left_out else int(each) for each in now.rows],
        "rest": rest,
    }


def _is_doubtful(world: World, value: object) -> bool:
    """What is opaque may have changed unseen, and a generator may have been seeded by chance."""
    if form_of(type(value)) is None:
        return not (
            isinstance(value, type | FunctionType | Immutable | PurePath) or value is world or value is world.input
        )
    return isinstance(value, random.Random) or type(value).__module__.startswith("numpy.random")


def _entity(
    record: Record, live: Declared, declared: Declared | None, writer: Writer, names: Names, difference: Difference
) -> dict[str, Any] | None:
    """What play has made of an entity; None if it is as it was declared."""
    parts, components = declared.parts if declared else {}, list[dict[str, Any]]()
    for kind, part in live.parts.items():
        changes = _changes(parts[kind], part, writer, difference) if kind in parts else None
        if changes is None:
            changes = {"value": writer.component(part.component)}
        alias = "value" not in changes or kind is not type(part.component)
        components.append(changes | ({"as": names.name(kind)} if alias else {}))
        if declared and kind is Transform and "position" in changes.get("fields", ()):
            components[-1]["unmoved"] = poses.unmoved_axes(record, declared)
    if declared and list(parts) == list(live.parts) and all(len(each) == 1 and "as" in each for each in components):
        return None
    return {"id": int(record.entity), "name": live.name, "components": components}


def _changes(was: Part, now: Part, writer: Writer, difference: Difference) -> dict[str, Any] | None:
    """The fields of a declared component that play has changed; None if it must be written as a value."""
    component, kind = now.component, type(now.component)
    replaced = component is not was.component
    if not replaced and difference.same_numbers(was, now):
        return {}
    form = form_of(kind)
    old, new = was.fields() or (fields_of(was.component) if form and not form.fill else None), fields_of(component)
    if old is None or new is None or type(was.component) is not kind or old.keys() - new.keys():
        untouched = (
            not replaced and not difference.differs(was.component, component) and id(component) not in difference.dirty
        )
        return {} if untouched and (form or fields_of(component) == {}) else None
    if replaced and (form is None or form.fill) and difference.is_held_elsewhere(component):
        return None
    personal = (
        {name for name, field in schema_of(kind).items() if field.personal}
        if isinstance(component, Component)
        else set()
    )
    changed = {name: new[name] for name in difference.fields(kind, old, new) if name not in personal}
    written: dict[str, Any] = {"fields": writer.fields(kind, changed)} if changed else {}
    return written | ({"anew": True} if replaced else {})


def _outline(entities: Mapping[Entity, Outline]) -> dict[str, Any]:
    sites: dict[object, int] = {}
    parts: dict[Any, int] = {}
    rows = [
        [
            int(entity),
            each.name,
            sites.setdefault(each.site, len(sites)),
            [parts.setdefault(p, len(parts)) for p in each.parts.items()],
        ]
        for entity, each in entities.items()
    ]
    sketches = [[name, dict(sorted(sketch.values)), dict(sketch.links)] for name, sketch in parts]
    return {"sites": [site.text for site in sites], "parts": sketches, "entities": rows}  # type: ignore[attr-defined]
