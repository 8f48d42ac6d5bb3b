"""One version of a level's files, with what a watched run of it has shown."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from tain.core.entity import Entity
from tain.core.schema import Component
from tain.scripts.setup import SetupRun
from tain.writeback.answers import RefusalError
from tain.writeback.script import ScriptVersion
from tain.writeback.trace import Place, Trace


class Rehearsal:
    """Its entities have the ids that they have in the game."""

    def __init__(self, run: SetupRun, trace: Trace) -> None:
        self.trace, self.declaration, self._program = trace, run.declaration, run.program
        self.path, self.folder = run.program.path, run.program.folder
        self._scripts: dict[str, ScriptVersion] = {}

    def script(self, file: str) -> ScriptVersion:
        """One of the files."""
        if file not in self._scripts:
            self._scripts[file] = ScriptVersion(Path(file), self._program.sources[Path(file)].text)
        return self._scripts[file]

    def names(self, script: ScriptVersion) -> Mapping[str, Any]:
        """A file's globals."""
        return vars(self._program.modules[self._program.sources[script.path].name])

    def call(self, place: Place) -> tuple[ScriptVersion, ast.Call]:
        """The call that ends at a place."""
        script = self.script(place[0])
        if place[1:] not in script.calls:
            raise RefusalError("there is no telling which call on this line gives the value", script.path, place[1])
        return script, script.calls[place[1:]]

    def component(self, entity: Entity, kind: type) -> Any:
        """An entity's component of a type, as `setup` left it; None if it had none."""
        declared = self.declaration.entities.get(entity)
        parts = declared.parts.items() if declared else ()
        name = kind.__module__, kind.__qualname__
        return next((part.component for key, part in parts if (key.__module__, key.__qualname__) == name), None)

    def takers(self, given: object) -> list[Entity]:
        """The entities that have an object as a component, or a copy of it that spawning made."""
        told = [each for each in self.trace.takers.get(id(given), ()) if self.trace.given[each, type(given)] is given]
        held = [] if isinstance(given, Component) else self._holders.get(id(given), [])
        return [each for each in dict.fromkeys([*told, *held]) if each in self.declaration.entities]

    @cached_property
    def _holders(self) -> dict[int, list[Entity]]:
        holders = defaultdict(list)
        for entity, declared in self.declaration.entities.items():
            for part in declared.parts.values():
                if not part.columns:
                    holders[id(part.component)].append(entity)
        return holders
