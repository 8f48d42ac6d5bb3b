"""What each type of value is made of. Copying, comparing, redirecting and saving all go by this, and by nothing else.

A value is one of three things. An *atom* never changes and holds nothing that does. A value with a *form* is made of
parts, which are values again. Anything else, such as an open file, is *opaque*: it can only be kept by reference.
"""

from __future__ import annotations

import array
import json
import random
from abc import ABC
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial, reduce
from operator import or_
from types import MethodType, NoneType, SimpleNamespace
from typing import Any, Generic, Protocol
from weakref import WeakKeyDictionary

import esper
import numpy as np

from tain.core.entity import Entity
from tain.core.immutable import Immutable
from tain.core.libraries import is_own
from tain.core.schema import Component, from_state, set_values
from tain.core.state.set_order import layout_of, restore_layout
from tain.core.vector import Color, Vec3

ATOMS = frozenset({NoneType, bool, int, float, complex, str, bytes, range, Entity, Vec3, Color, np.float64, np.int64})
Parts = Sequence[Any]

_STATELESS_BASES = (object, ABC, Generic, Protocol, esper.Processor)
_FACTORIES = {kind.__name__: kind for kind in (int, float, str, list, set, dict, Counter, deque)}


@dataclass(frozen=True)
class Form:
    """How to take the values of a type apart, and put them together again. None of a game's own code runs.

    Attributes:
        parts: What a value holds now. The first `head` say how it is built, and the rest are its items.
        make: A value of a class, from parts. One that can change is made blank, and may look only at its head.
        fill: Makes a value hold these parts. None where values cannot change.
        keyed: Its items are keys, and then as many values.
        named: Those keys are the names of fields.
        turn: Values are filled in this order, since a set hashes its members and a component checks its fields.
    """

    parts: Callable[[Any], Parts]
    make: Callable[[Any, Parts], Any] = lambda kind, parts: kind.__new__(kind)
    fill: Callable[[Any, Parts], object] | None = None
    head: int = 0
    keyed: bool = False
    named: bool = False
    turn: int = 0


def flat(mapping: Mapping[Any, Any]) -> Parts:
    """The items of a keyed form."""
    return [*mapping, *mapping.values()]


