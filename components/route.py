"""Where a character is going, and by which way."""

from __future__ import annotations

from typing import TypeAlias

from tain.core.entity import Entity
from tain.core.fields import Field, Flag, Number, Vector, internal
from tain.core.schema import ColumnComponent
from tain.core.vector import Vec3

Legs: TypeAlias = tuple[tuple[Vec3, ...], ...]
Places: TypeAlias = tuple[tuple[int, int], ...]
Blockers: TypeAlias = tuple[tuple[Entity, Vec3], ...]

LONG_AGO = 1e6  # seconds


class Route(ColumnComponent):
    """What `Character.navigate_to` keeps on its entity. It is all that the character knows of its way."""

    active = internal(Flag(False))
    goal = internal(Vector((0, 0, 0)))
    last_goal = internal(Vector((0, 0, 0)))  # as it was in the last step
    steered = internal(Vector((0, 0, 0)))  # the character's `move` as it was left, to tell when a game has set it

    legs = internal(Field[Legs, Legs](()))  # the corners from the last one passed, cut at each portal
    walking = internal(Flag(False))  # whether there are any
    behind = internal(Vector((0, 0, 0)))  # the first of them
    ahead = internal(Vector((0, 0, 0)))  # the second
    beyond = internal(Number(0))  # metres of the way after that
    ends_ahead = internal(Flag(False))
    reaches = internal(Flag(False))  # whether it leads to the goal, and not only to somewhere near

    planned_goal = internal(Vector((0, 0, 0)))
    age = internal(Number(LONG_AGO))  # seconds since it was planned
    lifetime = internal(Number(0))  # the age at which to look for a better one
    broken = internal(Flag(True))  # whether it may no longer be walkable
    cell = internal(Number(0))
    places = internal(Field[Places, Places](()))  # the tiles that it depends on, which have that size of cell
    checksum = internal(Number(0))  # of what stood on those

    milestone = internal(Vector((0, 0, 0)))  # where the character was when it last got anywhere
    stalled = internal(Number(0))  # seconds for which it has pushed on since
    blockers = internal(Field[Blockers, Blockers](()))  # moving things that have stopped it, and where they were

    def follow(self, legs: Legs) -> None:
        """Set out along these. None leaves it standing."""
        self.legs, self.walking = legs, bool(legs)
        if legs:
            self.behind, self.ahead = legs[0][:2]
            self.beyond = length_of((legs[0][1:], *legs[1:]))
            self.ends_ahead = len(legs[0]) == 2

    def end(self) -> None:
        """Give up the goal and all that is known of the way."""
        self.follow(())
        self.active, self.broken, self.age, self.stalled = False, True, LONG_AGO, 0
        self.places, self.checksum, self.blockers = (), 0, ()


def length_of(legs: Legs) -> float:
    """In metres, without the jumps between portals."""
    return sum(sum(map(Vec3.distance, leg, leg[1:])) for leg in legs)
