"""All that the game remembers, as components, and the events that move it along."""

from dataclasses import dataclass

from tain import Entity, Vec3


@dataclass
class Game:
    solved: int  # how many rooms have ever been solved
    screen: str = "title"  # or "playing", "leaving" or "ending"
    room: int = 0
    won: bool = False  # whether this room's door has opened
    hints: int = 0  # how many of this room's hints have been asked for


@dataclass
class Hands:
    aimed: Entity | None = None
    gaze: Vec3 | None = None  # a point ahead of the eyes, from when the crosshair was last on `aimed`
    held: Entity | None = None
    spot: Vec3 | None = None  # where `held` would be put down


@dataclass
class Beams:
    """How things stood when the beams were last traced."""

    poses: tuple[tuple[Vec3, Vec3], ...] | None = None
    opened: tuple[Entity, ...] = ()


@dataclass
class InRoom:
    """Goes when the player leaves the room."""


@dataclass
class Lamp:
    """Shines along its -Z."""


@dataclass
class Stand:
    """A mirror that the player can turn."""

    turn: int  # in notches, counter-clockwise
    portable: bool


@dataclass
class Splitter:
    """A pane that reflects a beam and also lets it through."""


@dataclass
class Lens:
    color: str  # which a beam takes on as it passes


@dataclass
class Crystal:
    color: str  # of the light that it wants; a green one takes any, and opens the gate
    gem: Entity
    shone_on: bool = False
    charge: float = 0.0

    @property
    def lit(self) -> bool:
        return self.charge == 1

    def takes(self, color: str) -> bool:
        return self.color in (color, "green")


@dataclass
class Barrier:
    """A door or a gate. Once open it stays open, so that nobody is ever shut in."""

    is_gate: bool
    open: bool = False


@dataclass
class Exit:
    """The far side of the door."""


@dataclass(frozen=True)
class Enter:
    """Start a room; after the last comes the ending."""

    room: int


@dataclass(frozen=True)
class Show:
    screen: str
