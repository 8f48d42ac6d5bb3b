"""Sparks, smoke, fire, rain and dust."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

from tain.assets.sprites import SHAPES
from tain.components.material import Map
from tain.components.transform import Transform
from tain.core import limits
from tain.core.arguments import checked
from tain.core.fields import Choice, Direction, Flag, Integer, Number, Paint, Size, Triple, internal, to_integer
from tain.core.schema import ColumnComponent
from tain.core.table import Table
from tain.core.vector import Color, Vec3, VecLike, to_vector

UNSET = -1.0  # what a table holds for None
_CROWDING = ("rate", "life", "burst")


class _Measure(Number):
    """From 0 up to what the device's 32 bits can still multiply."""

    def __init__(self, default: float) -> None:
        super().__init__(default, low=0)

    def convert(self, value: Any) -> float:
        limits.PARTICLE_MEASURE.check(number := super().convert(value))
        return number


class _Area(Size):
    def convert(self, value: Any) -> Vec3:
        return _within_limit(super().convert(value))


def _within_limit(vector: Vec3) -> Vec3:
    limits.PARTICLE_MEASURE.check(max(map(abs, vector)))
    return vector


class _Gravity(Triple[Vec3, float | VecLike]):
    """A vector, or one number for straight down."""

    def convert(self, value: Any) -> Vec3:
        return _within_limit(to_vector((0, 0 - float(value), 0) if isinstance(value, Real) else value))


class _EndColor(Paint):
    def load(self, table: Table, row: int) -> Color | None:
        color: Color = super().load(table, row)
        return None if color.r == UNSET else color

    def store(self, table: Table, row: int, value: Color | None) -> None:
        super().store(table, row, value or (UNSET,) * 3)


class _Seed(Integer):
    def convert(self, value: Any) -> int:
        return to_integer(value, low=0) % 2**53

    def load(self, table: Table, row: int) -> Any:
        seed = super().load(table, row)
        return None if seed == UNSET else seed

    def store(self, table: Table, row: int, value: int | None) -> None:
        super().store(table, row, UNSET if value is None else value)


