"""What a level's `setup` declared: a frozen copy of its world, in a form that is quick to compare."""

from __future__ import annotations

import dataclasses
from collections import deque
from collections.abc import Callable, Collection, Hashable, Mapping
from enum import Enum
from functools import cache, partial
from itertools import compress
from operator import ne
from types import FunctionType, MethodType
from typing import Any, NamedTuple

import numpy as np

from tain.assets.cache import Shared, fingerprint
from tain.core.entity import Entity
from tain.core.fields import Field
from tain.core.frozen import PLAIN, attributes, has_attributes, is_record
from tain.core.schema import Component, state_of
from tain.core.snapshot import TableCopy
from tain.core.world import World

WHOLE = ""
"""The one field of a component that is a single value, such as an enum's member."""

_AS_IS = PLAIN - {Entity, float}


class Site(NamedTuple):
    """The calls that led to a spawn, innermost first: the text of each, and where they are."""

    text: tuple[str, ...] = ()
    places: tuple[tuple[str, int, int], ...] = ()  # file, line and instruction


def label(kind: type) -> str:
    """What a class is known by from one run of a level to the next."""
    return f"{kind.__module__}.{kind.__qualname__}"


def fields_of(component: object) -> dict[str, Any]:
    """Any component's state by field."""
    if isinstance(component, Component):
        return state_of(component)
    return attributes(component) if has_attributes(component) else {WHOLE: component}


def is_value(component: object) -> bool:
    """Whether a component is replaced rather than changed, as an enum's member or a frozen dataclass is."""
    return not has_attributes(component) or getattr(getattr(component, "__dataclass_params__", None), "frozen", False)


class Part:
    """One declared component.

    Attributes:
        component: The object that stands for it in the running world.
        key: Equal for parts with equal values, whichever entities they refer to.
        links: The entities that each field refers to.
        state: Each field's frozen value.
        renewed: The fields that hold code which no edit can update in place, so that each save replaces them.
    """

    __slots__ = ("component", "key", "kind", "links", "renewed", "state", "summaries")

    def __init__(self, kind: type, component: Any, summaries: dict[str, Any], links: Mapping[str, Any]) -> None:
        self.kind, self.component, self.summaries, self.links = kind, component, summaries, links
        self.key: Any = tuple(summaries.items())
        self.state = summaries
        self.renewed: tuple[str, ...] = ()

    def values(self) -> dict[str, Any]:
        """For each field, a hashable stand-in that compares by content."""
        return self.summaries

    def frozen(self) -> dict[str, Any]:
        """Each field's frozen value."""
        return self.state

    def edits(self, old: Part) -> dict[str, Any]:
        """The frozen values of the fields that differ from an earlier declaration."""
        was, now, frozen = old.values(), self.values(), self.frozen()
        return {
            name: frozen[name]
            for name in now
            if name in self.renewed
            or name not in was
            or was[name] != now[name]
            or old.links.get(name) != self.links.get(name)
        }


class RowPart(Part):
    """A built-in column component that refers to nothing. Its fields are read only if its numbers differ."""

    __slots__ = ("_row", "_table")
    _NO_LINKS: Mapping[str, Any] = {}

    def __init__(self, kind: type, component: Any, table: TableCopy, row: int, key: bytes) -> None:
        self.kind, self.component, self.key, self.links = kind, component, key, self._NO_LINKS
        self._table, self._row, self.renewed = table, row, ()

    def values(self) -> dict[str, Any]:
        return self._table.state(self._row)

    frozen = values

    def edits(self, old: Part) -> dict[str, Any]:
        if not isinstance(old, RowPart):
            return super().edits(old)
        table: Any = self._table
        was, now = memoryview(old.key).cast("d").tolist(), memoryview(self.key).cast("d").tolist()
        owners = _column_owners(self.kind)
        return {field.name: field.load(table, self._row) for field in compress(owners, map(ne, was, now))}


@cache
def _column_owners(kind: Any) -> list[Field[Any, Any]]:
    return [field for field in kind._fields.values() for _ in range(field.width)]


@dataclasses.dataclass(slots=True)
class Declared:
    """One declared entity. `former` has the parts that earlier saves declared and later ones dropped."""

    name: str | None
    site: Site
    parts: dict[str, Part]
    former: Mapping[str, Part] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass(frozen=True, eq=False)
class Declaration:
    """A level's entities by their ids in the running world, and those that saves have removed, latest first."""

    entities: Mapping[Entity, Declared] = dataclasses.field(default_factory=dict)
    retired: Mapping[Entity, Declared] = dataclasses.field(default_factory=dict)
    just_retired: Collection[Entity] = ()


