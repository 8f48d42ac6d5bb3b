"""The plugins that come with the engine."""

from tain.core.world import World
from tain.systems import actions, animation, buttons, cameras, controls, models, player, sound, timers, tweens
from tain.systems.collision import plugin as collision
from tain.systems.models import builder as model_builder
from tain.systems.subviews import mirror


def essentials(world: World) -> None:
    """What components need in any world, even a bare one. It adds no system."""
    world.add_plugin(actions)
    world.add_plugin(model_builder)
    world.add_plugin(mirror)


def standard(world: World) -> None:
    """What every level gets. Within a stage, systems run in the order of their plugins."""
    for feature in (
        *(animation, models, tweens),
        *(sound, timers),  # in this order, so that a sound on an entity's last step is heard
        *(buttons, collision, cameras, player),  # after all else that moves things
        controls,
    ):
        world.add_plugin(feature)
