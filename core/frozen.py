"""Keeping what mutable values hold, to put it back into the same objects later."""

from __future__ import annotations

import copy
import dataclasses
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import chain
from types import FunctionType, NoneType, SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tain.core.entity import Entity
from tain.core.schema import Component
from tain.core.vector import Color, Vec3

PLAIN = frozenset({NoneType, bool, int, float, complex, str, bytes, range, Entity, Vec3, Color, np.float64})
"""Types whose values never change and hold nothing that does."""
OBJECT_BYTES = 400  # about what one frozen object costs
_SINGLE_VALUES = (Enum, tuple, list, dict, set, deque, int, float, np.ndarray, FunctionType)


def attributes(owner: object) -> dict[str, Any]:
    """A copy of an object's own attributes, whether it keeps them in a dict or in slots."""
    if not hasattr(owner, "__slots__"):
        return dict(getattr(owner, "__dict__", ()))
    state: Any = object.__getstate__(owner)
    return {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else dict(state or ())


def set_attributes(owner: object, values: dict[str, Any]) -> None:
    """Give an object exactly these attributes, even if it is frozen."""
    if hasattr(owner, "__slots__"):
        for name in attributes(owner).keys() - values.keys():
            object.__delattr__(owner, name)
        for name, value in values.items():
            object.__setattr__(owner, name, value)
    else:
        own = vars(owner)
        own.clear()
        own.update(values)


def is_record(value: object) -> bool:
    """Whether a value is a dataclass's instance, or a namespace: state that is kept attribute by attribute."""
    return hasattr(type(value), "__dataclass_fields__") or type(value) is SimpleNamespace


def has_attributes(component: object) -> bool:
    """Whether a component that declares no schema is made of attributes, rather than being one value."""
    if isinstance(component, _SINGLE_VALUES):
        return False
    return hasattr(component, "__dict__") or hasattr(component, "__slots__")


def fill_defaults(kind: type, values: dict[str, Any]) -> list[str]:
    """Add a dataclass's default for each field that `values` lacks. Returns the fields that have none."""
    missing = []
    for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
        if field.name in values:
            continue
        if field.default is not dataclasses.MISSING:
            values[field.name] = field.default
        elif field.default_factory is not dataclasses.MISSING:
            values[field.name] = field.default_factory()
        else:
            missing.append(field.name)
    return missing


def refill(container: Any, items: Iterable[Any]) -> None:
    """Make a list, deque, set or dict hold these items, which for a dict are pairs."""
    container.clear()
    if isinstance(container, dict):
        for key, value in items:  # a Counter's update would count the pairs
            container[key] = value
    elif isinstance(container, set):
        container.update(items)
    else:
        container.extend(items)


def rebuilt(kind: Any, items: Iterable[Any]) -> Any:
    """A tuple, named tuple or frozenset of these items."""
    return tuple.__new__(kind, items) if issubclass(kind, tuple) else kind(items)


class Frozen:
    """An object and what it held: a dict of attributes, a list of items, or an array."""

    __slots__ = ("content", "source")

    def __init__(self, source: Any, content: Any) -> None:
        self.source, self.content = source, content


class _FrozenRecords:
    """Many objects of plain values. Most snapshots are never restored, so a `Frozen` for each is made only then."""

    def __init__(self, sources: list[Any], contents: list[dict[str, Any]]) -> None:
        self._sources, self._contents = sources, contents

    def __iter__(self) -> Iterator[Frozen]:
        return map(Frozen, self._sources, self._contents)


class Freezer:
    """Freezes values. An object that is reached twice is frozen once, so what was shared stays shared."""

    def __init__(self, by_reference: Iterable[object] = ()) -> None:
        self._done: dict[int, Any] = {id(each): each for each in by_reference}
        self._bulk = 0

    @property
    def size(self) -> int:
        """About how many bytes have been frozen."""
        return self._bulk + OBJECT_BYTES * len(self._done)

    def components(self, components: list[Any]) -> Iterable[Any]:
        """Freeze components of one type that declares no schema. Unlike a value inside one, it need be no dataclass."""
        first = components[0]
        if has_attributes(first) and not hasattr(first, "__slots__") and len(set(map(type, components))) == 1:
            contents = [component.__dict__.copy() for component in components]
            if PLAIN.issuperset(map(type, chain.from_iterable(map(dict.values, contents)))):
                self._bulk += len(contents) * (sys.getsizeof(contents[0]) + 32 * len(contents[0]))
                return _FrozenRecords(components, contents)
        return list(map(self._component, components))

    def _component(self, component: object) -> Any:
        done = self._done.get(id(component))
        if type(done) is Frozen:
            return done
        return self._record(component) if has_attributes(component) else self.value(component)

    def value(self, value: Any) -> Any:
        """A `Frozen`, or the value itself if it cannot change or is not state."""
        if type(value) in PLAIN:
            return value
        if (done := self._done.get(id(value))) is not None:
            return done
        if is_record(value):
            return self._record(value)
        if isinstance(value, np.ndarray) and value.flags.writeable:
            self._bulk += value.nbytes
            frozen = self._done[id(value)] = Frozen(value, value.copy())
        elif isinstance(value, dict):
            frozen = self._done[id(value)] = Frozen(value, [])
            frozen.content = [(self.value(key), self.value(item)) for key, item in value.items()]
        elif isinstance(value, list | tuple | set | frozenset | deque) and not isinstance(value, Enum):
            plain = PLAIN.issuperset(map(type, value))
            if plain and type(value) in (tuple, frozenset):
                return value
            frozen = self._done[id(value)] = Frozen(value, [])
            frozen.content = list(value if plain else map(self.value, value))
            self._bulk += 8 * len(value)
        else:
            return value
        return frozen

    def _record(self, owner: object) -> Frozen:
        values = attributes(owner)
        frozen = self._done[id(owner)] = Frozen(owner, values)
        if not PLAIN.issuperset(map(type, values.values())):
            for name, value in values.items():
                values[name] = self.value(value)
        return frozen


class Successors:
    """What live edits have made of a level's classes and functions."""

    def __init__(self) -> None:
        self.replaced: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()
        self.former_fields: WeakKeyDictionary[type, frozenset[str]] = WeakKeyDictionary()

    def then(self, replaced: dict[Any, Any], former_fields: dict[type, frozenset[str]]) -> Successors:
        """These, followed by one more edit."""
        joined = Successors()
        joined.replaced.update({old: replaced.get(new, new) for old, new in self.replaced.items()} | replaced)
        for kind, names in [*self.former_fields.items(), *former_fields.items()]:
            kind = replaced.get(kind, kind)
            joined.former_fields[kind] = joined.former_fields.get(kind, frozenset()) | names
        return joined


class UpgradeError(ValueError):
    """An instance that cannot be brought up to date with its edited class, `kind`."""

    def __init__(self, kind: type, problem: str) -> None:
        super().__init__(f"{kind.__name__}.{problem}")
        self.kind = kind


class Thaw:
    """Puts frozen values back: into the objects that they came from, or with `copying` into new ones."""

    def __init__(self, successors: Successors | None = None, copying: bool = False) -> None:
        self.successors, self.copying = successors, copying
        self.done: dict[int, Any] = {}
        """What each source object, by `id`, has become."""
        self.incomplete: list[tuple[object, str]] = []
        """Instances whose class has gained a field with no default, and that field."""

    def current(self, old: Any) -> Any:
        """The class or function that has taken the place of this one."""
        return old if self.successors is None else self.successors.replaced.get(old, old)

    def value(self, value: Any, into: Any = None) -> Any:
        """The value that was frozen. `into` is an instance to use in place of a copy."""
        if type(value) in PLAIN:
            return value
        if type(value) is not Frozen:
            return self._unfrozen(value)
        source, content = value.source, value.content
        if (done := self.done.get(id(source))) is not None:
            return done
        if isinstance(content, dict):
            return self._record(source, content, into)
        if isinstance(content, np.ndarray):
            fits = not self.copying and source.shape == content.shape and source.flags.writeable
            target = self.done[id(source)] = source if fits else np.empty_like(content)
            target[...] = content
        elif isinstance(source, tuple | frozenset):
            target = self.done[id(source)] = self._immutable(source, list(map(self.value, content)))
        else:
            target = self.done[id(source)] = copy.copy(source) if self.copying else source
            if isinstance(source, dict):
                refill(target, [(self.value(key), self.value(item)) for key, item in content])
            else:
                refill(target, list(map(self.value, content)))
        return target

    def _record(self, source: Any, content: dict[str, Any], into: Any) -> Any:
        kind = self.current(type(source))
        if type(into) is not kind:
            into = source if kind is type(source) and not self.copying else kind.__new__(kind)
        self.done[id(source)] = into
        if not PLAIN.issuperset(map(type, content.values())):
            content = {name: self.value(value) for name, value in content.items()}
        fields = getattr(kind, "__dataclass_fields__", None)
        if fields is not None and fields.keys() != content.keys():
            content = self.upgraded(into, content)
        set_attributes(into, content)
        return into

    def upgraded(self, instance: object, values: dict[str, Any]) -> dict[str, Any]:
        """Attributes for an instance whose dataclass may have gained or lost fields since they were taken."""
        kind: Any = type(instance)
        if self.successors is None or kind not in self.successors.former_fields:
            return values
        former, fields = self.successors.former_fields[kind], getattr(kind, "__dataclass_fields__", ())
        values = {name: value for name, value in values.items() if name in fields or name not in former}
        self.incomplete += [(instance, name) for name in fill_defaults(kind, values) if name not in former]
        return values

    def _immutable(self, source: Any, items: list[Any]) -> Any:
        kind = self.current(type(source))
        if kind is not type(source) and hasattr(kind, "_fields"):
            named = zip(source._fields, items, strict=True)
            return kind(**{name: item for name, item in named if name in kind._fields})
        return rebuilt(kind, items)

    def _unfrozen(self, value: Any) -> Any:
        if isinstance(value, Component):
            return self.done.get(id(value), value)
        if self.successors is None:
            return value
        if isinstance(value, type | FunctionType):
            return self.current(value)
        kind = self.current(type(value))
        if kind is type(value):
            return value
        if isinstance(value, Enum):
            try:
                return member_named(kind, value.name)
            except KeyError as error:
                problem = f"{error.args[0]} is gone, but the game still uses it. Put it back, or restart"
                raise UpgradeError(kind, problem) from None
        return self.done.get(id(value)) or self._record(value, attributes(value), None)


def member_named(kind: Any, name: str | None) -> Any:
    """An enum's member by name; flags may be several, joined by `|`, or none. Raises `KeyError`."""
    parts = name.split("|") if name else []
    member = kind[parts[0]] if parts else kind(0)
    for part in parts[1:]:
        member |= kind[part]
    return member
