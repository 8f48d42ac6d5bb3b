"""The systems that every level gets, in the order they run."""

from tain.components.actions import ActionTable
from tain.core.schedule import SystemLike
from tain.core.world import World
from tain.systems.animation import bounce, orbit, spin
from tain.systems.buttons import buttons
from tain.systems.cameras import look_around, place_cameras
from tain.systems.collision.bodies import mark_starts
from tain.systems.collision.characters import move_characters
from tain.systems.collision.contacts import find_contacts
from tain.systems.controls import fly_controls, orbit_controls
from tain.systems.models import play_clips, update_models
from tain.systems.player import steer_players
from tain.systems.sound import sounds
from tain.systems.timers import timers
from tain.systems.tweens import tweens

STANDARD_SYSTEMS: dict[str, list[SystemLike]] = {
    # These read input and note where things start, so they come before a game's own systems.
    "update": [buttons, mark_starts, look_around, steer_players],
    "builtin": [
        *(spin, orbit, bounce, update_models, play_clips, tweens),
        *(sounds, timers),  # in this order, so that a sound on an entity's last step is heard
        *(move_characters, find_contacts, place_cameras),  # after all else that moves things
    ],
    "frame": [orbit_controls, fly_controls],
}


def new_world(seed: int = 0) -> World:
    """An empty world with the standard systems."""
    world = World(seed)
    world.derived(ActionTable)  # for bindings that arrive without being spawned, as a saved game's do
    for stage, systems in STANDARD_SYSTEMS.items():
        for system in systems:
            world.add_system(system, stage)
    return world
