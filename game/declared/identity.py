"""Which of the entities that an edited level declares are the ones that it declared before."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Mapping
from difflib import SequenceMatcher
from itertools import islice

from tain.core.entity import Entity
from tain.declared.declaration import Site
from tain.declared.outline import Outline

_NEARBY = 16  # how many candidates the fuzzy rules weigh for each, so that they take linear time


def match(
    old: Mapping[Entity, Outline],
    new: Mapping[Entity, Outline],
    retired: Mapping[Entity, Outline] = {},
    lately: Collection[Entity] = (),
) -> dict[Entity, Entity]:
    """The old id for each new entity that has one. Edits removed the `retired` ones, some `lately`."""
    pairing = _Pairing(old, retired, new)
    pairing.by_key(lambda each, ids: each.name)
    pairing.by_loop()
    pairing.by_references()
    pairing.by_key(_values)
    pairing.by_key(lambda each, ids: None if each.name else (each.site.text, *_links(each, ids)))
    pairing.by_key(lambda each, ids: None if each.name else each.site.text)
    pairing.by_key(_values)  # again, now that more of what they refer to is known
    pairing.by_likeness(old, least=0.5)
    pairing.by_likeness(lately, least=1)
    return pairing.pairs


Key = Callable[[Outline, Callable[[Entity], object]], Hashable]


def _values(declared: Outline, ids: Callable[[Entity], object]) -> Hashable:
    return _own_values(declared), *_links(declared, ids)


def _own_values(declared: Outline) -> Hashable:
    """Equal for entities with equal values, whichever entities they refer to."""
    return frozenset([(name, part.values) for name, part in declared.parts.items()])


def _links(declared: Outline, ids: Callable[[Entity], object]) -> list[object]:
    linking = sorted(name for name, part in declared.parts.items() if part.links)
    return [ids(entity) for name in linking for _, linked in declared.parts[name].links for entity in linked]


class _Pairing:
    """The entities of two declarations that are still unpaired, and the rules that pair them."""

    def __init__(
        self, old: Mapping[Entity, Outline], retired: Mapping[Entity, Outline], new: Mapping[Entity, Outline]
    ) -> None:
        self.pairs: dict[Entity, Entity] = {}
        self._current = old
        self._old = {**old, **retired}
        self._new = dict(new)
        self._all_old, self._all_new = self._old.copy(), new

    def _pair(self, new: Entity, old: Entity) -> None:
        self.pairs[new] = old
        del self._new[new], self._old[old]

    def by_key(self, key: Key) -> None:
        """Pair, in order, the entities that have equal keys other than None."""
        if not (self._new and self._old):
            return
        waiting: defaultdict[Hashable, deque[Entity]] = defaultdict(deque)
        for entity, declared in self._old.items():
            waiting[key(declared, int)].append(entity)
        waiting.pop(None, None)
        for entity, declared in list(self._new.items()):
            if candidates := waiting.get(key(declared, self.pairs.get)):
                self._pair(entity, candidates.popleft())

    def by_references(self) -> None:
        """Pair the entities that refer to others and have values like no other's, and then those that they refer to.

        A coin's glow or a model's parts are alike in each turn of a loop, so only their owner tells them apart.
        """
        if not (self._new and self._old):
            return
        old, new = _distinct(self._old), _distinct(self._new)
        for values in [values for values in new if values in old]:
            self._pair(new[values], old[values])
        looped = {entity for made in _loops(self._new).values() for entity in made}
        owners = list(self.pairs) if looped else []
        for owner in owners:
            before = self._all_old[self.pairs[owner]].parts
            for name, part in self._all_new[owner].parts.items():
                for field, linked in part.links if name in before else ():
                    for ours, theirs in zip(linked, dict(before[name].links).get(field, ()), strict=False):
                        free = ours in looped and ours in self._new and theirs in self._old
                        if free and _own_values(self._new[ours]) == _own_values(self._old[theirs]):
                            self._pair(ours, theirs)
                            owners.append(ours)

    def by_loop(self) -> None:
        """Pair in order the entities of each loop that makes as many as before."""
        old_loops = _loops({entity: each for entity, each in self._old.items() if entity in self._current})
        new_loops = _loops(self._new)
        scored = []
        for new_site, made in new_loops.items():
            kinds = self._new[made[0]].parts.keys()
            same_text = [site for site in old_loops if site.text == new_site.text]
            others = (site for site in old_loops if _overlap(self._old[old_loops[site][0]].parts, kinds) >= 0.5)
            candidates = same_text or list(islice(others, _NEARBY))
            for old_site in candidates[:_NEARBY]:
                shared = self._shared_values(made, old_loops[old_site]) if len(same_text) != 1 else 0
                likeness = 1.0 if same_text else _likeness(new_site, old_site)
                scored.append(((bool(same_text), shared, likeness), new_site, old_site))
        for _, new_site, old_site in sorted(scored, key=lambda each: each[0], reverse=True):
            if new_site in new_loops and old_site in old_loops:
                made, before = new_loops.pop(new_site), old_loops.pop(old_site)
                if len(made) == len(before):
                    for new, old in zip(made, before, strict=True):
                        self._pair(new, old)

    def _shared_values(self, new: list[Entity], old: list[Entity]) -> int:
        ours = {_values(self._new[entity], self.pairs.get) for entity in new[:_NEARBY]}
        return sum(_values(self._old[entity], int) in ours for entity in old[:_NEARBY])

    def by_likeness(self, among: Collection[Entity], least: float) -> None:
        """Pair those with the most equal fields, if they have the share `least` of their components in common."""
        old = [entity for entity in self._old if entity in among]
        scored = []
        for place, (new, declared) in enumerate(self._new.items() if old else ()):
            start = max(0, min(place - _NEARBY // 2, len(old) - _NEARBY))
            nearby = old[start : start + _NEARBY] if len(old) * len(self._new) <= 2000 else old[place : place + 1]
            for candidate in nearby:
                other = self._old[candidate]
                overlap = _overlap(declared.parts, other.parts)
                if overlap >= least and not (declared.name and other.name):
                    scored.append(((overlap, _equal_fields(declared, other) if nearby[1:] else 0), new, candidate))
        for _, new, candidate in sorted(scored, key=lambda each: each[0], reverse=True):
            if new in self._new and candidate in self._old:
                self._pair(new, candidate)


def _loops(entities: Mapping[Entity, Outline]) -> dict[Site, list[Entity]]:
    by_site = defaultdict(list)
    for entity, declared in entities.items():
        if declared.name is None:
            by_site[declared.site].append(entity)
    return {site: made for site, made in by_site.items() if len(made) > 1}


def _distinct(entities: Mapping[Entity, Outline]) -> dict[Hashable, Entity]:
    """By their own values, the entities that refer to others and share those values with none."""
    alike = defaultdict(list)
    for entity, declared in entities.items():
        if any(part.links for part in declared.parts.values()):
            alike[_own_values(declared)].append(entity)
    return {values: found[0] for values, found in alike.items() if len(found) == 1}


def _overlap(first: Collection[str], second: Collection[str]) -> float:
    either = {*first, *second}
    return len(set(first).intersection(second)) / len(either) if either else 1


def _likeness(first: Site, second: Site) -> float:
    return SequenceMatcher(None, " ".join(first.text).split(), " ".join(second.text).split()).ratio()


def _equal_fields(first: Outline, second: Outline) -> float:
    """How many components are equal, each that is not counting for the share of its fields that are."""
    total = 0.0
    for name in first.parts.keys() & second.parts.keys():
        ours, theirs = first.parts[name].values, second.parts[name].values
        total += 1 if ours == theirs else (len(ours & theirs) + 1) / (len(dict(ours | theirs)) + 1)
    return total
