"""Ready-made ways for the player to move a camera. They work while the game is paused."""

from __future__ import annotations

from tain.components.transform import Transform
from tain.core.fields import Flag, Number
from tain.core.schema import Component


class OrbitControls(Component):
    """Circles the transform's `look_at` point, starting from where the camera is.

    A drag or the arrow keys turn and raise it, the wheel zooms, and a drag with Shift or the middle button pans.
    Without a `look_at`, it circles the point on its line of sight that is nearest to the origin.

    Attributes:
        sensitivity: Degrees for each point that the mouse is dragged.
        turn_speed: Degrees a second while an arrow key is held.
        nearest: The wheel stops at this distance from the point.
        furthest: And at this one.
        lowest: It sinks to this many degrees above the point; 0 keeps it from going under a floor.
        highest: And rises to this many.
    """

    _needs = (Transform,)
    sensitivity: Number = Number(0.3)
    turn_speed: Number = Number(90)
    nearest: Number = Number(0.2, above=0)
    furthest: Number = Number(150, above=0)
    lowest: Number = Number(-89, low=-89, high=89)
    highest: Number = Number(89, low=-89, high=89)


class FlyControls(Component):
    """Flies with W, A, S and D, sinks and rises with Q and E, and turns with the mouse or the arrow keys.

    Attributes:
        speed: Metres a second; Shift triples it.
        sensitivity: Degrees for each point that the mouse moves.
        turn_speed: Degrees a second while an arrow key is held.
        captures_mouse: Whether the window takes the mouse while the game runs. If not, a drag turns.
    """

    _needs = (Transform,)
    speed: Number = Number(4, low=0)
    sensitivity: Number = Number(0.15)
    turn_speed: Number = Number(90)
    captures_mouse: Flag = Flag(True)