class Summariser:
    """Makes hashable stand-ins for values, which are equal where the contents are, and notes the entities in them."""

    def __init__(self, world: World, is_own: Callable[[type], bool]) -> None:
        self._is_own = is_own
        self.owners = {
            id(each): entity for entity, record in world.registry.records.items() for each in record.values()
        }
        self.links: list[Entity] = []
        self.plain = True  # False once a value may change, or may need redirecting
        self.renewed = False  # True once a value holds code that no edit can update in place
        self._functions = 0  # how many have been met
        self._open: set[int] = set()

    def summary(self, value: Any) -> Any:
        """The stand-in for one value."""
        kind = type(value)
        if kind in _AS_IS or isinstance(value, Shared):
            return value
        if kind is float:
            return value if value == value else "nan"
        if kind is tuple:
            return ("tuple", *map(self.summary, value))
        self.plain = False
        if isinstance(value, Enum):
            return label(kind), value.name
        if kind is Entity or (id(value) in self.owners and not is_value(value)):
            self.links.append(value if kind is Entity else Entity(self.owners[id(value)]))
            return (label(kind),)
        if id(value) in self._open:
            return ("itself",)
        self._open.add(id(value))
        try:
            return label(kind), self._content(value)
        finally:
            self._open.remove(id(value))

    def _content(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return self._content(value.tolist()) if value.dtype == object else fingerprint(value)
        if isinstance(value, dict):
            return tuple([(self.summary(key), self.summary(item)) for key, item in value.items()])
        if isinstance(value, set | frozenset):
            return tuple(map(self.summary, sorted(value, key=lambda item: (type(item).__name__, _order(item)))))
        if isinstance(value, list | tuple | deque):
            return tuple(map(self.summary, value))
        if isinstance(value, FunctionType | MethodType | partial):
            name = getattr(value, "__qualname__", None)
            self._functions += 1
            self.renewed |= getattr(value, "__globals__", {}).get(name) is not value  # only these have successors
            return getattr(value, "__module__", None), name
        if isinstance(value, type):
            return label(value)
        if isinstance(value, Component) or is_record(value) or self._is_own(type(value)):
            functions, content = self._functions, self._content(dict(sorted(fields_of(value).items())))
            self.renewed |= self._functions != functions and not is_record(value)  # snapshots do not look inside
            return content
        # Any other object is the same as before if it says so, or if it has no way of saying.
        if not any("__eq__" in vars(base) for base in type(value).__mro__[:-1]):
            return None
        return value if isinstance(value, Hashable) else repr(value)


def summarised_fields(summary: Any, kind: type) -> dict[str, Any]:
    """The stand-in for each field, if `summary` stands for an instance of this dataclass."""
    whole = type(summary) is tuple and len(summary) == 2 and summary[0] == label(kind)
    return dict(summary[1]) if whole else {}


def _order(item: Any) -> Any:
    return item if isinstance(item, int | float | str) else repr(item)


def declare(
    world: World, sites: Mapping[Entity, Site], is_own: Callable[[type], bool]
) -> tuple[dict[Entity, Declared], list[Part]]:
    """Each entity of a world that has just been set up, and the parts whose `state` is yet to be frozen."""
    registry, summariser, unfrozen = world.registry, Summariser(world, is_own), []
    records, nowhere = registry.records, Site()
    entities = {each: Declared(records[each].name, sites.get(each, nowhere), {}) for each in world.entities()}
    for kind, members in registry.members.items():
        name = label(kind)
        if kind in registry.tables and not is_own(kind) and _only_shared(registry.tables[kind].objects):
            table = TableCopy.of(registry, kind)
            numbers, width = table.numbers.T.tobytes(), table.numbers.itemsize * len(table.numbers)
            for entity in members:
                record = records[entity]
                key = numbers[record.row * width : (record.row + 1) * width]
                entities[record.entity].parts[name] = RowPart(kind, record[kind], table, record.row, key)
            continue
        for entity in members:
            record = records[entity]
            component, summaries, links, renewed = record[kind], {}, {}, []
            state, summariser.plain = fields_of(component), True
            for field, value in state.items():
                summaries[field] = summariser.summary(value)
                if summariser.links:
                    links[field], summariser.links = tuple(summariser.links), []
                if summariser.renewed:
                    renewed.append(field)
                    summariser.renewed = False
            part = entities[record.entity].parts[name] = Part(kind, component, summaries, links)
            part.state, part.renewed = state, tuple(renewed)
            if not summariser.plain:
                unfrozen.append(part)
    return entities, unfrozen


def _only_shared(objects: Any) -> bool:
    """Whether a table's numbers say all there is to say about its objects."""
    return all(kind is type(None) or issubclass(kind, Shared) for kind in set(map(type, objects.ravel())))
