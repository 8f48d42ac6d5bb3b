"""Having PyInstaller make the program, in a process of its own. `recipe` is what runs there."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tain.building.errors import BuildError
from tain.building.libraries import is_within

BUNDLE_FOLDER = "_internal"
"""Beside the program, with all that it needs."""
_ENGINE = ("tain", *(f"tain.{name}" for name in ("assets", "components", "core", "levels", "shaders", "systems")))
_MILESTONES = {
    "Analyzing hidden import": "following imports",
    "Looking for dynamic libraries": "finding compiled libraries",
    "Building PYZ (": "packing modules",
    "Building COLLECT": "copying",
}
_ENTRY = "import sys\n\nfrom tain.built.launch import main\n\nsys.exit(main())\n"
_SPEC = "from tain.building.recipe import assemble\n\nassemble(SPECPATH)\n"
_HOOK = "excludedimports = ['watchdog']\n"  # for tain alone, as the game may have a use for it


class Order(NamedTuple):
    """What to freeze. It goes to PyInstaller's process as `order.json`."""

    name: str
    version: str | None
    icon: str | None
    modules: list[str]
    unwanted: list[str]
    foreign: list[str]  # the top-level packages that only the game imports
    folder_name: str


class Frozen(NamedTuple):
    """What went in: top-level packages, and the libraries that came from the system. It comes back as `frozen.json`."""

    packages: list[str]
    system_libraries: list[str]


def freeze(order: Order, with_levels: bool, work: Path, into: Path, tell: Callable[[str], None]) -> Frozen:
    """Make the folder `order.folder_name` in `into`. `work` is an empty one to use meanwhile."""
    own = list(_copy_engine(work / "engine", order.unwanted, with_levels))
    (work / "hooks").mkdir()
    ordered = json.dumps(order._replace(modules=[*own, *order.modules]))
    for name, text in {
        "start.py": _ENTRY,
        "game.spec": _SPEC,
        "hooks/hook-tain.py": _HOOK,
        "order.json": ordered,
    }.items():
        (work / name).write_text(text, encoding="ascii")
    command = [sys.executable, "-Pm", "PyInstaller", "--distpath", str(into), "--workpath", str(work), "game.spec"]
    log, untold = [], dict(_MILESTONES)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=work, text=True, errors="replace", **pipes) as process:  # type: ignore[call-overload]
        try:
            for line in process.stdout:
                log.append(line)
                for sign in [sign for sign in untold if sign in line]:
                    tell(untold.pop(sign))
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise BuildError("PyInstaller failed. Its last lines were:\n" + "".join(log[-15:]))
    return Frozen(*json.loads((work / "frozen.json").read_bytes()))


def _copy_engine(into: Path, unwanted: Iterable[str], with_levels: bool) -> Iterator[str]:
    """Lay tain out as a wheel does, however it was installed, and list the modules that a game may come to need."""
    for package in _ENGINE:
        folder = Path(import_module(package).__file__ or "").parent
        for file in sorted(
            Path(above, name) for above, _, names in os.walk(folder, followlinks=True) for name in names
        ):
            inside = Path(*package.split("."), file.relative_to(folder))
            module = ".".join(inside.with_suffix("").parts).removesuffix(".__init__")
            is_level = module.startswith("tain.levels.")
            skipped = (*unwanted, "tain.pytest_plugin", *(_ENGINE[1:] if package == "tain" else ()))
            if not file.is_file() or "__pycache__" in file.parts or any(is_within(module, each) for each in skipped):
                continue
            if with_levels or not is_level:
                (into / inside).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, into / inside)
            if file.suffix == ".py" and not is_level and not module.startswith("tain.writeback"):
                yield module
