"""Giving each entity the id that it has in the running game, from the line that spawns it.

An id may end up anywhere, as a plain number too, so it cannot be exchanged afterwards. A `setup` is run on a guess, and
again if its entities then turn out to be others than was guessed.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping

from tain.core.entity import Entity
from tain.declared.declaration import Declaration, Site

Spawn = tuple[Entity | None, str | None, tuple[str, ...]]  # an id, a name, and the text of the spawning statements


class IdPlan:
    """Hands out ids by name, or else by statement, in order. None means that the entity is to get a new one."""

    def __init__(self, spawns: Iterable[Spawn] = ()) -> None:
        self._waiting: defaultdict[object, deque[Entity | None]] = defaultdict(deque)
        self._spare: deque[Entity | None] | None = None
        for entity, name, text in spawns:
            self._waiting[name or text].append(entity)

    @classmethod
    def repeating(cls, declaration: Declaration, ids: Mapping[Entity, Entity] | None = None) -> IdPlan:
        """The plan that gives a declaration's entities the same ids again, or else what `ids` has for each."""
        sites = declaration.sites.items()
        spawns: list[Spawn] = [
            (each if ids is None else ids.get(each), name, site.text) for each, (name, site) in sites
        ]
        retired = declaration.retired.items() if ids is None else ()
        return cls([*spawns, *((entity, each.name, each.site.text) for entity, each in retired)])

    def take(self, name: str | None, site: Site, statements: Callable[[], Collection[str]]) -> Entity | None:
        """The id for the next spawn. A statement that is new gets those of the ones that the script no longer has."""
        if name or site.text in self._waiting:
            waiting = self._waiting.get(name or site.text)
        else:
            if self._spare is None:
                known = statements()
                gone = [
                    key for key in self._waiting if isinstance(key, tuple) and not all(map(known.__contains__, key))
                ]
                self._spare = deque(entity for key in gone for entity in self._waiting.pop(key))
            waiting = self._spare
        return waiting.popleft() if waiting else None


def as_planned(declaration: Declaration, pairs: Mapping[Entity, Entity], fresh: int) -> bool:
    """Whether each entity has the id that `pairs` wants for it, and each other one an id from `fresh` up."""
    return all(pairs[entity] == entity if entity in pairs else entity >= fresh for entity in declaration.entities)
