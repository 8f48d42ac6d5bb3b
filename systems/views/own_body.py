"""Leaves out what a camera `hides`: in its own view, and through a portal that its body is half way through."""

from __future__ import annotations

import math

import numpy as np

from tain.core.maths import Array
from tain.systems.scene.batches import Batch
from tain.systems.scene.cuts import twin_name
from tain.systems.scene.scene import Scene
from tain.systems.views.culling import VisibleSet

_SAME_PLACE = 1e-3  # metres


def batches_hidden(scene: Scene, bit: int) -> list[Batch]:
    """Those that the camera with this bit does not see directly."""
    return [batch for batch in scene.batches if batch.hidden_from & bit] if bit else []


def hide_own_body(scene: Scene, visible: VisibleSet, hidden: list[Batch]) -> None:
    """Take these batches out of the views whose eye is in them. A part that is elsewhere is seen like anything else."""
    eye = visible.views[0].rays[:, 3]
    around_eye = np.zeros(len(scene.batches), bool)
    around_eye[[batch.number for batch in hidden]] = True
    for twin in hidden:
        if twin.carried_by is None or twin.entity is None:
            continue
        whole, back = scene.solos[twin_name(twin.entity)], np.linalg.inv(twin.carried_by)
        centre = scene.boxes[:3, whole.first]
        eye_is_through = math.dist((back @ eye)[:3], centre) < math.dist(eye[:3], centre)
        other, its_eye = (whole, back @ eye) if eye_is_through else (twin, twin.carried_by @ eye)
        around_eye[other.number] = False
        visible.seen[_views_from(visible, its_eye), scene.cluster_of(other)] = False
    visible.seen[0] &= ~around_eye[scene.cluster_batch]


def _views_from(visible: VisibleSet, eye: Array) -> list[int]:
    return [number for number, view in enumerate(visible.views) if math.dist(view.rays[:, 3], eye) < _SAME_PLACE]
