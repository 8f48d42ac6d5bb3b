"""Lets a crowd of chrome and glass share cubemaps.

A capture draws every other piece, so one for each would cost the square of their number. In a crowd only the largest
on the screen keep their own. The rest read one that was captured near them, and that leaves the crowd out.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.views.probes import Chrome

MOST_UNSHARED = 48  # pieces, with more of which a scene has a crowd
_FEWEST_OWN = 4
_MOST_GROUPS = 40
_STRETCH = (1, 4, 1)  # what is above or below is more often cut off, by a shelf or a floor, than what is beside
_LANDMARK = 2.0  # times the crowd's usual size, above which a piece shows in the captures of other groups


class Group(NamedTuple):
    """Neighbours that share a capture from the centre of their `host`, in which some clusters are `left_out`."""

    host: Chrome
    left_out: Array


def own_captures(pieces: int) -> int:
    """How many of a crowd keep a capture of their own: together they cost what `MOST_UNSHARED` pieces do."""
    return max(MOST_UNSHARED**2 // pieces, _FEWEST_OWN)


def groups_of(crowd: Sequence[tuple[Entity, Chrome]]) -> dict[Entity, Group]:
    """Each piece's group. No camera has a say in this, so the captures of a still scene are kept."""
    centres = np.array([chrome.centre for _, chrome in crowd])
    radii = np.array([chrome.radius for _, chrome in crowd])
    clusters = np.array([chrome.cluster for _, chrome in crowd])
    small, labels = radii <= _LANDMARK * np.median(radii), _labels(centres * _STRETCH)
    groups: dict[Entity, Group] = {}
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        host = members[np.linalg.norm(centres[members] - centres[members].mean(0), axis=1).argmin()]
        group = Group(crowd[host][1], clusters[small | (labels == label)])
        groups |= {crowd[member][0]: group for member in members.tolist()}
    return groups


def _labels(points: Array) -> Array:
    """Start each group at the point that is farthest from all earlier starts, and give each point to the nearest."""
    labels, gaps = np.zeros(len(points), int), np.full(len(points), np.inf)
    for label in range(_MOST_GROUPS):
        distances = np.linalg.norm(points - points[gaps.argmax()], axis=1)
        labels[distances < gaps] = label
        gaps = np.minimum(gaps, distances)
    return labels
