"""Fits a user's GLSL to the engine's, whatever words the two have in common.

The user's text goes last, so its macros and its own versions of GLSL's functions reach none of the engine's code. Any
word of it that the engine has at global scope gets a prefix.
"""

from __future__ import annotations

import re
from itertools import accumulate
from typing import NamedTuple

from tain.assets.shader import without_comments

PREFIX = "users_own_"

_ENGINES_NAME = re.compile(r"\b[A-Z]\w*|\b[uvgoa]_\w+|(?<=\w )\w+(?=\(.*\) \{$)", re.MULTILINE)  # the last: a function
_OFFERED = {"Surface", "surface", "effect", "scene_color", "scene_depth"}
_VERSION = re.compile(r"#[ \t]*version.*")
_DEPTHS = {"{": 1, "(": 1, "}": -1, ")": -1}
_AT_A_HIT = {"gl_FrontFacing": "g_front_facing", "gl_FragCoord": "g_frag_coord", "texture": "texture_at_hit"}
_SUPPLIED = {"surface": {"time": "float"}, "effect": {"time": "float", "resolution": "vec2"}}


class UserCode(NamedTuple):
    """What to put before and after the engine's fragment shader, and the words that were given `PREFIX`."""

    defines: str
    text: str
    renamed: frozenset[str]


def fitted(users: str, engines: str, entry: str, first_line: int) -> UserCode:
    """A user's text that defines the function `entry`, made to follow the engine's text for both stages."""
    words = set(re.findall(r"\w+", without_comments(users)))
    renamed = frozenset(_ENGINES_NAME.findall(without_comments(engines))) & words - _OFFERED
    replacements = {word: PREFIX + word for word in renamed}
    discards = entry == "surface" and "discard" in words
    if discards:  # derivatives are undefined after a discard, so it waits until all have been taken
        replacements["discard"] = "g_discarded = true"
    if "#define HIT\n" in engines:
        replacements |= _AT_A_HIT
    text = re.sub(r"\w+", lambda word: replacements.get(word[0], word[0]), _VERSION.sub("", users))
    supplied = [f"uniform {kind} {name};" for name, kind in _SUPPLIED[entry].items() if not _declares(users, name)]
    return UserCode("#define DISCARDS\n" * discards, "\n".join([*supplied, f"#line {first_line}", text]), renamed)


def _declares(source: str, name: str) -> bool:
    """Whether a text gives a name a meaning at global scope."""
    pieces = re.split(r"([{}()])", without_comments(source))
    depths = accumulate(_DEPTHS.get(piece, 0) for piece in pieces)
    outermost = " ".join(piece for piece, depth in zip(pieces, depths, strict=True) if depth <= 0)
    return bool(re.search(rf"(\b(float|u?int|bool|[biu]?vec\d|define)\s|,)\s*{name}\b", outermost))
