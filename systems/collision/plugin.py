"""Colliders and characters, as a feature of a world."""

from tain.core.world import World
from tain.systems.collision.characters import move_characters
from tain.systems.collision.colliders import mark_starts
from tain.systems.collision.contacts import find_contacts
from tain.systems.portals.segments import note_placements


def plugin(world: World) -> None:
    """Move characters, and report what touches."""
    world.add_system(mark_starts)
    world.add_system(move_characters, "builtin")
    world.add_system(find_contacts, "builtin")
    world.add_system(note_placements, "builtin")
