"""A level as it runs in one world: starting it, and merging edits into it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from tain.components.transform import Parent, Transform
from tain.core import limits
from tain.core.entity import Entity
from tain.core.frozen import Successors, Thaw, UpgradeError
from tain.core.schedule import System, systems_of
from tain.core.schema import Component
from tain.core.snapshot import Snapshot
from tain.core.world import World
from tain.declared.declaration import Declaration, Site, is_value
from tain.declared.identity import match
from tain.declared.merge import Merge, Shelf
from tain.live.shaders import try_shaders
from tain.scripts.draft import Draft, collector_paused
from tain.scripts.faults import LevelError
from tain.scripts.modules import Program
from tain.scripts.standard import standard
from tain.scripts.systems import LevelSystems


class _Bookmark(NamedTuple):
    declaration: Declaration
    shelf: Shelf


class RunningLevel:
    """What a world keeps of the level that set it up. Only an `editable` one keeps what it takes to merge an edit."""

    def __init__(self, path: Path, editable: bool, earlier: RunningLevel | None = None) -> None:
        self.path, self.editable = path, editable
        self.program: Program = Program(path, earlier.program if earlier else None)
        """The code that runs."""
        self.attempt = self.program
        """The code that was last tried."""
        self.successors: Successors | None = earlier.successors if earlier else None
        self.roster: Mapping[Entity, tuple[str | None, Site]] = {}
        """The name of each declared entity, and where it was spawned."""
        self._systems: LevelSystems | None = None
        self._declaration = Declaration()
        self._shelf: Shelf = {}
        self._unused_id = 1  # no snapshot has an entity from here up

    def set_up(self, world: World) -> None:
        """Run the level on a world that has nothing but the standard systems."""
        with self._trying(self.program, world):
            draft = Draft(self.program, world)
            if self.editable:
                try_shaders(world)
                draft.declare()
                draft.freeze()
        self._declaration, self._systems = Declaration(draft.entities), draft.systems
        self.roster = {each: (world.name(each), site) for each, site in draft.sites.items() if world.alive(each)}
        world.level = self
        for action in draft.on_start:
            action(world)

    def enter(self, world: World, keep: Collection[Entity] = (), first_id: int = 1) -> None:
        """Run the level, and put it in place of all that a world holds but for `keep`. All or nothing."""
        registry, kept = world.registry, world.registry.family(filter(world.alive, keep))
        with self._trying(self.program, world):
            _clear(world, set(kept))
            cleared = world.snapshot()
            draft = self._draft(self.program, world)
            thaw = Thaw(self.program.successors(self.successors))
            cleared.put_back(world, thaw)
            names = {world.name(each): each for each in kept}
            pairs = {each: names[new.name] for each, new in draft.entities.items() if new.name and new.name in names}
            scratch = draft.world
            outvoted = scratch.registry.family(pairs)  # a namesake's children go with it
            ids = self._move(draft, world, pairs, first_id)
            world.steps, world.emitted, registry.ids.upcoming = 0, scratch.emitted, self._unused_id
            world.random.setstate(scratch.random.getstate())
            declaration = Declaration(draft.entities)
            Merge(world, {}, thaw, declaration).apply(Declaration(), leave={ids[each] for each in outvoted})
        self.successors = thaw.successors
        self._commit(draft, world, declaration)
        world.jumps += 1
        for action in draft.on_start:
            action(world)

    def reload(self, world: World) -> None:
        """Run the level's files again, and merge what they now declare into the world. All or nothing."""
        program, old = Program(self.path, self.program), self._declaration
        with self._trying(program, world) as before:
            draft = self._draft(program, world)
            thaw = Thaw(program.successors(self.successors))
            before.put_back(world, thaw)  # which brings every instance up to date with its class
            self._move(draft, world, match(old, draft.entities, self._shelf), self._unused_id)
            declaration = _following(old, draft)
            merge = Merge(world, self._shelf, thaw, declaration)
            merge.apply(old)
            for instance, name in thaw.incomplete:
                if not hasattr(instance, name):
                    raise UpgradeError(type(instance), f"{name} needs a default, for the instances made in play")
        self.program, self.successors, self._shelf = program, thaw.successors, merge.shelf
        self._commit(draft, world, declaration)
        for system in systems_of(world):
            if isinstance(system, System) and system.added_in is not None:
                system.target = thaw.value(system.target)

    def bookmark(self, world: World) -> _Bookmark:
        """What a snapshot must keep of the level."""
        self._unused_id = max(self._unused_id, world.registry.ids.upcoming)
        return _Bookmark(self._declaration, self._shelf)

    def resume(self, world: World, bookmark: _Bookmark, thaw: Thaw) -> None:
        """Take charge of a world that has just been restored, and merge in the edits made since."""
        self._shelf = bookmark.shelf
        if world.level is not self:
            self._take_over(world, self._systems)
        if bookmark.declaration is not self._declaration:
            merge = Merge(world, bookmark.shelf, thaw, self._declaration)
            merge.apply(bookmark.declaration)
            self._shelf = merge.shelf

    def forget_removed(self) -> None:
        """Drop what saves have removed, since a loaded game may have given its ids to others."""
        self._declaration, self._shelf = Declaration(self._declaration.entities), {}

    @contextmanager
    def _trying(self, program: Program, world: World) -> Iterator[Snapshot]:
        """If the block raises, the classes and the world are put back as they were."""
        self.attempt = program
        with collector_paused():
            before = world.snapshot()
            try:
                yield before
            except BaseException as error:
                program.undo()
                before.put_back(world, Thaw())
                if isinstance(error, UpgradeError):
                    raise LevelError(str(error), *program.place_of(error.kind)) from error
                raise
        program.keep()

    def _draft(self, program: Program, world: World) -> Draft:
        scratch = type(world)()
        scratch.add_plugin(standard)
        scratch.input.window_size = world.input.window_size
        draft = Draft(program, scratch)
        if self.editable:
            try_shaders(scratch)
        draft.declare()
        return draft

    def _move(self, draft: Draft, world: World, pairs: dict[Entity, Entity], unused: int) -> dict[Entity, Entity]:
        """Give a draft the world's ids and objects. Entities without a pair get ids from `unused` up."""
        ids: dict[Entity, Entity] = {}
        twins: dict[int, Any] = {}
        for entity in map(Entity, range(1, draft.world.registry.ids.upcoming)):
            ids[entity] = pairs.get(entity) or Entity(unused)
            unused += entity not in pairs
        self._unused_id, known = unused, {**self._declaration.retired, **self._declaration.entities}
        for entity, declared in draft.entities.items():
            record: Mapping[type, Any] = world.registry.records.get(pairs.get(entity, 0)) or {}
            before = known.get(pairs[entity]) if entity in pairs else None
            for name, part in declared.parts.items():
                if not isinstance(part.component, Component) and is_value(part.component):
                    continue
                twin = record.get(part.kind)
                if twin is None and before:  # it is out of the world now, but a rewind or a save may bring it back
                    twin = getattr(before.parts.get(name) or before.former.get(name), "component", None)
                twins[id(part.component)] = twin if type(twin) is type(part.component) else part.component
        draft.move_to(world, ids, twins)
        return ids

    def _commit(self, draft: Draft, world: World, declaration: Declaration) -> None:
        self._declaration = declaration if self.editable else Declaration()
        self.roster = {entity: (declared.name, declared.site) for entity, declared in declaration.entities.items()}
        self._take_over(world, draft.systems)
        draft.world.registry.handlers.clear()
        draft.world.__dict__ = vars(world)  # for references that no walk can reach, such as a generator's

    def _take_over(self, world: World, systems: LevelSystems | None) -> None:
        old = world.level
        if systems is not None:
            systems.replace(old._systems if isinstance(old, RunningLevel) else None, world)
        if old is not self:
            for system in systems_of(world):
                if getattr(system, "added_in", None) is not None:  # by the other level's systems
                    world.remove_system(system)
        self._systems, world.level, world.folder = systems, self, self.program.folder
        world.forget_derived()


