"""Triangles and their vertex data, checked and shared."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from tain.assets.cache import Shared, fingerprint, frozen
from tain.assets.faces import Face, flat_faces
from tain.core.maths import Array, face_normals, unit

_FEW_TRIANGLES = 256
_MORPHABLE = ("vertices", "normals", "tangents", "colors", "uvs", "second_uvs", "more_uvs")


class Geometry(Shared):
    """The read-only arrays behind a `Mesh`. Equal arrays give the same object.

    Without `normals` it is flat-shaded. `colors` are linear RGBA. `joints` index a `Skin`'s, in one or more sets of
    four to a vertex. `more_uvs` has the third and later sets of texture coordinates side by side. `tangents` are the
    way that a normal map's red points, and then 1, or -1 where its green is flipped.

    `morphs` has, by the name of an array, what each morph target adds to that, shaped (targets, vertices, width). The
    arrays show the mesh as it is at its `morph_weights`.
    """

    vertices: Array
    triangles: Array
    normals: Array | None
    uvs: Array | None
    second_uvs: Array | None
    colors: Array | None
    joints: Array | None
    weights: Array | None
    more_uvs: Array | None
    tangents: Array | None
    morphs: Mapping[str, Array]
    morph_weights: Array
    stretch_of: tuple[Geometry, tuple[float, ...]] | None = None  # a shape and a scale that draw the same picture

    @classmethod
    def of(
        cls,
        vertices: Any,
        triangles: Any,
        normals: Any = None,
        uvs: Any = None,
        *,
        second_uvs: Any = None,
        colors: Any = None,
        joints: Any = None,
        weights: Any = None,
        more_uvs: Any = None,
        tangents: Any = None,
        morphs: Mapping[str, Any] | None = None,
        morph_weights: Any = (),
    ) -> Geometry:
        """Check and copy the arrays."""
        points = checked_rows("vertices", vertices, 3)
        arrays: dict[str, Array | None] = {"vertices": points, "triangles": _indices(triangles, len(points))}
        for name, values, width in (
            ("normals", normals, 3),
            ("uvs", uvs, 2),
            ("second_uvs", second_uvs, 2),
            ("colors", colors, 4),
            ("joints", joints, _width_in_sets(joints, 4)),
            ("weights", weights, _width_in_sets(joints, 4)),
            ("more_uvs", more_uvs, _width_in_sets(more_uvs, 2)),
            ("tangents", tangents, 4),
        ):
            arrays[name] = rows = None if values is None else checked_rows(name, values, width)
            if rows is not None and len(rows) != len(points):
                raise ValueError(f"a mesh with {len(points)} vertices needs as many {name}, not {len(rows)}")
        resting = checked_rows("morph_weights", morph_weights, 1).ravel()
        targets = {name: _morph(name, each, arrays, len(resting)) for name, each in sorted((morphs or {}).items())}
        key = fingerprint(*arrays.values(), *([resting, *targets.values()] if targets else ())), *targets
        return cls._intern(
            key, **arrays, morphs=MappingProxyType(targets), morph_weights=resting[: None if targets else 0]
        )

    def stretched(self, *scale: float) -> Geometry:
        """A scaled copy that shares this one's draw call. With normals, the scale must be the same on each axis."""
        copy = Geometry.of(self.vertices * np.array(scale), self.triangles, self.normals, self.uvs)
        if copy is not self:
            copy.stretch_of = self, scale
        return copy

    @cached_property
    def uv_sets(self) -> tuple[Array, ...]:
        """Each of its sets of texture coordinates."""
        more = [] if self.more_uvs is None else np.hsplit(self.more_uvs, self.more_uvs.shape[1] // 2)
        return tuple(uvs for uvs in (self.uvs, self.second_uvs, *more) if uvs is not None)

    def uv_set_for(self, wanted: int) -> int:
        """The number of a set of its texture coordinates. The last stands in for those that it lacks."""
        return max(min(wanted, len(self.uv_sets) - 1), 0)

    @cached_property
    def uv_bounds(self) -> Array | None:
        """For each of its `uv_sets`, the corners of the rectangle that they lie in."""
        if not self.uv_sets or not len(self.vertices):
            return None
        spans = [(uvs.min(0), uvs.max(0)) for uvs in self.uv_sets]
        return np.array([[low, (low[0], high[1]), (high[0], low[1]), high] for low, high in spans])

    @cached_property
    def morph_bounds(self) -> Array:
        """The least and greatest that each morph target adds to any vertex, shaped (2, targets, 3)."""
        moves = self.morphs.get("vertices", np.zeros((len(self.morph_weights), 1, 3)))
        return np.array([moves.min(1, initial=0), moves.max(1, initial=0)], np.float64)

    @cached_property
    def bounds(self) -> Array:
        """The least and greatest corner of the box around it."""
        used = self.vertices if len(self.vertices) else np.zeros((1, 3))
        return frozen([used.min(0), used.max(0)], np.float64)

    @cached_property
    def size(self) -> float:
        """The longest side of that box."""
        return float(np.ptp(self.bounds, axis=0).max())

    @cached_property
    def faces(self) -> tuple[Face, ...] | None:
        """Its flat faces, or None if it has more planes than a mirror may."""
        return flat_faces(self.vertices, self.triangles)

    @cached_property
    def convex(self) -> bool:
        """Whether it has few triangles and lies behind the plane of each, so that it cannot shadow itself."""
        if len(self.triangles) > _FEW_TRIANGLES or self.morphs:
            return False
        corners = self.vertices[self.triangles]
        normals = face_normals(corners)
        heights = normals @ self.vertices.T - (normals * corners[:, 0]).sum(1, keepdims=True)
        return bool((heights <= 1e-5 * self.size).all())

    @cached_property
    def patches(self) -> Array | None:
        """Groups of (point, normal) pairs whose reflections enclose all of its own; None if those go every way."""
        if self.morphs:
            return None
        if self.normals is not None:
            open_shell = len(self.normals) and (self.normals @ unit(self.normals.sum(0))).min() > 0.7
            return np.stack([self.vertices, self.normals], 1)[None] if open_shell else None
        if len(self.triangles) > _FEW_TRIANGLES:
            return None
        corners = self.vertices[self.triangles]
        return np.stack([corners, face_normals(corners)[:, None].repeat(3, 1)], 2)

    def __repr__(self) -> str:
        return f"<{len(self.vertices)} vertices, {len(self.triangles)} triangles>"


def checked_rows(name: str, values: Any, width: int, dtype: Any = np.float32) -> Array:
    """A read-only copy as rows of `width` finite numbers. `name` is for the error."""
    try:
        with np.errstate(over="ignore"):
            array = frozen(values, dtype)
    except (TypeError, ValueError):
        raise ValueError(f"a mesh's {name} must be rows of {width} numbers") from None
    if array.size and (array.shape[-1:] != (width,) if array.ndim != 1 else array.size % width):
        raise ValueError(f"a mesh's {name} must be rows of {width} numbers, not of shape {array.shape}")
    array = array.reshape(-1, width)
    if not np.isfinite(array).all():
        raise ValueError(f"row {np.isfinite(array).all(1).argmin()} of a mesh's {name} is NaN or infinite")
    return array


def _width_in_sets(rows: Any, size: int) -> int:
    """How wide these rows should be, if they are one or more sets of so many numbers."""
    try:
        return max(len(rows[0]) // size, 1) * size
    except (TypeError, IndexError):  # a flat list; or no rows at all, which `checked_rows` has the words for
        return size


def _morph(name: str, targets: Any, arrays: Mapping[str, Array | None], count: int) -> Array:
    base = arrays[name] if name in _MORPHABLE else None
    if base is None:
        raise ValueError(f"a mesh's morphs can change only its own {', '.join(_MORPHABLE)}, not {name!r}")
    rows = checked_rows(f"morphs of {name}", targets, base.shape[1])
    if not count or len(rows) != count * len(base):
        raise ValueError(f"a mesh's morphs need a row for each of its {len(base)} vertices and {count} morph_weights")
    return rows.reshape(count, *base.shape)


def _indices(triangles: Any, vertex_count: int) -> Array:
    indices = checked_rows("triangles", triangles, 3, np.float64)
    wrong = (indices < 0) | (indices >= vertex_count) | (indices != indices.round())
    if wrong.any():
        triangle, corner = np.argwhere(wrong)[0]
        raise ValueError(
            f"triangle {triangle} uses vertex {indices[triangle, corner]:g}, "
            f"but the mesh's vertices run from 0 to {vertex_count - 1}"
        )
    return frozen(indices, np.uint32)
