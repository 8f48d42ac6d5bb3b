"""Where morph targets and a skeleton put a mesh's vertices, worked out without a GPU."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import zip_longest
from operator import add

import numpy as np

from tain.assets.geometry import Geometry
from tain.core.maths import Array, cofactors


def morph_amounts(geometry: Geometry, weights: Sequence[Sequence[float]]) -> Array:
    """How much of each target has to be added to reach each set of weights, shaped (sets, targets).

    A target that a set has no weight for stays as it is.
    """
    resting = geometry.morph_weights
    table = np.array(list(zip_longest(resting, *weights, fillvalue=np.nan))).reshape(-1, 1 + len(weights))
    return np.asarray(np.nan_to_num(table[: len(resting), 1:].T - resting))


def morph_reach(geometry: Geometry, amounts: Array) -> Array:
    """The least and greatest that each set of `morph_amounts` can add to a vertex, shaped (2, sets, 3)."""
    bounds = geometry.morph_bounds
    return np.asarray(amounts.clip(min=0) @ bounds + amounts.clip(max=0) @ bounds[::-1])


def bent_vertices(geometry: Geometry, bones: Array | None, weights: Sequence[float] = ()) -> Array:
    """The vertices at these morph weights, and then under `bones`, if there are any.

    Those are each joint's matrix times its inverse bind matrix, shaped (joints, 3, 4).
    """
    vertices = geometry.vertices
    if len(weights) and "vertices" in geometry.morphs:
        (amounts,) = morph_amounts(geometry, [weights])
        vertices = vertices + np.tensordot(amounts[amounts != 0], geometry.morphs["vertices"][amounts != 0], 1)
    return vertices if bones is None else skinned(geometry, {"vertices": vertices}, bones)["vertices"]


def skinned(geometry: Geometry, parts: Mapping[str, Array], bones: Array) -> dict[str, Array]:
    """A mesh's "vertices", and any "normals" and "tangents", as `mesh.vert` moves them under these bones."""
    if geometry.joints is None or geometry.weights is None:
        return dict(parts)
    pulls = zip(geometry.joints.T.astype(int), geometry.weights.T, strict=True)
    matrices = reduce(add, (bones.take(joints, 0, mode="clip") * share[:, None, None] for joints, share in pulls))
    linear = matrices[..., :3]
    moved = {**parts, "vertices": _each_times(linear, parts["vertices"]) + matrices[..., 3]}
    if "normals" in parts or "tangents" in parts:
        for_normals = cofactors(linear)
        handedness = np.where((linear[:, 0] * for_normals[:, 0]).sum(1, keepdims=True) < 0, -1, 1)
        if "normals" in parts:
            moved["normals"] = _each_times(for_normals, parts["normals"]) * handedness
        if "tangents" in parts:
            tangents = parts["tangents"]
            moved["tangents"] = np.hstack([_each_times(linear, tangents[:, :3]), tangents[:, 3:] * handedness])
    return moved


def _each_times(matrices: Array, vectors: Array) -> Array:
    return np.asarray(np.einsum("vij,vj->vi", matrices, vectors))
