"""The files that go into a build, and those that were looked at and left out."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tain.assets.models import MODEL_SUFFIXES, load_model
from tain.building.guesses import ANY
from tain.building.leaving_out import is_general, never_shipped, unwanted
from tain.core import limits
from tain.core.errors import AssetError
from tain.scripts.project import Project

EXCLUDED = "excluded in pyproject.toml"


def plain(path: str | Path) -> Path:
    """A path with no `..` in it. Links are left as they are, since the game knows its files by those names."""
    return Path(os.path.abspath(path))


class Files:
    """Python files are only offered here. Which of them go in depends on what the game's code reaches."""

    def __init__(self, home: Path, project: Project) -> None:
        self.data: set[Path] = set()
        self.offered_code: set[Path] = set()
        self.folders: set[Path] = set()
        """Those that a build has even if they are empty, since the game may list them or write to them."""
        self.left_out: dict[Path, str] = {}
        self._home, self._walked = home, set[Path]()
        self._excluded = {plain(path) for pattern in project.exclude for path in _glob(project.folder, pattern)}

    def add(self, path: Path, named: bool) -> bool:
        """Add a file, or a folder's files, unless it is to be left out. The game's code may have `named` it."""
        if path in self.data or path in self.offered_code:
            return True
        for part in (path, *path.parents):
            if self._home.is_relative_to(part):
                break
            if reason := self._why_not(part, named):
                self.left_out[part] = reason
                return False
        if not path.is_dir():
            self.take(path)
        elif not self._home.is_relative_to(path) and not is_general(path):
            self.add_all_in(path)
        return True

    def add_all_in(self, folder: Path) -> None:
        """Add what a folder holds."""
        if folder not in self._walked and not any(folder.resolve() == above.resolve() for above in folder.parents):
            self._walked.add(folder)
            self.folders.add(folder)
            for path in sorted(folder.iterdir()):
                if reason := self._why_not(path, named=False):
                    self.left_out[path] = reason
                else:
                    self.add_all_in(path) if path.is_dir() else self.take(path)

    def take(self, path: Path) -> None:
        """Add a file, whatever its name. A model brings the files that it names."""
        if path in self.data:
            return
        (self.offered_code if path.suffix.lower() == ".py" else self.data).add(path)
        self.left_out.pop(path, None)
        limits.BUILD_FILES.check(len(self.data) + len(self.offered_code), str(self._home))
        if path.suffix.lower() in MODEL_SUFFIXES:
            with suppress(AssetError):  # the trial finds it, if the game uses it
                for side_file in map(plain, load_model(path).files):
                    self.add(side_file, named=True)

    def matching(self, guess: str, folders: Iterable[Path]) -> Iterator[Path]:
        """What a guess at a path may mean, from any of these folders."""
        for folder in folders:
            fixed, unknown, rest = guess.partition(ANY)
            start = plain(folder / os.path.dirname(fixed))
            is_vague = unknown and self._home.is_relative_to(start) and "." not in rest.rpartition("/")[2]
            if not is_vague:  # or it would be all that lies beside the game
                yield from map(plain, _glob(folder, glob.escape(guess).replace(ANY, "*")))

    def _why_not(self, path: Path, named: bool) -> str | None:
        return EXCLUDED if path in self._excluded else never_shipped(path) or (None if named else unwanted(path))


def included(project: Project) -> Iterator[Path]:
    """The files that a project asks to have put in."""
    for pattern in project.include:
        if not (found := [plain(path) for path in _glob(project.folder, pattern)]):
            raise FileNotFoundError(f"pyproject.toml includes {pattern!r}, and {project.folder} has no such file")
        for path in found:
            yield from (each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]


def _glob(folder: Path, pattern: str) -> list[Path]:
    with suppress(OSError, ValueError):  # most text is no path at all
        return [folder / found for found in glob.glob(pattern, root_dir=folder, recursive=True)]
    return []
