"""What the disk has answered a game, which a replay must be told again."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Answer(NamedTuple):
    """A load, with the file's bytes; or else a save or load that failed, with the reason."""

    is_load: bool
    path: Path
    content: bytes | str


@dataclass
class Journal:
    """A world's service while it is played in a loop, or replayed.

    Attributes:
        answers: Those given since they were last taken; in a replay, those still to be given in this step.
        unrecorded: For the replay of a recording that holds no answers, what it would have saved so far.
    """

    answers: deque[Answer] = field(default_factory=deque)
    unrecorded: dict[Path, bytes] | None = None

    def take(self) -> tuple[Answer, ...]:
        """The answers so far, which it forgets."""
        answers, self.answers = tuple(self.answers), deque()
        return answers
