"""A glTF file's JSON as checked objects, and its buffers as arrays."""

from __future__ import annotations

import base64
import json
import math
import os
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
import pygltflib

from tain.assets.models.gltf_compression import MESHOPT, Draco, Meshopt, unpack_draco, unpack_meshopt
from tain.assets.models.source import Source
from tain.core.limits import MODEL_EXPANSION, MODEL_MORPHS, MODEL_PARTS
from tain.core.maths import Array

T = TypeVar("T")

_SUPPORTED = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
}
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_EXPECTED = {int: "a whole number", float: "a finite number", str: "text", bool: "true or false", list: "a list"}
_SMALLEST_ALLOWANCE = 2**18  # bytes that even a smaller file is credited with
_PADDING = 3  # bytes that some exporters count and do not write
_BEST_PACKING = 64  # the most bytes that one compressed byte is credited with


@dataclass
class _Node(pygltflib.Node):  # type: ignore[misc]
    weights: list[float] | None = None


@dataclass
class _Mesh(pygltflib.Mesh):  # type: ignore[misc]
    extras: Any = None  # where exporters put the names of morph targets


_STAND_INS: dict[Any, Any] = {pygltflib.Attributes: dict[str, int], pygltflib.Node: _Node, pygltflib.Mesh: _Mesh}


def decode(kind: type[T], value: Any, where: str) -> T:
    """JSON as one of pygltflib's dataclasses, or ours, with every value checked against its declared type.

    pygltflib's own decoder checks nothing, and takes seconds over the thousands of channels of a game character.
    """
    return cast("T", _decoder(cast("Any", kind))(value, where))


@cache
def _decoder(kind: Any) -> Callable[[Any, str], Any]:
    kind = _STAND_INS.get(kind, kind)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Union or type(None) in arguments:
        return _decoder(arguments[0])
    if kind is Any:
        return lambda value, where: value
    if origin is list:
        item = _decoder(arguments[0])
        return lambda value, where: [item(each, f"{where}[{n}]") for n, each in enumerate(_of(list, value, where))]
    if origin is dict:
        item = _decoder(arguments[1])
        return lambda value, where: {key: item(each, f"{where}.{key}") for key, each in _of(dict, value, where).items()}
    if not is_dataclass(kind):
        return lambda value, where: _of(kind, value, where)
    fields = {name: _decoder(Any if name == "extras" else hint) for name, hint in get_type_hints(kind).items()}

    def decode_object(value: Any, where: str) -> Any:
        given = ((key, each) for key, each in _of(dict, value, where).items() if key in fields and each is not None)
        return kind(**{key: fields[key](each, f"{where}.{key}") for key, each in given})  # type: ignore[operator]

    return decode_object


def _of(kind: type, value: Any, where: str) -> Any:
    if kind in (int, float):
        if type(value) in (int, float) and abs(value) < 3.5e38 and (kind is float or value == int(value)):
            return kind(value)
    elif type(value) is kind:
        return value
    raise ValueError(
        f"{where.lstrip('.') or 'the file'} should be {_EXPECTED.get(kind, 'an object')}, not {value!r:.40}"
    )


def extension(owner: Any, name: str, kind: type[T]) -> T:
    """An object's extension, at its defaults if it is absent."""
    return decode(kind, owner.extensions.get(name, {}), name)


def pick(items: Sequence[T], number: int | None, what: str) -> T:
    """An item that the file refers to by its number."""
    if number is None or not 0 <= number < len(items):
        raise ValueError(f"it refers to {what} {number}, but has {len(items)} of those, counted from 0")
    return items[number]


def sized(numbers: Sequence[float] | None, default: Sequence[float], what: str) -> tuple[float, ...]:
    """A list that must be as long as its default."""
    if numbers and len(numbers) != len(default):
        raise ValueError(f"{what} should be {len(default)} numbers, not {len(numbers)}")
    return tuple(map(float, numbers or default))


