"""What is said about a value's place in a script."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from tain.core.errors import LevelError


@dataclass(frozen=True)
class ValueSource:
    """Where a script gives a field its value.

    Attributes:
        path: The file. It is the level's own where no line declares the value.
        line: The line in it, counted from 1, or None.
        problem: Why `LiveLevel.write_back` would refuse, as a sentence; None if nothing stands in its way.
        changed: Whether the live value differs from the script's. False too if that has none, or is not looked at.
    """

    path: Path
    line: int | None
    problem: str | None = None
    changed: bool = False


class RefusalError(LevelError):
    """A value that cannot be written back. `message` is the reason alone."""

    def __init__(self, reason: str, path: Path, line: int | None = None) -> None:
        super().__init__(f"{path.name}, line {line}: {reason}" if line else f"{path.name}: {reason}", path, line)
        self.path: Path = path
        self.message = reason
