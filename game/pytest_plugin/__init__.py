"""Fixtures for testing games. Installed as `tain_pytest`, so that pytest can load it without importing the engine."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from tain import World
    from tain.core.folders import PathLike


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the flag that updates stored pictures."""
    parser.getgroup("tain").addoption(
        "--tain-update", action="store_true", help="store what assert_picture draws as the picture to expect"
    )


@pytest.fixture
def tain_saves(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty folder that `save_folder` uses for this test, so that it cannot touch a player's progress."""
    folder = tmp_path_factory.mktemp("saves")
    monkeypatch.setenv("TAIN_SAVE_FOLDER", str(folder))
    return folder


@pytest.fixture
def empty_world(tain_saves: Path) -> World:
    """A world with no systems, for testing one alone."""
    from tain import World

    return World()


@pytest.fixture
def world(tain_saves: Path) -> World:
    """An empty world with the standard systems."""
    from tain import new_world

    return new_world()


@pytest.fixture
def load_level(request: pytest.FixtureRequest, tain_saves: Path) -> Callable[[PathLike], World]:
    """`load_level(path_or_name)`: a level's world. A path starts at the test's folder, or at the nearest above it."""
    from tain import load

    def load_level(level: PathLike) -> World:
        folders = [folder for folder in request.path.parents if folder.is_relative_to(request.config.rootpath)]
        return load(next((folder / level for folder in folders if (folder / level).is_file()), level))

    return load_level


@pytest.fixture
def assert_picture(request: pytest.FixtureRequest) -> Callable[..., None]:
    """`assert_picture(world, name=None, **options)`: compare with `pictures/NAME.png` beside the test.

    The name is the test's own by default. `tain.testing.compare_picture` has the options.
    """
    from tain.testing import compare_picture

    def assert_picture(world: World, name: str | None = None, **options: Any) -> None:
        __tracebackhide__ = True
        stem = name or re.sub(r"[^\w.-]+", "-", f"{request.path.stem}.{request.node.name}").strip("-")
        path = request.path.parent / "pictures" / f"{stem.removesuffix('.png')}.png"
        compare_picture(world, path, update=request.config.getoption("--tain-update"), **options)

    return assert_picture
