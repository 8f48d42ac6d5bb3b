"""Gathering the licences of all that a build bundles."""

from __future__ import annotations

import platform
import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path
from typing import NamedTuple

from tain.building.freezing import BUNDLE_FOLDER, Frozen
from tain.building.libraries import distributions_of

FOLDER = "licences"
_LICENCE_FILE = re.compile(
    r"(?i)(^|/)(licen[cs]e|copying|copyright|notice|authors|ofl)[^/]*(?<!\.py)(?<!\.pyc)$|\.dist-info/licenses/"
)
_APACHE = ("Apache-2.0", "Apache 2.0", "Apache License 2.0", "Apache Software License")
_OPENSSL = re.compile(r"lib(crypto|ssl)")
_HEADING = f"""\
This game is built on the software below. Each has its licence in the file of its name in this folder.

Those under the GNU LGPL, which are python-bidi, libsndfile (with soundfile) and on Linux libquadmath (with numpy), are
unchanged, and are separate files in {BUNDLE_FOLDER}, where you may replace them with versions of your own.
Their source is at the addresses below, at https://github.com/libsndfile/libsndfile and at https://gcc.gnu.org.

"""


class Part(NamedTuple):
    """Something that is bundled, with the texts of its licence by their names."""

    name: str
    version: str
    licence: str
    address: str
    texts: dict[str, str]


def write_licences(frozen: Frozen, folder: Path) -> list[str]:
    """Write an index, and a file for each part. Returns the names of the parts whose text could not be found."""
    libraries = map(_library, [*distributions_of(frozen.packages), distribution("pyinstaller")])  # for its bootloader
    parts = list({part.name: part for part in (_python(), *libraries, *_system(frozen.system_libraries))}.values())
    apache = next((text for part in parts for text in part.texts.values() if _is_apache(text)), None)
    folder.mkdir()
    missing = []
    for part in parts:
        texts = part.texts or ({"Apache-2.0": apache} if apache and part.licence in _APACHE else {})
        missing += [] if texts else [part.name]
        sections = [_line(part), *(f"---- {name} ----\n\n{text}" for name, text in texts.items())]
        (folder / f"{part.name}.txt").write_text("\n\n".join(sections), encoding="utf-8")
    (folder / "README.txt").write_text(_HEADING + "\n".join(map(_line, parts)) + "\n", encoding="utf-8")
    return missing


def _line(part: Part) -> str:
    return ", ".join(filter(None, [f"{part.name} {part.version}".strip(), part.licence, part.address]))


def _is_apache(text: str) -> bool:
    """That licence has one text for all who use it, so a library that comes without a copy can have another's."""
    return text.split()[:4] == ["Apache", "License", "Version", "2.0,"] and "[name of copyright owner]" in text


def _python() -> Part:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = _read(file for place in places for file in place.glob("LICENSE*"))
    return Part("Python", platform.python_version(), "PSF-2.0", "https://www.python.org", texts)


def _library(library: Distribution) -> Part:
    facts = library.metadata.json
    classified = [each.rpartition(" :: ")[2] for each in facts.get("classifier", ()) if each.startswith("License ::")]
    licence = str(facts.get("license_expression") or "; ".join(classified) or facts.get("license", "")).split("\n")[0]
    address = facts.get("home_page") or next(iter(facts.get("project_url", ())), "").rpartition(" ")[2]
    files = [Path(file.locate()) for file in library.files or () if _LICENCE_FILE.search(file.as_posix())]
    # An installer need not list what it has installed, and the metadata names these too.
    names = library.metadata.get_all("License-File", [])
    declared = {name: text for name in names if (text := library.read_text(f"licenses/{name}"))}
    return Part(library.name, library.version, licence, str(address), _read(files) or declared)


def _system(libraries: Iterable[str]) -> Iterable[Part]:
    """Those that Python needs and a player may lack. Windows' Python has theirs in its own licence."""
    for path in map(Path, libraries if sys.platform == "linux" else ()):
        name = path.name.partition(".")[0]
        if not name.startswith("libpython"):
            package = "libssl" if _OPENSSL.match(name) else name
            files = [
                *Path("/usr/share/doc").glob(f"{package}*/copyright"),
                *Path("/usr/share/licenses").glob(f"{package}*/*"),
            ]
            yield Part(name, "", "", "", _read(sorted(files)[:1]))


def _read(files: Iterable[Path]) -> dict[str, str]:
    """By their folders and names, each text once."""
    texts = {file.read_text(encoding="utf-8", errors="replace"): file for file in files if file.is_file()}
    named: dict[str, str] = {}
    for text, file in texts.items():
        name = f"{file.parent.name}/{file.name}"
        named[name] = f"{named[name]}\n\n{text}" if name in named else text
    return named
