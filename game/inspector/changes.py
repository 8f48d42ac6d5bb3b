"""What has been changed in the inspector: setting it, keeping it in the script, and undoing either."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

from tain.core.entity import Entity
from tain.core.errors import LevelError, NotFoundError
from tain.playing.adjustments import Adjustment, Path, part_of
from tain.playing.loop import STEP_SECONDS, Loop
from tain.writeback.answers import ValueSource


class Place(NamedTuple):
    """Where in the world a value is."""

    entity: Entity
    kind: type
    path: Path

    def inside(self, step: Any) -> Place:
        """That of one of its parts."""
        return self._replace(path=(*self.path, step))

    @property
    def field(self) -> Place:
        """The component's own field that it lies in, which is what a script gives as an argument."""
        return self._replace(path=self.path[:1])


class _Set(NamedTuple):
    place: Place
    before: Any
    was_changed: bool


class _Kept(NamedTuple):
    write_backs: int
    values: list[tuple[Place, Any, Any]]  # each as it was at first, and as it was kept


class Report(NamedTuple):
    """How something that was asked for went: what was `done`, and a line for each part that was `refused`."""

    done: str = ""
    refused: tuple[str, ...] = ()


class ValueChanges:
    """Lasts for one run of one level."""

    def __init__(self, loop: Loop) -> None:
        self._loop, self._live, self._world = loop, loop.live, loop.live.world
        self.report = Report()
        self._originals: dict[Place, Any] = {}
        self._troubles: dict[Place, str] = {}
        self._done: list[_Set | _Kept] = []
        self._gesture: Place | None = None
        self._waiting: list[Callable[[], object]] = []
        self._level, self._successors = self._world.level, self._world.successors

    @property
    def unkept(self) -> list[Place]:
        """The fields that have been changed, and neither kept nor rewound to what they were."""
        return list(dict.fromkeys(place.field for place in self._originals if self._differs(place)))

    @property
    def can_undo(self) -> bool:
        """Whether anything has been done."""
        return bool(self._done)

    def is_changed(self, place: Place) -> bool:
        """Whether a value, or a part of it, has been changed and not kept."""
        return any(map(self._differs, self._changed_in(place)))

    def trouble(self, place: Place) -> str | None:
        """Why a value was refused, or could not be kept."""
        return self._troubles.get(place)

    def whereabouts(self, place: Place) -> Report:
        """Where the script declares a field, and why it could not be kept there."""
        source = self._live.source_of(place.entity, place.kind, str(place.path[0]))
        return Report(refused=(f"{_at(source)}: {source.problem}",)) if source.problem else Report(_at(source))

    def follow(self) -> None:
        """Before each frame: catch up with edits and changes of level."""
        world = self._world
        if world.level is not self._level:
            self._level, self.report = world.level, Report()
            self._originals, self._troubles, self._done = {}, {}, []
        if world.successors is not self._successors:
            self._successors = world.successors
            self._originals = {self._today(place): value for place, value in self._originals.items()}
            self._troubles = {self._today(place): words for place, words in self._troubles.items()}

    def set(self, place: Place, value: Any) -> None:
        """Change a value, or note why it is refused. Until `end_gesture`, more of the same are undone with it."""
        before, was_changed = self._value(place), place in self._originals
        if _same(before, value):
            self._troubles.pop(place, None)
        elif self._adjust(place, value):
            if self._gesture != place:
                self._done.append(_Set(place, before, was_changed))
            self._gesture, self.report = place, Report()
            if _same(self._originals.setdefault(place, before), self._value(place)):
                del self._originals[place]

    def refuse(self, place: Place, reason: str) -> None:
        """Show why a value is not taken."""
        self._troubles[place] = reason

    def end_gesture(self) -> None:
        """Nothing is being dragged or typed."""
        self._gesture = None

    def put_back(self, place: Place) -> None:
        """Give a value, and its parts, what they had before they were changed here."""
        for each in self._changed_in(place):
            with suppress(NotFoundError):
                self.set(each, self._originals[each])

    def keep(self, fields: Iterable[Place] | None = None) -> None:
        """At `finish`, write some fields into the script: by default all that are `unkept`."""
        self._waiting.append(lambda: self._keep(self.unkept if fields is None else list(fields)))

    def undo(self) -> None:
        """At `finish`, take back the last change or the last Keep."""
        self._waiting.append(self._undo)

    def finish(self) -> None:
        """After each frame: do what reloads the level, now that nothing is in the middle of showing it."""
        while self._waiting:
            self._waiting.pop(0)()
            self.follow()

    def _keep(self, fields: list[Place]) -> None:
        written, values, kept, refused = self._live.write_backs, [], [], []
        for field in fields:
            owner = self._world.name(field.entity) or f"entity {field.entity}"
            name = f"{owner}'s {field.path[0]}"
            try:
                kept.append(f"{name} in {_at(self._live.write_back(field.entity, field.kind, str(field.path[0])))}")
            except LevelError as error:
                self._troubles[field] = f"Not kept. {error}"
                refused.append(f"Did not keep {name}. {error}")
                continue
            self._troubles.pop(field, None)
            for place in self._changed_in(field):
                with suppress(NotFoundError):
                    values.append((place, self._originals.pop(place), self._value(place)))
        if self._live.write_backs > written:
            self._done.append(_Kept(self._live.write_backs - written, values))
        self._loop.take_write_backs()
        done = f"Kept {kept[0]}" if len(kept) == 1 else f"Kept {len(kept)} fields" if kept else ""
        self.report = Report(done, tuple(refused)) if fields else Report("Nothing has been changed")

    def _undo(self) -> None:
        self._gesture, self.report = None, Report()
        if not self._done:
            self.report = Report("There is nothing to undo")
        elif isinstance(last := self._done.pop(), _Kept):
            self._undo_keep(last)
        else:
            place = self._today(last.place)
            with suppress(NotFoundError):  # it has been despawned
                self._originals.setdefault(place, self._value(place))
                if self._adjust(place, last.before) and not last.was_changed:
                    del self._originals[place]

    def _undo_keep(self, kept: _Kept) -> None:
        """The script is as it was, and the values are changed and not kept, as just before."""
        for left in range(kept.write_backs, 0, -1):
            try:
                self.report = Report(f"Undid the Keep in {_at(self._live.undo_write_back())}")
            except LevelError as error:
                self.report = Report(refused=(f"The Keep was not undone. {error}",))
                self._done.append(kept._replace(write_backs=left))
                return
        self._loop.take_write_backs()
        self.follow()
        for place, original, value in kept.values:
            if self._world.has(*(place := self._today(place))[:2]) and self._adjust(place, value):
                self._originals[place] = original

    def _adjust(self, place: Place, value: Any) -> bool:
        error = self._live.guard.run(STEP_SECONDS, self._loop.adjust, Adjustment(*place, value))
        self._troubles.pop(place.field, None)
        self._troubles.pop(place, None)
        if error is not None:
            self._troubles[place] = str(error) or type(error).__name__
        return error is None

    def _value(self, place: Place) -> Any:
        return reduce(part_of, place.path, self._world.get(place.entity, place.kind))

    def _differs(self, place: Place) -> bool:
        with suppress(NotFoundError):  # it has been despawned, or has yet to be spawned
            return not _same(self._originals[place], self._value(place))
        return False

    def _changed_in(self, place: Place) -> list[Place]:
        return [
            each for each in self._originals if each[:2] == place[:2] and each.path[: len(place.path)] == place.path
        ]

    def _today(self, place: Place) -> Place:
        return place._replace(kind=self._world.successors.current(place.kind))


def _at(source: ValueSource) -> str:
    return f"{source.path.name}, line {source.line}" if source.line else source.path.name


def _same(one: Any, other: Any) -> bool:
    return one is other or (isinstance(one, type(other)) and (one == other) is True)
