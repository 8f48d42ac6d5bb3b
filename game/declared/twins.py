"""Which of the objects that an edited level makes are the ones that the running game has."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

from tain.core.entity import Entity
from tain.core.rewrite import Rewrite, template_of
from tain.core.schema import Component, record_of
from tain.core.state.classes import renamed
from tain.core.state.forms import ATOMS, form_of
from tain.core.world import World
from tain.declared.declaration import Declaration, Declared
from tain.declared.steps import Steps, inside


def find_twins(world: World, old: Declaration, new: Declaration, in_use: Collection[int] = ()) -> dict[int, Any]:
    """The running game's object for each of `new`'s that has one, by `id`. Entities with one id are one entity.

    Components go by their entity and type, and what lies inside them by the way that leads there. So do the modules'
    own objects, if their `id` is `in_use`: otherwise they start afresh.
    """
    search = _Search(world, old, new)
    for entity, declared in new.entities.items():
        search.pair_components(entity, declared)
    constants = {str(name): each for name, each in new.constants.items()}
    search.waiting.append((constants, {str(name): each for name, each in old.constants.items() if id(each) in in_use}))
    search.pair_contents()
    return search.twins


class _Search:
    """Throughout, "ours" is the new declaration's, and "theirs" the running game's."""

    def __init__(self, world: World, old: Declaration, new: Declaration) -> None:
        self._world, self._old, self._new = world, old, new
        self.twins: dict[int, Any] = {}
        self.waiting: list[tuple[Steps, Steps]] = []
        """What lies inside each two objects that stand for each other."""
        self._taken: set[int] = set()
        self._current: Callable[[type], type] = cache(world.successors.current)

    def pair_components(self, entity: Entity, declared: Declared) -> None:
        before = self._old.entities.get(entity) or self._old.retired.get(entity)
        record: Mapping[type, Any] = self._world.find(entity) or {}
        old_parts = {**before.former, **before.parts} if before else {}
        known = {self._current(kind): part for kind, part in old_parts.items()}
        for kind, part in declared.parts.items():
            can_change = part.columns or id(part.component) in self._new.held
            if can_change and (kind in record or kind in known):
                self._pair(part.component, record[kind] if kind in record else known[kind].component)
            if kind in known and part.numbers() is None:
                self._look_inside(part.component, inside(self._new, part), inside(self._old, known[kind]))

    def pair_contents(self) -> None:
        seen = set[int]()
        for ours, theirs in self.waiting:
            for step, value in theirs.items():
                own = ours.get(step)
                if type(own) in ATOMS or id(own) in seen:
                    continue
                if id(own) in self._new.held and id(value) in self._old.held:
                    seen.add(id(own))
                    self._pair(own, value)
                self._look_inside(own, inside(self._new, own), inside(self._old, value))

    def _look_inside(self, holder: object, ours: Steps, theirs: Steps) -> None:
        if ours and theirs:
            self.waiting.append((ours, theirs if ours.keys() == theirs.keys() else _as_today(holder, ours, theirs)))

    def _pair(self, ours: Any, theirs: Any) -> None:
        successors = self._world.successors
        heir = successors.heir(theirs)
        if id(ours) in self.twins or id(heir) in self._taken or self._current(type(heir)) is not type(ours):
            return
        self._taken.add(id(heir))
        if type(heir) is not type(ours):  # its class was replaced while the game did not hold it
            successors.heirs[id(heir)] = heir, ours
            heir = ours
        elif isinstance(heir, Component) and record_of(heir) is None:  # the merge sees to those on entities
            Rewrite(self._world).set_template(heir, template_of(ours))
        self.twins[id(ours)] = heir


def _as_today(holder: object, ours: Steps, theirs: Steps) -> Steps:
    """Old steps by today's names. If a container has gained as many items as it has lost, they have been renamed."""
    form = form_of(type(holder))
    if form is None or form.named:
        return renamed(type(holder), theirs)
    lost, gained = [step for step in theirs if step not in ours], [step for step in ours if step not in theirs]
    today = dict(zip(lost, gained, strict=True)) if len(lost) == len(gained) else {}
    return {today.get(step, step): value for step, value in theirs.items()}
