"""Reaching the entities and components that a world has: one by one, by query, or as columns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager
from typing import Any, TypeVar, cast, overload

import numpy as np

from tain.core.columns import Columns, Rows, rows_of
from tain.core.entity import Entity, EntityLike
from tain.core.errors import NotFoundError, suggestion
from tain.core.maths import Array
from tain.core.query import Query
from tain.core.record import Record
from tain.core.registry import Registry
from tain.core.schedule import Schedule
from tain.core.schema import ColumnComponent, Component
from tain.core.table import Table

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
Without = type | tuple[type, ...]
_NOBODY: frozenset[int] = frozenset()
_IDS = (int, np.integer)


class Lookup:
    """Wherever a method takes an entity, its name will do."""

    def __init__(self) -> None:
        self._registry = Registry(self, Schedule(self))
        self._queries: dict[tuple[tuple[type, ...], Without], Query] = {}

    def alive(self, entity: EntityLike | None) -> bool:
        """Whether an entity exists."""
        record = None if entity is None else self.find(entity)
        return record is not None and record.entity not in self._registry.doomed

    def entity(self, name: EntityLike) -> Entity:
        """The entity with this name."""
        return self.record(name).entity

    def name(self, entity: EntityLike) -> str | None:
        """An entity's name, if it has one."""
        return self.record(entity).name

    def entities(self) -> list[Entity]:
        """Every entity, in id order."""
        return cast("list[Entity]", sorted(self._registry.records))

    def components(self, entity: EntityLike) -> list[Any]:
        """All of an entity's components."""
        return list(self.record(entity).values())

    def children(self, entity: EntityLike) -> list[Entity]:
        """The entities whose `Parent` is this one, in id order."""
        return sorted(self._registry.children.get(self.entity(entity), ()))

    def get(self, entity: EntityLike, kind: type[A]) -> A:
        """An entity's component of this type. Raises `NotFoundError` if it has none."""
        record = (type(entity) is Entity and self._registry.records.get(entity)) or self.record(entity)
        try:
            return record[kind]  # type: ignore[no-any-return]
        except (KeyError, TypeError):
            has = ", ".join(known.__name__ for known in record) or "nothing"
            who = repr(record.name) if record.name else f"entity {record.entity}"
            raise NotFoundError(f"{who} has no {checked_kind(kind).__name__}; it has {has}") from None

    def try_get(self, entity: EntityLike, kind: type[A]) -> A | None:
        """An entity's component of this type; None if it has none or is gone."""
        record = self.find(entity)
        return None if record is None else record.get(kind if isinstance(kind, type) else checked_kind(kind))

    def has(self, entity: EntityLike, kind: type) -> bool:
        """Whether an entity exists and has a component of this type."""
        return self.try_get(entity, kind) is not None

    @overload
    def query(self, a: type[A], /, *, without: Without = ()) -> list[tuple[Entity, tuple[A]]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /, *, without: Without = ()) -> list[tuple[Entity, tuple[A, B]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], /, *, without: Without = ()
    ) -> list[tuple[Entity, tuple[A, B, C]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /, *, without: Without = ()
    ) -> list[tuple[Entity, tuple[A, B, C, D]]]: ...
    @overload
    def query(self, *kinds: type, without: Without = ()) -> list[tuple[Entity, tuple[Any, ...]]]: ...
    def query(self, *kinds: type, without: Without = ()) -> list[Any]:
        """`(entity, components)` for each entity that has all of these types, in id order.

        The list is the caller's own, so it is safe to spawn and despawn while going through it.
        """
        registry = self._registry
        try:
            query = self._queries[kinds, without]
        except (KeyError, TypeError):  # it is new, or something in it is no class
            query = self._new_query(kinds, without)
        if query.reshapings != registry.reshapings:
            query.catch_up(registry)
        return query.rows.copy()

    def _new_query(self, kinds: tuple[type, ...], without: Without) -> Query:
        excluded = tuple(without) if isinstance(without, tuple | list) else (without,)
        for kind in kinds + excluded:
            checked_kind(kind)
        if not kinds:
            raise TypeError("query needs at least one component type")
        key = kinds, excluded if isinstance(without, list) else without
        if key not in self._queries:
            self._queries[key] = Query(self._registry, kinds, excluded)
        return self._queries[key]

    def single(self, kind: type[A]) -> A:
        """The only component of a type, such as the score."""
        found = self.query(kind)
        if len(found) != 1:
            raise NotFoundError(f"single({kind.__name__}) needs exactly one, but there are {len(found)}")
        return found[0][1][0]

    @contextmanager
    def columns(self, *kinds: type[ColumnComponent]) -> Iterator[tuple[Columns, ...]]:
        """Work on every entity that has all of these column components at once, as numpy arrays.

        ```python
        with world.columns(Transform, Velocity) as (transforms, velocities):
            transforms.position += velocities.linear * dt
        ```

        The arrays are good until the block ends, so spawn and despawn after it. A number that its field would refuse,
        such as NaN, raises then. A block that raises changes nothing.
        """
        registry = self._registry
        if not kinds:
            raise TypeError("columns needs at least one component type")
        for kind in kinds:
            if not issubclass(checked_kind(kind), ColumnComponent):
                raise TypeError(f"{kind.__name__} has no columns; make it a subclass of ColumnComponent")
        tables = [registry.table(kind) for kind in kinds]
        rows = rows_of(np.logical_and.reduce([table.present for table in tables]))
        lent = tuple(Columns(kind, registry.table(kind), rows, registry.row_ids) for kind in kinds)
        members = [registry.member_stamps.get(kind) for kind in kinds]
        try:
            yield lent
            if members != [registry.member_stamps.get(kind) for kind in kinds]:
                raise RuntimeError("spawn and despawn after a `with world.columns(...)` block, not inside it")
            for columns in lent:
                columns.check()
        except BaseException:
            for columns in lent:
                columns.undo()
            raise
        else:
            for columns in lent:
                columns.store()
        finally:
            for kind in kinds:
                registry.touch(kind, rows)

    def stamps(self) -> tuple[dict[type, int], dict[type, int]]:
        """The `stamp` and the `member_stamp` of every type."""
        return self._registry.value_stamps.copy(), self._registry.member_stamps.copy()

    def stamp(self, *kinds: type) -> tuple[int | None, ...]:
        """A value that differs whenever built-in components of these types have been changed, added or removed."""
        return tuple(map(self._registry.value_stamps.get, kinds))

    def member_stamp(self, *kinds: type) -> tuple[int | None, ...]:
        """A value that differs whenever an entity has gained or lost a component of these types."""
        return tuple(map(self._registry.member_stamps.get, kinds))

    def touch(self, kind: type, rows: Rows | None = None) -> None:
        """Note that values were written straight into this type's `table`. Naming the rows spares readers a search."""
        self._registry.touch(kind, rows)

    def table(self, kind: type[Component]) -> Table:
        """The columns of a column component, with a row for every entity. Nothing written to them is checked."""
        return self._registry.table(kind)

    @property
    def row_count(self) -> int:
        """How many rows of each table are in use, or have been. A table may have more."""
        return self._registry.row_count

    @property
    def row_entities(self) -> Array:
        """The entity in each row, or 0."""
        return self._registry.row_ids[: self._registry.row_count]

    def having(self, kind: type) -> Set[int]:
        """The entities with a component of this type, in no order, at no cost. Do not change or keep the set."""
        return self._registry.members.get(kind, _NOBODY)

    def kinds(self) -> list[type]:
        """The types of component that some entity has."""
        return list(self._registry.members)

    def parent(self, entity: int) -> Entity | None:
        """The entity that this one hangs from."""
        return self._registry.parents.get(entity)

    def lineage(self, entity: Entity) -> list[Entity]:
        """An entity, its parent, and so on up."""
        return self._registry.lineage(entity)

    def family(self, entities: Iterable[Entity]) -> list[Entity]:
        """These entities and then their descendants, a generation at a time."""
        return self._registry.family(entities)

    def record(self, entity: EntityLike) -> Record:
        """An entity's storage. Raises `NotFoundError`, saying why there is none."""
        record = self.find(entity)
        if record is not None:
            return record
        if isinstance(entity, str):
            hint = suggestion(entity, self._registry.names) or " Was it despawned?"
            raise NotFoundError(f"no entity is named {entity!r}.{hint}")
        fate = "has been despawned" if 0 < entity < self._registry.ids.upcoming else "does not exist"
        raise NotFoundError(f"entity {entity} {fate}; check world.alive(entity) first")

    def find(self, entity: EntityLike) -> Record | None:
        """An entity's storage, or None if it is gone."""
        if isinstance(entity, _IDS):
            return self._registry.records.get(entity)
        if not isinstance(entity, str):
            raise TypeError(f"expected an entity or its name, not {entity!r}")
        return self._registry.records.get(self._registry.names.get(entity, 0))


def checked_kind(kind: Any) -> Any:
    """A component's class, which is often mistaken for an instance."""
    if not isinstance(kind, type):
        raise TypeError(f"expected a component's class, such as {type(kind).__name__}, not the instance {kind!r}")
    return kind


def newest(world: Lookup, kind: type[A]) -> A | None:
    """The component of a type that counts where only one can, as settings do: the newest entity's."""
    found = world.query(kind)
    return found[-1][1][0] if found else None
