"""What a player's game leaves behind when it fails: an account for its author, and a recording."""

from __future__ import annotations

import platform
import shutil
import tempfile
from collections.abc import Mapping
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from tain.core.clock import STEPS_PER_SECOND
from tain.playing.tape import Tape
from tain.scripts.faults import Fault

KEPT_REPORTS = 20
RECORDING = "fault.rec"

_TEST = """\
To see it again, put {recording} in the project's folder.
There, run `tain play {quoted} --replay {recording}`, or this test:

    from tain import replay

    def test_the_fault_is_mended(load_level):
        replay(load_level({level!r}), {recording!r})
"""
_FROM_A_SAVE = "It starts from a save, since the game had run for long, so it lacks whatever saves leave out.\n"


def write_report(reports: Path, fault: Fault, facts: Mapping[str, str], level: str, tape: Tape | None) -> Path:
    """Write a report into a new folder of `reports`, and return that. Only the latest reports are kept."""
    reports.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=datetime.now().strftime("fault-%Y-%m-%d-%H%M%S-"), dir=reports))
    system = {"tain": version("tain"), "Python": platform.python_version(), "System": platform.platform()}
    heading = "\n".join(f"{name}: {value}" for name, value in {**facts, **system}.items())
    with (folder / "report.txt").open("w", encoding="utf-8", errors="backslashreplace") as file:
        print(heading, fault, fault.traceback, sep="\n\n", file=file, flush=True)
        print(_record(tape, folder, level), file=file)
    for old in sorted(set(reports.glob("fault-*")) - {folder})[: 1 - KEPT_REPORTS]:
        shutil.rmtree(old, ignore_errors=True)
    return folder


def _record(tape: Tape | None, folder: Path, level: str) -> str:
    """Write the recording, and say how to use it."""
    if tape is None:
        return "There is no recording, since the game had not started."
    try:
        tape.write(folder / RECORDING)
    except Exception as error:  # the account above is still worth having
        return f"There is no recording: {error}"
    length = f"The recording holds {tape.steps / STEPS_PER_SECOND:.1f} seconds of play.\n"
    quoted = f'"{level}"' if " " in level else level
    return length + _FROM_A_SAVE * tape.from_a_save + _TEST.format(level=level, quoted=quoted, recording=RECORDING)
