"""Lays out the engine's own panels: rows of text on a dark card."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from tain.assets.text import render_text, rounded_panel
from tain.systems.interface.sprites import Sprite

CARD, INK, DIM, CHIP, ACCENT, ALARM = "#11151c", "#eef1f6", "#9aa5b5", "#2c3442", "#6cb6ff", "#ff8a80"
CARD_OPACITY = 0.96
MARGIN, PADDING, RADIUS, GUTTER = 14, 16, 10, 12  # points
_LEAST_SCALE = 0.5  # below this nothing could be read, so the card runs off the window instead

Tag = tuple[int, int]


@dataclass(frozen=True)
class Cell:
    """A piece of text. `chip` is the colour of a rounded box behind it; `tag` names it for the mouse."""

    text: str
    size: float = 14
    color: str = INK
    bold: bool = False
    chip: str | None = None
    right: bool = False
    tag: Tag | None = None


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


Box = tuple[int, int, int, int]  # left, top, width, height


@dataclass(frozen=True)
class SheetPicture:
    """A sheet as one sprite, so that F3 counts the game's draw calls and not its own, and its tagged cells' boxes."""

    sprite: Sprite
    boxes: dict[Tag, Box]

    def tag_at(self, x: float, y: float) -> Tag | None:
        """The tag of the cell under a pixel of the window."""
        x, y = x - self.sprite.left, y - self.sprite.top
        hits = (tag for tag, (left, top, w, h) in self.boxes.items() if left <= x < left + w and top <= y < top + h)
        return next(hits, None)


@lru_cache(maxsize=8)
def lay_out(sheet: Sheet, window: tuple[int, int], ratio: float) -> SheetPicture:
    """Place a sheet in a window of so many pixels, shrinking it if it would not fit."""
    room = [side - 2 * MARGIN * ratio for side in window]
    scale, least = ratio, _LEAST_SCALE * ratio
    while True:
        card, boxes = _draw(sheet, room[0], scale)
        fit = min(room[0] / card.width, room[1] / card.height)
        if fit >= 1 or scale <= least:
            break
        scale = max(scale * min(max(fit, 0) ** 0.5, 0.92), least)  # by the root, as smaller text also wraps less
    left, top = (
        round(MARGIN * ratio + max(free - used, 0) * share)
        for free, used, share in zip(room, card.size, sheet.anchor, strict=True)
    )
    visible = card.crop((0, 0, min(card.width, window[0]), min(card.height, window[1])))
    return SheetPicture(Sprite(np.asarray(visible), left, top), boxes)


def _draw(sheet: Sheet, room: float, scale: float) -> tuple[Image.Image, dict[Tag, Box]]:
    padding, gutter, leading = (round(points * scale) for points in (sheet.padding, GUTTER, 4))
    wrap = max(min(sheet.widest * scale, room) - 2 * padding - 2, 80 * scale)
    rows = [[_Piece(cell, scale, wrap) for cell in row] for row in sheet.rows]
    heights = [max((piece.height for piece in row), default=leading) for row in rows]
    grid = [row for row in rows if len(row) > 1]
    columns = [max(row[n].width for row in grid if n < len(row)) for n in range(max(map(len, grid), default=0))]
    grid_width = sum(columns) + gutter * (len(columns) - 1)
    width = max(grid_width, *(row[0].width for row in rows if row))
    if any(row[-1].cell.right for row in grid):  # figures go to the right edge
        columns[0] += width - grid_width
    size = (width + 2 * padding, sum(heights) + leading * (len(rows) - 1) + 2 * padding)
    card, boxes = Image.fromarray(rounded_panel(*size, RADIUS * scale, CARD, CARD_OPACITY)).copy(), {}
    top = padding
    for row, height in zip(rows, heights, strict=True):
        left = padding
        for piece, span in zip(row, columns if len(row) > 1 else [width], strict=False):
            box = (left, top + (height - piece.height) // 2, span, piece.height)
            piece.draw(card, box, centred=len(row) > 1)
            if piece.cell.tag is not None:
                boxes[piece.cell.tag] = box
            left += span + gutter
        top += height + leading
    return card, boxes


@lru_cache(maxsize=256)  # F3's sheet is made again and again, mostly of the same words
class _Piece:
    """A cell with its text drawn."""

    def __init__(self, cell: Cell, scale: float, wrap: float) -> None:
        self.cell, self.scale = cell, scale
        self.inset = (round(8 * scale), round(2 * scale)) if cell.chip else (0, 0)
        self.text = Image.fromarray(
            render_text(cell.text, cell.size * scale, cell.color, bold=cell.bold, width=wrap - 2 * self.inset[0])
        )
        self.width, self.height = self.text.width + 2 * self.inset[0], self.text.height + 2 * self.inset[1]

    def draw(self, card: Image.Image, box: Box, centred: bool) -> None:
        left, top, span, height = box
        spare = span - self.width
        if self.cell.chip:
            chip = rounded_panel(span, height, 5 * self.scale, self.cell.chip, 1)
            card.alpha_composite(Image.fromarray(chip), (left, top))
        shift = spare if self.cell.right else spare // 2 if self.cell.chip and centred else 0
        card.alpha_composite(self.text, (left + self.inset[0] + shift, top + self.inset[1]))
