"""Model files as immutable values. Each format's reader is imported when a file first needs it."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

import numpy as np

from tain.assets.cache import Asset
from tain.assets.models.data import ModelData
from tain.assets.models.source import Source
from tain.core.errors import AssetError, LimitError
from tain.core.folders import PathLike

_READERS = {".glb": "gltf", ".gltf": "gltf", ".obj": "obj", ".ply": "ply", ".stl": "stl"}
MODEL_SUFFIXES = tuple(_READERS)


def load_model(path: PathLike) -> ModelData:
    """Read a glTF, GLB, OBJ, STL or PLY file, to learn its size, parts and clips. `Model` puts one in a world.

    A file is read once, and again only when it has changed. Raises `AssetError` or `LimitError`, naming the path.
    """
    return model_asset(path).value


def model_asset(path: PathLike | Asset[ModelData]) -> Asset[ModelData]:
    """The shared, up-to-date model for a path."""
    if isinstance(path, Asset):
        return path
    asset = Asset.open(path, read_model)
    if asset.value.source.changed():
        asset.refresh(force=True)
    return asset


def read_model(path: Path) -> ModelData:
    """Decode a model file and its side files."""
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise AssetError(f"{path}: a model's name ends in one of {', '.join(MODEL_SUFFIXES)}; export it as .glb")
    try:
        with np.errstate(all="ignore"):  # numbers that are not finite are refused by name
            model: ModelData = import_module(f"{__name__}.{reader}").read(Source(path))
    except LimitError as error:
        raise LimitError(f"{path}: {error}") from None
    except ValueError as error:
        raise AssetError(f"{path}: {error}") from None
    return model
