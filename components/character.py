"""Things that walk, and the keys that steer them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Annotated, Any, TypeAlias

from tain.components.collider import Collider
from tain.components.route import Route
from tain.components.transform import Transform
from tain.core.arguments import checked
from tain.core.entity import Entity
from tain.core.fields import Field, Flag, Number, Vector, internal, personal
from tain.core.input import checked_key
from tain.core.record import Record
from tain.core.schema import ColumnComponent, Component
from tain.core.vector import Vec3, VecLike, to_vector

BARE_SIZE = Vec3(0.7, 1.8, 0.7)  # of a character with no mesh, which stands on its entity's origin
_JUMP_PATIENCE = 0.1  # seconds for which a jump waits for the ground

Frames: TypeAlias = Annotated[tuple[float, ...], 0, 24]
Column: TypeAlias = tuple[tuple[Entity, float], ...]  # surfaces on a vertical line: whose each is, and its height


class Character(ColumnComponent):
    """Walks, falls and jumps among colliders, as an upright capsule the size of its own `Collider`.

    Steer it with `move`. Setting its position puts it there, whatever lies between. In the air it keeps the velocity
    of the ground that it left.

    Attributes:
        speed: Metres a second.
        jump_height: How high its feet get in a jump.
        gravity: Metres a second squared. At 0 it flies, and follows `move` up and down too.
        step_height: The tallest ledge that it walks onto.
        max_slope: The steepest slope that it climbs, in degrees. It slides down steeper ones.
        turn_speed: How fast it turns its -Z the way that it walks, in degrees a second.
        move: The way to walk, in world space, until it is changed. A vector shorter than 1 walks slower.
        velocity: How it is falling or flung, beside its walking. The ground brakes it.
        strength: The most newtons with which it pushes a `Body` that it walks into.
        scale: Multiplies `speed`, `jump_height`, `gravity`, `step_height` and its camera's distance, so that it feels
            the same at another size. A portal that resizes it changes this along with its `Transform`'s scale.
    """

    _needs = (Transform, Collider)
    _positional = 2
    speed: Number = Number(4, low=0)
    jump_height: Number = Number(1, low=0)
    gravity: Number = Number(20, low=0)
    step_height: Number = Number(0.35, low=0)
    max_slope: Number = Number(50, low=0, high=85)
    turn_speed: Number = Number(720, low=0)
    move: Vector = Vector((0, 0, 0))
    velocity: Vector = Vector((0, 0, 0))
    strength: Number = Number(800, low=0, high=1e12)
    scale: Number = Number(1, above=0)

    jump_wait = internal(Number(0))  # seconds for which a jump is still wanted
    jump_grace = internal(Number(0))  # seconds for which it may still jump, having walked off an edge
    ground = internal(Field[Entity | None, Entity | None](None))
    """What it stood on at the end of the last step."""
    rest = internal(Vector((0, 0, 0)))  # the position that the last step left it with
    frames = internal(Field[Frames, Frames](()))  # the matrices of its ground and parent then
    foothold = internal(Number(0))  # how far above its feet it touches the ground
    momentum = internal(Vector((0, 0, 0)))  # the velocity of its ground, which it keeps in the air
    ride_speed = internal(Number(0))  # at which its ground carried it in the last step; -1 if it has just got there
    column = internal(Field[Column | None, Column | None](None))  # the surfaces under and over it then, lowest first
    column_at = internal(Vector((0, 0, 0)))  # the middle of its capsule's lower end then, in world space

    @property
    def grounded(self) -> bool:
        """Whether it stood on something at the end of the last step."""
        return self.ground is not None

    def jump(self) -> None:
        """Jump, if it is on the ground or within a tenth of a second of it."""
        self.jump_wait = _JUMP_PATIENCE

    def walk_toward(self, point: VecLike) -> None:
        """Set `move` to head straight for a point in world space, slowing down just short of it."""
        x, y, z = to_vector(point) - self._spawned()[Transform].world_position
        if route := self._route():
            route.end()
        y = 0 if self.gravity else y
        length = max(math.hypot(x, y, z), self.speed * self.scale / 20, 1e-9)
        self.move = x / length, y / length, z / length

    def navigate_to(self, point: VecLike) -> None:
        """Walk to a point in world space by a way round what is between, and find another if that is blocked.

        It stops when it is there, and waits while there is no way. Call this in every step to chase what moves.
        `stop`, `walk_toward` and setting `move` call it off.
        """
        record, goal = self._spawned(), checked("navigate_to", to_vector, point)
        if Route not in record:
            record.world.add(record.entity, Route())
        route = record[Route]
        route.goal, route.active = goal, True
        if (move := self.move) != route.steered:
            route.steered = move

    def stop(self) -> None:
        """Stop walking, wherever it was going."""
        self.move = Vec3()
        if route := self._route():
            route.end()

    @property
    def destination(self) -> Vec3 | None:
        """Where `navigate_to` is taking it; None once it is there."""
        route = self._route()
        return route.goal if route else None

    @property
    def path(self) -> tuple[Vec3, ...]:
        """The corners that it has yet to walk to. There are none before it has found a way."""
        route = self._route()
        return sum(route.legs, ())[1:] if route else ()

    def _route(self) -> Route | None:
        route = self._record.get(Route) if self._record else None
        return route if route is not None and route.active else None

    def _spawned(self) -> Record:
        if self._record is None:
            raise RuntimeError("spawn a Character before telling it where to walk")
        return self._record


class Keys(Field[tuple[str, ...], str | Iterable[str]]):
    """One key's name, or several, of which any will do."""

    def convert(self, value: Any) -> tuple[str, ...]:
        if not isinstance(value, Iterable):
            raise TypeError(f"expected a key's name or several, or () for none, not {value!r}")
        return tuple(map(checked_key, (value,) if isinstance(value, str) else value))


class PlayerControls(Component):
    """Lets the player steer a `Character`. Forward is away from the camera that follows it, or else the main one.

    Attributes:
        enabled: Whether the keys do anything. Switching it off stops the character.
        forward: A key, or several; so are `back`, `left`, `right` and `jump`.
    """

    _needs = (Transform, Collider, Character)
    _positional = 0
    enabled: Flag = Flag(True)
    forward: Keys = personal(Keys(("w", "pad_left_stick_up", "pad_up")))
    back: Keys = personal(Keys(("s", "pad_left_stick_down", "pad_down")))
    left: Keys = personal(Keys(("a", "pad_left_stick_left", "pad_left")))
    right: Keys = personal(Keys(("d", "pad_left_stick_right", "pad_right")))
    jump: Keys = personal(Keys(("space", "pad_a")))
    steering = internal(Flag(False))  # whether the character's `move` is the keys' doing

    def _leaving(self, record: Record) -> None:
        if self.steering and Character in record:
            record[Character].move = Vec3()
