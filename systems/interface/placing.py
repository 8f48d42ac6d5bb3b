"""Gives a tree of boxes their sizes and places."""

from __future__ import annotations

import math

from tain.assets.text import ALIGNMENTS, lay_out_text, load_font
from tain.components.form import Button, Checkbox, Control, Lettered, Slider, TextField
from tain.components.ui import ANCHORS, Image, Panel, Text
from tain.systems.interface import box as parts
from tain.systems.interface.box import Box, Size
from tain.systems.interface.editing import one_line
from tain.systems.interface.scrolling import shift_by_scroll

_ALIGNED_AT = {0.0: "start", 0.5: "center", 1.0: "right"}  # "start" is the left, but for a right-to-left paragraph


def place(root: Box, size: Size) -> list[Box]:
    """A tree's boxes back to front, in a window of this size. One that follows an entity lies around (0, 0)."""
    widget, boxes = root.widget, list[Box]()
    margin = 0 if _fills(root) else widget.margin
    room = (size[0] - 2 * margin, size[1] - 2 * margin)
    _measure(root, room[0])
    if widget.follow is None:
        _anchor(root, (margin, margin), room)
    else:
        across, down = ANCHORS.get(widget.anchor, ANCHORS["center"])
        root.left, root.top, root.align = root.width * (across - 1), root.height * (down - 1), _ALIGNED_AT[1 - across]
    _arrange(root, boxes)
    if boxes and widget.follow is None:
        shift_by_scroll(boxes, size[1])
    return boxes


def _fills(box: Box) -> bool:
    return isinstance(box.widget, Panel) and box.widget.fill


def _in_line(panel: Box) -> list[Box]:
    return [child for child in panel.children if child.widget.anchor == "auto" and not _fills(child)]


def _measure(box: Box, room: float) -> None:
    """Give a box and those in it their sizes, where it may be up to `room` wide."""
    widget = box.widget
    room = room if widget.width is None else widget.width
    if isinstance(widget, Text):
        _letter(box, widget, widget.text, room, (0, 0))
    elif isinstance(widget, Button):
        _letter(box, widget, widget.text, room, parts.BUTTON_PADDING)
    elif isinstance(widget, Checkbox):
        beside = parts.TICK_BOX + (parts.TICK_GAP if widget.label else 0)
        _letter(box, widget, widget.label, room, (beside / 2, parts.CHECKBOX_PADDING))
    elif isinstance(widget, TextField):
        _letter(box, widget, one_line(widget.text or widget.placeholder), math.inf, parts.FIELD_PADDING)
        box.width = min(parts.FIELD_WIDTH * widget.size, max(room, 0))
    elif isinstance(widget, Slider):
        box.width, box.height = min(parts.SLIDER_WIDTH * widget.size, max(room, 0)), parts.SLIDER_HEIGHT * widget.size
    elif isinstance(widget, Image):
        box.width, box.height = _image_size(widget, room)
    elif isinstance(widget, Panel):
        inset = 2 * widget.padding
        for child in box.children:
            _measure(child, room - inset)
        line = _in_line(box)
        if widget.direction == "column":
            controls = [child for child in line if isinstance(child.widget, Control) and child.widget.width is None]
            widest = max((control.width for control in controls), default=0.0)
            for control in controls:
                control.width = widest if widget.width is None else room - inset
        across, down = _extent(line, widget)
        box.width = max([across, *(child.width for child in box.children)]) + inset
        box.height = max([down, *(child.height for child in box.children)]) + inset
        if widget.height is not None:
            box.height = widget.height
    if widget.width is not None:
        box.width = widget.width


def _letter(box: Box, widget: Lettered, words: str, room: float, padding: tuple[float, float]) -> None:
    size, (beside, above) = widget.size, padding
    box.text = text = lay_out_text(words, room / size - 2 * beside, load_font(widget.font, widget.bold))
    box.width, box.height = (text.width + 2 * beside) * size, (text.height + 2 * above) * size


def _image_size(image: Image, room: float) -> Size:
    rows, columns = image.texture.image.value.pixels.shape[:2]
    across, down = (side * abs(repeat) or 1 for side, repeat in zip((columns, rows), image.texture.repeat, strict=True))
    if image.height is not None:
        return image.height * across / down, image.height
    width = min(across, max(room, 0)) if image.width is None else image.width
    return width, width * down / across


def _extent(line: list[Box], panel: Panel) -> tuple[float, float]:
    """The width and height of a panel's row or column."""
    if not line:
        return 0.0, 0.0
    widths, heights, gaps = [box.width for box in line], [box.height for box in line], panel.gap * (len(line) - 1)
    return (sum(widths) + gaps, max(heights)) if panel.direction == "row" else (max(widths), sum(heights) + gaps)


def _anchor(box: Box, corner: tuple[float, float], room: tuple[float, float]) -> None:
    """Put a box at its anchor in a rectangle."""
    if _fills(box):
        box.width, box.height = room
    across, down = ANCHORS.get(box.widget.anchor) or ANCHORS["top_left" if isinstance(box.widget, Text) else "center"]
    box.left, box.top = corner[0] + (room[0] - box.width) * across, corner[1] + (room[1] - box.height) * down
    box.align = _ALIGNED_AT[across]


def _arrange(box: Box, boxes: list[Box]) -> None:
    """Finish a box that has been given its place, and place those in it."""
    widget = box.widget
    box.left, box.top = box.left + widget.offset[0], box.top + widget.offset[1]
    box.shown = (1 - widget.fade) * (box.parent.shown if box.parent else 1)
    if not box.shown:
        return
    boxes.append(box)
    if isinstance(widget, Button):
        box.align = "center"
    elif isinstance(widget, Text) and widget.align != "auto":
        box.align = widget.align
    elif isinstance(widget, Panel):
        _line_up(box, widget)
        for child in box.children:
            _arrange(child, boxes)


def _line_up(box: Box, panel: Panel) -> None:
    line, side = _in_line(box), ALIGNMENTS[panel.align]
    corner = (box.left + panel.padding, box.top + panel.padding)
    room = (box.width - 2 * panel.padding, box.height - 2 * panel.padding)
    across, down = _extent(line, panel)
    left, top = corner[0] + (room[0] - across) * side, corner[1] + (room[1] - down) / 2
    for child in line:
        child.align = _ALIGNED_AT[side]
        if panel.direction == "row":
            child.left, child.top = left, top + (down - child.height) / 2
            left += child.width + panel.gap
        else:
            own_side = ALIGNMENTS.get(child.widget.align, side) if isinstance(child.widget, Text) else side
            child.left, child.top = corner[0] + (room[0] - child.width) * own_side, top
            top += child.height + panel.gap
    for child in set(box.children).difference(line):
        if _fills(child):
            _anchor(child, (box.left, box.top), (box.width, box.height))
        else:
            _anchor(child, corner, room)
