"""Playing a level as a finished game: fixed steps in real time, with no edits and no history. It needs no window."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from pathlib import Path

from tain.core.clock import STEP
from tain.core.folders import PathLike
from tain.live.guard import Guard
from tain.playing.pace import steps_due
from tain.playing.tape import Tape
from tain.playing.ticks import FrameRun, Tick, WriteLog, has_own_frame_systems, journal_of
from tain.saving.progress import progress_log
from tain.scripts.finding import find_level
from tain.scripts.running_level import RunningLevel
from tain.scripts.world import World, new_world
from tain.systems.particles.interpolation import FrameInterpolation
from tain.systems.settings.menu import recall_choices
from tain.systems.spatial.transforms import Poses

STUCK_SECONDS = 60.0
"""How long a step may run before it counts as a fault. A player's machine may be much slower than the author's."""
_MOST_FRAMES = 600  # that are kept between two steps, as in a pause


class PlayerLoop:
    """Sets a level up and runs it. Call `advance` once a frame, and `close` at the end.

    What the level raises is raised from here, and `tape` then ends with the step that failed.
    """

    def __init__(self, level: PathLike) -> None:
        self.world = world = new_world()
        self.after_live_step: list[Callable[[World], object]] = []
        self.paused = False
        self._journal = journal_of(world)  # before `setup`, which may load a game or read the progress
        progress_log(world)
        self._first = RunningLevel(world, find_level(level))
        self._first.set_up()
        self.tape = Tape(world)
        self._guard, self._interpolation = Guard(), FrameInterpolation()
        self._writes, self._frames = WriteLog(world), deque[FrameRun](maxlen=_MOST_FRAMES)
        self._pace, self._owed = (world.paused, world.time_scale), 0.0

    @property
    def path(self) -> Path:
        """The file of the level that is running."""
        return (self.world.level or self._first).path

    @property
    def poses(self) -> Poses | None:
        """The poses to draw: part of the way through the last step."""
        return None if self.paused else self._interpolation.poses(self.world, self._owed / STEP)

    def advance(self, seconds: float) -> None:
        """Run the steps that are due after this much real time, and then the "frame" systems."""
        if not self.paused:
            due, self._owed = steps_due(self._owed, seconds)
            for left in reversed(range(due)):
                self._step(drawn=not left)
        self._frame(seconds)

    def single_step(self) -> None:
        """Pause, and go one step on."""
        self.paused = True
        self._step(drawn=False)

    def close(self) -> None:
        """End the thread that looks out for endless loops."""
        self._guard.close()

    def _step(self, drawn: bool) -> None:
        recall_choices(self.world)
        world, jumps, tick = self.world, self.world.jumps, self._next_tick()
        if drawn:
            self._interpolation.before(world)
        error = self._guard.run(STUCK_SECONDS, world.step_with, tick.reading)
        self.tape.add(tick._replace(after=self._journal.take()))
        if error is not None:
            raise error
        if drawn and world.jumps == jumps:
            self._interpolation.after(world)
        else:
            self._interpolation.forget()
        if self.tape.is_full:
            self.tape = self.tape.successor()
        self._note_rest(jumped=world.jumps != jumps)
        for listener in self.after_live_step:
            listener(world)

    def _frame(self, seconds: float) -> None:
        world, jumps, reading = self.world, self.world.jumps, self.world.input.take("frame")
        if has_own_frame_systems(world):
            self._frames.append(FrameRun(seconds, reading))
        if (error := self._guard.run(STUCK_SECONDS, world.frame, seconds, (), reading)) is not None:
            self.tape.add(self._next_tick())  # a replay runs frames on the way to a step
            raise error
        if world.jumps != jumps:
            if any(answer.is_load for answer in self._journal.answers):
                self._frames.clear()  # the load has undone them
            self._interpolation.forget()
            self._note_rest(jumped=True)

    def _next_tick(self) -> Tick:
        world = self.world
        frames, pace = tuple(self._frames), (world.paused, world.time_scale)
        self._frames.clear()
        tick = Tick(world.input.take("step"), self._writes.since(), frames, self._journal.take())
        return tick if pace == self._pace else tick._replace(pace=pace)

    def _note_rest(self, jumped: bool) -> None:
        """All that changes from here to the next step comes from outside."""
        self._pace = self.world.paused, self.world.time_scale
        if jumped:
            self._writes = WriteLog(self.world)
        else:
            self._writes.step_ended()
