"""One run of a level's `setup`, and all that it declared."""

from __future__ import annotations

import gc
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import filterfalse
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from tain.core.entity import Entity
from tain.core.errors import suggestion
from tain.core.frozen import Freezer
from tain.core.schedule import systems_of, takes
from tain.core.world import World
from tain.declared.declaration import Declared, Part, Site, declare, is_value
from tain.scripts.faults import LevelError
from tain.scripts.modules import Program
from tain.scripts.redirect import Redirect
from tain.scripts.systems import LevelSystems


@contextmanager
def collector_paused() -> Iterator[None]:
    """Hold off the garbage collector, which would double the time of making many objects that all live on."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def generators() -> tuple[Any, Any]:
    """The state of the generators in `random` and `numpy.random`."""
    return random.getstate(), np.random.get_state()


def set_generators(state: tuple[Any, Any] | int) -> None:
    """Put the generators in `random` and `numpy.random` back, or seed them."""
    if isinstance(state, int):
        random.seed(state)
        np.random.seed(state)
    else:
        random.setstate(state[0])
        np.random.set_state(state[1])


class Draft:
    """Runs a level on a world that has only the standard systems, noting where each entity was spawned."""

    def __init__(self, program: Program, world: World) -> None:
        self.program, self.world = program, world
        self.sites: dict[Entity, Site] = {}
        self.on_start: list[Callable[[World], object]] = []
        self.entities: dict[Entity, Declared] = {}
        self._known_sites: dict[tuple[object, ...], Site] = {}
        self._unfrozen: list[Part] = []
        standard, live_generators = systems_of(world), generators()
        world.folder, world.on_spawn, world.after_setup = program.folder, self._spawned, self.on_start
        set_generators(0)
        try:
            with world.active():
                self._set_up()
        finally:
            set_generators(live_generators)
            world.on_spawn = world.after_setup = None
        self.systems = LevelSystems(world, standard)
        self._own = set(program.classes().values())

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
        names["setup"](self.world)
        if callable(names.get("update")):
            self.world.add_system(names["update"], "level")

    def _spawned(self, entity: Entity) -> None:
        frames, frame = [], sys._getframe(2)
        while frame.f_code is not _SET_UP and frame.f_back is not None:
            frames.append(frame)
            frame = frame.f_back
        key = tuple([(id(each.f_code), each.f_lasti) for each in frames])
        site = self._known_sites.get(key)
        if site is None:
            site = self._known_sites[key] = self._site(frames)
        self.sites[entity] = site

    def _site(self, frames: list[FrameType]) -> Site:
        text, places = [], []
        for frame in frames:
            source = self.program.sources.get(Path(frame.f_code.co_filename))
            text.append(source.statements.get(frame.f_lineno, "") if source else frame.f_code.co_qualname)
            if source:
                places.append((frame.f_code.co_filename, frame.f_lineno, frame.f_lasti))
        return Site(tuple(text), tuple(places))

    def declare(self) -> None:
        """Fill `entities`, with this world's ids."""
        self.entities, self._unfrozen = declare(self.world, self.sites, self._own.__contains__)

    def freeze(self) -> None:
        """Make `entities` safe from what play will do to the components."""
        if self._unfrozen:
            components = (part.component for each in self.entities.values() for part in each.parts.values())
            freezer = Freezer(by_reference=filterfalse(is_value, components))
            for part in self._unfrozen:
                part.state = {name: freezer.value(value) for name, value in part.state.items()}

    def move_to(self, world: World, ids: Mapping[Entity, Entity], twins: dict[int, Any]) -> None:
        """Point all that was declared at another world, given its entities and its components by `id` of ours."""
        scratch = self.world
        twins |= {id(scratch): world, id(scratch.input): world.input, id(scratch.random): world.random}
        redirect = Redirect(ids, twins, self._own.__contains__, list(self.program.modules.values()))
        for part in self._unfrozen:
            part.state = redirect(part.state)
            part.links = {name: redirect(linked) for name, linked in part.links.items()}
        for declared in self.entities.values():
            for part in declared.parts.values():
                part.component = twins.get(id(part.component), part.component)
        for reached in (list(self.program.modules.values()), list(self._own), scratch.emitted, self.on_start):
            redirect(reached)
        self.systems.redirect(redirect)
        self.entities = {ids[entity]: declared for entity, declared in self.entities.items()}
        self.sites = {entity: declared.site for entity, declared in self.entities.items()}
        self.freeze()


_SET_UP = Draft._set_up.__code__


def _check_arguments(function: Any, name: str, arguments: tuple[str, ...]) -> None:
    """Blame a wrong signature on its `def`, since the call that would fail is the engine's."""
    code = getattr(function, "__code__", None)
    if code is not None and not takes(function, *arguments):
        problem = f"write this as `def {name}({', '.join(arguments)}):`"
        raise LevelError(problem, Path(code.co_filename), code.co_firstlineno)
