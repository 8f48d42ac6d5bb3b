"""What a built game knows of itself."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from tain.core.errors import AssetError
from tain.saving.declared_types import fits
from tain.scripts.modules import SHIPPED

IN_TAIN = "tain:"
"""Starts the path of a level that comes with the engine."""
MANIFEST, FILES, ICON = "game.json", "game-files", "game-icon.png"  # their names in the program's own folder


class Manifest(NamedTuple):
    """Paths have forward slashes, and start from the folder of the game's files.

    Attributes:
        level: The first level's path.
        source: What its author calls that level.
        working_folder: What `open` takes a relative path from.
        import_folders: Where `importlib` finds the game's own modules.
        folders: Those to make even if no file lies in them.
        files: The digest of each.
    """

    name: str
    version: str | None
    level: str
    source: str
    working_folder: str
    import_folders: list[str]
    folders: list[str]
    files: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        """The one in a program's own folder. Raises `AssetError`."""
        try:
            manifest = cls(**json.loads((folder / MANIFEST).read_bytes()))
            if not fits(manifest, cls):
                raise TypeError("a value is of the wrong type")
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise AssetError(f"{folder / MANIFEST} is missing or damaged ({error}); install the game again") from None
        return manifest

    def write(self, folder: Path) -> None:
        """Put it in a program's own folder."""
        (folder / MANIFEST).write_text(json.dumps(self._asdict(), indent=1), encoding="ascii")


def level_at(place: str, files: Path) -> Path:
    """A level's file, from its path in a build."""
    return SHIPPED / place.removeprefix(IN_TAIN) if place.startswith(IN_TAIN) else files / place


def digest(path: Path) -> str:
    """What tells one version of a file from another."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "blake2s").hexdigest()
