"""Makes models' parts, keeps them up to date with their files, and plays their clips."""

from tain.core.world import World
from tain.systems.models.clips import play_clips
from tain.systems.models.parts import update_models
from tain.systems.models.placing import aim_suns, turn_characters


def plugin(world: World) -> None:
    """Keep models up to date, and play their clips."""
    for system in (update_models, turn_characters, play_clips, aim_suns):
        world.add_system(system, "builtin")
