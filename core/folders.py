"""Where asset paths start from, which is the level's folder; where saves go; and whether a file has changed."""

import os
import re
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

_folder: ContextVar[Path | None] = ContextVar("level folder", default=None)


class FileStamp(NamedTuple):
    """What tells one state of a file from another. Times are in nanoseconds."""

    modified: int
    changed: int
    size: int
    inode: int

    @classmethod
    def of(cls, path: Path) -> "FileStamp":
        """A file's, as of now. Raises `OSError`."""
        status = path.stat()
        return cls(status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


class relative_to:
    """In a `with` block, relative asset paths start from `folder`; None means the working directory."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def __enter__(self) -> None:
        self._token = _folder.set(self._folder)

    def __exit__(self, *details: object) -> None:
        _folder.reset(self._token)


def locate(path: PathLike) -> Path:
    """An asset's absolute path. Symbolic links are left as they are, since an edit may point them elsewhere."""
    return (_folder.get() or Path.cwd()) / Path(path).expanduser()


def checked_game_name(game_name: str) -> str:
    """A name that can be a folder's on every system."""
    if not (isinstance(game_name, str) and re.fullmatch(r"\w([\w .+'-]*\w)?", game_name)):
        raise ValueError(f"a game's name is letters, digits, spaces and dashes, such as 'Coin Rush', not {game_name!r}")
    return game_name


def save_folder(game_name: str) -> Path:
    """The folder where a game keeps this user's progress, made if need be.

    It is under the system's place for application data, or under `$TAIN_SAVE_FOLDER` if that is set.
    """
    from platformdirs import user_data_path

    root = Path(os.environ.get("TAIN_SAVE_FOLDER") or user_data_path("tain", appauthor=False))
    folder = root / checked_game_name(game_name)
    with suppress(OSError):  # the save that goes there will fail, and say why
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def file_stamp(path: Path) -> FileStamp | None:
    """A value that differs whenever a file has been written or replaced; None if it cannot be reached."""
    try:
        return FileStamp.of(path)
    except OSError:
        return None
