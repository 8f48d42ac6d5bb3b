"""What it takes for a script to declare one field's live value, or why it cannot."""

from __future__ import annotations

from pathlib import Path
from typing import Any, cast

from tain.components.body import Body
from tain.components.model_parts import ModelPart
from tain.components.motion import Bounce, Orbit
from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.fields import Size
from tain.core.schema import Component, schema_of
from tain.core.vector import Vec3
from tain.core.world import World
from tain.writeback.answers import RefusalError
from tain.writeback.arguments import Argument, check_runs_once, find_argument
from tain.writeback.literals import is_converting
from tain.writeback.rehearsal import Rehearsal
from tain.writeback.revision import Change, Revision
from tain.writeback.script import ScriptVersion
from tain.writeback.trace import Calls, Made
from tain.writeback.values import agree, parameters_of, settled

_AXES = ("x", "y", "z")
_TURN = ("rotation", "quaternion", "look_at", "rotate", "face")
_SET_BY = {"position": ("position", *_AXES, "teleport"), "rotation": _TURN, "look_at": _TURN}
_SAME_AIM = 1e-4  # between two unit vectors
_JITTER = {"position": 0.001, "rotation": 0.05}  # metres and degrees, of a body at rest
_UNSET = object()
_NOT_SPAWNED = "no call of `spawn` in the level's files makes this entity"


