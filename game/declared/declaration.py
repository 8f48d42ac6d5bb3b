"""A world at one moment, entity by entity, in a form that can be compared: above all, as a level's `setup` left it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from tain.components.transform import Parent
from tain.core import limits
from tain.core.entity import Entity
from tain.core.immutable import Immutable
from tain.core.state.forms import Form, Parts, by_key
from tain.core.state.image import Piece, StateImage, reached
from tain.core.state.snapshot import Snapshot
from tain.core.table import Table

T = TypeVar("T")
Held = tuple[Any, Form, Parts]
Constant = tuple[str, str]  # a module's name, and that of one of its globals


class Site(NamedTuple):
    """The calls in a game's files that led to a spawn, innermost first: the text of each, and where they are."""

    text: tuple[str, ...] = ()
    places: tuple[tuple[str, int, int], ...] = ()  # file, line and instruction


class DeclaredRows:
    """The rows of one type of column component."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.numbers, self.width = table.numbers.T.tobytes(), table.numbers.itemsize * len(table.numbers)
        defaults = {id(field.default) for field in table.fields.values()}
        distinct = [dict(zip(map(id, line), line, strict=True)) for line in table.objects[:, table.present]]
        objects = [value for line in distinct for key, value in line.items() if key not in defaults]
        self.all_in_numbers = all(value is None or isinstance(value, Immutable | Entity) for value in objects)
        """Whether rows with equal numbers are equal, as they are where each object has a handle."""


class DeclaredPart:
    """One component, and its values: a row of `columns`, or else `state`. Both are None if it has no fields to set."""

    __slots__ = ("columns", "component", "row", "sketch", "state", "template")

    def __init__(self, component: Any, columns: DeclaredRows | None, row: int, state: dict[str, Any] | None) -> None:
        self.component, self.columns, self.row, self.state = component, columns, row, state
        self.template: dict[str, Any] | None = None
        self.sketch: Any = None

    def fields(self) -> dict[str, Any] | None:
        """Each field's value."""
        return self.columns.table.state(self.row) if self.columns else self.state

    def numbers(self) -> bytes | None:
        """All that there is to compare of it, if that is only numbers."""
        columns = self.columns
        if columns is None or not columns.all_in_numbers:
            return None
        return columns.numbers[self.row * columns.width : (self.row + 1) * columns.width]

    def objects(self) -> Iterator[Any]:
        """Its component, and the objects that its fields are or hold."""
        values = self.columns.table.objects[:, self.row].tolist() if self.columns else (self.state or {}).values()
        return reached([self.component, *values])


class Declared:
    """One entity. `former` has the parts that earlier versions of the script declared, and later ones dropped."""

    __slots__ = ("former", "name", "parts", "site")

    def __init__(self, name: str | None, site: Site, parts: dict[type, DeclaredPart]) -> None:
        self.name, self.site, self.parts = name, site, parts
        self.former: Mapping[type, DeclaredPart] = {}


