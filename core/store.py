"""The half of a world that holds entities and their components."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable, Iterator, Set
from contextlib import contextmanager
from pathlib import PurePath
from sys import getrefcount
from types import MethodType
from typing import Any, TypeVar, cast, overload

import numpy as np

from tain.core.columns import Columns, Rows, rows_of
from tain.core.entity import Entity, EntityLike
from tain.core.errors import NotFoundError, class_given, suggestion
from tain.core.immutable import Immutable
from tain.core.maths import Array
from tain.core.query import Query
from tain.core.record import Record
from tain.core.registry import Registry
from tain.core.schedule import Schedule
from tain.core.schema import ColumnComponent, Component, from_state, set_given, set_values
from tain.core.table import Table

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
Without = type | tuple[type, ...]
_NOBODY: frozenset[int] = frozenset()
_ASSETS = (Immutable, np.ndarray, PurePath)
_IDS = (int, np.integer)
_UNHELD = max(map(getrefcount, (object(),)))  # the references to an argument that was made in the call itself


class Store:
    """Entities and components. Wherever a method takes an entity, its name will do."""

    def __init__(self) -> None:
        self._registry = Registry(self, Schedule(self))
        self._queries: dict[tuple[tuple[type, ...], Without], Query] = {}

    def spawn(self, *components: object, name: str | None = None) -> Entity:
        """Make an entity. A `Transform` is added where one is needed; a `Component` that is in use is copied."""
        if components and max(map(getrefcount, components)) > _UNHELD:
            held = [count > _UNHELD for count in map(getrefcount, components)]
            components = tuple(map(_from_template, components, held))
        return self.spawn_as(None, components, name)

    def _spawn_for_esper(self, entity: Entity, components: Collection[object]) -> None:
        held = [count > _UNHELD + 1 for count in map(getrefcount, components)]  # esper's arguments hold each too
        self.spawn_as(entity, map(_from_template, components, held))

    def spawn_as(self, entity: Entity | None, components: Iterable[object], name: str | None = None) -> Entity:
        """`spawn` with a chosen id, for esper, saves and live edits."""
        registry = self._registry
        if name is not None:
            if not isinstance(name, str):
                raise TypeError(f"an entity's name is a string, not {name!r}")
            if name in registry.names:
                raise ValueError(f"there is already an entity named {name!r}; give each a name of its own")
        arriving: dict[type, Any] = {}
        for component in components:
            kind = type(component)
            if kind in arriving:
                raise ValueError(f"an entity has one {kind.__name__} at most, but two were given")
            arriving[kind] = component
        hooked = self._admit(arriving, None)
        record = registry.create(registry.ids.take(name) if entity is None else entity, name)
        registry.attach_all(record, arriving)
        try:
            for component in hooked:
                component._joined(record)
        except Exception:  # a spawn that is refused leaves nothing behind
            self.despawn(record.entity)
            raise
        return record.entity

    def _admit(self, arriving: dict[type, Any], record: Record | None) -> list[Component]:
        """Check, copy and complete components that are about to join an entity. Returns those with hooks."""
        hooked = []
        for kind, component in list(arriving.items()):
            if isinstance(component, Component):
                if component._record is not None:
                    given = component._given
                    component = copy.copy(component) if given is None else from_state(type(component), given)
                    arriving[kind] = component
                for needed in component._needs:
                    if needed not in arriving and not (record and needed in record):
                        arriving[needed] = needed()
                if (limit := component._limit) and not (record and kind in record):
                    members = self._registry.members
                    limit.check(1 + sum(len(members[k]) for k in members if getattr(k, "_limit", None) is limit))
                if component._has_hooks:
                    hooked.append(component)
            elif isinstance(component, type):
                raise class_given(component, "a component")
            elif kind is MethodType and isinstance(component.__self__, type):
                raise TypeError(f"{component.__qualname__} makes a component: write {component.__qualname__}()")
            elif isinstance(component, _ASSETS) or kind.__module__.startswith("PIL."):
                raise _asset_given(component)
            elif kind is str:
                raise TypeError(f"{component!r} is not a component; pass a name as name=..., or a file as Model(...)")
            elif component is None or kind in (list, tuple):
                raise TypeError(f"{component!r} is not a component; unpack a list of components with *")
        if hooked or record:
            together = {**(record or {}), **arriving}
            for component in together.values():
                if isinstance(component, Component) and component._has_hooks:
                    component._check(together, record)
            for component in hooked:
                for field in component._references:
                    if (target := getattr(component, field.name)) is not None:
                        component._values[field.name] = self.entity(target)
        return hooked

    def despawn(self, entity: EntityLike) -> None:
        """Remove an entity and its children at once. Harmless twice; components in hand keep their last values."""
        record, registry = self.find(entity), self._registry
        if record is None:
            return
        if record.entity in registry.children:
            for member in registry.family([record.entity])[:0:-1]:
                registry.destroy(registry.records[member])
        registry.destroy(record)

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

    def add(self, entity: EntityLike, component: object, *, alias: type | None = None) -> None:
        """Give an entity a component, replacing one of the same type."""
        record, kind = self.record(entity), alias or type(component)
        if kind in record and record[kind] is component:
            return
        if isinstance(component, Component) and component._record is None:
            held = max(map(getrefcount, (component,))) > _UNHELD + 1  # one more for this function's argument
            set_given(component, dict(component._values) if held and component._copied_as_given else None)
        arriving = {kind: component}
        try:
            hooked = self._admit(arriving, record)
        except Exception:
            if kind not in record:  # esper has listed the entity by now
                self._registry.forget_members(record.entity, (kind,))
            raise
        dependents = _dependents(record, kind)
        self._take_off(record, kind)
        self._registry.attach_all(record, arriving)
        for component in hooked:
            component._joined(record)
        for dependent in dependents:
            dependent._need_replaced(record)

    def remove(self, entity: EntityLike, kind: type) -> None:
        """Take a component off an entity. Harmless if it has none; an error if another of its components needs it."""
        record = self.record(entity)
        if dependents := _dependents(record, _checked_kind(kind)):
            names = " and ".join(type(dependent).__name__ for dependent in dependents)
            raise ValueError(f"this {kind.__name__} is needed by {names}: remove that first, or add one to replace it")
        self._take_off(record, kind)

    def _take_off(self, record: Record, kind: type) -> None:
        if kind in record:
            if isinstance(record[kind], Component):
                record[kind]._leaving(record)
                set_given(record[kind], None)
            self._registry.detach(record, kind)

    def get(self, entity: EntityLike, kind: type[A]) -> A:
        """An entity's component of this type. Raises `NotFoundError` if it has none."""
        record = (type(entity) is Entity and self._registry.records.get(entity)) or self.record(entity)
        try:
            return record[kind]  # type: ignore[no-any-return]
        except (KeyError, TypeError):
            has = ", ".join(known.__name__ for known in record) or "nothing"
            who = repr(record.name) if record.name else f"entity {record.entity}"
            raise NotFoundError(f"{who} has no {_checked_kind(kind).__name__}; it has {has}") from None

    def try_get(self, entity: EntityLike, kind: type[A]) -> A | None:
        """An entity's component of this type; None if it has none or is gone."""
        record = self.find(entity)
        return None if record is None else record.get(kind if isinstance(kind, type) else _checked_kind(kind))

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
            _checked_kind(kind)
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
            if not issubclass(_checked_kind(kind), ColumnComponent):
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

    @property
    def next_id(self) -> int:
        """The id that the next entity will get."""
        return self._registry.ids.upcoming

    @contextmanager
    def choosing_ids(self, choose: Callable[[str | None], Entity | None], fresh: int) -> Iterator[None]:
        """Ask `choose`, with its name, for each new entity's id. Where it has none, they count from `fresh`."""
        ids = self._registry.ids
        ids.choose, ids.upcoming = choose, fresh
        try:
            yield
        finally:
            ids.choose = None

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

    def link(self, child: Entity, parent: Entity | None) -> None:
        """Note a change of parent, for the component that makes one."""
        self._registry.link(child, parent)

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


