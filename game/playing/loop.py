"""Playing a live level in real time: fixed steps, pausing, rolling back faults, and rewind. It needs no window."""

from __future__ import annotations

import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from tain.core.clock import STEP
from tain.core.errors import LevelError, StateError
from tain.core.folders import PathLike
from tain.core.process import collector_paused, set_generators
from tain.core.schedule import System
from tain.core.state.classes import UpgradeError
from tain.live.live_level import LiveLevel
from tain.playing.adjustments import Adjustment
from tain.playing.history import History
from tain.playing.pace import steps_due
from tain.playing.recording import Recorder, Recording
from tain.playing.ticks import (
    Between,
    FrameRun,
    Tick,
    WriteLog,
    built_in_frame_systems,
    has_own_frame_systems,
    journal_of,
    repeat,
)
from tain.saving.games import saved_bytes
from tain.saving.journal import Answer
from tain.saving.progress import progress_log
from tain.scripts.faults import Fault, failed_system
from tain.scripts.running_level import in_the_past
from tain.scripts.world import World
from tain.systems.particles.interpolation import FrameInterpolation
from tain.systems.settings.menu import recall_choices
from tain.systems.spatial.transforms import Poses

STEP_SECONDS = 5.0
"""How long one step may run before it is taken to be stuck."""
_MOST_FRAMES = 600  # between two steps, as in a pause, after which a keyframe takes their place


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
        self._interpolation = FrameInterpolation()
        self._paused = False
        self._owed = 0.0  # seconds that have passed and have not been stepped yet
        self._fault: Fault | None = None
        self._resume_when_mended = False
        self._rerunning = False  # whether recorded steps are running again, in real time, under edited code
        self._tuning_from: int | None = None  # the step that each edit goes back to, to run them again
        self._broken_systems: list[System] = []
        self._journal = journal_of(self._world)
        self._frames: list[Between] = []  # since the last step or keyframe
        self._begin_run()

    @property
    def world(self) -> World:
        """The running world."""
        return self._world

    @property
    def path(self) -> Path:
        """The file of the level that is running."""
        return self.live.path

    @property
    def error(self) -> Fault | None:
        """What is wrong with the level's files, or what stopped the game."""
        return self.live.error

    @property
    def reloads(self) -> int:
        """How many edits have been taken."""
        return self.live.reloads

    @property
    def poses(self) -> Poses | None:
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
        """Take any edits, run the steps that are due after this much real time, and then the "frame" systems."""
        self._notice_changes()
        started = self._world.level is not None
        if self.live.poll():
            self._took_edit() if started else self._begin_run()
        if self._fault is not None and self.live.error is None:
            resume = self._resume_when_mended
            self._clear_fault()
            self.paused = self._paused and not resume
        if self._world.level is not None and (not self._paused or self._rerunning):
            due, self._owed = steps_due(self._owed, seconds)
            for left in reversed(range(due)):
                if not self._paused or self._rerunning:
                    self._next_step(drawn=not left)
        self._frame(seconds)

    def single_step(self) -> None:
        """Pause, and go one step on: along the recorded past if rewound."""
        self._notice_changes()
        self._paused, self._rerunning = True, False
        self._clear_fault()
        self._keep_adjusted_past()
        if self.rewound:
            self._go_to(self._world.steps + 1)
        elif self._world.level is not None:
            self._next_step(drawn=False)

    def seek(self, step: int) -> None:
        """Pause at a step of `span`, or at the nearest one."""
        first, last = self.span
        self._notice_changes()
        self._keep_adjusted_past()
        if not self.rewound and (self._frames or self._writes.since() or self._new_pace()):
            self._keyframe()  # or coming back would lose what has happened since the last step
        self._paused, self._rerunning, self._tuning_from, self._resume_when_mended = True, False, None, False
        self._go_to(min(max(step, first), last))

    def adjust(self, adjustment: Adjustment) -> None:
        """Set a value now, as part of the run: rewinds and the recording set it again at this moment.

        While rewound, the steps that follow keep their input and go on from the change.
        """
        self._notice_changes()
        adjustment.apply(self._world)
        self._frames.append(adjustment)
        self._recorded_frames.append(adjustment)
        self._stamps = self._world.stamps()
        if self._is_scripted() and not self.rewound:  # the next tick comes from the file, and so cannot hold it
            self._keyframe()

    def take_write_backs(self) -> None:
        """Take what the level has just written into its own files. Unlike other edits, that sets no rewind going."""
        self._notice_changes()
        if self.live.poll():
            self._keyframe()

    def restart(self) -> None:
        """Start the level again, and with it the recording or the replay."""
        jumps = self._world.jumps
        progress_log(self._world).catch_up()
        self.live.restart()
        if self._world.jumps != jumps:
            self.paused = self._paused and not self._resume_when_mended
            self._clear_fault()
            self._begin_run()

    def close(self) -> None:
        """Finish the recording. If that cannot be written, it is logged."""
        try:
            if self._record_to is not None:
                self._recorder.write(self._record_to)
        except (OSError, ValueError) as error:
            logging.getLogger("tain").warning("Could not write the recording: %s", error)

    def _begin_run(self) -> None:
        if self._script is not None:
            self._script.give_progress(self._world, self.live.restart)
        self._recorder = Recorder(self._world, self._seed)
        self._played = 0  # steps since the run began, whatever a change of level did to the clock
        self._recorded_frames: list[Between] = []
        if self._script or self._record_to:
            set_generators(self._seed)
        if self._record_to and self._world.steps and not self._journal.answers:  # it has been played already
            with suppress(ValueError):
                self._journal.answers.append(Answer(True, self._record_to, saved_bytes(self._world, self._record_to)))
        self._begin_history()

    def _begin_history(self) -> None:
        self._history, self._writes = History(self._world), WriteLog(self._world)
        self._rerunning, self._tuning_from = False, None
        self._arrived()
        self._interpolation.forget()

    def _arrived(self) -> None:
        """The world is just where history has it."""
        world = self._world
        self._expected, self._stamps, self._frames = (world.jumps, world.steps), world.stamps(), list[Between]()
        self._pace = world.paused, world.time_scale
        self._writes.step_ended()

    def _new_pace(self) -> tuple[bool, float] | None:
        """The world's `paused` and `time_scale`, if they have been set since the last step."""
        pace = self._world.paused, self._world.time_scale
        return None if pace == self._pace else pace

    def _is_scripted(self) -> bool:
        return self._script is not None and self._played < len(self._script)

    def _keyframe(self) -> None:
        self._history.keyframe()
        self._absorb()
        self._stamps = self._world.stamps()

    def _absorb(self) -> None:
        """A keyframe has just taken in all that has happened since the last step."""
        history, step, self._frames = self._history, self._world.steps, []
        if self._recorded_frames:
            history.absorbed[step] = tuple(self._recorded_frames)
            if step < history.last:
                self._recorder.amend(self._played, history.absorbed[step] + history.tick_after(step).frames)

    def _keep_adjusted_past(self) -> None:
        """Before leaving a step of the past. A keyframe for each move of a drag would be too slow."""
        if self.rewound and any(isinstance(each, Adjustment) for each in self._frames):
            self._keyframe()

    def _notice_jump(self) -> None:
        """A new level, a loaded game or steps run from outside: history does not lead here."""
        if self._expected != (self._world.jumps, self._world.steps):
            self._recorded_frames.clear()
            self._begin_history()

    def _notice_changes(self) -> None:
        """What other code has done to the world since this last ran cannot be done again, so it must be kept."""
        self._notice_jump()
        if (self._stamps != self._world.stamps() or len(self._frames) > _MOST_FRAMES) and not self.rewound:
            self._keyframe()

    def _took_edit(self) -> None:
        self._broken_systems.clear()
        self._interpolation.forget()
        if self._tuning_from is not None:
            self._keep_adjusted_past()
            self._go_to(self._tuning_from)
        if self.rewound:
            self._tuning_from, self._rerunning, self._owed = self._world.steps, True, 0.0
            self._resume_when_mended = False
        self._keyframe()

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
            self._absorb()
        if not self._is_scripted():
            recall_choices(world)
        tick = Tick(world.input.take("step"), self._writes.since(), tuple(self._frames), self._journal.take())
        tick = tick._replace(pace=self._new_pace())
        recorded = tick._replace(frames=tuple(self._recorded_frames))
        scripted = self._is_scripted()
        if self._script is not None and scripted:
            tick = self._script.tick(self._played, world)
            recorded = tick._replace(frames=recorded.frames + tick.frames)
        else:
            tick = tick._replace(before=())  # history has begun anew since, or has a keyframe
        index, step, self._recorded_frames = self._played, world.steps, []
        error = self._run(tick, again=scripted)
        answers = tick.after if scripted else self._journal.take()
        if self._record_to is not None:
            self._recorder.put(index, recorded._replace(after=answers))
        if error is not None:
            self._recorded_frames = list(recorded.frames)
            self._roll_back(step, error, None if scripted else tick)
            self.close()  # the step that failed is in the recording, so a replay fails too
            return False
        if self._history is history:
            history.add(tick._replace(after=answers))
            history.offer_keyframe()
        for listener in self.after_live_step:
            listener(world)
        if self._script is not None and self._played == len(self._script):
            self._paused = True
        return True

    def _rerun_step(self) -> bool:
        self._keep_adjusted_past()
        step, history = self._world.steps, self._history
        if (error := self._run_again()) is not None:
            self._roll_back(step, error)
            return False
        self._recorded_frames = list(self._history.absorbed.get(self._world.steps, ()))
        self._rerunning = self.rewound
        history.offer_keyframe()
        return True

    def _run_again(self) -> BaseException | None:
        """Run history's next step, and then what followed it that only a keyframe, since dropped, had held."""
        world = self._world
        error = self._run(self._history.tick_after(world.steps), again=True)
        if error is None and (absorbed := self._history.absorbed.get(world.steps)):
            world.replaying = True
            error = self.live.guard.run(STEP_SECONDS, repeat, world, absorbed)
            world.replaying = False
            self._arrived()
        return error

    def _run(self, tick: Tick, again: bool) -> BaseException | None:
        """Run one step, and return what it raised."""
        world = self._world
        world.replaying = again
        run_step = partial(tick.replay, world) if again else partial(world.step_with, tick.reading)
        error = self.live.guard.run(STEP_SECONDS, run_step)
        world.replaying = False
        if error is None:
            self._played += 1
            if world.jumps == self._expected[0]:
                self._arrived()
            else:
                self._begin_history()
        return error

    def _roll_back(self, step: int, error: BaseException, tick: Tick | None = None) -> None:
        """Go back to just before a step that failed, and pause."""
        if self._go_to(step) and tick is not None:
            self._world.replaying = True
            self.live.guard.run(STEP_SECONDS, tick.lead_up, self._world)
            self._world.replaying = False
            self._keyframe()
        self._stop(error)

    def _go_to(self, step: int) -> bool:
        """Play the past again from a keyframe, under the code that it was played under."""
        world, history = self._world, self._history
        keyframe, start, played = history.keyframe_before(step), self._expected[1], self._played
        snapshot, error = keyframe.snapshot, None
        try:
            with collector_paused(), in_the_past(world, snapshot):
                set_generators(keyframe.generators)
                self._expected = world.jumps, world.steps
                while world.steps < step and self._history is history and error is None:
                    failed, error = world.steps, self._run_again()
        except (StateError, LevelError, UpgradeError) as refusal:
            if world.steps != start:  # a step has failed, and cannot be undone
                self._begin_history()
            self._expected = world.jumps, world.steps
            self._stop(refusal)
            return False
        self._played = played + world.steps - start if self._history is history else self._played
        self._recorded_frames = list(self._history.absorbed.get(world.steps, ()))
        self._arrived()
        self._interpolation.forget()
        if error is not None:
            self._roll_back(failed, error)
        return error is None

    def _frame(self, seconds: float) -> None:
        world = self._world
        reading, replayed = world.input.take("frame"), self._rerunning or self._is_scripted()
        if has_own_frame_systems(world) and not replayed:
            self._frames.append(FrameRun(seconds, reading))
            self._recorded_frames += self._frames[-1:] if self._record_to else []
        answered = len(self._journal.answers)
        resting = [each for each in world.systems() if each not in built_in_frame_systems(world)] if replayed else []
        error = self.live.guard.run(STEP_SECONDS, world.frame, seconds, self._broken_systems + resting, reading)
        self._stamps = world.stamps()
        self._notice_jump()
        if (error is not None or len(self._journal.answers) > answered) and not self.rewound:
            self._keyframe()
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
