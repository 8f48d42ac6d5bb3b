"""Keep and the file: its bytes, the user's editor, undoing, and the game that goes on."""

import os
import random
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from live.editing import picture_of, play_frames, take_edit

from tain import (
    Bounce,
    LevelError,
    LiveLevel,
    Loop,
    Material,
    Spin,
    Text,
    Transform,
    levels,
    load,
    load_game,
    replay,
    save_game,
)
from tain.core.fields import Choice, Flag, Number, Paint, Vector
from tain.core.schema import Component, schema_of

LEVEL = """
def setup(world):
    world.spawn(Mesh.cube(), Transform((1, 2, 3)), Spin(10), name="cube")
    world.spawn(Mesh.cube(), Material("red"), name="other")
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and links")


def keep(live, entity, kind, field, value):
    setattr(live.world.get(entity, kind), field, value)
    return live.write_back(entity, kind, field)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "top", "written"),
    [
        ("utf-8", "", "é日"),
        ("utf-8-sig", "", "é日"),
        ("latin-1", "# -*- coding: latin-1 -*-\n", "é\\u65e5"),
        ("shift_jis", "#!/usr/bin/python\n# vim: set fileencoding=shift_jis :\n", "\\xe9日"),
    ],
)
def test_encodings_and_line_ends_stay(tmp_path, encoding, top, written, line_end):
    def script(size, text, more):
        lines = f'{top}import tain; a = "§"; SIGN = tain.Text("§", size={size})\n\f\ndef setup(world):\n'
        lines += f'\tworld.spawn(SIGN)  # §\n\tworld.spawn(tain.Text(\n\t\t"{text}",  # §{more}\n\t))'
        return lines.replace("\n", line_end).encode(encoding)

    path = tmp_path / "level.py"
    path.write_bytes(script(20, "§", ""))
    with LiveLevel(path) as live:
        keep(live, 1, Text, "size", 30)
        keep(live, 2, Text, "text", "é日")
        keep(live, 2, Text, "size", 9)
        assert path.read_bytes() == script(30, written, "\n\t\tsize=9,")
        assert load(path).get(2, Text).text == "é日"
        while live.write_backs:
            live.undo_write_back()
    assert path.read_bytes() == script(20, "§", "")


def test_a_module_beside_the_level_is_written(editor):
    module = editor.write("def top(world):\n    world.spawn(Spin(10), name='top')\n", "props/toys.py")
    editor.start("from props import toys\ndef setup(world):\n    toys.top(world)\n")
    level = editor.path.read_bytes()
    written = keep(editor.live, "top", Spin, "speed", 20)
    assert (written.path, written.line) == (module, 6)
    assert "Spin(20)" in module.read_text() and editor.path.read_bytes() == level


@posix
def test_permissions_and_links_stay(editor):
    real = editor.write(LEVEL, "elsewhere/real.py")
    real.chmod(0o750)
    editor.path.symlink_to(real)
    with LiveLevel(editor.path) as live:
        keep(live, "cube", Spin, "speed", 20)
        assert live.poll()
    assert editor.path.is_symlink() and "Spin(20)" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o750 and os.listdir(real.parent) == ["real.py"]


def test_a_write_that_fails_leaves_the_file_whole(editor, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    editor.start(LEVEL)
    before = editor.path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LevelError, match="No space left"):
        keep(editor.live, "cube", Spin, "speed", 20)
    assert editor.path.read_bytes() == before and os.listdir(editor.folder) == ["level.py"]
    monkeypatch.undo()
    editor.live.write_back("cube", Spin, "speed")
    assert editor.live.write_backs == 1 and "Spin(20)" in editor.path.read_text()


@pytest.mark.parametrize("edit", ["# mine\ndef setup", "def broken( setup"])
def test_what_the_editor_has_written_since_is_never_overwritten(editor, edit):
    editor.start(LEVEL)
    editor.change("def setup", edit)
    theirs = editor.path.read_bytes()
    with pytest.raises(LevelError, match="has been edited since"):
        keep(editor.live, "cube", Spin, "speed", 20)
    assert editor.path.read_bytes() == theirs
    if editor.settle() is None:
        assert editor.live.write_back("cube", Spin, "speed").line == 8
        assert editor.path.read_bytes() == theirs.replace(b"Spin(10)", b"Spin(20)")
    else:
        assert "has been edited since" in editor.live.source_of("cube", Spin, "speed").problem


@pytest.mark.parametrize("moment", ["os.fsync", "shutil.copymode"])
def test_an_edit_that_comes_during_the_write_wins(editor, monkeypatch, moment):
    editor.start(LEVEL)
    monkeypatch.setattr(moment, lambda *arguments: editor.change("red", "blue"))
    with pytest.raises(LevelError, match="has been edited since"):
        keep(editor.live, "cube", Spin, "speed", 20)
    assert "blue" in editor.path.read_text() and "Spin(10)" in editor.path.read_text()


def test_an_editor_that_puts_its_old_text_back_blocks_nothing(editor):
    editor.start(LEVEL)
    before = editor.path.read_bytes()
    keep(editor.live, "cube", Spin, "speed", 20)
    editor.path.write_bytes(before)
    keep(editor.live, "cube", Transform, "y", 5)
    assert editor.path.read_bytes() == before.replace(b"(1, 2, 3)", b"(1, 5, 3)")


def test_undo_goes_back_one_at_a_time_round_other_edits(editor):
    world, live = editor.start(LEVEL), editor.live
    before = editor.path.read_text()
    keep(live, "cube", Spin, "speed", 20)
    keep(live, "other", Material, "opacity", 0.5)
    editor.edit("def setup", "# mine\n\ndef setup")
    editor.edit("opacity=0.5", "opacity=0.6")
    with pytest.raises(LevelError, match="has been edited since it was written"):
        live.undo_write_back()
    assert "opacity=0.6" in editor.path.read_text()
    editor.edit("opacity=0.6", "opacity=0.5")
    live.undo_write_back()
    assert live.poll() and (world.get("other", Material).opacity, world.get("cube", Spin).speed) == (1, 20)
    live.undo_write_back()
    assert live.poll() and world.get("cube", Spin).speed == 10
    assert editor.path.read_text() == before.replace("def setup", "# mine\n\ndef setup")
    with pytest.raises(LevelError, match="nothing to undo"):
        live.undo_write_back()


def test_undo_leaves_an_import_that_the_file_has_come_to_need(tmp_path):
    path, more = tmp_path / "level.py", "    world.spawn(Transform())\n"
    path.write_text("from tain import Mesh, World\n\ndef setup(world):\n    world.spawn(Mesh.cube())\n")
    with LiveLevel(path) as live:
        keep(live, 1, Transform, "scale", 2)
        path.write_text(path.read_text() + more)
        live.undo_write_back()
    assert load(path).get(1, Transform).scale == (1, 1, 1) and path.read_text().endswith(more)


@pytest.mark.parametrize("polls", [True, False])
def test_entities_that_are_declared_alike_keep_their_ids(editor, polls):
    world = editor.start("def setup(world):\n" + "    world.spawn(Mesh.cube(), Spin(1))\n" * 3)
    played = world.spawn(Spin(9))
    for entity, speed in [(1, 5), (2, 7), (1, 1), (3, 5)]:
        keep(editor.live, entity, Spin, "speed", speed)
        assert not polls or editor.live.poll()
    editor.live.poll()
    assert [(entity, spin.speed) for entity, (spin,) in world.query(Spin)] == [(1, 1), (2, 7), (3, 5), (played, 9)]
    assert [spin.speed for _, (spin,) in load(editor.path).query(Spin)] == [1, 7, 5]
    for _ in range(3):
        editor.live.undo_write_back()
    assert editor.live.poll() and [spin.speed for _, (spin,) in world.query(Spin)] == [5, 1, 1, 9]


def test_a_value_that_changes_how_much_is_spawned(editor):
    script = """
    @dataclass
    class Row:
        count: int

    def setup(world):
        world.spawn(row := Row(2), name="row")
        for x in range(row.count):
            world.spawn(Transform((x, 0, 0)))
        world.spawn(Spin(1))
    """
    world = editor.start(script)
    keep(editor.live, "row", type(world.components("row")[0]), "count", 3)
    keep(editor.live, 4, Spin, "speed", 2)
    assert editor.live.poll() and world.entities() == [1, 2, 3, 4, 5] and world.get(4, Spin).speed == 2


def test_a_bouncing_or_aimed_thing_does_not_jump(editor):
    script = """
    def setup(world):
        world.spawn(Transform((0, 1, 0)), Bounce(2), name="ball")
        world.spawn(Transform((0, 0, 5), look_at=(0, 0, 0)), name="eye")
    """
    world = editor.start(script)
    world.run(0.5)
    ball, eye = world.get("ball", Transform), world.get("eye", Transform)
    keep(editor.live, "ball", Transform, "position", (3, ball.y + 1, 0))
    eye.rotation = (10, 20, 0)
    keep(editor.live, "eye", Transform, "position", (4, 0, 5))
    assert editor.live.poll() and "Transform((3, 2, 0))" in editor.path.read_text()
    assert ball.y == pytest.approx(2 + world.get("ball", Bounce).lift) and eye.rotation == (10, 20, 0)
    editor.live.write_back("eye", Transform, "rotation")
    assert (
        editor.live.poll() and eye.look_at is None and load(editor.path).get("eye", Transform).rotation == (10, 20, 0)
    )


def test_a_body_at_rest_is_kept_in_short_numbers(editor):
    script = """
    def setup(world):
        world.spawn(Mesh.box(20, 1, 20), Transform((0, -0.5, 0)), Collider())
        world.spawn(Mesh.cube(), Transform((-1, 0.5, 0)), Body(), name="crate")
    """
    world = editor.start(script)
    before, crate = editor.path.read_text(), world.get("crate", Transform)
    crate.x = 2.25
    world.run(1)
    assert crate.position != (2.25, 0.5, 0)
    for field in ("position", "rotation"):
        editor.live.write_back("crate", Transform, field)
    assert editor.path.read_text() == before.replace("(-1, 0.5, 0)", "(2.25, 0.5, 0)")
    keep(editor.live, "crate", Transform, "position", (2.25, 0.5005, 0))
    assert "(2.25, 0.5005, 0)" in editor.path.read_text()


def test_the_game_goes_on_and_rewinds_replays_and_loads(editor, slot):
    script = """
    def setup(world):
        world.spawn(Mesh.cube(), Transform((1, 2, 3)), name="cube")
        world.spawn(Mesh.cube(), Spin(10))

    def update(world, dt):
        if world.input.held("space"):
            world.spawn(Transform((world.random.random(), 0, 0)))
    """
    world, recording = editor.start(script), editor.folder / "run.rec"
    loop = Loop(editor.live, record=recording)
    world.input.press("space")
    play_frames(loop, 20)
    save_game(world, slot)
    world.get("cube", Transform).position = (4, 5, 6)
    before = picture_of(world)
    editor.live.write_back("cube", Transform, "position")
    take_edit(loop)
    assert picture_of(world) == before
    play_frames(loop, 20)
    end = picture_of(world)
    loop.seek(5)
    assert len(world.entities()) == 7 and world.get("cube", Transform).position == (4, 5, 6)
    loop.seek(40)
    assert picture_of(world) == end
    loop.close()
    replay(replayed := load(editor.path), recording)
    assert picture_of(replayed) == end
    load_game(world, slot)
    assert world.steps == 20 and keep(editor.live, 2, Spin, "speed", 30) and "Spin(30)" in editor.path.read_text()


def test_a_game_that_keeps_nothing_never_imports_the_writer(editor):
    code = "import sys, tain; tain.LiveLevel('level.py').poll(); assert 'tain.writeback.writer' not in sys.modules"
    editor.write(LEVEL)
    subprocess.run([sys.executable, "-c", code], cwd=editor.folder, check=True)


SHIPPED = Path(levels.__file__).resolve().parent
NAMES = sorted(path.stem for path in SHIPPED.iterdir() if path.stem[0] != "_" and path.suffix in ("", ".py"))


def fields_of(world):
    """Each entity, type and field that holds numbers, a switch or words."""
    for entity in world.entities()[:300]:
        for component in world.components(entity):
            schema = schema_of(type(component)) if isinstance(component, Component) else {}
            for name, field in schema.items():
                if not field.internal and isinstance(field, Number | Vector | Paint | Flag | Choice):
                    yield entity, type(component), name
            if isinstance(component, Transform | Text):
                yield from (
                    (entity, type(component), name) for name in ("rotation", "text") if hasattr(component, name)
                )


def any_value(chance, old, field):
    if isinstance(field, Choice | Flag):
        return chance.choice(getattr(field, "options", [not old]))
    if isinstance(old, str):
        return "".join(chance.choices("aé日'\"\\\n{}#() ", k=8))
    if isinstance(field, Number):
        return float(np.float32(chance.uniform(max(field.low, field.above, old - 1), min(field.high, old + 1))))
    return [chance.random() if isinstance(field, Paint) else chance.uniform(-9, 9) for _ in range(3)]


@pytest.mark.parametrize("name", NAMES)
def test_random_values_go_into_a_shipped_level_and_come_out_again(tmp_path, name):
    folder = shutil.copytree(SHIPPED, tmp_path / "copy", ignore=shutil.ignore_patterns("__*"))
    path = folder / name / f"{name}.py" if (folder / name).is_dir() else folder / f"{name}.py"
    path.write_bytes(path.read_bytes().replace(b"COUNT = 20_000", b"COUNT = 20"))  # each run of setup takes a second
    chance, kept = random.Random(f"{name} {os.environ.get('TAIN_KEEP_SEED', '')}"), {}
    before = {file: file.read_bytes() for file in folder.rglob("*.py")}
    with LiveLevel(path) as live:
        world, entities = live.world, live.world.entities()
        fields = list(fields_of(world))
        chance.shuffle(fields)
        sources = ((each, live.source_of(*each)) for each in fields)
        for (entity, kind, field), source in sources:
            component = world.get(entity, kind)
            assert source.path.is_relative_to(folder) and source.line
            if source.problem is None:
                setattr(component, field, any_value(chance, getattr(component, field), schema_of(kind).get(field)))
                live.write_back(entity, kind, field)
                kept[entity, kind, field] = getattr(component, field)
                if chance.random() < 0.3:
                    live.poll()
            if len(kept) == int(os.environ.get("TAIN_KEEPS", 4)):
                break
        live.poll()
        assert kept and live.error is None and world.entities() == entities
        again = load(path)
        for (entity, kind, field), value in kept.items():
            wanted = pytest.approx(value, abs=0.002 if isinstance(schema_of(kind).get(field), Paint) else 1e-4)
            assert getattr(again.get(entity, kind), field) == wanted == getattr(world.get(entity, kind), field)
        while live.write_backs:
            live.undo_write_back()
    assert before == {file: file.read_bytes() for file in before}
