"""Keep and Undo."""

import numpy as np
from live.editing import every, picture_of
from PIL.ImageColor import getrgb

from tain import Material, Transform
from tain.inspector.changes import Place
from tain.inspector.theme import ALARM, CHANGED, GOOD

TALL = {"size": (600, 800)}
LEVEL = """
    @dataclass
    class Clock:
        ticks: int = 0
        rate: int = 1

    def setup(world):
        world.spawn(Transform((1, 2, 3)), Clock(), name="cube")  # stays
        for x in range(3):
            world.spawn(Transform((x, 0, 0)), name=f"post {x}")

    def update(world, dt):
        world.single(Clock).ticks += world.single(Clock).rate
"""


def test_keep_writes_what_has_changed_and_undo_goes_back_a_step_at_a_time(bench):
    bench = bench(LEVEL, **TALL)
    source = bench.path.read_text()
    bench.select("cube")
    bench.enter("2.5", "Transform", "position")
    bench.enter("4", "Clock", "rate")
    changed = picture_of(bench.world)
    bench.key("ctrl", "s")
    assert bench.path.read_text() == source.replace("(1, 2, 3)", "(1, 2.5, 3)").replace("Clock(),", "Clock(rate=4),")
    assert picture_of(bench.world) == changed and not bench.changes.unkept and not bench.changes.report.refused
    bench.key("ctrl", "z")
    assert bench.path.read_text() == source and picture_of(bench.world) == changed and len(bench.changes.unkept) == 2
    bench.key("ctrl", "z")
    bench.key("ctrl", "z")
    assert every(bench.world, "Clock")[0].rate == 1 and bench.world.get("cube", Transform).y == 2
    assert not bench.changes.unkept and not bench.changes.can_undo


def test_ctrl_s_takes_a_number_that_is_still_being_typed(bench):
    bench = bench(LEVEL, **TALL)
    bench.select("cube")
    bench.click(*bench.control("Transform", "position"))
    bench.frames()
    bench.input.type("7")
    bench.input.press("ctrl")
    bench.frames()
    bench.input.press("s")
    bench.input.release("ctrl")  # in the same frame, and before S comes up
    bench.frames(3)
    assert "(1, 7, 3)" in bench.path.read_text() and bench.stage.camera is None


def test_what_cannot_be_kept_says_why_with_the_file_and_line(bench):
    bench = bench(LEVEL, **TALL)
    source = bench.path.read_text()
    line = source[: source.index("(x, 0, 0)")].count("\n") + 1
    bench.select("post 1")
    bench.enter("5", "Transform", "position")
    bench.key("ctrl", "s")
    place = Place(bench.stage.selected, Transform, ("position",))
    for words in (
        bench.changes.report.refused[0],
        bench.changes.trouble(place),
        *bench.changes.whereabouts(place).refused,
    ):
        assert f"level.py, line {line}: " in words
    assert bench.path.read_text() == source and bench.changes.unkept == [place]
    bench.click(*bench.control("Transform", "position", share=-0.3), button="mouse_right")
    bench.key("escape")
    assert bench.stage.selected == place.entity


def test_keeping_while_rewound_stays_at_that_step(bench):
    bench = bench(LEVEL.replace("Clock(),", "Clock(), Material('red'),"), **TALL)
    bench.loop.paused = False
    for _ in range(40):
        bench.loop.advance(1 / 60)
    bench.loop.seek(10)
    bench.select("cube")
    bench.enter("3", "Clock", "rate")
    bench.enter("#0000ff", "Material", "color")
    bench.key("ctrl", "s")
    bench.frames(3)
    assert "rate=3" in bench.path.read_text() and (bench.world.steps, bench.loop.span) == (10, (0, 40))
    bench.loop.seek(40)
    assert every(bench.world, "Clock")[0].ticks == 10 + 3 * 30 and bench.world.get("cube", Material).color == (0, 0, 1)


def test_a_restart_and_a_despawn_forget_what_they_have_undone(bench):
    bench = bench(LEVEL, **TALL)
    for name in ("post 0", "cube"):
        bench.select(name)
        bench.enter("5", "Transform", "position")
    bench.world.despawn("post 0")
    assert len(bench.changes.unkept) == 1
    bench.loop.restart()
    bench.frames()
    assert not bench.changes.unkept and not bench.changes.can_undo


def test_a_change_that_is_rewound_past_is_not_kept(bench):
    bench = bench(LEVEL, **TALL)
    source = bench.path.read_text()
    for _ in range(2):
        bench.loop.single_step()
    bench.select("cube")
    bench.enter("3", "Clock", "rate")
    bench.loop.single_step()
    bench.loop.seek(1)
    assert not bench.changes.unkept
    bench.loop.seek(3)
    assert len(bench.changes.unkept) == 1 and bench.path.read_text() == source


def test_what_is_kept_is_green_what_is_not_is_red_and_the_tree_shows_what_is_left(bench):
    bench = bench(LEVEL, **TALL)

    def colors(rows):
        picture = bench.picture()[rows]
        return {each for each in (GOOD, ALARM, CHANGED) if (np.abs(picture - getrgb(each)).max(2) < 24).sum() > 10}

    tree, footer = slice(0, 270), slice(620, 760)
    assert colors(tree) == set()
    for name in ("post 1", "cube"):
        bench.select(name)
        bench.enter("5", "Transform", "position")
    bench.key("ctrl", "s")
    bench.frames()
    assert colors(footer) == {GOOD, ALARM} and colors(tree) == {CHANGED}
    bench.key("escape")
    bench.frames()
    assert colors(footer) == set()
