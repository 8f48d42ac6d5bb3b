"""Running a game's trial, from its source and from its build."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tain.building.contents import Contents, is_shipped, is_the_systems
from tain.building.errors import BuildError
from tain.building.files import plain
from tain.building.layout import import_folders, place_of
from tain.built.trial import TRIAL, Outcome, Tasks
from tain.core.libraries import package_folders

SECONDS = 600
"""After which a trial is taken to be stuck."""


def try_source(contents: Contents) -> Outcome:
    """Try each level and import as the author runs them. Raises `BuildError` if the first level fails."""
    command = [sys.executable, "-BPm", "tain.built.trial", *map(str, import_folders(contents))]
    tasks = Tasks(list(map(str, contents.levels)), sorted(contents.modules))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        outcome = _run(command, tasks, contents.working_folder, Path(scratch), dict(os.environ))
    if fault := outcome.faults.get(str(contents.level)):
        raise BuildError(f"the game does not start, so it was not built.\n{fault}")
    return outcome


def try_build(program: Path, contents: Contents, source: Outcome) -> None:
    """Raise `BuildError` unless a built game does all that its source did, with only the files that it has."""
    levels = {place_of(path, contents): str(path) for path in contents.levels}
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "CONDA"))}
    environment["PATH"] = os.path.expandvars(r"%SystemRoot%\System32") if sys.platform == "win32" else os.defpath
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        outcome = _run([str(program)], Tasks(list(levels), sorted(contents.modules)), scratch, scratch, environment)
    for task, fault in outcome.faults.items():
        if levels.get(task, task) not in source.faults:
            advice = "If a file or a module is missing, list it under [tool.tain.build] in pyproject.toml"
            raise BuildError(f"{levels.get(task, task)} works from its source, but not when built.\n{fault}\n{advice}")
    authors = set(contents.own_files).intersection(map(plain, outcome.opened))
    for path in sorted(authors | set(map(plain, outcome.assets))):
        if not (is_the_systems(path) or any(map(path.resolve().is_relative_to, (scratch, program.parent.resolve())))):
            raise BuildError(
                f"the game reads {path}, which a player will not have. Give its path from the level's folder"
            )


def files_used(outcome: Outcome, contents: Contents) -> list[Path]:
    """Those that a trial of the source saw the game use."""
    libraries = [Path(folder).resolve() for folder in (sys.prefix, sys.base_prefix, *package_folders())]
    used = map(plain, (*outcome.opened, *outcome.assets, *filter(None, outcome.imported.values())))
    near = (path for path in used if path.is_relative_to(contents.project.folder) and "__pycache__" not in path.parts)
    return [path for path in near if not is_shipped(path) and not any(map(path.is_relative_to, libraries))]


def _run(command: list[str], tasks: Tasks, folder: Path, scratch: Path, environment: dict[str, str]) -> Outcome:
    file, log = scratch / "trial.json", scratch / "trial.log"
    file.write_text(asked := json.dumps(tasks), encoding="ascii")
    environment |= {TRIAL: str(file), "TAIN_SAVE_FOLDER": str(scratch / "saves"), "PYGLET_AUDIO": "silent"}
    try:
        with log.open("wb") as out:  # a pipe would stay open for as long as any program that the game has started
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": out}
            ended = subprocess.run(command, cwd=folder, env=environment, timeout=SECONDS, **streams)
    except subprocess.TimeoutExpired:
        raise BuildError(f"the game's trial had not ended after {SECONDS} s. Look for a loop that never ends") from None
    if (answer := file.read_text(encoding="ascii")) == asked:
        last_words = log.read_bytes().decode(errors="replace")[-2000:]
        raise BuildError(f"{Path(command[0]).name} ended with status {ended.returncode} in its trial.\n{last_words}")
    return Outcome(*json.loads(answer))
