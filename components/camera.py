"""What the picture is taken with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tain.assets.shader import Shader, to_shader
from tain.components.transform import Transform
from tain.core import limits
from tain.core.arguments import to_numbers
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Choice, Field, Flag, Integer, Number, Reference, internal, to_positive
from tain.core.folders import PathLike
from tain.core.schema import Component


def _viewport(value: Any) -> tuple[float, ...]:
    left, top, width, height = box = to_numbers(value, "left", "top", "width", "height")
    if min(left, top) < 0 or min(width, height) <= 0 or max(left + width, top + height) > 1 + 1e-9:
        raise ValueError(f"expected (left, top, width, height) as shares of the window, from 0 to 1, not {value!r}")
    return box


class Camera(Component):
    """Looks along the entity's -Z. Of several active cameras with the same viewport, the newest is shown.

    Attributes:
        fov: The vertical field of view in degrees.
        near: Nothing nearer is drawn.
        far: Nothing further is drawn, except in mirrors.
        ortho_height: Makes it orthographic, showing this many metres from top to bottom.
        bounces: After this many reflections, flat or curved, a surface shows its own material.
        active: Whether it draws.
        shift: Moves the picture off centre, right and up, by shares of its width and height.
        viewport: Its left, top, width and height as shares of the window. Smaller ones are drawn over larger.
        exposure: Multiplies all light.
        tone_map: How light above 1 is brought into range: clipped, by "neutral", which keeps colours, or "filmic".
        hides: An entity that it sees only in reflections and shadows, with its children: a player's own body.
        bloom: How strongly light that is brighter than white glows, from 0 to 1.
        occlusion: How much of the ambient light corners and creases lose, from 0 to 1.
    """

    _needs = (Transform,)
    fov: Number = Number(45, above=0, high=179)
    near: Number = Number(0.1, above=0)
    far: Number = Number(200, above=0)
    ortho_height: Field[float | None, float | None] = Field(None, to_positive)
    bounces: Integer = Integer(8, low=0, limit=limits.BOUNCES)
    active: Flag = Flag(True)
    shift: Field[tuple[float, ...], Iterable[float]] = Field((0, 0), lambda value: to_numbers(value, "right", "up"))
    viewport: Field[tuple[float, ...], Iterable[float]] = Field((0, 0, 1, 1), _viewport)
    exposure: Number = Number(1, low=0)
    tone_map: Choice = Choice("none", "neutral", "filmic")
    hides: Reference[Entity | None, EntityLike | None] = Reference(None)
    bloom: Number = Number(0, low=0, high=1)
    occlusion: Number = Number(0, low=0, high=1)
    scale = internal(Number(1))  # what portals have made of the size of a game camera

    @property
    def depth_range(self) -> tuple[float, float]:
        """`near` and `far` at its size. One that a portal has shrunk sees nearer, and no less far."""
        return self.near * self.scale, self.far * max(self.scale, 1)

    def _check(self, siblings: Any, record: Any) -> None:
        self._changing("far", self.far)

    def _changing(self, name: str, value: Any) -> None:
        near, far = (value if name == "near" else self.near), (value if name == "far" else self.far)
        if near >= far:
            raise ValueError(f"Camera.far ({far:g}) must be more than Camera.near ({near:g})")


class PostEffect(Component):
    """On a camera: a GLSL file with `vec3 effect(vec2 uv)`, or a `Shader` with parameters, run over its picture.

    It can call `scene_color(uv)` for linear light and `scene_depth(uv)` for metres along the view.
    """

    shader: Field[Shader, Shader | PathLike] = Field(convert=to_shader)
