"""PLY, binary and text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tain.assets.geometry import Geometry
from tain.assets.models.data import TWO_SIDED, ModelData, Node, Surface
from tain.assets.models.polygons import triangulate, vertex_colors
from tain.assets.models.source import Source
from tain.assets.texture import Texture
from tain.core.arrays import joined_ranges
from tain.core.maths import Array, unit

_TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
    "int8": "i1", "uint8": "u1", "int16": "i2", "uint16": "u2", "int32": "i4", "uint32": "u4",
    "int64": "i8", "uint64": "u8", "float": "f4", "double": "f8", "float32": "f4", "float64": "f8",
}  # fmt: skip
_BYTE_ORDERS = {"binary_little_endian": "<", "binary_big_endian": ">", "ascii": ""}
_END_OF_HEADER = re.compile(rb"[\r\n]end_header[ \t]*(\r?)(\n?)")
_CUT_OFF = "the file is cut off: it holds less than its header declares"


@dataclass
class _Property:
    name: str
    item: np.dtype[Any]
    length: np.dtype[Any] | None  # of the number before each row's items, if it is a list


@dataclass
class _Element:
    """A table of the file. Each property's `values` lie one after another, with `lengths` of them to each row."""

    rows: int
    properties: list[_Property] = field(default_factory=list)
    values: dict[str, Array] = field(default_factory=dict)
    lengths: dict[str, Array] = field(default_factory=dict)

    def columns(self, *spellings: str) -> Array | None:
        """The first of these sets of properties that it has, side by side."""
        for names in map(str.split, spellings):
            if all(name in self.values and (self.lengths[name] == 1).all() for name in names):
                return np.stack([self.values[name] for name in names], 1, dtype=np.float64)
        return None


def read(source: Source) -> ModelData:
    """The model in a PLY file."""
    data = source.read(source.path)
    end = _END_OF_HEADER.search(data)
    if end is None:
        raise ValueError("not a PLY file, or cut off: it has no end_header")
    header = data[: end.start()].decode("utf-8-sig", "backslashreplace").splitlines()
    elements, is_text, image = _read_header(header)
    body, at = data[end.end() :], 0
    if is_text:
        body = np.array(body.split(), np.float64).tobytes()
    for element in elements.values():
        at = _read_rows(element, body, at)
    material = dict(TWO_SIDED)
    if image and (texture := source.optional_image(image)):
        material["texture"] = Texture(texture)
    geometry = _geometry(elements.get("vertex", _Element(0)), elements.get("face", _Element(0)))
    return ModelData(source, [Node(source.path.stem, surfaces=(Surface(geometry, material),))])


def _read_header(lines: list[str]) -> tuple[dict[str, _Element], bool, str]:
    """The empty tables, whether their numbers are text, and the name of the texture."""
    elements: dict[str, _Element] = {}
    element, order, image = _Element(0), "", ""

    def stored(name: str) -> np.dtype[Any]:
        return np.dtype(order + _TYPES[name] if order else np.float64)  # text is turned into doubles first

    for number, line in enumerate(lines, 1):
        try:
            match line.split():
                case ["format", name, *_]:
                    order = _BYTE_ORDERS[name]
                case ["element", name, rows] if rows.isdecimal() and name not in elements:
                    element = elements[name] = _Element(int(rows))
                case ["property", "list", length, item, name]:
                    element.properties.append(_Property(name, stored(item), stored(length)))
                case ["property", item, name]:
                    element.properties.append(_Property(name, stored(item), None))
                case ["comment", "TextureFile", _, *_]:
                    image = image or line.split(maxsplit=2)[2].strip()
                case ["element" | "property", *_]:
                    raise KeyError
        except KeyError:
            raise ValueError(f"line {number} of the header cannot be understood: {line[:80]!r}") from None
    return elements, not order, image


