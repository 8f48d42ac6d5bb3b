"""Lays out the engine's own panels: rows of text on a dark card."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from tain.assets.text import render_text, rounded_panel
from tain.core.maths import Array
from tain.systems.sprites import Sprite

CARD, INK, DIM, CHIP, ACCENT, ALARM = "#11151c", "#eef1f6", "#9aa5b5", "#2c3442", "#6cb6ff", "#ff8a80"
CARD_OPACITY = 0.96
MARGIN, PADDING, RADIUS, GUTTER = 14, 16, 10, 12  # points
_LEAST_SCALE = 0.5  # below this nothing could be read, so the card runs off the window instead


@dataclass(frozen=True)
class Cell:
    """A piece of text. `chip` is the colour of a rounded box behind it; `tag` names it for the mouse."""

    text: str
    size: float = 14
    color: str = INK
    bold: bool = False
    chip: str | None = None
    right: bool = False
    tag: tuple[int, int] | None = None


Row = tuple[Cell, ...]
SPACE: Row = ()


def title(text: str, color: str = INK) -> Row:
    """The first row of a card."""
    return (Cell(text, 18, color, bold=True),)


def note(text: str) -> Row:
    """A row of small print."""
    return (Cell(text, 12.5, DIM),)


@dataclass(frozen=True)
class Sheet:
    """A card. The cells of rows that have several line up in columns, and a lone cell wraps across them all.

    `anchor` is its place, as shares of the free space from the left and from the top.
    """

    rows: tuple[Row, ...]
    anchor: tuple[float, float]
    widest: float = 560
    padding: float = PADDING


@dataclass(frozen=True)
class Layout:
    """A sheet's sprites, the card first, and the boxes behind its tagged cells."""

    sprites: tuple[Sprite, ...]
    tagged: tuple[tuple[tuple[int, int], Sprite], ...]

    def tag_at(self, x: float, y: float) -> tuple[int, int] | None:
        """The tag of the cell under a pixel."""
        return next((tag for tag, box in self.tagged if covers(box, x, y)), None)


def covers(sprite: Sprite, x: float, y: float) -> bool:
    """Whether a pixel lies in a sprite."""
    height, width = sprite.pixels.shape[:2]
    return bool(0 <= x - sprite.left < width and 0 <= y - sprite.top < height)


@lru_cache(maxsize=16)
def lay_out(sheet: Sheet, window: tuple[int, int], ratio: float) -> Layout:
    """Place a sheet in a window of so many pixels, shrinking it if it would not fit."""
    room = [side - 2 * MARGIN * ratio for side in window]
    scale = ratio
    while True:
        layout = _at_scale(sheet, room[0], scale)
        height, width = layout.sprites[0].pixels.shape[:2]
        fit = min(room[0] / width, room[1] / height)
        if fit >= 1 or scale <= _LEAST_SCALE * ratio:
            break
        scale = max(scale * min(max(fit, 0) ** 0.5, 0.92), _LEAST_SCALE * ratio)
    left, top = (
        round(MARGIN * ratio + max(free - used, 0) * share)
        for free, used, share in zip(room, (width, height), sheet.anchor, strict=True)
    )

    def placed(sprite: Sprite) -> Sprite:
        return replace(sprite, left=sprite.left + left, top=sprite.top + top)

    return Layout(tuple(map(placed, layout.sprites)), tuple((tag, placed(box)) for tag, box in layout.tagged))


def _at_scale(sheet: Sheet, room: float, scale: float) -> Layout:
    padding, gutter, leading = (round(points * scale) for points in (sheet.padding, GUTTER, 4))
    wrap = max(min(sheet.widest * scale, room) - 2 * padding - 2, 80 * scale)
    rows = [[_Piece(cell, scale, wrap) for cell in row] for row in sheet.rows]
    grid = [row for row in rows if len(row) > 1]
    columns = [max(row[n].width for row in grid if n < len(row)) for n in range(max(map(len, grid), default=0))]
    width = max(sum(columns) + gutter * (len(columns) - 1), *(row[0].width for row in rows if row))
    if columns and any(row[-1].cell.right for row in grid):  # figures go to the right edge
        columns[0] += width - sum(columns) - gutter * (len(columns) - 1)
    sprites: list[Sprite] = []
    tagged = []
    top = padding
    for row in rows:
        height, left = max((piece.height for piece in row), default=leading), padding
        for piece, span in zip(row, columns if len(row) > 1 else [width], strict=False):
            made = piece.sprites(left, top + (height - piece.height) // 2, span, centred=len(row) > 1)
            sprites += made
            if piece.cell.tag is not None:
                tagged.append((piece.cell.tag, made[0]))
            left += span + gutter
        top += height + leading
    card = rounded_panel(width + 2 * padding, top - leading + padding, RADIUS * scale, CARD, CARD_OPACITY)
    return Layout((Sprite(card, 0, 0), *sprites), tuple(tagged))


class _Piece:
    """A cell with its text drawn."""

    def __init__(self, cell: Cell, scale: float, wrap: float) -> None:
        self.cell, self.scale = cell, scale
        self.inset = (round(8 * scale), round(2 * scale)) if cell.chip else (0, 0)
        self.text: Array = render_text(
            cell.text, cell.size * scale, cell.color, bold=cell.bold, width=wrap - 2 * self.inset[0]
        )
        self.width: int = self.text.shape[1] + 2 * self.inset[0]
        self.height: int = self.text.shape[0] + 2 * self.inset[1]

    def sprites(self, left: int, top: int, span: int, centred: bool) -> list[Sprite]:
        spare = span - self.width
        if self.cell.chip is None:
            return [Sprite(self.text, left + spare * self.cell.right, top)]
        chip = rounded_panel(span, self.height, 5 * self.scale, self.cell.chip, 1)
        return [
            Sprite(chip, left, top),
            Sprite(self.text, left + self.inset[0] + spare // 2 * centred, top + self.inset[1]),
        ]
