"""A level as it runs in one world: starting it, and merging edits into it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from tain.components.transform import Parent, Transform
from tain.core.clock import Clock
from tain.core.declaring import set_aside
from tain.core.entity import Entity
from tain.core.errors import LevelError
from tain.core.immutable import Immutable
from tain.core.process import collector_paused
from tain.core.rewrite import Rewrite
from tain.core.schedule import SystemChanges
from tain.core.state.classes import UpgradeError, field_names
from tain.core.state.image import Piece
from tain.core.state.snapshot import Snapshot
from tain.core.state.thaw import Thaw
from tain.core.world import World
from tain.declared.declaration import Declaration
from tain.declared.identity import match
from tain.declared.ids import IdPlan, as_planned
from tain.declared.merge import Merge, Shelf
from tain.declared.outline import outlines
from tain.declared.placing import place_as_declared
from tain.declared.twins import find_twins
from tain.scripts.classes import class_body, set_class_body
from tain.scripts.modules import LevelProgram
from tain.scripts.names import Names
from tain.scripts.redirect import Redirect
from tain.scripts.setup import SetupRun
from tain.scripts.source import Observer

Identify = Callable[[SetupRun], Mapping[Entity, Entity]]
"""Says which id each of a run's entities should have had, for those that the game knows."""


class Supervisor(Protocol):
    """What a live editor adds to each run of a level's `setup`."""

    def setting_up(self) -> AbstractContextManager[object]:
        """Surrounds the run."""

    def check(self, world: World) -> None:
        """Raise if what it declared cannot be played."""


class Edition(Immutable):
    """One version of a level: its code, and what that declared."""

    def __init__(self, run: SetupRun) -> None:
        self.program, self.declaration, self.additions = run.program, run.declaration, run.additions
        self.clock = run.clock
        self._bodies: dict[type, dict[str, Any]] = {}
        self.note_classes()

    def note_classes(self) -> None:
        """Remember its classes as they are, since the next edit changes them in place."""
        self._bodies = {kind: class_body(kind) for kind in self.program.namespaces() if isinstance(kind, type)}

    def revive_classes(self) -> None:
        """Make its classes what they were."""
        for kind, body in self._bodies.items():
            set_class_body(kind, body)

    def footprint(self) -> dict[int, int]:
        held = [value for module in self.program.modules.values() for value in vars(module).values()]
        arrays = {id(each): each.nbytes for each in held if isinstance(getattr(each, "nbytes", None), int)}
        return {id(self): self.declaration.size} | self.declaration.assets | Piece(0, held).borrowed | arrays


