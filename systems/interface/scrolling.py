"""Moves a menu that is taller than the window, so that each of its controls can be reached."""

from __future__ import annotations

from tain.components.ui import Panel
from tain.systems.interface.box import Box

_CLEARANCE = 20  # points between the window's edge and what is brought into sight
_NOTCH = 60  # points for each of the wheel's


def shift_by_scroll(boxes: list[Box], height: float) -> None:
    """Move a tree's boxes, which have just been placed in a window of this height, as far as it has been scrolled."""
    root = boxes[0]
    if isinstance(root.widget, Panel) and root.children and (moving := _moving(root)):
        top, bottom = min(box.top for box in moving), max(box.top + box.height for box in moving)
        if bottom - top > height:
            root.scroll_range = (min(top - _CLEARANCE, 0), max(bottom + _CLEARANCE - height, 0))
            shift = _within(root, root.widget.scroll)
            for box in boxes[root.widget.fill :]:
                box.top -= shift


def scroll_by_wheel(control: Box, notches: float) -> None:
    """Scroll the menu that a control is in."""
    _scroll(control, -notches * _NOTCH)


def scroll_to(control: Box, height: float) -> None:
    """Scroll the menu that a control is in, if that is needed to show it in a window of this height."""
    above, below = control.top - _CLEARANCE, control.top + control.height + _CLEARANCE - height
    _scroll(control, min(above, max(below, 0)))


def _scroll(control: Box, points: float) -> None:
    root = [control, *control.panels()][-1]
    if points and any(root.scroll_range) and isinstance(panel := root.widget, Panel):
        panel.scroll = _within(root, _within(root, panel.scroll) + points)


def _moving(root: Box) -> list[Box]:
    """A panel that fills the window stays, and what is in it moves."""
    return root.children if isinstance(root.widget, Panel) and root.widget.fill else [root]


def _within(root: Box, scroll: float) -> float:
    return min(max(scroll, root.scroll_range[0]), root.scroll_range[1])
