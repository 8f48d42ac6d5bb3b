"""`Tween`. The curves are worked out for all at once, and so are the writes to plain fields of column components."""

import numpy as np

from tain.components.timing import emit_copy, retire
from tain.components.transform import Transform, set_rotations
from tain.components.tween import Tween, named_component, set_amount, to_amount
from tain.core.easing import EASINGS
from tain.core.fields import Number, Paint, Position, Size, Vector
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.schedule import only_with
from tain.core.schema import ColumnComponent, reacts_to_writes, schema_of
from tain.core.table import Table
from tain.core.world import World
from tain.systems.timing.timers import SLACK, advance, records_in

_ONCE, _SWING = (Tween.repeat.options.index(way) for way in ("once", "swing"))
_AXES = ("x", "y", "z")
_CURVES = tuple(EASINGS.values())
_BOUNDS: dict[type, tuple[float, float]] = dict.fromkeys((Vector, Position, Size), (-np.inf, np.inf)) | {Paint: (0, 1)}


@only_with(Tween)
def tweens(world: World, dt: float) -> None:
    """Move every tweened field on by a step."""
    table, rows = world.table(Tween), advance(world, Tween, dt)
    rows = rows[table["elapsed"][rows] > table["delay"][rows] + SLACK]
    for record in records_in(world, rows[table["origin"][0, rows] == 0]):
        _begin(record)
    rows = rows[table.present[rows]]
    rows = rows[np.argsort(world.row_entities[rows])]  # of two tweens of one field, the newer entity's is written last
    shares, arrived = _progress(table, rows, dt)
    starts = np.where(table["start"][0, rows] > 0, table["start"][1:, rows], table["origin"][1:, rows])
    ends = table["to"][1:, rows]
    values = np.where(shares == 1, ends, starts + (ends - starts) * shares)
    names, fields = table.objects[[Tween.component.object_column, Tween.field.object_column]][:, rows]
    lost = np.zeros(len(rows), bool)
    for name, field in sorted(set(zip(names.tolist(), fields.tolist(), strict=True))):
        group = np.flatnonzero((names == name) & (fields == field))
        lost[group] = ~_write(world, rows[group], name, field, values[:, group], (starts[:, group], ends[:, group]))
    for record in records_in(world, rows[arrived & ~lost]):
        emit_copy(world, record[Tween].event)
    for record in records_in(world, rows[lost | arrived & (table["repeat"][rows] == _ONCE)]):
        retire(record, Tween)


def _begin(record: Record) -> None:
    tween: Tween = record[Tween]
    holder = record if tween.target is None else record.world.find(tween.target)
    subject = None if holder is None else named_component(holder, tween.component)
    if subject is None or not hasattr(subject, tween.field):  # a save may be from before a patch
        retire(record, Tween)
    else:
        tween.origin = to_amount(getattr(subject, tween.field))


def _progress(table: Table, rows: Array, dt: float) -> tuple[Array, Array]:
    """How far along its way each tween is, and whether it reached an end in this step."""
    seconds, repeat = np.maximum(table["seconds"][rows], 2 * SLACK), table["repeat"][rows]
    time = table["elapsed"][rows] - table["delay"][rows]
    laps = (time + SLACK) // seconds
    arrived = laps > np.where(repeat == _ONCE, 0, np.maximum((time - dt + SLACK) // seconds, 0))
    shares = np.clip(time / seconds - laps, 0, 1)
    shares = np.where((repeat == _SWING) & (laps % 2 == 1), 1 - shares, shares)
    eases = table["ease"][rows]
    for ease in set(eases.tolist()):
        shares[eases == ease] = _CURVES[int(ease)](shares[eases == ease])
    return np.where(arrived & (repeat == _ONCE), 1, shares), arrived


def _write(world: World, rows: Array, name: str, field: str, values: Array, ends: tuple[Array, Array]) -> Array:
    """Give one field these values for the tweens in `rows`. Returns which of them still have something to change."""
    tween_table = world.table(Tween)
    targets = tween_table["target"][rows].astype(np.int64)
    subject_rows = rows.copy()
    holders = map(world.find, targets[targets > 0].tolist())
    subject_rows[targets > 0] = [-1 if holder is None else holder.row for holder in holders]
    found: Array = subject_rows >= 0
    kinds = [kind for kind in world.kinds() if kind.__name__ == name]
    if len(kinds) == 1 and (plain := _plain_column(world, kinds[0], field)):
        column, bounds = plain
        found &= world.table(kinds[0]).present[subject_rows]
        column[:, subject_rows[found]] = np.clip(values[: len(column), found], *bounds)
        world.touch(kinds[0], subject_rows[found])
        return found
    if kinds == [Transform] and field == "rotation" and np.isfinite(values).all():
        found &= world.table(Transform).present[subject_rows]
        set_rotations(world.table(Transform), subject_rows[found], values[:3, found])
        world.touch(Transform, subject_rows[found])
        return found
    entities, counts = world.row_entities[subject_rows].tolist(), tween_table["origin"][0, rows].astype(int).tolist()
    for index in np.flatnonzero(found).tolist():
        subject = named_component(world.record(entities[index]), name)
        if subject is None or not hasattr(subject, field):
            found[index] = False
            continue
        parts = values[: counts[index], index]
        try:
            set_amount(subject, field, tuple(parts.tolist()))
        except ValueError:  # the curve has overshot what the field can take
            low, high = np.sort([end[: counts[index], index] for end in ends], axis=0)
            set_amount(subject, field, tuple(np.clip(parts, low, high).tolist()))
    return found


def _plain_column(world: World, kind: type, name: str) -> tuple[Array, tuple[float, float]] | None:
    """A field's numbers and their range if it can be written as a column, or None if it has to be assigned."""
    if not issubclass(kind, ColumnComponent) or reacts_to_writes(kind):
        return None
    table, field = world.table(kind), schema_of(kind).get(name)
    if kind is Transform and name in _AXES:
        return table["position"][None, _AXES.index(name)], _BOUNDS[Vector]
    if type(field) is Number and field.above == -np.inf:
        return table[name][None], (field.low, field.high)
    return (table[name], _BOUNDS[type(field)]) if type(field) in _BOUNDS else None


def plugin(world: World) -> None:
    """Run tweens."""
    world.add_system(tweens, "builtin")
