"""What a `Model` needs done at once, without waiting for a step."""

from __future__ import annotations

from tain.components.model import Model, ModelBuilder
from tain.components.model_parts import Parts
from tain.components.playback import Clips, weights_of
from tain.components.transform import AimWatcher
from tain.core.record import Record
from tain.core.world import World
from tain.systems.models import parts, placing, poses


class _Builder:
    def update_parts(self, model: Model, old_parts: Parts) -> None:
        parts.update_parts(model, old_parts)

    def fit(self, model: Model) -> None:
        placing.place_root(model)
        placing.aim_own_suns(model)

    def follow_cue(self, model: Model) -> None:
        poses.follow_cue(model)

    def pose(self, model: Model, dropped: Clips | None = None) -> None:
        animations = model.data.animations
        for name in weights_of(dropped).keys() & animations.keys():
            poses.rest(model, animations[name].places)
        poses.pose(model)
        placing.aim_own_suns(model)

    def aimed(self, record: Record) -> None:
        placing.aimed(record)


def plugin(world: World) -> None:
    """Give each model its parts and its pose as it is spawned or changed. It adds no system."""
    builder = _Builder()
    world.provide(ModelBuilder, builder)  # type: ignore[type-abstract]
    world.provide(AimWatcher, builder)  # type: ignore[type-abstract]
