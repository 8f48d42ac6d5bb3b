"""Components that declare their fields once, and get checking, change tracking, comparing and copying from that."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, dataclass_transform

from tain.core.entity import Entity
from tain.core.errors import suggestion
from tain.core.fields import Field, Reference
from tain.core.limits import Limit
from tain.core.record import Record
from tain.core.table import REQUIRED, Table, next_stamp

C = TypeVar("C", bound="Component")


class _Schema(type):
    """Collects a component class's fields, and gives it slots so that a misspelt field is an error.

    As with dataclasses, the fields of a class declared with `kw_only=True` are given by name, in its subclasses too.
    """

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], kw_only: bool = False) -> _Schema:
        namespace.setdefault("__slots__", ())
        made: Any = super().__new__(cls, name, bases, namespace)
        fields: dict[str, Field[Any, Any]] = dict(getattr(made, "_fields", {}))
        for field_name, field in namespace.items():
            if isinstance(field, Field):
                field.name, field.kw_only = field_name, kw_only
                field.internal |= field_name.startswith("_")
                field.column = sum(other.width for other in fields.values())
                field.object_column = sum(other.keeps_object for other in fields.values())
                fields[field_name] = field
        made._fields = fields
        made._defaults = {name: field.default for name, field in fields.items()}
        arguments = sorted((f for f in fields.values() if not f.internal), key=lambda f: f.kw_only)
        made._arguments = {field.name: field for field in arguments}
        made._ordered = tuple(field for field in arguments if not field.kw_only)[: made._positional]
        made._required = tuple(name for name, field in made._arguments.items() if field.default is REQUIRED)
        made._references = tuple(field for field in fields.values() if isinstance(field, Reference))
        hooks = {"_check", "_joined"}
        made._has_hooks = bool(made._references) or any(hooks & vars(base).keys() for base in made.__mro__[:-2])
        made._setters = _setters(made)
        return made  # type: ignore[no-any-return]

    @property
    def __signature__(cls: Any) -> inspect.Signature | None:
        if cls.__init__ is not Component.__init__:
            return None
        parameter = inspect.Parameter
        return inspect.Signature(
            [
                parameter(
                    name,
                    parameter.POSITIONAL_OR_KEYWORD if field in cls._ordered else parameter.KEYWORD_ONLY,
                    default=parameter.empty if field.default is REQUIRED else field.default,
                )
                for name, field in cls._arguments.items()
            ]
        )


def _setters(kind: Any) -> dict[str, Callable[[Any, Any], None]]:
    """What assigning to each field and property of a class calls."""
    reacts = any({"_write", "_changing", "_changed"} & vars(base).keys() for base in kind.__mro__[:-2])
    members = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
    setters: dict[str, Callable[[Any, Any], None]] = {}
    for name, member in members.items():
        if isinstance(member, Field):
            plain = kind._in_columns and not reacts and not isinstance(member, Reference)
            setters[name] = member.set_plainly if plain and type(member).__set__ is Field.__set__ else member.__set__
        elif isinstance(member, property) and member.fset:
            setters[name] = member.fset
    return setters


@dataclass_transform()
class Component(metaclass=_Schema):
    """A component whose fields check what they are given. The fields, in order, are its arguments.

    A field whose name starts with an underscore is state that systems keep: it is no argument, and a live edit
    keeps what play has made of it. Snapshots and saves hold it.
    """

    __slots__ = ("_given", "_record", "_row", "_table", "_values")

    _fields: ClassVar[dict[str, Field[Any, Any]]]
    _defaults: ClassVar[dict[str, Any]]
    _arguments: ClassVar[dict[str, Field[Any, Any]]]
    _ordered: ClassVar[tuple[Field[Any, Any], ...]]
    _required: ClassVar[tuple[str, ...]]
    _references: ClassVar[tuple[Field[Any, Any], ...]]
    _has_hooks: ClassVar[bool]
    _setters: ClassVar[dict[str, Callable[[Any, Any], None]]]
    _positional: ClassVar[int | None] = None  # how many arguments may be given by position
    _needs: ClassVar[tuple[type[Component], ...]] = ()  # added, at their defaults, where missing
    _in_columns: ClassVar[bool] = False
    _copied_as_given: ClassVar[bool] = True  # or as it is by then, when one object is spawned again
    _limit: ClassVar[Limit | None] = None  # on how many components that share this limit a world may have

    def __init__(self, *ordered: Any, **named: Any) -> None:
        kind = type(self)
        if len(ordered) > len(kind._ordered):
            raise TypeError(f"{kind.__name__} takes {len(kind._ordered)} arguments by position; name the others")
        values = {}
        if ordered:
            for positional, value in zip(kind._ordered, ordered):  # noqa: B905 (the keyword costs a tenth of the call)
                values[positional.name] = positional.accept(kind, value)
        for name, value in named.items():
            field = kind._arguments.get(name)
            if field is None:
                raise TypeError(f"{kind.__name__} has no field {name!r}.{suggestion(name, kind._arguments)}")
            if name in values:
                raise TypeError(f"{kind.__name__} was given {name!r} twice")
            values[name] = field.accept(kind, value)
        for name in kind._required:
            if name not in values:
                raise TypeError(f"{kind.__name__} needs {name!r}")
        self._hold(values)

    def _hold(self, values: dict[str, Any]) -> None:
        """Stand alone with these converted values; the other fields are at their defaults."""
        if TYPE_CHECKING:
            self._values: dict[str, Any] = values
            self._record: Record | None = None
            self._table: Table | None = None
            self._row: int = 0
            self._given: dict[str, Any] | None = None  # its values when it was spawned, if its maker kept hold of it
        set_given(self, None)
        set_values(self, values)
        set_record(self, None)
        set_table(self, None)

    def _write(self, field: Field[Any, Any], value: Any) -> None:
        """Set a field to a converted value."""
        record = self._record
        if record is not None and field in self._references and value is not None:
            value = record.world.entity(value)
        self._changing(field.name, value)
        if (table := self._table) is not None:
            field.store(table, self._row, value)
            table.written[self._row], table.stamps[type(self)] = True, next_stamp()
        else:
            self._values[field.name] = value
            if record is not None:
                record.world.touch(type(self))
        if record is not None:
            self._changed(field.name)
        elif self._given is not None:
            set_given(self, None)

    def _parent(self) -> Entity | None:
        """The entity that this makes its own hang from."""
        return None

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        """Raise if this cannot share an entity (None while it is spawning) with these. Nothing has changed yet."""

    def _changing(self, name: str, value: Any) -> None:
        """Raise if a field cannot take this value. Nothing has changed yet."""

    def _changed(self, name: str) -> None:
        """React to a field that was set while on an entity."""

    def _joined(self, record: Record) -> None:
        """React to being put on an entity, once all of the components that came with it are there."""

    def _need_replaced(self, record: Record) -> None:
        """React to one of its `_needs` being replaced by another of that type."""

    def _leaving(self, record: Record) -> None:
        """React to being removed from an entity that lives on."""

    def __copy__(self) -> Self:
        return from_state(type(self), state_of(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_state, (type(self), state_of(self))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(getattr(self, n) == getattr(other, n) for n in self._arguments)

    def __repr__(self) -> str:
        values = ((name, getattr(self, name), field) for name, field in self._arguments.items())
        shown = ", ".join(f"{name}={value!r}" for name, value, field in values if value != field.default)
        return f"{type(self).__name__}({shown})"

    if not TYPE_CHECKING:  # or type checkers would allow any name

        def __setattr__(self, name, value):
            setter = self._setters.get(name)
            if setter is not None:
                setter(self, value)
            elif hasattr(type(self), name):
                object.__setattr__(self, name, value)
            else:
                known = (known for known in dir(type(self)) if not known.startswith("_"))
                raise AttributeError(f"{type(self).__name__} has no field {name!r}.{suggestion(name, known)}")


class ColumnComponent(Component):
    """A component whose numbers live in numpy columns, so that `World.columns` can work on all of them at once."""

    _in_columns: ClassVar[bool] = True


# The slots' own setters skip __setattr__, which would double the cost of a spawn.
set_values, set_record, set_table, set_row, set_given = (
    vars(Component)[slot].__set__ for slot in ("_values", "_record", "_table", "_row", "_given")
)


def schema_of(kind: type[Component]) -> Mapping[str, Field[Any, Any]]:
    """A component class's fields by name, the internal ones too."""
    return kind._fields


def record_of(component: Component) -> Record | None:
    """The record of the entity that a component is on."""
    return component._record


def is_in_use(component: Component) -> bool:
    """Whether a component is on an entity of a world, and not just left over from a run of `setup`."""
    record = component._record
    return record is not None and record.world.find(record.entity) is record


def reacts_to_writes(kind: type[Component]) -> bool:
    """Whether setting a field does more than store it, so that it cannot be written as a column."""
    return kind._changing is not Component._changing or kind._changed is not Component._changed


def state_of(component: Component) -> dict[str, Any]:
    """The value of every field, those with an underscore too."""
    return {name: getattr(component, name) for name in component._fields}


def from_state(kind: type[C], state: Mapping[str, Any]) -> C:
    """A component that belongs to no entity, from values that are already converted."""
    component = kind.__new__(kind)
    component._hold(dict(state))
    return component


def check_beside(component: Component, siblings: Mapping[type, Any]) -> None:
    """Raise if a component could not be spawned together with these."""
    component._check(siblings, None)
