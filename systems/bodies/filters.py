"""Which pairs of colliders Rapier lets meet. It asks only about those that carry a hook."""

from __future__ import annotations

from typing import Any

import numpy as np
import rapier3d as rapier

from tain.components.character import Character
from tain.components.collider import Collider
from tain.core.maths import Array
from tain.core.table import Table
from tain.core.world import World
from tain.systems.bodies.doorways import Doorway
from tain.systems.bodies.simulation import CHARACTER, PIECE, ROLES, SCENERY
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.relations import related

NO_HOOKS, FILTER_HOOK = rapier.ActiveHooks.NONE, rapier.ActiveHooks.FILTER_CONTACT_PAIRS
ALL_HOOKS = FILTER_HOOK | rapier.ActiveHooks.MODIFY_SOLVER_CONTACTS

_FILTER_FIELDS = ("ignores", "layer", "only", "passes", "trigger", "enabled")


def is_picky(table: Table, rows: int | Array) -> Array:
    """Whether colliders have asked to pass through some others."""
    return np.asarray(table["ignores"][rows] + table["only"][rows] + table["passes"][rows] > 0)


def filter_checksums(world: World, rows: Array) -> Array:
    """Numbers that change with what some colliders meet."""
    table = world.table(Collider)
    weighted = sum(table[name][rows] * weight for weight, name in enumerate(_FILTER_FIELDS, 1))
    return np.asarray(weighted * table.present[rows])


class Filters:
    """Rapier's hooks, for one step.

    Attributes:
        joined: Each body with what it is hinged or welded to, where that is no body.
        doorways: By the bodies that are in them.
    """

    def __init__(self, colliders: Colliders, joined: set[tuple[int, int]], doorways: dict[int, Doorway]) -> None:
        self._colliders, self.joined, self.doorways = colliders, joined, doorways

    def filter_contact_pair(self, context: Any) -> rapier.SolverFlags | None:
        (body, _), (other, role) = _pair(context)
        colliders, world = self._colliders, self._colliders.world
        row = world.record(other).row
        if (body, other) in self.joined or related(colliders, world.record(body).row, row):
            return None
        if role == CHARACTER and world.get(other, Character).ground == body:  # or it would hold its own ground down
            return None
        if role in (SCENERY, PIECE) and body in self.doorways and self.doorways[body].opens(colliders, row):
            return None
        return rapier.SolverFlags.COMPUTE_IMPULSES

    def modify_solver_contacts(self, context: Any) -> None:
        (body, _), (_, role) = _pair(context)
        contacts = list(enumerate(context.solver_contacts))
        if role == CHARACTER:  # which may stand in a hollow of a mesh, inside its hull: that is no push
            for number, contact in contacts:
                if contact.dist < 0:
                    context.set_solver_contact(number, point2=contact.point, dist=0.0)
        elif role in (SCENERY, PIECE) and (doorway := self.doorways.get(body)):
            for number, contact in reversed(contacts):
                if doorway.hides(contact.point.to_tuple(), contact.point2.to_tuple(), context.normal.to_tuple()):
                    context.remove_solver_contact(number)


def _pair(context: Any) -> list[tuple[int, int]]:
    """Each collider's entity and role, with a body first."""
    tags = (context.colliders[handle].user_data for handle in (context.collider1, context.collider2))
    return sorted((divmod(tag, ROLES) for tag in tags), key=lambda each: each[1])
