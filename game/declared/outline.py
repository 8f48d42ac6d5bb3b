"""Enough of a declaration to tell its entities apart, in a form that holds from one run of a game to the next."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Mapping
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from tain.core.entity import Entity
from tain.core.state.forms import ATOMS, component_form, form_of
from tain.core.state.image import is_plain
from tain.core.table import REQUIRED, Column
from tain.declared.declaration import Declaration, Declared, DeclaredPart, DeclaredRows, Site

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
    sketcher = _Sketcher(declaration)
    names: Callable[[type], str] = cache(name_of)
    found = {}
    for entity, declared in entities.items():
        parts = {names(kind): part.sketch or sketcher.sketch(part) for kind, part in declared.parts.items()}
        found[entity] = Outline(declared.name, declared.site, parts)
    return found


class _Sketcher:
    def __init__(self, declaration: Declaration) -> None:
        self._declaration = declaration
        self._owners: dict[int, Entity] | None = None
        self._codes = cache(_codes)
        self._rows: dict[tuple[DeclaredRows, bytes], Sketch] = {}  # most rows of a table are like many others
        self._known: dict[tuple[int, int], tuple[Any, str, tuple[Entity, ...]]] = {}

    def sketch(self, part: DeclaredPart) -> Sketch:
        """Give a part its sketch."""
        columns, numbers = part.columns, part.numbers()
        if columns is None:
            sketch = self._sketch([], self._values(part))
        elif numbers is None:
            sketch = self._sketch_row(columns, part.row)
        elif (columns, numbers) in self._rows:
            sketch = self._rows[columns, numbers]
        else:
            sketch = self._rows[columns, numbers] = self._sketch_row(columns, part.row)
        part.sketch = sketch
        return sketch

    def _values(self, part: DeclaredPart) -> Mapping[str, Any]:
        """Its fields; or, for a component that has none, all its parts as one."""
        if part.state is not None:
            return part.state
        held, form = self._declaration.held.get(id(part.component)), component_form(part.component)
        return {"": tuple(held[2] if held else form.parts(part.component) if form else ())}

    def _sketch_row(self, columns: DeclaredRows, row: int) -> Sketch:
        names, codes, object_fields = self._codes(columns)
        digests = list(compress(zip(names, codes[row], strict=True), codes[row]))
        objects = ((field, field.load(columns.table, row)) for field in object_fields)
        return self._sketch(digests, {field.name: value for field, value in objects if value is not field.default})

    def _sketch(self, digests: list[tuple[str, int]], fields: Mapping[str, Any]) -> Sketch:
        links = []
        for name, value in fields.items():
            text, entities = self._describe(value, _DEPTH)
            digests.append((name, zlib.crc32(text.encode(errors="replace")) % (1 << _DIGEST_BITS)))
            if entities:
                links.append((name, entities))
        return Sketch(frozenset(digests), tuple(links))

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


def _codes(columns: DeclaredRows) -> tuple[list[str], list[list[int]], list[Column]]:
    """The fields that are numbers; for each row a digest of each, which is 0 at its default; and the other fields."""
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
    others = [field for field in table.fields.values() if field.keeps_object]
    return [field.name for field in fields], codes.T.tolist(), others
