"""A world in time: its systems, its steps and events, and going back to a snapshot."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import MethodType, ModuleType
from typing import Any, NamedTuple, Protocol, Self, TypeVar
from weakref import WeakMethod, ref

import esper

from tain.core.arguments import checked
from tain.core.clock import STEP, STEPS_PER_SECOND, Clock
from tain.core.errors import StateError, class_given
from tain.core.features import Additions, Features, Keeper
from tain.core.fields import Flag, Number, to_integer, to_number
from tain.core.folders import relative_to
from tain.core.input import Input, Reading
from tain.core.registry import current_owner
from tain.core.schedule import System, SystemChanges, awake
from tain.core.sealed import Sealed
from tain.core.state.classes import Successors
from tain.core.state.snapshot import Snapshot
from tain.core.state.thaw import Thaw
from tain.core.store import Store

T = TypeVar("T")

_PAUSED, _SCALE = Flag(False), Number(1, low=0, high=100)


class LevelLink(Protocol):
    """What a world knows of the level that set it up."""

    path: Path

    def bookmark(self) -> Any:
        """What a snapshot must keep of the level."""

    def resume(self, bookmark: Any) -> None:
        """Take charge of the world, which has just been restored, and bring it up to date with any edits."""


class OtherState(NamedTuple):
    """A world's state beside its entities and its count of steps."""

    clock: Clock
    emitted: tuple[object, ...]
    delivered: tuple[object, ...]
    random: random.Random
    systems: SystemChanges
    kept: tuple[tuple[str, Any], ...]
    reading: Reading
    level: LevelLink | None
    bookmark: Any


