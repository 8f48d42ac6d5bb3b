"""Writing live values into a level's files, and taking them out again."""

from __future__ import annotations

import ast
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from tain.assets.output import write_whole
from tain.components.transform import Transform
from tain.core.entity import Entity, EntityLike
from tain.core.errors import LevelError, suggestion
from tain.core.rewrite import write_fields
from tain.core.schema import state_of
from tain.core.world import World
from tain.declared.declaration import Declaration
from tain.scripts.faults import Fault
from tain.scripts.running_level import RunningLevel, level_of
from tain.writeback.answers import RefusalError, ValueSource
from tain.writeback.plan import Plan
from tain.writeback.rehearsal import Rehearsal
from tain.writeback.script import ScriptVersion, Splice
from tain.writeback.trace import MOST_FOLLOWED, Trace

Attempt = Callable[[Callable[[], object]], BaseException | None]
"""Runs a user's code, and returns what that raised."""
_POSE = ("position", "quaternion", "_angles", "_aim")
_EDITED = "the file has been edited since the game last read it. Try again once the game has taken that edit"


class _Written(NamedTuple):
    """A file as it was written, and the changes that undo that."""

    script: ScriptVersion
    inverse: list[Splice]
    line: int


class ScriptWriter:
    """For one world. It rehearses the level when it is first asked about a version of it."""

    def __init__(self, world: World, path: Path, attempt: Attempt) -> None:
        self._world, self._path, self._attempt = world, path, attempt
        self._known: tuple[object, Mapping[Path, bytes], Rehearsal | RefusalError] | None = None
        self._posed: set[Entity] = set()
        self.history: list[_Written] = []
        self.unread: list[Path] = []
        """The files that have been written, and that the game has yet to look at."""

    def source_of(self, entity: EntityLike, kind: type, field: str) -> ValueSource:
        """See `LiveLevel.source_of`."""
        plan = None
        try:
            plan = self._plan(entity, kind, field)
            revision, line = plan.revise()
            _check_writable(revision.script, line)
        except RefusalError as refusal:
            return ValueSource(refusal.path, refusal.line, refusal.message, bool(plan and plan.changed))
        return ValueSource(revision.script.path, line, None, plan.changed)

    def write(self, entity: EntityLike, kind: type, field: str) -> ValueSource:
        """See `LiveLevel.write_back`."""
        plan, level = self._plan(entity, kind, field), self._level()
        revision, line = plan.revise()
        script = revision.script
        _check_writable(script, line)
        revised, inverse = script.spliced(revision.splices() if plan.changed else [])
        if revised.data != script.data:
            texts = level.texts() | {script.path: revised.data}
            trial = self._rehearse(level, texts, "with that value the level fails")
            if not plan.is_met_by(trial):
                reason = f"written here, the value would not be the {plan.name} that setup ends with"
                raise RefusalError(f"{reason}: something changes it later", script.path, line)
            self._replace(script, revised)
            self._known = level, texts, trial
            self.history.append(_Written(revised, inverse, line))
            if issubclass(kind, Transform):
                self._posed.add(self._world.entity(entity))
        return ValueSource(script.path, line)

    def undo(self) -> ValueSource:
        """See `LiveLevel.undo_write_back`."""
        if not self.history:
            raise LevelError("nothing has been written back, so there is nothing to undo")
        written = self.history[-1]
        path = written.script.path
        try:
            present = ScriptVersion(path, _read(path))
        except UnicodeError:
            raise RefusalError("the file's encoding has been changed since", path) from None
        _check_writable(present, written.line)
        self._replace(present, _undone(written, present))
        self.history.pop()
        self._posed.clear()
        return ValueSource(path, written.line)

    @contextmanager
    def holding_poses(self) -> Iterator[None]:
        """An edit replaces a pose whole if it has `look_at`. What was kept of one must not move the rest of it."""
        level, posed, self._posed = level_of(self._world), self._posed, set()
        is_own_edit = level and level.retouched and level.retouched == _still_there(level.retouched)
        transforms = filter(None, (self._world.try_get(entity, Transform) for entity in posed if is_own_edit))
        held = [(each, state_of(each)) for each in transforms if each.look_at is not None]
        yield
        for transform, state in held:
            write_fields(transform, {name: state[name] for name in _POSE})

    def _level(self) -> RunningLevel:
        if (level := level_of(self._world)) is None:
            raise RefusalError("the level has not started", self._path)
        return level

    def _plan(self, who: EntityLike, kind: type, field: str) -> Plan:
        world, level = self._world, self._level()
        entity, component = world.entity(who), cast(Any, world.get(who, kind))
        if not hasattr(component, field):
            hint = suggestion(field, (name for name in dir(component) if not name.startswith("_")))
            raise RefusalError(f"{kind.__name__} has no field {field!r}.{hint}", level.path)
        _check_spawn(level, entity)
        return Plan(self._rehearsal(level), world, entity, kind, field)

    def _rehearsal(self, level: RunningLevel) -> Rehearsal:
        level.retouched = _still_there(level.retouched)
        texts = level.texts()
        if self._known is None or self._known[:2] != (level, texts):
            self._known = None
            try:
                self._known = level, texts, self._rehearse(level, texts, "the level fails when it is run again")
            except RefusalError as refusal:  # which is not worth another run for each field in each frame
                self._known = level, texts, refusal
        known = self._known[2]
        if isinstance(known, RefusalError):
            raise RefusalError(known.message, known.path, known.line)
        return known

    def forget(self) -> None:
        """Rehearse again, since something beside the level's code has changed what it declares."""
        self._known = None

    def _rehearse(self, level: RunningLevel, texts: Mapping[Path, bytes], failure: str) -> Rehearsal:
        runs = []
        error = self._attempt(lambda: runs.append(level.rehearse(texts, partial(Trace, self._world, texts))))
        if error is not None:
            fault = Fault.of(error)
            raise RefusalError(f"{failure}: {fault.message}", fault.path or level.path, fault.line) from error
        return Rehearsal(runs[0], cast(Trace, runs[0].program.observer))

    def _replace(self, old: ScriptVersion, new: ScriptVersion) -> None:
        try:
            write_whole(old.path, new.data, partial(_check_unedited, old, None))
        except OSError as error:
            raise RefusalError(str(error), old.path) from error
        self.unread.append(old.path)
        if (level := level_of(self._world)) and level.texts().get(old.path) == old.data:
            level.retouched[old.path] = new.data


