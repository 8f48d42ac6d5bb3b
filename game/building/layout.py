"""Where a game's files lie in a build."""

from __future__ import annotations

import os
import posixpath
import shutil
from pathlib import Path

from tain.building.contents import Contents, is_shipped
from tain.building.errors import BuildError
from tain.built.manifest import FILES, IN_TAIN, Manifest, digest
from tain.scripts.modules import SHIPPED

# A project lies at the same depth in every build, so that what a player's game has written stays beside it when a
# later build reaches further up for a file.
_ABOVE = "_/_"
_PROJECT = "project"


def place_of(path: Path, contents: Contents) -> str:
    """A file's or a folder's path in the build."""
    if is_shipped(path):
        return IN_TAIN + path.relative_to(SHIPPED).as_posix() if path.suffix else "."
    root = contents.project.folder
    name = root.name if (root / "__init__.py").exists() else _PROJECT  # a package may be imported by its name
    is_near = path.drive == root.drive
    place = posixpath.normpath(f"{_ABOVE}/{name}/{Path(os.path.relpath(path, root)).as_posix()}") if is_near else ".."
    if place.startswith(".."):
        raise BuildError(f"{path} lies more than three folders above the game's. Move it nearer")
    return place


def import_folders(contents: Contents) -> list[Path]:
    """Those that may be on `sys.path` when the game is run from its source."""
    return list(dict.fromkeys([contents.working_folder, contents.home]))


def write_game(contents: Contents, name: str, version: str | None, bundle: Path) -> None:
    """Put a game's files and its manifest in a program's own folder."""
    digests = {}
    for path in contents.own_files:
        copy = bundle / FILES / (place := place_of(path, contents))
        copy.parent.mkdir(parents=True, exist_ok=True)
        digests[place] = digest(shutil.copyfile(path, copy))
    level, working_folder = (place_of(path, contents) for path in (contents.level, contents.working_folder))
    folders = sorted({working_folder, *(place_of(folder, contents) for folder in contents.files.folders)})
    for folder in folders:
        (bundle / FILES / folder).mkdir(parents=True, exist_ok=True)
    importable = [place_of(folder, contents) for folder in import_folders(contents)]
    source = contents.project.name_of(contents.level)
    Manifest(name, version, level, source, working_folder, importable, folders, digests).write(bundle)
