"""The files that one model is read from."""

from __future__ import annotations

import hashlib
import math
import os
import re
import unicodedata
import warnings
from collections.abc import Callable, Hashable
from pathlib import Path
from weakref import WeakValueDictionary

from tain.assets.cache import Asset
from tain.assets.images import Image, count_pixels, decode_image
from tain.core.folders import FileStamp, file_stamp
from tain.core.limits import MODEL_FILES, MODEL_PIXELS

_ABSOLUTE = re.compile(r"/|[A-Za-z][A-Za-z0-9+.-]*:")  # a root, a network share, a drive or a URL
_images: WeakValueDictionary[Hashable, Asset[Image]] = WeakValueDictionary()


class Source:
    """Finds and reads a model's files, and remembers them. Side files are only ever sought by relative paths."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = 0  # of all that has been read, in bytes
        self.digest = ""  # stands for its contents
        self._stamps: dict[Path, FileStamp | None] = {}
        self._side_images: dict[Path, Asset[Image] | None] = {}
        self._counted: set[Hashable] = set()
        self._pixels = 0
        self._sought: set[str] = set()

    @property
    def side_files(self) -> tuple[Path, ...]:
        """The other files that were read, or were sought and not found."""
        return tuple(file for file in self._stamps if file != self.path)

    def changed(self) -> bool:
        """Whether any of the files has been written since."""
        return any(file_stamp(file) != stamp for file, stamp in self._stamps.items())

    def read(self, file: Path) -> bytes:
        """The bytes of a file."""
        self._stamps[file] = file_stamp(file)
        if not os.path.isfile(file):  # a pipe or a device might never end
            raise ValueError("not a file" if file == self.path else f"it needs {file}, which is missing")
        data = file.read_bytes()
        self.size += len(data)
        self.digest = _key(self.digest.encode() + _key(data)).hex()
        return data

    def text(self, file: Path) -> str:
        """The text of a file. Bytes that are not UTF-8 stay distinct, so that names still match."""
        return self.read(file).decode("utf-8-sig", "backslashreplace")

    def find(self, name: str, folder: Path | None = None) -> Path:
        """Where a file that the model names is, or should be.

        Names are often written on another machine: in other letter case, with backslashes, or as whole paths. Those
        are sought by their last part, beside the model and in a `textures` folder.
        """
        folder, name = folder or self.path.parent, name.replace("\\", "/").replace("\0", "")
        self._sought.add(name)
        MODEL_FILES.check(len(self._sought))
        last = name.rpartition("/")[2].rpartition(":")[2]
        places = [place for place in (name, last, f"textures/{last}") if not _ABSOLUTE.match(place)]
        for place in places:
            if os.path.isfile(found := _in_any_case(folder, place)):
                return found
        wanted = folder / places[0]
        self._stamps[wanted] = file_stamp(wanted)
        return wanted

    def expect_image(self, data: bytes, name: str) -> bytes:
        """Count an image against the limits before it is decoded. Returns a key for its content."""
        key = _key(data)
        self._count(key, count_pixels(data, name))
        return key

    def image(self, data: bytes, name: str) -> Asset[Image]:
        """The image in a file's bytes, shared with every model that has the same.

        A mesh's coordinates are for its pixels as they are stored, so EXIF data does not turn it.
        """
        key = self.expect_image(data, name)
        return _shared_image(key, lambda: decode_image(data, name, upright=False))

    def optional_image(self, name: str, folder: Path | None = None) -> Asset[Image] | None:
        """The image in a side file; or None, with a warning, if that is missing."""
        file = self.find(name, folder)
        if file not in self._side_images:
            self._side_images[file] = None
            if os.path.isfile(file):
                self._side_images[file] = self.image(self.read(file), str(file))
            else:
                self.warn(f"its texture {name} is missing; put that file beside it")
        return self._side_images[file]

    def masked(self, colors: Asset[Image], mask: Asset[Image]) -> Asset[Image]:
        """An image whose alpha is another's alpha, or else its grey."""
        pixels = math.prod(colors.value.pixels.shape[:2])
        return self.derived((colors.handle, mask.handle), pixels, lambda: colors.value.masked(mask.value))

    def derived(self, key: Hashable, pixels: int, make: Callable[[], Image]) -> Asset[Image]:
        """An image of so many pixels that is made from others, unless one has been made for this key."""
        self._count(key, pixels)
        return _shared_image(key, make)

    def warn(self, message: str) -> None:
        """Tell of something that the model has to do without."""
        warnings.warn_explicit(message, UserWarning, str(self.path), 0)

    def _count(self, image: Hashable, pixels: int) -> None:
        self._pixels += pixels * (image not in self._counted)
        self._counted.add(image)
        MODEL_PIXELS.check(self._pixels)


def _key(data: bytes) -> bytes:
    return hashlib.sha1(data, usedforsecurity=False).digest()


def _shared_image(key: Hashable, make: Callable[[], Image]) -> Asset[Image]:
    image = _images.get(key)
    if image is None:
        image = _images[key] = Asset.holding(key, make())
    return image


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()  # macOS may store é as e and an accent


def _in_any_case(folder: Path, name: str) -> Path:
    for part in Path(name).parts:
        if not os.path.exists(folder / part):
            alike = (entry for entry in folder.glob("*") if _folded(entry.name) == _folded(part))
            match = min(alike, default=None) if os.path.isdir(folder) else None
            if match is None:
                return folder / part
            part = match.name
        folder /= part
    return folder
