"""A mesh as rays meet it: a tree, its triangles, and a record for each vertex."""

from __future__ import annotations

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tain.assets.bend import skinned
from tain.assets.geometry import Geometry
from tain.core.maths import Array
from tain.systems.tracing.tree import NODE_TEXELS, MortonTree

_TRIANGLE_TEXELS = 3
_FIRST_UVS = 2  # in a record, after the normal and the position in the mesh's own space
_PARTS = ("vertices", "normals", "tangents", "colors", "uvs", "second_uvs", "more_uvs")
_trees: WeakKeyDictionary[Geometry, MortonTree] = WeakKeyDictionary()


class Shape(NamedTuple):
    """What an instance has to know of a shape: its box, the root of its tree, and where in a record two parts are."""

    bounds: Array
    root: int
    color_texel: int
    tangent_texel: int


class Deformation(NamedTuple):
    """One instance's morph targets, as rows of (amount, target), and its joints' matrices from there on."""

    morphs: Array
    joints: Array | None


def shape_size(geometry: Geometry) -> int:
    """How many texels a mesh takes."""
    return (NODE_TEXELS + _TRIANGLE_TEXELS) * len(geometry.triangles) + _record_size(geometry) * len(geometry.vertices)


def make_shape(geometry: Geometry, pose: Deformation | None = None) -> tuple[Shape, Array]:
    """A mesh's texels. Its tree is built once, and only fitted to each pose."""
    parts = {name: part for name in _PARTS if (part := getattr(geometry, name)) is not None}
    for amount, target in pose.morphs.tolist() if pose else ():
        parts |= {name: parts[name] + amount * moves[int(target)] for name, moves in geometry.morphs.items()}
    local_positions = parts["vertices"]
    if pose and pose.joints is not None:
        parts = skinned(geometry, parts, pose.joints.reshape(-1, 3, 4))

    corners = parts["vertices"].astype(np.float32).take(geometry.triangles.T, 0)
    slack = 2e-6 * np.abs(parts["vertices"]).max()
    low, high = np.minimum.reduce(corners) - slack, np.maximum.reduce(corners) + slack
    if geometry not in _trees:
        _trees[geometry] = MortonTree(low, high)
    tree, record_size = _trees[geometry], _record_size(geometry)
    triangles = np.empty((len(low), _TRIANGLE_TEXELS, 4), np.int32)
    triangles[..., :3] = corners.view(np.int32).take(tree.order, 1).swapaxes(0, 1)
    triangles[..., 3] = tree.size + _TRIANGLE_TEXELS * len(low) + record_size * geometry.triangles[tree.order]

    sets = [parts[name] for name in ("uvs", "second_uvs", "more_uvs") if name in parts]
    uvs = np.hsplit(np.hstack(sets), len(geometry.uv_sets)) if sets else [None]
    extras = [parts[name] for name in ("colors", "tangents") if name in parts]
    records = np.zeros((len(local_positions), record_size, 4), np.float32)
    for texel, values in enumerate([parts.get("normals"), local_positions, *uvs, *extras]):
        if values is not None:
            records[:, texel, : values.shape[1]] = values

    texels = [tree.nodes(low, high, _TRIANGLE_TEXELS), triangles.reshape(-1, 4), records.view(np.int32).reshape(-1, 4)]
    shape = Shape(np.array([low.min(0), high.max(0)]), tree.root, _FIRST_UVS + len(uvs), record_size - 1)
    return shape, np.concatenate(texels)


def _record_size(geometry: Geometry) -> int:
    extras = (geometry.colors is not None) + (geometry.tangents is not None)
    return _FIRST_UVS + max(len(geometry.uv_sets), 1) + extras
