"""Levels written as the manual shows pass strict mypy, run on a user's folder against the installed package."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import chdir
from pathlib import Path

import pytest
from docs.pages import blocks_of, start_project, write_file

import tain
from tain.cli.catalogue import copy_level
from tain.cli.scaffold import new_project
from tain.scripts.finding import shipped_levels

ROOT = Path(__file__).resolve().parents[2]

MISTAKES = """from tain import *
Mirror(reflectivty=0.5)
Material("red").roughnes = 0.5
Camera(fov="wide")
new_world().get("sun", DirectionalLight).intensity = "bright"
new_world().query(Transform, Spin)[0][1][1].position
"""


@pytest.fixture(scope="module")
def complaints(tmp_path_factory):
    """`complaints(folder)`: what `mypy --strict` says of all but the tests there."""
    library = tmp_path_factory.mktemp("library")  # the package as a wheel lays it out
    folders = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["package-dir"]
    for package, folder in folders.items():
        shutil.copytree(ROOT / folder, library.joinpath(*package.split(".")), ignore=shutil.ignore_patterns("*.pyc"))

    def complaints(folder):
        command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", library / "cache", "--exclude=test_", "."]
        command += ["--no-native-parser"] * (sys.platform == "win32")  # whose library needs a DLL that Wine 8 lacks
        done = subprocess.run(
            command, cwd=folder, env={**os.environ, "PYTHONPATH": str(library)}, capture_output=True, text=True
        )
        return done.stdout + done.stderr if done.returncode else ""

    return complaints


def test_the_starter(complaints, tmp_path):
    new_project(tmp_path, origin=None)
    assert complaints(tmp_path) == ""


def test_the_tutorial(complaints, tmp_path):
    with chdir(tmp_path):
        for block in blocks_of(ROOT / "docs/tutorial.md"):
            (write_file if block.title else start_project)(block)
        assert Path("night.py").exists()
        assert complaints(Path.cwd()) == ""


def test_the_shipped_levels(complaints, tmp_path):
    folders = {copy_level(name, tmp_path / "levels").parent for name in shipped_levels()}
    for folder in folders - {tmp_path / "levels"}:  # a level of several files is a project of its own
        assert complaints(folder.rename(tmp_path / folder.name)) == ""
    assert complaints(tmp_path / "levels") == ""


def test_a_star_import_gives_every_name(complaints, tmp_path):
    (tmp_path / "level.py").write_text("\n".join(["from tain import *", *tain.__all__]))
    assert complaints(tmp_path) == ""


def test_mistakes_are_found(complaints, tmp_path):
    (tmp_path / "level.py").write_text(MISTAKES)
    assert re.findall(r"^level\.py:(\d+): error", complaints(tmp_path), re.MULTILINE) == ["2", "3", "4", "5", "6"]