def newest(store: Store, kind: type[A]) -> A | None:
    """The component of a type that counts where only one can, as settings do: the newest entity's."""
    found = store.query(kind)
    return found[-1][1][0] if found else None


def _from_template(component: Any, held: bool) -> Any:
    """A component that its maker keeps hold of may be spawned again, so it remembers how it was given."""
    if held and isinstance(component, Component) and component._record is None and component._copied_as_given:
        if component._given is None:
            set_given(component, dict(component._values))
        else:  # its entity has been despawned
            set_values(component, dict(component._given))
    return component


def _dependents(record: Record, kind: type) -> list[Component]:
    """The components that need an entity's component of this type."""
    if kind not in record:
        return []
    return [other for other in record.values() if isinstance(other, Component) and kind in other._needs]


def _checked_kind(kind: Any) -> Any:
    if not isinstance(kind, type):
        raise TypeError(f"expected a component's class, such as {type(kind).__name__}, not the instance {kind!r}")
    return kind


def _asset_given(asset: object) -> TypeError:
    if isinstance(asset, np.ndarray):
        advice = "write Material(texture=...) for a picture, Sound(...) for a sound, or put it in a dataclass"
        return TypeError(f"an array is not a component; {advice}")
    return TypeError(f"this {type(asset).__name__} is not a component; {getattr(asset, 'advice', Immutable.advice)}")