class Declaration:
    """Nothing is worked out until an edit or a save asks for it.

    Args:
        snapshot: Of the world.
        sites: Where each entity was spawned, in that order, with its name; those that `setup` despawned too.
        constants: The objects that the level's modules hold, which components may come to hold too.

    Attributes:
        retired: The entities that edits have removed, latest first.
        just_retired: Those that the last edit removed.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        sites: Mapping[Entity, tuple[str | None, Site]] = {},
        constants: Mapping[Constant, Any] = {},
    ) -> None:
        self.sites, self.constants = sites, constants
        self._derived: dict[object, Any] = {}
        self.retired: Mapping[Entity, Declared] = {}
        self.just_retired: Collection[Entity] = ()
        self.rows = [layout.entity if layout else 0 for layout in snapshot.layouts]
        self._layouts, self._tables = snapshot.layouts, snapshot.tables
        roots = [*snapshot.components, Piece(0, constants.values())]
        self.image, self._generator = StateImage(roots, snapshot.image), snapshot.rest.random
        pieces = [*roots, *self.image.batches.values()]
        self.size = sum(piece.size for piece in pieces)
        self.assets = {key: size for piece in pieces for key, size in piece.borrowed.items()}
        """The `id` of each asset that it leads to, with its bytes."""

    @cached_property
    def held(self) -> dict[int, Held]:
        """By `id`, each object that can change and that it leads to, with what that held."""
        contents = self.image.contents().items()
        return {key: held for key, held in contents if held[1].fill and held[0] is not self._generator}

    @cached_property
    def entities(self) -> dict[Entity, Declared]:
        """Every entity, in id order."""
        columns = {kind: DeclaredRows(copied.table()) for kind, copied in self._tables.items()}
        entities, nowhere = {}, (None, Site())
        for row, layout in enumerate(self._layouts):
            if layout is not None:
                parts = {
                    kind: DeclaredPart(each, columns.get(kind), row, None if kind in columns else self._state(each))
                    for kind, each in layout.components.items()
                }
                for kind, given in layout.templates.items() if layout.templates else ():
                    parts[kind].template = given
                entities[layout.entity] = Declared(layout.name, self.sites.get(layout.entity, nowhere)[1], parts)
        self._layouts, self._tables = [], {}
        return dict(sorted(entities.items()))

    def derived(self, make: Callable[[Declaration], T]) -> T:
        """The one `make(declaration)` of this."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]  # type: ignore[no-any-return]

    def _state(self, component: object) -> dict[str, Any] | None:
        held = self.held.get(id(component))
        return by_key(held[2]) if held and held[1].named else None

    def parts(self) -> Iterator[DeclaredPart]:
        """Every part of every entity."""
        return (part for declared in self.entities.values() for part in declared.parts.values())

    def family(self, entities: Collection[Entity]) -> set[Entity]:
        """These entities, and all that were declared to hang from them."""
        children = defaultdict(list)
        for entity, declared in self.entities.items() if entities else ():
            if Parent in declared.parts:
                children[(declared.parts[Parent].fields() or {})["entity"]].append(entity)
        family = list(entities)
        for member in family:
            family += children.pop(member, ())
        return set(family)

    def dropped(self) -> Iterator[DeclaredPart]:
        """The parts that edits have removed, which a later one may declare again."""
        yield from (part for declared in self.retired.values() for part in declared.parts.values())
        yield from (part for each in (*self.entities.values(), *self.retired.values()) for part in each.former.values())

    def follow(self, old: Declaration, current: Callable[[type], type]) -> None:
        """Come after another declaration, and remember what that had and this has not."""
        new = self.entities
        for entity, declared in new.items():
            before = old.entities.get(entity) or old.retired.get(entity)
            if before is not None and (before.former or before.parts.keys() != declared.parts.keys()):
                known = {**before.former, **before.parts}
                declared.former = {kind: part for kind, part in known.items() if current(kind) not in declared.parts}
        removed = {entity: declared for entity, declared in old.entities.items() if entity not in new}
        retired = removed | {entity: declared for entity, declared in old.retired.items() if entity not in new}
        self.retired, self.just_retired = dict(islice(retired.items(), limits.REMEMBERED_ENTITIES.most)), set(removed)
        self.held = old.nested(self.dropped()) | self.held

    def nested(self, parts: Iterator[DeclaredPart]) -> dict[int, Held]:
        """What these lead to of `held`."""
        found: dict[int, Held] = {}
        waiting = [each for part in parts if part.numbers() is None for each in part.objects()]
        for each in waiting:
            if id(each) in self.held and id(each) not in found:
                found[id(each)] = self.held[id(each)]
                waiting += reached(found[id(each)][2])
        return found

    def redirect(self, to: Callable[[Any], Any], each_to: Callable[[Parts], Parts]) -> None:
        """Put the running game's objects in place of those that a run of `setup` made to stand for them."""
        for columns in {part.columns for part in self.parts()}:
            for line in columns.table.objects if columns and not columns.all_in_numbers else ():
                for row, value in enumerate(line):
                    line[row] = to(value)
        for part in self.parts():
            part.component = to(part.component)
            for values in filter(None, (part.state, part.template)):
                values.update(zip(values, each_to(list(values.values())), strict=True))
        self.held = {id(to(each)): (to(each), form, each_to(parts)) for each, form, parts in self.held.values()}
        self.constants = {name: to(value) for name, value in self.constants.items()}
        self.image = StateImage(())
