"""Runs a frame's passes: its renderer's, and among those its world's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from time import perf_counter
from typing import TYPE_CHECKING

import esper

from tain.core.errors import NotFoundError, suggestion

if TYPE_CHECKING:
    from tain.systems.render.frame import Frame


def run_passes(passes: Sequence[esper.Processor], frame: Frame) -> None:
    """Hand the frame to each in turn, and note the time that it takes."""
    seconds, start = frame.stats.seconds, perf_counter()
    for each in _with_added(passes, frame.world.features("pass")):
        each.process(frame)
        end = perf_counter()
        seconds[_name_of(each)], start = end - start, end


def _name_of(each: esper.Processor) -> str:
    """A pass's `name`, or else the name of its class."""
    return getattr(each, "name", None) or type(each).__name__


def _with_added(passes: Sequence[esper.Processor], added: Mapping[esper.Processor, str]) -> list[esper.Processor]:
    """A renderer's passes with a world's, each just before the one that it names, which may be another of those."""
    merged, waiting = list(passes), dict(added)
    while waiting:
        names = [_name_of(each) for each in merged]
        ready = next((each for each, before in waiting.items() if before in names), None)
        if ready is None:
            raise _unplaced(waiting, names)
        merged.insert(names.index(waiting.pop(ready)), ready)
    return merged


def _unplaced(waiting: Mapping[esper.Processor, str], names: list[str]) -> Exception:
    waiting_names = [_name_of(each) for each in waiting]
    for each, before in waiting.items():
        if before not in waiting_names:
            return NotFoundError(
                f"the pass {_name_of(each)!r} is to come before {before!r}, but no pass has that name; "
                f"there are {names}.{suggestion(str(before), names)}"
            )
    return ValueError(f"the passes {waiting_names} name only each other as `before`; one must name one of {names}")
