"""Geometry as the vertex shader wants it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from tain.assets.geometry import Geometry
from tain.core.maths import Array, face_normals
from tain.systems.render.gl.buffers import TexelBuffer, VertexArray
from tain.systems.render.gl.device import Device
from tain.systems.render.shader_keys import RecordKey

COPIES = 64  # of a small mesh in each instance: drivers do badly on instances of a few vertices
SMALL = 64  # triangles
POSITION, NORMAL, UVS, COLOR, JOINTS, WEIGHTS, COPY, TANGENT, RECORD, MORE_UVS = range(10)
CELL = 15


class MeshLayout(NamedTuple):
    """What a batch needs of its geometry. `by_faces` orders the triangles face by face."""

    uv_sets: tuple[int, ...]  # none, or the first and then the others that its maps use
    tangents: bool
    copies: int
    by_faces: bool
    cells: bool  # each vertex has the bounds of the texture coordinates around it


class MeshBuffers(VertexArray):
    """A geometry on the device.

    Attributes:
        faces: The run of triangles of each face, if they are ordered so.
        records: What `deform.glsl` reads for morph targets and for joints past the first four, if there are any.
        record_key: What that shader has to know of them.
    """

    def __init__(self, device: Device, geometry: Geometry, layout: MeshLayout) -> None:
        triangles, faces = geometry.triangles, (geometry.faces or ()) if layout.by_faces else ()
        counts = [len(face.triangles) for face in faces]
        self.faces = list(zip(accumulate([0, *counts]), counts, strict=False))
        if faces:
            triangles = triangles[np.concatenate([face.triangles for face in faces])]
        self.triangles, self.copies = len(triangles), layout.copies
        attributes = _attributes(geometry, layout)
        records, self.record_key = _records(geometry, layout)
        if records.size:
            attributes[RECORD] = np.column_stack([np.arange(len(records)), np.full(len(records), records.shape[1])])
        if geometry.normals is None:
            attributes, triangles = _with_flat_normals(attributes, triangles)
        if self.copies > 1:
            count = len(attributes[POSITION])
            attributes = {location: np.tile(values, (self.copies, 1)) for location, values in attributes.items()}
            attributes[COPY] = np.arange(self.copies).repeat(count)[:, None]
            triangles = triangles + count * np.arange(self.copies)[:, None, None]
        super().__init__(device, attributes, triangles)
        self.records = TexelBuffer(device) if records.size else None
        if self.records:
            self.records.hold(records)
            self.nbytes += records.nbytes

    def _release(self) -> None:
        super()._release()
        if self.records:
            self.records.delete()
            self.records.buffer.delete()


def _attributes(geometry: Geometry, layout: MeshLayout) -> dict[int, Array]:
    given = {POSITION: geometry.vertices, NORMAL: geometry.normals, COLOR: geometry.colors}
    if geometry.joints is not None and geometry.weights is not None:
        given |= {JOINTS: geometry.joints[:, :4], WEIGHTS: geometry.weights[:, :4]}
    if layout.tangents:
        given[TANGENT] = geometry.tangents
    sets = geometry.uv_sets or (np.zeros((len(geometry.vertices), 2), np.float32),)
    given |= dict(zip(chain([UVS], range(MORE_UVS, CELL)), _pairs(sets, layout.uv_sets), strict=False))
    if layout.cells:
        given[CELL] = _cells(sets[0], geometry.triangles)
    return {location: values for location, values in given.items() if values is not None}


def _cells(uvs: Array, triangles: Array) -> Array:
    """For each vertex, the least u and v of the triangles that it is in, and then the greatest."""
    bounds = np.tile(uvs.T, (2, 1)).copy()
    for line, extreme in zip(bounds, (np.minimum, np.minimum, np.maximum, np.maximum), strict=True):
        extreme.at(line, triangles.ravel(), extreme.reduce(line[triangles], 1).repeat(3))
    return np.ascontiguousarray(bounds.T)


def _pairs(sets: Sequence[Array], used: tuple[int, ...]) -> list[Array]:
    """The sets of texture coordinates that are used, two to a vector."""
    padded = used + used[-1:] * (len(used) % 2)
    return [np.concatenate([sets[a], sets[b]], -1) for a, b in zip(padded[::2], padded[1::2], strict=True)]


def _records(geometry: Geometry, layout: MeshLayout) -> tuple[Array, RecordKey]:
    """Each vertex's texels, shaped (vertices, texels, 4), and the key that says what is where."""
    count, morphs = len(geometry.vertices), _morph_texels(geometry, layout)
    pulls = np.zeros((count, 0, 4), np.float32)
    if geometry.joints is not None and geometry.weights is not None and geometry.joints.shape[1] > 4:
        sets = [each[:, 4:].reshape(count, -1, 4) for each in (geometry.joints, geometry.weights)]
        pulls = np.stack(sets, 2).reshape(count, -1, 4)
    places = {f"morph_{name}": place for place, (name, _) in enumerate(morphs) if name}
    key = RecordKey(more_joints=pulls.shape[1] // 2 or None, morphs=len(morphs) or None, **places)
    records = np.zeros((count, pulls.shape[1] + len(geometry.morph_weights) * len(morphs), 4), np.float32)
    records[:, : pulls.shape[1]] = pulls
    for place, (_, moves) in enumerate(morphs, pulls.shape[1]):
        records[:, place :: len(morphs), : moves.shape[2]] = moves.swapaxes(0, 1)
    return records, key


def _morph_texels(geometry: Geometry, layout: MeshLayout) -> list[tuple[str, Array]]:
    """What the targets add to each attribute that is drawn with. Only the first pair of coordinates is named."""
    morphs, names = geometry.morphs, {"vertices": "position", "normals": "normal", "colors": "color"}
    names |= {"tangents": "tangent"} if layout.tangents else {}
    texels = [(name, morphs[field]) for field, name in names.items() if field in morphs]
    uv_fields = {field: getattr(geometry, field) for field in ("uvs", "second_uvs", "more_uvs")}
    if layout.uv_sets and not morphs.keys().isdisjoint(uv_fields):
        targets = len(geometry.morph_weights)
        moves = [
            morphs.get(field, np.zeros((targets, *uvs.shape))) for field, uvs in uv_fields.items() if uvs is not None
        ]
        sets = np.split(np.concatenate(moves, 2), len(geometry.uv_sets), 2)
        texels += [("" if number else "uvs", pair) for number, pair in enumerate(_pairs(sets, layout.uv_sets))]
    return texels


def _with_flat_normals(attributes: dict[int, Array], triangles: Array) -> tuple[dict[int, Array], Array]:
    """Put each triangle's normal on its last vertex, the one that GL takes flat values from."""
    normals, count = face_normals(attributes[POSITION][triangles].astype(float)), len(attributes[POSITION])
    if len(triangles) <= SMALL:
        sources, triangles, vertex_normals = _welded(np.hstack(list(attributes.values())), triangles, normals)
    else:
        sources = np.concatenate([np.arange(count), triangles[:, 2]])
        triangles = np.column_stack([triangles[:, :2], count + np.arange(len(triangles))])
        vertex_normals = np.vstack([np.zeros((count, 3)), normals])
    return {location: values[sources] for location, values in attributes.items()} | {NORMAL: vertex_normals}, triangles


def _welded(vertices: Array, triangles: Array, normals: Array) -> tuple[Array, Array, Array]:
    """Share equal vertices, and have triangles that face the same way end on the same one: a cube needs only eight."""
    _, firsts, merged = np.unique(vertices, axis=0, return_index=True, return_inverse=True)
    sources: list[int] = firsts.tolist()
    corners: list[list[int]] = merged.ravel()[triangles].tolist()
    facings = [tuple(normal) for normal in normals.round(6).tolist()]
    carried: dict[int, tuple[float, ...]] = {}
    vertex_normals = np.zeros((len(sources) + len(corners), 3))
    for triangle, facing, normal in zip(corners, facings, normals, strict=True):
        alike = [vertex for other, its in zip(corners, facings, strict=True) if its == facing for vertex in other]
        usable = [vertex for vertex in triangle if carried.get(vertex, facing) == facing]
        if usable:
            turn = triangle.index(max(usable, key=lambda vertex: (vertex in carried, alike.count(vertex)))) + 1
            triangle[:] = triangle[turn:] + triangle[:turn]
        else:
            sources.append(sources[triangle[2]])
            triangle[2] = len(sources) - 1
        carried[triangle[2]], vertex_normals[triangle[2]] = facing, normal
    return np.array(sources, int), np.array(corners, int).reshape(-1, 3), vertex_normals[: len(sources)]
