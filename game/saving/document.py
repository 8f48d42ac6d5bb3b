"""The container that saves and recordings share: one JSON object in a gzip stream, with a format and a version."""

from __future__ import annotations

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tain.core import limits
from tain.core.errors import AssetError, LimitError, suggestion


class SaveError(ValueError):
    """A game that cannot be saved, or a save or recording that cannot be read. The message says which and why."""


def pack(body: dict[str, Any], path: Path, kind: str, version: int) -> bytes:
    """The bytes of a file."""
    text = json.dumps({"format": f"tain {kind}", "version": version, **body}, separators=(",", ":"), allow_nan=False)
    data = text.encode()
    _check_size(data, path)  # never write what could not be read back
    return gzip.compress(data, compresslevel=3, mtime=0)


def read_file(path: Path, kind: str) -> bytes:
    """A file's bytes, still packed."""
    if not path.is_file():
        hint = suggestion(path.name, (each.name for each in path.parent.glob("*")))
        raise SaveError(f"{path}: no such {kind}.{hint}")
    limits.SAVE_BYTES.check(path.stat().st_size, str(path))
    return path.read_bytes()


def unpack(packed: bytes, path: Path, kind: str, newest: int) -> dict[str, Any]:
    """A file's object, if it is of this kind and no newer than `newest`."""
    try:
        with gzip.open(io.BytesIO(packed)) as file:
            data = file.read(limits.SAVE_BYTES.most + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SaveError(f"{path}: damaged, or not a tain {kind} ({error})") from None
    _check_size(data, path)
    with reading(path, kind):
        document: dict[str, Any] = json.loads(data)
        found, version = document["format"], typed(document["version"], int)
    if found != f"tain {kind}":
        raise SaveError(f"{path}: not a tain {kind}; it says that it is a {str(found)[:40]!r}")
    if not 1 <= version <= newest:
        raise SaveError(f"{path}: a {kind} of version {version}, and this tain reads up to {newest}. Update tain")
    return document


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Turn whatever a malformed document causes into one refusal that names the file."""
    try:
        yield
    except (SaveError, AssetError, LimitError) as error:
        raise type(error)(f"{path}: {error}") from None
    except RecursionError:
        raise LimitError(f"{path}: past the limit of {limits.SAVE_NESTING.most} {limits.SAVE_NESTING.what}") from None
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise SaveError(f"{path}: a damaged {kind} ({type(error).__name__}: {str(error)[:200]})") from None


def typed(value: Any, kind: type) -> Any:
    """A value from a document, if it is of exactly this type."""
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}, not {type(value).__name__}")
    return value


def counted(value: Any, low: int = 1) -> int:
    """An id or a count from a document."""
    if not low <= typed(value, int) < 1 << 31:
        raise ValueError(f"{value} is out of range")
    return int(value)


def checked_size(numbers: Any, stored: int = 0) -> Any:
    """A range, or a view of an array of `stored` numbers, unless it stands for too many more than a file holds."""
    is_range = isinstance(numbers, range)
    limits.SAVE_IMPLIED.check((numbers.stop - numbers.start) // numbers.step if is_range else numbers.size - stored)
    return numbers


def _check_size(data: bytes, path: Path) -> None:
    limits.SAVE_BYTES.check(len(data), str(path))
    limits.SAVE_VALUES.check(sum(map(data.count, (b",", b"[", b"{"))), str(path))
