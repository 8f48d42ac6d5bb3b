"""Geometry as the vertex shader wants it."""

from __future__ import annotations

from itertools import accumulate

import numpy as np

from tain.assets.geometry import Geometry
from tain.core.maths import Array, face_normals
from tain.systems.render.gl.buffers import VertexArray
from tain.systems.render.gl.device import Device

COPIES = 64  # of a small mesh in each instance: drivers do badly on instances of a few vertices
SMALL = 64  # triangles
POSITION, NORMAL, UVS, COLOR, JOINTS, WEIGHTS, COPY = range(7)


class MeshBuffers(VertexArray):
    """A geometry on the device. `by_faces` orders its triangles face by face, and `faces` then has their runs."""

    def __init__(self, device: Device, geometry: Geometry, uvs: bool, copies: int, by_faces: bool) -> None:
        triangles, faces = geometry.triangles, (geometry.faces or ()) if by_faces else ()
        counts = [len(face.triangles) for face in faces]
        self.faces = list(zip(accumulate([0, *counts]), counts, strict=False))
        if faces:
            triangles = triangles[np.concatenate([face.triangles for face in faces])]
        self.triangles, self.copies = len(triangles), copies
        attributes = _attributes(geometry, uvs)
        if geometry.normals is None:
            attributes, triangles = _with_flat_normals(attributes, triangles)
        if copies > 1:
            count = len(attributes[POSITION])
            attributes = {location: np.tile(values, (copies, 1)) for location, values in attributes.items()}
            attributes[COPY] = np.arange(copies).repeat(count)[:, None]
            triangles = triangles + count * np.arange(copies)[:, None, None]
        super().__init__(device, attributes, triangles)


def _attributes(geometry: Geometry, uvs: bool) -> dict[int, Array]:
    given = {POSITION: geometry.vertices, NORMAL: geometry.normals, COLOR: geometry.colors}
    if geometry.joints is not None and geometry.weights is not None:
        given |= {JOINTS: geometry.joints, WEIGHTS: geometry.weights}
    if uvs:
        first = np.zeros((len(geometry.vertices), 2), np.float32) if geometry.uvs is None else geometry.uvs
        given[UVS] = np.hstack([first, first if geometry.second_uvs is None else geometry.second_uvs])
    return {location: values for location, values in given.items() if values is not None}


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
