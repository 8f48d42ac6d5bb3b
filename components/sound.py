"""What can be heard."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tain.assets.cache import Asset
from tain.assets.sounds import Audio, ClipLike, sound_clip
from tain.core.fields import Field, Flag, Number, personal
from tain.core.schema import Component
from tain.core.vector import Vec3, VecLike, to_vector


class _Playing(Component):
    clip: Field[Asset[Audio], ClipLike] = Field(convert=sound_clip)
    volume: Number = Number(1, low=0)


class SoundLoop(_Playing):
    """Plays a file or an array over and over: from the entity's place if it has a `Transform`, or else everywhere.

    Attributes:
        pitch: 2 is an octave higher and twice as fast.
        reach: Within this many metres it is at full volume; beyond, it falls off as 1 / distance.
    """

    pitch: Number = Number(1, low=0.1, high=4)
    reach: Number = Number(5, above=0)


class Music(_Playing):
    """Plays a file or an array as it is. It goes on through a change of level if the next level has the same.

    Attributes:
        loop: Whether it starts again at its end.
        fade: Seconds that it takes to come in, and to go when it is removed or replaced.
    """

    loop: Flag = Flag(True)
    fade: Number = Number(1, low=0)


class Volume(Component):
    """The player's settings, which scale every `Sound` and `SoundLoop`, and all `Music`."""

    effects: Number = personal(Number(1, low=0, high=1))
    music: Number = personal(Number(1, low=0, high=1))


@dataclass(frozen=True, init=False)
class Sound:
    """An event that plays a file or an array once: `world.emit(Sound("coin.wav"))`.

    Added to an entity instead, it is emitted from that entity's place and taken off again.

    Attributes:
        volume: 1 is as recorded.
        pitch: 2 is an octave higher and twice as fast.
        at: The point in the world that it comes from. By default it is heard alike everywhere.
        reach: Within this many metres it is at full volume; beyond, it falls off as 1 / distance.
        name: What a test knows it by. By default, its file's name.
    """

    clip: Asset[Audio]
    volume: float
    pitch: float
    at: Vec3 | None
    reach: float
    name: str

    def __init__(
        self,
        clip: ClipLike,
        volume: float = 1,
        pitch: float = 1,
        *,
        at: VecLike | None = None,
        reach: float = 5,
        name: str = "",
    ) -> None:
        given = {"clip": clip, "volume": volume, "pitch": pitch, "reach": reach}
        values: dict[str, Any] = {key: SoundLoop._fields[key].accept(Sound, value) for key, value in given.items()}
        path = values["clip"].path
        vars(self).update(values, at=None if at is None else to_vector(at), name=name or (path.name if path else ""))
