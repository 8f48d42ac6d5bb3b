"""glTF's Draco and meshopt compression. Each library is imported when a file first needs it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tain.core.maths import Array

MESHOPT = ("KHR_meshopt_compression", "EXT_meshopt_compression")


@dataclass
class Draco:
    """Where a primitive's packed mesh is, and the number that each attribute has in there."""

    bufferView: int | None = None
    attributes: dict[str, int] = field(default_factory=dict)


@dataclass
class Meshopt:
    """Where a buffer view's packed bytes are, and what they unpack to."""

    buffer: int | None = None
    byteOffset: int = 0
    byteLength: int = 0
    byteStride: int = 0
    count: int = 0
    mode: str = ""
    filter: str = "NONE"


def unpack_draco(packed: memoryview, wanted: Mapping[int, int], what: str) -> tuple[Array, dict[int, Array]]:
    """A mesh's corners, and the rows of each accessor that `wanted` gives an attribute's number for."""
    import DracoPy

    try:
        mesh = DracoPy.decode(bytes(packed))
        found = {attribute["unique_id"]: attribute["data"] for attribute in mesh.attributes}
        corners = np.asarray(mesh.faces, np.uint32).ravel()
        rows = {number: np.asarray(found[key]).reshape(len(mesh.points), -1) for number, key in wanted.items()}
    except Exception as error:  # it raises errors of many kinds
        raise ValueError(f"the Draco mesh in {what} is damaged or cut off ({error!r})") from None
    if corners.max(initial=0) >= len(mesh.points):
        raise ValueError(f"the Draco mesh in {what} is damaged: it uses vertices that it does not have")
    return corners, rows


def unpack_meshopt(packed: memoryview, packing: Meshopt, what: str) -> memoryview:
    """The plain bytes of a buffer view."""
    import meshopt

    count, stride, mode, method = packing.count, packing.byteStride, packing.mode, packing.filter
    # The library trusts its caller with these.
    strides = {"OCTAHEDRAL": (4, 8), "QUATERNION": (8,), "COLOR": (4, 8)}.get(method, (stride,))
    if count < 1 or stride not in strides or (mode == "TRIANGLES" and count % 3):
        raise ValueError(f"{what} cannot be {count} meshopt {mode:.20} of {stride} bytes, with the filter {method:.20}")
    try:
        rows = meshopt.decode_gltf_buffer(packed, count, stride, mode, method)
    except (ValueError, RuntimeError, TypeError) as error:
        raise ValueError(f"the meshopt data in {what} is damaged or cut off ({error})") from None
    return memoryview(rows.tobytes())
