"""The materials of OBJ files."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tain.assets.images import Image
from tain.assets.models.data import TWO_SIDED, glow
from tain.assets.models.source import Source
from tain.assets.texture import Texture
from tain.core.maths import to_linear, to_srgb

_NO_MATERIAL = {"", "(null)", "None", "default"}  # as exporters write it
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_OPTION = re.compile(
    rf"-(s|o|t|mm|bm|boost|texres)((?:\s+{_NUMBER}(?=\s)){{1,3}})\s+|-(clamp|blendu|blendv|cc|imfchan|type)\s+(\S+)\s+"
)
_UNFINISHED = re.compile(
    rf"[\r\n][ \t]*(K[adse]([ \t]+{_NUMBER}[ \t]+{_NUMBER})?|newmtl|map_\w+)[ \t]*\Z|\0\0\Z", re.IGNORECASE
)


def statements(text: str) -> Iterator[tuple[int, str, str]]:
    """The line number, the keyword in lower case and the rest of each statement of an OBJ or MTL file."""
    begun: list[str] = []
    for number, line in enumerate([*text.splitlines(), ""], 1):
        line = line.strip()
        if line.endswith("\\") and not line.startswith("#"):
            begun.append(line[:-1])
            continue
        if begun:
            line, begun = " ".join([*begun, line]).strip(), []
        if words := line.split(None, 1):
            yield number, words[0].lower(), words[1] if len(words) > 1 else ""


def read_materials(source: Source, libraries: list[str], used: Collection[str]) -> dict[str, dict[str, Any]]:
    """Arguments for `Material`, by name. A file that is missing, as so many are, gets a warning."""
    definitions: dict[str, _Definition] = {}
    files = dict.fromkeys(file for library in libraries for file in _find_library(source, library))
    for file in files:
        text = source.text(file)
        if _UNFINISHED.search(text[-200:]):
            raise ValueError(f"{file} is cut off within its last line; copy or export it again")
        # Blender writes light as it works with it; other programs write colours as the screen shows them.
        linear = "blender" in text[:80].lower()
        definition = _Definition(source, file, linear)
        for line, keyword, rest in statements(text):
            if keyword == "newmtl":
                definition = definitions[" ".join(rest.split())] = _Definition(source, file, linear)
            elif rest:
                definition.statements[keyword] = (line, rest)
    if files and (unknown := set(used) - definitions.keys() - _NO_MATERIAL):
        source.warn(f"its material {min(unknown)!r} is not in {next(iter(files)).name}, so it is plain white")
    return {name: definition.material() for name, definition in definitions.items() if name in used}


def _find_library(source: Source, names: str) -> list[Path]:
    """The files of one `mtllib` statement, which may be one name with spaces or several, or out of date."""
    for candidates in ([names], names.split(), [f"{source.path.stem}.mtl"]):
        if files := [file for file in map(source.find, candidates) if os.path.isfile(file)]:
            return files
    source.warn(f"its materials, {names}, are missing; put that file beside it")
    return []


class _Definition:
    """The statements of one material."""

    def __init__(self, source: Source, file: Path, linear: bool) -> None:
        self.source, self.file, self.linear = source, file, linear
        self.statements: dict[str, tuple[int, str]] = {}

    def material(self) -> dict[str, Any]:
        texture, emissive_map = self._masked(self._texture("map_kd")), self._texture("map_ke")
        # MeshLab and others write "Tr 1" for what is opaque.
        opacity = self._number("d", 1 - self._number("tr", 0) % 1)
        shine = math.sqrt(min(max(self._number("ns", 0), 0), 1000) / 1000) if self._light("ks", 0).any() else 0
        material = {
            **TWO_SIDED,
            "color": to_srgb(np.ones(3) if texture and "map_kd" in self.statements else self._light("kd", 1)).tolist(),
            "texture": texture,
            "opacity": _share(opacity),
            "roughness": _share(self._number("pr", 1 - shine)),
            "metallic": _share(self._number("pm", 0)),
            "emissive_map": emissive_map,
            **glow(np.ones(3) if emissive_map else self._light("ke", 0)),
        }
        for keyword in ("norm", "map_bump", "bump"):
            bumps = self._texture(keyword)
            if bumps and _holds_normals(bumps.image.value):
                strength = self._map(keyword)[1].get("bm", ["1"])[0]
                return material | {"normal_map": bumps, "normal_strength": self._finite(keyword, [strength])[0]}
        return material

    def _finite(self, keyword: str, words: list[str]) -> list[float]:
        try:
            numbers = [float(word) for word in words]
        except ValueError:
            numbers = []
        if not numbers or not all(abs(number) < 1e30 for number in numbers):
            line, rest = self.statements[keyword]
            raise ValueError(f"{self.file}, line {line}: expected numbers such as 0.8, not {rest[:80]!r}")
        return numbers

    def _numbers(self, keyword: str, default: float) -> list[float]:
        if keyword not in self.statements:
            return [default]
        words = self.statements[keyword][1].partition("#")[0].split()
        if words[:1] == ["spectral"]:
            return [default]
        return self._finite(keyword, [word for word in words if word not in ("xyz", "-halo")])

    def _number(self, keyword: str, default: float) -> float:
        return self._numbers(keyword, default)[0]

    def _light(self, keyword: str, default: float) -> Any:
        """A colour as linear light. One number is a grey."""
        color = np.resize(self._numbers(keyword, default), 3).clip(0)
        return color if self.linear else np.where(color > 1, color, to_linear(color))

    def _map(self, keyword: str) -> tuple[str, dict[str, list[str]]]:
        """A map's file name and the options before it."""
        rest, at, options = self.statements[keyword][1], 0, {}
        while option := _OPTION.match(rest, at):
            options[option[1] or option[3]], at = (option[2] or option[4]).split(), option.end()
        return rest[at:].strip('"'), options

    def _texture(self, keyword: str) -> Texture | None:
        if keyword not in self.statements:
            return None
        name, options = self._map(keyword)
        image = self.source.optional_image(name, self.file.parent)
        if image is None:
            return None
        across, up, *_ = self._finite(keyword, [*options.get("s", []), "1", "1"])
        left, bottom, *_ = self._finite(keyword, [*options.get("o", []), "0", "0"])
        wrap = "clamp" if options.get("clamp") == ["on"] else "repeat"
        return Texture(image, repeat=(across, up), offset=(left, 1 - up - bottom), wrap=wrap)

    def _masked(self, texture: Texture | None) -> Texture | None:
        """The texture with the alpha of `map_d`, where that is another image."""
        mask = self._texture("map_d")
        if mask is None or texture is None or mask.image is texture.image:
            return texture
        image = self.source.masked(texture.image, mask.image)
        return Texture(image, repeat=texture.repeat, offset=texture.offset, wrap=texture.wrap)


def _share(number: float) -> float:
    return min(max(number, 0), 1)


def _holds_normals(image: Image) -> bool:
    """Whether a bump map is the blue kind. The same keywords name grey maps of height, which go unused."""
    sample = image.pixels[::8, ::8].mean((0, 1))
    return len(sample) >= 3 and bool(sample[2] > 1.2 * max(sample[:2]))
