"""Which of a model's clips are playing, how far each has got, and how strongly it counts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tain.core.fields import Number
from tain.core.maths import Array

Clips: TypeAlias = str | tuple[tuple[str, float], ...]

_FAINTEST = 1e-3  # a clip that is fading out is dropped below this weight


class Cue(NamedTuple):
    """What a model is asked to play, and the digest of the file that it is from."""

    digest: str
    clip: Clips | None
    speed: float
    loop: bool


class Layer(NamedTuple):
    """One clip as it was when the layers were last set. Until the cue changes, steps need only count the seconds."""

    name: str
    time: float
    speed: float
    loop: bool
    start: float  # the weight that it is fading from
    goal: float

    def weight(self, faded: float) -> float:
        """Its weight that share of the way through the fade."""
        return self.start + (self.goal - self.start) * faded


def to_clips(value: Any) -> Clips:
    """A clip's name as it is, or several names with their weights as pairs."""
    if isinstance(value, str):
        return value
    try:
        weights = dict(value)
    except (TypeError, ValueError):
        raise TypeError(f'expected a name, or weights such as {{"Walk": 0.3, "Run": 0.7}}, not {value!r}') from None
    return tuple((name, Number(low=0).convert(weight)) for name, weight in weights.items())


def weights_of(clips: Clips | None) -> dict[str, float]:
    """Each clip's weight. Weights that add up to more than 1 are scaled down."""
    if isinstance(clips, str):
        return {clips: 1.0}
    total = max(sum(weight for _, weight in clips or ()), 1)
    return {name: weight / total for name, weight in clips or ()}


def clip_time(seconds: Any, duration: float, loop: Any) -> Array:
    """Where a clip is after playing for so long. It takes numbers or arrays."""
    return np.asarray(np.where(loop, (seconds + 1e-9) % (duration or 1), np.clip(seconds, 0, duration)))


def advanced(layers: tuple[Layer, ...], durations: Mapping[str, float], elapsed: float) -> tuple[Layer, ...]:
    """The same layers so many seconds later, but for clips that the model no longer has."""
    return tuple(
        layer._replace(time=float(clip_time(layer.time + layer.speed * elapsed, durations[layer.name], layer.loop)))
        for layer in layers
        if layer.name in durations
    )


def cued(
    layers: tuple[Layer, ...], faded: float, cue: Cue, durations: Mapping[str, float]
) -> tuple[tuple[Layer, ...], float]:
    """The layers that lead from these to a cue, and how far through their fade they are.

    A clip that is on its way out keeps its own speed and looping.
    """
    goals = {name: goal for name, goal in weights_of(cue.clip).items() if name in durations}
    if goals == {layer.name: layer.goal for layer in layers if layer.goal or layer.name in goals}:
        kept = (each._replace(speed=cue.speed, loop=cue.loop) if each.name in goals else each for each in layers)
        return tuple(kept), faded
    result = {
        name: Layer(name, durations[name] * (cue.speed < 0), cue.speed, cue.loop, 0.0, goal)
        for name, goal in goals.items()
    }
    for layer in layers:
        weight = layer.weight(faded)
        if (fresh := result.get(layer.name)) is not None:
            result[layer.name] = fresh._replace(time=layer.time if layer.goal or cue.loop else fresh.time, start=weight)
        elif weight > _FAINTEST:
            result[layer.name] = layer._replace(start=weight, goal=0.0)
    return tuple(result.values()), 0.0
