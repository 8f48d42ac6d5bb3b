"""STL, binary and text. Its normals are often wrong and say nothing that the corners do not, so they go unread."""

import re

import numpy as np

from tain.assets.geometry import Geometry
from tain.assets.models.data import TWO_SIDED, ModelData, Node, Surface
from tain.assets.models.source import Source
from tain.core.maths import Array

_HEADER = 84  # bytes; the last four count the facets
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_ANOTHER_SOLID = re.compile(rb"[\r\n][ \t]*(solid|facet)\b")
_VERTEX = re.compile(rb"[\r\n][ \t]*vertex[ \t]([^\r\n]*)")


def read(source: Source) -> ModelData:
    """The model in an STL file."""
    data = source.read(source.path)
    # A binary file may start with "solid" too, but its count of facets always has a zero byte.
    corners = _binary_corners(data) if 0 in data[:_HEADER] else _text_corners(data.lower())
    if not corners.size:
        raise ValueError("it holds no triangles")
    geometry = Geometry.of(corners, np.arange(corners.size // 3))
    return ModelData(source, [Node(source.path.stem, surfaces=(Surface(geometry, TWO_SIDED),))])


def _binary_corners(data: bytes) -> Array:
    declared = int.from_bytes(data[_HEADER - 4 : _HEADER], "little")
    present = (len(data) - _HEADER) // _FACET.itemsize
    if present < declared or (not declared and (len(data) - _HEADER) % _FACET.itemsize):
        raise ValueError(f"the file is cut off or is no STL: it declares {declared:,} triangles and holds fewer")
    return np.frombuffer(data, _FACET, declared or present, _HEADER)["corners"]


def _text_corners(text: bytes) -> Array:
    corners = []
    for vertex in _VERTEX.finditer(text):
        try:
            x, y, z = map(float, vertex[1].split())
        except ValueError:
            line = len(text[: vertex.end()].splitlines())
            raise ValueError(f"line {line}: expected a vertex's three numbers, such as 1.5 0 -2") from None
        corners.append((x, y, z))
    last_end = text.rfind(b"endsolid")
    unfinished = last_end < text.rfind(b"endloop") or _ANOTHER_SOLID.search(text, max(last_end, 0) + 1)
    if len(corners) != 3 * text.count(b"endloop") or unfinished:
        raise ValueError("the file is cut off, or has a facet without three vertices")
    return np.array(corners)
