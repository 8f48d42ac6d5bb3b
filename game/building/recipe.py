"""What PyInstaller runs as its spec file."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import Distribution, version
from pathlib import Path, PurePath
from typing import Any

import PyInstaller
from packaging.requirements import Requirement  # which comes with PyInstaller
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis, discover_hook_directories
from PyInstaller.building.datastruct import normalize_toc
from PyInstaller.building.utils import process_collected_binary
from PyInstaller.depend import bindepend
from PyInstaller.utils.hooks import collect_data_files

from tain.building.freezing import BUNDLE_FOLDER, Frozen, Order
from tain.building.libraries import distributions_of, imports_by_name, modules_of, packages_of
from tain.building.system_libraries import is_the_players, linked_libraries
from tain.core.libraries import package_folders

Entry = tuple[str, str, str]  # a path in the program's folder, the file that it comes from, and its kind
_NOT_DATA = re.compile(r"(^|/)(tests?|__pycache__|\.\.)/|\.(py[cidx]?|pxd|[ch](pp)?|a|lib|so(\.\d+)*|dll|dylib|pth)$")


def assemble(folder: str) -> None:
    """Make the program that a folder's `order.json` asks for."""
    work = Path(folder)
    order, engine = Order(*json.loads((work / "order.json").read_bytes())), work / "engine"
    if sys.platform == "linux":
        bindepend.get_imports = linked_libraries
    by_name = [name for name in order.foreign if not _has_hook(name) and imports_by_name(name)]
    parts = [module for package in ("pyglet", *by_name) for module in modules_of(package)]
    analysis = Analysis(
        [str(work / "start.py")],
        pathex=[str(engine)],
        hiddenimports=[*order.modules, *parts, *_required_by(by_name)],
        hookspath=[str(work / "hooks")],
        excludes=order.unwanted,
        datas=[*collect_data_files("fontpkg_inter"), *_tain_metadata(work)],
        module_collection_mode={"bidi": "py"},  # the LGPL asks that it can be replaced
    )
    kept = [entry for entry in analysis.binaries if not is_the_players(entry[0])]
    packages = sorted({re.split(r"[./\\]", entry[0])[0] for entry in (*analysis.pure, *kept, *analysis.datas)})
    datas = [entry for entry in analysis.datas if not _is_needless_link(entry) and not _is_record(entry)]
    datas += _engine_data(engine)
    if order.foreign:
        datas += _library_data(distributions_of(name for name in packages if not _has_hook(name) and name != "tain"))
    options = [] if sys.platform == "win32" else [("X utf8", None, "OPTION")]  # whatever the player's locale is
    program = EXE(
        PYZ(analysis.pure),
        analysis.scripts,
        options,
        exclude_binaries=True,
        name=order.name,
        console=False,
        contents_directory=BUNDLE_FOLDER,
        **_windows_details(order),
    )
    COLLECT(program, list(map(_stripped, kept)), normalize_toc(datas), name=order.folder_name)
    libraries = [Path(source) for path, source, kind in kept if kind == "BINARY"]
    frozen = Frozen(packages, [str(path) for path in libraries if not any(map(path.is_relative_to, package_folders()))])
    (work / "frozen.json").write_text(json.dumps(frozen), encoding="ascii")


def _required_by(packages: Iterable[str]) -> Iterator[str]:
    """The packages of the libraries that these were installed with."""
    for library in distributions_of(packages):
        for needed in map(Requirement, library.requires or ()):
            if needed.name != "tain" and (needed.marker is None or needed.marker.evaluate()):
                yield from packages_of(needed.name)


def _has_hook(package: str) -> bool:
    """Whether someone has told PyInstaller what a package needs."""
    return any(Path(folder, f"hook-{package}.py").exists() for folder in _hook_folders())


@cache
def _hook_folders() -> list[str]:
    return [str(Path(PyInstaller.__file__).with_name("hooks")), *(folder for folder, _ in discover_hook_directories())]


def _tain_metadata(work: Path) -> list[tuple[str, str]]:
    """Enough for `importlib.metadata` to give the version. The installer's own records name the author's folders."""
    (work / "METADATA").write_text(f"Metadata-Version: 2.1\nName: tain\nVersion: {version('tain')}\n", encoding="ascii")
    return [(str(work / "METADATA"), f"tain-{version('tain')}.dist-info")]


def _engine_data(engine: Path) -> Iterator[Entry]:
    """Shaders and the like, and shipped levels, which are run from their source."""
    for file in engine.rglob("*"):
        inside = file.relative_to(engine)
        if file.is_file() and (file.suffix != ".py" or inside.parts[1] == "levels"):
            yield str(inside), str(file), "DATA"


def _library_data(libraries: Iterable[Distribution]) -> Iterator[Entry]:
    """All that was installed with them and is not code."""
    for library in libraries:
        for file in library.files or ():
            entry = str(Path(file)), str(file.locate()), "DATA"
            if not _NOT_DATA.search(file.as_posix()) and not _is_record(entry) and Path(entry[1]).is_file():
                yield entry


def _is_record(entry: Entry) -> bool:
    return PurePath(entry[0]).name == "direct_url.json"


def _is_needless_link(entry: Entry) -> bool:
    """A wheel finds its own libraries without these, and many tools that unpack a zip cannot make a link."""
    return entry[2] == "SYMLINK" and sys.platform == "linux" and (".libs" in entry[1] or is_the_players(entry[0]))


def _stripped(entry: Entry) -> Entry:
    """Without its debugging symbols. `strip` breaks a file whose wheel has been patched to carry libraries along."""
    path, source, kind = entry
    if sys.platform != "linux" or kind == "SYMLINK" or ".libs" in source or b".libs" in Path(source).read_bytes():
        return entry
    return path, process_collected_binary(source, path, use_strip=True), kind


def _windows_details(order: Order) -> dict[str, Any]:
    """The icon and the version that Explorer shows."""
    if sys.platform != "win32":
        return {}
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = [min(int(number), 0xFFFF) for number in re.findall("[0-9]+", order.version or "")]
    four, texts = (*numbers, 0, 0, 0, 0)[:4], {"FileDescription": order.name, "ProductName": order.name}
    texts |= {"FileVersion": order.version, "ProductVersion": order.version} if order.version else {}
    english_in_unicode = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    tables = [
        info.StringFileInfo([english_in_unicode]),
        info.VarFileInfo([info.VarStruct("Translation", [1033, 1200])]),
    ]
    return {"icon": order.icon or "NONE", "version": info.VSVersionInfo(info.FixedFileInfo(four, four), tables)}