class RunningLevel:
    """What a world keeps of the level that set it up. Make it, and then `set_up` or `enter`."""

    edition: Edition

    def __init__(
        self, world: World, path: Path, earlier: RunningLevel | None = None, supervisor: Supervisor | None = None
    ) -> None:
        self.path, self._world = path, world
        self.first_path: Path = earlier.first_path if earlier else path
        """The level that the game was started with."""
        self.supervisor: Supervisor | None = earlier.supervisor if earlier else supervisor
        self.program: LevelProgram = LevelProgram(path, earlier.program if earlier else None, self._imported)
        """The code that runs."""
        self.attempt = self.program
        """The code that was last tried."""
        self.retouched: dict[Path, bytes] = {}
        """What has been written to files since they were run, where only values were changed."""
        self._shelf: Shelf = {}
        self._unused_id = 1  # no snapshot has an entity from here up

    def set_up(self) -> None:
        """Run the level on a world that has no entities yet."""
        with collector_paused(), self._world.all_or_nothing(), self._trying():
            run = self._run_here(self.program, IdPlan(), fresh=1)
            self._take_charge(Edition(run))
        for action in run.on_start:
            action()

    def enter(self, keep: Collection[Entity] = (), first_id: int = 1) -> None:
        """Run the level, and put it in place of all that the world holds but for `keep`. All or nothing."""
        world = self._world
        kept = set(world.family(filter(world.alive, keep)))
        with collector_paused(), world.all_or_nothing():
            for entity in kept:
                if (world.parent(entity) or entity) not in kept:  # it stays where it is in the world
                    transform = world.get(entity, Transform)
                    position = transform.world_position
                    world.remove(entity, Parent)
                    transform.position = position
            run = self.begin(kept, IdPlan((each, name, ()) for each in kept if (name := world.name(each))), first_id)
        world.jumps += 1
        for action in run.on_start:
            action()

    def begin(self, kept: Collection[Entity], plan: IdPlan, fresh: int, identify: Identify | None = None) -> SetupRun:
        """`enter`, with ids as planned. An entity that gets the id of one that is kept gives way to that.

        It may raise with the world half changed, so the caller holds a snapshot.
        """
        world = self._world
        with self._trying():
            run = self._run_aside(partial(LevelProgram, self.path, self.program, self._imported), plan, fresh, identify)
            clear(world, kept)
            world.level = None
            cleared = world.snapshot()
            world.successors = run.program.successors(world.successors)
            world.put_back(cleared)
            self._redirect(run, find_twins(world, Declaration(cleared), run.declaration))
            self._take_charge(Edition(run))
            self.start_again(kept)
            world.emitted = run.emitted
            world.random.setstate(run.generator)
            Rewrite(world).count_from(run.next_id)
        return run

    def start_again(self, kept: Collection[Entity]) -> None:
        """Make the world what this level declared, without running it again, but for the entities that are `kept`."""
        world, declaration = self._world, self.edition.declaration
        place_as_declared(world, declaration, kept)
        world.emitted, world.delivered = [], []
        Rewrite(world).arrange(declaration.rows)
        declaration.retired, declaration.just_retired, self._shelf = {}, (), {}
        world.steps, world.clock = 0, self.edition.clock
        world.resume_with(SystemChanges(), {})

    def reload(self) -> None:
        """Run the level's files again, and merge what they now declare into the world. All or nothing."""
        world, old = self._world, self.edition.declaration
        with collector_paused(), world.all_or_nothing() as before, self._trying():
            assert before is not None
            edited = partial(LevelProgram, self.path, self.program, self._imported, is_edit=True)
            identify = partial(self._identify_edited, self.texts() if self.retouched else {})
            run = self._run_aside(edited, IdPlan.repeating(old), self._unused_id, identify)
            self._unused_id, world.successors = run.next_id, run.program.successors(world.successors)
            contents = before.image.contents()
            self._upgrade(before, Thaw(world.successors, contents))
            self._redirect(run, find_twins(world, old, run.declaration, in_use=contents))
            run.declaration.follow(old, world.successors.current)
            Merge(world, old, run.declaration, self._shelf).apply()
            _merge_clock(world, self.edition.clock, run.clock)
            _check_complete(world, run.program)
            kept = {name: keeper.snapshot(world) for name, keeper in world.features("keeper").items()}
            self._take_charge(Edition(run))
            world.resume_with(world.played, kept)
        self.retouched = {}

    def texts(self) -> dict[Path, bytes]:
        """The files as they were run, or as they have been retouched since."""
        return {path: source.text for path, source in self.program.sources.items()} | self.retouched

    def rehearse(self, texts: Mapping[Path, bytes], observer: Callable[[], Observer]) -> SetupRun:
        """Run retouched files under an observer, with the ids that an edit would give. The game takes nothing of it."""
        attempt, plan = self.attempt, IdPlan.repeating(self.edition.declaration)

        def observed() -> LevelProgram:
            return LevelProgram(self.path, self.program, self._imported, is_edit=True, observer=observer())

        try:
            with collector_paused():
                fresh = max(self._unused_id, self._world.next_id)
                return self._run_aside(observed, plan, fresh, partial(self._identify_edited, texts))
        finally:
            if self.attempt is not attempt:
                self.attempt.undo()
            self.attempt = attempt

    def _identify_edited(self, retouched: Mapping[Path, bytes], run: SetupRun) -> Mapping[Entity, Entity]:
        old, new = self.edition.declaration, run.declaration
        only_values = all(retouched.get(path) == source.text for path, source in run.program.sources.items())
        if retouched and only_values and _spawns(old) == _spawns(new):
            return dict(zip(new.sites, old.sites, strict=True))
        current = run.program.successors(self._world.successors).current

        def name_of(kind: type) -> str:
            return f"{current(kind).__module__}.{current(kind).__qualname__}"

        before, after = outlines(old, old.entities, name_of), outlines(new, new.entities, name_of)
        lately_retired = [each for each in old.just_retired if each in self._shelf]
        return match(before, after, outlines(old, old.retired, name_of), lately_retired)

    def bookmark(self) -> tuple[Edition, Shelf]:
        """What a snapshot must keep of the level."""
        self._unused_id = max(self._unused_id, self._world.next_id)
        return self.edition, self._shelf

    def resume(self, bookmark: tuple[Edition, Shelf]) -> None:
        """Take charge of the world, which has just been restored, and merge in the edits made since."""
        edition, self._shelf = bookmark
        if self._world.level is not self:
            self._take_charge(self.edition)
        if edition is not self.edition:
            Merge(self._world, edition.declaration, self.edition.declaration, self._shelf).apply()
            _merge_clock(self._world, edition.clock, self.edition.clock)

    @contextmanager
    def as_it_was(self, snapshot: Snapshot) -> Iterator[None]:
        """Go back to a snapshot under the code of that time. The edits since are merged into what the block leaves."""
        world, today, successors, present = self._world, self.edition, self._world.successors, self._world.snapshot()
        try:
            try:
                self._revive(snapshot.rest.bookmark[0])
                world.successors = snapshot.successors
                world.restore(snapshot)
                yield
                reached = world.snapshot()
            finally:
                self._revive(today)
                world.successors = successors
            self.resume(world.put_back(reached).bookmark)
        except BaseException:
            self.resume(world.put_back(present).bookmark)
            raise

    def _revive(self, edition: Edition) -> None:
        edition.revive_classes()
        self._take_charge(edition)

    @contextmanager
    def _trying(self) -> Iterator[None]:
        """If the block raises, the classes and the code are put back as they were."""
        edition, program = vars(self).get("edition"), self.program
        try:
            yield
        except BaseException as error:
            self.attempt.undo()
            self.program = program
            if edition is not None:
                self.edition = edition
            if isinstance(error, UpgradeError):
                raise LevelError(str(error), *self.attempt.place_of(error.kind)) from error
            raise
        self.attempt.keep()

    def _run_here(self, program: LevelProgram, plan: IdPlan, fresh: int) -> SetupRun:
        self.attempt, supervisor = program, self.supervisor
        with supervisor.setting_up() if supervisor else nullcontext():
            run = SetupRun(program, self._world, plan, fresh)
            if supervisor:
                supervisor.check(self._world)
        return run

    def _run_aside(
        self, program: Callable[[], LevelProgram], plan: IdPlan, fresh: int, identify: Identify | None
    ) -> SetupRun:
        with set_aside(self._world):
            run = self._run_here(program(), plan, fresh)
        if identify is None or as_planned(run.declaration, ids := identify(run), fresh):
            return run
        run.program.undo()
        return self._run_aside(program, IdPlan.repeating(run.declaration, ids), fresh, None)

    def _upgrade(self, snapshot: Snapshot, thaw: Thaw) -> None:
        """Bring every instance up to date with its class."""
        self._world.put_back(snapshot, thaw)
        for old in thaw.visited:
            if type(new := thaw.done[id(old)]) is not type(old) and id(old) in self.edition.declaration.held:
                self._world.successors.heirs[id(old)] = old, new

    def _redirect(self, run: SetupRun, twins: dict[int, object]) -> None:
        redirect = Redirect(twins, run.program.namespaces())
        run.declaration.redirect(redirect, redirect.each)
        run.additions, run.emitted, run.on_start = redirect((run.additions, run.emitted, run.on_start))
        redirect.finish()

    def _take_charge(self, edition: Edition) -> None:
        world = self._world
        self.edition, self.program = edition, edition.program
        world.level, world.folder = self, edition.program.folder
        world.install(edition.additions)
        world.forget_derived()

    def _imported(self, program: LevelProgram, has_instances: bool) -> None:
        """Play has imported a module."""
        world = self._world
        if world.level is self and program is self.program:
            self.edition.note_classes()
            if has_instances:
                snapshot = world.snapshot()
                world.successors = program.successors(world.successors)
                self._upgrade(snapshot, Thaw(world.successors, snapshot.image.contents()))