def _read_rows(element: _Element, body: bytes, start: int) -> int:
    """Fill in a table from `start`. Returns where it ends."""
    properties, rows = element.properties, element.rows
    if not rows or not properties:
        return start
    if rows * len(properties) > len(body) - start:
        raise ValueError(_CUT_OFF)
    # Nearly always every row is as long as the first, and then they need not be walked one by one.
    offsets, lengths, end = _walk(properties, 1, body, start)
    offsets, lengths = offsets + (end - start) * np.arange(rows), lengths.repeat(rows, 1)
    end = start + (end - start) * rows
    lists = [(each.length, at, n) for each, at, n in zip(properties, offsets, lengths, strict=True) if each.length]
    if end > len(body) or any((_numbers(body, kind)[at - kind.itemsize] != n).any() for kind, at, n in lists):
        offsets, lengths, end = _walk(properties, rows, body, start)
    for each, firsts, counts in zip(properties, offsets, lengths, strict=True):
        within = joined_ranges(0, counts)
        element.values[each.name] = _numbers(body, each.item)[firsts.repeat(counts) + within * each.item.itemsize]
        element.lengths[each.name] = counts
    return end


def _walk(properties: list[_Property], rows: int, body: bytes, at: int) -> tuple[Array, Array, int]:
    """Where each property's items start in each row, how many there are, and where the last row ends."""
    layout = [(each.item.itemsize, None if each.length is None else _numbers(body, each.length)) for each in properties]
    offsets, lengths = [], []
    for _ in range(rows):
        for size, counts in layout:
            length = 1
            if counts is not None:
                if at >= len(counts) or not 0 <= (length := counts.item(at)) <= len(body):
                    raise ValueError(_CUT_OFF)
                at += counts.itemsize
            offsets.append(at)
            lengths.append(int(length))
            at += size * int(length)
        if at > len(body):
            raise ValueError(_CUT_OFF)
    return np.reshape(offsets, (rows, -1)).T, np.reshape(lengths, (rows, -1)).T, at


def _numbers(body: bytes, kind: np.dtype[Any]) -> Array:
    """The number that starts at each byte."""
    return np.ndarray(max(len(body) - kind.itemsize + 1, 0), kind, body, strides=(1,))


def _geometry(vertices: _Element, faces: _Element) -> Geometry:
    points = vertices.columns("x y z")
    name = "vertex_index" if "vertex_index" in faces.values else "vertex_indices"
    if points is None or name not in faces.values or faces.lengths[name].max() < 3:
        raise ValueError("it holds no faces; a cloud of points has to be made into a mesh first")
    indices, sizes = faces.values[name], faces.lengths[name]
    valid = (indices >= 0) & (indices < len(points)) & (indices % 1 == 0)
    if not valid.all():
        raise ValueError(f"a face uses vertex {indices[valid.argmin()]:g}, but they run from 0 to {len(points) - 1}")
    indices = indices.astype(int)
    triangles = triangulate(points[indices], sizes)
    colors = ("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b")
    of_vertices = {
        "vertices": points,
        "normals": vertices.columns("nx ny nz"),
        "uvs": vertices.columns("s t", "u v", "texture_u texture_v"),
        "colors": vertices.columns(*colors),
    }
    of_corners = {}
    if "texcoord" in faces.values and (faces.lengths["texcoord"] == 2 * sizes).all():
        of_corners["uvs"] = faces.values["texcoord"].reshape(-1, 2)
    if of_vertices["colors"] is None and (of_faces := faces.columns(*colors)) is not None:
        of_corners["colors"] = of_faces.repeat(sizes, 0)
    if not of_corners:  # then corners can share vertices
        used = np.zeros(len(points), bool)
        used[indices] = True
        indices, triangles = np.flatnonzero(used), (used.cumsum() - 1)[indices[triangles]]
    arrays: dict[str, Any] = {key: rows[indices] for key, rows in of_vertices.items() if rows is not None} | of_corners
    if "normals" in arrays and np.abs(normals := unit(np.nan_to_num(arrays.pop("normals")))).any():
        arrays["normals"] = normals
    if "uvs" in arrays:
        arrays["uvs"] = arrays["uvs"] * (1, -1) + (0, 1)
    if "colors" in arrays:
        arrays["colors"] = vertex_colors(arrays["colors"])
    return Geometry.of(triangles=triangles, **arrays)
