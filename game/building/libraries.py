"""Which modules of Python, of the engine and of other libraries go into a build."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import Distribution, distributions, packages_distributions
from importlib.util import find_spec
from pathlib import Path

from tain.building.contents import Contents
from tain.built.trial import Outcome

TOOLS = (
    *("tain.__main__", "tain.building", "tain.cli", "tain.inspector", "tain.starter", "tain.testing"),
    *("tain.window.developer", "tain.window.overlay", "tain.window.panels", "tain.window.settings"),
    *("tain.window.inspecting", "tain.window.timeline", "tain.writeback.writer"),
)
"""The developer's side of the engine. What only these import is left out with them."""
_ENGINE_IMPORTS = ("numpy", "PIL", "esper", "pyglet", "pyrr", "platformdirs", "soundfile", "tain")
# Large modules, each with the words of which a game that needs it has one, in its code or in a file's name.
_ON_DEMAND = {
    ("rapier3d",): rb"\bBody\b",
    ("DracoPy", "meshopt", "pygltflib", "opengl_basisu"): rb"(?i)Model\b|\.(glb|gltf|ktx2)\b",
    ("PIL._avif", "PIL.AvifImagePlugin"): rb"(?i)Model\b|\.(glb|gltf|avif)\b",
    (
        "ssl",
        "_ssl",
        "_hashlib",
    ): rb"\b(ssl|hashlib|hmac|urllib|http|asyncio|\w+lib|xmlrpc|handlers)\b(?<!pathlib)(?<!importlib)(?<!contextlib)",
}
_UNDER_THE_GPL = ("readline", "_gdbm")  # parts of Python that its shells would take along
# What the engine's libraries would take along if it happens to be installed, or for their own tests and shells.
_INCIDENTAL = (
    *("gi", "IPython", "matplotlib", "psutil", "pytest", "scipy", "setuptools", "tkinter", "yaml"),
    *("PIL.ImageFont", "PIL._imagingft", "PIL.ImageTk", "PIL._imagingtk", "numpy.f2py", "numpy.testing"),
)


def wanted_modules(contents: Contents, source: Outcome) -> list[str]:
    """Those that the game's code imports, by its text or in its trial."""
    own = {str(path) for path in contents.scripts}
    seen = [name for name, file in source.imported.items() if file and file not in own and not name.startswith("tain")]
    likely = [name for pattern in contents.likely_modules for name in _matching(pattern)]
    return sorted({*(contents.modules - source.faults.keys()), *seen, *likely})


def foreign_packages(modules: Iterable[str]) -> set[str]:
    """The top-level packages of these modules, but for Python's and those that the engine has anyway."""
    return {name.partition(".")[0] for name in modules} - {*sys.stdlib_module_names, *_ENGINE_IMPORTS}


def unwanted_modules(contents: Contents) -> list[str]:
    """Those that this game cannot need. A library that it imports may need any that is not the engine's own."""
    asked = contents.modules | contents.likely_modules
    foreign = foreign_packages(asked)
    plugins = [text for name in foreign if re.search(rb"(import|from) tain\b", text := _text_of(name))]
    names = [bytes(path) for path in (contents.level, *contents.files.data)]
    text = b"\n".join([*(script.text for script in contents.scripts.values()), *plugins, *names])
    unneeded = [name for modules, words in _ON_DEMAND.items() if not re.search(words, text) for name in modules]
    if foreign:
        unneeded = [name for name in unneeded if name not in sys.stdlib_module_names]
    elif not any(name.startswith("PIL") for name in asked):
        unneeded += _INCIDENTAL
    return [name for name in (*TOOLS, *_UNDER_THE_GPL, *unneeded) if not any(is_within(each, name) for each in asked)]


def is_within(module: str, package: str) -> bool:
    """Whether a module is a package, or one of its parts."""
    return f"{module}.".startswith(f"{package}.")


def modules_of(package: str) -> Iterator[str]:
    """A top-level package and its parts, but for its tests. It imports nothing."""
    yield package
    for folder, file in _sources(package):
        parts = [package, *file.relative_to(folder).with_suffix("").parts]
        if all(map(str.isidentifier, parts)) and {"test", "tests", "conftest", "__main__"}.isdisjoint(parts):
            yield ".".join(parts).removesuffix(".__init__")


def imports_by_name(package: str) -> bool:
    """Whether a package may import parts of itself in a way that PyInstaller cannot see."""
    return re.search(rb"\b(import_module|__import__|pkgutil)\b", _text_of(package)) is not None


def distributions_of(packages: Iterable[str]) -> list[Distribution]:
    """What was installed to give these top-level packages, in the order of their names."""
    names = {name for package in packages for name in _owners().get(package, ())}
    return [next(iter(distributions(name=name))) for name in sorted(names, key=str.lower)]


def packages_of(library: str) -> list[str]:
    """The top-level packages that an installed library gives."""
    names = [each.name for each in distributions(name=library)]
    return [package for package, owners in _owners().items() if package.isidentifier() and set(owners) & set(names)]


@cache
def _owners() -> dict[str, list[str]]:
    """Before Python 3.12, `packages_distributions` misses a module that is one compiled file."""
    owners = {**packages_distributions(), "tain": ["tain"]}
    for distribution in distributions():
        for file in distribution.files or ():
            if len(file.parts) == 1 and file.suffix in (".so", ".pyd"):
                owners.setdefault(file.name.partition(".")[0], [distribution.name])
    return owners


def _matching(pattern: str) -> list[str]:
    if "*" not in pattern:
        return [pattern]
    return [name for name in modules_of(pattern.partition(".")[0]) if fnmatchcase(name, pattern)]


def _sources(package: str) -> Iterator[tuple[Path, Path]]:
    spec = find_spec(package)
    for folder in map(Path, (spec and spec.submodule_search_locations) or ()):
        yield from ((folder, file) for file in sorted(folder.rglob("*.py")))


def _text_of(package: str) -> bytes:
    spec = find_spec(package)
    alone = [Path(spec.origin)] if spec and spec.origin and spec.origin.endswith(".py") else []
    return b"\n".join(file.read_bytes() for file in [file for _, file in _sources(package)] or alone)
