"""`Timer` and `Lifetime`, counted for all entities at once."""

from tain.components.timing import Lifetime, Timer, TimerDone, emit_copy, retire
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.schedule import only_with
from tain.core.schema import Component
from tain.core.world import World

SLACK = 1e-7  # seconds: sixty sixtieths add up to a little less than one
_SHORTEST_PERIOD = 0.001


def advance(world: World, kind: type[Component], dt: float) -> Array:
    """Add a step to the time of each component of a kind that is not paused. Returns their rows."""
    table = world.table(kind)
    present = table.present.nonzero()[0]
    rows: Array = present[table["paused"][present] == 0]
    table["elapsed"][rows] += dt
    world.touch(kind)
    return rows


def records_in(world: World, rows: Array) -> list[Record]:
    """The entities in these rows, in id order, which unlike the rows' order does not depend on history."""
    return [world.record(entity) for entity in sorted(world.row_entities[rows].tolist())]


def _due(world: World, kind: type[Timer | Lifetime], dt: float) -> list[Record]:
    if not world.having(kind):
        return []
    table, rows = world.table(kind), advance(world, kind, dt)
    return records_in(world, rows[table["elapsed"][rows] + SLACK >= table["seconds"][rows]])


@only_with(Timer, Lifetime)
def timers(world: World, dt: float) -> None:
    """Emit the event of each `Timer` that has run out, then despawn what has outlived its `Lifetime`."""
    for record in _due(world, Timer, dt):
        timer: Timer = record[Timer]
        event = TimerDone(record.entity) if timer.event is None else timer.event
        if timer.repeat:
            period = max(timer.seconds, _SHORTEST_PERIOD) if timer.seconds else dt
            overdue = min(timer.elapsed - period, dt)  # a period that has just been cut short owes no backlog
            times = 1 + int((overdue + SLACK) // period) if timer.elapsed + SLACK >= period else 0
            timer.elapsed = overdue - (times - 1) * period
        else:
            times = 1
            retire(record, Timer)
        for _ in range(times):
            emit_copy(world, event)
    for record in _due(world, Lifetime, dt):
        world.despawn(record.entity)


def plugin(world: World) -> None:
    """Run timers and lifetimes."""
    world.add_system(timers, "builtin")
