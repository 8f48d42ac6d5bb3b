"""The id of a thing in a world."""

from typing import TypeAlias


class Entity(int):
    """An entity's id. It has a type of its own so that references to it can be found inside components."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Entity({int(self)})"

    __str__ = int.__repr__


EntityLike: TypeAlias = int | str
