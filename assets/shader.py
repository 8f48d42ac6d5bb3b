"""Users' own GLSL, with its parameters."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any

from tain.assets.cache import Asset, Shared
from tain.assets.texture import Texture
from tain.core.errors import suggestion
from tain.core.fields import to_number
from tain.core.folders import PathLike
from tain.core.vector import to_color

Parameter = tuple[float, ...] | Texture

_COMMENT = re.compile(r"//.*|/\*[\s\S]*?(\*/|\Z)")


class Shader(Shared):
    """A GLSL file and values for its uniforms: `Shader("stripes.glsl", count=8, ink="navy")`.

    A value is a number, two to four numbers, a colour's string (passed as linear light) or a `Texture`.
    """

    advice = "write Material(shader=...) or PostEffect(...)"
    source: Asset[str]
    parameters: Mapping[str, Parameter]

    def __new__(cls, path: PathLike | Asset[str], /, **parameters: Any) -> Shader:
        source = path if isinstance(path, Asset) else Asset.open(path, read_source)
        words = set(re.findall(r"\w+", source.value))
        for name in parameters.keys() - words:
            raise ValueError(f"{source.path} declares no uniform {name!r}.{suggestion(name, words)}")
        values = {name: _parameter(name, parameters[name]) for name in sorted(parameters)}
        return cls._intern((source, *values.items()), source=source, parameters=MappingProxyType(values))

    def replace(self, **parameters: Any) -> Shader:
        """The same shader with some values changed."""
        return Shader(self.source, **{**self.parameters, **parameters})

    def __repr__(self) -> str:
        return f"Shader({str(self.source.path)!r}, **{dict(self.parameters)})"


def to_shader(value: Any) -> Shader:
    """A path or `Shader` as a `Shader`."""
    return value if isinstance(value, Shader) else Shader(value)


def read_source(path: Path) -> str:
    """The text of a GLSL file."""
    return path.read_text(encoding="utf-8-sig", errors="replace")


def without_comments(source: str) -> str:
    """GLSL with a space in place of each comment."""
    return _COMMENT.sub(" ", source)


def unclosed_comment(source: str) -> int | None:
    """The number of the line on which a comment starts that never ends."""
    starts = (comment.start() for comment in _COMMENT.finditer(source) if comment[1] == "")
    return next((source.count("\n", 0, start) + 1 for start in starts), None)


def _parameter(name: str, value: Any) -> Parameter:
    if isinstance(value, Texture):
        return value
    if isinstance(value, str):
        return to_color(value).linear
    numbers = tuple(map(to_number, value if hasattr(value, "__iter__") else [value]))
    if not 1 <= len(numbers) <= 4:
        raise ValueError(f"the shader parameter {name!r} has {len(numbers)} numbers; one to four fit a uniform")
    return numbers
