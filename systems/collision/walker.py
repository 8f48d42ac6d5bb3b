"""Moves one capsule among the solid colliders: sliding, stepping and standing."""

from __future__ import annotations

import math

from tain.core.vector import Vec3
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.fitting import CHARACTER
from tain.systems.collision.shapes import STILL, Capsule, Point, along, dot
from tain.systems.collision.surroundings import SKIN, Bump, Surroundings
from tain.systems.collision.sweep import pieces

JUMP_GRACE = 0.1  # seconds after walking off an edge in which a jump still works
UP = Vec3(0.0, 1.0, 0.0)

_MOST_SLIDES = 5
_MOST_STRIDES = 16  # in one step; a faster walker takes longer ones
_SHORTEST_STRIDE = 0.07  # metres, below which one is not worth halving
_LEAST_GAIN = 0.015  # metres further that the halves must get; with less, nothing was in the whole one's way
_MOST_HALVINGS = 400  # in one step
_TOE = 0.02  # the radius of the ball that feels for the top of a ledge


class Walker:
    """An upright capsule on the move. Every motion is swept, so none goes through anything."""

    def __init__(self, surroundings: Surroundings, capsule: Capsule, step_height: float, max_slope: float) -> None:
        self.surroundings, self.step_height = surroundings, step_height
        self.capsule = Capsule(capsule.a, capsule.b, capsule.radius - SKIN)
        self._least_up = math.cos(math.radians(max_slope)) - 1e-6  # of the normal of a slope that can be walked
        self._halvings = 0
        self._least_sliding = math.sqrt(1 - self._least_up**2)  # the share of a fall that goes on along a steeper one

    @property
    def feet(self) -> float:
        """The height of its lowest point."""
        return self.capsule.a[1] - self.capsule.radius - SKIN

    def get_clear(self) -> None:
        """Move out of whatever it overlaps, by the shortest way that goes through nothing else."""
        for _ in range(_MOST_SLIDES):
            capsule, deepest, way, culprit = self.capsule, SKIN / 4, STILL, None
            for row, obstacle in self.surroundings.around(capsule, STILL):
                for _, piece in pieces(obstacle, capsule, STILL, SKIN / 4):
                    gap, normal, _ = piece.gap(capsule.a, capsule.b)
                    if gap - capsule.radius < deepest:
                        deepest, way, culprit = gap - capsule.radius, normal, row  # type: ignore[assignment]
            if culprit is None:
                return
            push = Vec3(*way) * (SKIN - deepest)
            self.shove(push, culprit if deepest <= -capsule.radius else None)

    def stand_at(self, height: float) -> None:
        """Go straight up or down, through whatever lies between, onto ground that is at this height over its middle."""
        (x, y, z), radius = self.capsule.a, self.capsule.radius
        clear = height + radius / self._least_up + 2 * SKIN  # of the steepest slope that it can stand on
        drop = clear - height - radius
        bump = self.surroundings.cast(Capsule((x, clear, z), (x, clear, z), radius), (0.0, -drop, 0.0))
        self.capsule = self.capsule.moved(UP, clear - drop * (bump.time if bump else 1.0) - y)

    def shove(self, motion: Vec3, by: int | None) -> None:
        """Be moved by a collider, which is not in the way of that."""
        self.surroundings.passing = set() if by is None else {by}
        self.slide(motion)
        self.surroundings.passing = set()

    def slide(self, motion: Vec3) -> list[Bump]:
        """Go as far as it can, along whatever it meets. Returns what it met."""
        bumps: list[Bump] = []
        wish = motion
        while len(bumps) < _MOST_SLIDES and (bump := self._advance(motion)):
            bumps.append(bump)
            wish *= 1 - bump.time
            motion = _deflected(wish, [each.normal for each in bumps])
        return bumps

    def walk(self, motion: Vec3, foothold: float) -> Bump | None:
        """Go along the ground, which it touches at the height `foothold`. Returns the ground, unless it ran out."""
        strides = min(max(math.ceil(motion.length / self.capsule.radius), 1), _MOST_STRIDES)
        stride, ground = motion / strides if strides > 1 else motion, None
        for done in range(1, strides + 1):
            ground = self._stride(stride, foothold)
            if ground is None:
                self.glide(stride * (strides - done))
                break
            foothold = ground.point.y
        return ground

    def glide(self, motion: Vec3) -> bool:
        """Go level, and up what can be walked up; steeper slopes are walls. Returns whether one may be a step."""
        walls: list[Vec3] = []
        wish = level = motion
        may_step = False
        for _ in range(_MOST_SLIDES):
            bump = self._advance(motion)
            if bump is None:
                break
            normal = bump.normal
            if bump.time:
                wish, level = wish * (1 - bump.time), level * (1 - bump.time)
            if normal.y >= self._least_up:
                motion = level.replace(y=-level.dot(normal) / normal.y)
                continue
            wall = Vec3(normal[0], 0, normal[2]).normalized()
            if normal.y < 0 and level.dot(wall) > -1e-9:  # only its climbing ran into this ceiling
                wall = -level.normalized()
            walls.append(wall)
            motion = level = _deflected(wish, walls)
            may_step |= self.surroundings.colliders.kind.item(bump.row) != CHARACTER
        return may_step

    def fall(self, drop: float, heading: Vec3) -> Bump | None:
        """Go down, sliding off what is too steep to stand on. Returns the ground, if it got there."""
        wish = motion = UP * -drop
        normals: list[Vec3] = []
        while len(normals) < _MOST_SLIDES and (bump := self._advance(motion)):
            if self._holds(bump, heading):
                return bump
            normals.append(bump.normal)
            wish *= 1 - bump.time
            motion = _deflected(wish, normals)
            if motion.length < wish.length * self._least_sliding:
                return bump  # wedged between steep slopes, from where it must be able to jump
        return None

    def _advance(self, motion: Point) -> Bump | None:
        """Go straight until something is in the way."""
        if dot(motion, motion) < 1e-18:
            return None
        bump = self.surroundings.cast(self.capsule, motion)
        if bump is None or bump.time:
            self.capsule = self.capsule.moved(motion, bump.time if bump else 1.0)
        return bump

    def _stride(self, motion: Vec3, foothold: float) -> Bump | None:
        """A stride that is longer than a stair's tread may meet two steps at once, so then it is tried in halves."""
        start = self.capsule
        ground, stumbled = self._step(motion, foothold)
        overshot = ground is None and motion.length > start.radius
        if not (stumbled or overshot) or motion.length <= _SHORTEST_STRIDE or self._halvings >= _MOST_HALVINGS:
            return ground
        self._halvings += 1
        whole, self.capsule, half = self.capsule, start, motion / 2
        halved = self._stride(half, foothold)
        if halved is not None and math.dist(self.capsule.a, start.a) > SKIN:
            halved = self._stride(half, halved.point.y)
        elif halved is None:
            self.glide(half)
        gain = dot(self.capsule.a, motion) - dot(whole.a, motion)
        if gain > (-SKIN if overshot else _LEAST_GAIN) * motion.length:
            return halved
        self.capsule = whole
        return ground

    def _step(self, motion: Vec3, foothold: float) -> tuple[Bump | None, bool]:
        """Go level, or up one step. Returns the ground, and whether something low kept it from going all the way."""
        start, stumbled = self.capsule, False
        if self.glide(motion) and self.step_height:
            stopped, self.capsule = self.capsule, start
            self._advance((0.0, self.step_height, 0.0))
            blocked = self.glide(motion)
            gain = dot(self.capsule.a, motion) - dot(stopped.a, motion)
            if gain > 1e-3 * motion.length * min(motion.length, start.radius):
                ground = self._settle(self.capsule.a[1] - start.a[1] + self.step_height, motion)
                could_vault = motion.length > max(2 * start.radius, _SHORTEST_STRIDE)  # a ledge that is too high
                if ground is not None and ground.point.y - foothold <= self.step_height + SKIN and not could_vault:
                    return ground, blocked
                stumbled = True
            self.capsule = stopped
        downhill = min(motion.length, self.capsule.radius) * self._least_sliding / self._least_up
        return self._settle(self.step_height + downhill + 2 * SKIN, motion), stumbled

    def _settle(self, drop: float, heading: Vec3) -> Bump | None:
        """Go down onto the ground if there is some within reach; otherwise stay."""
        start = self.capsule
        bump = self._advance((0.0, -drop, 0.0))
        if bump is not None and self._holds(bump, heading):
            return bump
        if bump is not None:  # a steep slope may only be in the way of the ground at its foot
            ground = self.fall(drop * (1 - bump.time), heading)
            if ground is not None and math.dist(self.capsule.a[::2], start.a[::2]) < SKIN:
                return ground
        self.capsule = start
        return None

    def _holds(self, bump: Bump, heading: Vec3) -> bool:
        """Whether it can stand where it is: on a gentle slope, or on the edge of a step."""
        if bump.normal.y >= self._least_up:
            return True
        if bump.normal.y <= 0 or bump.point.y - self.feet > self.step_height + SKIN:
            return False
        inward = -bump.normal.replace(y=0).normalized()
        top = self._feel(bump.point + inward * (_TOE / 8), _TOE)
        if top is None or top.normal.y < self._least_up:
            return False
        # Only while climbing on, or above another step: from the rim of a cliff it slips off.
        sole = Vec3(*self.capsule.a).replace(y=self.feet)
        return heading.dot(inward) > 0 or self._feel(sole, 2 * self.step_height) is not None

    def _feel(self, point: Vec3, depth: float) -> Bump | None:
        """What there is at a point, or up to `depth` below it."""
        above = along(point, UP, 2 * _TOE)
        return self.surroundings.cast(Capsule(above, above, _TOE), (0.0, -depth - _TOE, 0.0))


def capsule_of(colliders: Colliders, row: int) -> Capsule:
    """A character's shape."""
    capsule = colliders.convex(row)
    assert isinstance(capsule, Capsule)
    return capsule


def _deflected(wish: Vec3, normals: list[Vec3]) -> Vec3:
    """The motion nearest to a wish that goes into none of some planes: along one, along a crease, or none at all."""
    *earlier, last = normals
    options = [Vec3(*along(wish, normal, -min(dot(wish, normal), 0))) for normal in reversed(normals)]
    if not earlier:
        return options[0] if dot(options[0], last) > -1e-11 else Vec3()
    creases = (last.cross(normal).normalized() for normal in earlier)
    options += [crease * wish.dot(crease) for crease in creases]
    allowed = [option for option in options if all(option.dot(normal) > -1e-11 for normal in normals)]
    return max(allowed, key=wish.dot, default=Vec3())
