"""The errors that a user's mistake raises, beside Python's own."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class NotFoundError(KeyError):
    """An entity, component, level or key that does not exist."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put quotes around the sentence


class AssetError(ValueError):
    """A file that is missing or cannot be used. The message names its path."""


class StateError(ValueError):
    """State that cannot be kept, such as a generator in a component. The message names its field."""


class LevelError(Exception):
    """A level that cannot be run, or an edit that cannot be applied. It may name a place in the user's files."""

    def __init__(self, message: str, path: Path | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.path, self.line = path, line


class LimitError(ValueError):
    """Input past one of the limits in `tain.core.limits`."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, naming the nearest known spelling; empty if none is near."""
    nearest = get_close_matches(name, list(known), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""


def class_given(kind: type, wanted: str) -> TypeError:
    """The error for a class where an instance belongs. `wanted` is such as "a component"."""
    return TypeError(f"{kind.__name__} is a class, not {wanted}: write {kind.__name__}()")
