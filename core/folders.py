"""Where relative asset paths start from, which is the running level's folder, and whether a file has changed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def relative_to(folder: Path | None) -> Iterator[None]:
    """Have relative asset paths start from `folder`; None means the working directory."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def locate(path: PathLike) -> Path:
    """An asset's absolute path. Symbolic links are left as they are, since an edit may point them elsewhere."""
    return (_folder.get() or Path.cwd()) / Path(path).expanduser()


def file_stamp(path: Path) -> FileStamp | None:
    """A value that differs whenever a file has been written or replaced; None if it cannot be reached."""
    try:
        return FileStamp.of(path)
    except OSError:
        return None
