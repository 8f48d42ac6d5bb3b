"""The order in which a view draws translucent things: far to near."""

from __future__ import annotations

import numpy as np

from tain.core.maths import Array, unit
from tain.systems.scene.scene import Scene
from tain.systems.views.view import View

FEW = 32  # up to this many are ordered by the planes between them, and more by their centres alone
_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)


def far_to_near(scene: Scene, view: View, instances: Array) -> Array:
    """These instances in the order to draw them."""
    if len(instances) < 2:
        return instances
    eye, centres = view.eye, scene.boxes[:3, instances].T
    distances = -centres @ eye[:3] if view.orthographic else np.linalg.norm(centres - eye[:3], axis=1)
    instances = instances[np.argsort(-distances, kind="stable")]
    if len(instances) > FEW:
        return instances
    # Centres mislead where sizes differ: a small pane may lie behind a large one whose centre is further off.
    covers = _may_cover(scene, instances, eye)
    waits_for, order = covers.sum(1).astype(float), []
    for _ in instances:
        order.append(chosen := int(waits_for.argmin()))
        waits_for -= covers[:, chosen]
        waits_for[chosen] = np.inf
    return instances[order]


def _may_cover(scene: Scene, instances: Array, eye: Array) -> Array:
    """Entry i, j is true if a side of one of their boxes parts them, with i on the eye's side of it."""
    matrices = scene.matrices_of(instances).transpose(2, 0, 1)
    local = scene.local_centres[:3, instances].T[:, None] + _CORNERS * scene.local_halves[:, instances].T[:, None]
    axes = matrices[..., :3].transpose(0, 2, 1)
    corners = local @ axes + matrices[:, None, :, 3]
    normals = unit(np.cross(axes[:, (1, 2, 0)], axes[:, (2, 0, 1)]))
    normals = np.concatenate([normals, -normals], 1)
    offsets = (normals @ corners.transpose(0, 2, 1)).max(2)
    beyond = np.einsum("isx,jcx->isjc", normals, corners).min(3) > offsets[..., None] - 1e-5
    eye_beyond = (normals @ eye[:3] > offsets * eye[3])[..., None]
    covers = (beyond & ~eye_beyond).any(1) | (beyond & eye_beyond).any(1).T
    return np.asarray(covers & ~covers.T)  # each before the other means that they cannot overlap
