"""Making a world what a level declared, without running the level again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from tain.components.transform import Parent
from tain.core.entity import Entity
from tain.core.record import Record
from tain.core.rewrite import Rewrite
from tain.core.world import World
from tain.declared.declaration import Declaration, Declared, DeclaredPart, DeclaredRows, Held


def place_as_declared(world: World, declaration: Declaration, kept: Collection[Entity]) -> None:
    """Make a world's entities just what were declared. Those that are `kept` are left alone."""
    left_out = declaration.family(kept)  # a namesake's children go with it
    rewrite = Rewrite(world)
    entities = {entity: declared for entity, declared in declaration.entities.items() if entity not in left_out}
    staying = {entity: each for entity, each in entities.items() if _has_its_components(world, entity, each)}
    rewrite.clear({*kept, *staying})
    refill(declaration.nested(part for declared in entities.values() for part in declared.parts.values()).values())
    _reset(world, rewrite, staying)
    for entity, declared in entities.items():
        if entity not in staying:
            if declared.name is not None and world.alive(declared.name):
                world.despawn(declared.name)
            record = rewrite.create(entity, declared.name)
            for kind, part in declared.parts.items():
                put_as_declared(rewrite, record, kind, part)
    rewrite.settle()


def _has_its_components(world: World, entity: Entity, declared: Declared) -> bool:
    """Whether play has changed no more of an entity than values. One with a parent may have been given another."""
    record = world.find(entity)
    if record is None or record.name != declared.name or list(record) != list(declared.parts) or Parent in record:
        return False
    return world.alive(entity) and all(record[kind] is part.component for kind, part in declared.parts.items())


def _reset(world: World, rewrite: Rewrite, entities: Mapping[Entity, Declared]) -> None:
    """Give entities their declared values, a table at a time."""
    moves: defaultdict[tuple[Any, DeclaredRows], list[tuple[int, int]]] = defaultdict(list)
    for entity, declared in entities.items():
        row = world.record(entity).row
        for kind, part in declared.parts.items():
            if part.columns is not None:
                moves[kind, part.columns].append((part.row, row))
            rewrite.set_template(part.component, part.template)
    for (kind, columns), rows in moves.items():
        world.table(kind).copy_rows(columns.table, rows)
    for kind in world.kinds():
        world.touch(kind)


def put_as_declared(rewrite: Rewrite, record: Record, kind: type, part: DeclaredPart) -> None:
    """Attach a declared component, with the values that it was declared with."""
    rewrite.set_template(rewrite.put(record, kind, part.component, part.fields()), part.template)


def refill(objects: Collection[Held]) -> None:
    """Make objects hold what they were declared with."""
    for value, form, parts in sorted(objects, key=lambda held: held[1].turn):
        assert form.fill is not None
        form.fill(value, parts)
