"""Text, panels and images on the screen. Measures are in points, which a dense display draws with more pixels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from tain.assets.cache import Asset
from tain.assets.text import ALIGNMENTS, FontLike, font_asset
from tain.assets.texture import Texture, TextureLike, to_texture
from tain.core.arguments import to_numbers
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Choice, Field, Flag, Integer, Number, Paint, Reference, Vector, internal, to_positive
from tain.core.limits import PICTURE_SIDE, TEXT_LENGTH, TEXT_SIZE
from tain.core.schema import Component

ANCHORS = {
    "top_left": (0.0, 0.0), "top": (0.5, 0.0), "top_right": (1.0, 0.0),
    "left": (0.0, 0.5), "center": (0.5, 0.5), "right": (1.0, 0.5),
    "bottom_left": (0.0, 1.0), "bottom": (0.5, 1.0), "bottom_right": (1.0, 1.0),
}  # fmt: skip


def to_words(value: Any) -> str:
    """A string or a number as text, within the limit."""
    if not isinstance(value, str | Real):
        raise TypeError(f"expected a string or a number, not {value!r}")
    TEXT_LENGTH.check(len(str(value)))
    return str(value)


class _Length(Field[float | None, float | None]):
    """Points, or None for as many as the contents take."""

    def __init__(self) -> None:
        super().__init__(None, Number(0, low=0, high=PICTURE_SIDE.most).convert)


class Widget(Component, kw_only=True):
    """What all widgets share. One whose `Parent` has a `Panel`, or that is on one, lies inside it.

    Attributes:
        anchor: "center", "top", "bottom", "left", "right", or a corner such as "top_left": the place in the window
            or panel that it keeps to. With "auto" it lines up with the others in its panel; outside one, text goes
            to the top left and the rest to the centre.
        offset: Moves it right and down from there.
        margin: How far it keeps from the window's edges.
        width: By default, what its contents take. Text wraps at this, or else at the edge of the window or panel.
        order: Lower ones come first in a panel, and lie under the others. Equal ones go by age.
        fade: From 0, as it is, to 1, gone; with all that is in it.
        follow: An entity that it keeps over in the picture. `anchor` then says on which side of that place it lies.
            It is hidden with the entity, and despawned with it too unless `follow` was assigned after the spawn.
        follow_offset: Metres from that entity's origin, along the world's axes.
        reach: Metres from the camera, beyond which one that follows is hidden.
    """

    anchor: Choice = Choice("auto", *ANCHORS)
    offset: Field[tuple[float, float], Iterable[float]] = Field(
        (0, 0), lambda value: to_numbers(value, "right", "down")
    )
    margin: Number = Number(20)
    width: _Length = _Length()
    order: Integer = Integer(0)
    fade: Number = Number(0, low=0, high=1)
    follow: Reference[Entity | None, EntityLike | None] = Reference(None)
    follow_offset: Vector = Vector((0, 0, 0))
    reach: Field[float | None, float | None] = Field(None, to_positive)
    roams = internal(Flag(False))  # whether the game moves it from one entity to another, so that it outlives them

    def _changed(self, name: str) -> None:
        if name == "follow":
            self.roams = True

    def given(self) -> Mapping[str, Any]:
        """The fields that have been set, at no cost, so that layout can tell which widgets have changed."""
        return self._values


class Text(Widget):
    """Words on the screen, exactly as typed. See `Widget` for where they go.

    Attributes:
        text: There is no markup. It may have several lines.
        size: The font's size in points.
        color: Of the letters.
        font: A `.ttf` or `.otf` file. Letters that it lacks come from the default, Inter, or from the system's fonts.
        bold: Heavier letters, in any font.
        align: How its lines line up: "left", "center" or "right". "auto" follows its anchor or its panel,
            except that a right-to-left paragraph is never lined up on the left.
        shadow: Whether light text with no panel behind it has a dark blur, so that it reads against anything.
    """

    _positional = 3
    text: Field[str, str | float] = Field("", to_words)
    size: Number = Number(22, above=0, high=TEXT_SIZE.most)
    color: Paint = Paint((1, 1, 1))
    font: Field[Asset[bytes] | None, FontLike | None] = Field(None, font_asset)
    bold: Flag = Flag(False)
    align: Choice = Choice("auto", *ALIGNMENTS)
    shadow: Flag = Flag(True)


class Panel(Widget):
    """A rounded box that lines up the widgets inside it, or an empty one as a bar or a dot. See also `Widget`.

    Attributes:
        color: Of the box.
        opacity: Of the box alone; at 0 it only arranges what is in it.
        height: By default, what its contents take.
        fill: Covers the whole window or panel that it is in, with square corners and its contents in the middle.
        direction: Whether its contents make a "column" or a "row".
        align: Where in its width its contents lie: "center", "left" or "right".
        padding: Between its edges and its contents.
        gap: Between one of its contents and the next.
        radius: Of its corners.
    """

    _positional = 2
    color: Paint = Paint("#12151d")
    opacity: Number = Number(0.92, low=0, high=1)
    height: _Length = _Length()
    fill: Flag = Flag(False)
    direction: Choice = Choice("column", "row")
    align: Choice = Choice("center", "left", "right")
    padding: Number = Number(20, low=0, high=PICTURE_SIDE.most)
    gap: Number = Number(10, low=0, high=PICTURE_SIDE.most)
    radius: Number = Number(14, low=0)
    scroll = internal(Number(0))  # points by which it has been moved up, if it is taller than the window


class Image(Widget):
    """A picture on the screen. See `Widget` for where it goes.

    Attributes:
        texture: A file, an array or a `Texture`, whose `repeat` and `offset` can pick out part of a sheet.
        height: Given one of this and `width`, it keeps its proportions. With neither, each of its pixels is a point.
        color: Multiplies its colours.
        radius: Of its corners.
    """

    _positional = 1
    texture: Field[Texture, TextureLike] = Field(convert=to_texture)
    height: _Length = _Length()
    color: Paint = Paint((1, 1, 1))
    radius: Number = Number(0, low=0)
