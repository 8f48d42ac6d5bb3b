"""Noticing that files have been saved, however an editor does it, and waiting until it has finished."""

from __future__ import annotations

import os
import queue
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tain.core.folders import FileStamp, file_stamp

QUIET = 0.02
"""Seconds without a write after which a save counts as finished."""
GRACE = 0.5
"""Seconds for which a missing or empty file is taken to be in the middle of a save."""
_SWEEP = 0.25  # between looks at every file, which catch what the system sends no event for
_WAIT = 0.01  # on Windows, watchdog holds events for this long, and takes as long to drop a watch


class Watcher:
    """Watches the files that `wanted` lists.

    Events only say when to look. What counts is each file's status, so that no style of saving needs its own case.
    """

    def __init__(self, wanted: Callable[[], Iterable[Path]]) -> None:
        from watchdog.observers import Observer

        self._wanted = wanted
        self._stamps: dict[Path, FileStamp | None] = {}
        self._aliases: dict[str, Path] = {}  # events name the file that a link points to
        self._folders: dict[str, Any] = {}
        self._touched: set[Path] = set()
        self._unseen: set[Path] = set()
        self._last_event = self._last_sweep = 0.0
        self._observer = Observer(timeout=_WAIT)
        self._observer.start()
        self.follow()

    def dispatch(self, event: Any) -> None:
        """Called by watchdog, on its own thread."""
        for name in (event.src_path, event.dest_path):
            if (path := self._aliases.get(name)) is not None:
                self._last_event = time.monotonic()
                self._touched.add(path)

    def follow(self, *suspect: Path) -> None:
        """Catch up with `wanted`. The next `poll` lists the new files, and the `suspect` ones, as unseen."""
        wanted = set(self._wanted())
        self._unseen.update(suspect, wanted - self._stamps.keys())
        if wanted != self._stamps.keys():
            self._stamps = {path: self._stamps[path] if path in self._stamps else file_stamp(path) for path in wanted}
            self._listen()

    def _listen(self) -> None:
        from watchdog import events

        self._aliases = {
            str(name): path for path in self._stamps for name in (path.parent.resolve() / path.name, path.resolve())
        }
        folders = set(map(os.path.dirname, self._aliases))
        kinds = [events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent]
        handler: Any = self
        for folder in self._folders.keys() - folders:
            self._observer.unschedule(self._folders.pop(folder))
        for folder in folders - self._folders.keys():
            # No such folder, or the system has no watches left: the sweep still sees it. It is opened here first,
            # since on Windows watchdog waits 2 s for a folder that it cannot open, and then raises `Empty`.
            with suppress(OSError, queue.Empty), os.scandir(folder):
                self._folders[folder] = self._observer.schedule(handler, folder, event_filter=list(kinds))

    def poll(self) -> tuple[list[Path], list[Path]]:
        """The files whose saves have finished since the last call, and those that may have been saved unseen."""
        now = time.monotonic()
        if now - self._last_event < QUIET or not (self._touched or self._unseen or now - self._last_sweep > _SWEEP):
            return [], []
        stamps = {path: file_stamp(path) for path in self._stamps}
        changed = [path for path, stamp in stamps.items() if stamp != self._stamps[path] or path in self._touched]
        if not self._touched.issuperset(changed):
            self._observer.unschedule_all()  # a watch falls silent when its folder, or a link, is replaced
            self._folders.clear()
            self._listen()
            if not all(stamps[path] for path in changed):
                self._last_event = now  # a file has gone, and no event has said when
        self._touched.update(changed)
        fresh = [stamps[path] for path in changed]
        if any(stamp and abs(time.time() - stamp.modified / 1e9) < (QUIET if stamp.size else GRACE) for stamp in fresh):
            return [], []
        if None in fresh and now - self._last_event < GRACE:
            return [], []
        self._stamps, self._last_sweep = stamps, now
        self._touched.difference_update(changed)
        self.follow()
        unseen, self._unseen = list(self._unseen), set()
        return changed, unseen

    def close(self) -> None:
        """End watchdog's threads."""
        self._observer.stop()
        self._observer.join()