class Document:
    """`root` is pygltflib's `GLTF2`. Its buffers are read when they are first needed."""

    def __init__(self, source: Source) -> None:
        self.source = source
        text, self._blob = _chunks(source.read(source.path))
        try:
            tree = _of(dict, json.loads(text), "")
        except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
            raise ValueError(f"not a glTF file, or cut off ({error}); export it again") from None
        version = decode(pygltflib.Asset, tree.get("asset", {}), "asset").version
        if not version.startswith("2"):
            raise ValueError(f"it is glTF {version}; export it as glTF 2")
        MODEL_PARTS.check(len(_of(list, tree.get("nodes") or [], "nodes")))
        self.root = decode(pygltflib.GLTF2, tree, "")
        if lacking := sorted(set(self.root.extensionsRequired) - _SUPPORTED):
            raise ValueError(f"it requires {' and '.join(lacking)}, which tain lacks; export it again without that")
        self._files: dict[str | Path, bytes] = {}
        self._views: dict[int | None, memoryview] = {}  # those that were compressed
        self._accessors: dict[int | None, Array] = {}  # likewise
        self._spent = self._credit = self._morphed = 0

    def spend(self, numbers: int) -> None:
        """Count work before doing it. Accessors may overlap or be all zeros, so their sizes alone bound nothing."""
        self._spent += numbers
        MODEL_EXPANSION.check(math.ceil(self._spent / max(self.source.size + self._credit, _SMALLEST_ALLOWANCE)))

    def spend_on_morphs(self, numbers: int) -> None:
        """Count morph targets apart, since a sparse one rightly holds far more numbers than it has bytes."""
        self._morphed += numbers
        MODEL_MORPHS.check(self._morphed)

    def fetch(self, uri: str) -> bytes:
        """The bytes of a data URI or a side file."""
        if uri not in self._files:
            if uri.startswith("data:"):
                kind, _, data = uri.partition(",")
                self._files[uri] = base64.b64decode(data + "==") if kind.endswith(";base64") else unquote_to_bytes(data)
            elif uri.lower().startswith(("http:", "https:", "ftp:")):
                raise ValueError(f"it needs {uri:.200}, and models never use the network; export it as one .glb")
            else:
                file = self.source.find(unquote(uri))
                if (real := Path(os.path.realpath(file))) not in self._files:  # one file can be named in many ways
                    self._files[real] = self.source.read(file)
                self._files[uri] = self._files[real]
        return self._files[uri]

    def view(self, number: int | None) -> memoryview:
        """The bytes of a buffer view, unpacked if they are compressed."""
        view, what = pick(self.root.bufferViews, number, "buffer view"), f"buffer view {number}"
        packing = next((extension(view, name, Meshopt) for name in MESHOPT if name in view.extensions), None)
        if packing is None:
            return self._slice(view, what)
        if number not in self._views:
            packed = self._slice(packing, what)
            self._credit_packed(packed, packing.count * packing.byteStride)
            self._views[number] = unpack_meshopt(packed, packing, what)
        return self._views[number]

    def unpack(self, primitive: Any) -> None:
        """Have the accessors of a primitive that Draco has compressed give its numbers."""
        packing = extension(primitive, "KHR_draco_mesh_compression", Draco)
        if packing.bufferView is None:
            return
        what, packed = f"buffer view {packing.bufferView}", self.view(packing.bufferView)
        wanted = {
            primitive.attributes[name]: key for name, key in packing.attributes.items() if name in primitive.attributes
        }
        self._credit_packed(packed, 12 * sum(map(self.count, wanted)))
        corners, attributes = unpack_draco(packed, wanted, what)
        if primitive.indices is None:  # then each triangle has vertices of its own
            attributes = {number: rows[corners] for number, rows in attributes.items()}
        else:
            attributes[primitive.indices] = corners[:, None]
        for number, rows in attributes.items():
            accessor = pick(self.root.accessors, number, "accessor")
            if rows.shape[1] != _WIDTHS.get(accessor.type):
                raise ValueError(f"accessor {number} is a {accessor.type}, but {what} has rows of {rows.shape[1]}")
            accessor.count, self._accessors[number] = len(rows), rows  # Draco may split or merge vertices

    def _credit_packed(self, packed: memoryview, size: int) -> None:
        """Count the work of unpacking so many bytes, and let them stand for the file's own as far as is likely."""
        most = _BEST_PACKING * self.source.size
        self._credit = min(self._credit + min(max(size, 0), _BEST_PACKING * len(packed)), most)
        self.spend(max(size, len(packed)))

    def _slice(self, place: Any, what: str) -> memoryview:
        buffer = pick(self.root.buffers, place.buffer, "buffer")
        data = self._blob if buffer.uri is None else memoryview(self.fetch(buffer.uri))
        name = "its buffer" if buffer.uri is None or buffer.uri.startswith("data:") else buffer.uri
        start, length = place.byteOffset, place.byteLength or 0
        if min(start, length) < 0 or start + length > len(data):
            raise ValueError(f"{what} runs past the end of {name}, which may be cut off")
        if len(data) + _PADDING < (buffer.byteLength or 0):
            raise ValueError(f"{name} is cut off, at {len(data):,} of {buffer.byteLength:,} bytes; export it again")
        return data[start : start + length]

    def rows(self, number: int | None, *widths: int, only: Array | None = None, morph: bool = False) -> Array:
        """An accessor's rows, or `only` some of them, as floats or whole numbers. They are one of `widths` wide."""
        accessor = pick(self.root.accessors, number, "accessor")
        width, count, what = _WIDTHS.get(accessor.type, 0), self.count(number), f"accessor {number}"
        if width not in widths:
            raise ValueError(f"{what} is a {accessor.type}, where rows of {widths[0]} numbers are needed")
        if only is not None and len(only) and only[-1] >= count:
            raise ValueError(f"index {only[-1]} is past the end of {what}, which has {count} rows")
        spend = self.spend_on_morphs if morph else self.spend
        if morph or accessor.sparse or accessor.bufferView is None:
            spend(count * width)
        if number in self._accessors:
            rows = self._accessors[number]
        elif accessor.bufferView is None:
            rows = np.zeros((count, width), _component(accessor, what))
        else:
            rows = self._strided(accessor, _component(accessor, what), count, width, what)
        if sparse := accessor.sparse:
            if sparse.indices is None or sparse.values is None or not 0 <= (sparse.count or 0) <= count:
                raise ValueError(f"the sparse values of {what} are incomplete")
            changed = self._strided(sparse.indices, _component(sparse.indices, what), sparse.count or 0, 1, what)[:, 0]
            if changed.dtype.kind != "u" or changed.max(initial=0) >= count:
                raise ValueError(f"a sparse index is past the end of {what}, which has {count} rows")
            rows = rows.copy()
            rows[changed] = self._strided(sparse.values, rows.dtype, len(changed), width, what)
        if not morph:
            spend((count if only is None else len(only)) * width)
        rows = rows if only is None else rows[only]
        if accessor.normalized and rows.dtype.kind != "f":
            return np.asarray(np.maximum(rows / np.iinfo(rows.dtype).max, -1))
        return rows

    def finite_rows(self, number: int | None, *widths: int) -> Array:
        """`rows` as floats, none of which may be NaN or infinite."""
        rows = self.rows(number, *widths).astype(np.float64)
        if not np.isfinite(rows).all():
            raise ValueError(f"accessor {number} has numbers that are NaN or infinite")
        return rows

    def count(self, number: int | None) -> int:
        """How many rows an accessor declares."""
        count: int | None = pick(self.root.accessors, number, "accessor").count
        if count is None or count < 0:
            raise ValueError(f"accessor {number} needs a count of 0 or more")
        return count

    def _strided(self, place: Any, kind: np.dtype[Any], count: int, width: int, what: str) -> Array:
        data, size = self.view(place.bufferView), kind.itemsize * width
        stride = self.root.bufferViews[place.bufferView].byteStride or size
        if not count:
            return np.zeros((0, width), kind)
        if (
            place.byteOffset < 0
            or not size <= stride <= 252
            or place.byteOffset + stride * (count - 1) + size > len(data)
        ):
            raise ValueError(f"{what}, of {count:,} rows, does not fit in buffer view {place.bufferView}")
        return np.ndarray((count, width), kind, data, place.byteOffset, (stride, kind.itemsize))