class Particles(ColumnComponent):
    """Sends out small pictures that face each view. Once out, they keep their course whatever becomes of the entity.

    Attributes:
        rate: How many it sends out in a second. It is 0 if only `burst` is given.
        life: The seconds that each lasts.
        speed: In metres a second, as each sets out.
        size: Metres across.
        color: Multiplies the picture.
        burst: How many it sends out at once when it starts.
        direction: The way that they go, in the entity's own space.
        spread: The most degrees by which they stray from that; 180 is every way.
        radius: They start anywhere within this distance of the entity.
        area: And anywhere in a box of this size around it, which turns with it.
        gravity: Their acceleration in world space. One number pulls straight down.
        drag: How quickly the air slows them: after 1 / drag seconds they have lost 63% of their speed.
        swirl: The metres by which they wander from their course by the end.
        variation: Each one's life, speed, size and light are less by up to this share.
        growth: Multiplies the size by the end of life.
        end_color: The colour by the end of life, if it is to change.
        brightness: Multiplies their light, which may then be brighter than white.
        opacity: Below 1, what lies behind shows through.
        fade_in: The share of life over which they appear.
        fade_out: The share of life over which they vanish.
        additive: At 1 they add their light to what lies behind, and at 0 they cover it.
        lit: Lights and shadows fall on them.
        shape: The picture, if there is no texture: "dot", "glow", "puff", "flame" or "square".
        texture: A path, an array or a `Texture`.
        spin: They start at any angle, and turn either way by up to this many degrees a second.
        stretch: Each is drawn as a streak, as long as the way that it goes in this many seconds.
        warm: It starts as if it had been running for a while.
        seed: Emitters with one seed send out the same particles. By default each has its own.
    """

    _needs = (Transform,)
    _positional = 5
    rate: Number = Number(20, low=0, high=1e7)
    life: Number = Number(1, above=0, high=3600)
    speed: Number = _Measure(1)
    size: Number = _Measure(0.1)
    color: Paint = Paint((1, 1, 1))
    burst: Integer = Integer(0, low=0)
    direction: Direction = Direction((0, 1, 0))
    spread: Number = Number(30, low=0, high=180)
    radius: Number = _Measure(0)
    area: Size = _Area(0)
    gravity: _Gravity = _Gravity((0, 0, 0))
    drag: Number = _Measure(0)
    swirl: Number = _Measure(0)
    variation: Number = Number(0, low=0, high=1)
    growth: Number = _Measure(1)
    end_color: _EndColor = _EndColor(None)
    brightness: Number = Number(1, low=0, high=10_000)
    opacity: Number = Number(1, low=0, high=1)
    fade_in: Number = Number(0, low=0, high=1)
    fade_out: Number = Number(0.25, low=0, high=1)
    additive: Number = Number(0, low=0, high=1)
    lit: Flag = Flag(False)
    shape: Choice = Choice(*SHAPES)
    texture: Map = Map()
    spin: Number = _Measure(0)
    stretch: Number = _Measure(0)
    warm: Flag = Flag(False)
    seed: _Seed = _Seed(None)  # type: ignore[arg-type]
    started = internal(Flag(False))
    waiting = internal(Number(0))  # how many `emit` has asked for since the last step

    if not TYPE_CHECKING:  # which take the arguments from the fields

        def _hold(self, values):
            if values.get("burst") and "rate" not in values:
                values["rate"] = 0.0
            super()._hold(values)

    def emit(self, count: int) -> None:
        """Send out this many more at once, when the step ends."""
        self.waiting = checked("Particles.emit", to_integer, count, 0, limits.PARTICLES) + self.waiting

    @classmethod
    def sparks(cls, **changes: Any) -> Self:
        """A shower of hot streaks that fall and cool. With `burst=`, those of one blow."""
        return cls._ready_made(_SPARKS, changes)

    @classmethod
    def smoke(cls, **changes: Any) -> Self:
        """A plume that rises, spreads and thins out, and takes the light of its surroundings."""
        return cls._ready_made(_SMOKE, changes)

    @classmethod
    def fire(cls, **changes: Any) -> Self:
        """The flames of a camp fire, about a metre high. They light nothing: add a `PointLight`."""
        return cls._ready_made(_FIRE, changes)

    @classmethod
    def _ready_made(cls, settings: Mapping[str, Any], changes: dict[str, Any]) -> Self:
        settings = dict(settings)
        scale = checked("scale", Number(above=0).convert, changes.pop("scale", 1))
        for name, power in _SCALING.items():
            if name in settings:
                settings[name] *= scale**power
        if changes.get("burst"):
            del settings["rate"]
        if "color" in changes:
            settings.pop("end_color", None)
        return cls(**settings | changes)

    def _check(self, siblings: Mapping[type, Any], record: object) -> None:
        self._changing("rate", self.rate)

    def _changing(self, name: str, value: Any) -> None:
        if name in _CROWDING:
            rate, life, burst = (value if each == name else getattr(self, each) for each in _CROWDING)
            limits.PARTICLES.check(rate * life + burst, "Particles.rate times life, plus burst")


# The powers of its scale by which a thing's numbers grow if it is to fall and rise as before.
_SCALING = {"size": 1, "radius": 1, "swirl": 1, "speed": 0.5, "life": 0.5, "stretch": 0.5, "rate": -0.5, "drag": -0.5}
_SPARKS = {
    **{"rate": 120, "life": 1.1, "speed": 5.5, "spread": 55, "gravity": 7, "drag": 1.1, "variation": 0.7},
    **{"size": 0.032, "growth": 0.5, "stretch": 0.04, "shape": "glow", "fade_out": 0.45},
    **{"color": "#ffb85c", "end_color": "#ff3c08", "brightness": 8, "additive": 0.1},
}
_SMOKE = {
    **{"rate": 13, "life": 4.5, "speed": 0.9, "spread": 16, "radius": 0.1, "gravity": -0.22, "drag": 0.45},
    **{"swirl": 0.45, "variation": 0.35, "size": 0.5, "growth": 4.2, "spin": 30, "shape": "puff", "lit": True},
    **{"color": "#aaaaae", "opacity": 0.55, "fade_in": 0.08, "fade_out": 0.85},
}
_FIRE = {
    **{"rate": 62, "life": 0.85, "speed": 0.6, "spread": 18, "radius": 0.2, "gravity": -2.6, "drag": 0.6},
    **{"swirl": 0.11, "variation": 0.45, "size": 0.52, "growth": 0.3, "stretch": 0.12, "shape": "flame"},
    **{"color": "#ffb044", "end_color": "#d83000", "brightness": 2.2, "additive": 0.22},
    **{"opacity": 0.88, "fade_in": 0.28, "fade_out": 0.6},
}
