"""Shader variants, built from includes, cached by their features, and rebuilt when a file is edited."""

from __future__ import annotations

import re
from collections.abc import Mapping
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import tain.shaders
from tain.assets.cache import Asset
from tain.assets.shader import read_source, unclosed_comment
from tain.systems.render.errors import ShaderError
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.program import CompileError, Program
from tain.systems.render.shader_keys import MeshKey, ShaderKey, defines
from tain.systems.render.user_glsl import PREFIX, fitted

SAMPLERS = (
    *("u_texture", "u_normal_map", "u_metal_rough_map", "u_occlusion_map", "u_emissive_map", "u_opacity_map"),
    *("u_gloss_map", "u_records", "u_morphs"),
    *(
        "u_placements",
        "u_materials",
        "u_order",
        "u_sun_shadows",
        "u_small_shadows",
        "u_sky",
        "u_cubemap",
        "u_distances",
    ),
    *("u_backdrop", "u_layer", "u_depth", "u_sun_passing", "u_small_passing"),
    *("u_rays", "u_spawned", "u_shapes", "u_packets"),
    *("u_ambient_maps", "u_glow"),
)
UNITS = {name: unit for unit, name in enumerate(SAMPLERS)}
BLOCKS = {"ViewBlock": 0, "LightBlock": 1}

FOLDER = Path(tain.shaders.__file__).resolve().parent
_text_of = attrgetter("value")
_VERSION = "#version 330 core\n"
_INCLUDE = re.compile(r'^#include "(.+)"$')
_MOST_USER_SAMPLERS = 16  # no more can work on every driver, even where the engine needs none
_AFTER_USER = "void g_end() {}"  # a brace left open is met here, and not on an innocent last line of the user's
# Mesa writes 2:14(3), NVIDIA 2(14), and Apple, AMD and Intel 2:14:, for line 14 of source 2.
_PLACE = re.compile(r"(\d+)[:(](\d+)[():\d ]*(?:error\b[ \w]*:)?(.*)", re.IGNORECASE)
_SAMPLERS_EXCEEDED = re.compile(r"(too many|limit of|number of|maximum).*(sampler|texture)", re.IGNORECASE)
_SIGNATURES = {"surface": "void surface(inout Surface s)", "effect": "vec3 effect(vec2 uv)"}
_LINES_PER_FILE = 100_000  # some drivers ignore the source number in #line, so a line's number carries its file too


class Variant(NamedTuple):
    """Two files of `shaders/`, the key that gives their defines, and a user's file to include."""

    vertex: str
    fragment: str
    key: ShaderKey | None = None
    user: Asset[str] | None = None

    @property
    def entry(self) -> str:
        """The function that the user's file must define."""
        return "effect" if self.fragment == "post.frag" else "surface"

    @property
    def second_clip(self) -> bool:
        """Whether its vertex shader writes a second clip distance."""
        return isinstance(self.key, MeshKey)


class Programs:
    """Every variant in use. `edition` goes up when they have been replaced."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.edition = 0
        self._programs: dict[Variant, Program] = {}
        self._files: dict[str, Asset[str]] = {}
        self._accepted: dict[Asset[str], str] = {}  # the text that the programs were built from
        self._refused: dict[Asset[str], tuple[str, ShaderError]] = {}
        self._tried: dict[Asset[str], str] = {}  # the edits that were last looked at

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
        if not self._tried and list(map(_text_of, self._accepted)) == list(self._accepted.values()):
            return
        edited = {source: source.value for source, text in self._accepted.items() if text != source.value}
        if edited == self._tried:
            return
        self._tried, self._refused = edited, {}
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
                    lines[index] = f"{expand(include[1])}\n#line {first + index + 1}"
            return "\n".join([f"#line {first}", *lines])

        head = "".join(defines(variant.key)) if variant.key else ""
        vertex, fragment = (f"{head}{expand(name)}\n" for name in (variant.vertex, variant.fragment))
        renamed: frozenset[str] = frozenset()
        if variant.user:
            lines, first = numbered(variant.user)
            if line := unclosed_comment("\n".join(lines)):  # it would swallow what follows the user's text
                raise ShaderError(variant.user.path, line, "this comment is never closed with */")
            before, after, renamed = fitted("\n".join(lines), vertex + fragment, variant.entry, first)
            fragment = f"{before}{fragment}{after}\n#line {_LINES_PER_FILE}\n{_AFTER_USER}\n"
        try:
            program = Program(self.device, _VERSION + vertex, _VERSION + fragment, UNITS | BLOCKS, variant.second_clip)
        except CompileError as error:
            raise _explained(str(error), used, variant, self.device) from None
        program.aliases = {word: PREFIX + word for word in renamed}
        if variant.user and len(program.pictures - UNITS.keys()) > _MOST_USER_SAMPLERS:
            program.delete()
            raise _too_many_samplers(variant.user, self.device)
        return program

    def _file(self, name: str) -> Asset[str]:
        if name not in self._files:
            self._files[name] = Asset.open((FOLDER / name).resolve(), read_source)
        return self._files[name]


def _too_many_samplers(user: Asset[str], device: Device) -> ShaderError:
    return ShaderError(
        user.path,
        None,
        f"too many samplers: a shader may read {_MOST_USER_SAMPLERS} textures at most, and this driver allows "
        f"{device.most_samplers} together with the material's maps, the shadows and the sky. "
        "Pack several images into one texture",
    )


def _explained(log: str, used: list[Asset[str]], variant: Variant, device: Device) -> ShaderError:
    log = log.replace(PREFIX, "")
    if variant.user and _SAMPLERS_EXCEEDED.search(log):
        return _too_many_samplers(variant.user, device)
    places = [place for text in log.splitlines() if "error" in text.lower() and (place := _PLACE.search(text))]
    message = places[0][3].strip() if places else log.strip()
    file, line = divmod(int(places[0][2]), _LINES_PER_FILE) if places else (0, 0)
    source = used[file - 1] if 0 < file <= len(used) else None
    if source and variant.user in (None, source):
        return ShaderError(source.path, line, message)
    if variant.user:  # the engine's code trips over what the user's left out or left open
        message += f". The file must define `{_SIGNATURES[variant.entry]}`, with every brace closed"
    return ShaderError((variant.user or used[-1]).path, None, message)
