"""One run of a level's `setup`, and all that it declared."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

from tain.core.declaring import choosing_ids, declare
from tain.core.entity import Entity
from tain.core.errors import LevelError, suggestion
from tain.core.process import generators, set_generators
from tain.core.schedule import takes
from tain.core.world import World
from tain.declared.declaration import Declaration, Site
from tain.declared.ids import IdPlan
from tain.scripts.constants import constants_of
from tain.scripts.modules import LevelProgram


class SetupRun:
    """Runs a level on a world that has no entities, noting where each was spawned.

    Entities get the ids that `plan` has for them, and the others count from `fresh`.
    """

    def __init__(self, program: LevelProgram, world: World, plan: IdPlan, fresh: int) -> None:
        self.program, self._world, self._plan = program, world, plan
        self.on_start: list[Callable[[], object]] = []
        """What is to be done once the level has started."""
        self._sites: dict[Entity, tuple[str | None, Site]] = {}
        self._known_sites: dict[tuple[object, ...], Site] = {}
        live_generators = generators()
        world.folder, world.after_setup = program.folder, self.on_start
        set_generators(0)
        try:
            with choosing_ids(world, self._spawning, fresh):
                self.additions = declare(world, self._set_up)
        finally:
            set_generators(live_generators)
            world.after_setup = None
        self.emitted, self.generator, self.next_id = world.emitted.copy(), world.random.getstate(), world.next_id
        self.clock = world.clock
        self.declaration = Declaration(world.snapshot(), self._sites, constants_of(program.modules))

    def _set_up(self) -> None:
        path, names = self.program.path, {}
        if path.suffix.lower() == ".py":
            names = vars(self.program.run())
        else:
            from tain.scripts.viewer import show_model

            names["setup"] = partial(show_model, path=path)
        if not callable(names.get("setup")):
            hint = suggestion("setup", names).replace("Did you mean", "Is it misspelt as")
            raise LevelError(f"a level needs a function `def setup(world):`, and this file has none.{hint}", path)
        for name, arguments in (("setup", ("world",)), ("update", ("world", "dt"))):
            _check_arguments(names.get(name), name, arguments)
        names["setup"](self._world)
        if callable(names.get("update")):
            self._world.add_system(names["update"], "level")
        if callable(names.get("paused")) and takes(names["paused"], "world", "dt"):  # or it is some other helper
            self._world.add_system(names["paused"], "paused")
        self.program.finish_setting_up()

    def _spawning(self, name: str | None) -> Entity | None:
        frames, frame, outermost = [], inspect.currentframe(), self._set_up.__code__
        while frame and (frame := frame.f_back) and frame.f_code is not outermost:  # its own would make a cycle
            frames.append(frame)
        key = tuple([(id(each.f_code), each.f_lasti) for each in frames])
        site = self._known_sites.get(key)
        if site is None:
            site = self._known_sites[key] = self._site(frames)
        chosen = self._plan.take(name, site, self.program.statements)
        self._sites[chosen or Entity(self._world.next_id)] = name, site
        return chosen

    def _site(self, frames: list[FrameType]) -> Site:
        text, places = [], []
        for frame in frames:
            if source := self.program.sources.get(Path(frame.f_code.co_filename)):
                text.append(source.statements.get(frame.f_lineno, ""))
                places.append((frame.f_code.co_filename, frame.f_lineno, frame.f_lasti))
        return Site(tuple(text), tuple(places))


def _check_arguments(function: Any, name: str, arguments: tuple[str, ...]) -> None:
    """Blame a wrong signature on its `def`, since the call that would fail is the engine's."""
    code = getattr(function, "__code__", None)
    if code is not None and not takes(function, *arguments):
        problem = f"write this as `def {name}({', '.join(arguments)}):`"
        raise LevelError(problem, Path(code.co_filename), code.co_firstlineno)
