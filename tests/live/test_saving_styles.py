import os
import shutil
import subprocess
import time

import numpy as np
import pytest
from live.editing import picture_of, source, wait_for
from PIL import Image

from tain import LiveLevel, Material, Spin

LEVEL = "def setup(w): w.spawn(Spin({}), name='top')\n"


def in_place(path, text):
    path.write_text(text)


def truncate_then_write(path, text):
    with path.open("w") as file:
        time.sleep(0.05)
        file.write(text)


def temporary_and_rename(path, text):
    path.with_suffix(".tmp").write_text(text)
    path.with_suffix(".tmp").replace(path)


def rename_away(path, text):
    path.rename(path.with_suffix(".py~"))
    path.write_text(text)
    path.with_suffix(".py~").unlink()


def delete_and_recreate(path, text):
    path.unlink()
    path.write_text(text)


def same_length_and_time(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def bom_and_crlf(path, text):
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))


def folder_replaced(path, text):
    shutil.rmtree(path.parent)
    if path.parent.name in os.listdir(path.parent.parent):
        pytest.skip("Wine, like Windows before 2019, keeps a deleted folder's name for as long as it is watched")
    path.parent.mkdir()
    path.write_text(text)


STYLES = [in_place, truncate_then_write, temporary_and_rename, rename_away, delete_and_recreate, same_length_and_time]


@pytest.mark.parametrize("save", [*STYLES, bom_and_crlf, folder_replaced])
def test_each_way_of_saving_is_taken_once(editor, save):
    world = editor.start(LEVEL.format(1))
    top = world.entity("top")
    for speed in (2, 3):
        save(editor.path, source(LEVEL.format(speed)))
        editor.taken()
        assert world.get(top, Spin).speed == speed
    time.sleep(0.05)
    assert not editor.live.poll() and editor.live.reloads == 2


def test_one_poll_after_a_save_has_settled_takes_it(editor):
    editor.start(LEVEL.format(1))
    editor.write(LEVEL.format(2))
    time.sleep(0.3)
    assert editor.live.poll()


def test_saving_the_same_bytes_is_no_edit(editor):
    editor.start(LEVEL.format(1))
    editor.write(LEVEL.format(1))
    time.sleep(0.3)
    assert not editor.live.poll()


@pytest.mark.parametrize("save", [in_place, temporary_and_rename])
def test_saving_through_a_symlink(editor, tmp_path, save, symlinks):
    target = editor.write(LEVEL.format(1), "elsewhere/real.py")
    editor.path.symlink_to(target)
    editor.live = LiveLevel(editor.path)
    save(target, source(LEVEL.format(2)))
    editor.taken()
    assert editor.live.world.single(Spin).speed == 2
    editor.path.unlink()
    editor.path.symlink_to(editor.write(LEVEL.format(3), "elsewhere/other.py"))
    editor.taken()
    assert editor.live.world.single(Spin).speed == 3


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_checkout_of_several_files(editor):
    def git(*words):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        subprocess.run(["git", *identity, *words], cwd=editor.folder, env=environment, check=True, capture_output=True)

    git("init")
    for name, speed in (("OLD", 1), ("NEW", 2)):
        editor.write(f"{name} = {speed}", "rules.py")
        editor.write(f"from rules import {name}\n" + LEVEL.format(name))
        git("add", ".")
        git("commit", "-m", name)
    editor.live = LiveLevel(editor.path)
    git("checkout", "HEAD~")
    editor.taken()
    assert editor.live.world.single(Spin).speed == 1 and editor.live.reloads == 1


@pytest.mark.parametrize("spoil", [lambda path: path.write_text(""), lambda path: path.unlink()], ids=["empty", "gone"])
def test_an_empty_or_missing_file_is_waited_for_and_then_reported(editor, spoil):
    world = editor.start(LEVEL.format(1))
    world.step(9)
    before = picture_of(world)
    spoil(editor.path)
    assert not editor.live.poll() and editor.live.error is None
    assert str(editor.path) in str(editor.settle())
    editor.save(LEVEL.format(1))
    assert picture_of(world) == before


def paint(path, grey):
    Image.fromarray(np.full((2, 2, 3), grey, np.uint8)).save(path)


def test_a_texture_reloads_and_a_broken_one_keeps_the_last_picture(editor):
    paint(editor.folder / "wall.png", 10)
    world = editor.start("def setup(w): w.spawn(Material(texture='wall.png'))")
    image = world.single(Material).texture.image
    paint(editor.folder / "wall.png", 20)
    editor.taken()
    assert image.value.pixels.max() == 20
    (editor.folder / "wall.png").write_bytes(b"not a picture")
    error = editor.settle()
    assert "wall.png" in error.message and (error.path, error.line) == (editor.path, 5)
    assert image.value.pixels.max() == 20
    paint(editor.folder / "wall.png", 30)
    editor.taken()
    assert image.value.pixels.max() == 30


def test_deleting_a_texture_that_is_no_longer_used_is_no_fault(editor):
    paint(editor.folder / "old.png", 10)
    editor.start("def setup(w): w.spawn(Material(texture='old.png'))")
    editor.edit("texture='old.png'", "")
    (editor.folder / "old.png").unlink()
    time.sleep(0.7)
    assert not editor.live.poll() and editor.live.error is None


def test_a_texture_that_was_missing_is_waited_for(editor):
    world = editor.start("def setup(w): w.spawn(Material())")
    error = editor.refuse("Material()", "Material(texture='late.png')")
    assert "late.png" in str(error) and error.path == editor.path
    paint(editor.folder / "late.png", 40)
    editor.taken()
    assert world.single(Material).texture.image.value.pixels.max() == 40


def test_a_shader_reloads(editor):
    shader = editor.folder / "paint.glsl"
    shader.write_text("void surface(inout Surface s) {}")
    world = editor.start("def setup(w): w.spawn(Material(shader='paint.glsl'))")
    shader.write_text("void surface(inout Surface s) { /* new */ }")
    editor.taken()
    assert "new" in world.single(Material).shader.source.value


def test_a_models_side_file_reloads(editor):
    (editor.folder / "tri.obj").write_text("mtllib tri.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n")
    (editor.folder / "tri.mtl").write_text("newmtl a\nKd 1 0 0\n")
    world = editor.start("def setup(w): w.spawn(Model('tri.obj'))  # end")
    count = len(world.entities())
    (editor.folder / "tri.mtl").write_text("newmtl a\nKd 0 0 1\n")
    wait_for(editor.live.poll)
    world.step()
    editor.edit("# end", "# edited")
    assert world.single(Material).color == pytest.approx((0, 0, 1)) and len(world.entities()) == count


def test_a_folder_that_was_replaced_is_watched_again(editor, monkeypatch):
    editor.live = LiveLevel(editor.write(LEVEL.format(1), "game/level.py"))
    shutil.rmtree(editor.folder / "game")
    for speed in (2, 3):
        editor.save(LEVEL.format(speed), "game/level.py")
    monkeypatch.setattr("tain.live.watch._SWEEP", 60)  # so that only an event can tell
    editor.save(LEVEL.format(4), "game/level.py")
    assert editor.live.world.single(Spin).speed == 4
