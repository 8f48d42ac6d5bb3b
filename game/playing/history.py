"""The recent past of a world: a keyframe now and then, and the ticks that lead on from each."""

from __future__ import annotations

from bisect import bisect_right
from time import perf_counter
from typing import Any, NamedTuple

from tain.core.snapshot import Snapshot
from tain.core.world import STEPS_PER_SECOND, World
from tain.playing.ticks import Tick
from tain.scripts.draft import collector_paused, generators, set_generators

KEPT_STEPS = 60 * STEPS_PER_SECOND
BUDGET = 256 << 20
"""Bytes of keyframes. Past this they are thinned out, so seeking gets slower but reaches as far."""

_LEAST_GAP = STEPS_PER_SECOND // 2
_SHARE = 0.03  # of the time that passes, the most that goes on keyframes


class _Keyframe(NamedTuple):
    snapshot: Snapshot
    generators: tuple[Any, Any]


class History:
    """Begins at the world's present step."""

    def __init__(self, world: World, budget: int = BUDGET) -> None:
        self._world, self._budget = world, budget
        self._keyframes: list[_Keyframe] = []
        self._ticks: list[Tick] = []
        self._affordable_at = 0.0
        self.first = world.steps
        self.keyframe()

    @property
    def last(self) -> int:
        """The last step that can be reached."""
        return self.first + len(self._ticks)

    @property
    def size(self) -> int:
        """About how many bytes the keyframes hold."""
        return sum({key: size for each in self._keyframes for key, size in each.snapshot.sizes.items()}.values())

    def tick_after(self, step: int) -> Tick:
        """What leads from one step to the next."""
        return self._ticks[step - self.first]

    def add(self, tick: Tick) -> None:
        """Note a step that has just been played."""
        self._ticks.append(tick)

    def offer_keyframe(self, urgent: bool = False) -> bool:
        """Take a keyframe if one is due and the time for it can be spared."""
        gap = self._world.steps - self._keyframes[-1].snapshot.steps
        if gap < (0 if urgent else _LEAST_GAP) or perf_counter() < self._affordable_at:
            return False
        self.keyframe()
        return True

    def keyframe(self) -> None:
        """Keep the world as it is now, in place of any keyframes from this step on."""
        start, world, keyframes = perf_counter(), self._world, self._keyframes
        earlier = keyframes[-1].snapshot if keyframes else None
        del keyframes[self._index(world.steps - 1) + 1 :]
        with collector_paused():
            keyframes.append(_Keyframe(Snapshot(world, earlier), generators()))
        del keyframes[: max(self._index(world.steps - KEPT_STEPS), 0)]
        del self._ticks[: keyframes[0].snapshot.steps - self.first]
        self.first = keyframes[0].snapshot.steps
        while len(keyframes) > 2 and self._over_budget():
            steps = [keyframe.snapshot.steps for keyframe in keyframes]
            del keyframes[min(range(1, len(steps) - 1), key=lambda index: steps[index + 1] - steps[index - 1])]
        self._affordable_at = start + (perf_counter() - start) / _SHARE

    def cut(self) -> None:
        """Forget what came after the world's present step."""
        del self._keyframes[self._index(self._world.steps) + 1 :]
        del self._ticks[self._world.steps - self.first :]

    def keyframe_before(self, step: int) -> int:
        """The step of the last keyframe at or before this one."""
        return self._keyframes[self._index(step)].snapshot.steps

    def restore(self, step: int) -> None:
        """Put the world back to the last keyframe at or before a step."""
        keyframe = self._keyframes[self._index(step)]
        with collector_paused():
            self._world.restore(keyframe.snapshot)
        set_generators(keyframe.generators)

    def _over_budget(self) -> bool:
        most = max(sum(keyframe.snapshot.sizes.values()) for keyframe in (self._keyframes[0], self._keyframes[-1]))
        return most * len(self._keyframes) > self._budget // 4 and self.size > self._budget

    def _index(self, step: int) -> int:
        return bisect_right(self._keyframes, step, key=lambda keyframe: keyframe.snapshot.steps) - 1
