"""One shared copy of each file's contents and of each distinct value, so that equal things draw together."""

from __future__ import annotations

import hashlib
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from pathlib import Path
from typing import Any, Generic, Self, TypeVar
from weakref import WeakValueDictionary, ref

import numpy as np

from tain.core.errors import AssetError, suggestion
from tain.core.folders import FileStamp, PathLike, locate
from tain.core.immutable import Immutable
from tain.core.maths import Array

T = TypeVar("T")

_handles = count(1)
_shared: WeakValueDictionary[Any, Any] = WeakValueDictionary()
_recent_files: deque[Asset[Any]] = deque(maxlen=32)  # so that a file is not read again for each short-lived entity


class Shared(Immutable):
    """An immutable value of which there is one for each content, so that it compares by identity.

    `handle` stands for it in numpy columns.
    """

    handle: int

    @classmethod
    def _intern(cls, key: Hashable, **attributes: Any) -> Self:
        value: Self | None = _shared.get((cls, key))
        if value is None:
            value = _shared[cls, key] = object.__new__(cls)
            vars(value).update(attributes, handle=next(_handles), _key=key)
        return value

    @property
    def digest(self) -> str:
        """Stands for its content, or its file's name, from one run to the next."""
        if "_digest" not in vars(self):
            text = _portable((type(self).__name__, vars(self)["_key"]))
            vars(self)["_digest"] = hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()[:16]
        return str(vars(self)["_digest"])

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _portable(key: object) -> str:
    if isinstance(key, tuple):
        return f"({','.join(map(_portable, key))})"
    return key.digest if isinstance(key, Shared) else ascii(key.name if isinstance(key, Path) else callable(key) or key)


def by_digest() -> dict[str, Shared]:
    """Every shared value that exists just now."""
    return {value.digest: value for value in list(_shared.values())}


def fingerprint(*arrays: Array | None) -> bytes:
    """A key that is the same for arrays of the same shapes, types and contents."""
    digest = hashlib.sha1(usedforsecurity=False)
    for array in arrays:
        digest.update(b"none" if array is None else f"{array.shape}{array.dtype}".encode())
        if array is not None:
            digest.update(np.ascontiguousarray(array).data)
    return digest.digest()


def frozen(array: Any, dtype: Any = None) -> Array:
    """A copy that cannot be written to."""
    copy = np.array(array, dtype, order="C")
    copy.flags.writeable = False
    return copy


class Asset(Shared, Generic[T]):
    """What a file holds, kept up to date in place; or the same kind of value made in code, when `path` is None."""

    path: Path | None
    value: T
    revision: int
    _read: Callable[[Path], T]
    _seen: FileStamp | None

    @classmethod
    def holding(cls, key: Hashable, value: T) -> Asset[T]:
        """The asset for a value that came from no file. `key` stands for its content."""
        return cls._intern(key, path=None, value=value, revision=1)

    @classmethod
    def open(cls, path: PathLike, read: Callable[[Path], T]) -> Asset[T]:
        """The asset for a file, read now unless it is unchanged since last time. Raises `AssetError`."""
        located = locate(path)
        asset = cls._intern((located, read), path=located, revision=0, _read=read, _seen=None)
        if asset.refresh():
            _recent_files.append(asset)
        return asset

    def refresh(self, force: bool = False) -> bool:
        """Read the file again if it has changed. If that raises `AssetError`, the last good value stays."""
        path = self.path
        if path is None:
            return False
        try:
            seen = FileStamp.of(path)
            if seen == self._seen and not force:
                return False
            value = self._read(path)
        except FileNotFoundError:
            neighbours = (each.name for each in path.parent.glob("*"))
            raise AssetError(f"{path}: no such file.{suggestion(path.name, neighbours)}") from None
        except OSError as error:
            raise AssetError(f"{path}: {error.strerror or error}") from None
        self._seen = seen
        self.replace(value)
        return True

    def replace(self, value: T) -> None:
        """Hold another value. Whatever was made from the old one can tell by `revision`."""
        self.value = value
        self.revision += 1

    def __repr__(self) -> str:
        return f"Asset({str(self.path)!r})" if self.path else f"Asset(#{self.handle})"


class Reloads:
    """Notices when any of the assets that something was made from has been read again."""

    def __init__(self) -> None:
        self._revisions: dict[ref[Asset[Any]], int] = {}  # a WeakKeyDictionary is slow to go through
        self._count = 0

    def watch(self, assets: Iterable[Asset[Any] | None]) -> None:
        """Take in some more. Only those from files can change."""
        for asset in assets:
            if asset is not None and asset.path is not None:
                self._revisions.setdefault(ref(asset), asset.revision)

    def count(self) -> int:
        """A number that has gone up if any of them has changed since it was last asked for."""
        for reference, seen in tuple(self._revisions.items()):
            if (asset := reference()) is None:
                del self._revisions[reference]
            elif asset.revision != seen:
                self._revisions[reference] = asset.revision
                self._count += 1
        return self._count


def file_assets() -> list[Asset[Any]]:
    """Every asset that was read from a file and is still in use or was lately."""
    return [value for value in _shared.values() if isinstance(value, Asset) and value.path and value.revision]
