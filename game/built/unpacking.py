"""Keeps a copy of a game's files in its player's own folder.

The game runs there. So whatever it writes beside its scripts, or by a relative path, can be written, stays out of the
program's folder, and is still there for the next build.
"""

from __future__ import annotations

import json
import os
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
        if os.path.isfile(copy / name) and _is_the_builds(copy / name, earlier[name]):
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
    """What was unpacked last time. Its files may be deleted, so a name that leads out of the copy is dropped."""
    try:
        record = dict(json.loads((copy / _RECORD).read_bytes()))
        return {name: each for name, each in record.items() if not Path(name).anchor and ".." not in Path(name).parts}
    except (OSError, ValueError, TypeError, RecursionError):
        return {}


def _is_the_builds(path: Path, unpacked_as: str | None) -> bool:
    """Code always is. Any other file is the player's once it differs from what was unpacked."""
    return path.suffix == ".py" or digest(path) == unpacked_as
