"""The plugins that come with the engine."""

from tain.core.world import World
from tain.scripts import travel
from tain.systems import models
from tain.systems.animation import motion, tweens
from tain.systems.audio import sound
from tain.systems.bodies import plugin as bodies
from tain.systems.collision import plugin as collision
from tain.systems.control import actions, cameras, controls, player
from tain.systems.flow import fades, hints, menus
from tain.systems.interface import forms
from tain.systems.models import builder as model_builder
from tain.systems.particles import emitters
from tain.systems.paths import navigation
from tain.systems.settings import menu as settings
from tain.systems.subviews import mirror, portal, water
from tain.systems.timing import timers


def essentials(world: World) -> None:
    """What components need in any world, even a bare one. It adds no system."""
    world.add_plugin(actions)
    world.add_plugin(model_builder)
    world.add_plugin(mirror)
    world.add_plugin(portal)
    world.add_plugin(water)


def standard(world: World) -> None:
    """What every level gets. Within a stage, systems run in the order of their plugins."""
    for feature in (
        *(motion, models, tweens),
        *(sound, timers),  # in this order, so that a sound on an entity's last step is heard
        *(forms, settings, bodies, navigation, collision, cameras, player),  # after all else that moves things
        emitters,
        *(menus, fades, travel, hints),  # after the forms and the settings, whose clicks and keys they go by
        controls,
    ):
        world.add_plugin(feature)