def _component(accessor: Any, what: str) -> np.dtype[Any]:
    if accessor.componentType not in _COMPONENTS:
        raise ValueError(f"{what} has the unknown componentType {accessor.componentType}")
    return np.dtype(_COMPONENTS[accessor.componentType])


def _chunks(data: bytes) -> tuple[bytes, memoryview]:
    """The JSON of a file, and the binary chunk if it is a GLB."""
    if not data.startswith(b"glTF"):
        return data, memoryview(b"")
    version, length = struct.unpack_from("<II", data, 4) if len(data) >= 12 else (2, 12)
    if version != 2:
        raise ValueError(f"it is glTF {version}; export it as glTF 2")
    if length > len(data):
        raise ValueError(f"the file is cut off, at {len(data):,} of {length:,} bytes; copy or export it again")
    chunks: dict[bytes, memoryview] = {}
    at = 12
    while at + 8 <= length:
        size, kind = struct.unpack_from("<I4s", data, at)
        if at + 8 + size > len(data) + _PADDING:
            raise ValueError(f"the file is cut off, at {len(data):,} of {at + 8 + size:,} bytes; export it again")
        chunks.setdefault(kind, memoryview(data)[at + 8 : at + 8 + size])
        at += 8 + size
    return bytes(chunks.get(b"JSON", b"")).rstrip(b"\0"), chunks.get(b"BIN\0", memoryview(b""))
