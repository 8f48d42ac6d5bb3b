"""glTF's primitives as geometry."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pygltflib

from tain.assets.geometry import Geometry
from tain.assets.models.gltf_document import Document
from tain.core.maths import Array, unit

_Morphs = list[tuple[dict[str, int], float]]  # the accessors of each target that counts, and its weight
_PRIMITIVE_COST = 500  # as many numbers take as long to unpack as the smallest primitive does


class Geometries:
    """Reads each primitive of a document once, however many meshes repeat it in other materials."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._read: dict[str, Geometry | None] = {}

    def get(self, primitive: Any, morph_weights: Sequence[float]) -> Geometry | None:
        """A primitive's triangles, with its morph targets mixed in; None for points and lines."""
        attributes = primitive.attributes if isinstance(primitive.attributes, dict) else {}
        morphs = [pair for pair in zip(primitive.targets, morph_weights, strict=False) if pair[1]]
        key = repr((attributes, primitive.indices, primitive.mode, morphs))
        self.document.spend(len(key) + len(primitive.targets))
        if key not in self._read:
            self.document.spend(_PRIMITIVE_COST * (1 + len(morphs)))
            self._read[key] = _geometry(self.document, primitive, attributes, morphs)
        return self._read[key]


def _geometry(document: Document, primitive: Any, attributes: dict[str, int], morphs: _Morphs) -> Geometry | None:
    triangles = _triangles(document, primitive, attributes["POSITION"]) if "POSITION" in attributes else ()
    if not len(triangles):
        return None
    # Primitives often share one long list of vertices, of which each uses a few.
    used, numbers = np.unique(triangles, return_inverse=True)

    def attribute(name: str, *widths: int) -> Array | None:
        if name not in attributes:
            return None
        rows = document.rows(attributes[name], *widths, only=used).astype(np.float64)
        for target, weight in morphs:
            if name in target:
                rows = rows + weight * document.rows(target[name], rows.shape[1], only=used)
        return rows if name == "POSITION" else np.nan_to_num(rows, posinf=0, neginf=0)

    normals, colors = attribute("NORMAL", 3), attribute("COLOR_0", 3, 4)
    if colors is not None and colors.shape[1] == 3:
        colors = np.column_stack([colors, np.ones(len(colors))])
    pulls = [(attribute(f"JOINTS_{n}", 4), attribute(f"WEIGHTS_{n}", 4)) for n in range(3)]
    return Geometry.of(
        attribute("POSITION", 3),
        numbers,
        unit(normals) if normals is not None and normals.any() else None,
        attribute("TEXCOORD_0", 2),
        second_uvs=attribute("TEXCOORD_1", 2),
        colors=None if colors is None else colors.clip(0, 1),
        **_strongest([(joints, weights) for joints, weights in pulls if joints is not None and weights is not None]),
    )


def _triangles(document: Document, primitive: Any, positions: int) -> Array:
    if primitive.mode not in (pygltflib.TRIANGLES, pygltflib.TRIANGLE_STRIP, pygltflib.TRIANGLE_FAN):
        return np.zeros((0, 3), int)
    if primitive.indices is None:
        corners = np.arange(len(document.rows(positions, 3)))
    else:
        corners = document.rows(primitive.indices, 1)[:, 0]
        if corners.dtype.kind != "u":
            raise ValueError(f"accessor {primitive.indices} holds indices, so its numbers must be unsigned")
    if primitive.mode == pygltflib.TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(corners) - 2)
    if primitive.mode == pygltflib.TRIANGLE_FAN:
        return corners[np.stack([first + 1, first + 2, 0 * first], 1)]
    return corners[np.stack([first, first + 1 + first % 2, first + 2 - first % 2], 1)]


def _strongest(sets: list[tuple[Array, Array]]) -> dict[str, Array]:
    """The four joints that pull hardest on each vertex, with weights that add up to 1."""
    if not sets:
        return {}
    joints, weights = (np.hstack(arrays).clip(0) for arrays in zip(*sets, strict=True))
    order = np.argsort(-weights, 1, kind="stable")[:, :4]
    joints, weights = np.take_along_axis(joints, order, 1), np.take_along_axis(weights, order, 1)
    weights[:, 0] += weights[:, 0] == 0
    return {"joints": joints.round() * (weights > 0), "weights": weights / weights.sum(1, keepdims=True)}
