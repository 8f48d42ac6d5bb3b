"""The order in which a view draws translucent things: far to near."""

from __future__ import annotations

import numpy as np

from tain.core.maths import Array
from tain.systems.scene.scene import Scene
from tain.systems.views.view import View

FEW = 32  # up to this many are ordered by the planes between them, and more by their centres alone
_TOUCHING = 1e-5  # metres by which boxes may reach into each other and still count as apart
# The normal of a box's side is the cross product of its other two axes: these entries of its 3x4 matrix.
_CROSS = np.array(
    [[[4 * ((line + down) % 3) + (axis + right) % 3 for axis in range(3)] for line in range(3)]
     for down, right in ((1, 1), (2, 2), (2, 1), (1, 2))]
)  # fmt: skip


def far_to_near(scene: Scene, view: View, instances: Array) -> Array:
    """These instances in the order to draw them."""
    if len(instances) < 2:
        return instances
    eye, centres = view.eye, scene.boxes[:3].take(instances, 1)
    if view.orthographic:
        nearness = eye[:3].dot(centres)
    else:
        centres -= eye[:3, None]
        nearness = -np.sqrt(np.add.reduce(centres * centres))
    order: Array | list[int] = nearness.argsort(kind="stable")
    instances = instances[order]
    if len(instances) > FEW:
        return instances
    # Centres mislead where sizes differ: a small pane may lie behind a large one whose centre is further off.
    covers = _may_cover(scene, instances, eye)
    covering, covered = covers.nonzero()
    if not np.count_nonzero(covering < covered):
        return instances
    waits_for, order = np.add.reduce(covers, 1, float), []
    covers = covers.T.astype(float, "C")
    for _ in range(len(instances)):
        order.append(chosen := waits_for.argmin())
        waits_for -= covers[chosen]
        waits_for[chosen] = np.inf
    return instances[order]


def side_normals(matrices: Array) -> Array:
    """For boxes placed by matrices shaped (3, 4, boxes), the x, y and z of the normal of each axis's side."""
    factors = matrices.reshape(12, -1).take(_CROSS, 0)
    normals: Array = factors[0] * factors[1] - factors[2] * factors[3]
    normals /= np.maximum(np.sqrt(np.add.reduce(normals * normals)), 1e-30)
    return normals


def _may_cover(scene: Scene, instances: Array, eye: Array) -> Array:
    """Entry i, j is true if a side of one of their boxes parts them, with i on the eye's side of it."""
    boxes, count = scene.matrices_of(instances), len(instances)
    normals = side_normals(boxes).reshape(3, -1)
    boxes[:, 3] = np.add.reduce(boxes * scene.local_centres.take(instances, 1), 1)
    boxes[:, :3] *= scene.local_halves.take(instances, 1)
    # For each axis of each box i, where each box j starts and ends along that axis's normal.
    along = normals.T.dot(boxes.reshape(3, -1)).reshape(3, count, 4, count)
    reaches = np.add.reduce(np.abs(along[:, :, :3]), 2)
    starts, ends = along[:, :, 3] - reaches, along[:, :, 3] + reaches
    own_starts, own_ends = starts.diagonal(0, 1, 2)[..., None], ends.diagonal(0, 1, 2)[..., None]
    eye_along, is_point = eye[:3].dot(normals).reshape(3, count, 1), eye.item(3)
    beyond = np.concatenate([starts > own_ends - _TOUCHING, ends < own_starts + _TOUCHING])
    eye_beyond = np.concatenate([eye_along > own_ends * is_point, eye_along < own_starts * is_point])
    covers = np.logical_or.reduce(beyond & ~eye_beyond) | np.logical_or.reduce(beyond & eye_beyond).T
    return np.asarray(covers & ~covers.T)  # each before the other means that they cannot overlap