def by_key(items: Parts) -> dict[Any, Any]:
    """The mapping that `flat` was given."""
    return dict(zip(items[: len(items) // 2], items[len(items) // 2 :], strict=True))


def _attributes(owner: object) -> Mapping[str, Any]:
    state: Any = object.__getstate__(owner)  # which knows slots
    return {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else state or {}


def _record_parts(owner: object) -> Parts:
    values = _attributes(owner) if hasattr(owner, "__slots__") else owner.__dict__
    return [*values, *values.values()]


def _fill_record(owner: Any, parts: Parts) -> Any:
    values = by_key(parts)
    if hasattr(owner, "__slots__"):
        for name in _attributes(owner).keys() - values.keys():
            object.__delattr__(owner, name)
        for name, value in values.items():
            object.__setattr__(owner, name, value)
    else:
        vars(owner).clear()
        vars(owner).update(values)
    return owner


def _fill_component(component: Component, parts: Parts) -> None:
    if component._table is None:
        set_values(component, by_key(parts))
    else:
        for name, value in by_key(parts).items():
            component._fields[name].store(component._table, component._row, value)


def _dict_parts(mapping: Any) -> Parts:
    """Through the base class, since a game's own may list its keys in another order than its values."""
    if isinstance(mapping, OrderedDict):
        keys = list(OrderedDict.__iter__(mapping))
        return [*keys, *map(partial(dict.__getitem__, mapping), keys)]
    return [*dict.keys(mapping), *dict.values(mapping)]


def _fill_dict(mapping: Any, items: Parts) -> None:
    if isinstance(mapping, OrderedDict):
        OrderedDict.clear(mapping)
        for key, value in by_key(items).items():
            OrderedDict.__setitem__(mapping, key, value)  # `update` would call a subclass's
    else:
        dict.clear(mapping)
        dict.update(mapping, by_key(items))


def _fill_defaultdict(mapping: Any, parts: Parts) -> None:
    mapping.default_factory = _FACTORIES[parts[0]] if isinstance(parts[0], str) else parts[0]
    _fill_dict(mapping, parts[1:])


def _defaultdict_parts(mapping: Any) -> Parts:
    factory = mapping.default_factory
    return [factory.__name__ if factory in _FACTORIES.values() else factory, *_dict_parts(mapping)]


def _fill_set(items: Any, parts: Parts) -> None:
    set.__init__(items, parts[2:])
    if not restore_layout(items, parts[2:], *parts[:2]):
        set.__init__(items, parts[2:])


def _make_frozenset(kind: Any, parts: Parts) -> Any:
    items = frozenset.__new__(kind, parts[2:])
    return (
        items if not parts[2:] or restore_layout(items, parts[2:], *parts[:2]) else frozenset.__new__(kind, parts[2:])
    )


def _array_parts(value: Any) -> Parts:
    content = value.ravel().tolist() if value.dtype == object else [value.tobytes()]
    return [tuple(value.dtype.descr) if value.dtype.names else value.dtype.str, value.shape, *content]


def _array(parts: Parts) -> Any:
    dtype = np.dtype(list(parts[0]) if isinstance(parts[0], tuple) else parts[0])
    content = np.fromiter(parts[2:], object) if dtype.kind == "O" else np.frombuffer(parts[2], dtype)
    return content.reshape(parts[1])


def _fill_array(value: Any, parts: Parts) -> None:
    content = _array(parts)
    if value.shape != content.shape:
        value.resize(content.shape, refcheck=False)
    if value.flags.writeable:
        value[...] = content


def _generator_parts(generator: Any) -> Parts:
    state = generator.get_state(legacy=False) if hasattr(generator, "get_state") else generator.bit_generator.state
    return [json.dumps(state, default=np.ndarray.tolist)]


def _make_generator(kind: Any, parts: Parts) -> Any:
    engines = {engine.__name__: engine for engine in np.random.BitGenerator.__subclasses__()}
    return kind(engines[json.loads(parts[0])["bit_generator"]](0))


def _fill_generator(generator: Any, parts: Parts) -> None:
    if hasattr(generator, "set_state"):
        generator.set_state(json.loads(parts[0]))
    else:
        generator.bit_generator.state = json.loads(parts[0])


def _random_parts(generator: random.Random) -> Parts:
    _, words, gauss = generator.getstate()
    return [gauss, array.array("I", words).tobytes()]


def _call(kind: Any, parts: Parts) -> Any:
    return kind(*parts)


def _member(kind: Any, parts: Parts) -> Any:
    """An enum's member by name. Flags may be several, joined by `|`, or none."""
    return reduce(or_, map(kind.__getitem__, parts[1].split("|"))) if parts[1] else kind(0)


RECORD = Form(_record_parts, fill=_fill_record, keyed=True, named=True)
FROZEN_RECORD = replace(RECORD, make=lambda kind, parts: _fill_record(kind.__new__(kind), parts), fill=None)
NAMED_TUPLE = replace(
    FROZEN_RECORD,
    parts=lambda value: [*value._fields, *value],
    make=lambda kind, parts: tuple.__new__(kind, map(by_key(parts).__getitem__, kind._fields)),
)
MEMBER = Form(lambda member: ["name", member.name], _member, keyed=True, named=True)
# While a column component is on an entity, its values are its table's, and it has no parts.
COMPONENT = Form(
    lambda component: flat(component._defaults | component._values) if component._table is None else (),
    lambda kind, parts: from_state(kind, {}),
    _fill_component,
    keyed=True,
    named=True,
    turn=2,
)
ARRAY = Form(_array_parts, lambda kind, parts: _array(parts).copy().view(kind), _fill_array, head=2)
_GENERATOR = Form(_generator_parts, _make_generator, _fill_generator, head=1)

LIBRARY_FORMS: dict[type, Form] = {
    list: Form(list.copy, fill=list.__init__),
    tuple: Form(lambda items: tuple(tuple.__iter__(items)), tuple.__new__),
    dict: Form(_dict_parts, fill=_fill_dict, keyed=True, turn=1),
    defaultdict: Form(_defaultdict_parts, fill=_fill_defaultdict, head=1, keyed=True, turn=1),
    deque: Form(
        lambda queue: [queue.maxlen, *deque.__iter__(queue)],
        fill=lambda queue, p: deque.__init__(queue, p[1:], p[0]),
        head=1,
    ),
    set: Form(lambda items: [*layout_of(items), *set.__iter__(items)], fill=_fill_set, head=2, turn=1),
    frozenset: Form(lambda items: [*layout_of(items), *frozenset.__iter__(items)], _make_frozenset, head=2),
    bytearray: Form(lambda data: [bytes(data)], fill=lambda data, p: bytearray.__init__(data, memoryview(p[0]))),
    array.array: Form(
        lambda data: [data.typecode, data.tobytes()],
        lambda kind, parts: array.array.__new__(kind, parts[0]),
        lambda data, parts: data.__setitem__(slice(None), array.array(parts[0], parts[1])),
        head=1,
    ),
    np.ndarray: ARRAY,
    np.generic: Form(_array_parts, lambda kind, parts: _array(parts)[()], head=2),
    random.Random: Form(
        _random_parts,
        lambda kind, parts: _fill_record(kind.__new__(kind), ["gauss_next", None]),
        lambda generator, parts: generator.setstate((3, tuple(array.array("I", parts[1])), parts[0])),
        head=2,
    ),
    datetime: Form(lambda moment: [moment.isoformat()], lambda kind, parts: kind.fromisoformat(*parts), head=1),
    date: Form(lambda day: [day.isoformat()], lambda kind, parts: kind.fromisoformat(*parts), head=1),
    timedelta: Form(lambda span: [span.days, span.seconds, span.microseconds], _call, head=3),
    Fraction: Form(Fraction.as_integer_ratio, lambda kind, parts: kind(parts[0], parts[1]), head=2),
    Decimal: Form(lambda number: [str(number)], _call, head=1),
    SimpleNamespace: RECORD,
    MethodType: Form(lambda method: [method.__func__, method.__self__], _call, head=2),
    partial: Form(
        lambda call: [call.func, call.args, tuple(call.keywords.items())],
        lambda kind, parts: kind(parts[0], *parts[1], **dict(parts[2])),
        head=3,
    ),
}
_forms: WeakKeyDictionary[type, Form | None] = WeakKeyDictionary()


def form_of(kind: type) -> Form | None:
    """The form of a type's values; None for atoms, and for what is opaque."""
    if kind not in _forms:
        _forms[kind] = None if kind in ATOMS or issubclass(kind, Immutable | random.SystemRandom) else _find_form(kind)
    return _forms[kind]


def component_form(component: object) -> Form | None:
    """The form of a component. Unlike a value inside one, it is made of its attributes whoever wrote its class."""
    return form_of(type(component)) or (RECORD if hasattr(component, "__dict__") and not callable(component) else None)


def _find_form(kind: Any) -> Form | None:
    if issubclass(kind, Component | Enum):
        return MEMBER if issubclass(kind, Enum) else COMPONENT
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return NAMED_TUPLE
    if kind.__module__.startswith("numpy.random") and kind.__name__ in ("Generator", "RandomState"):
        return _GENERATOR  # by name, since numpy imports these only when asked
    if form := next((LIBRARY_FORMS[base] for base in kind.__mro__ if base in LIBRARY_FORMS), None):
        return _with_attributes(form) if is_own(kind) and form.fill and not form.named else form
    if hasattr(kind, "__dataclass_fields__"):
        return FROZEN_RECORD if kind.__dataclass_params__.frozen else RECORD
    return RECORD if is_own(kind) and all(is_own(base) or base in _STATELESS_BASES for base in kind.__mro__) else None


def _with_attributes(form: Form) -> Form:
    """For a game's subclass of a container."""
    fill: Any = form.fill
    return replace(
        form,
        parts=lambda value: [tuple(RECORD.parts(value)), *form.parts(value)],
        make=lambda kind, parts: form.make(kind, parts[1:]),
        fill=lambda value, parts: fill(_fill_record(value, parts[0]), parts[1:]),
        head=form.head + 1,
    )
