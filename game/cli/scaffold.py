"""Writing a new project from the files in `starter/`."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from importlib.metadata import distributions
from pathlib import Path
from string import Template

_STARTER = Path(__file__).parent.with_name("starter")
_FILES = {
    "main.py": "main.py",
    "scenery.py": "scenery.py",
    "test_main.py": "test_main.py",
    "pyproject.toml": "pyproject.toml.in",
    "README.md": "README.md.in",
    ".gitignore": "gitignore.in",
    ".github/workflows/build.yml": "build.yml.in",
}
_UNKNOWN_ORIGIN = '# "tain[inspector] @ file:///path/to/tain",  # fill in where it comes from, or a git+https URL'


def new_project(folder: Path, origin: str | None) -> None:
    """Write a small game into a folder, or nothing if one of its files is there already.

    The project depends on the tain at the URL `origin`. With None it leaves tain out, since a bare name would be
    looked up in an index.
    """
    if os.path.lexists(folder) and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is not a folder, and is left as it is. Give a new folder's name")
    if taken := [name for name in _FILES if os.path.lexists(folder / name)]:
        raise FileExistsError(f"{folder} already has {', '.join(taken)}, so nothing was written. Give a new folder")
    engine = json.dumps(f"tain[inspector] @ {origin}", ensure_ascii=False) + "," if origin else _UNKNOWN_ORIGIN
    for name in _FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, source in _FILES.items():
        template = Template((_STARTER / source).read_text(encoding="utf-8"))
        with (folder / name).open("x", encoding="utf-8") as file:
            file.write(template.substitute(name=_project_name(folder), engine=engine))


def installed_from() -> str | None:
    """The URL of the folder, archive or commit that tain was installed from, if its installer recorded one."""
    # In a checkout, a build's leftover tain.egg-info is found too, and has no record.
    for record in filter(None, (each.read_text("direct_url.json") for each in distributions(name="tain"))):
        origin = json.loads(record)
        url: str = origin["url"]
        if vcs := origin.get("vcs_info"):
            url = url.replace("file:///", "file://localhost/")  # pip before 24.1 wants a host in such a dependency
            url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
        options = {
            "sha256": origin.get("archive_info", {}).get("hashes", {}).get("sha256"),
            "subdirectory": origin.get("subdirectory"),
        }
        fragment = "&".join(f"{key}={value}" for key, value in options.items() if value)
        return f"{url}#{fragment}" if fragment else url
    return None


def _project_name(folder: Path) -> str:
    """The folder's name as a package may be named. A project cannot share the name of one that it needs."""
    plain = unicodedata.normalize("NFKD", folder.resolve().name).encode("ascii", "ignore").decode()
    name = "-".join(re.findall(r"[a-z0-9]+", plain.lower())) or "game"
    return f"{name}-game" if name in ("tain", "pytest") else name
