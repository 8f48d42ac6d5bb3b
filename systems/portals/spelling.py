"""Warns of a partner's name that looks misspelt. It is no error, since a partner may be spawned later."""

from __future__ import annotations

import logging

from tain.components.portal import Portal
from tain.core.entity import Entity
from tain.core.errors import suggestion
from tain.core.world import World


def _warned(world: World) -> set[tuple[Entity, str]]:
    return set()


def warn_if_misspelt(world: World, portal: Entity, name: str) -> None:
    """Say once that a portal leads to a name that nothing has, if a portal with a similar name leads to it."""
    warned = world.derived(_warned)
    if (portal, name) in warned or world.alive(name):
        return
    warned.add((portal, name))
    own = (portal, world.name(portal))
    leading_here = [world.name(entity) for entity, (other,) in world.query(Portal) if other.to and other.to in own]
    if hint := suggestion(name, filter(None, leading_here)):
        logging.getLogger("tain").warning("A Portal leads to %r, and nothing has that name.%s", name, hint)
