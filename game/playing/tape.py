"""The recording that a player's game always keeps, in little memory, in case something goes wrong."""

from __future__ import annotations

import json
import secrets
import zlib
from base64 import b64encode
from pathlib import Path

from tain.assets.output import write_whole
from tain.core.clock import STEPS_PER_SECOND
from tain.core.process import set_generators
from tain.core.world import World
from tain.playing.recording import VERSION, _Writing
from tain.playing.ticks import ChoiceLog, Tick
from tain.saving.document import SaveError, pack
from tain.saving.games import saved_bytes
from tain.saving.journal import Answer
from tain.saving.progress import progress_log

MOST_STEPS = 2 * 3600 * STEPS_PER_SECOND
MOST_BYTES = 32 << 20
"""Of text before it is packed, with the saves that were loaded. Past either limit, a tape gives way to a new one."""
_START = Path("start.save")


class Tape:
    """The ticks of a run, packed as they come. Making one seeds `random` and `numpy.random`."""

    def __init__(self, world: World) -> None:
        self.steps = 0
        self.from_a_save = False
        """Whether it begins with a save of the game, in place of the play that led up to that."""
        self._world, self._seed, self._writer = world, secrets.randbits(32), _Writing(world)
        self._packer, self._packed, self._size = zlib.compressobj(3), bytearray(), 0
        self._last: Tick | None = None
        self._repeats = 0
        self._start: tuple[Answer, ...] = ()
        self._trouble: str | None = None
        self._choices = ChoiceLog(world)
        self._chosen = self._choices.take()  # for the next step
        set_generators(self._seed)

    @property
    def is_full(self) -> bool:
        """Whether it is time for its `successor`."""
        return self.steps >= MOST_STEPS or self._size + sum(map(len, self._writer.loads)) >= MOST_BYTES

    def successor(self) -> Tape:
        """A tape that starts from the game as it is now, between two steps."""
        tape = Tape(self._world)
        tape.from_a_save = True
        progress_log(self._world).catch_up()
        try:
            tape._start = (Answer(True, _START, saved_bytes(self._world, _START)),)
        except Exception as error:  # a game that never saves must not end over this
            tape._trouble = f"the game had run too long to be recorded from its start, and cannot be saved: {error}"
        return tape

    def add(self, tick: Tick) -> None:
        """Note the next step."""
        if self._start:
            tick, self._start = tick._replace(before=self._start + tick.before), ()
        if self._chosen:
            tick = tick._replace(writes=self._chosen + tick.writes)
        self._chosen = self._choices.take()
        if self._last is not None and (tick.writes or self._last.writes or tick != self._last):
            self._pack_last()
        self._last, self._repeats, self.steps = tick, self._repeats + 1, self.steps + 1

    def write(self, path: Path) -> None:
        """Write it as a recording. Raises `SaveError` if it has no start."""
        if self._trouble:
            raise SaveError(self._trouble)
        self._pack_last()
        lines = zlib.decompress(self._packed + self._packer.copy().flush()).splitlines()
        loads = [b64encode(each).decode() for each in self._writer.loads]
        body = {"level": None, "seed": self._seed, "runs": list(map(json.loads, lines)), "loads": loads}
        progress = {"progress": progress_log(self._world).first}
        write_whole(path, pack(body | progress | self._writer.writer.tables, path, "recording", VERSION))

    def _pack_last(self) -> None:
        if self._last is not None:
            line = json.dumps(self._writer.run(self._last, self._repeats), separators=(",", ":")).encode() + b"\n"
            self._packed += self._packer.compress(line)
            self._size += len(line)
        self._last, self._repeats = None, 0
