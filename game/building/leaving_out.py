"""The files in a game's folder that are no part of the game."""

from __future__ import annotations

import gzip
import re
import tempfile
import zlib
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

import platformdirs

from tain.building.output import is_a_build

_NEVER = {
    "hidden": (".*", "thumbs.db", "desktop.ini", "__macosx"),
    "made by a tool": ("__pycache__", "*.pyc", "*.egg-info", "node_modules", "*~", "*.actual.png", "*.diff.png"),
    "may be a secret": ("*.env", "*.pem", "*.p12", "*.pfx", "*.keystore", "id_rsa*", "id_ed25519*"),
    "a save or recording": ("*.save", "*.rec"),
}
_UNLESS_NAMED = {
    "a test": ("test", "tests"),
    "made by a tool": ("build", "dist", "*.log", "*.bak", "*.orig", "*.tmp", "*.spec", "*.zip", "*.tar.*", "*.whl"),
    "for developers": ("pyproject.toml", "*.lock", "requirements*.txt", "makefile", "*.md", "*.ipynb", "*.pyi"),
    "an artist's source": ("*.blend", "*.blend1", "*.psd", "*.xcf", "*.kra", "*.aup3"),
    "may be a secret": ("*.key", "secrets.*", "credentials.*", "passwords.*", "token.json"),
}


def never_shipped(path: Path) -> str | None:
    """Why a file or a folder is left out even if the game names it."""
    if reason := _matching(path, _NEVER):
        return reason
    if path.is_dir():
        is_environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").is_dir()
        return "a virtual environment" if is_environment else "a build" if is_a_build(path) else None
    return "not a file" if not path.is_file() else "a save or recording" if _is_save(path) else None


def unwanted(path: Path) -> str | None:
    """Why a file or a folder is left out unless the game names it."""
    if path.name == "pictures" and any(map(is_test, path.parent.glob("*.py"))):
        return "a test"
    if (shot := re.fullmatch(r"(.+)-\d{3}\.png", path.name)) and path.with_name(f"{shot[1]}.py").exists():
        return "a screenshot"
    return _matching(path, _UNLESS_NAMED)


def is_test(script: Path) -> bool:
    """Whether pytest would take a file for one of its own."""
    return any(fnmatch(script.name, pattern) for pattern in ("test_*.py", "*_test.py", "conftest.py"))


def is_general(folder: Path) -> bool:
    """Whether all manner of files lie in a folder, as they do on a desktop."""
    places = (platformdirs.user_desktop_path(), platformdirs.user_documents_path(), platformdirs.user_downloads_path())
    return any(each.resolve().is_relative_to(folder) for each in (*places, Path.home(), Path(tempfile.gettempdir())))


def _matching(path: Path, reasons: dict[str, tuple[str, ...]]) -> str | None:
    def matches(patterns: Iterable[str]) -> bool:
        return any(fnmatch(path.name.lower(), pattern) for pattern in patterns)

    return next((reason for reason, patterns in reasons.items() if matches(patterns)), None)


def _is_save(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return re.match(rb'\{"format": ?"tain ', file.read(20)) is not None
    except (OSError, EOFError, zlib.error):
        return False
