"""Writing pictures and other files so that each is always whole: the old one or the new one."""

from __future__ import annotations

import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tain.core.maths import Array

PICTURE_OPTIONS: dict[str, dict[str, object]] = {
    ".png": {"format": "PNG"},
    ".jpg": {"format": "JPEG", "quality": 92},
    ".jpeg": {"format": "JPEG", "quality": 92},
    ".webp": {"format": "WEBP", "quality": 92},
    ".bmp": {"format": "BMP"},
    ".tif": {"format": "TIFF"},
    ".tiff": {"format": "TIFF"},
    ".gif": {"format": "GIF"},
}
# Seconds before each try. Windows replaces no file that is open, and watchers and virus scanners open one for a moment.
_PAUSES = (0, 0.005, 0.02, 0.08, 0.3)


def check_writable(path: Path) -> None:
    """Raise `OSError` now if a file could not be written here later."""
    _new_draft(path).unlink()


@contextmanager
def replacing(path: Path, last_check: Callable[[], object] = lambda: None) -> Iterator[Path]:
    """A new file to write, which takes the place of `path` only if the block and then `last_check` end well."""
    draft = _new_draft(path)
    try:
        with draft.open("rb") as claim:
            with suppress(OSError):  # a disk that has no locks
                _lock(claim)
            _clear_drafts(draft)
            yield draft
        _take_place(draft, path, last_check)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, last_check: Callable[[], object] = lambda: None) -> None:
    """Write a file whole or not at all."""
    with replacing(path, last_check) as draft, draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file


def _lock(file: BinaryIO) -> None:
    """Mark a draft as being written, until it is closed. On Windows, having it open is enough to keep it."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _clear_drafts(own: Path) -> None:
    """Remove the drafts that killed programs have left beside this one."""
    for draft in own.parent.glob(".tain-*.part"):
        with suppress(OSError):  # it is being written
            if draft != own and draft.is_file():
                with draft.open("rb") as file:
                    _lock(file)
                draft.unlink()


def _take_place(draft: Path, path: Path, last_check: Callable[[], object]) -> None:
    with suppress(OSError):  # there is no old file, or the disk keeps no permissions
        shutil.copymode(path, draft)
    target = path.resolve()
    for pause in _PAUSES:
        time.sleep(pause)
        last_check()
        try:
            draft.replace(target)
            return
        except PermissionError as error:
            reason = error.strerror
    raise PermissionError(f"cannot replace {path}: {reason}. Close any program that has it open")


def _new_draft(path: Path) -> Path:
    target = path.resolve()
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder. Give a file's name")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {target.parent}. Make it first")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"cannot write {path}: it is read-only. Choose another name")
    draft = target.with_name(f".tain-{secrets.token_hex(4)}.part")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}. Choose another folder") from None
    return draft


def save_picture(pixels: Array, path: Path) -> None:
    """Write RGB bytes in the format that the path's suffix names."""
    from PIL import Image

    with replacing(path) as draft:
        Image.fromarray(pixels).save(draft, **PICTURE_OPTIONS[path.suffix.lower()])  # type: ignore[arg-type]
