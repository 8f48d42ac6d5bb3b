"""What a `Model` needs done at once, without waiting for a step."""

from __future__ import annotations

from tain.components.model import Model, ModelBuilder
from tain.components.model_parts import Parts
from tain.components.playback import Clips, weights_of
from tain.core.world import World
from tain.systems.models import parts, poses


class _Builder:
    def update_parts(self, model: Model, old_parts: Parts) -> None:
        parts.update_parts(model, old_parts)

    def fit(self, model: Model) -> None:
        parts.place_root(model)

    def follow_cue(self, model: Model) -> None:
        poses.follow_cue(model)

    def pose(self, model: Model, dropped: Clips | None = None) -> None:
        animations = model.data.animations
        for name in weights_of(dropped).keys() & animations.keys():
            poses.rest(model, animations[name].places)
        poses.pose(model)


def plugin(world: World) -> None:
    """Give each model its parts and its pose as it is spawned or changed. It adds no system."""
    world.provide(ModelBuilder, _Builder())  # type: ignore[type-abstract]
