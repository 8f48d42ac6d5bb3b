"""Where in a level's declaration an object lies, so that a save can name it and not hold a copy."""

from __future__ import annotations

from typing import Any, NamedTuple

from tain.assets.cache import Shared
from tain.core.entity import Entity
from tain.core.state.forms import ATOMS
from tain.declared.declaration import Declaration, DeclaredPart
from tain.declared.steps import Steps, inside


class Home(NamedTuple):
    """A step from another home; or an entity and a class of component; or a module's name and one of its globals."""

    origin: Home | Entity | str
    step: str | type


def homes(declaration: Declaration) -> dict[int, Home]:
    """The home of each declared object, by `id`: the shortest way to it."""
    found: dict[int, Home] = {}
    waiting: list[tuple[Any, Home]] = []

    def note(value: Any, home: Home) -> None:
        if type(value) not in ATOMS and id(value) not in found:
            found[id(value)] = home
            waiting.append((value, home))

    rows: dict[bytes, tuple[DeclaredPart, Home]] = {}  # one for each set of objects, since most rows share theirs
    for entity, declared in declaration.entities.items():
        for kind, part in declared.parts.items():
            home = Home(entity, kind)
            if part.columns is None:
                note(part.component, home)
            else:
                found[id(part.component)] = home
                rows.setdefault(part.columns.table.objects[:, part.row].tobytes(), (part, home))
    for (module, name), value in declaration.constants.items():
        note(value, Home(module, name))
    waiting += rows.values()
    for holder, home in waiting:
        for step, value in steps_from(declaration, holder).items():
            note(value, Home(home, step))
    return found


def steps_from(declaration: Declaration, holder: Any) -> Steps:
    """`inside`, which also goes into assets, as from a texture to its image."""
    if isinstance(holder, Shared):
        return {name: value for name, value in vars(holder).items() if isinstance(value, Shared)}
    return inside(declaration, holder)
