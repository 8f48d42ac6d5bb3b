"""A game that is edited, rewound, saved, loaded and replayed in any order equals one that was only ever played.

The undisturbed game is loaded from today's script, and given the `past`: the input of the steps that lead to where the
disturbed one ought to be. Set TAIN_STATE_EXAMPLES to a number for a longer run, and `--hypothesis-seed` to vary it.
"""

import os
import shutil
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from live.editing import wait_for
from live.messy.description import differences
from live.messy.script import MOVE_KEYS, Script, patches, scripts

from tain import LiveLevel, Loop, SaveFailed, Text, Transform, load, load_game, replay, save_game

LONG_RUN = int(os.environ.get("TAIN_STATE_EXAMPLES", 0))
SAVE_KEY, LOAD_KEY = "1", "2"
held_keys = st.integers(0, 2 ** len(MOVE_KEYS) - 1).map(  # the simplest example holds every key
    lambda bits: [key for place, key in enumerate(MOVE_KEYS) if not bits >> place & 1]
)
any_number = st.integers(0, 1000)


class Step(NamedTuple):
    keys: list[str]

    def press(self, world):
        for key in [*MOVE_KEYS, SAVE_KEY, LOAD_KEY]:
            world.input.press(key) if key in self.keys else world.input.release(key)

    def happen(self, world):
        self._replace(keys=[key for key in self.keys if key != SAVE_KEY]).press(world)
        world.step()


class Spawn(NamedTuple):
    """From outside the game's systems, as a test or a console does."""

    x: int

    def happen(self, world):
        world.spawn(Transform((self.x, 0, 0)))


class Loaded(NamedTuple):
    """A save holds bodies' components alone, so the undisturbed game's simulation starts from those again too."""

    def happen(self, world):
        world.features("keeper")["bodies"].rebuild(world)


class Scenery(NamedTuple):
    """What the undisturbed game does in place of a patch that adds an entity, so that both have the same ids."""

    ids: dict[str, int]
    next_id: int

    def happen(self, world):
        while world.next_id < self.next_id:
            world.despawn(world.spawn())
        for name, entity in self.ids.items():
            world.spawn_as(entity, [Text("sign")], name)


