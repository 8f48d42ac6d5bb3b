"""Shows and hides things from a system that runs in every step, and writes only what has changed."""

from __future__ import annotations

from tain.components.transform import Hidden
from tain.components.ui import Text
from tain.core.entity import EntityLike
from tain.core.world import World


def set_shown(world: World, entity: EntityLike, shown: object = True) -> None:
    """Take `Hidden` off an entity, or put it on if `shown` is false."""
    if shown:
        world.remove(entity, Hidden)
    elif not world.has(entity, Hidden):
        world.add(entity, Hidden())


def show_text(world: World, entity: EntityLike, words: str) -> None:
    """Give an entity's `Text` these words. With none, the entity is hidden, and so is a `Panel` on it."""
    text = world.get(entity, Text)
    if text.text != words:
        text.text = words
    set_shown(world, entity, text.text)
