"""The project that a level belongs to, as its pyproject.toml has it."""

from __future__ import annotations

import tomllib
from pathlib import Path
from typing import NamedTuple

from tain.core.errors import LevelError
from tain.scripts.modules import SHIPPED

_REACH = 3  # folders above a level's own, in which its pyproject.toml may lie
_UNTELLING = ("main", "game", "level", "app", "start")


class Project(NamedTuple):
    """`folder` holds its pyproject.toml, or with none the level."""

    folder: Path
    name: str
    version: str | None


def project_of(level: Path) -> Project:
    """With no name in a pyproject.toml, a game goes by its level's, or by its folder's if that says more."""
    folder = level.parent.resolve()
    name = (folder.name if level.stem.lower() in _UNTELLING else "") or level.stem
    for above in () if level.resolve().is_relative_to(SHIPPED) else [folder, *folder.parents][: _REACH + 1]:
        if (file := above / "pyproject.toml").is_file():
            try:
                table = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("project", {})
            except ValueError as error:
                raise LevelError(f"this is not valid TOML: {error}", file) from None
            if table.get("name") != "tain":
                return Project(above, str(table.get("name", name)), table.get("version") and str(table["version"]))
    return Project(folder, name, None)
