"""The part of sound that needs no device: what has been played, and how loud it is where the camera stands."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

from tain.components.sound import Sound
from tain.components.timing import retire
from tain.components.transform import Transform
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.views.camera import active_cameras

_REMEMBERED = 1000


def _history(world: World) -> deque[Sound]:
    return deque(maxlen=_REMEMBERED)


def sounds(world: World, dt: float) -> None:
    """Emit each `Sound` that was put on an entity, and see that the step's sounds are remembered."""
    if Sound in world.registry.members:
        for entity, (sound,) in world.query(Sound):
            transform = world.try_get(entity, Transform)
            world.emit(replace(sound, at=transform.world_position) if transform and sound.at is None else sound)
            retire(world.record(entity), Sound)
    world.after_step(lambda: world.derived(_history).extend(world.events(Sound)))


def sounds_played(world: World) -> list[Sound]:
    """Each `Sound` of the steps so far, oldest first, up to the last thousand. It needs no device.

    Restoring a snapshot or changing level starts the list afresh.
    """
    return list(world.derived(_history))


def listener(world: World) -> Transform | None:
    """Where the player hears from: the camera with the largest viewport."""
    cameras = active_cameras(world)
    return world.get(cameras[0][0], Transform) if cameras else None


def heard(ears: Transform | None, place: Vec3 | None, reach: float) -> tuple[float, Vec3]:
    """The share of a sound's volume that arrives, and the way it comes from in the listener's own space.

    That way is at most 1 long, so that no driver fades it a second time.
    """
    if ears is None or place is None:
        return 1.0, Vec3()
    offset = place - ears.world_position
    way = Vec3(offset.dot(ears.right), offset.dot(ears.up), -offset.dot(ears.forward))
    return reach / max(offset.length, reach), way / max(offset.length, 1.0)
