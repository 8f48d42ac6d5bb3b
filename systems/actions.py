"""Keeps `world.input` able to read a world's `Actions`."""

from tain.components.actions import Actions, ActionTable
from tain.core.world import World


def actions(world: World, dt: float) -> None:
    """Connect bindings that arrived without being spawned, as those of a saved game do."""
    if Actions in world.registry.members:
        world.derived(ActionTable)
