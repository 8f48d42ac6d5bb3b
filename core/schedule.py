"""The order in which a world's systems run."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeAlias

import esper

from tain.core.errors import suggestion

if TYPE_CHECKING:
    from tain.core.world import World

SystemLike: TypeAlias = Callable[[Any, float], object] | esper.Processor

# esper runs higher priorities first. A processor added through esper itself has 0, so it runs with "update".
STAGES = {"update": 0, "level": -1000, "builtin": -2000, "late": -3000, "frame": -4000}


def takes(function: Callable[..., object], *arguments: str) -> bool:
    """Whether a function can be called with this many arguments, as far as its signature tells."""
    try:
        inspect.signature(function, follow_wrapped=False).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # a built-in one, which has no signature
        pass
    return True


class System(esper.Processor):
    """A function or processor as esper runs it, with its stage and the time that it last took."""

    def __init__(self, world: World, target: SystemLike, stage: str) -> None:
        if isinstance(target, type):
            raise TypeError(f"add_system needs a function or an instance: write {target.__name__}()")
        if not (callable(target) or isinstance(target, esper.Processor)):
            raise TypeError(f"a system is a function (world, dt) or an esper.Processor, not {target!r}")
        if stage not in STAGES:
            raise ValueError(f"no stage {stage!r}; use 'update', 'late' or 'frame'.{suggestion(stage, STAGES)}")
        self.world, self.target, self.stage = world, target, stage
        self.priority = STAGES[stage]
        self.name: str = getattr(target, "__name__", type(target).__name__)
        if not isinstance(target, esper.Processor) and not takes(target, "world", "dt"):
            raise TypeError(f"a system is called with the world and the step's length: write `{self.name}(world, dt)`")
        self.seconds = 0.0
        self.added_in = world.steps if world.stepping else None  # the step whose systems added it

    def process(self, dt: float) -> None:
        start = perf_counter()
        if isinstance(self.target, esper.Processor):
            self.target.process(dt)
        else:
            self.target(self.world, dt)
        self.seconds = perf_counter() - start

    def __eq__(self, other: Any) -> bool:
        return other is self or other is self.target  # so that esper.remove_processor finds it

    __hash__ = object.__hash__


def systems_of(world: World) -> list[Any]:
    """All that a world runs, in order: each a `System`, or a processor that was added through esper itself."""
    return [*world.registry.processors, *world.frame_systems]
