"""A game goes on without a device whose driver fails."""

from __future__ import annotations

import sys
import traceback
from contextlib import suppress


class FailureLog:
    """Tells the terminal of a device's first failure. A broken driver may fail in every frame."""

    def __init__(self, device: str) -> None:
        self._device, self._told = device, False

    def note(self, error: Exception) -> None:
        """Report a failure, unless one has been reported."""
        if not self._told:
            self._told = True
            with suppress(OSError):  # the terminal may have gone
                print(f"The {self._device} driver failed ({error!r}). The game goes on.", file=sys.stderr, flush=True)


def raised_in(error: Exception, *packages: str) -> bool:
    """Whether an error came through the code of one of these packages."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(module.startswith(packages) for module in modules)
