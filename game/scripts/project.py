"""The project that a level belongs to, as its pyproject.toml has it."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tain.core.errors import LevelError, suggestion
from tain.scripts.modules import SHIPPED

_REACH = 3  # folders above a level's own, in which its pyproject.toml may lie
_TEXTS, _LISTS = ("name", "icon"), ("include", "exclude", "imports")
_UNTELLING = ("main", "game", "level", "app", "start")


class Project(NamedTuple):
    """`folder` holds its pyproject.toml, or with none the level. The rest is what that file says."""

    folder: Path
    name: str
    version: str | None = None
    icon: Path | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    imports: Sequence[str] = ()

    def name_of(self, level: Path) -> str:
        """A level as it is given to `tain play` in this folder."""
        path = level.parent.resolve() / level.name
        return level.stem if path.is_relative_to(SHIPPED) else path.relative_to(self.folder).as_posix()


def project_of(level: Path) -> Project:
    """With no name in a pyproject.toml, a game goes by its level's, or by its folder's if that says more."""
    folder = level.parent.resolve()
    name = (folder.name if level.stem.lower() in _UNTELLING else "") or level.stem
    for above in () if level.resolve().is_relative_to(SHIPPED) else [folder, *folder.parents][: _REACH + 1]:
        if (file := above / "pyproject.toml").is_file():
            try:
                document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
            except ValueError as error:
                raise LevelError(f"this is not valid TOML: {error}", file) from None
            given: dict[str, Any] = {
                key: str(value) for key, value in document.get("project", {}).items() if key in ("name", "version")
            }
            if given.get("name") != "tain":
                return Project(above, name)._replace(**given | _build_settings(document, file))
    return Project(folder, name)


def _build_settings(document: dict[str, Any], file: Path) -> dict[str, Any]:
    settings = dict(document.get("tool", {}).get("tain", {}).get("build", {}))
    for key, value in settings.items():
        if key not in (*_TEXTS, *_LISTS):
            raise LevelError(f"[tool.tain.build] has no setting {key!r}.{suggestion(key, (*_TEXTS, *_LISTS))}", file)
        items = value if key in _LISTS else [value]
        if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
            raise LevelError(
                f"{key} in [tool.tain.build] is {'a list of strings' if key in _LISTS else 'a string'}", file
            )
    return settings | ({"icon": file.parent / settings["icon"]} if "icon" in settings else {})
