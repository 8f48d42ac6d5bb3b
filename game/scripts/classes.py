"""Editing a level's classes in place, so that their instances, queries and `isinstance` all keep working."""

from __future__ import annotations

from contextlib import suppress
from enum import EnumType
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from tain.core.state.classes import field_names

_STORAGE = (GetSetDescriptorType, MemberDescriptorType)  # these belong to the class object that they were made for


class ClassEdits:
    """The changes that one run of a level makes to the classes of earlier runs. They can be undone."""

    def __init__(self) -> None:
        self.replaced: dict[Any, Any] = {}
        self.former_fields: dict[type, frozenset[str]] = {}
        self.merged: list[tuple[type, type]] = []
        """Each new class that gave its body to an old one, and that old one."""
        self.methods: dict[Any, Any] = {}
        """The function that has taken the place of each method's, which a bound method may hold."""
        self._bodies: list[tuple[type, dict[str, Any]]] = []

    def adopt(self, old: type, new: type) -> type:
        """The class to go on with: `old` with the body of `new`, or `new` where their instances differ in build."""
        self.former_fields[old] = field_names(old)
        self.methods |= new_methods(old, new)
        if _build(old) != _build(new):
            self.replaced[old] = new
            return new
        self._bodies.append((old, class_body(old)))
        self.merged.append((new, old))
        body = class_body(new)
        for value in body.values():
            _point_super_at(old, new, value)
        set_class_body(old, body)
        return old

    def undo(self) -> None:
        """Give every edited class its body back."""
        while self._bodies:
            set_class_body(*self._bodies.pop())


def new_methods(old: type, new: type) -> dict[Any, Any]:
    """For each function of a class, the one of that name in another."""
    before, after = _functions(old), _functions(new)
    return {before[name]: after[name] for name in before.keys() & after.keys() if before[name] is not after[name]}


def _functions(kind: type) -> dict[str, FunctionType]:
    members = ((name, getattr(each, "__func__", each)) for name, each in vars(kind).items() if name[:2] != "__")
    return {name: each for name, each in members if isinstance(each, FunctionType)}


def _build(kind: type) -> tuple[object, ...]:
    """What cannot be changed in a class that exists."""
    members = [(name, repr(member.value)) for name, member in _members(kind).items()]
    names = getattr(kind, "_fields", None) if issubclass(kind, tuple) else getattr(kind, "__slots__", None)
    frozen = hasattr(kind, "__dataclass_fields__") and kind.__dataclass_params__.frozen  # type: ignore[attr-defined]
    return type(kind), kind.__bases__, names, members, frozen


def _members(kind: Any) -> Any:
    return kind.__members__ if isinstance(kind, EnumType) else {}


def class_body(kind: type) -> dict[str, Any]:
    """All of a class that an edit can change."""
    members = _members(kind)
    return {
        name: value
        for name, value in vars(kind).items()
        if not (isinstance(value, _STORAGE) or name in ("_abc_impl", "__module__") or name in members)
        and not (isinstance(kind, EnumType) and name.startswith("_") and not isinstance(value, FunctionType))
    }


def set_class_body(kind: type, body: dict[str, Any]) -> None:
    """Give a class a body that `class_body` gave."""
    for name in class_body(kind).keys() - body.keys():
        type.__delattr__(kind, name)
    for name, value in body.items():
        type.__setattr__(kind, name, value)


def _point_super_at(old: type, new: type, member: Any) -> None:
    """Methods know their class through a closure, which `super()` and frozen dataclasses read."""
    if isinstance(member, property):
        for accessor in (member.fget, member.fset, member.fdel):
            _point_super_at(old, new, accessor)
    elif isinstance(member, classmethod | staticmethod):
        _point_super_at(old, new, member.__func__)
    elif isinstance(member, FunctionType):
        for cell in member.__closure__ or ():
            with suppress(ValueError):  # a variable that has no value yet
                if cell.cell_contents is new:
                    cell.cell_contents = old
        _point_super_at(old, new, getattr(member, "__wrapped__", None))