class World(Store, Sealed):
    """Entities, their components, and the systems that change them. It starts empty, with no systems."""

    _called, _advice = "a World", " Keep game state in a component."

    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        self.input = Input()
        """Keys, mouse and gamepad."""
        self.random = random.Random(seed)
        """A seeded generator: the same level and inputs give the same run."""
        self.steps = 0
        """How many steps have begun, paused ones too."""
        self.clock = Clock()
        self.replaying = False
        """True while steps are run again for a rewind. A system that writes files or prints can hold back then."""
        self.level: LevelLink | None = None
        self.successors = Successors()
        self.jumps = 0  # how often its state has been replaced whole, which ends the history that led to it
        self.after_setup: list[Callable[[], object]] | None = None  # a list only while a level sets up
        self.folder: Path | None = None  # where the level's asset paths start from
        self.emitted: list[object] = []
        self.delivered: list[object] = []
        self.playing = False  # whether systems are running, or what they put off until the step's end
        self._after_step: list[Callable[[], object]] | None = None  # a list only while stepping
        self._features = Features()
        self._additions = Additions()
        self._derived: dict[Callable[[Any], Any], Any] = {}
        self._is_sealed = True

    @property
    def time(self) -> float:
        """Seconds of play. Inside a step, the time at its end."""
        return self.clock.played / STEPS_PER_SECOND

    @property
    def paused(self) -> bool:
        """While true, steps work only the widgets and the "paused" systems, and `time` stands still."""
        return self.clock.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self.clock = self.clock._replace(paused=checked("World.paused", _PAUSED.convert, paused))

    @property
    def time_scale(self) -> float:
        """Multiplies each step's `dt`: 0.5 is slow motion."""
        return self.clock.scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self.clock = self.clock._replace(scale=checked("World.time_scale", _SCALE.convert, scale))

    @property
    def stepping(self) -> bool:
        """Whether a step is running."""
        return self._after_step is not None

    def add_plugin(self, feature: Callable[[Self], object] | ModuleType) -> None:
        """Install a feature: a function of the world, or a module with one named `plugin`. Harmless twice."""
        install = getattr(feature, "plugin", None) if isinstance(feature, ModuleType) else feature
        if not callable(install):
            raise TypeError(f"a plugin is a function (world), or a module with one named plugin, not {feature!r}")
        if install not in self._features["plugin"]:
            if self.playing:
                raise RuntimeError("add plugins in setup; a system can add and remove other systems")
            self._features["plugin"][install] = None
            install(self)

    def provide(self, kind: type[T], service: T) -> None:
        """Offer an object to whoever asks for `service(kind)`, as a component does to reach its plugin."""
        self._features["service"][kind] = service

    def service(self, kind: type[T]) -> T | None:
        """What a plugin has provided for this type, if any has."""
        return self._features["service"].get(kind)

    def keep_state(
        self,
        name: str,
        snapshot: Callable[[Self], T],
        restore: Callable[[Self, T], object],
        rebuild: Callable[[Self], object] | None = None,
    ) -> None:
        """Have snapshots, edits and saves keep something that a plugin holds outside components.

        `snapshot(world)` gives a value, and `restore(world, value)` takes one back. With a `rebuild(world)`, saves
        leave the value out, and that is called to work it out from the components once a game has been loaded.
        """
        self._features["keeper"][name] = Keeper(snapshot, restore, rebuild)

    def add_pass(self, render_pass: esper.Processor, before: str = "overlay") -> None:
        """Have each renderer that draws this world run a pass, just before the one with that name."""
        if not isinstance(render_pass, esper.Processor):
            raise TypeError(f"a pass is an esper.Processor whose process takes the frame, not {render_pass!r}")
        self._features["pass"][render_pass] = before

    def features(self, sort: str) -> dict[Any, Any]:
        """Each "keeper" by its name, "service" by its type, or "pass" with the name of the one that follows it."""
        return self._features[sort].copy()

    def add_system(self, system: Callable[[Self, float], object] | esper.Processor, stage: str = "update") -> None:
        """Add a function `(world, dt)`, or an `esper.Processor` whose `process` takes `dt`.

        A step runs the "update" systems in the order they were added, the level's `update`, the built-in systems,
        then the "late" ones. While the world is `paused`, the "paused" ones run in their place. "frame" systems run
        once for each frame of the window.
        """
        wrapped = System(self, system, stage)
        self.after_step(lambda: self._registry.schedule.add(wrapped))

    def remove_system(self, system: Callable[[Self, float], object] | esper.Processor) -> None:
        """Stop running a system. Harmless if it was never added."""
        self.after_step(lambda: self._registry.schedule.remove(system))

    def systems(self) -> list[Any]:
        """All that runs, in order: each has a `name`, `stage` and `target`, unless it was given to esper itself."""
        return self._registry.schedule.running()

    @property
    def played(self) -> SystemChanges:
        """The systems that play has added and removed."""
        self._registry.schedule.notice(self.playing)
        return self._registry.schedule.played

    def after_step(self, action: Callable[[], object]) -> None:
        """Do something when the running step ends, or at once if none is running."""
        if self._after_step is None:
            action()
        else:
            self._after_step.append(action)

    def step(self, n: int = 1) -> None:
        """Run `n` fixed steps of 1/60 s."""
        for _ in range(n if type(n) is int and n >= 0 else to_integer(n, low=0)):
            self.step_with(self.input.take("step"))

    def step_with(self, reading: Reading) -> None:
        """Run one step on given input, as a replay does."""
        if self._after_step is not None:
            raise RuntimeError("a world cannot step inside one of its own systems")
        if self.after_setup is not None:
            raise RuntimeError("a level's setup only declares its world, and cannot step it; remove this line")
        with _InPlay(self):
            actions = self._after_step = []
            self.steps += 1
            self._advance_clock()
            waiting = len(self.emitted)
            self.input.begin(reading)
            try:
                with self._registry.current(), relative_to(self.folder):
                    schedule, in_use = self._registry.schedule, self._registry.members.keys()
                    if self.clock.paused:
                        for system in awake(schedule.in_pause(), in_use):
                            system.process(STEP)
                    else:
                        esper.clear_dead_entities()
                        for system in awake(schedule.processors.copy(), in_use):  # which esper lets a system change
                            system.process(STEP * self.clock.scale)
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

    def _advance_clock(self) -> None:
        played, paused, scale, withheld = self.clock
        if not paused:
            self.clock = Clock(played + scale, paused, scale)
            self.delivered = [*withheld, *self.delivered] if withheld else self.delivered
        elif withheld is None:
            self.clock, self.delivered = Clock(played, paused, scale, tuple(self.delivered)), []

    def run(self, seconds: float) -> None:
        """Run for a time, rounded to whole steps."""
        self.step(round(to_number(seconds) * STEPS_PER_SECOND))

    def frame(self, dt: float, without: Collection[System] = (), reading: Reading | None = None) -> None:
        """Run the "frame" systems once, as the window does before it draws. A replay gives the `reading`."""
        of_last_step = self.input.reading
        self.input.begin(reading or self.input.take("frame"))
        try:
            with _InPlay(self), self.active():
                for system in self._registry.schedule.frame_systems.copy():
                    if system not in without:
                        system.process(dt)
        finally:
            self.input.end()
            self.input.reading = of_last_step

    def snapshot(self, earlier: Snapshot | None = None) -> Snapshot:
        """All of the game's state: entities, components, the clock, events, `random` and the systems added in play.

        What has not changed since an `earlier` one is shared with it, which saves time and memory.
        """
        level = self.level
        kept = tuple((name, keeper.snapshot(self)) for name, keeper in self.features("keeper").items())
        events, bookmark = (tuple(self.emitted), tuple(self.delivered)), level and level.bookmark()
        rest = OtherState(self.clock, *events, self.random, self.played, kept, self.input.reading, level, bookmark)
        return Snapshot(self._registry, self.steps, rest, self.successors, earlier)

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, or forward, to a snapshot. Ids survive, and components in hand take their old values.

        Edits made to the level since are kept. Inside a system, it takes effect when the step ends. Raises
        `StateError`, and changes nothing, if the snapshot holds a generator, which Python cannot wind back.
        """
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"restore takes what world.snapshot() returned, not {snapshot!r}")
        for iterator in snapshot.image.iterators:
            what = f"{snapshot.image.holder(iterator)} holds a {type(iterator).__name__}"
            raise StateError(
                f"{what}, which cannot be wound back. Keep its progress in fields, such as a step's number"
            )

        def go_back() -> None:
            with self.all_or_nothing(needed=snapshot.successors is not self.successors):
                rest = self.put_back(snapshot)
                if rest.level is not None and snapshot.owner is self:
                    rest.level.resume(rest.bookmark)
            self.jumps += 1

        self.after_step(go_back)

    def put_back(self, snapshot: Snapshot, thaw: Thaw | None = None) -> OtherState:
        """`restore`, at once, with no edit merged in. Instances are brought up to date with their classes."""
        other = snapshot.owner is not self
        if thaw is None and (other or snapshot.successors is not self.successors):
            thaw = Thaw(self.successors, snapshot.image.contents(), copying=other)
            thaw.done |= {id(snapshot.owner): self, id(snapshot.owner.input): self.input}
            thaw.into[id(snapshot.rest.random)] = self.random
        rest: OtherState = snapshot.put_back(self._registry, thaw)
        self.steps, self.random, self.input.reading = snapshot.steps, rest.random, rest.reading
        self.clock, self.emitted, self.delivered = rest.clock, list(rest.emitted), list(rest.delivered)
        self.resume_with(rest.systems, dict(rest.kept))
        return rest

    def resume_with(self, systems: SystemChanges, kept: Mapping[str, Any]) -> None:
        """Go on after the entities have been replaced, with what play did to the systems and what keepers kept."""
        self._registry.schedule.notice(self.playing)
        self._registry.schedule.played = systems
        self.forget_derived()
        for name, keeper in self.features("keeper").items():
            if name in kept:
                keeper.restore(self, kept[name])
            elif keeper.rebuild:
                keeper.rebuild(self)

    @contextmanager
    def all_or_nothing(self, needed: bool = True) -> Iterator[Snapshot | None]:
        """If the block raises, the world is put back as it was, with the level that it had."""
        before = self.snapshot() if needed else None
        level, folder, additions = self.level, self.folder, self._additions
        try:
            yield before
        except BaseException:
            if before is not None:
                self.level, self.folder, self.successors = level, folder, before.successors
                self.install(additions)
                self.put_back(before)
            raise

    def install(self, additions: Additions) -> None:
        """Put a level's systems, handlers and features in place of the last level's."""
        registry, old = self._registry, self._additions
        for name, handler in old.handlers:
            weak = WeakMethod(handler) if isinstance(handler, MethodType) else ref(handler)
            registry.handlers.get(name, set()).discard(weak)
        with registry.current():
            for name, handler in additions.handlers:
                esper.set_handler(name, handler)
        self._features = self._features.without(old.features)
        self._features.add(additions.features)
        registry.schedule.notice(self.playing)
        registry.schedule.declare(additions.systems)
        self._additions = additions

    @contextmanager
    def active(self) -> Iterator[None]:
        """Be esper's current world, with asset paths relative to the level."""
        with self._registry.current(), relative_to(self.folder):
            yield

    def emit(self, event: object) -> None:
        """Announce something, as any dataclass. Systems see it in the next step."""
        if isinstance(event, type):
            raise class_given(event, "an event")
        self.emitted.append(event)

    def events(self, kind: type[T]) -> list[T]:
        """The events of a type from the last finished step, in the order they were emitted."""
        return [event for event in self.delivered if isinstance(event, kind)]

    def derived(self, make: Callable[[Self], T]) -> T:
        """The one `make(world)` of this world: a place for what a system can work out again, outside snapshots."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]  # type: ignore[no-any-return]

    def forget_derived(self) -> None:
        """Drop all that was derived, after entities have been put back or replaced wholesale."""
        self._derived.clear()
        self._queries.clear()  # which keep their component classes alive


def active_world() -> World | None:
    """The one that is setting up or stepping, or is in its `active` block."""
    world: World | None = current_owner()
    return world


class _InPlay:
    """The systems that are added and removed in this `with` block are play's doing."""

    def __init__(self, world: World) -> None:
        self._world = world

    def __enter__(self) -> None:
        self._was_playing = self._world.playing
        self._world._registry.schedule.notice(self._was_playing)
        self._world.playing = True

    def __exit__(self, *details: object) -> None:
        self._world._registry.schedule.notice(in_play=True)
        self._world.playing = self._was_playing
