"""Enough of a declaration to tell its entities apart, in a form that holds from one run of a game to the next."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from tain.core.entity import Entity
from tain.core.state.forms import ATOMS, component_form, form_of
from tain.core.state.image import is_plain
from tain.core.table import REQUIRED
from tain.declared.declaration import Columns, Declaration, Declared, Part, Site

Links = tuple[tuple[str, tuple[Entity, ...]], ...]

_DEPTH = 4  # of the objects inside a field that count toward its digest
_DIGEST_BITS = 24


class Sketch(NamedTuple):
    """One component: a digest of each field that is not at its default, and the entities that each field refers to."""

    values: frozenset[tuple[str, int]]
    links: Links = ()


class Outline(NamedTuple):
    """One entity, with its components by the names of their classes."""

    name: str | None
    site: Site
    parts: Mapping[str, Sketch]


def outlines(
    declaration: Declaration, entities: Mapping[Entity, Declared], name_of: Callable[[type], str]
) -> dict[Entity, Outline]:
    """The outline of each of these. Take them before a declaration is redirected: parts remember their sketches."""
    sketcher, names = _Sketcher(declaration), dict[type, str]()
    for declared in entities.values():
        for kind, part in declared.parts.items():
            part.sketch = part.sketch or sketcher.sketch(part)
            names[kind] = names.get(kind) or name_of(kind)
    return {
        entity: Outline(each.name, each.site, {names[kind]: part.sketch for kind, part in each.parts.items()})
        for entity, each in entities.items()
    }


class _Sketcher:
    def __init__(self, declaration: Declaration) -> None:
        self._declaration = declaration
        self._owners: dict[int, Entity] | None = None
        self._tables: dict[Columns, tuple[list[str], list[list[int]]]] = {}
        self._known: dict[tuple[int, int], tuple[Any, str, tuple[Entity, ...]]] = {}

    def sketch(self, part: Part) -> Sketch:
        values, fields = [], part.state
        if part.columns is not None:
            table = part.columns.table
            names, codes = self._tables.get(part.columns) or self._tables.setdefault(part.columns, _codes(part.columns))
            values = [pair for pair in zip(names, codes[part.row], strict=True) if pair[1]]
            held = ((field, table.value(name, part.row)) for name, field in table.fields.items() if field.keeps_object)
            fields = {field.name: value for field, value in held if value is not field.default}
        elif fields is None:
            held_parts = self._declaration.held.get(id(part.component))
            form = component_form(part.component)
            fields = {"": tuple(held_parts[2] if held_parts else form.parts(part.component) if form else ())}
        links = []
        for name, value in fields.items():
            text, entities = self._describe(value, _DEPTH)
            values.append((name, zlib.crc32(text.encode(errors="replace")) % (1 << _DIGEST_BITS)))
            links += [(name, entities)] if entities else []
        return Sketch(frozenset(values), tuple(links))

    def _describe(self, value: Any, depth: int) -> tuple[str, tuple[Entity, ...]]:
        """Text that is equal for equal values, whichever entities they refer to; and those entities."""
        if type(value) is Entity:
            return "entity", (value,)
        if type(value) in ATOMS:
            return str(zlib.crc32(value)) if type(value) is bytes else repr(value), ()
        if (id(value), depth) not in self._known:
            self._known[id(value), depth] = value, *self._describe_object(value, depth)
        return self._known[id(value), depth][1:]

    def _describe_object(self, value: Any, depth: int) -> tuple[str, tuple[Entity, ...]]:
        held, form = self._declaration.held.get(id(value)), form_of(type(value))
        if form is None or not depth:
            return str(getattr(value, "digest", None) or getattr(value, "__qualname__", type(value).__name__)), ()
        if form.fill and (owner := self._owner(value)):
            return type(value).__name__, (owner,)
        parts = held[2] if held else form.parts(value)
        if len(parts) > 64 and is_plain(parts) and Entity not in set(map(type, parts)):
            parts = [len(parts), *parts[:: len(parts) // 64]]  # enough to know a large map by
        described = [self._describe(each, depth - 1) for each in parts]
        described = sorted(described[form.head :]) if isinstance(value, set | frozenset) else described
        text = ",".join(text for text, _ in described)
        return str(zlib.crc32(text.encode(errors="replace"))), tuple(each for _, found in described for each in found)

    def _owner(self, component: object) -> Entity | None:
        if self._owners is None:
            entities = self._declaration.entities.items()
            self._owners = {id(part.component): entity for entity, each in entities for part in each.parts.values()}
        return self._owners.get(id(component))


def _codes(columns: Columns) -> tuple[list[str], list[list[int]]]:
    """The fields that are numbers, and for each row a digest of each, which is 0 at its default."""
    table = columns.table
    fields = [field for field in table.fields.values() if not field.keeps_object]
    defaults = type(table)(table.fields, 1).numbers
    codes = np.zeros((len(fields), len(table.present)), np.uint64)
    for code, field in zip(codes, fields, strict=True):
        lines = slice(field.column, field.column + field.width)
        for line in (table.numbers[lines].astype(np.float32) + 0).view(np.uint32):
            code[:] = (code + line + 1) * np.uint64(0x9E3779B97F4A7C15)
            code ^= code >> np.uint64(31)
        code[:] = code >> np.uint64(64 - _DIGEST_BITS) | np.uint64(1)
        code *= (table.numbers[lines] != defaults[lines]).any(0) | (field.default is REQUIRED)
    return [field.name for field in fields], codes.T.tolist()
