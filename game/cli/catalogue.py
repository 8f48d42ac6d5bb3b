"""Copying shipped levels out for editing."""

from __future__ import annotations

import shutil
from pathlib import Path

from tain.core.errors import NotFoundError, suggestion
from tain.scripts.finding import shipped_levels


def copy_level(name: str, destination: Path) -> Path:
    """Copy a shipped level into a folder, or to a `.py` path, and return the copy's file. It never overwrites.

    A level with modules and assets of its own gets a folder of its own there.
    """
    shipped = shipped_levels()
    if name not in shipped:
        raise NotFoundError(f"no shipped level is named {name!r}.{suggestion(name, shipped)} `tain levels` lists them")
    source = shipped[name]
    has_folder = source.parent.name == name
    if destination.suffix.lower() == ".py":
        if has_folder:
            raise ValueError(f"{name} is several files: give a folder to copy it into, not {destination}")
        target = destination
    else:
        target = destination / (name if has_folder else source.name)
    if target.parent.is_file():
        raise NotADirectoryError(f"{destination} is not a folder or a .py file. Give another place to copy to")
    if target.exists() or target.is_symlink():
        raise FileExistsError(f"{target} is there already, and is left as it is. Give another place to copy to")
    target.parent.mkdir(parents=True, exist_ok=True)
    if not has_folder:
        return shutil.copyfile(source, target)
    leave_out = shutil.ignore_patterns("__pycache__", "__init__.py")
    shutil.copytree(source.parent, target, ignore=leave_out, copy_function=shutil.copyfile)
    return target / source.name