class Plan:
    """For one field of one entity's component, which `setup` declares.

    Attributes:
        name: The argument that is to hold the value.
        change: The value, as declared and as it is live.
        changed: Whether those differ.
    """

    def __init__(self, rehearsal: Rehearsal, world: World, entity: Entity, kind: type, field: str) -> None:
        self._rehearsal, self._world, self._entity, self._kind = rehearsal, world, entity, kind
        self._live: Any = world.get(entity, kind)
        self._declared = rehearsal.component(entity, kind)
        if self._declared is None:
            raise self._refusal(f"setup gives this entity no {kind.__name__}: it was added in play")
        self.name, new = self._live_value(field)
        old = getattr(self._declared, self.name, _UNSET)
        if kind is Transform and self.name in _JITTER and world.has(entity, Body):
            new = settled(new, cast(Vec3, old), _JITTER[self.name])
        spreads = isinstance(self._live, Component) and isinstance(schema_of(type(self._live)).get(self.name), Size)
        self.change = Change(old, new, is_converting(type(self._live)), spreads)
        self.changed = not agree(old, new)

    def _live_value(self, field: str) -> tuple[str, Any]:
        """A transform's axes are a part of its position, which is declared without what a `Bounce` adds."""
        if not isinstance(self._live, Transform):
            return field, getattr(self._live, field)
        bounce = self._world.try_get(self._entity, Bounce)
        if field == "position" or field in _AXES:
            position = self._live.position - (0, bounce.lift if bounce else 0, 0)
            if field in _AXES:
                position = self._declared.position.replace(**{field: getattr(position, field)})
            return "position", position
        if field in ("rotation", "quaternion"):
            return ("look_at", self._live.look_at) if self._is_still_aimed() else ("rotation", self._live.rotation)
        return field, getattr(self._live, field)

    def _is_still_aimed(self) -> bool:
        """Whether the script turns it by `look_at`, and the live point would turn it as it now is."""
        live, declared = self._live, self._declared
        if live.look_at is None or declared.look_at is None:
            return False
        aimed, turned = Transform(declared.position, look_at=live.look_at), Transform(rotation=live.rotation)
        return aimed.forward.distance(turned.forward) < _SAME_AIM and aimed.up.distance(turned.up) < _SAME_AIM

    def revise(self) -> tuple[Revision, int]:
        """The changes to the script, and the line that they are on."""
        trace = self._rehearsal.trace
        given = trace.given.get((self._entity, type(self._declared)), self._declared)
        if self.name == "position" and self._rehearsal.component(self._entity, Orbit) and self._kind is Transform:
            raise self._refusal("its Orbit sets its position. Keep the orbit's center instead")
        if (self._entity, type(given)) not in trace.given and isinstance(given, Component):
            return self._name_it()
        if (made := trace.made.get(id(given))) is None:
            raise self._refusal(f"this {self._kind.__name__} is made by no call in the level's files")
        if (count := len(self._rehearsal.takers(given))) > 1:
            script, call = self._rehearsal.call(made.calls[0])
            raise script.refusal(call, f"{script.shown(call)} is shared by several entities: {count} have it")
        self._check_not_set_later(given, made)
        argument = find_argument(self._rehearsal, made.calls, self.name)
        revision = self._revision(argument.script)
        if isinstance(given, Transform) and self.name == "rotation":
            return revision, self._turn(revision, made.calls, argument)
        revision.set(argument, self.change)
        return revision, argument.line

    def _turn(self, revision: Revision, calls: Calls, argument: Argument) -> int:
        """`look_at` overrules `rotation`, so it must give way to a rotation that is kept."""
        if self._declared.look_at is not None:
            aim = find_argument(self._rehearsal, calls, "look_at")
            if argument.node is None and aim.keyword and aim.call is argument.call:
                revision.exchange(aim, argument.name, self.change)
                return aim.line
            revision.set(aim, Change(self._declared.look_at, None, True))
            revision.set(argument, self.change._replace(old=None))
        else:
            revision.set(argument, self.change)
        return argument.line

    def _name_it(self) -> tuple[Revision, int]:
        """For a component that no call names, since another one brought it along."""
        calls = self._rehearsal.trace.spawns.get(self._entity)
        if calls is None:
            is_part = self._world.has(self._entity, ModelPart)
            raise self._refusal("this is a part of a model, which its file declares" if is_part else _NOT_SPAWNED)
        check_runs_once(self._rehearsal, calls)
        script, spawn = self._rehearsal.call(calls[0])
        self._check_not_set_later(self._declared, None)
        if self.name not in parameters_of(type(self._declared)):
            raise script.refusal(spawn, f"`{self._kind.__name__}` takes no argument named {self.name}")
        revision = self._revision(script)
        revision.add_component(spawn, type(self._declared), self.name, self.change)
        return revision, spawn.lineno

    def _check_not_set_later(self, given: object, made: Made | None) -> None:
        trace, name = self._rehearsal.trace, self.name
        touched = trace.touched.get(id(given), {}) | trace.touched.get(id(self._declared), {})
        setters = _SET_BY.get(name, (name,)) if isinstance(given, Transform) else (name,)
        places = [place for attribute, place in touched.items() if attribute in setters]
        if not places and self._has_moved_on(made):
            places = [place for attribute, place in touched.items() if callable(getattr(given, attribute, None))]
            if not places:
                raise self._refusal(f"{name} is set again later in setup, by another component or a function")
        if places:
            file, line, _ = places[-1]
            raise RefusalError(f"{name} is set here, later in setup, which would overwrite it", Path(file), line)

    def _has_moved_on(self, made: Made | None) -> bool:
        """Whether `setup` left the field with another value than it was made with."""
        declared = self._declared
        name = "quaternion" if isinstance(declared, Transform) and self.name in _TURN else self.name
        if made is not None:
            first = (made.fields or {}).get(name, _UNSET)
        elif isinstance(declared, Transform):
            first = getattr(Transform(), name, _UNSET)
        else:
            return False
        return first is not _UNSET and not agree(first, getattr(declared, name)) and not self._is_looked_up(first)

    def _is_looked_up(self, first: object) -> bool:
        """Joining a world makes a name into its entity, and fits a collider's shape to its body."""
        return isinstance(first, str) and (isinstance(self.change.old, Entity) or self.change.old == "auto")

    def _revision(self, script: ScriptVersion) -> Revision:
        return Revision(self._rehearsal, script, self._name_of)

    def _name_of(self, entity: Entity) -> str | None:
        declared = self._rehearsal.declaration.entities.get(entity)
        return declared.name if declared else None

    def _refusal(self, reason: str) -> RefusalError:
        """Blames the spawn."""
        declared = self._rehearsal.declaration.entities.get(self._entity)
        file, line, _ = declared.site.places[0] if declared and declared.site.places else (None, None, 0)
        return RefusalError(reason, Path(file) if file else self._rehearsal.path, line)

    def is_met_by(self, trial: Rehearsal) -> bool:
        """Whether a run of the changed script declares the live value."""
        found, wanted = getattr(trial.component(self._entity, self._kind), self.name, _UNSET), self.change.new
        if isinstance(found, str) and isinstance(wanted, Entity):
            return found == self._name_of(wanted)
        return agree(found, wanted, roughly=True)
