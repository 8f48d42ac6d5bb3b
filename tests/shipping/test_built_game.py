"""One real build of an untidy game, which is then played from its zip, with its source out of the way."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

import pytest
from PIL import Image
from PyInstaller.archive.readers import CArchiveReader
from xvfb import ON_WINDOWS, Game, virtual_display

from tain import Transform, load, load_game, replay, save_folder, save_game
from tain.building.system_libraries import linked_libraries

NAME = "Mön jeu"
MAIN = """
from tain import *

def setup(world):
    world.spawn(Environment("#ff0000"), Camera())
    world.spawn(Transform(), name="hero")

def update(world, dt):
    if world.input.pressed("l"):
        load_game(world, save_folder("Jeu") / "slot.save")
    if world.input.pressed("n"):
        world.change_level("niveaux/forêt noire.py", keep=["hero"])
"""
FOREST = """
from tain import *

def setup(world):
    world.spawn(Environment("#00ff00"), Camera(), Transform((0, 0, 5)))

def update(world, dt):
    if world.input.pressed("p"):
        import règles
        règles.play(world)
    if world.input.pressed("x"):
        raise ValueError(f"lost at {world.get('hero', Transform).x} after {world.steps} steps")
"""
RULES = """
import json, pathlib, sqlite3
import by_name
from tain import *

def play(world):
    world.get("hero", Transform).x += 1
    world.spawn(Mesh.cube(3), Material(texture=f"../art/été {int(world.get('hero', Transform).x)}.png"))
    save_game(world, save_folder("Jeu") / "slot.save")
    answers = [by_name.answer(), sqlite3.connect(":memory:").execute("select 2").fetchone()[0]]
    (pathlib.Path(__file__).parent.parent / "saves" / "answers.json").write_text(json.dumps(answers))
