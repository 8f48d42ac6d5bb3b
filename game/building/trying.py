"""Running a game's trial, from its source and from its build."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tain.building.contents import Contents, is_shipped, is_the_systems
from tain.building.errors import BuildError
from tain.building.files import plain
from tain.building.layout import import_folders, place_of
from tain.built.trial import TRIAL, Outcome, Tasks
from tain.core.libraries import package_folders

SECONDS = 600
"""After which a trial is taken to be stuck."""
_WINDOWS_MODULES = ("tain.window.app", "pyglet.app", "pyglet.input", "pyglet.media")  # what only a window would import


def try_source(contents: Contents) -> Outcome:
    """Try each level and import as the author runs them. Raises `BuildError` if the first level fails."""
    command = [sys.executable, "-BPm", "tain.built.trial", *map(str, import_folders(contents))]
    tasks = Tasks(list(map(str, contents.levels)), _modules(contents))
    with tempfile.TemporaryDirectory() as scratch:
        outcome = _run(command, tasks, contents.working_folder, Path(scratch), dict(os.environ))
    if fault := outcome.faults.get(str(contents.level)):
        raise BuildError(f"the game does not start, so it was not built.\n{fault}")
    return outcome


def try_build(program: Path, contents: Contents, source: Outcome) -> None:
    """Raise `BuildError` unless a built game does all that its source did, with only the files that it has."""
    levels = {place_of(path, contents): str(path) for path in contents.levels}
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "CONDA"))}
    environment["PATH"] = os.path.expandvars(r"%SystemRoot%\System32") if sys.platform == "win32" else os.defpath
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        outcome = _run([str(program)], Tasks(list(levels), _modules(contents)), scratch, scratch, environment)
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


def files_used(outcome: Outcome, contents: Contents) -> list[str]:
    """Those that a trial of the source saw the game use."""
    libraries = [Path(folder).resolve() for folder in (sys.prefix, sys.base_prefix, *package_folders())]
    near = [
        name
        for name in (*outcome.opened, *filter(None, outcome.imported.values()))
        if Path(name).is_relative_to(contents.project.folder) and "__pycache__" not in name
        if not any(map(Path(name).is_relative_to, libraries))
    ]
    by_relative_path = [name for name in outcome.assets if Path(name).is_relative_to(contents.project.folder)]
    return [name for name in (*near, *by_relative_path) if not is_shipped(Path(name))]


def _modules(contents: Contents) -> list[str]:
    return [*_WINDOWS_MODULES, *sorted(contents.modules)]


def _run(command: list[str], tasks: Tasks, folder: Path, scratch: Path, environment: dict[str, str]) -> Outcome:
    file = scratch / "trial.json"
    file.write_text(asked := json.dumps(tasks), encoding="ascii")
    environment |= {TRIAL: str(file), "TAIN_SAVE_FOLDER": str(scratch / "saves"), "PYGLET_AUDIO": "silent"}
    try:
        ended = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            input=b"",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise BuildError(f"the game's trial had not ended after {SECONDS} s. Look for a loop that never ends") from None
    if (answer := file.read_text(encoding="ascii")) == asked:
        last_words = ended.stdout.decode(errors="replace")[-2000:]
        raise BuildError(f"{Path(command[0]).name} ended with status {ended.returncode} in its trial.\n{last_words}")
    return Outcome(*json.loads(answer))
