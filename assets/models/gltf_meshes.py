"""glTF's primitives as geometry."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pygltflib

from tain.assets.geometry import Geometry
from tain.assets.models.gltf_document import Document
from tain.core.maths import Array, unit

_PRIMITIVE_COST = 500  # as many numbers take as long to unpack as the smallest primitive does
_ATTRIBUTE_COST = 50
_MOST_SKIPPED = 8  # sets of texture coordinates, which some exporters drop without numbering the rest anew


class Geometries:
    """Reads each primitive of a document once, however many meshes repeat it in other materials."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.has_points_or_lines = False
        self._read: dict[str, Geometry | None] = {}

    def get(self, primitive: Any, morph_weights: Sequence[float]) -> Geometry | None:
        """A primitive's triangles as they are at these weights of its morph targets; None for points and lines."""
        if not isinstance(primitive.attributes, dict) or "POSITION" not in primitive.attributes:
            return None
        if primitive.mode not in (pygltflib.TRIANGLES, pygltflib.TRIANGLE_STRIP, pygltflib.TRIANGLE_FAN):
            self.has_points_or_lines = True
            return None
        weights = morph_weights[: len(primitive.targets)]
        parts = (primitive.attributes, primitive.indices, primitive.mode, primitive.targets, primitive.extensions)
        key = repr((*parts, weights))
        self.document.spend(len(key))
        if key not in self._read:
            self.document.spend(_PRIMITIVE_COST)
            self._read[key] = _geometry(self.document, primitive, weights)
        return self._read[key]


class _Attributes:
    """The attributes of the vertices that a primitive uses, at its morph weights."""

    def __init__(self, document: Document, primitive: Any, used: Array, weights: Sequence[float]) -> None:
        self._document, self._primitive, self._used, self._weights = document, primitive, used, weights
        self.morphs: dict[str, Array] = {}  # what each target adds, for those read so far that any target changes

    def sets(self, prefix: str) -> list[str]:
        """The names in a series, such as TEXCOORD_0 and TEXCOORD_1. The first stands in for any that are skipped."""
        given = self._primitive.attributes
        series = [f"{prefix}_{number}" for number in range(len(given) + _MOST_SKIPPED)]
        present = [name for name in series if name in given]
        return (
            [name if name in given else present[0] for name in series[: series.index(present[-1]) + 1]]
            if present
            else []
        )

    def read(self, name: str, *widths: int) -> Array | None:
        if name not in self._primitive.attributes:
            return None
        self._document.spend(_ATTRIBUTE_COST + len(self._weights))
        rows = self._document.rows(self._primitive.attributes[name], *widths, only=self._used).astype(np.float64)
        if any(name in target for target in self._primitive.targets):
            self.morphs[name] = self._morphs(name, rows.shape[1])
            for weight, moves in zip(self._weights, self.morphs[name], strict=True):
                rows += weight * moves if weight else 0
        return rows if name == "POSITION" else np.nan_to_num(rows, posinf=0, neginf=0)

    def _morphs(self, name: str, width: int) -> Array:
        targets = self._primitive.targets
        self._document.spend_on_morphs(len(targets) * (len(self._used) * width + _PRIMITIVE_COST))
        morphs = np.zeros((len(targets), len(self._used), width), np.float32)
        for moves, target in zip(morphs, targets, strict=True):
            if name in target:  # one of a tangent leaves out its sign, and one of a colour may leave out its alpha
                rows = self._document.rows(target[name], min(width, 3), width, only=self._used, morph=True)
                moves[:, : rows.shape[1]] = np.nan_to_num(rows, posinf=0, neginf=0)
        return morphs


def _geometry(document: Document, primitive: Any, weights: Sequence[float]) -> Geometry | None:
    document.unpack(primitive)
    triangles = _triangles(document, primitive)
    if not len(triangles):
        return None
    # Primitives often share one long list of vertices, of which each uses a few.
    used, numbers = np.unique(triangles, return_inverse=True)
    attributes = _Attributes(document, primitive, used, weights)
    arrays, morphs = {}, {}

    def keep(field: str, names: Sequence[str], *widths: int) -> None:
        """Give a geometry's field these attributes, side by side."""
        found = [(name, rows) for name in names if (rows := attributes.read(name, *widths)) is not None]
        if found:
            arrays[field] = np.hstack([rows for _, rows in found])
        if not attributes.morphs.keys().isdisjoint(names):
            document.spend_on_morphs(len(weights) * arrays[field].size * (len(found) > 1))
            still = np.broadcast_to(np.float32(0), (len(weights), *found[0][1].shape))
            morphs[field] = np.concatenate([attributes.morphs.get(name, still) for name, _ in found], 2)

    keep("vertices", ["POSITION"], 3)
    keep("normals", ["NORMAL"], 3)
    if "normals" in arrays and arrays["normals"].any():
        keep("tangents", ["TANGENT"], 4)
        if "normals" not in morphs:  # or the targets would no longer add up
            arrays["normals"] = unit(arrays["normals"])
    else:
        arrays.pop("normals", None)
        morphs.pop("normals", None)
    uv_sets = attributes.sets("TEXCOORD")
    for field, names in (("uvs", uv_sets[:1]), ("second_uvs", uv_sets[1:2]), ("more_uvs", uv_sets[2:])):
        keep(field, names, 2)
    keep("colors", ["COLOR_0"], 3, 4)
    if "colors" in arrays:
        missing = (0, 4 - arrays["colors"].shape[1])  # alpha
        arrays["colors"] = np.pad(arrays["colors"].clip(0, 1), ((0, 0), missing), constant_values=1)
        if "colors" in morphs:
            morphs["colors"] = np.pad(morphs["colors"], ((0, 0), (0, 0), missing))
    return Geometry.of(triangles=numbers, **arrays, **_pulls(attributes), morphs=morphs, morph_weights=weights)


def _triangles(document: Document, primitive: Any) -> Array:
    if primitive.indices is None:
        corners = np.arange(len(document.rows(primitive.attributes["POSITION"], 3)))
    else:
        corners = document.rows(primitive.indices, 1)[:, 0]
        if corners.dtype.kind != "u":
            raise ValueError(f"accessor {primitive.indices} holds indices, so its numbers must be unsigned")
    if primitive.mode == pygltflib.TRIANGLES or "KHR_draco_mesh_compression" in primitive.extensions:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(corners) - 2)
    if primitive.mode == pygltflib.TRIANGLE_FAN:
        return corners[np.stack([first + 1, first + 2, 0 * first], 1)]
    return corners[np.stack([first, first + 1 + first % 2, first + 2 - first % 2], 1)]


def _pulls(attributes: _Attributes) -> dict[str, Array]:
    """The joints that pull on each vertex, strongest first and in as few sets as hold them. Weights add up to 1."""
    names = zip(attributes.sets("JOINTS"), attributes.sets("WEIGHTS"), strict=False)
    sets = [(attributes.read(joints, 4), attributes.read(weights, 4)) for joints, weights in names]
    if not sets:
        return {}
    joints, weights = (np.hstack(arrays).clip(0) for arrays in zip(*sets, strict=True))
    most = max(np.count_nonzero(weights, 1).max(), 1)
    order = np.argsort(-weights, 1, kind="stable")[:, : -(-most // 4) * 4]
    joints, weights = np.take_along_axis(joints, order, 1), np.take_along_axis(weights, order, 1)
    weights[:, 0] += weights[:, 0] == 0
    return {"joints": joints.round() * (weights > 0), "weights": weights / weights.sum(1, keepdims=True)}
