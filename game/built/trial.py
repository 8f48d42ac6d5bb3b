"""Tries a game with no window. A build does so twice, on the source and on the result, and compares the two."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from tain.assets.cache import file_assets
from tain.built.manifest import level_at
from tain.scripts.faults import Fault
from tain.scripts.world import World, load
from tain.systems.render.renderer import Renderer

TRIAL = "TAIN_TRIAL"
"""The variable that has a built game try itself. It names a file of `Tasks`, which the `Outcome` replaces."""
DRAWING = "drawing"
STEPS = 30
_WINDOW_MODULES = ("tain.window.app", "pyglet.app", "pyglet.input", "pyglet.media")  # which only a window would import


class Tasks(NamedTuple):
    """Levels to set up, run and draw, by their paths, and modules to import."""

    levels: list[str]
    modules: list[str]


class Outcome(NamedTuple):
    """What a trial found.

    Attributes:
        faults: By level, by module, and for `DRAWING`.
        assets: The files that the engine read for the levels.
        opened: Every file that was opened meanwhile.
        imported: The modules that the levels and those modules imported, each with its file.
    """

    faults: dict[str, str]
    assets: list[str]
    opened: list[str]
    imported: dict[str, str]


class _Trial:
    def __init__(self) -> None:
        self.outcome = Outcome({}, [], [], {})
        self._renderer: Renderer | None = None

    def run(self, tasks: Tasks, files: Path) -> None:
        self._attempt(DRAWING, self._start_drawing)
        before = set(sys.modules)
        sys.addaudithook(self._note_opening)
        for level in tasks.levels:
            self._attempt(level, partial(self._play, level_at(level, files)))
        self._import(tasks.modules)
        for name in sys.modules.keys() - before:
            self.outcome.imported[name] = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
        self._import(_WINDOW_MODULES)

    def _import(self, modules: Iterable[str]) -> None:
        for module in modules:
            self._attempt(module, partial(import_module, module))

    def _attempt(self, task: str, action: Callable[[], object]) -> None:
        try:
            action()
        except (Exception, SystemExit) as error:
            self.outcome.faults[task] = str(Fault.of(error))

    def _start_drawing(self) -> None:
        renderer = Renderer((64, 36), quality="software")
        renderer.draw(World())
        self._renderer = renderer

    def _play(self, level: Path) -> None:
        world = load(level)
        for _ in range(STEPS):
            world.step()
            world.frame(1 / 60)
        if self._renderer is not None:
            self._renderer.draw(world)
        for asset in file_assets():
            self.outcome.assets.extend(map(str, filter(None, [asset.path, *getattr(asset.value, "files", ())])))

    def _note_opening(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], str | os.PathLike):
            self.outcome.opened.append(os.path.abspath(details[0]))


def run_trial(file: Path, files: Path) -> NoReturn:
    """Do the `Tasks` in a file, whose paths start from `files`, and write the `Outcome` in their place."""
    trial = _Trial()
    trial.run(Tasks(*json.loads(file.read_bytes())), files)
    file.write_text(json.dumps(trial.outcome), encoding="ascii")
    os._exit(0)  # without waiting for threads that the game has started


if __name__ == "__main__":
    sys.path += sys.argv[1:]
    run_trial(Path(os.environ[TRIAL]), Path())
