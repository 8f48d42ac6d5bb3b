"""All that the game remembers, as components, and the events that move it along."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tain import Entity, Vec3

SIGHT_HEIGHT = 1.2  # of every torch and lens, and of the place on the thief that they look for


@dataclass
class Job:
    """The room that is being played."""

    number: int
    goal: str
    has_coins: bool = False
    has_jewel: bool = False
    state: str = "sneaking"  # or "caught" or "away"
    news: str = ""  # how the thief was last seen


class Stop(NamedTuple):
    """A place on a guard's round, the place that he looks at from there, and for how many seconds."""

    at: tuple[float, float]
    watches: tuple[float, float]
    seconds: float = 3


@dataclass
class Guard:
    """He walks from stop to stop, unless he is a sentry, whom nothing draws from his post."""

    stops: tuple[Stop, ...]
    angle: float
    reach: float
    is_sentry: bool
    torch: Entity
    gaze: Entity
    badge: Entity
    stop: int = 0
    waited: float = 0.0
    errand: Vec3 | None = None  # a place that he has gone to look at
    alarm: float = 0.0  # at 1, the thief is caught
    sees: Vec3 | None = None  # the way that he looks to see the thief
    last_seen: Vec3 | None = None


@dataclass
class Gait:
    """Swings the limbs of someone who walks."""

    body: Entity
    limbs: list[Entity] = field(default_factory=list)
    stride: float = 0.0
    swing: float = 0.0


@dataclass
class Pivot:
    """A mirror that turns by a quarter at each touch."""

    turn: float


@dataclass
class Lens:
    """A camera, which sees for whoever watches its monitor."""

    monitor: Entity
    gaze: Entity
    angle: float


@dataclass
class Prize:
    taken: bool = False


@dataclass
class Jewel:
    color: str


@dataclass
class Crate:
    pass


@dataclass
class Coin:
    pass


@dataclass
class Exit:
    pass


@dataclass(frozen=True)
class Noise:
    at: Vec3
    reach: float
