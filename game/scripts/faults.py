"""A user's mistake, told in their own file and line."""

from __future__ import annotations

import linecache
import sysconfig
import traceback
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tain.core.errors import AssetError, LevelError, LimitError, NotFoundError, StateError, suggestion
from tain.core.libraries import BUNDLE, package_folders
from tain.core.schedule import System


@dataclass(frozen=True)
class Fault:
    """What went wrong. `str()` gives the one message for terminal and window, with none of the engine's frames.

    Attributes:
        message: The cause.
        path: The user's file, if one is to blame.
        line: The line in it, counted from 1.
        source: That line's text.
        callers: Where in the user's files it was called from, nearest first.
        traceback: Python's full account.
    """

    message: str
    path: Path | None = None
    line: int | None = None
    source: str = ""
    callers: tuple[str, ...] = ()
    traceback: str = field(default="", repr=False, compare=False)

    @classmethod
    def of(cls, error: BaseException) -> Fault:
        """The fault behind an exception."""
        frames = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        places = [place for place in frames if is_users(place[0])]
        message, source = _message(error), ""
        named, line = getattr(error, "path", None), getattr(error, "line", None)
        if isinstance(error, SyntaxError) and error.filename and is_users(Path(error.filename)):
            places.append((Path(error.filename), error.lineno))
            message, source = f"{type(error).__name__}: {error.msg}", error.text or ""
        elif isinstance(named, Path) and not isinstance(error, ImportError):
            places.append((named, line))
            message = getattr(error, "message", message)
        path, line = places.pop() if places else (None, None)
        if path and line and not source:
            linecache.checkcache(str(path))
            source = linecache.getline(str(path), line)
        callers = tuple(dict.fromkeys(f"{each}, line {number}" for each, number in reversed(places)))[:3]
        return cls(message, path, line, source.strip(), callers, "".join(traceback.format_exception(error)))

    def __str__(self) -> str:
        lines = []
        if self.path and (self.line or str(self.path) not in self.message):
            lines.append(f"{self.path}, line {self.line}" if self.line else str(self.path))
        if self.source:
            lines.append(f"    {self.source}")
        return "\n".join([*lines, self.message, *(f"called from {caller}" for caller in self.callers)])


def failed_system(error: BaseException) -> System | None:
    """The system that was running when an exception was raised."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__) if frame.f_code is System.process.__code__)
    return next((frame.f_locals["self"] for frame in frames), None)


def _message(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"SystemExit: the level called exit({'' if error.code is None else repr(error.code)})"
    if isinstance(error, AssetError | LimitError | NotFoundError | LevelError | StateError):
        return str(error)
    message = "".join(traceback.format_exception_only(error)).strip().removeprefix(f"{type(error).__module__}.")
    if isinstance(error, AttributeError) and error.name and "Did you mean" not in message:  # Python 3.12 adds its own
        message += (hint := suggestion(error.name, dir(error.obj))) and f".{hint}"
    return message


@cache
def _library_folders() -> tuple[Path, ...]:
    """Python's folders and the engine's, but for its levels. An editable install links to them, so both ends count."""
    from tain import assets, components, core, systems

    if BUNDLE:
        return (BUNDLE,)
    files = [Path(package.__file__ or "") for package in (assets, components, core, systems)]
    engine = [file.parent for file in files] + [file.resolve().parent for file in files]
    engine += [Path(__file__).parents[1], Path(__file__).resolve().parents[1]]
    pythons = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib", "scripts")]
    return (*engine, *map(Path, pythons), *(Path(each) for each in package_folders() if each.endswith("-packages")))


def is_users(path: Path) -> bool:
    """Whether a source file is the user's or a shipped level, rather than the engine's or a library's."""
    if not path.is_absolute():
        return not (BUNDLE or str(path).startswith("<"))
    shipped = "levels" in path.parts[-3:-1]
    return shipped or not any(path.is_relative_to(folder) for folder in _library_folders())
