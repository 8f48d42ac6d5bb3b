"""Where relative asset paths start from: the folder of the level that is setting up or stepping."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

_folder: ContextVar[Path | None] = ContextVar("level folder", default=None)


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
