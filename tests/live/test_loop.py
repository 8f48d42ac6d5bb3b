import pytest
from live.editing import picture_of, wait_for
from live.test_snapshots import BUSY

from tain import Loop, Mesh, SaveError, Spin, Transform, World, load, replay
from tain.playing.history import History
from tain.playing.ticks import Tick

JUMPER = """
    import random

    @dataclass
    class Body:
        rise: float = 0
        luck: float = 0
        seen: float = 0

    def setup(w):
        w.spawn(Body(), Transform(), name="hero")
        w.spawn(Camera(), Transform((0, 2, 9), look_at=(0, 0, 0)), OrbitControls(), name="camera")

    def update(w, dt):
        body, at = w.single(Body), w.get("hero", Transform)
        body.luck += random.random()
        body.seen += w.get("camera", Transform).x
        body.rise = 5 if w.input.pressed("space") else body.rise - 10 * dt
        at.y = max(at.y + body.rise * dt, 0)
        pass  # end
"""


def frames(loop, count):
    for _ in range(count):
        loop.advance(1 / 60)


def play_about(loop, count):
    """Play with keys and the camera. Returns the hero's state after each step."""
    world, states = loop.live.world, {}
    loop.after_live_step.append(lambda w: states.__setitem__(w.steps, picture_of(w)))
    for frame in range(count):
        if frame % 50 == 10:
            world.input.tap("space")
        (world.input.press if frame % 40 < 15 else world.input.release)("left")
        loop.advance(1 / 60)
    world.input.release_all()
    loop.after_live_step.pop()
    return states


def test_steps_follow_real_time_and_a_slow_frame_does_not_snowball(editor):
    world, loop = editor.start(JUMPER), Loop(editor.live)
    for _ in range(144):
        loop.advance(1 / 144)
    assert world.steps == 60
    loop.advance(30)
    loop.advance(0)
    assert world.steps == 66


def test_frames_are_drawn_between_steps(editor):
    editor.start("def setup(w): w.spawn(Transform())\ndef update(w, dt): w.single(Transform).x += 1")
    loop = Loop(editor.live)
    loop.advance(2.25 / 60)
    assert loop.poses.numbers[0, 0] == pytest.approx(1.25, abs=1e-3)
    loop.paused = True
    assert loop.poses is None


def test_the_camera_works_while_paused_and_single_step_takes_one(editor):
    world, loop = editor.start(JUMPER), Loop(editor.live)
    loop.paused = True
    world.input.press("left")
    frames(loop, 5)
    assert world.steps == 0 and world.get("camera", Transform).x != 0
    loop.single_step()
    assert world.steps == 1 and loop.paused


@pytest.mark.parametrize("level", [JUMPER, BUSY], ids=["jumper", "busy"])
def test_seeking_gives_each_step_as_it_was(editor, level):
    world, loop = editor.start(level), Loop(editor.live)
    states, heard = play_about(loop, 200), []
    loop.after_live_step.append(heard.append)
    for step in (199, 1, 77, 78, 31, 150, 200):
        loop.seek(step)
        assert picture_of(world) == states[step] and loop.rewound == (step < 200)
    assert loop.span == (0, 200) and not heard


def test_resuming_from_the_past_forgets_the_future(editor):
    world, loop = editor.start(JUMPER), Loop(editor.live)
    play_about(loop, 100)
    loop.seek(5)
    loop.paused = False
    frames(loop, 20)
    assert loop.span == (0, 25) and world.get("hero", Transform).y == 0


def test_a_save_while_rewound_replays_the_same_jump_under_the_new_code(editor):
    world, loop = editor.start(JUMPER), Loop(editor.live)
    play_about(loop, 55)
    loop.seek(5)
    for old, speed in ((5, 6), (6, 3)):
        editor.change(f"rise = {old} if", f"rise = {speed} if")
        reloads, heights = loop.reloads, []
        wait_for(lambda: loop.advance(0) or loop.reloads > reloads)  # noqa: B023
        assert world.steps == 5
        for _ in range(60):
            loop.advance(1 / 60)
            heights.append(world.get("hero", Transform).y)
        assert max(heights) == pytest.approx(speed**2 / 20, rel=0.06)
        assert world.steps == 55 and loop.paused


def test_a_fault_after_a_save_does_not_undo_the_save(editor):
    world, loop = editor.start(JUMPER), Loop(editor.live)
    frames(loop, 10)
    editor.change("Body(), ", "Body(), Spin(), ")
    editor.change("pass  # end", "assert w.steps < 15")
    wait_for(lambda: loop.advance(0) or loop.reloads)
    frames(loop, 10)
    assert world.steps == 14 and world.get("hero", Transform).rotation.y == pytest.approx(6) and world.has("hero", Spin)


def test_a_system_added_in_play_is_not_doubled_by_a_rewind(editor):
    line = "if w.steps == 5: w.add_system(lambda w, dt: setattr(at, 'x', at.x + 1))"
    world, loop = editor.start(JUMPER.replace("pass  # end", line)), Loop(editor.live)
    frames(loop, 10)
    loop.seek(9)
    assert world.get("hero", Transform).x == 4


def test_history_reaches_a_minute_back_within_its_budget(monkeypatch):
    monkeypatch.setattr("tain.playing.history._SHARE", 1e9)
    world = World()
    for _ in range(1000):
        world.spawn(Mesh.cube())
    world.add_system(lambda w, dt: setattr(w.get(1, Transform), "x", w.steps))
    history = History(world, budget=4_500_000)
    for _ in range(6000):
        world.step()
        history.add(Tick(world.input.reading))
        history.offer_keyframe()
    assert 0 < history.first <= 6000 - 3600 and 4_000_000 < history.size <= 4_500_000


def test_a_recording_repeats_the_run_headless_and_in_a_loop(editor, tmp_path):
    editor.start(JUMPER)
    loop = Loop(editor.live, record=tmp_path / "run.rec")
    play_about(loop, 60)
    loop.seek(30)
    loop.paused = False
    last = play_about(loop, 70)[100]
    loop.close()
    world = load(editor.path)
    replay(world, tmp_path / "run.rec")
    assert picture_of(world) == last
    world = editor.start(JUMPER)
    loop = Loop(editor.live, replay=tmp_path / "run.rec")
    frames(loop, 120)
    assert picture_of(world) == last and loop.paused
    with pytest.raises(SaveError, match="100 steps"):
        replay(world, tmp_path / "run.rec")


def test_a_recorded_bug_fails_again(editor, tmp_path):
    editor.start(JUMPER.replace("pass  # end", "1 / (at.y < 1)"))
    loop = Loop(editor.live, record=tmp_path / "bug.rec")
    play_about(loop, 60)
    assert loop.error
    with pytest.raises(ZeroDivisionError):
        replay(load(editor.path), tmp_path / "bug.rec")


def test_a_recording_goes_on_through_a_change_of_level(editor, tmp_path):
    editor.write(BUSY, "second.py")
    world = editor.start(JUMPER.replace("pass  # end", "if at.y > 1: w.change_level('second.py')"))
    loop = Loop(editor.live, record=tmp_path / "run.rec")
    last = play_about(loop, 90)[world.steps]
    loop.close()
    assert world.alive("ship") and loop.span == (0, world.steps)
    again = load(editor.path)
    replay(again, tmp_path / "run.rec")
    assert picture_of(again) == last
