"""The `main` of a built game."""

from __future__ import annotations

import argparse
import builtins
import io
import locale
import multiprocessing
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from tain.built.manifest import FILES, ICON, Manifest, level_at
from tain.built.trial import TRIAL, run_trial
from tain.built.unpacking import unpack
from tain.core.libraries import BUNDLE
from tain.window.ending import taking_signals
from tain.window.options import WINDOW_OPTIONS, add_window_options
from tain.window.release import Release, play_release, user_folder

FAULT, INTERRUPTED = 1, 130  # exit statuses


def main() -> int:
    """Play the game that this program was built of, and return its exit status."""
    assert BUNDLE is not None
    multiprocessing.freeze_support()  # or each worker that a game starts would be another game
    _be_like_python()
    manifest = Manifest.read(BUNDLE)
    parser = argparse.ArgumentParser(manifest.name, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"%(prog)s {manifest.version or ''}")
    add_window_options(parser)
    options, _ = parser.parse_known_args()  # a launcher may add its own, and the game may read them
    files = _enter_files(BUNDLE, manifest)
    if TRIAL in os.environ:
        run_trial(Path(os.environ[TRIAL]), files)
    level, icon = level_at(manifest.level, files), BUNDLE / ICON
    game = Release(level, manifest.source, manifest.name, manifest.version, icon if icon.exists() else None)
    try:
        with taking_signals(signal.default_int_handler):
            play_release(game, **{name: getattr(options, name) for name in WINDOW_OPTIONS})
    except KeyboardInterrupt:
        return INTERRUPTED
    except BaseException:  # the player has been told
        return FAULT
    return 0


def _be_like_python() -> None:
    """Undo the ways in which a frozen program differs from the Python that the game was written on."""
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or open(os.devnull, "w")  # noqa: SIM115  (a program with no console has none)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)
    if sys.platform == "linux":  # a program that the game starts, such as a browser, needs the system's libraries
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
        if locale.setlocale(locale.LC_CTYPE) == "C":  # as under Steam, where the title and typing would be ASCII
            with suppress(locale.Error):
                locale.setlocale(locale.LC_CTYPE, "C.UTF-8")


def _enter_files(bundle: Path, manifest: Manifest) -> Path:
    """Go to the player's copy of the game's files. With a full disk or no home, go to the program's own."""
    files = bundle / FILES
    with suppress(OSError):
        copy = user_folder(manifest.name).absolute() / FILES
        unpack(files, manifest.files, copy)
        for folder in manifest.folders:
            (copy / folder).mkdir(parents=True, exist_ok=True)
        files = copy
    os.chdir(files / manifest.working_folder)
    sys.path += [str(files / folder) for folder in manifest.import_folders]
    return files
