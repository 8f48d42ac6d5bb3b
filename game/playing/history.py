"""The recent past of a world: a keyframe now and then, and the ticks that lead on from each."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from time import perf_counter
from typing import Any, NamedTuple

from tain.core.clock import STEPS_PER_SECOND
from tain.core.process import collector_paused, generators
from tain.core.state.image import Piece
from tain.core.state.snapshot import Snapshot
from tain.core.world import World
from tain.playing.ticks import Between, Tick

KEPT_STEPS = 60 * STEPS_PER_SECOND
BUDGET = 256 << 20
"""Bytes that only history keeps alive. Past this, keyframes are thinned out: seeking gets slower but reaches as far."""

_LEAST_GAP = STEPS_PER_SECOND // 2
_SHARE = 0.03  # of the time that passes, the most that goes on keyframes
_READING_BYTES = 1000


class Keyframe(NamedTuple):
    """The world after a step. At a `break_` it is not what the ticks before lead to, as when an edit was taken."""

    snapshot: Snapshot
    generators: tuple[Any, Any]
    break_: bool


class _Ledger:
    """Adds up pieces of memory, each once however many hold it."""

    def __init__(self) -> None:
        self._holders, self._borrowers = Counter[Piece](), Counter[int]()
        self._weights: dict[int, int] = {}
        self.size = 0

    def add(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            self._holders[piece] += 1
            if self._holders[piece] == 1:
                new = {key: piece.borrowed[key] for key in piece.borrowed.keys() - self._weights.keys()}
                self._weights |= new
                self._borrowers.update(piece.borrowed.keys())
                self.size += piece.size + sum(new.values())

    def remove(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            self._holders[piece] -= 1
            if not self._holders[piece]:
                del self._holders[piece]
                self.size -= piece.size
                for key in piece.borrowed:
                    self._borrowers[key] -= 1
                    if not self._borrowers[key]:
                        del self._borrowers[key]
                        self.size -= self._weights.pop(key)


class History:
    """Begins at the world's present step."""

    def __init__(self, world: World, budget: int = BUDGET) -> None:
        self._world, self._budget = world, budget
        self._keyframes: list[Keyframe] = []
        self._ticks: list[tuple[Tick, Piece]] = []
        self._ledger, self._affordable_at = _Ledger(), 0.0
        self._in_use = 0  # bytes of assets that the game itself holds
        self.first = world.steps
        self.absorbed: dict[int, tuple[Between, ...]] = {}
        """By step, what followed it that is in a keyframe and not in the next tick. It outlasts that keyframe."""
        self.keyframe()

    @property
    def last(self) -> int:
        """The last step that can be reached."""
        return self.first + len(self._ticks)

    @property
    def size(self) -> int:
        """About how many bytes it keeps alive."""
        return self._ledger.size - self._in_use

    def tick_after(self, step: int) -> Tick:
        """What leads from one step to the next."""
        return self._ticks[step - self.first][0]

    def add(self, tick: Tick) -> None:
        """Note a step that has just been played."""
        written = [value for write in tick.writes for value in write.values.values()]
        self._ticks.append((tick, piece := Piece(_READING_BYTES * (1 + len(tick.frames)), written)))
        self._ledger.add([piece])

    def offer_keyframe(self) -> None:
        """Take a keyframe if one is due and the time for it can be spared, or if ticks have used up the budget."""
        due = self._world.steps - self._keyframes[-1].snapshot.steps >= _LEAST_GAP
        if (due and perf_counter() >= self._affordable_at) or (self.size > self._budget and len(self._keyframes) > 1):
            self.keyframe(break_=False)

    def keyframe(self, break_: bool = True) -> None:
        """Keep the world as it is now, in place of any keyframes from this step on."""
        start, world, keyframes = perf_counter(), self._world, self._keyframes
        with collector_paused():
            snapshot = world.snapshot(self.keyframe_before(world.steps).snapshot if keyframes else None)
        self._ledger.add(snapshot.pieces)
        self._drop(self._index(world.steps - 1) + 1, len(keyframes))
        keyframes.append(Keyframe(snapshot, generators(), break_))
        self._in_use = sum({key: size for piece in snapshot.pieces for key, size in piece.borrowed.items()}.values())
        self._drop(0, max(self._index(world.steps - KEPT_STEPS), 0))
        while len(keyframes) > 1 and self.size > self._budget:
            steps = [keyframe.snapshot.steps for keyframe in keyframes]
            spare = [index for index in range(1, len(steps) - 1) if not keyframes[index].break_]
            index = min(spare, key=lambda index: steps[index + 1] - steps[index - 1], default=0)
            self._drop(index, index + 1)
        self._affordable_at = start + (perf_counter() - start) / _SHARE

    def cut(self) -> None:
        """Forget what came after the world's present step."""
        self._drop_ticks(self._world.steps - self.first, len(self._ticks))
        self.absorbed = {step: each for step, each in self.absorbed.items() if step < self._world.steps}
        self.keyframe()

    def keyframe_before(self, step: int) -> Keyframe:
        """The last keyframe at or before a step."""
        return self._keyframes[max(self._index(step), 0)]

    def _drop(self, start: int, stop: int) -> None:
        for keyframe in self._keyframes[start:stop]:
            self._ledger.remove(keyframe.snapshot.pieces)
        del self._keyframes[start:stop]
        if self._keyframes:
            self._drop_ticks(0, self._keyframes[0].snapshot.steps - self.first)
            self.first = self._keyframes[0].snapshot.steps
            self.absorbed = {step: each for step, each in self.absorbed.items() if step >= self.first}

    def _drop_ticks(self, start: int, stop: int) -> None:
        self._ledger.remove([piece for _, piece in self._ticks[start:stop]])
        del self._ticks[start:stop]

    def _index(self, step: int) -> int:
        return bisect_right(self._keyframes, step, key=lambda keyframe: keyframe.snapshot.steps) - 1
