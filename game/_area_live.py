"""TEMPORARY: public names and standard systems of one area."""

from typing import Any

from tain.core.snapshot import Snapshot
from tain.faults import Fault, LevelError
from tain.live.live_level import LiveLevel
from tain.loop import Loop
from tain.saving.document import SaveError
from tain.saving.games import load_game, save_folder, save_game
from tain.saving.recording import replay

__all__: list[str] = [
    "Fault", "LevelError", "LiveLevel", "Loop", "SaveError", "Snapshot", "load_game", "replay", "save_folder",
    "save_game",
]  # fmt: skip
SYSTEMS: list[tuple[Any, str]] = []  # (system, stage)
