"""Layers and classes of component, by which colliders, rays and searches choose what they meet."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import Any, TypeAlias

from tain.core.fields import Field
from tain.core.table import Table

DEFAULT_LAYER = "default"

Selection: TypeAlias = tuple[str | type, ...]
SelectionLike: TypeAlias = str | type | Iterable[str | type]


def to_selection(value: Any) -> Selection:
    """Names of layers and classes of component, from one or several."""
    several = isinstance(value, Iterable) and not isinstance(value, str | type)
    members = list(value) if several else [value]
    for member in members:
        if not (isinstance(member, str | type) and member != ""):
            raise TypeError(f"expected a layer's name, a component's class, or several of those, not {member!r}")
    return tuple(sorted(set(members), key=_label))


def _label(member: str | type) -> str:
    return member if isinstance(member, str) else f"<{member.__qualname__}>"


class LayerName(Field[str, str]):
    """A layer's name. Its column holds a checksum, which is 0 for the default."""

    def convert(self, value: Any) -> str:
        if not (isinstance(value, str) and value):
            raise TypeError(f'expected the name of one layer, such as "enemies", not {value!r}')
        return value

    def store(self, table: Table, row: int, value: Any) -> None:
        table.objects[self.object_column, row] = value
        table.lines[self.column][row] = 0 if value == self.default else 1 + zlib.crc32(ascii(value).encode())


class Selected(Field[Selection | None, SelectionLike | None]):
    """A selection, or None. Its column holds a checksum, which is 0 for None."""

    def convert(self, value: Any) -> Selection:
        return to_selection(value)

    def store(self, table: Table, row: int, value: Any) -> None:
        labels = ascii([self.name, *map(_label, value or ())])
        table.objects[self.object_column, row] = value
        table.lines[self.column][row] = 0 if value is None else 1 + zlib.crc32(labels.encode())
