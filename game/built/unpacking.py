"""Keeps a copy of a game's files in its player's own folder.

The game runs there. So whatever it writes beside its scripts, or by a relative path, can be written, stays out of the
program's folder, and is still there for the next build.
"""

from __future__ import annotations

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from tain.assets.output import replacing
from tain.built.manifest import digest

_RECORD = "unpacked.json"


def unpack(source: Path, files: Mapping[str, str], copy: Path) -> None:
    """Bring the copy up to date with these files and digests. What play has written or changed is left alone."""
    earlier = _read_record(copy)
    for name in earlier.keys() - files.keys():
        if (copy / name).is_file() and _is_the_builds(copy / name, earlier[name]):
            (copy / name).unlink()
    for name, wanted in files.items():
        path = copy / name
        if not path.exists() or (earlier.get(name) != wanted and _is_the_builds(path, earlier.get(name))):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                shutil.copyfile(source / name, draft)
    if earlier != files:
        copy.mkdir(parents=True, exist_ok=True)
        with replacing(copy / _RECORD) as draft:
            draft.write_text(json.dumps(files), encoding="ascii")


def _read_record(copy: Path) -> dict[str, str]:
    try:
        return dict(json.loads((copy / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _is_the_builds(path: Path, unpacked_as: str | None) -> bool:
    """Code always is. Any other file is the player's once it differs from what was unpacked."""
    return path.suffix == ".py" or digest(path) == unpacked_as
