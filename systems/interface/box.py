"""A widget's place on the screen, and the proportions of the controls' parts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from tain.assets.text import TextLayout
from tain.components.ui import Widget
from tain.core.entity import Entity

# In ems, which are a control's `size` in points.
BUTTON_PADDING = (1.2, 0.4)  # beside and above its words
FIELD_PADDING = (0.5, 0.4)
TICK_BOX, TICK_GAP, CHECKBOX_PADDING = 1.1, 0.5, 0.2
KNOB, SLIDER_HEIGHT = 0.9, 1.6
SLIDER_WIDTH, FIELD_WIDTH = 10.0, 12.0

WAYS = {
    f"{device}{name}": way
    for name, way in {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}.items()
    for device in ("", "pad_", "pad_left_stick_")
}
"""The keys that go from one box to the next, and which way: right and down."""

Size = tuple[float, float]


@dataclass(eq=False, slots=True)
class Box:
    """One visible widget and its place, in points from the window's top left."""

    entity: Entity
    widget: Widget
    parent: Box | None = None
    children: list[Box] = field(default_factory=list)
    left: float = 0.0
    top: float = 0.0
    width: float = 0.0
    height: float = 0.0
    text: TextLayout | None = None  # in ems, so that it wraps alike at every pixel ratio
    align: str = "start"
    shown: float = 1.0  # what its own fade and its panels' leave of it
    scroll_range: tuple[float, float] = (0.0, 0.0)  # of an outermost panel that is taller than the window

    @property
    def center(self) -> tuple[float, float]:
        """Its middle."""
        return self.left + self.width / 2, self.top + self.height / 2

    def holds(self, point: tuple[float, float]) -> bool:
        """Whether a point lies in it."""
        return 0 <= point[0] - self.left < self.width and 0 <= point[1] - self.top < self.height

    def panels(self) -> Iterator[Box]:
        """The panels that it is in, from the nearest outward."""
        box = self
        while box.parent is not None:
            box = box.parent
            yield box
