"""Saving a game to a file, and loading it."""

from __future__ import annotations

import inspect
import logging
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path

from tain.assets.output import write_whole
from tain.components.flow import Curtain
from tain.components.saving import SaveFailed, SaveOutdated
from tain.core.folders import PathLike
from tain.core.process import collector_paused
from tain.core.world import World
from tain.saving.changes import document_of
from tain.saving.document import pack, read_file, reading, unpack
from tain.saving.journal import Answer, Journal
from tain.saving.loading import Loading
from tain.saving.version_1 import migrate_save
from tain.systems.flow.fades import lifting_curtains

VERSION = 2
_MOST_LISTED = 10  # lost values in a warning


def save_game(world: World, path: PathLike) -> None:
    """Write what play has changed of a level to a file, which is replaced whole or not at all.

    Inside a system, it saves when the step ends, and a failure emits `SaveFailed`. Elsewhere a failure raises:
    `SaveError`, naming the field, if a component holds something that is not data. A replay saves nothing.
    """
    file, journal = Path(path).expanduser().absolute(), world.service(Journal)
    if not world.replaying:
        _when_at_rest(world, file, lambda: write_whole(file, saved_bytes(world, file)), is_load=False)
    elif journal is not None and (unrecorded := journal.unrecorded) is not None:
        _when_at_rest(world, file, lambda: unrecorded.update({file: saved_bytes(world, file)}), is_load=False)


def load_game(world: World, path: PathLike) -> None:
    """Put a world in the state that `save_game` wrote, under today's script, changing level if need be.

    Inside a system, it loads when the step ends, and a failure emits `SaveFailed`. Elsewhere a file that is missing,
    damaged or too new raises `SaveError`. Inside `setup`, it loads once the level has started.
    A failure changes nothing.
    """
    file, journal = Path(path).expanduser().absolute(), world.service(Journal)
    if world.replaying and journal is not None and journal.unrecorded is None:
        _when_at_rest(world, file, lambda: _give_next_load(world, journal), is_load=True)
        return

    def read() -> bytes:
        return ((journal and journal.unrecorded) or {}).get(file) or read_file(file, "save")

    if world.after_setup is not None:
        unpack(read(), file, "save", VERSION)  # now, so that `setup` can fall back on a new game
    _when_at_rest(world, file, lambda: _load(world, file, read()), is_load=True)


def saved_bytes(world: World, file: Path) -> bytes:
    """What `save_game` would write."""
    with collector_paused():
        return pack(document_of(world), file, "save", VERSION)


def give_answer(world: World, answer: Answer) -> None:
    """Do to a world what the disk's answer did when it was given."""
    if isinstance(answer.content, str):
        world.emit(SaveFailed(answer.path, answer.content))
    else:
        _load(world, answer.path, answer.content)


def _give_next_load(world: World, journal: Journal) -> None:
    while any(answer.is_load for answer in journal.answers):
        give_answer(world, answer := journal.answers.popleft())
        if answer.is_load:
            return


def _load(world: World, file: Path, data: bytes) -> None:
    with collector_paused():
        document = unpack(data, file, "save", VERSION)
        with reading(file, "save"):
            loading = Loading(world, migrate_save(document) if document["version"] == 1 else document)
        curtains = lifting_curtains(world)
        with world.all_or_nothing():
            loading.start_level()
            with reading(file, "save"):
                lost = loading.apply()
    for parts in () if world.having(Curtain) else curtains:
        world.spawn(*parts)
    world.jumps += 1
    _note(world, Answer(True, file, data))
    if lost:
        world.emit(SaveOutdated(file, tuple(lost)))
        listed = "; ".join(lost[:_MOST_LISTED]) + "; ..." * (len(lost) > _MOST_LISTED)
        warnings.warn(f"{file} holds what this game no longer has: {listed}. See `formerly`", stacklevel=_games_level())


def _games_level() -> int:
    """The `stacklevel`, for its caller, of the nearest code that is not the engine's."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(inspect.currentframe()))
    return next((level for level, module in enumerate(modules) if not module.startswith(("tain.", "esper"))), 1)


def _when_at_rest(world: World, file: Path, action: Callable[[], object], is_load: bool) -> None:
    def attempt() -> None:
        try:
            action()
        except Exception as error:  # a level that a save leads to may raise anything
            reason = str(error) or type(error).__name__
            logging.getLogger("tain").warning("Could not %s the game: %s", "load" if is_load else "save", reason)
            world.emit(SaveFailed(file, reason))
            _note(world, Answer(is_load, file, reason))

    if world.after_setup is not None:
        world.after_setup.append(attempt)
    else:
        world.after_step(attempt if world.playing else action)


def _note(world: World, answer: Answer) -> None:
    if not world.replaying and (journal := world.service(Journal)) is not None:
        journal.answers.append(answer)
