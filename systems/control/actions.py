"""Lets a world's input take the names that `Actions` binds."""

from tain.components.actions import Actions
from tain.core.world import World


class ActionTable:
    """What a world's input looks actions up in."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._stamp: object = None
        self._keys: dict[str, tuple[str, ...]] = {}

    def __call__(self) -> dict[str, tuple[str, ...]]:
        stamp = self._world.stamp(Actions)
        if stamp != self._stamp:
            bound = self._world.query(Actions)
            self._stamp, self._keys = stamp, dict(pair for _, (actions,) in bound for pair in actions.bindings)
        return self._keys


def plugin(world: World) -> None:
    """Have the input look actions up."""
    world.input.actions = ActionTable(world)
