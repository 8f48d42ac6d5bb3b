"""The systems and esper event handlers that a level declares, which a save replaces."""

from __future__ import annotations

from collections.abc import Callable
from types import MethodType
from typing import Any
from weakref import WeakMethod, ref

import esper

from tain.core.schedule import System, systems_of
from tain.core.world import World


class LevelSystems:
    """What a `setup` added to its world's standard systems, and which of those it removed."""

    def __init__(self, world: World, standard: list[Any]) -> None:
        now, before = systems_of(world), set(map(id, standard))
        self._added = [system for system in now if id(system) not in before]
        self._standard = [system.target for system in standard]
        self._removed = [system.target for system in standard if system not in now]
        self._displaced = [system for system in standard if system not in now]
        handlers = world.registry.handlers
        self._handlers = [(name, each()) for name, references in handlers.items() for each in references if each()]

    def redirect(self, redirect: Callable[[Any], Any]) -> None:
        """Point the systems, and all that they captured, at the running world."""
        for system in self._added:
            if isinstance(system, System):
                system.world, system.target = redirect(system.world), redirect(system.target)
            else:
                redirect(system)
        self._handlers = [(name, redirect(handler)) for name, handler in self._handlers]

    def replace(self, old: LevelSystems | None, world: World) -> None:
        """Take the place of another level's systems. Those added from outside stay, in their order."""
        registry, systems = world.registry, systems_of(world)
        if old is not None:
            leaving = set(map(id, old._added))
            systems = [system for system in systems if id(system) not in leaving] + old._displaced
            for system in old._added:
                registry.processor_types.pop(type(_processor(system)), None)
            for name, handler in old._handlers:
                registry.handlers.get(name, set()).discard(_weak(handler))
        self._displaced = [system for system in systems if getattr(system, "target", None) in self._removed]
        ranks = {id(system): _rank(system, self._standard) for system in systems if system not in self._displaced}
        ranks |= dict.fromkeys(map(id, self._added), len(self._standard))
        systems = [system for system in systems + self._added if id(system) in ranks]
        systems.sort(key=lambda system: (-system.priority, ranks[id(system)]))
        world.frame_systems[:] = [system for system in systems if getattr(system, "stage", None) == "frame"]
        registry.processors[:] = [system for system in systems if getattr(system, "stage", None) != "frame"]
        for processor in filter(None, map(_processor, self._added)):
            registry.processor_types[type(processor)] = processor
        for name, handler in self._handlers:
            with registry.current():
                esper.set_handler(name, handler)


def _rank(system: Any, standard: list[Any]) -> int:
    """Within a stage, the standard systems come first, then the level's, then those added from outside."""
    target = getattr(system, "target", None)
    return standard.index(target) if target in standard else len(standard) + 1


def _processor(system: Any) -> esper.Processor | None:
    target = system.target if isinstance(system, System) else system
    return target if isinstance(target, esper.Processor) else None


def _weak(handler: Any) -> Any:
    return WeakMethod(handler) if isinstance(handler, MethodType) else ref(handler)
