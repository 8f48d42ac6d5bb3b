"""Running a level's `setup` on a world, and setting the game aside while it runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tain.core.clock import Clock
from tain.core.entity import Entity
from tain.core.features import Additions
from tain.core.registry import Registry
from tain.core.schedule import SystemChanges
from tain.core.world import World


@contextmanager
def set_aside(world: World) -> Iterator[None]:
    """For a while, have a world be what it was before it had a level. The game waits, untouched."""
    schedule = world._registry.schedule
    schedule.notice(world.playing)
    blank: dict[str, Any] = {
        "_registry": Registry(world, schedule.without_level()),
        "_features": world._features.without(world._additions.features),
        "_additions": Additions(),
        "_derived": {},
        "_queries": {},
        "_after_step": None,
        "steps": 0,
        "clock": Clock(),
        "emitted": [],
        "delivered": [],
        "level": None,
        "playing": False,
    }
    game = {name: getattr(world, name) for name in (*blank, "folder", "random")}
    generator_state = world.random.getstate()
    vars(world).update(blank)
    world.random.seed(0)
    try:
        yield
    finally:
        vars(world).update(game)
        world.random.setstate(generator_state)


@contextmanager
def choosing_ids(world: World, choose: Callable[[str | None], Entity | None], fresh: int) -> Iterator[None]:
    """Ask `choose`, with its name, for each new entity's id. Where it has none, they count from `fresh`."""
    ids = world._registry.ids
    ids.choose, ids.upcoming = choose, fresh
    try:
        yield
    finally:
        ids.choose = None


def declare(world: World, setup: Callable[[], object]) -> Additions:
    """Run a level's `setup`, and return what it added beside entities. `World.install` puts that to work."""
    schedule, before = world._registry.schedule, dict(world._features.listed())
    schedule.notice(in_play=False)
    with world.active():
        setup()
    schedule.notice(in_play=True)
    systems, schedule.played = schedule.played, SystemChanges()
    handlers = tuple((name, each()) for name, weak in world._registry.handlers.items() for each in weak if each())
    after = world._features.listed()
    features = tuple((key, each) for key, each in after if key not in before or before[key] is not each)
    return Additions(systems, handlers, features)
