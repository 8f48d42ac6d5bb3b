"""What a field is declared to hold, from a component's schema or a class's annotations."""

from __future__ import annotations

import builtins
import inspect
import math
import sys
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from tain.components.model import Model
from tain.core.entity import Entity
from tain.core.fields import Choice, Field, Integer, Number, Reference
from tain.core.schema import Component, schema_of
from tain.core.vector import Color, Vec3

_KNOWN_NAMES = vars(builtins) | {"Vec3": Vec3, "Color": Color, "Entity": Entity, "Literal": Literal}


class Spec(NamedTuple):
    """All that is known beside the value itself.

    Attributes:
        kind: The class of its values, if one is declared.
        items: The annotations of what it contains.
        checked: Whether a field converts what it is given, so that a path or a name will do.
    """

    kind: Any = None
    optional: bool = False
    low: float = -math.inf
    high: float = math.inf
    options: tuple[Any, ...] = ()
    items: tuple[Any, ...] = ()
    checked: bool = False

    def of_item(self, place: object) -> Spec:
        """That of one entry of a container."""
        if self.kind is tuple and isinstance(place, int) and ... not in self.items and place < len(self.items):
            return _from_annotation(self.items[place])
        return _from_annotation(self.items[-1 if self.kind is dict else 0]) if self.items else Spec()


def spec_in(holder: Any, name: str) -> Spec:
    """That of an object's field: its class's, but for a model's clip, which is one of those in its file."""
    if isinstance(holder, Model) and name == "clip" and isinstance(holder.clip, str | None):
        return Spec(options=(None, *holder.data.clips), checked=True)
    return spec_of(holder.__class__, name)


@lru_cache(maxsize=512)
def spec_of(owner: type, name: str) -> Spec:
    """That of a class's field."""
    annotation = _annotation(owner, name)
    field = schema_of(owner).get(name) if issubclass(owner, Component) else None
    if field is None:
        return _from_annotation(annotation)
    spec = _from_annotation(_read_as(annotation) or _read_as(type(field)))
    return _with_field(spec, field)._replace(optional=field.default is None, checked=True)


def _with_field(spec: Spec, field: object) -> Spec:
    if isinstance(field, Number):
        return spec._replace(kind=float, low=max(field.low, field.above), high=field.high)
    if isinstance(field, Integer):
        return spec._replace(kind=int, low=field.low, high=field.limit.most if field.limit else math.inf)
    if isinstance(field, Choice):
        return spec._replace(options=field.options)
    return spec._replace(kind=Entity) if isinstance(field, Reference) else spec


def _from_annotation(annotation: Any) -> Spec:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _with_field(_from_annotation(arguments[0]), arguments[1])
    if origin in (Union, UnionType):
        others = [each for each in arguments if each is not NoneType]
        kind = Entity if {*others} == {int, str} else float if {*others} == {int, float} else None
        spec = _from_annotation(others[0]) if len(others) == 1 else Spec(kind)
        return spec._replace(optional=NoneType in arguments)
    if origin is Literal:
        return Spec(options=arguments)
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return Spec(annotation, options=tuple(annotation))
    kind = origin or annotation
    return Spec(kind, items=arguments) if isinstance(kind, type) else Spec()


def _read_as(annotation: Any) -> Any:
    """The first argument of the `Field[...]` that an annotation is, or derives from."""
    origin = get_origin(annotation) or annotation
    if not (isinstance(origin, type) and issubclass(origin, Field)):
        return None
    declared = (annotation, *getattr(origin, "__orig_bases__", ()))
    return next((get_args(each)[0] for each in declared if get_args(each)), None)


def _annotation(owner: type, name: str) -> Any:
    """One by one, since a name that cannot be resolved should spoil no other field."""
    for base in owner.__mro__:
        with suppress(Exception):
            if name in (annotations := inspect.get_annotations(base)):
                alone = type("Alone", (), {"__annotations__": {name: annotations[name]}})
                return get_type_hints(alone, _KNOWN_NAMES | _globals_of(base), {}, include_extras=True)[name]
    return None


def _globals_of(kind: type) -> dict[str, Any]:
    """A level's modules are in `sys.modules` only while they run, but a dataclass's methods still hold theirs."""
    module = sys.modules.get(kind.__module__)
    return getattr(vars(kind).get("__init__"), "__globals__", vars(module) if module else {})
