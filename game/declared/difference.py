"""What differs between two moments of a game's objects: from one edit to the next, or from its start to now."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from types import FunctionType
from typing import Any

from tain.core.immutable import Immutable
from tain.core.state.classes import Successors, UpgradeError, renamed
from tain.core.state.forms import ATOMS, Form, Parts, by_key, flat, form_of
from tain.core.state.image import alike, all_alike, is_plain, reached
from tain.core.state.thaw import Thaw
from tain.declared.declaration import Declaration, DeclaredPart, Held


class Difference:
    """Compares two declarations whose objects are the same ones wherever they stand for the same thing.

    Args:
        doubtful: Whether an object may have changed though nothing shows it.
    """

    def __init__(
        self, old: Declaration, new: Declaration, successors: Successors, doubtful: Callable[[Any], bool] | None = None
    ) -> None:
        self._successors, self._doubtful = successors, doubtful
        self.before = {id(successors.heir(held[0])): held for held in old.held.values()}
        """What each object held, by the `id` of what stands for it now."""
        common = [(self.before[key], held) for key, held in new.held.items() if key in self.before]
        self.edited = {id(now[0]) for was, now in common if not self._same_parts(now[0], now[1], was[2], now[2])}
        """The objects that hold something else than before."""
        self._components = Counter(id(part.component) for part in new.parts())
        self._new = new
        self.dirty = self._leading_to_changes([now for _, now in common])
        """Those, and all that lead to them, other than by way of an entity's component."""

    def _leading_to_changes(self, objects: list[Held]) -> set[int]:
        dirty = self.edited.copy()
        holders: defaultdict[int, list[int]] = defaultdict(list)
        for holder, _, parts in objects:
            for each in reached(parts):
                holders[id(each)].append(id(holder))
                if self.doubted(each):
                    dirty.add(id(each))
        waiting = list(dirty)
        for key in waiting:
            if key not in self._components:
                waiting += holders.pop(key, ())
        return set(waiting)

    def same(self, old: Any, new: Any) -> bool:
        """Whether two values are the same, whatever has happened inside those that can change."""
        if alike(old, new) or type(old) in ATOMS:
            return alike(old, new)
        if isinstance(old, type | FunctionType):
            return self._successors.current(old) is new
        form = form_of(type(new))
        if self._successors.current(type(old)) is not type(new):
            return False
        if form is None:  # it is as before if it says so, or if it has no way of saying
            with suppress(Exception):
                return not isinstance(new, Immutable) and (not _defines_equality(new) or bool(old == new))
            return False
        if form.fill:
            return self._successors.heir(old) is new
        return self._same_parts(new, form, form.parts(old), form.parts(new))

    def differs(self, old: Any, new: Any) -> bool:
        """Whether two values are not the same, or something has happened inside."""
        inside = (each for each in reached([new]) if id(each) not in self._components)
        return not self.same(old, new) or any(id(each) in self.dirty or self.doubted(each) for each in inside)

    def fields(self, kind: type, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
        """The names of the fields that are new, or that differ."""
        old = self.renamed(kind, old)
        return (name for name, value in new.items() if name not in old or self.differs(old[name], value))

    def keys(self, old: Mapping[Any, Any], new: Mapping[Any, Any]) -> list[Any]:
        """The keys of a dict that are new, or that have been given another value."""
        return [key for key, value in new.items() if key not in old or not self.same(old[key], value)]

    def entries(self, form: Form, parts: Parts) -> dict[Any, Any]:
        """What a dict held, by its keys as they are now that their classes have been edited."""
        old, thaw = by_key(parts[form.head :]), Thaw(self._successors)
        if is_plain(list(old)):
            return old
        entries = {}
        for key, value in old.items():
            with suppress(UpgradeError):  # an enum's member that is gone
                entries[thaw(key)] = value
        return entries

    def renamed(self, kind: type, old: Mapping[str, Any]) -> Mapping[str, Any]:
        """Old values, by the names that their fields have now."""
        return renamed(kind, old) if kind in self._successors.former_fields else old

    def plainly_same(self, old: DeclaredPart, new: DeclaredPart) -> bool:
        """Whether two parts are known to be alike with no look at their fields."""
        if old.columns and new.columns:
            numbers, comparable = old.numbers(), old.columns.table.fields is new.columns.table.fields
            return comparable and numbers is not None and numbers == new.numbers()
        key = id(new.component)
        if old.state is None or key in self.dirty or key not in self.before or key not in self._new.held:
            return False
        return all_alike(flat(old.state), self.before[key][2])

    def is_held_elsewhere(self, component: object) -> bool:
        """Whether anything but its one entity holds a component, or held it before."""
        return self._components[id(component)] > 1 or id(component) in self._inside or id(component) in self.before

    @cached_property
    def _inside(self) -> set[int]:
        return {id(each) for _, _, parts in self._new.held.values() for each in reached(parts)}

    def doubted(self, value: object) -> bool:
        """Whether something may have changed though nothing shows it."""
        return self._doubtful is not None and self._doubtful(value)

    def _same_parts(self, value: Any, form: Form, old: Parts, new: Parts) -> bool:
        if all_alike(old, new):
            return True
        if form.named:
            was, now = self.renamed(type(value), by_key(old)), by_key(new)
            return was.keys() == now.keys() and all(self.same(was[name], now[name]) for name in now)
        if isinstance(value, set | frozenset) and self._doubtful is None:  # each run of `setup` may order it anew
            old, new = old[form.head :], new[form.head :]
            if set(old) == set(new):
                return True
        return len(old) == len(new) and all(map(self.same, old, new))


def _defines_equality(value: object) -> bool:
    return any("__eq__" in vars(base) for base in type(value).__mro__[:-1])
