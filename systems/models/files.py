"""Tells when a file that a world's models come from has been read again."""

from __future__ import annotations

from typing import Any

import numpy as np

from tain.assets.cache import Asset
from tain.components.model import Model
from tain.core.world import World


class ModelFiles:
    """The distinct files of a world's models."""

    def __init__(self, world: World) -> None:
        self._handles = b""
        self._assets: list[Asset[Any]] = []

    def revisions(self, world: World) -> list[tuple[int, int]]:
        """A value that differs whenever one of them has changed, come or gone."""
        table = world.table(Model)
        rows = np.flatnonzero(table.present)
        handles = table.numbers[Model.path.column, rows]
        if handles.tobytes() != self._handles:
            firsts = rows[np.unique(handles, return_index=True)[1]]
            self._handles, self._assets = handles.tobytes(), table.objects[Model.path.object_column, firsts].tolist()
        return [(asset.handle, asset.revision) for asset in self._assets]
