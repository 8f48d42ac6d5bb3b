"""Edits to images and shaders, as the picture shows them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from live.editing import picture_of
from PIL import Image

import tain.shaders
from tain import LiveLevel, Renderer, Spin

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
LEVEL = """
    def setup(w):
        w.spawn(Camera(), Transform((0, 0, 1)), *[])
        w.spawn(Mesh.quad(4, 4), Material(unlit=True, {}))
        w.spawn(Spin(1))
"""
SURFACE = "void surface(inout Surface s) {\n    s.color = vec3(1, 0, 0);\n}\n"
EFFECT = "vec3 effect(vec2 uv) {\n    return vec3(1, 0, 0);\n}\n"


@pytest.fixture
def seen(editor):
    with Renderer(size=(8, 8)) as renderer:

        def seen():
            renderer.draw(editor.live.world)
            return tuple(renderer.read()[4, 4])

        yield seen


def test_a_broken_image_leaves_world_and_picture_until_the_next_save(editor, seen):
    wall = editor.folder / "wall.png"
    Image.new("RGB", (64, 64), RED).save(wall)
    world = editor.start(LEVEL.format("texture='wall.png'"))
    world.step(3)
    before = picture_of(world)
    assert seen() == RED
    wall.write_bytes(wall.read_bytes()[:70])
    assert "wall.png" in str(editor.settle()) and seen() == RED and picture_of(world) == before
    Image.new("RGB", (64, 64), GREEN).save(wall)
    editor.taken()
    assert seen() == GREEN and picture_of(world) == before


def test_a_bad_shader_leaves_world_and_picture_until_the_next_save(editor, seen):
    (editor.folder / "paint.glsl").write_text(SURFACE)
    world = editor.start(LEVEL.format("shader='paint.glsl'"))
    world.step(3)
    before = picture_of(world)
    assert seen() == RED
    error = editor.refuse("vec3(1, 0, 0)", "oops", "paint.glsl")
    assert (error.path.name, error.line, error.source) == ("paint.glsl", 2, "s.color = oops;")
    assert seen() == RED and picture_of(world) == before and editor.live.reloads == 0
    editor.edit("oops", "vec3(0, 1, 0)", "paint.glsl")
    assert seen() == GREEN and picture_of(world) == before


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [(SURFACE, "color='blue'", "shader='new.glsl'"), (EFFECT, "*[]", "PostEffect('new.glsl')")],
    ids=["surface", "effect"],
)
def test_a_save_that_brings_in_a_bad_shader_waits_for_it(editor, seen, text, old, new):
    (editor.folder / "new.glsl").write_text(text.replace("vec3(1, 0, 0)", "oops"))
    world = editor.start(LEVEL.format("color='blue'"))
    before = picture_of(world)
    error = editor.refuse(old, new)
    assert (error.path.name, error.line) == ("new.glsl", 2)
    assert seen() == BLUE and picture_of(world) == before
    editor.edit("oops", "vec3(1, 0, 0)", "new.glsl")
    assert seen() == RED


def test_a_shader_and_its_parameter_change_type_one_save_after_the_other(editor, seen):
    (editor.folder / "paint.glsl").write_text("uniform float ink;\n" + SURFACE.replace("(1, 0, 0)", "(ink)"))
    editor.start(LEVEL.format("shader=Shader('paint.glsl', ink=1)"))
    assert "takes 3 numbers" in str(editor.refuse("float", "vec3", "paint.glsl")) and seen() == (255, 255, 255)
    editor.edit("ink=1", "ink='blue'")
    assert seen() == BLUE


def test_dropping_a_bad_shader_mends_the_level(editor, seen):
    (editor.folder / "paint.glsl").write_text(SURFACE)
    world = editor.start(LEVEL.format("shader='paint.glsl'"))
    editor.refuse("vec3(1, 0, 0)", "oops", "paint.glsl")
    assert editor.refuse("Spin(1)", "Spin(2)").path.name == "paint.glsl" and seen() == RED
    editor.edit("shader='paint.glsl'", "color='blue'")
    assert seen() == BLUE and world.single(Spin).speed == 2


def test_a_level_whose_shader_is_bad_from_the_start_waits_for_it(editor, seen):
    (editor.folder / "paint.glsl").write_text(SURFACE.replace("vec3(1, 0, 0)", "oops"))
    editor.live = LiveLevel(editor.write(LEVEL.format("shader='paint.glsl'")))
    assert editor.live.error.path.name == "paint.glsl"
    editor.edit("oops", "vec3(1, 0, 0)", "paint.glsl")
    assert seen() == RED


EDITS_THE_ENGINE = """
import sys
from pathlib import Path

sys.modules["tain.shaders"] = shaders = type(sys)("tain.shaders")  # a copy, so that the engine's own stay as they are
shaders.__file__ = str(Path("shaders/__init__.py").absolute())
import tain
tain.shaders = shaders
from live.editing import Editor

def seen():
    renderer.draw(world)
    return renderer.read()[4, 4].tolist()

editor, renderer = Editor(Path.cwd()), tain.Renderer(size=(8, 8))
world = editor.start(sys.argv[1])
assert seen() == [0, 0, 255]
file = Path("shaders/mesh.frag")
start, _, end = file.read_text().rpartition("}")
file.write_text(start + "o_color.rgb = oops; }" + end)
assert editor.settle().path.name == "mesh.frag" and "oops" in editor.live.error.source and seen() == [0, 0, 255]
editor.edit("oops", "vec3(0, 1, 0)", "shaders/mesh.frag")
assert seen() == [0, 255, 0]
"""


def test_the_engines_own_shaders_reload(tmp_path, monkeypatch):
    shutil.copytree(Path(tain.shaders.__file__).parent, tmp_path / "shaders")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    subprocess.run([sys.executable, "-c", EDITS_THE_ENGINE, LEVEL.format("color='blue'")], cwd=tmp_path, check=True)
