"""Finding all that a game is made of.

Code goes in if the first level can reach it. Any other file goes in if it lies in that level's folder, or if the code
names it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from importlib.util import find_spec
from pathlib import Path

from tain.assets.models import MODEL_SUFFIXES
from tain.building.errors import BuildError
from tain.building.files import Files, included, plain
from tain.building.guesses import ANY, HERE, Guesser
from tain.building.leaving_out import is_general, is_test
from tain.building.script import Import, Script
from tain.core.libraries import is_library
from tain.scripts.finding import shipped_levels
from tain.scripts.modules import SHIPPED
from tain.scripts.project import Project

_ASSETS = (*MODEL_SUFFIXES, ".png", ".jpg", ".jpeg", ".webp", ".hdr", ".wav", ".ogg", ".mp3", ".flac", ".glsl", ".py")


class Contents:
    """The files and the libraries of the game that starts with a level. Raises `BuildError`."""

    def __init__(self, level: Path, project: Project) -> None:
        self.level, self.project = level.parent.resolve() / level.name, project
        self.home = self.working_folder = self.level.parent
        self.scripts: dict[Path, Script] = {}
        """The code that goes in, shipped levels' included."""
        self.modules = set(project.imports)
        """What the scripts import from Python and from libraries. Some are only names in a module."""
        self.likely_modules: set[str] = set()
        """Patterns of the modules that a computed import may come to."""
        self.warnings: dict[str, None] = {}
        self.files, self._guesser = Files(self.home, project), Guesser()
        self._certain: set[Path] = set()  # the scripts that are reached by name, and not by a guess
        self._missing: list[tuple[Path, Import]] = []
        self._parsed: dict[Path, Script] = {}
        for path in (self.level, *included(project)):
            self._reach(path, certain=True) if path.suffix.lower() == ".py" else self.files.take(path)
        if self.level in self.scripts and not is_shipped(self.level) and not is_general(self.home):
            self.files.add_all_in(self.home)
        self._follow_all()

    @property
    def levels(self) -> list[Path]:
        """The first, and then the others."""
        others = (path for path, script in sorted(self.scripts.items()) if script.is_level)
        return list(dict.fromkeys([self.level, *others]))

    @property
    def own_files(self) -> list[Path]:
        """All that goes in, but for the files of shipped levels."""
        return sorted(path for path in {*self.scripts, *self.files.data} if not is_shipped(path))

    @property
    def left_out(self) -> dict[Path, str]:
        """What was looked at and does not go in, with the reason."""
        unreached = self.files.offered_code - self.scripts.keys()
        return self.files.left_out | {path: "a test" if is_test(path) else "unused code" for path in unreached}

    def add_used(self, paths: Iterable[Path]) -> None:
        """Add files that the game was seen to use."""
        for path in filter(Path.is_file, paths):
            self._add_named(path, certain=False)
        self._follow_all()

    def _follow_all(self) -> None:
        """A script that is found may lead to more, and may give a name in an earlier one its value."""
        before = None
        while before != (before := (len(self.scripts), len(self._certain), len(self.files.offered_code))):
            self._missing.clear()
            for script in list(self.scripts.values()):
                self._follow(script)
        for path, wanted in self._missing:
            problem = f"{path}, line {wanted.line}: the game imports {wanted.module}, which is not installed here"
            if path in self._certain:
                raise BuildError(f"{problem}. Install it, and build again")
            self.warnings[problem] = None

    def _follow(self, script: Script) -> None:
        written = script.written(self._guesser)
        for guess, line in script.paths(self._guesser).items():
            if os.path.isabs(guess) and guess not in written:
                self._refuse_authors_file(guess, f"{script.path}, line {line}")
            self._follow_path(script, guess)
        for wanted in script.imports(self._guesser):
            self._follow_computed(wanted.module) if ANY in wanted.module else self._follow_import(script, wanted)
        for guess in script.levels(self._guesser):
            self._follow_level(script, guess)
        if script.runs_any_file:
            self._reach_any(lambda path: True)
        for path in self.files.data.intersection(path for guess in written for path in self._matching(script, guess)):
            self.warnings[f"The game writes to {path}, and its players will start with your copy of that"] = None

    def _follow_path(self, script: Script, guess: str) -> None:
        for path in self._matching(script, guess):
            if ANY in guess:
                self.files.add(path, named=False)
            elif path.is_file() or "/" in guess or not re.fullmatch("build|dist|tests?", guess):  # or it is just a word
                self._add_named(path, script.path in self._certain)
        if holder := os.path.dirname(guess.partition(ANY)[0]):
            places = (path for path in self._matching(script, holder) if path.is_relative_to(self.project.folder))
            self.files.folders.update(filter(Path.is_dir, places))
        if self._starts_from_project(script, guess):
            self.working_folder = self.project.folder

    def _starts_from_project(self, script: Script, guess: str) -> bool:
        """Whether a path works only if the game is run from its project's folder."""
        if HERE in guess or guess.startswith(ANY) or not re.search("[./]", guess):
            return False
        for path in filter(None, (guess, os.path.dirname(guess))):  # a file that play is yet to write has a folder
            is_near = self._exists(path, self.home, script.path.parent)
            if is_near or self._exists(path, self.project.folder):
                return not is_near
        return False

    def _follow_level(self, script: Script, guess: str) -> None:
        for form in (f"{guess}.py", f"{guess}/main.py", f"{guess}/{os.path.basename(guess)}.py"):
            for path in self._matching(script, form):
                self.files.add(path, named=False) if ANY in guess else self._add_named(path, certain=True)
        if ANY in guess:
            self._reach_any(lambda path: self._script(path).is_level)
        for name in shipped_levels().keys() & (self._words() if guess == ANY else {guess}):
            self._reach(shipped_levels()[name], certain=True)

    def _follow_import(self, script: Script, wanted: Import) -> None:
        parts, certain = list(filter(None, wanted.module.split("."))), script.path in self._certain
        if wanted.dots or parts[:2] == ["tain", "levels"]:
            folder = plain(script.path.joinpath(*[".."] * wanted.dots)) if wanted.dots else SHIPPED
            self._reach_modules([folder], parts if wanted.dots else parts[2:], wanted.names, certain)
            return
        if not parts:
            return
        folders = {self.home, script.path.parent, self.project.folder, *(level.parent for level in self.levels)}
        if not is_library(parts[0]):  # the game may put any of its folders on `sys.path`
            folders |= {above for path in self.files.offered_code for above in _holders(path, parts[0])}
        is_own = parts[0] != "tain" and self._reach_modules(folders, parts, wanted.names, certain, script.path)
        if is_library(parts[0]) or (not is_own and find_spec(parts[0])):
            self.modules |= {wanted.module, *(f"{wanted.module}.{name}" for name in wanted.names if name != "*")}
        elif wanted.needed and not is_own:
            self._missing.append((script.path, wanted))

    def _follow_computed(self, guess: str) -> None:
        pattern = guess.replace(ANY, "*")
        as_path = "*/" + pattern.replace(".", "/")
        self._reach_any(lambda path: fnmatchcase(path.with_suffix("").as_posix().removesuffix("/__init__"), as_path))
        words = [word for word in self._words() if re.fullmatch(r"\w+(\.\w+)*", word) and fnmatchcase(word, pattern)]
        self.likely_modules.update(name for name in (pattern, *words) if is_library(name.partition(".")[0]))

    def _reach_modules(
        self, folders: Iterable[Path], parts: list[str], names: Iterable[str], certain: bool, but: Path | None = None
    ) -> bool:
        """Reach the files that an import would run, from any of these folders. False if there are none."""
        stems = [parts[:count] for count in range(1, len(parts) + 1)] + [[*parts, name] for name in names]
        places = [folder.joinpath(*stem) for folder in folders for stem in stems]
        found = [path for place in places for path in (place / "__init__.py", Path(f"{place}.py")) if _is_file(path)]
        for path in found:
            if path != but:
                self._add_named(path, certain)
        return bool(set(found) - {but}) or any(place.is_dir() for place in places)

    def _add_named(self, path: Path, certain: bool) -> None:
        if not (is_shipped(path) or self.files.add(path, named=True)):
            reason = next(filter(None, map(self.files.left_out.get, (path, *path.parents))))
            self.warnings[f"The game names {path}, which is left out: {reason}"] = None
        elif path.suffix.lower() == ".py" and path.is_file():
            self._reach(path, certain)

    def _reach_any(self, wanted: Callable[[Path], bool]) -> None:
        for path in self.files.offered_code - self.scripts.keys():
            with suppress(SyntaxError, ValueError):  # it cannot be run either
                if wanted(path) and (self._script(path).is_level or not is_test(path)):
                    self._reach(path, certain=False)

    def _reach(self, path: Path, certain: bool) -> None:
        if path not in self.scripts:
            self.scripts[path] = script = self._script(path)
            self._guesser.read(script.tree, path)
            if is_shipped(path.parent.parent):  # a shipped game of several files goes in whole
                for other in sorted(path.parent.glob("*.py")):
                    self._reach(other, certain=False)
        if certain:
            self._certain.add(path)

    def _script(self, path: Path) -> Script:
        if path not in self._parsed:
            self._parsed[path] = Script(path)
        return self._parsed[path]

    def _words(self) -> set[str]:
        return {word for script in self.scripts.values() for word in script.words}

    def _matching(self, script: Script, guess: str) -> Iterator[Path]:
        """The game's own files that a guess may mean."""
        if not os.path.isabs(guess) and not is_shipped(script.path):
            above = [] if guess.startswith(ANY) and "/" not in guess else [self.project.folder]  # not for any *.json
            folders = [self.home] if HERE in guess else {self.home, script.path.parent, *above}
            yield from self.files.matching(guess.rpartition(HERE)[2], folders)

    def _exists(self, guess: str, *folders: Path) -> bool:
        return any(self.files.matching(guess, folders))

    def _refuse_authors_file(self, guess: str, place: str) -> None:
        for path in self.files.matching(guess, [self.home]):
            is_the_games = path.is_relative_to(self.project.folder) and not is_general(self.project.folder)
            if is_the_games or (path.suffix.lower() in _ASSETS and not is_the_systems(path)):
                raise BuildError(f"{place}: a player will have no {path}. Give its path from the level's folder")


def is_shipped(path: Path) -> bool:
    """Whether a file is one of a level that comes with tain."""
    return path.is_relative_to(SHIPPED)


def is_the_systems(path: Path) -> bool:
    """Whether a file lies where the system keeps its own, such as fonts."""
    return [part.lower() for part in path.parts[1:2]] in (["usr"], ["etc"], ["system"], ["library"], ["windows"])


def _holders(script: Path, module: str) -> Iterator[Path]:
    """The folders from which a script would be, or be in, a top-level module of this name."""
    return (each.parent for each in (script.with_suffix(""), *script.parents) if each.name == module)


def _is_file(path: Path) -> bool:
    """Windows and macOS would take Score.py for score.py."""
    return path.is_file() and path.name in os.listdir(path.parent)
