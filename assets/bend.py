"""Where a skeleton puts a mesh's vertices, worked out without a GPU."""

import numpy as np

from tain.assets.geometry import Geometry
from tain.core.maths import Array


def bent_vertices(geometry: Geometry, bones: Array) -> Array:
    """The vertices under `bones`: each joint's matrix times its inverse bind matrix, shaped (joints, 3, 4)."""
    assert geometry.joints is not None and geometry.weights is not None
    blended = np.einsum("vk,vkij->vij", geometry.weights, bones.take(geometry.joints.astype(int), 0, mode="clip"))
    return np.asarray(np.einsum("vij,vj->vi", blended[..., :3], geometry.vertices) + blended[..., 3])
