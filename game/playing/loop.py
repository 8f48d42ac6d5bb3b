"""Playing a live level in real time: fixed steps, pausing, rolling back faults, and rewind. It needs no window."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from pathlib import Path

from tain.core.folders import PathLike
from tain.core.maths import Array
from tain.core.schedule import System
from tain.core.world import STEP
from tain.live.live_level import LiveLevel
from tain.playing.history import History
from tain.playing.recording import Recorder, Recording
from tain.playing.ticks import Tick, WriteLog
from tain.scripts.draft import set_generators
from tain.scripts.faults import Fault, failed_system
from tain.scripts.world import World
from tain.systems.transforms import Interpolation

STEP_SECONDS = 5.0
"""How long one step may run before it is taken to be stuck."""
MOST_STEPS = 6
"""The most steps in one frame. Time beyond them is dropped, so a slow game slows down and never snowballs."""


class Loop:
    """Runs a `LiveLevel`. Call `advance` once a frame, and `close` at the end.

    Args:
        live: The level.
        record: A file to write the run's input to.
        replay: A recording to play in place of the player's input. The game pauses at its end.
    """

    def __init__(self, live: LiveLevel, record: PathLike | None = None, replay: PathLike | None = None) -> None:
        self.live, self._world = live, live.world
        self.after_live_step: list[Callable[[World], object]] = []
        """Called after each step that is really played, and not after those that a rewind runs again."""
        self._script = None if replay is None else Recording(replay)
        self._record_to = None if record is None else Path(record).absolute()
        self._seed = secrets.randbits(32) if self._script is None else self._script.seed
        self._interpolation = Interpolation()
        self._paused = False
        self._owed = 0.0  # seconds that have passed and have not been stepped yet
        self._fault: Fault | None = None
        self._resume_when_mended = False
        self._rerunning = False  # whether recorded steps are running again, in real time, under edited code
        self._tuning_from: int | None = None  # the step that each save goes back to, to run them again
        self._broken_systems: list[System] = []
        self._begin_run()

    @property
    def error(self) -> Fault | None:
        """What is wrong with the level's files, or what stopped the game."""
        return self.live.error

    @property
    def reloads(self) -> int:
        """How many saves have been taken."""
        return self.live.reloads

    @property
    def poses(self) -> Array | None:
        """The poses to draw: part of the way through the last step."""
        moving = not self._paused or self._rerunning
        return self._interpolation.poses(self._world, self._owed / STEP) if moving else None

    @property
    def span(self) -> tuple[int, int]:
        """The first and the last step that `seek` can reach."""
        self._notice_jump()
        return self._history.first, self._history.last

    @property
    def rewound(self) -> bool:
        """Whether the world is at an earlier step than the last one played."""
        return self._world.steps < self.span[1]

    @property
    def paused(self) -> bool:
        """Whether time stands still. Unpausing while rewound plays on from there, and forgets what came after."""
        return self._paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        if self._paused and not paused:
            self._owed, self._rerunning, self._tuning_from = 0.0, False, None
            self._clear_fault()
            self._world.input.take("step")  # what was pressed during the pause is not for the game
        self._paused = paused

    def advance(self, seconds: float) -> None:
        """Take any saves, run the steps that are due after this much real time, and then the "frame" systems."""
        self._notice_jump()
        started = self._world.level is not None
        if self.live.poll():
            self._took_save() if started else self._begin_run()
        if self._fault is not None and self.live.error is None:
            resume = self._resume_when_mended
            self._clear_fault()
            self.paused = self._paused and not resume
        if self._world.level is not None and (not self._paused or self._rerunning):
            due, self._owed = divmod(self._owed + max(seconds, 0) + 1e-9, STEP)
            for left in reversed(range(min(int(due), MOST_STEPS))):
                if not self._paused or self._rerunning:
                    self._next_step(drawn=not left)
        self._frame(seconds)

    def single_step(self) -> None:
        """Pause, and go one step on: along the recorded past if rewound."""
        self._notice_jump()
        self._paused, self._rerunning = True, self.rewound
        self._clear_fault()
        if self._world.level is not None:
            self._next_step(drawn=False)
        self._rerunning = False

    def seek(self, step: int) -> None:
        """Pause at a step of `span`, or at the nearest one."""
        first, last = self.span
        self._paused, self._rerunning, self._tuning_from, self._resume_when_mended = True, False, None, False
        self._go_to(min(max(step, first), last))

    def restart(self) -> None:
        """Start the level again, and with it the recording or the replay."""
        jumps = self._world.jumps
        self.live.restart()
        if self._world.jumps != jumps:
            self.paused = self._paused and not self._resume_when_mended
            self._clear_fault()
            self._begin_run()

    def close(self) -> None:
        """Finish the recording."""
        if self._record_to is not None:
            self._recorder.write(self._record_to)

    def _begin_run(self) -> None:
        self._recorder = Recorder(self._world, self._seed)
        self._played = 0  # steps since the run began, whatever a change of level did to the clock
        if self._script or self._record_to:
            set_generators(self._seed)
        self._begin_history()

    def _begin_history(self) -> None:
        world = self._world
        self._history, self._writes = History(world), WriteLog(world)
        self._rerunning, self._tuning_from = False, None
        self._expected = world.jumps, world.steps
        self._interpolation.forget()

    def _notice_jump(self) -> None:
        """A new level, a loaded game or steps run from outside: history does not lead here."""
        if self._expected != (self._world.jumps, self._world.steps):
            self._begin_history()

    def _took_save(self) -> None:
        self._broken_systems.clear()
        self._interpolation.forget()
        if self._tuning_from is not None:
            self._go_to(self._tuning_from)
        if self.rewound:
            self._tuning_from, self._rerunning, self._owed = self._world.steps, True, 0.0
            self._resume_when_mended = False
        self._history.keyframe()
        self._writes.step_ended()

    def _next_step(self, drawn: bool) -> None:
        if drawn:
            self._interpolation.before(self._world)
        played = self._rerun_step() if self._rerunning else self._live_step()
        if played and drawn and self._world.steps > self._history.first:
            self._interpolation.after(self._world)
        else:
            self._interpolation.forget()

    def _live_step(self) -> bool:
        world, history = self._world, self._history
        if world.steps < history.last:
            history.cut()
        tick = Tick(world.input.take("step"), self._writes.since())
        if self._writes.missed and history.offer_keyframe(urgent=True):
            self._writes.missed = False
        scripted = self._script is not None and self._played < len(self._script)
        if self._script is not None and scripted:
            tick = self._script.tick(self._played, world)
        if self._record_to is not None:
            self._recorder.put(self._played, tick)
        if not self._play(tick, replaying=scripted):
            self.close()  # the step that failed is in the recording, so a replay fails too
            return False
        if self._history is history:
            history.add(tick)
            history.offer_keyframe()
        for listener in self.after_live_step:
            listener(world)
        if self._script is not None and self._played == len(self._script):
            self._paused = True
        return True

    def _rerun_step(self) -> bool:
        history = self._history
        played = self._play(history.tick_after(self._world.steps), replaying=True)
        self._rerunning = played and self.rewound
        if played:
            history.offer_keyframe()
        return played

    def _play(self, tick: Tick, replaying: bool) -> bool:
        """Run one step. If it fails, go back to before it and pause."""
        world = self._world
        step, world.replaying = world.steps, replaying
        error = self.live.guard.run(STEP_SECONDS, tick.play, world)
        world.replaying = False
        if error is not None:
            self._go_to(step)
            self._stop(error)
            return False
        self._played += 1
        if world.jumps != self._expected[0]:
            self._begin_history()
        self._expected = world.jumps, world.steps
        self._writes.step_ended()
        return True

    def _go_to(self, step: int) -> None:
        world, history = self._world, self._history
        self._played += history.keyframe_before(step) - self._expected[1]
        history.restore(step)
        self._expected = world.jumps, world.steps
        while world.steps < step and self._history is history:
            if not self._play(history.tick_after(world.steps), replaying=True):
                break
        self._writes.step_ended()
        self._interpolation.forget()

    def _frame(self, seconds: float) -> None:
        error = self.live.guard.run(STEP_SECONDS, self._world.frame, seconds, self._broken_systems)
        if error is not None:
            self._broken_systems += filter(None, [failed_system(error)])  # so that the camera's still run
            self._stop(error)

    def _stop(self, error: BaseException) -> None:
        self._resume_when_mended |= not self._paused
        self._paused, self._rerunning = True, False
        self._fault = self.live.report(error)

    def _clear_fault(self) -> None:
        self.live.dismiss(self._fault)
        self._fault, self._resume_when_mended = None, False
        self._broken_systems.clear()