def _check_spawn(level: RunningLevel, entity: Entity) -> None:
    """Refuse what needs no rehearsal, which is slow just where a loop makes thousands."""
    declaration = level.edition.declaration
    if entity not in declaration.sites:
        raise RefusalError("this entity was spawned in play, so no line of setup declares it", level.path)
    site = declaration.sites[entity][1]
    if site.places and (count := declaration.derived(_spawns_by_site)[id(site)]) > MOST_FOLLOWED:
        file, line, _ = site.places[0]
        raise RefusalError(f"this line makes {count} entities: it is in a loop", Path(file), line)


def _spawns_by_site(declaration: Declaration) -> Counter[int]:
    return Counter(id(site) for _, site in declaration.sites.values())


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise RefusalError(f"the file cannot be read: {error.strerror}", path) from None


def _still_there(texts: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """Those that are what their files hold."""
    found: dict[Path, bytes] = {}
    for path, text in texts.items():
        with suppress(OSError):
            found |= {path: text} if path.read_bytes() == text else {}
    return found


def _undone(written: _Written, present: ScriptVersion) -> ScriptVersion:
    """The present file without what was written. An import that was added stays if the file has come to need it."""
    imports = [node for node in written.script.tree.body if isinstance(node, ast.ImportFrom)]
    spans = [range(written.script.start(node), written.script.end(node)) for node in imports]
    names = [splice for splice in written.inverse if any(splice.start in span for span in spans)]
    values = [splice for splice in written.inverse if splice not in names]
    added = re.findall(r"\w+", " ".join(written.script.text[start:end] for start, end, _ in names))
    is_needed = any(present.text.count(name) > written.script.text.count(name) for name in added)
    return present.spliced(written.script.carried_to(present, values if is_needed else written.inverse))[0]


def _check_unedited(script: ScriptVersion, line: int | None) -> None:
    if _read(script.path) != script.data:
        raise RefusalError(_EDITED, script.path, line)


def _check_writable(script: ScriptVersion, line: int) -> None:
    _check_unedited(script, line)
    if not os.access(script.path, os.W_OK):
        raise RefusalError("the file is read-only", script.path, line)
