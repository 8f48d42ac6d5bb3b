"""Noticing that files have been saved, however an editor does it, and waiting until it has finished."""

from __future__ import annotations

import os
import queue
import threading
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
_WAIT = 0.01  # on Windows, watchdog holds events for this long
_CLOSING = 1.0  # the longest that `close` waits for watchdog's threads


class FileWatcher:
    """Watches the files that `wanted` lists.

    Events only say when to look. What counts is each file's status, so that no style of saving needs its own case.
    """

    def __init__(self, wanted: Callable[[], Iterable[Path]]) -> None:
        self._wanted = wanted
        self._stamps: dict[Path, FileStamp | None] = {}
        self._aliases: dict[str, Path] = {}  # events name the file that a link points to
        self._observers: dict[str, Any] = {}  # one for each folder, so that dropping one holds up no other
        self._stopping: list[threading.Thread] = []
        self._touched: set[Path] = set()
        self._unseen: set[Path] = set()
        self._last_event = self._last_sweep = 0.0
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
        self._aliases = {
            str(name): path for path in self._stamps for name in (path.parent.resolve() / path.name, path.resolve())
        }
        folders = set(map(os.path.dirname, self._aliases))
        self._drop(self._observers.keys() - folders)
        for folder in folders - self._observers.keys():
            # No such folder, or the system has no watches left: the sweep still sees it. It is opened here first,
            # since on Windows watchdog waits 2 s for a folder that it cannot open, and then raises `Empty`.
            with suppress(OSError, queue.Empty), os.scandir(folder):
                self._observers[folder] = _observe(folder, self)

    def _drop(self, folders: Iterable[str]) -> None:
        """Stop watching, without waiting: on Windows, watchdog's stop can hang until the folder next changes."""
        self._stopping = [thread for thread in self._stopping if thread.is_alive()]
        for folder in list(folders):
            thread = threading.Thread(target=_stop, args=[self._observers.pop(folder)], daemon=True)
            thread.start()
            self._stopping.append(thread)

    def poll(self) -> tuple[list[Path], list[Path]]:
        """The files whose saves have finished since the last call, and those that may have been saved unseen."""
        now = time.monotonic()
        if now - self._last_event < QUIET or not (self._touched or self._unseen or now - self._last_sweep > _SWEEP):
            return [], []
        stamps = {path: file_stamp(path) for path in self._stamps}
        changed = [path for path, stamp in stamps.items() if stamp != self._stamps[path] or path in self._touched]
        fresh = [stamps[path] for path in changed]
        if any(stamp and abs(time.time() - stamp.modified / 1e9) < (QUIET if stamp.size else GRACE) for stamp in fresh):
            return [], []  # before the next check, as the event may still be on its way
        if not self._touched.issuperset(changed):
            self._drop(self._observers)  # a watch falls silent when its folder, or a link, is replaced
            self._listen()
            if not all(stamps[path] for path in changed):
                self._last_event = now  # a file has gone, and no event has said when
        self._touched.update(changed)
        if None in fresh and now - self._last_event < GRACE:
            return [], []
        self._stamps, self._last_sweep = stamps, now
        self._touched.difference_update(changed)
        self.follow()
        unseen, self._unseen = list(self._unseen), set()
        return changed, unseen

    def close(self) -> None:
        """End watchdog's threads."""
        self._drop(self._observers)
        deadline = time.monotonic() + _CLOSING
        for thread in self._stopping:
            thread.join(deadline - time.monotonic())


def _observe(folder: str, handler: Any) -> Any:
    from watchdog import events
    from watchdog.observers import Observer

    kinds = [events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent]
    observer = Observer(timeout=_WAIT)
    observer.schedule(handler, folder, event_filter=list(kinds))
    observer.start()
    return observer


def _stop(observer: Any) -> None:
    observer.stop()
    observer.join()