"""
FILES = {
    "pyproject.toml": '[project]\nname = "jeu"\nversion = "1.2"',
    "main.py": MAIN,
    "niveaux/forêt noire.py": FOREST,
    "niveaux/règles.py": RULES,
    "saves/mine.save": "",
    "test_main.py": "",
    ".env": "",
    "env/pyvenv.cfg": "",
}
# A library that reads a file of its own, and imports the one that it requires by name.
LIBRARIES = {
    "by_name": {
        "by_name/__init__.py": "import importlib, pathlib\n"
        "def answer(): return importlib.import_module(pathlib.Path(__file__).with_name('other.txt').read_text()).X",
        "by_name/other.txt": "required",
    },
    "required": {"required.py": "X = 42"},
}


class Built(NamedTuple):
    source: Path
    program: Path
    terminal: str


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def install(packages):
    for name, files in LIBRARIES.items():
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n" + "Requires-Dist: required\n" * (
            name != "required"
        )
        files = files | {f"{name}-1.dist-info/METADATA": metadata, f"{name}-1.dist-info/LICENSE": f"{name}'s terms"}
        write(packages, files | {f"{name}-1.dist-info/RECORD": "".join(f"{file},,\n" for file in files)})


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shipping")
    game, packages = folder / "my game (2)", folder / "my game (2)/env/site-packages"
    write(game, FILES)
    install(packages)
    (game / "art").mkdir()
    Image.new("RGB", (4, 4), "blue").save(game / "art/été 8.png")
    command = [sys.executable, "-m", "tain", "build", "main.py", "-o", "dist/out", "--name", NAME, "--zip"]
    environment = {**os.environ, "PYTHONPATH": str(packages), "PYTHONUTF8": "1"}
    ended = subprocess.run(
        [*command, "--icon", "art/été 8.png"], cwd=game, env=environment, capture_output=True, encoding="utf-8"
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    with zipfile.ZipFile(game / "dist/out.zip") as archive:
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, folder / "player"), entry.external_attr >> 16)
    shutil.rmtree(game / "dist")
    program = folder / "player" / NAME / (NAME + ".exe" * ON_WINDOWS)
    return Built(game.rename(folder / "moved"), program, ended.stdout)


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_build_tells_how_it_goes(built):
    assert all(f"[{stage}/5]" in built.terminal for stage in range(1, 6))
    assert "Libraries: by_name" in built.terminal and "Left out, a virtual environment: env" in built.terminal
    assert "Warning" not in built.terminal


def test_it_holds_the_game_and_none_of_the_tools(built):
    game = next(built.program.parent.rglob("main.py")).parent
    held = {path.relative_to(game).as_posix() for path in game.rglob("*") if path.is_file()}
    assert held == {"main.py", "niveaux/forêt noire.py", "niveaux/règles.py", "art/été 8.png"}
    modules = set(CArchiveReader(str(built.program)).open_embedded_archive("PYZ.pyz").toc)
    tools = {"tain.inspector", "tain.cli", "tain.building", "tain.window.developer", "tain.testing"}
    assert "tain.window.app" in modules and modules.isdisjoint({*tools, "watchdog", "imgui_bundle", "PyInstaller"})


def test_it_carries_the_licences(built):
    def text(name):
        return (built.program.with_name("licences") / f"{name}.txt").read_text(encoding="utf-8")

    assert "PYTHON SOFTWARE FOUNDATION" in text("Python") and "Permission is hereby granted" in text("tain")
    assert "NumPy Developers" in text("numpy") and "Open Font License" in text("fontpkg-inter")
    assert all(f"{name}'s terms" in text(name) and name in text("README") for name in LIBRARIES)


@pytest.mark.skipif(sys.platform != "linux", reason="ldd is Linux's")
def test_libraries_are_found_in_a_folder_with_brackets(tmp_path):
    from PIL import _imaging

    packages, folder = Path(_imaging.__file__).parents[1], tmp_path / "my game (2)"
    (folder / "PIL").mkdir(parents=True)
    (folder / "pillow.libs").symlink_to(packages / "pillow.libs")
    found = dict(linked_libraries(shutil.copy(_imaging.__file__, folder / "PIL")))
    jpeg = next(name for name in found if name.startswith("libjpeg"))
    assert found[jpeg] == str(folder / "pillow.libs" / jpeg)


@pytest.mark.skipif(ON_WINDOWS, reason="it reads the picture from X11's screen")
def test_a_player_loads_the_authors_save_plays_on_and_sends_back_a_save_and_a_fault(
    built, tmp_path, tain_saves, monkeypatch
):
    level, slot, before = built.source / "main.py", save_folder("Jeu") / "slot.save", stamps(built.program.parent)
    world = load(level)
    world.get("hero", Transform).x = 7
    save_game(world, slot)
    monkeypatch.setenv("LC_ALL", "C")
    with virtual_display() as display, Game(display, tmp_path, "--size", "96x64", program=built.program) as game:
        game.window.focus()
        game.key("l")
        game.key("F5", "F6", "F12")
        game.until((tain_saves / NAME / "screenshots" / f"{NAME}-001.png").exists, "the screenshot")
        game.key("n")
        game.until(lambda: tuple(game.picture()[0, 0]) == (0, 255, 0), "the second level")
        game.key("p")
        game.until(lambda: game.picture()[32, 48].argmax() == 2, "the blue cube")
        game.key("x")
        game.until(lambda: game.window.title().endswith("has stopped"), "the message")
        game.window.focus()
        game.key("Return")
        assert game.status() == 1
    assert stamps(built.program.parent) == before and os.listdir(tmp_path) == ["terminal.log"]
    assert json.loads(next(tain_saves.rglob("answers.json")).read_text()) == [42, 2]

    monkeypatch.syspath_prepend(built.source / "env/site-packages")
    load_game(world, slot)
    assert world.get("hero", Transform).x == 8 and world.level.path.name == "forêt noire.py"
    (report,) = (tain_saves / NAME / "faults").iterdir()
    with pytest.raises(ValueError, match="lost at 8") as raised:
        replay(load(level), report / "fault.rec")
    account = (report / "report.txt").read_text(encoding="utf-8")
    assert str(raised.value) in account and f"Game: {NAME} 1.2" in account
