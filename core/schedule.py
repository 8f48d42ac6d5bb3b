"""Which systems a world runs, and in what order."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, KeysView
from operator import is_
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias, TypeVar

import esper

from tain.core.errors import suggestion

F = TypeVar("F", bound=Callable[..., object])
SystemLike: TypeAlias = Callable[[Any, float], object] | esper.Processor

# esper runs higher priorities first. A processor added through esper itself has 0, so it runs with "update".
STAGES = {"input": 0, "update": 0, "level": -1000, "paused": -1000, "builtin": -2000, "output": -2000, "late": -3000}
STAGES["frame"] = -4000
_IN_PAUSE = ("input", "paused", "output")  # widgets and sounds, around a game's own


def takes(function: Callable[..., object], *arguments: str) -> bool:
    """Whether a function can be called with this many arguments, as far as its signature tells."""
    try:
        inspect.signature(function, follow_wrapped=False).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # a built-in one, which has no signature
        pass
    return True


def only_with(*kinds: type) -> Callable[[F], F]:
    """Have steps pass over a system while no entity has a component of any of these types."""

    def mark(system: F) -> F:
        vars(system)["only_with"] = kinds
        return system

    return mark


def awake(systems: Iterable[Any], in_use: KeysView[type]) -> Iterator[Any]:
    """Those that have work, given the types of component that are `in_use` when the turn of each comes."""
    for system in systems:
        if type(system) is System and system.only_with and in_use.isdisjoint(system.only_with):
            system.seconds = 0.0
        else:
            yield system


class System(esper.Processor):
    """A function or processor as esper runs it, with its stage and the time that it last took."""

    def __init__(self, world: object, target: SystemLike, stage: str) -> None:
        if isinstance(target, type):
            raise TypeError(f"add_system needs a function or an instance: write {target.__name__}()")
        if not (callable(target) or isinstance(target, esper.Processor)):
            raise TypeError(f"a system is a function (world, dt) or an esper.Processor, not {target!r}")
        if stage not in STAGES:
            raise ValueError(
                f"no stage {stage!r}; use 'update', 'late', 'paused' or 'frame'.{suggestion(stage, STAGES)}"
            )
        self.world, self.target, self.stage = world, target, stage
        self.priority = STAGES[stage]
        self.name: str = getattr(target, "__name__", type(target).__name__)
        if not isinstance(target, esper.Processor) and not takes(target, "world", "dt"):
            raise TypeError(f"a system is called with the world and the step's length: write `{self.name}(world, dt)`")
        self.only_with: tuple[type, ...] = getattr(target, "only_with", ()) if inspect.isfunction(target) else ()
        self.seconds = 0.0

    def process(self, dt: float) -> None:
        if not dt and self.stage == "builtin":  # with time stopped, nothing moves
            return
        start = perf_counter()
        if isinstance(self.target, esper.Processor):
            self.target.process(dt)
        else:
            self.target(self.world, dt)
        self.seconds = perf_counter() - start

    def __eq__(self, other: Any) -> bool:
        return other is self or other is self.target  # so that esper.remove_processor finds it

    __hash__ = object.__hash__


class SystemChanges(NamedTuple):
    """What a level's `setup`, or its play, has done to a schedule.

    Attributes:
        added: Each function or processor with its stage, which is None for a processor that was given to esper itself.
        removed: Systems that were there before, by name and by how many of that name precede them.
    """

    added: tuple[tuple[Any, str | None], ...] = ()
    removed: tuple[tuple[str, int], ...] = ()


class Schedule:
    """Within a stage run the engine's systems, the level's, those added from outside, and those that play added.

    esper changes `processors` as it likes, and `notice` works out afterwards what has happened.
    """

    def __init__(self, world: object) -> None:
        self.processors: list[Any] = []
        self.processor_types: dict[type, esper.Processor] = {}
        self.frame_systems: list[System] = []
        self.paused_systems: list[System] = []
        self._world = world
        self._before_level: list[Any] = []
        self._after_level: list[Any] | None = None  # until there is a level
        self._declared: list[Any] = []
        self._played: list[Any] = []
        self._removed_by_level: tuple[tuple[str, int], ...] = ()
        self._removed_in_play: tuple[tuple[str, int], ...] = ()
        self._noticed: list[Any] = []

    def running(self) -> list[Any]:
        """All that runs, in order: each a `System`, or a processor that was added through esper itself."""
        return self.processors + self.paused_systems + self.frame_systems

    def in_pause(self) -> list[System]:
        """What a step runs while the game is paused."""
        systems = [each for each in self.running() if isinstance(each, System) and each.stage in _IN_PAUSE]
        return sorted(systems, key=lambda system: -system.priority)

    def add(self, system: System) -> None:
        """Start running a system."""
        systems: list[Any] = self._apart().get(system.stage, self.processors)
        systems.append(system)
        systems.sort(key=lambda each: -each.priority)
        if isinstance(system.target, esper.Processor):
            self.processor_types[type(system.target)] = system.target

    def remove(self, target: SystemLike) -> None:
        """Stop running a function or processor."""
        lists: tuple[list[Any], ...] = (self.processors, *self._apart().values())
        for systems in lists:
            systems[:] = [each for each in systems if target not in (each, _target(each))]

    def notice(self, in_play: bool) -> None:
        """Take what has been added and removed since the last call as play's doing, or as done from outside."""
        running = self.running()
        if len(running) == len(self._noticed) and all(map(is_, running, self._noticed)):
            return
        added, gone = _without(running, self._noticed), _without(self._noticed, running)
        self._played = _without(self._played, gone)
        if in_play:
            self._played += added
            self._removed_in_play += tuple(key for key, each in self._standing() if not _without([each], gone))
        else:
            for systems in filter(None, (self._before_level, self._declared, self._after_level)):
                systems[:] = _without(systems, gone)
            (self._before_level if self._after_level is None else self._after_level).extend(added)
        self._arrange()

    @property
    def played(self) -> SystemChanges:
        """What play has done, which is part of a game's state."""
        added = tuple((_target(each), each.stage if isinstance(each, System) else None) for each in self._played)
        return SystemChanges(added, self._removed_in_play)

    @played.setter
    def played(self, changes: SystemChanges) -> None:
        self._played, self._removed_in_play = self._systems(changes), changes.removed
        self._arrange()

    def declare(self, changes: SystemChanges) -> None:
        """Run a level's systems in place of the last level's."""
        self._declared, self._removed_by_level = self._systems(changes), changes.removed
        self._after_level = self._after_level or []
        self._arrange()

    def without_level(self) -> Schedule:
        """A schedule with the systems that this had before it had a level."""
        bare = Schedule(self._world)
        bare._before_level = self._before_level.copy()
        bare._arrange()
        return bare

    def _apart(self) -> dict[str, list[System]]:
        """The stages that esper does not run."""
        return {"paused": self.paused_systems, "frame": self.frame_systems}

    def _systems(self, changes: SystemChanges) -> list[Any]:
        return [target if stage is None else System(self._world, target, stage) for target, stage in changes.added]

    def _standing(self) -> list[tuple[tuple[str, int], Any]]:
        counts, keyed = Counter[str](), []
        for system in (*self._before_level, *self._declared, *(self._after_level or ())):
            code = _target(system) if hasattr(_target(system), "__qualname__") else type(_target(system))
            name = f"tain {code.__qualname__}" if code.__module__.startswith("tain.systems") else code.__qualname__
            keyed.append(((name, counts[name]), system))
            counts[name] += 1
        return keyed

    def _arrange(self) -> None:
        removed = self._removed_by_level + self._removed_in_play
        systems = [system for key, system in self._standing() if key not in removed] + self._played
        systems.sort(key=lambda system: -system.priority)
        for stage, apart in self._apart().items():
            apart[:] = [each for each in systems if isinstance(each, System) and each.stage == stage]
        self.processors[:] = _without(systems, self.frame_systems + self.paused_systems)
        self.processor_types.clear()
        self.processor_types |= {
            type(each): each for each in map(_target, systems) if isinstance(each, esper.Processor)
        }
        self._noticed = self.running()


def _target(system: Any) -> Any:
    return system.target if isinstance(system, System) else system


def _without(systems: Iterable[Any], others: Iterable[Any]) -> list[Any]:
    excluded = set(map(id, others))
    return [system for system in systems if id(system) not in excluded]
