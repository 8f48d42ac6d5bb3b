"""One build, from a level to a folder."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from tain.building import licences
from tain.building.contents import Contents, is_shipped
from tain.building.errors import BUILD_ADVICE, BuildError
from tain.building.files import plain
from tain.building.freezing import BUNDLE_FOLDER, Order, freeze
from tain.building.layout import place_of, write_game
from tain.building.libraries import foreign_packages, unwanted_modules, wanted_modules
from tain.building.output import archive_of, check_output, drafting, write_archive
from tain.building.trying import files_used, try_build, try_source
from tain.built.manifest import ICON
from tain.built.trial import DRAWING, Outcome
from tain.core.folders import PathLike
from tain.scripts.finding import find_level
from tain.scripts.project import project_of
from tain.window.icon import read_icon
from tain.window.release import folder_name

_RESERVED = re.compile(rf"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?|{BUNDLE_FOLDER}|{licences.FOLDER}")
_MOST_LISTED = 6


def build(
    level: PathLike,
    output: Path,
    *,
    name: str | None = None,
    version: str | None = None,
    icon: Path | None = None,
    zipped: bool = False,
) -> None:
    """Build a game into a folder, and print how that goes. Raises `BuildError`, and leaves the folder as it was."""
    first, folder = find_level(level), plain(output)
    project = project_of(first)
    name, version, icon = _checked_name(name, project.name), version or project.version, icon or project.icon
    picture = read_icon(icon) if icon else None
    check_output(folder)
    archive = archive_of(folder) if zipped else None
    if find_spec("PyInstaller") is None:
        raise BuildError(f"to build a game, {BUILD_ADVICE}")
    stages = _Stages(5 if archive else 4)
    stages.begin("Finding the game's files, and trying it from its source")
    contents = Contents(first, project)
    source = try_source(contents)
    contents.add_used(files_used(source, contents))
    _tell_contents(contents, source)
    with drafting(folder) as draft, tempfile.TemporaryDirectory(prefix="tain-build-") as scratch:
        stages.begin("Freezing Python, tain and the libraries")
        modules, windows_icon = wanted_modules(contents, source), Path(scratch, "icon.ico")
        if picture:
            picture.save(windows_icon)
        foreign = sorted(foreign_packages(contents.modules | contents.likely_modules))
        order = Order(
            name,
            version,
            str(windows_icon) if picture else None,
            modules,
            unwanted_modules(contents),
            foreign,
            draft.name,
        )
        frozen = freeze(order, any(map(is_shipped, contents.scripts)), Path(scratch), draft.parent, _note)
        stages.begin("Adding the game, and the licences")
        write_game(contents, name, version, draft / BUNDLE_FOLDER)
        if picture:
            picture.save(draft / BUNDLE_FOLDER / ICON)
        if missing := licences.write_licences(frozen, draft / licences.FOLDER):
            _note(f"No licence text came with {', '.join(missing)}. Add it to {licences.FOLDER} before you publish")
        stages.begin("Trying the result")
        program = name + ".exe" * (sys.platform == "win32")
        try_build(draft / program, contents, source)
        size = _size(draft.rglob("*"))
    if archive:
        stages.begin("Packing")
        write_archive(folder, name, archive)
    print(
        f"Built {output / program}, {size} with its files"
        + (f", and {archive.name}, {_size([archive])}" if archive else "")
    )


class _Stages:
    def __init__(self, count: int) -> None:
        self._count, self._begun = count, 0

    def begin(self, what: str) -> None:
        self._begun += 1
        print(f"[{self._begun}/{self._count}] {what}", flush=True)


def _note(text: str) -> None:
    print(f"      {text}", flush=True)


def _checked_name(given: str | None, otherwise: str) -> str:
    """A name that every system takes for a file."""
    name = folder_name(otherwise) if given is None else given
    if re.search(r'^[\s.-]|[\s.]$|[<>:"/\\|?*\x00-\x1f]', name) or _RESERVED.fullmatch(name) or not 0 < len(name) <= 60:
        raise BuildError(f"{name!r} cannot be a program's name on every system. Give another with --name")
    return name


def _tell_contents(contents: Contents, source: Outcome) -> None:
    files, root = contents.own_files, contents.project.folder
    for path in files:
        place_of(path, contents)  # a refusal comes now, before the slow part
    _note(f"Levels: {_some(contents.levels, root)}")
    if files:
        _note(f"Files: {len(files)}, of {_size(files)}")
    if outside := [path for path in files if not path.is_relative_to(contents.home)]:
        _note(f"From outside the level's folder: {_some(outside, root)}")
    if libraries := foreign_packages(contents.modules - source.faults.keys()):
        _note(f"Libraries: {', '.join(sorted(libraries))}")
    by_reason = defaultdict(list)
    for path, reason in sorted(contents.left_out.items()):
        by_reason[reason].append(path)
    for reason, paths in by_reason.items():
        _note(f"Left out, {reason}: {_some(paths, root)}")
    untried = [level for level in contents.levels if str(level) in source.faults]
    warnings = [
        f"{_some([level], root)} fails when it is started alone, so play it in the build. {source.faults[str(level)]}"
        for level in untried
    ]
    warnings += ["There is no OpenGL here, so the game is tried without drawing it"] * (DRAWING in source.faults)
    for warning in (*contents.warnings, *warnings):
        _note("Warning: " + warning.replace(f"{root}{os.sep}", "").replace("\n", "\n        "))


def _some(paths: list[Path], root: Path) -> str:
    names = [path.stem if is_shipped(path) else os.path.relpath(path, root) for path in paths[:_MOST_LISTED]]
    return ", ".join(names) + (f" and {len(paths) - _MOST_LISTED} more" if len(paths) > _MOST_LISTED else "")


def _size(paths: Iterable[Path]) -> str:
    size = sum(path.lstat().st_size for path in paths if not path.is_dir())
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
