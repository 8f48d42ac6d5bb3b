"""Which of the objects that an edited level makes are the ones that the running game has."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from tain.core.rewrite import pass_template
from tain.core.schema import Component
from tain.core.state.classes import former_names
from tain.core.state.forms import component_form
from tain.core.world import World
from tain.declared.declaration import Declaration, Part
from tain.declared.difference import contents


def find_twins(world: World, old: Declaration, new: Declaration, in_use: Collection[int] = ()) -> dict[int, Any]:
    """The running game's object for each of `new`'s that has one, by `id`. Entities with one id are one entity.

    Components go by their entity and type, and what lies inside them by the way that leads there. So do the modules'
    own objects, if their `id` is `in_use`: otherwise they start afresh.
    """
    successors, twins, taken = world.successors, dict[int, Any](), set[int]()
    waiting: list[tuple[Mapping[str, Any], Mapping[str, Any], type]] = []

    def pair(ours: Any, theirs: Any) -> None:
        heir = successors.heir(theirs)
        if id(ours) not in twins and id(heir) not in taken and successors.current(type(heir)) is type(ours):
            taken.add(id(heir))
            twins[id(ours)] = heir if type(heir) is type(ours) else ours
            if type(heir) is not type(ours):  # its class was replaced while the game did not hold it
                successors.heirs[id(heir)] = heir, ours
            elif isinstance(ours, Component):
                pass_template(ours, heir)

    for entity, declared in new.entities.items():
        before = old.entities.get(entity) or old.retired.get(entity)
        record: Mapping[type, Any] = world.find(entity) or {}
        known = {
            successors.current(kind): part
            for kind, part in ({**before.former, **before.parts} if before else {}).items()
        }
        for kind, part in declared.parts.items():
            form = part.columns or component_form(part.component)
            if part.columns or getattr(form, "fill", None):
                pair(part.component, record[kind] if kind in record else kind in known and known[kind].component)
            if kind in known and part.numbers() is None:
                waiting.append((_inside(new, part), _inside(old, known[kind]), type(part.component)))
    held = {name: value for name, value in old.constants.items() if id(value) in in_use}
    waiting.append(
        (
            {str(name): each for name, each in new.constants.items()},
            {str(name): each for name, each in held.items()},
            object,
        )
    )
    seen = set[int]()
    for ours, theirs, kind in waiting:
        names = former_names(kind).fields if ours else {}
        for step, value in theirs.items():
            if (own := ours.get(step, ours.get(names.get(step, "")))) is not None and id(own) not in seen:
                if id(own) in new.held and id(value) in old.held:
                    seen.add(id(own))
                    pair(own, value)
                waiting.append((contents(new, own), contents(old, value), type(own)))
    return twins


def _inside(declaration: Declaration, part: Part) -> Mapping[str, Any]:
    return part.fields() or contents(declaration, part.component)