def _clear(world: World, kept: set[Entity]) -> None:
    """Despawn all but `kept`. A kept child of one that goes stays where it is in the world."""
    registry = world.registry
    for entity in kept:
        if registry.parents.get(entity, entity) not in kept:
            transform = world.get(entity, Transform)
            position = transform.world_position
            world.remove(entity, Parent)
            transform.position = position
    for entity in world.entities():
        if entity not in kept:
            world.despawn(entity)
    world.emitted, world.delivered = [], []
    if not kept:
        registry.free_rows, registry.row_count = [], 0


def _following(old: Declaration, draft: Draft) -> Declaration:
    """The declaration that comes after `old`. It remembers what the draft no longer declares."""
    new = draft.entities
    for entity, declared in new.items():
        before = old.entities.get(entity) or old.retired.get(entity)
        if before is not None and (before.former or before.parts.keys() != declared.parts.keys()):
            known = {**before.former, **before.parts}
            declared.former = {name: part for name, part in known.items() if name not in declared.parts}
    removed = {entity: declared for entity, declared in old.entities.items() if entity not in new}
    retired = removed | {entity: declared for entity, declared in old.retired.items() if entity not in new}
    return Declaration(new, dict(islice(retired.items(), limits.REMEMBERED_ENTITIES.most)), set(removed))
