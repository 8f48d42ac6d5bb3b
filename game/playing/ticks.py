"""All that comes into a step from outside: the input, the frames and writes since the step before, and saved games."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from tain.components.camera import Camera
from tain.components.settings import SettingsMenu
from tain.components.transform import Parent, Transform
from tain.core.entity import Entity
from tain.core.errors import NotFoundError
from tain.core.input import Reading
from tain.core.rewrite import write_fields
from tain.core.schedule import System
from tain.core.schema import ColumnComponent, Component, schema_of, state_of
from tain.core.state.image import alike
from tain.core.world import World
from tain.playing.adjustments import Adjustment
from tain.saving.games import give_answer
from tain.saving.journal import Answer, Journal

_FEW = 32  # a type with more components than this is followed on cameras only


class Write(NamedTuple):
    """Fields that were set between two steps, as camera controls set the camera's pose."""

    entity: Entity
    kind: type[Component]
    values: dict[str, Any]


class FrameRun(NamedTuple):
    """One run of a game's own "frame" systems, which may change anything."""

    seconds: float
    reading: Reading


Between = FrameRun | Adjustment
"""What can happen between two steps, in an order that matters."""


def repeat(world: World, happenings: Iterable[Between]) -> None:
    """Do these again."""
    for each in happenings:
        if isinstance(each, FrameRun):
            world.frame(each.seconds, built_in_frame_systems(world), each.reading)
        else:
            with suppress(NotFoundError):  # the level has been edited since, and no longer has what was set
                each.apply(world)


class Tick(NamedTuple):
    """What it takes to run one step again. `before` and `after` are what the disk answered ahead of it, and in it."""

    reading: Reading
    writes: tuple[Write, ...] = ()
    frames: tuple[Between, ...] = ()
    before: tuple[Answer, ...] = ()
    after: tuple[Answer, ...] = ()
    pace: tuple[bool, float] | None = None  # `paused` and `time_scale`, if they were set since the step before

    def repeats(self, other: Tick) -> bool:
        """`==`, but for writes that differ in the sign of a zero."""
        pairs = zip(self.writes, other.writes, strict=False)
        return self == other and all(alike((*ours.values.values(),), (*its.values.values(),)) for ours, its in pairs)

    def lead_up(self, world: World) -> None:
        """Do again what happened between the step before and this one."""
        journal_of(world).take()
        for answer in self.before:
            give_answer(world, answer)
        repeat(world, self.frames)
        if self.pace is not None:
            world.paused, world.time_scale = self.pace
        for entity, kind, values in self.writes:
            component = world.try_get(entity, world.successors.current(kind))
            if component is not None:
                schema = schema_of(type(component))
                write_fields(component, {name: value for name, value in values.items() if name in schema})

    def replay(self, world: World) -> None:
        """Run the step again. The world must be `replaying`."""
        self.lead_up(world)
        journal = journal_of(world)
        journal.answers = deque(self.after)
        world.step_with(self.reading)
        for answer in journal.take():  # the game did not ask again, since it looked at the disk first
            give_answer(world, answer)


def journal_of(world: World) -> Journal:
    """The world's journal, which is begun if it has none."""
    if (journal := world.service(Journal)) is None:
        world.provide(Journal, journal := Journal())
    return journal


def built_in_frame_systems(world: World) -> list[System]:
    """Those whose work is all in what they write to cameras."""
    systems = [each for each in world.systems() if getattr(each, "stage", None) == "frame"]
    return [each for each in systems if getattr(each.target, "__module__", "").startswith("tain.systems.")]


def has_own_frame_systems(world: World) -> bool:
    """Whether a game has "frame" systems, which are run again with the steps."""
    return sum(getattr(each, "stage", None) == "frame" for each in world.systems()) > len(built_in_frame_systems(world))


class ChoiceLog:
    """The keys mean what the player has bound them to, so a settings menu's choices are input too."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._seen: object = None

    def take(self) -> tuple[Write, ...]:
        """The choices, if they may have been read from the disk since the last call."""
        world, seen = self._world, self._seen
        self._seen = world.jumps, world.member_stamp(SettingsMenu)
        menus = world.query(SettingsMenu) if self._seen != seen else ()
        return tuple(
            Write(entity, SettingsMenu, {"options": menu.options, "bindings": menu.bindings})
            for entity, (menu,) in menus
        )


class WriteLog:
    """Finds what is written between steps. It costs next to nothing until something is."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._written: set[Any] = set()  # the types that have been written to so far
        self.step_ended()

    def step_ended(self) -> None:
        """Note how things stand."""
        self._values = self._world.stamps()[0]
        self._before = {
            (entity, kind): self._raw(entity, kind) for kind in self._written for entity in self._followed(kind)
        }

    def since(self) -> tuple[Write, ...]:
        """What has been written since `step_ended`, to cameras or to a type that few entities have."""
        writes: list[Write] = []
        for kind, stamp in self._world.stamps()[0].items():
            if stamp != self._values.get(kind) and issubclass(kind, Component) and kind is not Parent:
                self._written.add(kind)
                for entity in self._followed(kind):
                    before, now = self._before.get((entity, kind)), self._raw(entity, kind)
                    if isinstance(before, dict):
                        values = {name: each for name, each in now.items() if not alike(before.get(name, self), each)}
                        writes += [Write(entity, kind, values)] if values else []
                    elif before != now:
                        writes.append(Write(entity, kind, state_of(self._world.get(entity, kind))))
        return tuple(writes)

    def _followed(self, kind: type[Component]) -> Iterator[Entity]:
        members = self._world.having(kind)
        return map(
            Entity, members & self._world.having(Camera) if kind is Transform or len(members) > _FEW else members
        )

    def _raw(self, entity: Entity, kind: type[Component]) -> Any:
        """A component's state, in the form that is quickest to take and compare."""
        record = self._world.record(entity)
        in_table = issubclass(kind, ColumnComponent)
        return self._world.table(kind).numbers[:, record.row].tobytes() if in_table else state_of(record[kind])
