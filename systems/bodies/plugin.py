"""Bodies, as a feature of a world. A world that has none does not import Rapier."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tain.components.body import Body
from tain.core.world import World

if TYPE_CHECKING:
    from tain.systems.bodies.simulation import FrozenSimulation, Simulation


class _Physics:
    """A world's simulation. After a rewind it stays frozen until a step needs it."""

    def __init__(self) -> None:
        self.running: Simulation | None = None
        self.waiting: FrozenSimulation | None = None

    def snapshot(self, world: World) -> FrozenSimulation | None:
        if not world.steps:  # as while an edit's `setup` runs, with the game set aside
            return None
        return self.waiting if self.running is None else self.running.frozen()

    def restore(self, world: World, frozen: FrozenSimulation | None) -> None:
        if self.running is None or not self.running.is_still(frozen):
            self.running, self.waiting = None, frozen

    def rebuild(self, world: World) -> None:
        self.running = self.waiting = None


def move_bodies(world: World, dt: float) -> None:
    """Simulate every `Body` for one step."""
    physics = world.service(_Physics)
    assert physics is not None
    if not world.having(Body):
        physics.rebuild(world)
        return
    from tain.systems.bodies.simulation import Simulation
    from tain.systems.bodies.stepping import step

    if physics.running is None:
        physics.running, physics.waiting = Simulation(physics.waiting), None
    step(world, physics.running, dt)


def plugin(world: World) -> None:
    """Move bodies, and keep their simulation for rewinds and edits. A load builds it anew from the components."""
    physics = _Physics()
    world.provide(_Physics, physics)
    world.keep_state("bodies", physics.snapshot, physics.restore, physics.rebuild)
    world.add_system(move_bodies, "builtin")
