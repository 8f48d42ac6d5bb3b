"""Keeps GL objects for as long as they are wanted."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable
from typing import Any, Protocol, TypeVar

_WORTH_KEEPING = 256 * 1024  # bytes, from which something that comes and goes is not uploaded again each time
_PATIENCE = 300  # frames


class Deletable(Protocol):
    """Anything that holds GL objects."""

    def delete(self) -> None:
        """Free them."""


T = TypeVar("T", bound=Deletable)


class Pool:
    """Things by key. Each frame ends with a `sweep`, which frees those that were not asked for."""

    def __init__(self, patient: bool = False) -> None:
        self._things: dict[tuple[Hashable, ...], Any] = {}
        self._last_wanted: dict[tuple[Hashable, ...], int] = {}
        self._frame = 0
        self._patient = patient

    def get(self, key: tuple[Hashable, ...], make: Callable[[], T]) -> T:
        """The thing with this key, made if there is none."""
        if key not in self._things:
            self._things[key] = make()
        self._last_wanted[key] = self._frame
        return self._things[key]  # type: ignore[no-any-return]

    def sweep(self, in_use: Container[Hashable] = ()) -> None:
        """End a frame. Things whose key starts with something `in_use` stay."""
        for key, last in list(self._last_wanted.items()):
            if key[0] in in_use:
                self._last_wanted[key] = self._frame
            elif last < self._frame:
                thing = self._things[key]
                if not (self._patient and thing.nbytes >= _WORTH_KEEPING and self._frame - last < _PATIENCE):
                    thing.delete()
                    del self._things[key], self._last_wanted[key]
        self._frame += 1
