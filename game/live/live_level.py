"""A level whose world follows its files."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tain.assets.cache import Asset, file_assets
from tain.core.entity import EntityLike
from tain.core.folders import PathLike
from tain.live.guard import Guard
from tain.live.shaders import try_edits, try_shaders
from tain.live.watch import FileWatcher
from tain.saving.progress import progress_log
from tain.scripts.faults import Fault
from tain.scripts.finding import find_level
from tain.scripts.running_level import RunningLevel
from tain.scripts.world import World, new_world
from tain.writeback.answers import ValueSource

if TYPE_CHECKING:
    from tain.writeback.writer import ScriptWriter

SETUP_SECONDS = 10.0
"""How long a level's files and `setup` may run before they are taken to be stuck."""
WATCHED_SECONDS = 30.0
"""The same for a write back, which follows each of their calls and so slows them."""


class LiveLevel:
    """A level that takes edits while it runs. It needs no window. Close it, or use it in a `with` block.

    A level that is broken from the start gives an empty world and an `error`, and starts when it is mended.
    """

    def __init__(self, level: PathLike) -> None:
        self.world: World = new_world()
        """The running world: the same object for as long as this lives."""
        self._level = RunningLevel(self.world, find_level(level), supervisor=self)
        self._tried = self._level
        self._fault: Fault | None = None
        self._asset_faults: dict[Path, Fault] = {}
        self._awaited: set[Path] = set()  # files that the last attempt failed to read
        self._held_back: list[Path] = []  # shaders whose last good text is in use; any edit may be what they need
        self._closed = False
        self._is_watched = False
        self._watcher, self.guard = FileWatcher(self._files), Guard()
        self.reloads = 0
        """How many edits the world has taken."""
        progress_log(self.world)  # before `setup`, which may read the progress
        self._attempt(self._level.set_up)

    @property
    def path(self) -> Path:
        """The file of the level that is running, which `World.change_level` may have changed."""
        return (self.world.level or self._level).path

    @property
    def error(self) -> Fault | None:
        """What is wrong, until a good edit mends it. Its `str()` has the file, the line and the source."""
        return self._fault or next(iter(self._asset_faults.values()), None)

    def report(self, error: BaseException) -> Fault:
        """Make an exception the `error`, until an edit of the level or of the file at fault."""
        fault = self._fault = Fault.of(error)
        self._awaited = {*_unread_files(error), *filter(None, [fault.path])}
        self._watcher.follow()
        return fault

    def dismiss(self, fault: Fault | None) -> None:
        """Take back a reported fault, if it still stands."""
        if self._fault is fault:
            self._fault = None

    def poll(self) -> bool:
        """Apply the edits that have been written, and return whether the world took one. It never waits."""
        if self._closed:
            return False
        if isinstance(self.world.level, RunningLevel) and self.world.level is not self._level:
            self._level = self._tried = self.world.level
            self._watcher.follow(*self._level.program.sources)
        saved, unseen = self._watcher.poll()
        writer: ScriptWriter | None = vars(self).get("_writer")
        if writer is not None:  # what it wrote is whole, and waiting would let the game move on from the kept value
            unseen, writer.unread = unseen + writer.unread, []
        if not (saved or unseen):
            return False
        shaders = {asset: asset.value for asset in file_assets() if isinstance(asset.value, str)}
        refreshed, broken = self._refresh_assets(saved + self._held_back, unseen)
        took = False
        if self._code_changed(saved, unseen) or any(map(_spawns_entities, refreshed)):
            with writer.holding_poses() if writer else nullcontext():
                took = self._start() if self.world.level is None else self._reload()
        elif broken and self._fault is None:
            self._reload()  # which fails at the line that asks for the file, if `setup` does
        self._asset_faults |= {path: fault for path, fault in broken.items() if path.exists()}
        refused = self._hold_back_bad(shaders)
        took = took or any(asset not in refused for asset in refreshed)
        if writer is not None and refreshed:
            writer.forget()
        self.reloads += took
        return took

    def restart(self) -> None:
        """Start the level again from its files. If they are broken, the game stays as it is and `error` says why."""
        self._start()

    def write_back(self, entity: EntityLike, kind: type, field: str) -> ValueSource:
        """Write a field's live value into the call that declares it, and return where. The next `poll` takes it.

        Only that argument changes; it is added if it is missing. Raises `LevelError`, with the reason, the file and
        the line, and writes nothing, if the script computes the value, shares it between entities or sets it again
        later, or if the file has been edited since the game read it.
        """
        return self._writer.write(entity, kind, field)

    def source_of(self, entity: EntityLike, kind: type, field: str) -> ValueSource:
        """Where the script gives a field its value, and what would stop `write_back`. It writes nothing.

        The first question about each version of the level runs its `setup` aside. The others are quick.
        """
        return self._writer.source_of(entity, kind, field)

    def undo_write_back(self) -> ValueSource:
        """Take the latest `write_back` out of its file again, and return where. The next `poll` takes that.

        Raises `LevelError`, and writes nothing, if none is left or if its lines have been edited since.
        """
        return self._writer.undo()

    @property
    def write_backs(self) -> int:
        """How many there are for `undo_write_back` to undo."""
        return len(self._writer.history) if "_writer" in vars(self) else 0

    @cached_property
    def _writer(self) -> ScriptWriter:
        from tain.writeback.writer import ScriptWriter

        return ScriptWriter(self.world, self.path, self._attempt_aside)

    def _attempt_aside(self, action: Callable[[], object]) -> BaseException | None:
        self._is_watched = True
        try:
            with self.setting_up():  # a system that asks is being timed itself
                return self.guard.run(SETUP_SECONDS, action)
        finally:
            self._is_watched = False

    def close(self) -> None:
        """Stop watching. The world stays usable."""
        if not self._closed:
            self._closed = True
            self._watcher.close()
            self.guard.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def setting_up(self) -> AbstractContextManager[object]:
        """Give a `setup` its time, even where it is a step that starts it."""
        return self.guard.allow(WATCHED_SECONDS if self._is_watched else SETUP_SECONDS)

    def check(self, world: Any) -> None:
        """Raise if what a `setup` has just declared cannot be drawn."""
        try_shaders(world)

    def _start(self) -> bool:
        level = self._tried = RunningLevel(self.world, self.path, self._level)
        started = self._attempt(level.enter)
        if started:
            self._level = level
        return started

    def _reload(self) -> bool:
        self._tried = self._level
        return self._attempt(self._level.reload)

    def _attempt(self, action: Callable[[], None]) -> bool:
        error = self.guard.run(SETUP_SECONDS, action)
        if error is not None:
            self.report(error)
            return False
        self._fault, self._awaited = None, set()
        self._asset_faults.clear()
        self._watcher.follow()
        return True

    def _hold_back_bad(self, before: dict[Asset[str], str]) -> list[Asset[str]]:
        """If the edited shaders cannot be drawn with, give them back the text that they had, and list them."""
        edited = [source for source, text in before.items() if source.value != text]
        error = self.guard.run(SETUP_SECONDS, try_edits, self.world, edited) if edited else None
        self._held_back = [source.path for source in edited if error and source.path]
        if error is None:
            return []
        self._asset_faults[self._held_back[0]] = Fault.of(error)
        for source in edited:
            source.replace(before[source])
        return edited

    def _mending_files(self) -> set[Path]:
        """The files whose saving may mend a fault in the level's code."""
        attempt = self._tried.attempt
        return {self._level.path, *self._level.program.sources, *attempt.sources, *attempt.missing, *self._awaited}

    def _files(self) -> Iterator[Path]:
        yield from self._mending_files()
        for asset in file_assets():
            yield from _files_of(asset)

    def _code_changed(self, saved: list[Path], unseen: list[Path]) -> bool:
        if self._fault is not None and not self._mending_files().isdisjoint(saved):
            return True
        sources = self._tried.attempt.sources
        return any(path in sources and _bytes(path) != sources[path].text for path in saved + unseen)

    def _refresh_assets(self, saved: list[Path], unseen: list[Path]) -> tuple[list[Asset[Any]], dict[Path, Fault]]:
        """The assets that were read again, and the faults of those that could not be."""
        refreshed, broken, were_saved, are_new = [], {}, set(saved), set(unseen)
        for asset in file_assets():
            assert asset.path is not None
            files = _files_of(asset)
            was_saved = not were_saved.isdisjoint(files)
            if was_saved or not are_new.isdisjoint(files):
                try:
                    if asset.refresh(force=was_saved):
                        refreshed.append(asset)
                    self._asset_faults.pop(asset.path, None)
                except Exception as error:
                    if was_saved:  # or it is what some other level left behind
                        fault = Fault.of(error)
                        broken[asset.path] = Fault(fault.message, asset.path, traceback=fault.traceback)
        return refreshed, broken


def _files_of(asset: Asset[Any]) -> list[Path]:
    return list(filter(None, [asset.path, *getattr(asset.value, "files", ())]))


def _spawns_entities(asset: Asset[Any]) -> bool:
    """A model's parts are entities, so they are merged like any others."""
    return hasattr(asset.value, "files")


def _bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def _unread_files(error: BaseException) -> Iterator[Path]:
    """The assets that were being read when an error was raised."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code is Asset.refresh.__code__:
            yield frame.f_locals["self"].path
    if isinstance(error, OSError) and error.filename:
        yield Path(error.filename).absolute()
