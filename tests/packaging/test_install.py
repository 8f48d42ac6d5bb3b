"""Installs the project as a user would, outside the checkout. Nothing is downloaded."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("assets", "components", "core", "game", "levels", "shaders", "systems")
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")


def run(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the project, so that building leaves nothing in the checkout and finds nothing stale there."""
    copy = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", ".*", "*~"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, source)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture
def git_url(source):
    if not (shutil.which("git") or os.environ.get("CI")):
        pytest.skip("needs git")
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for command in (["init"], ["add", "."], ["commit", "-m", "The project"]):
        run(*git, *command, cwd=source)
    return f"git+{source.as_uri()}"


def test_the_wheel_holds_every_source_file_and_nothing_else(source, wheel):
    files = (path.relative_to(source) for folder in FOLDERS for path in (source / folder).rglob("*") if path.is_file())
    expected = {"tain/" + path.as_posix().removeprefix("game/") for path in files}
    expected = {name.replace("tain/pytest_plugin/", "tain_pytest/") for name in expected}  # it must load without tain
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {name for name in names if ".dist-info/" not in name} == expected
    assert "tain/py.typed" in names
    assert any(name.endswith("/LICENSE") for name in names)


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_an_install_renders_the_showroom_beside_a_users_own_modules(origin, request, tmp_path):
    home, project = tmp_path / "venv", tmp_path / "my project"
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    scripts = Path(paths["scripts"])
    python = shutil.which("python", path=scripts)
    # This lends the dependencies but not the checkout: Python reads no .pth files in a folder that one names.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    run(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", request.getfixturevalue(origin))

    for module in ("game.py", "core.py", "levels/__init__.py", "levels/showroom.py", "assets/__init__.py"):
        (project / module).parent.mkdir(parents=True, exist_ok=True)
        (project / module).write_text("raise SystemExit('the user\\'s own module was imported')")
    assert run(python, "-c", "import tain.core; print(tain.core.__file__)", cwd=project).startswith(paths["purelib"])
    run(scripts / "tain", "render", "showroom", "-o", "a.png", "--size", "160x90", cwd=project)
    assert np.asarray(Image.open(project / "a.png")).std() > 10
    assert "showroom" in run(python, "-m", "tain", "levels", cwd=project)
