"""The part of sound that needs no device: what has been played, and how loud it is where the camera stands."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

from tain.components.sound import Sound
from tain.components.timing import retire
from tain.components.transform import Transform
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.views.camera import active_cameras

_REMEMBERED = 1000


@dataclass
class _Played:
    history: deque[Sound] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    latest: list[Sound] = field(default_factory=list)


# What has been heard is no part of a world's state: it outlasts a change of level, which drops the step's events.
_played: WeakKeyDictionary[World, _Played] = WeakKeyDictionary()


def sounds(world: World, dt: float) -> None:
    """Emit each `Sound` that was put on an entity, and see that the step's sounds are remembered."""
    if world.having(Sound):
        for entity, (sound,) in world.query(Sound):
            transform = world.try_get(entity, Transform)
            world.emit(replace(sound, at=transform.world_position) if transform and sound.at is None else sound)
            retire(world.record(entity), Sound)
    world.after_step(partial(_remember, world, world.emitted))


def _remember(world: World, events: list[object]) -> None:
    latest = [] if world.replaying else [event for event in events if isinstance(event, Sound)]
    if latest or world in _played:
        played = _played.setdefault(world, _Played())
        played.latest = latest
        played.history += latest


def sounds_played(world: World) -> list[Sound]:
    """Each `Sound` of the steps so far, oldest first, up to the last thousand. It needs no device."""
    return list(_played[world].history) if world in _played else []


def latest_sounds(world: World) -> list[Sound]:
    """Each `Sound` of the last step, even if that step ended its level."""
    return _played[world].latest if world in _played else []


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


def plugin(world: World) -> None:
    """Note the sounds that are played."""
    world.add_system(sounds, "output")
