"""The folder that a build goes into. Only what an earlier build made is replaced, once the new one is whole."""

from __future__ import annotations

import json
import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tain.assets.output import check_writable, replacing
from tain.building.errors import BuildError

MARK = ".tain-build"
"""The file that lists what a build has put in its folder."""
_WORK = ".tain-building"
_ZIP_COMMENT = b"Made by tain build"
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")  # which a file manager leaves in a folder that it has shown


def is_a_build(folder: Path) -> bool:
    """Whether `tain build` has made a folder, or is making it."""
    return (folder / MARK).is_file() or (folder / _WORK).is_dir()


def check_output(folder: Path) -> None:
    """Raise unless a folder is new, empty or an earlier build."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise BuildError(f"{folder} is not a folder, and is left as it is. Give a new folder's name")
    if folder.is_dir() and not _made(folder) and any(each.name not in (_WORK, *_LITTER) for each in folder.iterdir()):
        raise BuildError(f"{folder} has files that tain build did not make, and is left as it is. Give a new folder")


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A path at which to make a folder. If the block ends well, what that holds takes the earlier build's place."""
    work, is_new = folder / _WORK, not folder.exists()
    shutil.rmtree(work, ignore_errors=True)  # left by a build that was killed
    work.mkdir(parents=True)
    try:
        yield work / "new"
        _swap(work / "new", folder, work / "old")
    finally:
        shutil.rmtree(work, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _swap(draft: Path, folder: Path, attic: Path) -> None:
    earlier, names = _made(folder), sorted(each.name for each in draft.iterdir())
    if in_the_way := [name for name in names if name not in earlier and os.path.lexists(folder / name)]:
        raise BuildError(f"{folder / in_the_way[0]} was not made by tain build, and is left as it is. Move it away")
    (draft / MARK).write_text(json.dumps(names), encoding="ascii")
    attic.mkdir()
    moves = [(folder / name, attic / name) for name in (*earlier, MARK) if os.path.lexists(folder / name)]
    with ExitStack() as undoing:
        for source, target in moves + [(draft / name, folder / name) for name in (MARK, *names)]:
            try:
                source.rename(target)
            except PermissionError:
                raise BuildError(f"cannot replace {folder / source.name}. Close the game, if it is running") from None
            undoing.callback(target.rename, source)
        undoing.pop_all()


def _made(folder: Path) -> list[str]:
    try:
        listed = json.loads((folder / MARK).read_bytes())
        return [name for name in os.listdir(folder) if name in list(listed)]
    except (OSError, ValueError, TypeError):
        return []


def archive_of(folder: Path) -> Path:
    """Where `--zip` writes. Raises if some other file is there."""
    archive = folder.with_name(f"{folder.name}.zip")
    if os.path.lexists(archive):
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(archive) as earlier:
            if earlier.comment == _ZIP_COMMENT:
                check_writable(archive)
                return archive
        raise BuildError(f"{archive} was not made by tain build, and is left as it is. Move it, or give another folder")
    return archive


def write_archive(folder: Path, name: str, archive: Path) -> None:
    """Pack what the build in a folder made, under one folder of this name."""
    with (
        replacing(archive) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed,
    ):
        packed.comment = _ZIP_COMMENT
        for top in sorted(_made(folder)):
            for path in (folder / top, *sorted((folder / top).rglob("*"))):
                inside = f"{name}/{path.relative_to(folder).as_posix()}"
                if path.is_symlink():  # a Mac's frameworks are made of them
                    link = zipfile.ZipInfo(inside)
                    link.external_attr = path.lstat().st_mode << 16
                    packed.writestr(link, os.readlink(path))
                else:
                    packed.write(path, inside)
