"""Makes models' parts, keeps them up to date with their files, and plays their clips."""

from tain.core.world import World
from tain.systems.models.clips import play_clips
from tain.systems.models.parts import update_models


def plugin(world: World) -> None:
    """Keep models up to date, and play their clips."""
    world.add_system(update_models, "builtin")
    world.add_system(play_clips, "builtin")
