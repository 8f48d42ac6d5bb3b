"""A scene and its clock."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, Self, TypeVar

import esper

from tain.core.errors import class_given
from tain.core.fields import to_integer, to_number
from tain.core.folders import relative_to
from tain.core.frozen import Successors, Thaw
from tain.core.input import Input, Reading
from tain.core.schedule import System, systems_of
from tain.core.snapshot import Snapshot
from tain.core.store import Store

T = TypeVar("T")

STEPS_PER_SECOND = 60
STEP = 1 / STEPS_PER_SECOND


class LevelLink(Protocol):
    """What a world knows of the level that set it up."""

    path: Path
    successors: Successors | None

    def bookmark(self, world: World) -> Any:
        """What a snapshot must keep of the level."""

    def resume(self, world: World, bookmark: Any, thaw: Thaw) -> None:
        """Take charge of a world that has just been restored, and bring it up to date with any edits."""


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
        self.replaying = False
        """True while steps are run again for a rewind. A system that writes files or prints can hold back then."""
        self.level: LevelLink | None = None
        self.jumps = 0  # how often its state has been replaced whole, which ends the history that led to it
        self.after_setup: list[Callable[[Any], object]] | None = None  # a list only while a level sets up
        self.folder: Path | None = None  # where the level's asset paths start from
        self.frame_systems: list[System] = []
        self.emitted: list[object] = []
        self.delivered: list[object] = []
        self._after_step: list[Callable[[], object]] | None = None  # a list only while stepping
        self._plugins: set[object] = set()
        self._services: dict[type, Any] = {}
        self._derived: dict[Callable[[World], Any], Any] = {}

    @property
    def time(self) -> float:
        """Seconds of play. Inside a step, the time at its end."""
        return self.steps / STEPS_PER_SECOND

    @property
    def stepping(self) -> bool:
        """Whether a step is running."""
        return self._after_step is not None

    def add_plugin(self, feature: Callable[[Self], object] | ModuleType) -> None:
        """Install a feature: a function of the world, or a module with one named `plugin`. Harmless twice."""
        install = getattr(feature, "plugin", None) if isinstance(feature, ModuleType) else feature
        if not callable(install):
            raise TypeError(f"a plugin is a function (world), or a module with one named plugin, not {feature!r}")
        if install not in self._plugins:
            self._plugins.add(install)
            install(self)

    def provide(self, kind: type[T], service: T) -> None:
        """Offer an object to whoever asks for `service(kind)`, as a component does to reach its plugin."""
        self._services[kind] = service

    def service(self, kind: type[T]) -> T | None:
        """What a plugin has provided for this type, if any has."""
        return self._services.get(kind)

    def add_system(self, system: Callable[[Self, float], object] | esper.Processor, stage: str = "update") -> None:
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

    def remove_system(self, system: Callable[[Self, float], object] | esper.Processor) -> None:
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
        if self.after_setup is not None:
            raise RuntimeError("a level's setup only declares its world, and cannot step it; remove this line")
        actions = self._after_step = []
        self.steps += 1
        waiting = len(self.emitted)
        self.input.begin(reading)
        try:
            with self.active():
                esper.process(STEP)
                esper.clear_dead_entities()
        except BaseException:  # no system may see an event twice, or one from a step that never finished
            self.delivered, self.emitted = [], self.emitted[:waiting]
            raise
        finally:
            self.input.end()
            self._after_step = None
        self.delivered, self.emitted = self.emitted, []
        for action in actions:
            action()

    def run(self, seconds: float) -> None:
        """Run for a time, rounded to whole steps."""
        self.step(round(to_number(seconds) * STEPS_PER_SECOND))

    def frame(self, dt: float, without: Collection[System] = ()) -> None:
        """Run the "frame" systems once, as the window does before it draws."""
        of_last_step = self.input.reading
        self.input.begin(self.input.take("frame"))
        try:
            with self.active():
                for system in self.frame_systems.copy():
                    if system not in without:
                        system.process(dt)
        finally:
            self.input.end()
            self.input.reading = of_last_step

    def snapshot(self) -> Snapshot:
        """All simulation state: entities, components, the clock, events and `random`.

        Inside a component, an object that is not a plain value, container, array or dataclass is kept by reference.
        """
        return Snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, or forward, to a snapshot. Ids survive, and components in hand take their old values.

        Edits made to the level since are kept. Inside a system, it takes effect when the step ends.
        """
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"restore takes what world.snapshot() returned, not {snapshot!r}")

        def put_back() -> None:
            own = snapshot.is_of(self)
            level = snapshot.level if own else None
            thaw = Thaw(level.successors if level else None, copying=not own)
            snapshot.put_back(self, thaw)
            for system in systems_of(self):
                if isinstance(system, System) and (system.added_in or 0) > snapshot.steps:
                    self.remove_system(system)  # or the step that added it would add it again
            if level is not None:
                level.resume(self, snapshot.bookmark, thaw)
            self.jumps += 1

        self.after_step(put_back)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Be esper's current world, with asset paths relative to the level."""
        with self.registry.current(), relative_to(self.folder):
            yield

    def emit(self, event: object) -> None:
        """Announce something, as any dataclass. Systems see it in the next step."""
        if isinstance(event, type):
            raise class_given(event, "an event")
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
