"""A scene and its clock."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import esper

from tain.core.fields import to_integer, to_number
from tain.core.folders import relative_to
from tain.core.input import Input, Reading
from tain.core.schedule import System, SystemLike
from tain.core.store import Store

T = TypeVar("T")

STEPS_PER_SECOND = 60
STEP = 1 / STEPS_PER_SECOND


class World(Store):
    """Entities, their components, and the systems that change them. It starts empty, with no systems."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        self.input = Input()
        """Keys, mouse and gamepad."""
        self.random = random.Random(seed)
        """A seeded generator: the same level and inputs give the same run."""
        self.steps = 0
        """How many steps have begun."""
        self.folder: Path | None = None  # where the level's asset paths start from
        self.frame_systems: list[System] = []
        self.emitted: list[object] = []
        self.delivered: list[object] = []
        self._after_step: list[Callable[[], object]] | None = None  # a list only while stepping
        self._derived: dict[Callable[[World], Any], Any] = {}

    @property
    def time(self) -> float:
        """Seconds of play. Inside a step, the time at its end."""
        return self.steps / STEPS_PER_SECOND

    def add_system(self, system: SystemLike, stage: str = "update") -> None:
        """Add a function `(world, dt)`, or an `esper.Processor` whose `process` takes `dt`.

        A step runs the "update" systems in the order they were added, the level's `update`, the built-in systems,
        then the "late" ones. "frame" systems run once for each frame of the window, even while it is paused.
        """
        wrapped = System(self, system, stage)

        def install() -> None:
            systems: list[Any] = self.frame_systems if stage == "frame" else self.registry.processors
            systems.append(wrapped)
            systems.sort(key=lambda each: -each.priority)
            if isinstance(system, esper.Processor):
                self.registry.processor_types[type(system)] = system

        self.after_step(install)

    def remove_system(self, system: SystemLike) -> None:
        """Stop running a system. Harmless if it was never added."""

        def uninstall() -> None:
            lists: tuple[list[Any], ...] = (self.registry.processors, self.frame_systems)
            for systems in lists:
                systems[:] = [each for each in systems if system not in (each, getattr(each, "target", None))]
            if self.registry.processor_types.get(type(system)) is system:
                del self.registry.processor_types[type(system)]

        self.after_step(uninstall)

    def after_step(self, action: Callable[[], object]) -> None:
        """Do something when the running step ends, or at once if none is running."""
        if self._after_step is None:
            action()
        else:
            self._after_step.append(action)

    def step(self, n: int = 1) -> None:
        """Run `n` fixed steps of 1/60 s."""
        for _ in range(to_integer(n, low=0)):
            self.step_with(self.input.take("step"))

    def step_with(self, reading: Reading) -> None:
        """Run one step on given input, as a replay does."""
        if self._after_step is not None:
            raise RuntimeError("a world cannot step inside one of its own systems")
        actions = self._after_step = []
        self.steps += 1
        self.input.begin(reading)
        try:
            with self.active():
                esper.process(STEP)
                esper.clear_dead_entities()
        finally:
            self.input.end()
            self._after_step = None
        self.delivered, self.emitted = self.emitted, []
        for action in actions:
            action()

    def run(self, seconds: float) -> None:
        """Run for a time, rounded to whole steps."""
        self.step(round(to_number(seconds) * STEPS_PER_SECOND))

    def frame(self, dt: float) -> None:
        """Run the "frame" systems once, as the window does before it draws."""
        of_last_step = self.input.reading
        self.input.begin(self.input.take("frame"))
        try:
            with self.active():
                for system in self.frame_systems.copy():
                    system.process(dt)
        finally:
            self.input.end()
            self.input.reading = of_last_step

    @contextmanager
    def active(self) -> Iterator[None]:
        """Be esper's current world, with asset paths relative to the level."""
        with self.registry.current(), relative_to(self.folder):
            yield

    def emit(self, event: object) -> None:
        """Announce something, as any dataclass. Systems see it in the next step."""
        if isinstance(event, type):
            raise TypeError(f"{event.__name__} is a class, not an event: write {event.__name__}()")
        self.emitted.append(event)

    def events(self, kind: type[T]) -> list[T]:
        """The events of a type from the last finished step, in the order they were emitted."""
        return [event for event in self.delivered if isinstance(event, kind)]

    def derived(self, make: Callable[[World], T]) -> T:
        """The one `make(world)` of this world: a place for what a system can work out again, outside snapshots."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]  # type: ignore[no-any-return]

    def forget_derived(self) -> None:
        """Drop all that was derived, after entities have been put back or replaced wholesale."""
        self._derived.clear()
        self.forget_queries()