def level_of(world: World) -> RunningLevel | None:
    """The level that a world runs."""
    return world.level if isinstance(world.level, RunningLevel) else None


def declaration_of(world: World) -> Declaration:
    """What a world's level declared: nothing, if it has none."""
    return level.edition.declaration if (level := level_of(world)) else Declaration(World().snapshot())


def names_of(world: World) -> Names:
    """The names of the classes and functions that a world's game has."""
    return Names(level.program if (level := level_of(world)) else None)


def in_the_past(world: World, snapshot: Snapshot) -> AbstractContextManager[object]:
    """Go back to a snapshot, under the code of its time for as long as the block lasts."""
    if (level := level_of(world)) and snapshot.rest.bookmark[0] is not level.edition:
        return level.as_it_was(snapshot)
    world.restore(snapshot)
    return nullcontext()


def clear(world: World, kept: Collection[Entity]) -> None:
    """Despawn all but `kept`. Those still name their parents, and go too unless these are back by the next `settle`."""
    Rewrite(world).clear(kept)
    world.emitted, world.delivered = [], []
    world.resume_with(SystemChanges(), {})


def _spawns(declaration: Declaration) -> list[tuple[str | None, int]]:
    """Each spawn's name, and how many calls deep it was."""
    return [(name, len(site.places)) for name, site in declaration.sites.values()]


def _merge_clock(world: World, old: Clock, new: Clock) -> None:
    world.paused = world.paused if old.paused == new.paused else new.paused
    world.time_scale = world.time_scale if old.scale == new.scale else new.scale


def _check_complete(world: World, program: LevelProgram) -> None:
    """Raise if an instance that play made lacks a field that its dataclass has just gained."""
    gained = {kind: field_names(kind) - before for kind, before in program.former_fields().items()}
    if any(gained.values()):
        for instance, _, _ in Declaration(world.snapshot()).image.contents().values():
            for name in gained.get(type(instance), ()):
                if not hasattr(instance, name):
                    raise UpgradeError(type(instance), f"{name} needs a default, for the instances made in play")
