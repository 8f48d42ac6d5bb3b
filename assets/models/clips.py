"""Keyframed animation, worked out for all tracks and many times at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tain.core.maths import Array

PROPERTIES = {"translation": range(3), "rotation": range(3, 7), "scale": range(7, 10)}  # places in a node's pose


@dataclass(frozen=True, eq=False)
class Track:
    """The keys of one property of one node, whose numbers lie at `places` in a model's pose.

    `values` is shaped (keys, 1, width), or for a cubic spline (keys, 3, width): the slope in, the value and the slope
    out.
    """

    places: range
    is_rotation: bool
    interpolation: str
    times: Array
    values: Array


class Clip:
    """One named animation. `places` says where each number that it gives lies in a model's pose."""

    def __init__(self, tracks: Sequence[Track], duration: float) -> None:
        self.duration = duration
        alike: dict[tuple[bool, str, int], list[Track]] = {}
        for track in tracks:
            alike.setdefault((track.is_rotation, track.interpolation, len(track.places)), []).append(track)
        self._bundles = [_Bundle(group) for group in alike.values()]
        self.places: Array = np.concatenate([np.zeros(0, int), *(bundle.places for bundle in self._bundles)])
        self.turns = np.array([track.places.start for track in tracks if track.is_rotation], int)  # where each starts

    def sample(self, times: Array) -> Array:
        """Its numbers at each time, shaped (places, times). Outside a track's keys, the nearest one holds."""
        return np.concatenate([np.zeros((0, len(times))), *(bundle.sample(times) for bundle in self._bundles)])


class _Bundle:
    """Tracks of the same width and interpolation, laid end to end so that one search finds every track's keys."""

    def __init__(self, tracks: Sequence[Track]) -> None:
        self.rotation, self.interpolation = tracks[0].is_rotation, tracks[0].interpolation
        self.places = np.array([track.places for track in tracks]).T.ravel()
        counts = np.array([len(track.times) for track in tracks])
        self.last = (counts.cumsum() - 1)[:, None]
        self.times = np.concatenate([track.times for track in tracks], dtype=np.float64)
        self.starts, self.ends = self.times[self.last - counts[:, None] + 1], self.times[self.last]
        self.offsets = np.arange(len(tracks))[:, None] * (np.ptp(self.times) + 1)
        self.laid_out = self.times + self.offsets.repeat(counts)
        self.values = np.concatenate([track.values for track in tracks], dtype=np.float64).transpose(1, 2, 0).copy()

    def sample(self, times: Array) -> Array:
        times = np.clip(times, self.starts, self.ends)
        # Keys are 32-bit, so one meant for exactly this step may lie a hair after it.
        before = self.laid_out.searchsorted(np.minimum(times * (1 + 1e-7), self.ends) + self.offsets, "right") - 1
        after = np.minimum(before + 1, self.last)
        span = self.times[after] - self.times[before]
        share = ((times - self.times[before]) / np.maximum(span, 1e-30)).clip(0, 1)
        keys = self.values[len(self.values) // 2]
        first, second = keys.take(before, 1), keys.take(after, 1)
        if self.interpolation == "STEP":
            values = first
        elif self.interpolation == "CUBICSPLINE":
            leaving, arriving, rest = self.values[2].take(before, 1), self.values[0].take(after, 1), 1 - share
            values = first + (second - first) * (share * share * (3 - 2 * share))
            values += (leaving * rest - arriving * share) * (share * rest * span)
        elif self.rotation:
            cosine = (first * second).sum(0)
            angle = np.arccos(np.abs(cosine).clip(max=1 - 1e-12))
            values = first * np.sin(angle * (1 - share)) + second * np.copysign(np.sin(angle * share), cosine)
        else:
            values = first + (second - first) * share
        return np.asarray(unit_quaternions(values) if self.rotation else values).reshape(len(self.places), -1)


def unit_quaternions(quaternions: Array) -> Array:
    """Quaternions along the first axis at length 1. One of no length becomes no turn."""
    lengths = np.sqrt((quaternions * quaternions).sum(0))
    scaled: Array = quaternions / np.maximum(lengths, 1e-30)
    scaled[3] += lengths < 1e-30
    return scaled


def blend(rest: Array, layers: Sequence[tuple[Clip, Array, Array]]) -> tuple[Array, Array]:
    """Mix clips, each at its times with its weights. What the weights leave of 1 goes to the poses in `rest`.

    Returns the places that any of the clips moves, and their numbers, shaped (places, times).
    """
    first, times, weights = layers[0]
    if len(layers) == 1 and (weights == 1).all():
        return first.places, first.sample(times)
    places = np.unique(np.concatenate([clip.places for clip, *_ in layers]))
    mixed, left = np.zeros((len(places), len(times))), np.ones((len(places), len(times)))
    turns = places.searchsorted(np.add.outer(range(4), np.unique(np.concatenate([clip.turns for clip, *_ in layers]))))
    for clip, times, weights in layers:
        own, share = places.searchsorted(clip.places), np.zeros_like(mixed)
        share[own] = clip.sample(times) * weights
        left[own] -= weights
        _add(mixed, share, turns)
    _add(mixed, rest[places, None] * left, turns)
    mixed[turns] = unit_quaternions(mixed[turns])
    return places, mixed


def _add(mixed: Array, share: Array, turns: Array) -> None:
    """A quaternion and its negative are one turn, and only the nearer of them mixes the short way round."""
    share[turns] *= np.where((mixed[turns] * share[turns]).sum(0) < 0, -1, 1)
    mixed += share