class Disturbed(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.live = None
        self.past, self.future = [], []
        self.snapshots, self.saves = [], []
        self.quick_save = None
        self.control, self.control_has = None, (None, [])

    def teardown(self):
        if self.live:
            self.live.close()
        shutil.rmtree(self.folder)

    @initialize(script=scripts)
    def begin(self, script):
        self.script = script
        self.launch()

    def launch(self):
        """Start the game anew. In a folder of its own, it shares no class with the last one."""
        if self.live:
            self.live.close()
        self.game = Path(tempfile.mkdtemp(dir=self.folder)) / "game"
        self.live = LiveLevel(self.script.write(self.game))
        self.world, self.loop = self.live.world, Loop(self.live, record=self.folder / "run.rec")
        self.snapshots, self.quick_save = [], None
        self.recorded = True  # whether all that has happened to it is input

    def go_to(self, past, future=()):
        self.past, self.future = list(past), list(future)
        names = [f"scenery {number}" for number in range(self.script.scenery)]
        known = {name for each in self.past if isinstance(each, Scenery) for name in each.ids}
        if added := {name: self.world.entity(name) for name in names if name not in known}:
            self.past.append(Scenery(added, self.world.next_id))
            self.future, self.recorded = [], False

    def step(self, keys):
        self.loop.paused = False
        Step(keys).press(self.world)
        self.loop.advance(1 / 60)
        self.past, self.future = [*self.past, Step(keys)], []
        assert not [each for each in self.world.emitted if isinstance(each, SaveFailed)]

    def loading(self):
        return warnings.catch_warnings(action="error")  # nothing may be reported as lost

    @rule(keys=held_keys, steps=st.sampled_from([3, 1, 8, 35]))
    def play(self, keys, steps):
        for _ in range(steps):
            self.step(keys)

    @precondition(lambda self: not self.loop.rewound)
    @rule(x=any_number)
    def spawn(self, x):
        Spawn(x).happen(self.world)
        self.past, self.recorded = [*self.past, Spawn(x)], False

    @rule(patch=patches)
    def edit(self, patch):
        self.script, reloads = self.script.patched(*patch), self.loop.reloads
        self.script.write(self.game)
        self.loop.paused = True
        self.loop.seek(self.world.steps)  # or an edit would go back to where the last one was made
        wait_for(lambda: self.loop.advance(0) or self.loop.reloads > reloads or self.loop.error)
        self.go_to(self.past)

    @rule(keys=held_keys)
    def snapshot(self, keys):
        self.step(keys)
        self.snapshots.append((self.world.snapshot(), self.past))

    @precondition(lambda self: self.snapshots)
    @rule(which=any_number)
    def restore(self, which):
        snapshot, past = self.snapshots[which % len(self.snapshots)]
        self.world.restore(snapshot)
        self.recorded = False
        self.go_to(past)

    @rule(where=any_number)
    def seek(self, where):
        timeline = self.past + self.future
        places = [place for place, each in enumerate(timeline) if isinstance(each, Step)]
        first = self.loop.span[0]
        step = first + where % (len(places) - first + 1)
        self.loop.seek(step)
        cut = places[step] if step < len(places) else len(timeline)
        self.go_to(timeline[:cut], timeline[cut:])

    @rule(keys=held_keys)
    def save(self, keys):
        self.step(keys)
        file = self.folder / f"{len(self.saves)}.save"
        save_game(self.world, file)
        self.saves.append((file, self.past))

    @precondition(lambda self: self.saves)
    @rule(which=any_number)
    def load_in_place(self, which):
        file, past = self.saves[which % len(self.saves)]
        with self.loading():
            load_game(self.world, file)
        self.go_to([*past, Loaded()])

    @precondition(lambda self: self.saves)
    @rule(which=any_number, patch=st.none() | patches)
    def load_after_a_restart(self, which, patch):
        self.script = self.script.patched(*patch) if patch else self.script
        self.launch()
        self.load_in_place(which)

    @rule(keys=held_keys)
    def save_by_key(self, keys):
        self.step([*keys, SAVE_KEY])
        self.quick_save = self.past
        self.step(keys)

    @precondition(lambda self: self.quick_save)
    @rule(keys=held_keys)
    def load_by_key(self, keys):
        with self.loading():
            self.step([*keys, LOAD_KEY])
        self.go_to([*self.quick_save, Loaded()])
        self.step(keys)

    @precondition(lambda self: self.recorded)
    @rule(keys=held_keys)
    def replay_the_recording(self, keys):
        self.step(keys)
        self.loop.close()
        replayed = load(self.script.write(self.folder / "replay"))
        replay(replayed, self.folder / "run.rec")
        assert not (found := differences(replayed, self.undisturbed())), found

    def undisturbed(self):
        script, done = Script(self.script.kinds, self.script.tuning), self.control_has[1]
        if self.control_has[0] != script or self.past[: len(done)] != done:
            self.control, done = load(script.write(self.folder / "control")), []
        for happening in self.past[len(done) :]:
            happening.happen(self.control)
        self.control_has = script, self.past.copy()
        return self.control

    @invariant()
    def equals_the_undisturbed_game(self):
        assert self.loop.error is None, self.loop.error.traceback
        assert not (found := differences(self.world, self.undisturbed())), found


TestDisturbed = Disturbed.TestCase
TestDisturbed.settings = settings(
    max_examples=LONG_RUN or 35,
    stateful_step_count=20,
    derandomize=not LONG_RUN,
    database=None,
    deadline=None,
    phases=[Phase.generate],  # shrinking would take minutes, and twenty steps can be read as they are
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
