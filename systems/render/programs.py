"""Shader variants, built from includes, cached by their features, and rebuilt when a file is edited."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import tain.shaders
from tain.assets.cache import Asset
from tain.assets.shader import read_source
from tain.systems.render.errors import ShaderError
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.program import CompileError, Program

SAMPLERS = (
    *("u_texture", "u_normal_map", "u_metal_rough_map", "u_occlusion_map", "u_emissive_map", "u_gloss_map"),
    *("u_placements", "u_paints", "u_order", "u_sun_shadows", "u_small_shadows", "u_sky", "u_cubemap", "u_distances"),
    *("u_backdrop", "u_layer", "u_depth"),
)
UNITS = {name: unit for unit, name in enumerate(SAMPLERS)}
BLOCKS = {"ViewBlock": 0, "LightBlock": 1}

_FOLDER = Path(tain.shaders.__file__).resolve().parent
_INCLUDE = re.compile(r'^#include "(.+)"$')
_USERS_PLACE = "@"
_OWN_NAME = re.compile(r"\b[A-Z]\w+|(?<=^void )\w+|(?<=^float )\w+|(?<=^vec[234] )\w+", re.MULTILINE)  # or a function's
_OFFERED = {"Surface", "scene_color", "scene_depth", "main"}
_SUPPLIED = re.compile(r"uniform\s+(float\s+time|vec2\s+resolution)\s*;|#version.*")  # harmless to write again
# Mesa writes 2:14(3), NVIDIA 2(14), and Apple, AMD and Intel 2:14:, for line 14 of source 2.
_PLACE = re.compile(r"(\d+)[:(](\d+)[():\d ]*(?:error\b[ \w]*:)?(.*)", re.IGNORECASE)
_LINES_PER_FILE = 100_000  # some drivers ignore the source number in #line, so a line's number carries its file too


class Variant(NamedTuple):
    """Two files of `shaders/`, space-separated defines such as "FOG LAMPS=2", and a user's file to include."""

    vertex: str
    fragment: str
    defines: str
    user: Asset[str] | None = None


class Programs:
    """Every variant in use. `edition` goes up when they have been replaced."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.edition = 0
        self._programs: dict[Variant, Program] = {}
        self._files: dict[str, Asset[str]] = {}
        self._accepted: dict[Asset[str], str] = {}  # the text that the programs were built from
        self._refused: dict[Asset[str], tuple[str, ShaderError]] = {}
        self._reloads = Asset.reloads

    @property
    def error(self) -> ShaderError | None:
        """Why an edited file is not in use."""
        return next((error for source, (_, error) in self._refused.items() if source in self._accepted), None)

    def get(self, variant: Variant) -> Program:
        """A variant's program. Raises `ShaderError` if it does not compile."""
        if variant not in self._programs:
            user = variant.user
            if user and user not in self._accepted and user in self._refused and self._refused[user][0] == user.value:
                raise self._refused[user][1].with_traceback(None)
            texts = dict(self._accepted)
            try:
                self._programs[variant] = self._build(variant, texts)
            except ShaderError as error:
                if user:
                    self._refused[user] = user.value, error
                raise
            self._accepted = texts
            self._refused = {source: why for source, why in self._refused.items() if why[0] == source.value}
        return self._programs[variant]

    def follow_edits(self) -> None:
        """Rebuild with the files that have changed. If one does not compile, its last good text stays in use."""
        if self._reloads == Asset.reloads:
            return
        self._reloads, self._refused = Asset.reloads, {}
        edited = {source: source.value for source, text in self._accepted.items() if text != source.value}
        # Together first, since edits to two files may need each other.
        if edited and self._rebuild(edited):
            for source, text in edited.items():
                if error := self._rebuild({source: text}):
                    self._refused[source] = text, error

    def _rebuild(self, edited: Mapping[Asset[str], str]) -> ShaderError | None:
        texts, built = {**self._accepted, **edited}, {}
        everything = not edited.keys().isdisjoint(self._files.values())
        try:
            for variant in self._programs:
                if everything or variant.user in edited:
                    built[variant] = self._build(variant, texts)
        except ShaderError as error:
            for program in built.values():
                program.delete()
            return error
        for variant, program in built.items():
            self._programs[variant].delete()
            self._programs[variant] = program
        self._accepted = texts
        self.edition += 1
        return None

    def _build(self, variant: Variant, texts: dict[Asset[str], str]) -> Program:
        used: list[Asset[str]] = []

        def numbered(source: Asset[str]) -> tuple[list[str], int]:
            used.append(source)
            return texts.setdefault(source, source.value).splitlines(), len(used) * _LINES_PER_FILE + 1

        def expand(name: str) -> str:
            lines, first = numbered(self._file(name))
            for index, line in enumerate(lines):
                if include := _INCLUDE.match(line):
                    included = _USERS_PLACE if include[1] == "user" else expand(include[1])
                    lines[index] = f"{included}\n#line {first + index + 1}"
            return "\n".join([f"#line {first}", *lines])

        defines = "".join(f"#define {define.replace('=', ' ')}\n" for define in variant.defines.split())
        vertex, fragment = (f"#version 330 core\n{defines}{expand(name)}\n" for name in variant[:2])
        users = ""
        if variant.user:
            lines, first = numbered(variant.user)
            users = "\n".join([f"#line {first}", *(_SUPPLIED.sub("", line) for line in lines)])
        fragment = _out_of_the_way(fragment, users).replace(_USERS_PLACE, users)
        try:
            return Program(self.device, vertex, fragment, UNITS | BLOCKS)
        except CompileError as error:
            raise _explained(str(error), used, variant) from None

    def _file(self, name: str) -> Asset[str]:
        if name not in self._files:
            self._files[name] = Asset.open((_FOLDER / name).resolve(), read_source)
        return self._files[name]


def _out_of_the_way(engines: str, users: str) -> str:
    """The engine's text, with those of its own names that a user's has too changed."""
    clashes = (set(_OWN_NAME.findall(engines)) & set(re.findall(r"\w+", users))) - _OFFERED
    return (
        re.sub(r"\w+", lambda word: f"g_{word[0]}" if word[0] in clashes else word[0], engines) if clashes else engines
    )


def _explained(log: str, used: list[Asset[str]], variant: Variant) -> ShaderError:
    blamed, line, message = variant.user or used[-1], None, log.strip()
    places = [place for text in log.splitlines() if "error" in text.lower() and (place := _PLACE.search(text))]
    if places:
        file, number = divmod(int(places[0][2]), _LINES_PER_FILE)
        source, message = used[file - 1] if 0 < file <= len(used) else None, places[0][3].strip()
        if source and variant.user in (None, source):
            blamed, line = source, number
        elif variant.user:  # the engine's code trips over what the user's left out or left open
            entry = "vec3 effect(vec2 uv)" if variant.fragment == "post.frag" else "void surface(inout Surface s)"
            message += f". The file must define `{entry}`, with every brace closed"
    return ShaderError(blamed.path, line, message)
