"""Meshes, textures, sounds and the like in a file: by path where they came from one, and otherwise by content."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tain.assets.cache import Asset, Shared, fingerprint, frozen
from tain.assets.geometry import Geometry
from tain.assets.images import Image, from_array, image_asset
from tain.assets.models import model_asset
from tain.assets.shader import Shader
from tain.assets.sounds import Audio, sound_clip
from tain.assets.text import font_asset
from tain.assets.texture import Cubemap, Texture
from tain.core.errors import AssetError
from tain.saving.document import SaveError, typed

_OPENERS: dict[str, Callable[[Path], Any]] = {
    "Image": image_asset,
    "Audio": sound_clip,
    "ModelData": model_asset,
    "bytes": font_asset,
    "str": lambda path: Shader(path).source,
    "ndarray": lambda path: Cubemap(path).capture,
}
_FILE_KINDS = dict(zip(_OPENERS, ("image", "sound", "model", "font", "shader", "capture"), strict=True))
_GEOMETRY = (
    "vertices",
    "triangles",
    "normals",
    "uvs",
    "second_uvs",
    "colors",
    "joints",
    "weights",
    "more_uvs",
    "tangents",
)
_TEXTURE = ("image", "repeat", "offset", "rotation", "wrap", "smooth", "uv_set")


def take_apart(shared: Shared, folder: Path) -> tuple[str, dict[str, Any]]:
    """The kind of a shared value, and the plainer values that it can be made from again."""
    if isinstance(shared, Geometry):
        morphs = {"morphs": dict(shared.morphs), "morph_weights": shared.morph_weights} if shared.morphs else {}
        return "geometry", {name: getattr(shared, name) for name in _GEOMETRY} | morphs
    if isinstance(shared, Texture):
        return "texture", {name: getattr(shared, name) for name in _TEXTURE}
    if isinstance(shared, Cubemap):
        return "cubemap", {"images": shared.images, "capture": shared.capture}
    if isinstance(shared, Shader):
        return "shader", {"source": shared.source, "parameters": dict(shared.parameters)}
    if isinstance(shared, Asset):
        value = shared.value
        if shared.path is not None and type(value).__name__ in _FILE_KINDS:
            near = shared.path.drive == folder.drive
            path = Path(os.path.relpath(shared.path, folder)) if near else shared.path
            return "file", {"holds": _FILE_KINDS[type(value).__name__], "path": path.as_posix()}
        if isinstance(value, Image):
            return "image", {"pixels": value.pixels}
        if isinstance(value, Audio):
            return "sound", {"samples": value.samples, "rate": value.rate}
        if isinstance(value, np.ndarray):
            return "array", {"array": value}
    raise SaveError(f"holds {shared!r}, which a save cannot hold")


def put_together(kind: str, parts: dict[str, Any], folder: Path) -> Any:
    """The shared value that `take_apart` was given. Each goes through its own checks."""
    if kind == "geometry":
        return Geometry.of(**parts)
    if kind == "texture":
        return Texture(typed(parts.pop("image"), Asset), **parts)
    if kind == "cubemap":
        return _cubemap([typed(image, Asset) for image in parts["images"]], parts["capture"])
    if kind == "shader":
        return Shader(typed(parts["source"], Asset), **parts["parameters"])
    if kind == "file":
        opener = dict(zip(_FILE_KINDS.values(), _OPENERS.values(), strict=True))[parts["holds"]]
        return opener(_local_file(parts["path"], folder))
    if kind == "image":
        pixels = typed(parts["pixels"], np.ndarray)
        image = from_array(pixels)
        return Asset.holding(fingerprint(pixels), Image(frozen(pixels)) if pixels.dtype == np.float32 else image)
    if kind == "sound":
        return sound_clip(typed(parts["samples"], np.ndarray), parts["rate"])
    if kind == "array":
        return Asset.holding(fingerprint(typed(parts["array"], np.ndarray)), frozen(parts["array"]))
    raise ValueError(f"no shared value is a {kind!r}")


def _local_file(relative: str, folder: Path) -> Path:
    """The ordinary file that a save names. A network share, a device or a pipe is refused."""
    if typed(relative, str).replace("\\", "/").startswith("//"):
        raise SaveError(f"it names {relative!r}, which is on a network")
    path = Path(os.path.normpath(folder / relative))
    if not os.path.isfile(path):
        raise AssetError(f"the file {path}")
    return path


def _cubemap(images: list[Any], capture: Any) -> Cubemap:
    if capture is not None:
        return Cubemap(typed(capture, Asset).path or capture.value)
    return Cubemap(images[0] if len(images) == 1 else images)
